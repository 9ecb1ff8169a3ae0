"""What is said first."""

import re

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core.results.findings.claims import outcome_rates_differ
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.ranking import find
from tests.samples.industries import hiring, lender
from tests.samples.simple import SEEDS, audit_of, from_cells, people, repayers
from tests.samples.with_rows import fico
from tests.widgets.views import VIEWS, Snapshot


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
    assert table[table.kind == "too_small"].sentence.item() == "Too few people to tell: Asian."
    assert "Native American" in set(claims(audit).group)
    assert Snapshot(fw.Explorer(audit)).lead == table.sentence[0]


def test_the_group_named_is_the_one_worse_off_even_as_the_reference(audit):
    audit.reference = "African-American"
    assert claims(audit).group[0] == "African-American"
    assert "23% of Caucasian" in claims(audit).sentence[0]


def test_crossing_points_to_each_column_and_not_to_the_worst_of_many_parts(compas):
    columns = {
        "score": "decile_score",
        "outcome": "two_year_recid",
        "group": ["race", "sex", "age_cat"],
    }
    found = claims(fw.Audit(compas, **columns, cutoff=4, favorable=False)).group.tolist()
    assert {"African-American", "Less than 25"} < set(found[:4])
    # They are 42 of 60, against 53% of the other young: no more than the worst of many may be.
    assert ("Caucasian", "Female", "Less than 25") not in found


