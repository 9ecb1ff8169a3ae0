"""How columns of probabilities are read, and what is refused."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw
from tests.samples.estimated import COLUMNS, applicants, lender

A, B = [0.9, 0.1, 1.0, 0.2], [0.1, 0.9, 0.0, 0.8]


def audit_of(a=A, b=B, **arguments):
    frame = pd.DataFrame({"a": a, "b": b}, index=np.arange(len(a)) + 10)
    frame["score"] = np.linspace(0, 1, len(a))
    group = fw.Probabilities({"A": "a", "B": "b"})
    return fw.Audit(frame, **({"score": "score", "group": group} | arguments))


def sizes(audit):
    return audit.metrics()["n"].to_dict()


def test_rows_that_add_up_to_nearly_one_are_rescaled():
    audit = audit_of(np.multiply(A, [0.99, 1.01, 1, 1]), np.multiply(B, [0.99, 1.01, 1, 1]))
    assert sizes(audit) == pytest.approx({"A": 2.2, "B": 1.8})


def test_a_remainder_is_a_group_even_where_it_is_small():
    audit = audit_of([0.9, 0.1, 0.99, 0.0], [0.1, 0.9, 0.0, 0.2])
    assert sizes(audit) == pytest.approx({"A": 1.99, "B": 1.2, "(other)": 0.81})


def test_one_column_is_set_against_its_remainder():
    audit = audit_of(group=fw.Probabilities({"A": "a"}))
    assert sizes(audit) == pytest.approx({"A": 2.2, "(other)": 1.8})


def test_one_short_row_is_named_and_makes_no_remainder_of_the_others_rounding():
    a, b = [0.0, *[0.89, 0.1] * 100], [0.1, *[0.1, 0.89] * 100]
    with pytest.warns(fw.DataWarning, match=r"index 10 .* only 0.1\. .*\(1 in all\)"):
        audit = audit_of(a, b)
    assert sizes(audit) == pytest.approx({"A": 100, "B": 100.1, "(other)": 0.9})


def test_a_blank_row_is_in_the_missing_group_and_is_no_reference():
    audit = audit_of([*A, *[None] * 5], [*B, *[None] * 5])
    assert sizes(audit) == pytest.approx({"A": 2.2, "B": 1.8, "(missing)": 5})
    assert audit.reference == "A"


def test_missing_can_name_a_code_or_a_group():
    coded = audit_of([*A, -1], [*B, -1], missing={"a": [-1], "b": [-1]})
    assert sizes(coded) == pytest.approx({"A": 2.2, "B": 1.8, "(missing)": 1})
    assert sizes(audit_of(missing={"group": ["B"]})) == pytest.approx({"A": 2.2, "(missing)": 1.8})


def test_a_group_that_nobody_can_be_in_is_left_out_with_a_warning():
    group = fw.Probabilities({"A": A, "B": B, "C": [0] * 4})
    with pytest.warns(fw.DataWarning, match="any chance of being in 'C'"):
        assert audit_of(group=group).groups == ["A", "B"]


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([0.9, 0.5, 1, 0.2], B, "index 11 has probabilities that add up to 1.4, .* column once"),
        (np.multiply(A, 100), np.multiply(B, 100), "index 10 .* look like percentages"),
        ([0.9, 0.1, -0.1, 0.2], B, "index 12 has -0.1 in 'a'"),
        (A, [0.1, 0.9, None, 0.8], "index 12 has no value in 'b'"),
        ([None, 0.1, 1, 0.2], B, "index 10 has no value in 'a'"),
        ([0.9, np.inf, 1, 0.2], B, "index 11 has probabilities that add up to inf"),
        ([0.9, "high", 1, 0.2], B, "'a' must hold numbers, but row 11 has 'high'"),
    ],
)
def test_any_other_row_is_an_error_that_names_it(a, b, message):
    with pytest.raises(fw.InputError, match=message) as raised:
        audit_of(a, b)
    assert raised.value.about == "group"


def test_a_row_is_named_rightly_after_others_are_left_out():
    with pytest.raises(fw.InputError, match="index 13"):
        audit_of([9, 0.1, 1, 0.9], score=[None, 0.1, 0.2, 0.3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cluster": [1, 1, 2, 2]}, "cluster= cannot be used with Probabilities"),
        ({"period": [1, 1, 2, 2]}, "period= cannot be used with Probabilities"),
        ({"score": None, "stages": {"x": [1, 1, 0, 1], "y": [1, 0, 0, 1]}}, "stages= cannot"),
        ({"bins": {"group": 2}}, "is the name of the Probabilities"),
        ({"covariates": {"group": [1, 1, 2, 2]}}, "is the name of the Probabilities"),
        ({"covariates": fw.Probabilities({"A": "a"}), "group": "a"}, "Only group= takes"),
        ({"group": [fw.Probabilities({"A": "a"})] * 2}, "takes one Probabilities"),
        ({"group": fw.Probabilities({"A": "aa"})}, "no column 'aa'. Did you mean 'a'"),
        ({"group_cutoffs": {"A": 0.3}}, "A cutoff for each group needs to know each person's"),
    ],
)
def test_what_cannot_go_with_probabilities_says_why(arguments, message):
    with pytest.raises(fw.InputError, match=message):
        audit_of(**arguments)


@pytest.mark.parametrize("given", [["a", "b"], "a", {}, dict.fromkeys(range(31), "a")])
def test_probabilities_are_a_dict_of_a_few_columns(given):
    with pytest.raises(fw.InputError, match=r"takes a dict|the limit is 30"):
        fw.Probabilities(given)


def test_an_engine_says_that_it_cannot_count_them():
    with pytest.raises(fw.InputError, match="counted only in memory"):
        lender(pl.DataFrame(applicants(100).to_dict("list")).lazy())


def test_arrays_polars_and_a_file_with_decimal_commas_give_the_same(tmp_path):
    frame = applicants(1500)
    frame.to_csv(tmp_path / "loans.csv", sep=";", decimal=",", index=False)
    arrays = fw.Probabilities({label: frame[name].to_numpy() for label, name in COLUMNS.items()})
    others = [
        lender(tmp_path / "loans.csv"),
        lender(pl.DataFrame(frame.to_dict("list"))),
        fw.Audit(score=frame["score"], outcome=frame["repaid"], group=arrays),
    ]
    for audit in others:
        pd.testing.assert_frame_equal(audit.disparities("fnr"), lender(frame).disparities("fnr"))


def test_an_error_in_a_file_names_the_files_row(tmp_path):
    (tmp_path / "loans.csv").write_text("score;a\n0,2;0,5\n0,7;1,5\n")
    with pytest.raises(fw.InputError, match=r"Row 3 of the file .* 1\.5"):
        fw.Audit(tmp_path / "loans.csv", score="score", group=fw.Probabilities({"A": "a"}))


def test_it_warns_where_the_probabilities_say_too_little():
    with pytest.warns(fw.DataWarning, match="say too little to tell .*'Black'"):
        lender(applicants(1000, sharpness=60))


def test_one_vague_group_does_not_make_the_others_vague():
    rng = np.random.default_rng(1)
    rare = rng.uniform(0.029, 0.031, 2000)
    first = rng.beta(0.5, 0.3, 2000) * (1 - rare)
    with pytest.warns(fw.DataWarning, match=r"say too little to tell '\(other\)' from"):
        audit_of(first, 1 - rare - first)


def test_a_cutoff_that_was_given_brings_no_warning_about_the_default():
    assert audit_of(score=[0.1, 0.2, 0.3, 0.4], cutoff=0.25).cutoff == 0.25


def test_chances_that_are_all_the_same_give_no_interval_and_no_verdict():
    with pytest.warns(fw.DataWarning, match="say too little to tell 'A', 'B'"):
        audit = audit_of([0.7] * 40, [0.3] * 40)
    gap = audit.disparities().loc[("B", "selection_rate")]
    assert gap[["difference_linear", "difference_low", "ratio_high", "p_value"]].isna().all()
    assert gap["verdict"] == "inconclusive"
    assert "cannot tell these groups apart" in gap["note"]
