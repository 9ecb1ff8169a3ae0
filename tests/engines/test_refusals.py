"""What an engine cannot count is refused, with the cause and the fix."""

import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.ingest.engines import counting
from fairwidgets.ingest.engines.query import Query

COLUMNS = {"score": "s", "outcome": "y", "group": "g"}


def test_bad_requests(scored, lazy):
    data = lazy(scored.assign(id=range(len(scored)), w=scored.s - 0.5, three=np.arange(6000) % 3))
    for change, message in [
        ({"group": "id"}, "limit is 2,000 groups.*bins="),
        ({"group": "gg"}, "Did you mean 'g'"),
        ({"score": scored.s}, "must name columns"),
        ({"score": "g"}, "must hold numbers"),
        ({"score": None, "prediction": "s"}, "use score="),
        ({"outcome": "s"}, "needs two"),
        ({"outcome": "three"}, r"3 values \(0, 1, 2\)"),
        ({"weight": "w"}, "finite numbers of 0 or more"),
        ({"count": "s"}, "whole numbers"),
        ({"bins": {"id": 3}}, "to bin"),
    ]:
        with pytest.raises(fw.InputError, match=message):
            fw.Audit(data, **(COLUMNS | change))


def test_nothing_to_count(scored, lazy):
    with pytest.raises(fw.InputError, match="no rows"):
        fw.Audit(lazy(scored[:0]), **COLUMNS)
    with pytest.raises(fw.InputError, match=r"No rows are left.*missing score"):
        fw.Audit(lazy(scored.assign(s=np.nan)), **COLUMNS)


def test_ids_late_in_the_data_are_refused_before_they_all_come_back(scored, lazy, monkeypatch):
    monkeypatch.setattr(counting, "PREVIEW_ROWS", 10)
    monkeypatch.setattr(counting, "UNCHECKED_LINES", 4500)
    collect = Query.count

    def small(*arguments):
        found = collect(*arguments)
        assert len(found) <= 4501
        return found

    monkeypatch.setattr(Query, "count", small)
    with pytest.raises(fw.InputError, match="limit is 2,000 groups"):
        fw.Audit(lazy(scored.assign(g=range(len(scored)))), **COLUMNS)
