from itertools import combinations

import numpy as np
import pytest

import fairwidgets as fw
from tests.samples.simple import from_cells


def every_relabelling(cells, hidden):
    """The rates under each way of choosing who, of the recorded negatives, was positive."""
    flagged, outcome = (
        np.repeat(values, cells).astype(bool) for values in ([1, 1, 0, 0], [1, 0, 1, 0])
    )
    found = {"fpr": [], "fnr": [], "ppv": [], "prevalence": []}
    for chosen in combinations(np.flatnonzero(~outcome), hidden):
        true = outcome.copy()
        true[list(chosen)] = True
        found["fpr"].append(flagged[~true].mean())
        found["fnr"].append(1 - flagged[true].mean())
        found["ppv"].append(true[flagged].mean())
        found["prevalence"].append(true.mean())
    return found


@pytest.mark.parametrize("cells", [(6, 3, 2, 7), (4, 8, 3, 2), (5, 0, 1, 10)])
@pytest.mark.parametrize("hidden", [0, 2, 5, 9])
def test_corrected_rates_and_bounds_match_every_relabelling(cells, hidden):
    table = from_cells(a=(8, 2, 2, 8), b=cells).label_bias({"b": hidden / 10})
    for metric, values in every_relabelling(cells, hidden).items():
        found = table.loc[("b", metric), ["corrected", "low", "high"]].tolist()
        assert found == pytest.approx([np.mean(values), min(values), max(values)])
    assert table.loc["a"].corrected.tolist() == table.loc["a"].observed.tolist()


def test_the_gap_can_vanish_at_the_reported_share_and_not_before(audit):
    key = "African-American", "fpr"
    share = audit.label_bias().loc[key, "vanishes_at"]
    # (b - h) / (1 - h) = w / (1 - h) when h = b - w.
    assert share == pytest.approx(805 / 1795 - 349 / 1488, abs=0.001)
    assert audit.label_bias(share).loc[key, "gap_low"] <= 0
    assert audit.label_bias(share - 0.001).loc[key, "gap_low"] > 0


@pytest.mark.parametrize("hidden", [-0.1, 1, "some", {"Martian": 0.1}])
def test_bad_shares_are_refused(audit, hidden):
    with pytest.raises(fw.InputError):
        audit.label_bias(hidden)
