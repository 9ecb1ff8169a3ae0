"""Amounts that are missing, odd or no numbers, in memory and on each engine."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.audit import coordinator_of
from fairwidgets.core.errors import collect_warnings
from tests.samples.amounts import patients, priced_loans


@pytest.fixture
def loans():
    return priced_loans(600)


def test_a_missing_or_infinite_amount_leaves_a_person_out_of_that_amount_alone(loans):
    loans.loc[:9, "rate"] = np.nan
    loans.loc[10:11, "rate"] = np.inf
    with pytest.warns(fw.DataWarning, match=r"missing or infinite \(2\) for 12 of 600 people"):
        audit = fw.Audit(loans, amount=["rate", "fees"], group="race")
    people = audit.amounts().n.groupby("amount").sum()
    assert people.to_dict() == {"fees": 600, "rate": 588}
    assert audit.excluded == {}


def test_a_code_is_warned_of_and_the_advice_leaves_it_out(loans):
    right = loans[5:].groupby("race").rate.mean().tolist()
    loans.loc[:4, "rate"] = 9999
    with pytest.warns(fw.DataWarning, match=r"missing=\{'rate': \[9999\]\}") as caught:
        fw.Audit(loans, amount="rate", group="race")
    [remedy] = caught[0].message.remedies
    with pytest.warns(fw.DataWarning, match="missing for 5 of 600"):
        audit = fw.Audit(loans, amount="rate", group="race", **remedy.arguments)
    assert audit.amounts().value.tolist() == pytest.approx(right)


@pytest.mark.parametrize(
    ("value", "message"),
    [("Exempt", "must hold numbers.*'Exempt'"), (1e300, "too large"), (np.nan, "every row")],
)
def test_what_is_no_amount_is_refused(loans, value, message):
    with pytest.raises(fw.InputError, match=message):
        fw.Audit(loans.assign(rate=value), amount="rate", group="race")


def test_a_table_of_means_is_not_taken_for_certainty():
    means = {"race": ["A", "B"], "rate": [6.0, 6.1], "loans": [500, 300]}
    with pytest.warns(fw.DataWarning, match="If those are means"):
        fw.Audit(means, amount="rate", group="race", count="loans")


def test_an_outcome_of_many_numbers_is_advised_to_be_an_amount():
    sick, given = patients(500), {"score": "score", "group": "group", "cutoff": 4000}
    with pytest.raises(fw.InputError, match=r"amount='illnesses'.*threshold") as refusal:
        fw.Audit(sick, outcome="illnesses", **given)
    audit = fw.Audit(sick, **given, **refusal.value.remedies[0].arguments)
    right = sick.groupby("group").illnesses.mean().tolist()
    assert audit.amounts().value.tolist() == pytest.approx(right)


def test_a_file_gives_what_its_frame_does(loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", sep=";", decimal=",", index=False)
    pd.testing.assert_frame_equal(
        fw.Audit(tmp_path / "loans.csv", amount={"APR": "rate"}, group="race").amounts(),
        fw.Audit(loans, amount={"APR": "rate"}, group="race").amounts(),
    )


@pytest.mark.parametrize("more", [{}, {"weight": "weight", "score": "credit", "cutoff": 700}])
def test_an_engine_gives_the_figures_warnings_and_fingerprint_of_memory(lazy, loans, more):
    loans.loc[:9, "rate"] = np.nan
    loans.loc[10, "rate"] = -np.inf
    loans.loc[11, "fees"] = -9
    given = {"amount": ["rate", "fees"], "group": "race", "covariates": "branch", **more}
    results = []
    for data in (loans, lazy(loans)):
        with collect_warnings() as said:
            audit = fw.Audit(data, bins={"branch": [60]}, **given)
            table = audit.amounts(by="branch")
        results.append((table, said, coordinator_of(audit).study.fingerprint))
    (table, *rest), (counted, *rest_on_engine) = results
    pd.testing.assert_frame_equal(counted, table)
    assert rest_on_engine == rest
    assert any("has the value -9" in message for message in rest[0])
