import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.simple import audit_of, people

pytestmark = pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
KEY = ("Caucasian", "Female")


@pytest.fixture
def crossed(compas):
    return fw.Audit(
        compas,
        score="decile_score",
        outcome="two_year_recid",
        group=["race", "sex"],
        covariates="age_cat",
        cutoff=4,
        groups=[("Other", "Male"), KEY, ("African-American", "Male"), ("Caucasian", "Male")],
    )


@pytest.mark.parametrize("method", ["confusion", "metrics", "disparities", "impact"])
def test_by_and_where_equal_an_audit_of_that_stratum(method):
    frame = people(0)
    stratified = getattr(audit_of(frame), method)(by="stratum")
    for level, part in frame.groupby("stratum"):
        expected = getattr(audit_of(part), method)()
        filtered = getattr(audit_of(frame, where={"stratum": [level]}), method)()
        pd.testing.assert_frame_equal(filtered, expected)
        pd.testing.assert_frame_equal(stratified.loc[level], expected)


def test_by_keeps_only_the_filtered_strata(audit):
    audit.where = {"priors_count": [">10", "0"]}
    assert audit.metrics(by="priors_count").index.unique(0).tolist() == ["0", ">10"]


def test_a_group_that_the_filter_empties_is_undefined_everywhere(audit):
    audit.where = {"priors_count": [">10"]}
    assert audit.metrics().loc["Asian", "n"] == 0
    assert audit.metrics().loc["Asian"].drop(["n", "flagged"]).isna().all()
    assert set(audit.disparities().loc["Asian"].note) == {"undefined: nobody is in this group"}
    assert set(audit.criteria().loc["Asian"].verdict) == {"inconclusive"}
    assert audit.impact().loc["Asian"].delta.isna().all()
    assert audit.distances().loc["Asian"].isna().all()
    assert audit.label_bias().loc["Asian"].gap.isna().all()
    assert not audit.trade_off().loc["Asian"].reached.any()
    assert pd.isna(audit.adverse_impact().loc["Asian", "impact_ratio"])
    assert audit.equalize("fpr").cutoffs["Asian"] == 4


def test_one_group_alone_has_figures_and_no_comparisons(audit):
    audit.groups = "Asian"
    assert audit.confusion().loc["Asian"].tolist() == [6, 2, 3, 21]
    assert audit.criteria().empty
    assert audit.trade_off().empty
    assert audit.disparities(correction="holm").p_value.isna().all()
    assert "Asian" in repr(audit.equalize("fpr"))


def test_crossed_groups_are_keyed_by_tuples(crossed, compas):
    women = compas[(compas.race == KEY[0]) & (compas.sex == KEY[1])]
    rate = (women.decile_score > 4).mean()
    assert crossed.metrics().index.tolist() == crossed.groups
    assert crossed.metrics().loc[KEY, "n"] == crossed.confusion().loc[KEY].sum() == len(women)
    assert crossed.copy(favorable=True).adverse_impact().loc[KEY, "selection_rate"] == rate
    assert crossed.distances().loc[KEY, "mean"] == pytest.approx(women.decile_score.mean())
    assert crossed.disparities().at[(KEY, "selection_rate"), "value"] == rate
    assert crossed.sweep().at[(KEY, 4), "selection_rate"] == rate
    assert crossed.impact().loc[KEY].n.sum() == len(women)
    assert crossed.compare_models().at[("decile_score", KEY), "n"] == len(women)
    young = crossed.metrics(by="age_cat").at[("Less than 25", KEY), "n"]
    assert young == (women.age < 25).sum()
    assert crossed.equalize("fpr").gaps.loc[crossed.reference] == 0
    assert KEY in crossed.adjusted("fpr").index
    assert crossed.rows(KEY).equals(women)


def test_regrouping_by_one_column_starts_afresh(crossed, compas):
    crossed.group_cutoffs = {KEY: 8}
    with pytest.warns(fw.DataWarning, match="per-group cutoffs"):
        crossed.group_by = "sex"
    assert (crossed.groups, crossed.reference) == (["Female", "Male"], "Male")
    expected = (compas.decile_score > 4).groupby(compas.sex).sum()
    assert crossed.metrics().flagged.to_dict() == expected.to_dict()


def test_groups_match_by_value_and_not_by_position():
    audit = fw.Audit(prediction=[1, 0, 1, 1], group=[5, 1, 1, 0], reference=1)
    assert audit.disparities().ratio.xs("selection_rate", level=1).to_dict() == {0: 2, 1: 1, 5: 2}


def test_a_cutoff_on_the_wrong_scale_is_warned_of(audit):
    with pytest.warns(fw.DataWarning, match="60 flags nobody: 'decile_score' runs from 1 to 10"):
        audit.group_cutoffs = {"Asian": 60}
    with pytest.warns(fw.DataWarning, match="0.6 flags everyone"):
        audit.cutoff = 0.6
