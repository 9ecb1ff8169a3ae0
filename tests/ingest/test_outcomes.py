"""Outcomes and decisions: which value is the positive one, and when that must be said."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


def cells(**columns):
    size = len(columns["outcome"])
    return fw.Audit(group=["a"] * size, **columns).confusion().loc["a"].tolist()


@pytest.mark.parametrize(
    "outcome",
    [
        ["yes", "no", "no"],
        ["Yes ", "NO", "no"],
        ["TRUE", "false", "No"],
        ["1", "0", "0"],
        [True, False, False],
        [1, -1, -1],
        [1.0, 0.0, 0.0],
        np.array([1, 0, 0], dtype=np.uint8),
        pd.array([1, 0, 0], dtype="Int64"),
        pd.array([True, False, False], dtype="boolean"),
        pd.Categorical(["yes", "no", "no"], categories=["yes", "unused", "no"]),
    ],
)
def test_conventional_outcomes_mean_one_and_zero(outcome):
    assert cells(score=[0.9, 0.6, 0.1], outcome=outcome) == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("outcome", "listed"), [(["GOOD", "BAD"], "'GOOD', 'BAD'"), ([1, 2], "1, 2")]
)
def test_other_outcomes_need_positive(outcome, listed):
    with pytest.raises(fw.InputError, match=f"{listed}.*positive="):
        cells(score=[0.9, 0.1], outcome=outcome)
    assert cells(score=[0.9, 0.1], outcome=outcome, positive=outcome[0]) == [1, 0, 0, 1]


def test_positive_turns_the_decisions_too():
    columns = {"outcome": ["yes", "no"], "prediction": ["yes", "yes"], "group": ["a", "a"]}
    assert fw.Audit(**columns).metrics().loc["a", "fpr"] == 1
    assert fw.Audit(**columns, positive="no").metrics().loc["a", "fpr"] == 0


@pytest.mark.parametrize("positive", [1, True, "yes", "TRUE"])
def test_positive_covers_every_way_of_saying_yes(positive):
    outcome = ["yes", "TRUE", 1, "no"]
    assert cells(score=[0.9, 0.8, 0.7, 0.1], outcome=outcome, positive=positive) == [3, 0, 0, 1]


def test_a_sample_with_one_outcome_still_reads_its_decisions():
    assert cells(outcome=[1, 1], prediction=["yes", "yes"], positive=1) == [2, 0, 0, 0]
    assert cells(outcome=["bad"] * 2, prediction=["bad", "good"], positive="bad") == [1, 0, 1, 0]


def test_a_one_is_not_guessed_when_no_is_the_positive():
    with pytest.raises(fw.InputError, match="unclear"):
        cells(outcome=["yes", "no"], prediction=[1, 0], positive="no")


def test_a_positive_that_nobody_has_is_refused():
    with pytest.raises(fw.InputError, match="'BDA' is not in the outcome"):
        cells(score=[0.9, 0.1], outcome=["GOOD", "BAD"], positive="BDA")


@pytest.mark.parametrize("positive", [None, 1])
def test_three_outcome_values_are_listed(positive):
    with pytest.raises(fw.InputError, match="0, 1, 2"):
        cells(score=[0.1, 0.2, 0.3], outcome=[0, 1, 2], positive=positive)


@pytest.mark.parametrize("prediction", [[0.2, 0.7, 0.7], [0.1, 0.5, 0.9], [1, 2, 3]])
def test_scores_passed_as_decisions_point_to_score(prediction):
    with pytest.raises(fw.InputError, match="use score="):
        cells(prediction=prediction, outcome=[0, 1, 1])


def test_decisions_need_no_outcome():
    audit = fw.Audit(prediction=["hired", "out", "out"], positive="hired", group=["a", "a", "b"])
    assert audit.metrics()["selection_rate"].tolist() == [0.5, 0]
    with pytest.raises(fw.InputError, match="no outcome"):
        audit.confusion()
