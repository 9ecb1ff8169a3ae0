import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import fairwidgets as fw


def test_compas_holds_nothing_that_identifies_a_person(compas):
    assert list(compas) == [
        *("race", "sex", "age", "age_cat", "priors_count", "c_charge_degree"),
        *("decile_score", "two_year_recid"),
    ]
    assert compas.set_index(["race", "sex", "age"]).index.is_monotonic_increasing


def test_the_counts_by_degree_are_part_of_compas(compas):
    keys = ["race", "two_year_recid", "decile_score"]
    part = fw.datasets.compas_by_charge_degree().groupby(keys)["count"].sum()
    assert part.sum() == 5982
    assert (part <= compas.groupby(keys).size().loc[part.index]).all()


def test_the_guidelines_cover_every_degree_and_say_which_are_assumed():
    ranges = fw.datasets.pennsylvania_guidelines()
    degrees = fw.datasets.compas_by_charge_degree().charge_degree
    assert ranges.index.tolist() == degrees.cat.categories.tolist()
    assert ranges.index[ranges.status == "assumed"].tolist() == ["M2", "M1"]
    assert ranges.loc["F2", ["gravity_score", "t_min", "t_max"]].tolist() == [7, 9, 16]


def test_german_credit_is_complete_and_its_probability_is_useful():
    loans = fw.datasets.german_credit()
    assert (len(loans), loans.default.sum()) == (1000, 300)
    assert loans.notna().all(axis=None)
    assert loans.default_probability.mean() == pytest.approx(0.3, abs=0.01)
    assert 0.75 < roc_auc_score(loans.default, loans.default_probability) < 0.8


def test_german_credit_uses_the_corrected_code_table():
    # Under the uncorrected table, people with no account would be the safest borrowers.
    rates = fw.datasets.german_credit().groupby("checking_account").default.mean()
    assert (rates.idxmax(), rates.idxmin()) == ("no account", "200 DM or more, or salary")


def test_fico_gives_the_profits_of_hardt_price_and_srebro():
    table = fw.datasets.fico()
    assert table.groupby("race")["count"].sum().to_dict() == {
        "Asian": 7906,
        "Black": 18274,
        "Hispanic": 14702,
        "White": 133165,
    }
    sweep = fw.Audit(
        table,
        score="score",
        outcome="repaid",
        group="race",
        count="count",
        formulas={"gain": "18 * tp - 82 * fp"},
    ).sweep()
    groups = [rows.iloc[::-1] for _, rows in sweep.groupby("group")]

    def with_lotteries(rate):
        shares = np.linspace(0, 1, 2001)
        return sum(np.interp(shares, rows[rate], rows["gain"]) for rows in groups).max()

    earned = [
        sweep["gain"].groupby("cutoff").sum().max(),
        *map(with_lotteries, ("tpr", "selection_rate")),
    ]
    best = sum(rows["gain"].max() for rows in groups)
    assert np.divide(earned, best) == pytest.approx([0.9935, 0.929, 0.705], abs=0.001)
