"""The view of drivers says what `explain` finds, and gives nobody's amount away."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairwidgets as fw
from fairwidgets.wire import messages
from tests.samples.amounts import priced_loans
from tests.widgets.views import Snapshot, figures

COVARIATES = ["credit", "product", "sex"]


def pricing(loans, covariates=COVARIATES):
    bins = {"credit": 4} if "credit" in covariates else None
    return fw.Audit(loans, amount=["fees", "rate"], group="race", covariates=covariates, bins=bins)


def stored_drivers(audit):
    answers = messages.stored_audit(audit._coordinator, [{}])["answers"]
    return [each for each in answers if each["question"] == "drivers"]


def test_the_sentence_and_the_bars_are_those_of_a_regression():
    loans = priced_loans()
    audit, pair = pricing(loans), loans[loans["race"] != "C"]
    whole, left = (
        smf.ols(f"rate ~ race{more}", pair).fit().params["race[T.B]"]
        for more in ("", " + credit + product + sex")
    )
    parts = audit.explain(COVARIATES, of="rate").loc["B"]
    view = fw.Drivers(audit)
    assert Snapshot(view).lead == (
        f"The mean of “rate” is {whole:.2f} higher for the B group than for the A group. "
        f"Allowing for credit, product and sex, it is {left:.2f} higher. "
        f"Of the covariates, credit accounts for the most: {parts.loc['credit', 'gap']:.2f}."
    )
    assert f"The gap is +{whole:.2f} " in Snapshot(fw.Amounts(audit)).lead
    bars = pd.DataFrame(figures(view)[0].data["rows"])
    assert bars["label"].tolist() == [*COVARIATES, "Unexplained", "Whole gap"]
    np.testing.assert_allclose(bars["start"], [0, *bars["value"][:3], 0], atol=0.003)
    ends = bars[["value", "low", "high"]].sub(bars["start"], axis=0)
    np.testing.assert_allclose(ends, parts[["gap", "low", "high"]], atol=0.001)
    # More digits could give amounts away.
    np.testing.assert_allclose(ends[:-1], ends[:-1].round(3))
    audit.close()


def test_a_gap_that_may_be_chance_has_no_shares_and_no_largest_part():
    audit = pricing(priced_loans())
    audit.focus = "C"
    snapshot = Snapshot(fw.Drivers(audit, of="rate"))
    assert snapshot.lead.endswith("Both gaps may be chance.")
    assert not [text for text in snapshot.texts if text.endswith("%")]
    audit.close()


def with_bridge_loans(in_b):
    """Only so many of B have a bridge loan."""
    loans = priced_loans(600)
    is_b = loans["race"] == "B"
    loans.loc[is_b & (loans["product"] == "bridge"), "product"] = "fixed"
    loans.loc[loans.index[is_b][:in_b], "product"] = "bridge"
    return loans


@pytest.mark.parametrize(("in_b", "is_withheld"), [(1, True), (6, False)])
def test_parts_are_withheld_where_they_would_give_one_amount_away(in_b, is_withheld):
    """Filters give every other sum, so a part would be one equation in that one amount."""
    audit = pricing(with_bridge_loans(in_b), "product")
    snapshot = Snapshot(fw.Drivers(audit, of="rate"))
    assert ("The parts are withheld" in snapshot.lead) == is_withheld
    of_b = [each for each in stored_drivers(audit) if each["arguments"]["focus"] == ["B"]]
    assert of_b
    for stored in of_b:
        *parts, whole = stored["answer"]["rows"][0]["table"]["values"]
        assert all(row[1:] == [None] * 4 for row in parts) == is_withheld
        assert whole[1] is not None
    assert audit.explain("product", of="rate").notna().all(axis=None)
    audit.close()


def test_two_covariates_that_differ_in_one_person_give_no_parts():
    loans = priced_loans(600).assign(listed=lambda rows: rows["sex"])
    person = loans.index[(loans["race"] == "B") & (loans["sex"] == "F")][0]
    loans.loc[person, "listed"] = "M"
    audit = pricing(loans, ["sex", "listed"])
    assert "The parts are withheld" in Snapshot(fw.Drivers(audit, of="rate")).lead
    assert {len(each["arguments"]["covariates"]) for each in stored_drivers(audit)} == {2}
    audit.close()


@pytest.mark.filterwarnings("ignore:.*fewer than")
def test_a_group_of_a_few_has_no_figures():
    loans = priced_loans(600)
    loans.loc[:2, "race"] = "D"
    audit = pricing(loans)
    audit.focus = "D"
    snapshot = Snapshot(fw.Drivers(audit, of="rate"))
    assert snapshot.lead.startswith("“rate” is withheld for D")
    assert not any(character.isdigit() for text in snapshot.texts for character in text)
    audit.close()


def test_only_the_audits_own_covariates_can_be_ticked():
    audit = pricing(priced_loans(600))
    with pytest.raises(fw.InputError, match="branch"):
        fw.Drivers(audit, covariates=["branch"])
    with pytest.raises(fw.InputError, match="Did you mean 'rate'"):
        fw.Drivers(audit, of="rates")
    audit.close()
