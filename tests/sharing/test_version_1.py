"""Every release must open these two files. Never write them again."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pytest

import fairwidgets as fw

FIXTURES = Path(__file__).parent / "fixtures"
# The table that both files were written from.
TABLE = pd.DataFrame(
    {
        "score": [1, 2, 3, 3, 1, 2, 2, 3],
        "event": [0, 0, 0, 1, 0, 0, 1, 1],
        "year": [2020] * 4 + [2021] * 4,
        "site": ["town", "farm"] * 4,
        "n": [10, 6, 4, 20, 12, 3, 5, 15],
    }
)


def check_notes(audit):
    first, second = audit.notes
    assert (first.text, first.author) == ("Half of 2020’s negatives are flagged.", "Audit team")
    assert first.time == datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert first.figures.loc[2020].tolist() == pytest.approx([20, 10, 0, 10, 12 * 0.3, 0])
    assert not first.data_changed
    audit.restore(first)
    assert (audit.cutoff, audit.reference) == (1, 2021)
    assert audit.policy == fw.MinMax(0, 12, unit="months")
    assert (second.text, second.author) == ("In town, squared.", None)


@pytest.mark.filterwarnings("ignore:The default cutoff")
def test_notes(path):
    shutil.copy(FIXTURES / "notes-v1.json", path)
    columns = {"score": "score", "outcome": "event", "group": "year", "covariates": "site"}
    check_notes(fw.Audit(TABLE, count="n", notes=path, **columns))


def test_saved_audit():
    audit = fw.load(FIXTURES / "audit-v1.json")
    assert audit.rule == "Rated high risk when score > 2"
    assert (audit.groups, audit.where) == ([2020, 2021], {"site": ["town"]})
    assert audit.confusion().to_numpy().tolist() == [[0, 4, 0, 10], [0, 0, 5, 12]]
    assert audit.impact().loc[(2020, 0), "mean"] == pytest.approx((10 * 1 + 4 * 9) / 14)
    check_notes(audit)
    assert audit.confusion().to_numpy().tolist() == [[20, 10, 0, 10], [20, 3, 0, 12]]
