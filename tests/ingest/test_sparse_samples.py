"""Samples too small or too lopsided for some figures. Undefined is never zero, nor "no gap"."""

import numpy as np
import pytest

import fairwidgets as fw


def test_a_group_with_no_positives_has_no_tpr_or_auc():
    audit = fw.Audit(outcome=[1, 0, 0, 0], prediction=[1, 0, 0, 0], group=list("aabb"))
    for metric in ("tpr", "auc"):
        row = audit.disparities().loc[("b", metric)]
        assert np.isnan([row["value"], row["difference"], row["ratio"]]).all()
        assert "none of those with the outcome" in row["note"]
        assert row["verdict"] == "inconclusive"


def test_negatives_alone_still_fill_a_whole_table():
    table = fw.Audit(outcome=[0, 0], prediction=[0, 0], group=["a", "a"]).confusion()
    assert table.loc["a"].to_dict() == {"tp": 0, "fp": 0, "fn": 0, "tn": 2}


@pytest.mark.filterwarnings("ignore:None of the 102 people")
def test_two_people_without_a_false_positive_prove_nothing():
    audit = fw.Audit(
        outcome=[0] * 102, prediction=[0, 1] * 50 + [0, 0], group=["a"] * 100 + ["b"] * 2
    )
    row = audit.disparities().loc[("b", "fpr")]
    assert row["value"] == 0
    assert row["high"] > 0.6
    assert row["verdict"] == "inconclusive"
