"""Findings on amounts, and their distances."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairwidgets as fw
from fairwidgets.core.results.findings.ranking import find
from tests.samples.amounts import patients, priced_loans

LOANS, PATIENTS = priced_loans(), patients()


def claimed(audit):
    found = audit.findings()
    return found[found.group.notna()][["kind", "group", "metric", "verdict"]].to_numpy().tolist()


def test_a_real_gap_is_a_finding_though_its_ratio_is_within_the_tolerance():
    audit = fw.Audit(LOANS, amount=["fees", "rate"], group="race", favorable=False)
    assert audit.amounts().loc[("B", "rate"), "verdict"] == "within"
    assert claimed(audit) == [["amount", "B", "rate", "real"]]
    assert "within" not in audit.findings().to_string()


def test_its_interval_allows_for_every_group_and_amount():
    audit = fw.Audit(LOANS, amount=["fees", "rate"], group="race")
    [claim] = find(audit._comparison).claims
    test = stats.ttest_ind(*(LOANS.rate[LOANS.race == race] for race in "BA"), equal_var=False)
    assert claim.gap[1:] == pytest.approx(test.confidence_interval(1 - 0.05 / 4), abs=0.001)


def test_the_worse_off_follow_favorable_and_with_none_nobody_is_called_so():
    audit = fw.Audit(LOANS, amount="rate", group="race", favorable=True)
    assert claimed(audit) == [["amount", "A", "rate", "real"]]
    assert audit._coordinator.shown.labels[audit._coordinator.shown.focus] == "B"
    sentence = fw.Audit(LOANS, amount="rate", group="race").findings().sentence[0]
    assert "works against" not in sentence
    assert sentence.endswith("whether more is good, which was not stated.")


def test_each_group_that_differs_has_a_finding_and_the_widest_in_deviations_leads():
    loans = LOANS.assign(rate=LOANS.rate + 1 * (LOANS.race == "C"), fees=LOANS.fees - 2400)
    loans["fees"] += 100 * (loans.race == "B")
    audit = fw.Audit(loans, amount=["fees", "rate"], group="race", favorable=False)
    assert [row[1:3] for row in claimed(audit)] == [["C", "rate"], ["B", "rate"], ["B", "fees"]]
    assert audit._coordinator.shown.labels[audit._coordinator.shown.focus] == "C"
    assert audit.focus == "B"


def test_another_group_column_is_searched_too():
    loans = LOANS.assign(fees=LOANS.fees + 100 * (LOANS.sex == "M"))
    audit = fw.Audit(loans, amount="fees", group=["race", "sex"], group_by="race", favorable=False)
    assert claimed(audit) == [["amount", "M", "fees", "real"]]


def test_a_finding_follows_the_filter_and_the_weights():
    audit = fw.Audit(LOANS, amount="rate", group="race", covariates="product", weight="weight")
    audit.where = {"product": ["bridge"]}
    kept = LOANS.query("product == 'bridge' and race == 'B'")
    mean = np.average(kept.rate, weights=kept.weight)
    assert f"is {mean:.2f} for the B group" in audit.findings().sentence[0]


def test_with_a_score_the_gap_at_the_same_score_is_the_finding():
    settings = {"score": "score", "amount": ["cost", "illnesses"], "group": "group"}
    audit = fw.Audit(PATIENTS, **settings, favorable=True)
    # B costs far less than A in all, and the same at the same score.
    assert claimed(audit) == [
        ["adverse_impact", "B", "selection_rate", "outside"],
        ["same_score", "B", "illnesses", "real"],
    ]
    assert "under-serves the B group" in audit.findings().sentence[1]


def test_as_calibration_does_it_comes_before_a_gap_in_selection_that_points_the_other_way():
    random = np.random.default_rng(0)
    is_b = random.random(5000) < 0.2
    need = random.gamma(np.where(is_b, 2, 1))
    score = need * np.where(is_b, 0.8, 1) * random.lognormal(0, 0.5, 5000)
    group = np.where(is_b, "B", "A")
    audit = fw.Audit(score=score, amount={"need": need}, group=group, cutoff=3, favorable=True)
    assert [row[:2] for row in claimed(audit)] == [["same_score", "B"], ["adverse_impact", "A"]]
    assert "on “need” at the same score points the other way." in audit.findings().sentence[1]


def test_without_the_rows_the_list_says_what_it_lacks(tmp_path):
    audit = fw.Audit(PATIENTS, score="score", amount="illnesses", group="group")
    last = fw.load(audit.save(tmp_path / "audit.json")).findings().sentence.iloc[-1]
    assert "“illnesses” at the same score is not in this list: it needs the rows" in last


def test_beside_a_decision_favorable_says_nothing_of_the_amount():
    loans = LOANS.assign(approved=LOANS.credit > 690)
    audit = fw.Audit(loans, prediction="approved", amount="rate", group="race", favorable=True)
    [sentence] = audit.findings().query("kind == 'amount'").sentence
    assert "works against" not in sentence


def test_rounding_is_no_gap():
    people = PATIENTS.assign(flat=6.123, exact=0.37 * PATIENTS.score + 3)
    assert not claimed(fw.Audit(people, amount="flat", group="group"))
    found = fw.Audit(people, score="score", amount="exact", group="group").findings()
    assert "same_score" not in found.kind.tolist()


def test_a_small_group_that_only_lacks_the_large_values_is_no_finding():
    pay = stats.lognorm.ppf(np.linspace(0.001, 0.999, 500), 1)
    audit = fw.Audit(amount=np.r_[pay, pay[150:300:20]], group=["A"] * 500 + ["B"] * 8)
    with pytest.warns(fw.DataWarning, match="long tail"):
        assert audit.amounts().p_value.iloc[1] < 0.001
    assert not claimed(audit)


def test_an_amount_may_have_a_metrics_name():
    loans = LOANS.assign(ppv=LOANS.rate, repaid=LOANS.credit + LOANS.branch > 760)
    audit = fw.Audit(loans, score="credit", outcome="repaid", amount="ppv", group="race")
    assert ["same_score", "ppv"] in [[kind, name] for kind, _, name, _ in claimed(audit)]


def test_amounts_alone_have_no_metric():
    audit = fw.Audit(LOANS, amount="rate", group="race")
    assert audit.metric is None
    with pytest.raises(fw.InputError, match="needs a score or a decision"):
        audit.metric = "selection_rate"


def test_distances_are_those_of_the_same_numbers_as_a_score():
    of_amount = fw.Audit(LOANS, amount="rate", group="race", weight="weight").distances()
    of_score = fw.Audit(LOANS, score="rate", group="race", weight="weight").distances()
    of_amount = of_amount.droplevel("amount")
    exact = ["cohens_d", "mean", "smd"]
    pd.testing.assert_frame_equal(of_amount[exact], of_score[exact])
    pd.testing.assert_frame_equal(of_amount, of_score[of_amount.columns], atol=0.01)
