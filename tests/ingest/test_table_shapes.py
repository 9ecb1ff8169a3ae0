"""Tables in the shapes that people bring: summaries, several codes, bands and indexes."""

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw
from fairwidgets.cli import main
from fairwidgets.text import sentences
from tests.samples.advice import rates

SUMMARY = {"g": ["F", "M"], "applicants": [50, 60], "selected": [20, 30]}
COLUMNS = {"prediction": "selected", "count": "applicants", "group": "g", "favorable": True}
BANDS = ["Low", "Medium", "High", "Low", "Low", "High"]


def test_a_summary_table(tmp_path):
    pd.DataFrame(SUMMARY).to_csv(path := tmp_path / "summary.csv", index=False)
    for audit in (fw.Audit(SUMMARY, **COLUMNS), fw.Audit(path, **COLUMNS)):
        assert rates(audit) == [0.4, 0.5]
        assert audit.adverse_impact().loc["F", ["n", "impact_ratio"]].tolist() == [50, 0.8]
        assert audit.rows().to_dict("list") == SUMMARY


def test_a_summary_table_is_not_guessed_from_codes():
    codes = {"g": list("FFMM"), "applicants": [30, 20, 30, 30], "selected": [1, 2, 1, 2]}
    with pytest.raises(fw.InputError, match="positive="):
        fw.Audit(codes, **COLUMNS)
    assert rates(fw.Audit(codes, **COLUMNS, positive=2)) == [0.4, 0.5]
    with pytest.raises(fw.InputError, match="70 of 60"):
        fw.Audit(SUMMARY | {"selected": [20, 70]}, **COLUMNS)
    with pytest.warns(fw.DataWarning, match="leave out positive="):
        fw.Audit(SUMMARY, **COLUMNS, positive=30)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.LazyFrame])
def test_several_positive_codes(make):
    data = make({"action": [1, 2, 3, 1, 3, 3], "g": list("aaabbb"), "s": [6, 5, 1, 4, 2, 3]})
    assert rates(fw.Audit(data, prediction="action", group="g", positive=[1, 2])) == [2 / 3, 1 / 3]
    audit = fw.Audit(data, score="s", outcome="action", group="g", positive=[1, 2])
    assert audit.metrics()["prevalence"].tolist() == [2 / 3, 1 / 3]
    with pytest.warns(fw.DataWarning, match="lists 7"):
        fw.Audit(data, prediction="action", group="g", positive=[1, 7])


def test_ordered_bands_are_a_score(tmp_path):
    named = pd.Categorical(list("CBACCA"), ["C", "B", "A"], ordered=True)
    pd.DataFrame({"s": BANDS, "g": list("aaabbb")}).to_csv(path := tmp_path / "bands.csv")
    for data, low, middle in (
        ({"s": named, "g": list("aaabbb")}, "C", "B"),
        (path, "Low", "Medium"),
    ):
        audit = fw.load(fw.Audit(data, score="s", group="g", cutoff=low).save(tmp_path / "a.json"))
        assert (audit.rule, audit.cutoff) == (f"Flagged when s > {low}", low)
        assert rates(audit) == [2 / 3, 1 / 3]
        audit.group_cutoffs = {"a": middle}
        assert rates(audit) == [1 / 3, 1 / 3]
        with pytest.raises(fw.InputError, match="no band of 's' named 'Top'"):
            audit.cutoff = "Top"
    assert (
        main(
            ["report", str(path), "--score", "s", "--group", "g", "--cutoff", "low", "--favorable"]
        )
        == 0
    )


def test_words_in_no_known_order_are_no_score():
    with pytest.raises(fw.InputError, match="must hold numbers"):
        fw.Audit({"s": pd.Categorical(["Red", "Amber"]), "g": ["a", "b"]}, score="s", group="g")


def test_groups_from_an_index_or_from_two_columns():
    frame = pd.DataFrame({"race": list("aabb"), "sex": list("fmfm"), "s": [1, 4, 3, 2]})
    expected, indexed = (
        fw.Audit(frame, score="s", group=["race", "sex"]),
        frame.set_index(["race", "sex"]),
    )
    for group in (["race", "sex"], indexed.index, frame[["race", "sex"]].to_numpy()):
        audit = fw.Audit(indexed, score="s", group=group)
        assert (audit.groups, rates(audit)) == (expected.groups, rates(expected))
    assert fw.Audit(indexed, score="s", group="sex").groups == ["f", "m"]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_a_narwhals_frame(make):
    frame = nw.from_native(make({"s": [1, 4, 3, 5], "g": list("aabb")}))
    assert rates(fw.Audit(frame, score="s", group="g", cutoff=2)) == [0.5, 1]


def test_names_from_other_tools(audit):
    audit.update(metric="specificity", groups=["African-American", "Caucasian"])
    assert audit.metric == "tnr"
    assert audit.disparities(["recall", "sensitivity", "precision"]).equals(
        audit.disparities(["tpr", "ppv"])
    )
    for theirs, ours in (("tpr", "fnr"), ("equalized_odds", "error_rates")):
        assert audit.equalize(theirs).cutoffs == audit.equalize(ours).cutoffs
    for theirs, ours in (
        ("threshold", "cutoff"),
        ("y_true", "outcome"),
        ("sensitive_features", "group"),
    ):
        with pytest.raises(fw.InputError, match=f"Here it is {ours}="):
            fw.Audit(score=[1, 2], **{theirs: [0, 1]})


def test_quantile_bins_are_shown_short_and_keyed_in_full():
    income = np.repeat([24211.123456789, 36285.25987654321, 50000.5], [3, 4, 3])
    audit = fw.Audit(
        score=np.arange(10),
        group={"income": income},
        bins={"income": [24211.123456789, 36285.25987654321]},
    )
    assert audit.reference == "(24211.123456789, 36285.25987654321]"
    assert audit._comparison.labels[1:] == ["income 24,211 to 36,285", "income over 36,285"]
    assert "the group with income 24,211 to 36,285" in sentences.metric_lead(
        audit._comparison, "selection_rate"
    )


def test_no_value_is_suggested_for_positive():
    with pytest.raises(fw.InputError, match=r"with positive=\.$"):
        fw.Audit(prediction=["Hired", "Rejected"], group=["a", "b"], favorable=True)
