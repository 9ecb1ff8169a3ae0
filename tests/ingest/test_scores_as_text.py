"""Scores with words in them, tiers, and codes that have labels."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.advice import advised, rates, recoded, refusal, remedied, with_warning

TIERS = ["release", "supervise", "detain", "release", "release", "detain"]
LABELS = {1: "Low", 2: "Medium", 3: "High", 4: "Very high", 9: "Not assessed"}


def scored(scores):
    return pd.DataFrame({"s": scores, "g": np.repeat(["a", "b"], len(scores) // 2)})


@pytest.mark.parametrize("dtype", [None, "category"])
def test_an_open_end_is_recoded_and_not_dropped(dtype):
    data = scored(pd.Series(["2", "7", "10 or more", "3", "<2", "2"], dtype=dtype))
    error = refusal(data, score="s", group="g")
    assert "text in 2 of 6 cells" in str(error)
    audit = fw.Audit(recoded(error, data), score="s", group="g", cutoff=9)
    assert (rates(audit), rates(audit.copy(cutoff=1))) == ([1 / 3, 0], [1, 2 / 3])


@pytest.mark.filterwarnings("ignore:Rows were left out")
@pytest.mark.parametrize(("middle", "cutoff"), [("36", 35), ("36%-<50%", "30%-<36%")])
def test_ranges_get_their_order(middle, cutoff):
    data = scored([">60%", "30%-<36%", "<20%", "Exempt", middle, "50%-60%", "<20%", ">60%"])
    error = refusal(data, score="s", group="g")
    said = {"missing": advised(error, "missing"), "cutoff": cutoff}
    audit = fw.Audit(recoded(error, data), score="s", group="g", **said)
    assert (rates(audit), audit.excluded) == ([1 / 3, 3 / 4], {"missing score": 1})


@pytest.mark.parametrize("role", ["score", "prediction"])
def test_tiers_lead_to_an_ordered_category(role):
    data = scored(TIERS).assign(y=[0, 1, 1, 0, 0, 1])
    error = refusal(data, **{role: "s"}, group="g")
    assert "from lowest to highest" in str(error)
    audit = fw.Audit(recoded(error, data), score="s", outcome="y", group="g", cutoff="release")
    assert rates(audit) == [2 / 3, 1 / 3]
    assert audit.sweep().loc[("a", 2.0), ["band", "flagged"]].tolist() == ["supervise", 1]
    assert audit.sweep(["supervise"])["flagged"].tolist() == [1, 1]
    assert audit.calibration().loc["a", "band"].tolist() == ["release", "supervise", "detain"]


def test_tiers_that_have_their_order_are_sent_to_score():
    data = scored(pd.Categorical(TIERS[::-1], TIERS[:3], ordered=True))
    error = refusal(data, prediction="s", group="g")
    assert "Categorical" not in str(error)
    audit = fw.Audit(data, score=advised(error, "score"), group="g", cutoff="release")
    assert rates(audit) == [1 / 3, 2 / 3]


def test_percent_signs_are_taken_off():
    data = scored(["45%", "5%", "100%", "20.5%"])
    data = recoded(refusal(data, score="s", group="g"), data)
    assert rates(fw.Audit(data, score="s", group="g", cutoff=20)) == [0.5, 1]


def test_grades_that_differ_by_a_sign_are_two_bands():
    grades = pd.Categorical(["A-", "A", "A+", "A-"], ["A-", "A", "A+"], ordered=True)
    assert rates(fw.Audit(scored(grades), score="s", group="g", cutoff="A-")) == [0.5, 0.5]


def test_a_band_that_is_no_score_is_warned_of():
    bands = pd.Categorical(["B", "Not rated", "A", "B"], ["A", "B", "Not rated"], ordered=True)
    arguments = {"score": "s", "group": "g", "cutoff": "A"}
    _, warning = with_warning("'Not rated' seems to mean", scored(bands), **arguments)
    audit, _ = with_warning("left out", scored(bands), **remedied(warning, "not scored", arguments))
    assert rates(audit) == [1, 0.5]


@pytest.fixture
def stata(tmp_path):
    def write(labels, **columns):
        pd.DataFrame(columns).to_stata(path := tmp_path / "a.dta", value_labels=labels)
        return path

    return write


@pytest.mark.parametrize("read", [str, fw.read_table])
def test_a_labelled_score_takes_codes_and_labels(stata, read, tmp_path):
    codes = [2, 3, 9, 4, 2, 2, 4, 9]  # Nobody is Low, so the code 2 is the first label.
    path = stata({"s": LABELS}, s=codes, g=list("aaaabbbb"))
    _, warning = with_warning("'Not assessed' seems", read(path), score="s", group="g", cutoff=2)
    for missing in ({"s": [9]}, advised(warning, "missing")):
        for cutoff in (2, "Medium"):
            arguments = {"score": "s", "group": "g", "cutoff": cutoff, "missing": missing}
            audit, _ = with_warning("2 with missing score", read(path), **arguments)
            assert (rates(audit), audit.rule) == ([2 / 3, 1 / 3], "Flagged when s > Medium")

        saved = fw.load(audit.save(tmp_path / "audit.json"))
        for rows in (path, {"s": codes}, {"s": [LABELS[code] for code in codes]}):
            with pytest.warns(fw.DataWarning, match="2 of the rows have no 's'"):
                decisions = saved.decide(rows)
            assert decisions.dropna().tolist() == [False, True, True, False, False, True]


def test_a_score_with_only_its_ends_labelled(stata):
    path = stata({"s": {0: "Never", 10: "Always"}}, s=[0, 5, 6, 10, 3, 5], g=list("aaabbb"))
    audit = fw.Audit(path, score="s", group="g", cutoff=5)
    assert (rates(audit), audit.cutoff) == ([1 / 3, 1 / 3], 5)
    assert rates(audit.copy(cutoff="Never")) == [2 / 3, 1]


def test_codes_that_run_against_their_labels(stata):
    path = stata({"s": {1: "High", 2: "Medium", 3: "Low"}}, s=[1, 1, 2, 3], g=list("aabb"))
    audit, _ = with_warning("labels give the order", path, score="s", group="g", cutoff="Medium")
    assert rates(audit) == [1, 0]


def test_other_labelled_columns_take_codes_too(stata):
    labels = {"g": {1: "F", 2: "M", 7: "Refused"}, "y": {1: "Paid", 2: "Late"}, "age": {90: "90+"}}
    columns = {"g": [1, 1, 2, 7], "y": [1, 2, 2, 1], "age": [20, 90, 40, 30], "s": [1, 4, 3, 2]}
    said = {"positive": 2, "reference": 2, "missing": {"g": [7]}, "bins": {"age": [35]}}
    path = stata(labels, **columns)
    audit = fw.Audit(path, score="s", outcome="y", group="g", covariates="age", **said)
    assert (audit.groups, audit.reference) == (["F", "M", "(missing)"], "M")
    assert audit.metrics()["prevalence"].tolist() == [0.5, 1, 0]
    assert fw.Audit(path, amount="age", group="y").amounts()["value"].tolist() == [25, 65]
