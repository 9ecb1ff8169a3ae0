"""Scores, counts and weights: ties, precision, and rows that cannot be used."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


def flagged(score, **settings):
    return fw.Audit(score=score, group=["a"] * len(score), **settings).metrics().loc["a", "flagged"]


def test_a_tie_with_the_cutoff_follows_the_printed_rule():
    columns = {"score": [0.9, 0.8, 0.8, 0.1], "group": ["a"] * 4, "cutoff": 0.8}
    strict, inclusive = fw.Audit(**columns), fw.Audit(**columns, inclusive=True)
    assert (strict.metrics().loc["a", "flagged"], inclusive.metrics().loc["a", "flagged"]) == (1, 3)
    assert strict.rule.endswith("> 0.8")
    assert inclusive.rule.endswith("≥ 0.8")


@pytest.mark.parametrize(
    "score",
    [
        np.array([0.3], dtype=np.float32),
        np.array([0.3], dtype=np.float16),
        [np.float32(0.3)],
        pd.Series([np.float32(0.3)], dtype=object),
        pd.array([0.3], dtype="Float32"),
        pd.Categorical(np.array([0.3], dtype=np.float32)),
        pd.arrays.SparseArray(np.array([0.3], dtype=np.float32)),
        [Decimal("0.3")],
        ["0.3"],
    ],
)
def test_three_tenths_equals_the_cutoff_in_any_type(score):
    assert (flagged(score, cutoff=0.3), flagged(score, cutoff=0.3, inclusive=True)) == (0, 1)


def test_scores_held_as_text_keep_their_last_digit():
    scores = np.random.default_rng(0).random(20).tolist()
    audit = fw.Audit(score=[repr(score) for score in scores], group=["a"] * 20)
    below = np.nextafter(scores, 0).tolist()
    assert audit.sweep(scores)["flagged"].tolist() == list(range(19, -1, -1))
    assert audit.sweep(below)["flagged"].tolist() == list(range(20, 0, -1))


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"score": [0.2, np.nan, 0.9]}, "missing score"),
        ({"score": pd.array([0.2, None, 0.9], dtype="Float64")}, "missing score"),
        ({"score": np.ma.array([0.2, 0.5, 0.9], mask=[0, 1, 0])}, "missing score"),
        ({"score": [0.2, np.inf, 0.9]}, "infinite score"),
        ({"score": None, "prediction": [0, np.nan, 1]}, "missing prediction"),
        ({"weight": [1, np.nan, 1]}, "missing weight"),
        ({"weight": [1, 0, 1]}, "zero weight"),
        ({"count": [1, None, 1]}, "missing count"),
    ],
)
def test_an_unusable_row_is_counted_and_warned_of_once(fault, reason):
    columns = {"score": [0.2, 0.5, 0.9], "outcome": [0, 1, 1], "group": ["a"] * 3}
    with pytest.warns(fw.DataWarning, match=reason) as warned:
        audit = fw.Audit(**columns | fault)
    assert len(warned) == 1
    assert audit.excluded == {reason: 1}
    assert audit.confusion().loc["a"].tolist() == [1, 0, 0, 1]
    assert audit.rows().index.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"weight": [1, -1]}, "is -1 in row 1"),
        ({"weight": [1, np.inf]}, "finite"),
        ({"count": [1, 1.5]}, "use weight="),
        ({"score": [0.1, "high"]}, "row 1 has 'high'"),
        ({"score": pd.to_datetime(["2020", "2021"])}, "plain numbers"),
        ({"score": [np.nan, np.nan]}, "No rows are left"),
        ({"score": [[0.8, 0.2], [0.3, 0.7]]}, "one column"),
        ({"score": [(0.8, 0.2), (0.3, 0.7)]}, "one column"),
        ({"score": np.array([[0.8, 0.2], [0.3, 0.7]])}, "one column"),
        ({"score": pd.DataFrame([[0.8, 0.2], [0.3, 0.7]])}, "one column"),
        ({"score": [0.1, 0.2, 0.3]}, "has 2 values, but score= has 3"),
        ({"score": np.array([]), "group": np.array([])}, "no rows"),
        ({"group": pd.Series([["a"], ["b"]])}, "single values"),
        ({"group": {"a", "b"}}, "order of the rows"),
        ({"prediction": [0, 1]}, "not both"),
    ],
)
def test_bad_columns_are_refused(fault, message):
    with pytest.raises(fw.InputError, match=message):
        fw.Audit(**{"score": [0.1, 0.9], "group": ["a", "b"]} | fault)


def test_a_reversed_score_is_used_as_given_with_a_warning(compas):
    from sklearn.metrics import roc_auc_score

    score, outcome = -compas["decile_score"], compas["two_year_recid"]
    with pytest.warns(fw.DataWarning, match="reversed"):
        audit = fw.Audit(score=score, outcome=outcome, group=np.zeros(len(score)))
    assert audit.metrics()["auc"].item() == pytest.approx(roc_auc_score(outcome, score))
