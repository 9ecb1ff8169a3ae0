"""Amounts in a saved audit, and what is withheld of them."""

import json

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.errors import collect_warnings
from fairwidgets.core.results.amounts.gaps import amount_gaps
from tests.samples.amounts import priced_loans


def saved_amount(path):
    [amount] = json.loads(path.read_text())["amounts"]
    return amount


@pytest.mark.parametrize(
    "more", [{}, {"weight": "weight"}, {"cluster": "branch"}, {"score": "credit", "cutoff": 700}]
)
def test_a_saved_audit_gives_the_same_table(more, tmp_path):
    loans = priced_loans(12_000).query("race != 'C'")
    audit = fw.Audit(loans, amount="rate", group="race", covariates="sex", **more)
    path = audit.save(tmp_path / "audit.json")
    pd.testing.assert_frame_equal(fw.load(path).amounts(by="sex"), audit.amounts(by="sex"))
    assert "amounts" in json.loads(path.read_text())["requires"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("least", [None, 12])
def test_no_sum_in_a_file_is_over_a_few_people_and_groups_stay_exact(seed, least, tmp_path):
    loans = priced_loans(150, seed)
    loans.loc[:1, "race"] = "D"
    audit = fw.Audit(loans, amount="rate", group="race", covariates=["product", "sex"])
    with collect_warnings():
        path = audit.save(tmp_path / "audit.json", min_group_size=least)
    people = np.array(saved_amount(path)["sums"]["people"])
    assert people[people > 0].min() >= (least or 5)
    loaded = fw.load(path)
    loaded.groups = audit.groups = ["A", "B"]
    pd.testing.assert_frame_equal(loaded.amounts(), audit.amounts())


def test_a_filter_that_splits_a_pool_leaves_it_out_and_says_so(tmp_path):
    loans = pd.DataFrame({"stratum": list("x" * 30 + "y" * 4 + "z" * 3), "group": "a"})
    loans["rate"] = np.arange(37.0)
    audit = fw.Audit(loans, amount="rate", group="group", covariates="stratum")
    with pytest.warns(fw.DataWarning, match="thin strata are pooled"):
        loaded = fw.load(audit.save(tmp_path / "audit.json"))
    loaded.where = {"stratum": ["x", "y"]}
    with pytest.warns(fw.DataWarning, match="withheld for 4 of these people"):
        row = loaded.amounts().iloc[0]
    assert (row.n, row.value) == (30, pytest.approx(14.5))
    loaded.where = {"stratum": ["y", "z"]}
    assert loaded.amounts().iloc[0].value == pytest.approx(33)


def test_min_group_size_counts_those_who_have_the_amount():
    loans = priced_loans(600)
    loans.loc[loans.index[loans.race == "C"][8:], "rate"] = np.nan
    with pytest.warns(fw.DataWarning, match="missing for"):
        audit = fw.Audit(loans, amount="rate", group="race", min_group_size=20)
    with pytest.warns(fw.DataWarning, match="withheld for 8 of"):
        row = audit.amounts().loc[("C", "rate")]
    assert row.n == 0
    assert np.isnan(row.value)


def test_sums_by_batch_over_a_few_rows_are_not_saved(tmp_path):
    loans = priced_loans(200).query("race != 'C'")
    audit = fw.Audit(loans, amount="rate", group="race", cluster="branch")
    with pytest.warns(fw.DataWarning, match="no intervals"):
        path = audit.save(tmp_path / "audit.json")
    assert saved_amount(path)["sums"]["batch_offsets"] == [None, None]
    with pytest.warns(fw.DataWarning, match="no interval"):
        table = fw.load(path).amounts()
    assert table.value.tolist() == pytest.approx(audit.amounts().value.tolist())
    assert table.verdict.tolist() == ["reference", "inconclusive"]


def test_the_fingerprint_follows_the_amounts_and_not_their_order():
    def fingerprint(frame):
        return fw.Audit(frame, amount="rate", group="race")._coordinator.study.fingerprint

    loans = priced_loans(300)
    assert fingerprint(loans) == fingerprint(loans[::-1])
    assert fingerprint(loans) != fingerprint(loans.assign(rate=loans.rate + 0.01))


@pytest.mark.parametrize("kind", ["mean", "absolute_error"])
def test_one_filter_less_another_gives_nobody_away_on_a_page(kind):
    loans = pd.DataFrame({"stratum": list("x" * 30 + "y" + "z" * 9), "group": "a"})
    loans["rate"] = np.arange(40.0)
    loans["score"] = -loans.rate
    audit = fw.Audit(loans, score="score", amount="rate", group="group", covariates="stratum")

    def shown(*strata):
        audit.where = {"stratum": list(strata)}
        rows = audit._coordinator.rows
        gaps = amount_gaps(audit._comparison, "rate", kind, rows, least=FEWEST_SHOWN)
        return gaps.people[0], gaps.withheld[0], gaps.mean.value[0]

    mean = pytest.approx(14.5 if kind == "mean" else 29)
    assert shown("x") == (30, 0, mean)
    assert shown("x", "y") == (30, 1, mean)
    assert shown("x", "z") == (30, 9, mean)
    assert shown("x", "y", "z")[:2] == (40, 0)
