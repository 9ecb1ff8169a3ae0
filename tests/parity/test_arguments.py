import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw
from tests.samples.simple import people


def sizes(result):
    return list(result.metric.loc["Group size"].items())


def by_age(ages, **arguments):
    frame = pd.DataFrame({"age": ages, "y": np.arange(len(ages)) % 2, "s": 0.7})
    return fw.parity.prop_parity(frame, "y", "age", "s", **arguments)


@pytest.mark.parametrize(
    "outcome",
    [
        lambda y: y + 1,
        lambda y: y == 1,
        lambda y: y.map({0: "no", 1: "Yes"}),
        lambda y: pd.Categorical.from_codes(y, ["repaid", "defaulted"]),
    ],
)
def test_the_first_level_of_the_outcome_is_its_base(outcome):
    frame = people(0)
    found = fw.parity.fpr_parity(frame.assign(y=outcome(frame.y)), "y", "g", "s")
    assert found.metric.equals(fw.parity.fpr_parity(frame, "y", "g", "s").metric)


def test_the_first_level_of_the_group_is_its_base():
    frame = people(0).replace({"g": {"a": "Zed", "b": None}})
    assert list(fw.parity.acc_parity(frame, "y", "g", "s").metric) == ["c", "Zed", "(missing)"]
    frame["g"] = pd.Categorical(frame.g, ["unused", "Zed", "c"])
    assert list(fw.parity.acc_parity(frame, "y", "g", "s").metric) == ["Zed", "c", "(missing)"]


def test_a_count_of_breaks_gives_equal_widths():
    result = by_age([20, 21, 22, 23, 40, 41, 80], group_breaks=3)
    assert sizes(result) == [("(19.9,40]", 5), ("(40,60]", 1), ("(60,80.1]", 1)]


def test_edges_are_closed_on_the_right_and_name_the_base():
    result = by_age([20, 25, 26, 90], group_breaks=[0, 25, np.inf], base="(25, Inf]")
    assert sizes(result) == [("(25,Inf]", 2), ("(0,25]", 2)]


def test_people_beyond_the_edges_are_kept():
    with pytest.warns(fw.DataWarning, match="2 values of 'age' lie outside"):
        result = by_age([18, 20, 30, 70, np.nan], group_breaks=[18, 25, 65])
    assert [name for name, _ in sizes(result)] == [
        *("(-Inf,18]", "(18,25]", "(25,65]", "(65,Inf]", "(missing)")
    ]


def test_a_polars_frame_gives_the_same_table():
    frame = people(0)
    found, expected = (
        fw.parity.mcc_parity(data, "y", "w", "s", group_breaks=2).metric
        for data in (pl.from_pandas(frame), frame)
    )
    assert found.equals(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"probs": None}, "Give probs="),
        ({"probs": None, "preds": "s"}, "a decision has two"),
        ({"probs": [0.1, 0.2]}, "has 2 values"),
        ({"probs": pd.Series(0.5, range(1, 401))}, "index"),
        ({"base": "z"}, "'z'"),
        ({"outcome_base": "no"}, "'no'"),
        ({"outcome": "g"}, "two values"),
        ({"group_breaks": 3}, "must hold numbers"),
        ({"group": "w", "group_breaks": 2.5}, "whole number"),
        ({"group": "w", "group_breaks": [1, 1, 2]}, "distinct edges"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(fw.InputError, match=message):
        fw.parity.fpr_parity(people(0), **{"outcome": "y", "group": "g", "probs": "s"} | arguments)


def test_doubtful_arguments_are_warned_of(compas):
    with pytest.warns(fw.DataWarning, match="0.5 flags everyone"):
        fw.parity.fpr_parity(compas, "two_year_recid", "race", "decile_score")
    with pytest.warns(fw.DataWarning, match="preds= is not used"):
        fw.parity.fpr_parity(people(0), "y", "g", probs="s", preds="y")
