"""What is said first."""

import numpy as np
import pytest

import fairwidgets as fw
from tests.samples.industries import hiring, lender
from tests.samples.simple import from_cells, repayers
from tests.widgets.views import Snapshot


def claims(audit):
    return audit.findings().dropna(subset="group")


def test_compas(audit):
    audit.policy = fw.MinMax(0, 24, unit="months")
    table = audit.findings()
    assert list(table) == ["kind", "group", "metric", "verdict", "sentence"]
    for part in ("45% of African-American", "21.4 points more", "384 defendants", "5.13 months"):
        assert part in table.sentence[0]
    assert not claims(audit).duplicated(["group", "metric"]).any()
    assert set(table.metric).isdisjoint({"tnr", "tpr", "fdr", "delta"})
    assert "calibration" in set(table[table.verdict == "within"].metric)
    assert table[table.kind == "too_small"].sentence.item().endswith("Asian and Native American.")
    assert Snapshot(fw.Explorer(audit)).lead == table.sentence[0]


def test_the_group_named_is_the_one_worse_off_even_as_the_reference(audit):
    audit.reference = "African-American"
    assert claims(audit).group[0] == "African-American"
    assert "23% of Caucasian" in claims(audit).sentence[0]


def test_crossing_points_to_young_caucasian_women_and_to_each_column(compas):
    columns = {
        "score": "decile_score",
        "outcome": "two_year_recid",
        "group": ["race", "sex", "age_cat"],
    }
    first = claims(fw.Audit(compas, **columns, cutoff=4, favorable=False)).group[:4].tolist()
    assert {("Caucasian", "Female", "Less than 25"), "African-American", "Less than 25"} < set(
        first
    )


def test_a_lender_hears_first_of_good_loans_refused():
    found = claims(lender())
    assert found.loc[0, ["group", "metric"]].tolist() == ["Black", "fnr"]
    assert found.sentence[0].startswith(
        "Of those who repaid, 30% of Black applicants were not approved"
    )
    assert "White" not in set(found.group)


def test_unknowns_are_no_benchmark():
    found = claims(hiring())
    assert found.group.tolist() == ["Black"]
    assert "Declined" not in found.sentence[0]


def test_a_graded_policy_has_a_finding_of_its_own(audit):
    audit.policy = fw.Interpolation(0, 24, unit="months")
    assert "3.64 months higher" in claims(audit).query("kind == 'impact'").sentence.iloc[0]


@pytest.mark.parametrize(("favorable", "worse_off"), [(False, "b"), (True, "a")])
def test_a_score_that_overstates_harms_or_helps(favorable, worse_off):
    rng = np.random.default_rng(0)
    score, group = rng.random(8000), np.repeat(["a", "b"], 4000)
    outcome = rng.random(8000) < score * np.where(group == "b", 0.6, 1)
    audit = fw.Audit(score=score, outcome=outcome, group=group, favorable=favorable)
    assert claims(audit).set_index("metric").group["calibration"] == worse_off


def test_a_covariate_alone_is_no_finding_about_a_group():
    rng = np.random.default_rng(0)
    group, site = rng.choice(list("ab"), 20_000), rng.choice(list("xyz"), 20_000)
    flagged = rng.random(20_000) < np.where(site == "x", 0.6, 0.2)
    audit = fw.Audit(prediction=flagged, group=group, covariates=site, favorable=False)
    assert claims(audit).empty
    assert audit.scan().loc[0, "where"] == {"covariates": "x"}


def test_no_finding_is_no_all_clear():
    few, many = (from_cells(a=(n, n, n, n), b=(n, n, n, n)).findings() for n in (5, 5000))
    assert few.kind.tolist() == ["none", "too_small"]
    assert set(few.verdict) == {"inconclusive"}
    assert set(many.verdict) == {"within"}


def test_an_unstated_direction_is_said():
    audit = from_cells(a=(500, 100, 500, 900), b=(500, 400, 500, 600))
    assert audit.findings().sentence[0].endswith("Being flagged is taken as a harm.")


def test_a_real_gap_between_high_rates_is_not_called_no_gap():
    said = " ".join(repayers().findings()["sentence"])
    assert "No gap" not in said
    assert "opposites differ more: 2% for the A group, against 8% for the B group" in said


def test_a_check_says_when_it_leaves_out_the_leading_finding():
    refused = from_cells(a=(900, 100, 100, 900), b=(600, 100, 400, 900)).copy(favorable=True)
    assert refused.check().gaps.index.unique("metric").tolist() == ["fpr"]
    assert (
        "The leading finding, on FNR for the b group against the a group, was not checked: "
        "see check('fnr') (--metric fnr)."
    ) in " ".join(repr(refused.check()).split())
    wrongly_flagged = from_cells(a=(500, 100, 500, 900), b=(500, 400, 500, 600))
    for check in (
        refused.check("fpr"),
        refused.copy(metric="fnr").check(),
        wrongly_flagged.check(),
    ):
        assert "leading finding" not in repr(check)
