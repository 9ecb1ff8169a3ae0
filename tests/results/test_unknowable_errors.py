"""Where having an outcome follows the decision, nothing is claimed from error rates."""

import re

import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.cli.summary import summary
from fairwidgets.wire import catalogue
from tests.samples.cases import loaded, people
from tests.samples.industries import lender_of_the_approved
from tests.samples.unknown_outcomes import hired

pytestmark = pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")

HIRING = {"prediction": "hired", "outcome": "y", "group": "g", "favorable": True}


@pytest.fixture(scope="module")
def lender():
    return lender_of_the_approved(6000)


def knowable(audit):
    table = audit.disparities()
    return set(table[~table["note"].str.contains("cannot be known")].index.unique("metric"))


@pytest.mark.parametrize(("a", "b", "of"), [(60, 30, 100), (9, 4, 20), (950, 700, 1000)])
def test_only_selection_and_rates_among_the_hired_stand(a, b, of):
    formulas = {"gain": "(tp - 3 * fp) / (tp + fp)", "profit": "(tp - fp) / n"}
    with pytest.warns(fw.DataWarning, match="Error rates cannot be known"):
        audit = fw.Audit(hired(a, b, of), **HIRING, formulas=formulas)
    assert knowable(audit) == knowable(loaded(audit)) == {"selection_rate", "ppv", "fdr", "gain"}
    assert audit.metrics()[["prevalence", "tpr", "fpr", "auc"]].isna().all(axis=None)
    assert audit.metrics()["profit"].tolist() == pytest.approx(list(2 * audit.metrics()["ppv"] - 1))
    assert set(audit.findings()["metric"].dropna()) <= {"selection_rate", "ppv"}
    assert audit.disparities("tpr").loc[("B", "tpr"), "verdict"] == "inconclusive"
    balance = audit.criteria().loc[("B", "error_rate_balance")]
    assert (balance["verdict"], balance["note"][:15]) == ("inconclusive", "cannot be known")


def test_where_only_those_not_flagged_have_one_the_other_side_stands():
    frame = people(1, 2000)
    frame["y"] = frame["y"].where(frame["risk"] < 0.6)
    audit = fw.Audit(frame, score="risk", outcome="y", group="g")
    for audit.cutoff in (0.2, 0.6, 0.9):
        assert knowable(audit) == {"selection_rate", "npv", "for"}


def test_outcomes_that_are_only_late_leave_error_rates_standing():
    frame = people(2, 2000)
    frame.loc[1500:, "y"] = np.nan
    audit = fw.Audit(frame, score="risk", outcome="y", group="g")
    assert "fpr" in knowable(audit)
    said = fw.ConfusionTables(audit)._snapshot()
    assert said.count("rest on the 1,500 with a known outcome; 500 more") == 1


@pytest.mark.parametrize("metric", [None, "tpr", ["fpr", "auc"]])
def test_a_check_of_error_rates_fails_and_says_what_to_check(metric):
    check = fw.Audit(hired(), **HIRING).check(metric)
    assert (bool(check), check.verdict) == (False, "inconclusive")
    assert "nothing was checked" in repr(check)
    assert "check('selection_rate')" in repr(check)


def test_a_check_names_the_part_that_it_could_not_make():
    check = fw.Audit(hired(), **HIRING).check(["selection_rate", "fnr"])
    assert check.verdict == "outside"
    assert "FNR cannot be known: outcomes are mostly missing for those not selected" in repr(check)


@pytest.mark.parametrize(
    "ask",
    [
        lambda audit: audit.impact(),
        lambda audit: audit.trade_off(),
        lambda audit: audit.label_bias(0.1),
        lambda audit: audit.decision_curve(),
        lambda audit: audit.scan("fnr"),
        lambda audit: audit.equalize("error_rates").gaps.to_frame(),
    ],
)
def test_a_table_that_rests_on_them_is_blank_and_says_why(lender, ask):
    with pytest.warns(fw.DataWarning, match="cannot be known: outcomes are mostly missing at low"):
        table = ask(lender)
    figures = table.select_dtypes("number")
    assert figures.size > 0
    assert figures.isna().all(axis=None)


@pytest.mark.parametrize(("criterion", "within"), [("error_rates", None), ("selection_rate", 0.02)])
def test_no_cutoffs_are_proposed_from_them(lender, criterion, within):
    with pytest.warns(fw.DataWarning, match="cannot be known.*left as they are"):
        proposal = lender.equalize(criterion, within=within)
    assert set(proposal.cutoffs.values()) == {lender.cutoff}
    assert repr(proposal).endswith("The cutoffs are left as they are.")
    assert proposal.changes["before"].equals(proposal.changes["after"])
    assert np.isnan(proposal.cost)


def test_a_target_is_met_among_known_outcomes_and_says_so():
    frame = people(1, 2000)
    frame["y"] = frame["y"].where(frame["risk"] > 0.4)
    audit = fw.Audit(frame, score="risk", outcome="y", group="g")
    with pytest.warns(fw.DataWarning, match="only among those with a known outcome"):
        cutoff = audit.cutoff_for(tpr=0.9)
    assert (frame.query("y == 1")["risk"] > cutoff).mean() == pytest.approx(0.9, abs=0.005)


def test_a_regression_on_them_says_why_there_is_none(lender):
    with pytest.raises(fw.InputError, match="cannot be known: outcomes are mostly missing at low"):
        lender.adjusted("fnr", covariates="product")


def test_what_stands_is_still_given(lender, tmp_path):
    assert lender.findings()["metric"].iloc[0] == "selection_rate"
    assert lender.calibration()["rate"].notna().any()
    assert lender.equalize("selection_rate").changes["after"].notna().any()
    assert len(lender.scan())
    lender.to_excel(tmp_path / "audit.xlsx")
    lender.to_html(tmp_path / "audit.html")


@pytest.mark.parametrize("metric", ["selection_rate", "fnr"])
@pytest.mark.parametrize("name", catalogue.results())
def test_every_view_says_why_and_quotes_no_error_rate(name, metric):
    audit = lender_of_the_approved(2000)
    audit.metric = metric
    said = getattr(fw, name)(audit)._snapshot()
    assert "cannot be known" in said
    assert " 0% of" not in said
    audit.close()


def test_the_lead_of_criteria_does_not_call_the_unknowable_inconclusive(lender):
    lead = fw.Criteria(lender)._lead(lender._coordinator.shown)
    assert "; error rate balance cannot be known." in lead
    assert lead.count("error rate balance") == 1


def test_nor_do_its_table_and_the_commands(lender):
    table = fw.Criteria(lender)._table(lender._coordinator.shown)
    assert set(table.xs("error_rate_balance", level="criterion")["verdict"]) == {"cannot be known"}
    text = summary(lender, None, False, "highest", [])
    assert re.search(r"\nBlack +\w+ +\w+ +cannot be known +\w+\n", text)
    assert re.search(r"fn +tn +outcome_unknown\n", text)


def test_a_change_cannot_be_known_if_one_period_cannot():
    frame = people(1, 2000)
    settings = {"score": "risk", "outcome": "y", "group": "g", "cutoff": 0.6}
    before = fw.Audit(frame, **settings)
    after = fw.Audit(frame.assign(y=frame["y"].where(frame["risk"] < 0.6)), **settings)
    change = fw.compare(before, after, ["fpr", "selection_rate"]).loc["b"]
    assert change["change"].tolist() == pytest.approx([np.nan, 0], nan_ok=True)
    assert change["before"].notna().all()
