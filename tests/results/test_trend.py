"""Gaps by period, and the changes that stand out in them."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

import fairwidgets as fw
from fairwidgets.wire.counts import browser_stops
from tests.samples.over_time import STEADY, awaiting_outcomes, monitored, year_of_loans

LOANS = year_of_loans()
MONTH = LOANS["date"].dt.to_period("M")
APPROVED = LOANS["score"] > 0.5


def changes(audit, metric=None):
    trend = audit.trend(metric)
    return [(group, str(period)) for group, period in trend.index[trend["changed"]]]


def of_counts(selected, people):
    """Each has a row for each period, with a column for A and one for B."""
    table = pd.DataFrame({"selected": np.ravel(selected), "people": np.ravel(people)})
    table = table.assign(group=["A", "B"] * len(selected), year=2001 + table.index // 2)
    roles = {"selected": "selected", "count": "people", "group": "group", "period": "year"}
    return fw.Audit(table, **roles, reference="A")


def test_each_period_has_its_own_rate_and_newcombes_interval():
    trend = monitored(LOANS).trend()
    by_month = APPROVED.groupby([LOANS["group"], MONTH]).agg(["sum", "size", "mean"])
    assert trend.index.names == ["group", "period"]
    assert trend.index.tolist() == by_month.index.tolist()
    assert trend["n"].tolist() == by_month["size"].tolist()
    np.testing.assert_allclose(trend["value"], by_month["mean"])
    own, base = (by_month.loc[(group, "2024-12"), ["sum", "size"]] for group in "BA")
    limits = confint_proportions_2indep(*own, *base, method="newcomb")
    row = trend.loc[("B", "2024-12")]
    np.testing.assert_allclose([row["difference_low"], row["difference_high"]], limits)


def test_it_follows_the_cutoffs_the_filter_and_the_weights():
    loans = LOANS.assign(weight=1 + LOANS.index % 4)
    audit = monitored(loans, covariates="region", weight="weight", outcome="repaid")
    audit.update(group_cutoffs={"B": 0.4321}, where={"region": ["north"]})
    kept = loans.query("group == 'B' and region == 'north' and repaid == 1")
    missed = (kept["weight"] * (kept["score"] <= 0.4321)).groupby(MONTH).sum()
    expected = missed / kept["weight"].groupby(MONTH).sum()
    np.testing.assert_allclose(audit.trend("fnr").loc["B", "value"], expected)


def test_a_drift_that_the_year_hides_is_dated_and_leads_the_findings():
    audit = monitored(LOANS)
    assert audit.disparities().loc[("B", "selection_rate"), "verdict"] == "within"
    assert changes(audit) == [("B", "2024-09")]
    findings = audit.findings()
    assert findings.loc[0, ["kind", "group", "verdict"]].tolist() == ["change", "B", "outside"]
    assert findings.loc[0, "sentence"].startswith(
        "Since September 2024, 36.3% of B applicants were approved, against 50.0% of A applicants. "
        "Before then it was 50.0% against 50.0%, and over all 12 months 45.4% against 50.0%. "
        "The ratio went from 1.00 to 0.73, and was 0.65 in December 2024."
    )
    assert "Selection rate is within tolerance for C, against A." in findings["sentence"].tolist()


def test_the_same_people_are_worse_off_whichever_is_the_reference():
    first = monitored(LOANS, groups=["A", "B"], reference="B").findings().loc[0]
    assert first["sentence"].startswith("Since September 2024, 36% of B applicants")


def test_a_steady_gap_has_no_change():
    audit = monitored(year_of_loans([0.7 * ratio for ratio in STEADY]))
    assert changes(audit) == []
    assert "change" not in audit.findings()["kind"].tolist()


def test_a_gap_that_came_and_went_is_told_in_the_past():
    audit = monitored(year_of_loans([1] * 3 + [0.6] * 4 + [1] * 5))
    assert changes(audit) == [("B", "2024-04"), ("B", "2024-08")]
    kind, sentence = audit.findings().loc[0, ["kind", "sentence"]]
    assert kind == "past_change"
    assert sentence.startswith("From April to July 2024, 30.0% of B applicants were approved")
    assert audit.check()


def test_a_group_that_grows_when_everyone_fares_better_is_no_change():
    people = [[9000, 1000], [9000, 1000], [9000, 1000], [1000, 9000]]
    rates = np.array([[0.2], [0.2], [0.2], [0.6]])
    trend = of_counts(rates * people, people).trend()
    assert not trend["changed"].any()


def test_periods_without_outcomes_have_selection_and_their_errors_wait():
    loans = awaiting_outcomes(LOANS, "2024-10-08")
    with pytest.warns(fw.DataWarning, match="not known for"):
        audit = monitored(loans, outcome="repaid")
    with pytest.warns(fw.DataWarning, match="must wait for October to December 2024"):
        errors = audit.trend("fnr").loc["B", "value"]
    assert errors.isna().tolist() == [False] * 9 + [True] * 3
    assert audit.trend("selection_rate").loc[("B", "2024-12"), "value"] == 0.325


def test_results_take_the_period_as_by():
    audit = monitored(LOANS)
    flagged = audit.metrics(by="date")["flagged"]
    assert flagged.tolist() == APPROVED.groupby([MONTH, LOANS["group"]]).sum().tolist()
    december = monitored(LOANS[MONTH == "2024-12"], period=None).distances()
    assert audit.distances(by="date").loc[("2024-12", "B"), "cohens_d"] == pytest.approx(
        december.loc["B", "cohens_d"]
    )


def test_periods_cost_the_slider_no_stops():
    loans = year_of_loans([1] * 36, monthly=100)
    with_periods, without = (monitored(loans, period=each)._comparison for each in ("date", None))
    stops = browser_stops(with_periods.study, with_periods.tally)
    np.testing.assert_array_equal(stops, browser_stops(without.study, without.tally))
    assert with_periods.study.fingerprint == without.study.fingerprint


def test_what_has_no_trend_is_refused_with_the_fix():
    with pytest.raises(fw.InputError, match="Build the audit with period="):
        monitored(LOANS, period=None).trend()
    with pytest.raises(fw.InputError, match=r"disparities\('f1', by='date'\)"):
        monitored(LOANS, outcome="repaid").trend("f1")
    with pytest.raises(fw.InputError, match="give the dates in covariates="):
        fw.Audit(LOANS, amount="score", group="group", period="date")