def test_a_lender_hears_first_of_good_loans_refused():
    found = claims(lender())
    assert found.loc[0, ["group", "metric"]].tolist() == ["Black", "fnr"]
    assert found.sentence[0].startswith(
        "Of those who repaid, 29.5% of Black applicants were not approved"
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
    assert "opposites differ more: 2.0% for the A group, against 8.0% for the B group" in said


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


def test_the_gap_in_calibration_is_summed_score_by_score():
    table = fw.datasets.fico().assign(repayers=lambda rows: rows["count"] * rows["repaid"])
    by_score = table.groupby(["race", "score"])[["count", "repayers"]].sum()
    white, black = by_score.loc["White"], by_score.loc["Black"]
    excess = (white.repayers - white["count"] * black.repayers / black["count"]).sum()

    audit = fico().audit
    found = find(audit._comparison)
    claim = next(claim for claim in found.claims if claim.metric == "calibration")
    assert claim.excess == pytest.approx(excess, rel=1e-3)
    assert claim.gap.low < excess / white["count"].sum() < claim.gap.high
    said = claims(audit)
    assert said.loc[0, ["group", "metric"]].tolist() == ["Black", "fnr"]
    sentence = said.query("metric == 'calibration'").sentence.iloc[0]
    assert "works against White borrowers" in sentence
    assert "false negative rate points the other way" in sentence


def test_a_claim_holds_both_sides_whole(audit):
    claim = find(audit._comparison).claims[0]
    assert (claim.own.count, claim.own.out_of) == (805, 1795)
    assert (claim.other.count, claim.other.out_of) == (349, 1488)
    assert claim.gap.value == pytest.approx(805 / 1795 - 349 / 1488)
    assert claim.ratio.value == pytest.approx(805 / 1795 / (349 / 1488))
    assert all(each.low < each.value < each.high for each in (claim.own, claim.gap, claim.ratio))


@pytest.mark.parametrize(
    ("flagged", "is_spared", "says"),
    [((500, 1000), False, "were flagged"), ((9000, 9500), True, "were not flagged")],
)
def test_selection_is_stated_as_the_ratio_that_decided_it(flagged, is_spared, says):
    decisions = np.concatenate([np.arange(10_000) < count for count in flagged])
    audit = fw.Audit(prediction=decisions, group=np.repeat(["a", "b"], 10_000), favorable=False)
    [claim] = find(audit._comparison).claims
    assert (claim.is_spared, claim.verdict) == (is_spared, "outside")
    assert claim.own.count == (10_000 - flagged[1] if is_spared else flagged[1])
    assert f"of the b group {says}" in audit.findings().sentence[0]


def test_every_gap_that_is_counted_is_listed():
    group = np.repeat(np.arange(15), 500)
    hired = np.tile(np.arange(500), 15) < np.where(group, 100, 400)
    audit = fw.Audit(prediction=hired, group=group, favorable=True, reference=0)
    assert sorted(claims(audit).group) == list(range(1, 15))


def care_by_cost(seed, size, is_reversed=False):
    """B is sicker at each score, and still gets more care than A."""
    rng = np.random.default_rng(seed)
    group = rng.choice(["A", "B"], size, p=[0.8, 0.2])
    need = rng.gamma(np.where(group == "B", 2, 1))
    score = need * np.where(group == "B", 0.8, 1) * rng.lognormal(0, 0.5, size)
    frame = pd.DataFrame({"s": score, "y": need > 2, "g": group})
    return described(frame, np.quantile(score, 0.95), is_reversed)


def described(frame, cutoff, is_reversed):
    """A benefit that is given, or the same decision as a harm to those who are refused it."""
    sign = -1 if is_reversed else 1
    return fw.Audit(
        score=sign * frame.s,
        outcome=frame.y.astype(bool) ^ is_reversed,
        group=frame.g,
        cutoff=sign * cutoff,
        favorable=not is_reversed,
    )


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("size", [5000, 50_000])
def test_those_who_are_sicker_at_the_same_score_come_first(size, is_reversed):
    found = claims(care_by_cost(0, size, is_reversed))
    assert found.loc[0, ["group", "metric"]].tolist() == ["B", "calibration"]
    selection = found.query("metric == 'selection_rate'").iloc[0]
    assert selection.group == "A"
    assert re.search(r"first group, \d+% had “y = yes”; of the second, \d+%", selection.sentence)
    assert found.sentence.str.contains("points the other way: the groups differ").sum() == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_victim_is_the_same_with_the_decision_described_the_other_way_round(seed):
    rng = np.random.default_rng(seed)
    frame = people(2 * seed + 1, size=rng.choice([2000, 20_000]))
    frame["s"] *= np.where(frame.g == "b", rng.uniform(0.6, 1.2), 1)
    cutoff = frame.s.quantile(rng.uniform(0.05, 0.95)) + 1e-9
    given, refused = (described(frame, cutoff, way).findings() for way in (False, True))
    assert given.group[0] == refused.group[0]


def test_a_gap_against_an_unknown_group_is_named():
    decisions = np.concatenate([np.arange(1000) < count for count in (400, 40)])
    with pytest.warns(fw.DataWarning, match="not known"):
        audit = fw.Audit(
            prediction=decisions, group=np.repeat(["B", "Unknown"], 1000), favorable=False
        )
    first, second = audit.findings().sentence
    assert first.endswith("every gap that stands out from chance is set aside.")
    assert second.startswith("Set aside, since an unknown group is no benchmark: 40% of the B")


@pytest.mark.parametrize(("rate", "reason"), [(0.6, "not about a group"), (0.05, "adds nothing")])
def test_a_gap_of_covariates_alone_is_named(rate, reason):
    g, site, place = np.indices((2, 20, 200)).reshape(3, -1)
    flagged = place < 200 * np.where(site == 7, rate, 0.3)
    frame = pd.DataFrame({"g": g, "site": site, "flagged": flagged})
    found = fw.Audit(
        frame, prediction="flagged", group="g", covariates="site", favorable=False
    ).findings()
    assert "No gap" not in found.sentence[0]
    assert reason in found.sentence[1]
    assert "site is 7" in found.sentence[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_allowing_for_the_search_never_makes_a_verdict_surer(seed):
    frame = people(seed, size=1500 * (seed + 1))
    audit = audit_of(frame, tolerance=0.6 + seed / 20, policy=fw.Interpolation(0, 24))
    found = find(audit._comparison)
    rates, criteria = audit.disparities().verdict, audit.criteria().verdict
    for group, claim in found.judged:
        assert claim.verdict in (claim.verdict_alone, "inconclusive")
        key = audit._comparison.keys[group]
        if claim.metric == "calibration":
            assert claim.verdict_alone == criteria[key, "calibration"]
        elif claim.metric != "delta":
            assert claim.verdict_alone == rates[key, claim.metric]
    assert all(claim.verdict in (claim.verdict_alone, "inconclusive") for claim in found.claims)


def test_calibration_among_compas_men_is_no_surer_than_the_criterion(compas):
    columns = {"score": "decile_score", "outcome": "two_year_recid", "group": "race"}
    men = fw.Audit(compas.query("sex == 'Male'"), **columns, cutoff=4, reference="Caucasian")
    assert men.criteria().verdict["African-American", "calibration"] == "inconclusive"
    within = men.findings().query("kind == 'within' and metric == 'calibration'")
    assert not within.sentence.str.contains("African-American").any()


def test_nine_people_with_no_outcome_are_too_few_to_tell():
    nine = people(1, size=9).assign(g="z", y=0)
    audit = audit_of(pd.concat([people(1, size=3000), nine]), focus="z")
    assert audit.findings().query("kind == 'too_small'").sentence.item().endswith(" z.")
    assert Snapshot(fw.Calibration(audit)).lead.startswith("There are too few to tell: 0 of 9 in z")


def test_a_finding_about_a_small_group_says_so(audit):
    [sentence] = claims(audit).query("group == 'Native American'").sentence
    assert "The first group is small: 18 defendants." in sentence


def test_a_group_that_is_within_on_some_measures_is_unsettled_on_named_ones():
    said = lender().findings().query("kind == 'open'").sentence.item()
    assert said.startswith("Unsettled for Asian (false positive rate)")


def test_a_claim_against_the_reference_is_preferred_to_one_as_good():
    sizes, hired = [500, 500, 5000], [250, 50, 3000]
    decisions = np.concatenate(
        [np.arange(size) < count for size, count in zip(sizes, hired, strict=True)]
    )
    audit = fw.Audit(
        prediction=decisions, group=np.repeat(list("abc"), sizes), favorable=True, reference="a"
    )
    assert "against 50% of the a group" in audit.findings().sentence[0]


@pytest.mark.parametrize("seed", [0, 1])
def test_scaling_the_weights_changes_no_sentence(seed):
    frame = people(seed, size=4000)

    def sentences(scale):
        audit = audit_of(frame.assign(w=frame.w * scale), weight="w")
        views = [getattr(fw, name) for name in VIEWS if name != "ModelComparison"]
        leads = [Snapshot(view(audit)).lead for view in views]
        return [*audit.findings().sentence, *leads]

    assert sentences(1 / frame.w.sum()) == sentences(1) == sentences(1000)


def test_outcome_rates_are_said_to_differ_only_on_the_outcomes_that_are_known():
    def differ(known):
        outcomes = np.concatenate([np.arange(1000) % 10 < count for count in (5, 4)])
        rows = pd.DataFrame({"g": np.repeat(["a", "b"], 1000), "y": outcomes.astype(float)})
        rows["y"] = rows["y"].where(rows.index % 1000 < known)
        audit = fw.Audit(rows, prediction=rows.index // 10 % 2, outcome="y", group="g")
        return outcome_rates_differ(audit._comparison, *group_conditions(audit._comparison))

    assert differ(known=1000)
    with pytest.warns(fw.DataWarning):
        assert not differ(known=40)
