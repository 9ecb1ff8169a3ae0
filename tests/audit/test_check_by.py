"""The gate, within periods and strata, and after a change."""

import json

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.over_time import STEADY, awaiting_outcomes, monitored, year_of_loans

LOANS = year_of_loans()


@pytest.mark.parametrize("more", [{}, {"outcome": "repaid"}])
def test_a_drift_fails_though_the_pooled_year_passes(more):
    assert monitored(LOANS, period=None, **more).check()
    check = monitored(LOANS, **more).check()
    assert (bool(check), check.verdict) == (False, "outside")
    assert "0.73 (0.69 to 0.76) since September 2024, and was 0.65 (0.58 to 0.72)" in repr(check)


def test_each_period_is_judged_as_disparities_judges_it():
    audit = monitored(LOANS)
    for correction in (None, "simultaneous"):
        check = audit.check(by="date", correction=correction)
        expected = audit.disparities("selection_rate", by="date", correction=correction)
        pd.testing.assert_frame_equal(check.gaps, expected)
        assert not check
    assert "Outside where date is 2024-12." in repr(check)
    assert monitored(year_of_loans(STEADY)).check(by="date", require="within")


def test_a_gap_in_one_stratum_fails():
    loans = LOANS.assign(half=(LOANS["date"] >= "2024-09-01").map({False: "old", True: "new"}))
    audit = monitored(loans, period=None)
    assert audit.check()
    assert "Outside where half is new." in repr(audit.check(by="half"))


def test_amounts_are_judged_by_stratum():
    loans = LOANS.assign(price=100 + LOANS["score"])
    loans.loc[(loans["group"] == "B") & (loans["region"] == "south"), "price"] *= 1.4
    audit = fw.Audit(loans, amount="price", group="group", reference="A")
    assert audit.check()
    assert "Outside where region is south." in repr(audit.check(by="region"))


def test_the_first_outcomes_to_come_in_are_not_judged():
    with pytest.warns(fw.DataWarning):
        audit = monitored(awaiting_outcomes(LOANS, "2024-12-10"), outcome="repaid")
    row = audit.check("fnr", by="date").gaps.loc[("2024-12", "B", "fnr")]
    assert row[["verdict", "note"]].tolist() == ["inconclusive", "must wait for outcomes"]


def test_strata_with_nothing_to_compare_cannot_pass():
    with pytest.raises(fw.InputError, match="No level of 'team' has both"):
        monitored(LOANS.assign(team=LOANS["group"])).check(by="team")


def test_the_command_takes_the_period_its_unit_and_by(run, tmp_path):
    LOANS.assign(date=LOANS["date"].dt.strftime("%d/%m/%Y")).to_csv(tmp_path / "loans.csv")
    command = "check loans.csv --score score --cutoff 0.5 --group group --reference A"
    assert run(command).status == 0
    done = run(f"{command} --period date --bins date=quarter --by date --format json")
    outside = [gap for gap in json.loads(done.out)["gaps"] if gap["verdict"] == "outside"]
    assert (done.status, [gap["date"] for gap in outside]) == (1, ["2024Q4"])
    assert (
        "Outside where date is 2024-11 and 2024-12."
        in run(f"{command} --period date --by date").out
    )
