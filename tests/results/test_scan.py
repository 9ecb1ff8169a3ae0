"""The search of subgroups."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairwidgets as fw
from tests.samples.simple import people

COLUMNS = ["race", "sex", "age_cat"]


@pytest.fixture
def crossed(compas):
    columns = {"score": "decile_score", "outcome": "two_year_recid", "group": COLUMNS[:2]}
    return fw.Audit(compas, **columns, covariates="age_cat", cutoff=4, favorable=False)


def by_levels(table):
    return table.set_axis([" ".join(map(str, where.values())) for where in table["where"]])


def test_every_subgroup_matches_the_rows(crossed, compas):
    negatives = compas[compas.two_year_recid == 0].assign(flagged=lambda f: f.decile_score > 4)
    expected = {
        " ".join(levels): (
            len(part),
            part.flagged.mean(),
            negatives.drop(part.index).flagged.mean(),
        )
        for size in (1, 2, 3)
        for columns in combinations(COLUMNS, size)
        for levels, part in negatives.groupby(list(columns), observed=True)
        if len(part) >= 30
    }
    table = by_levels(crossed.scan())
    assert sorted(table.index) == sorted(expected)
    assert table[["n", "value", "rest"]].to_numpy() == pytest.approx(
        np.array([expected[key] for key in table.index])
    )
    assert table.low.is_monotonic_decreasing


def test_young_caucasian_women(crossed):
    table = by_levels(crossed.scan())
    row = table.loc["Caucasian Female Less than 25"]
    assert (row.n, row.value, row.rest, row.excess) == pytest.approx(
        (60, 0.7, 0.318, 22.9), abs=0.05
    )
    fisher = stats.fisher_exact([[42, 18], [1282 - 42, 2681 - 18]]).pvalue
    assert row.p_value == pytest.approx(len(table) * fisher)
    assert row.low > 0


def planted(seed=0, **settings):
    """A huge mild gap, a tiny wild one, and a middling severe one."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(4, size=(20_000, 3)), columns=list("abc")).assign(d=0)
    frame.loc[:31, "d"] = 1
    chance = np.select(
        [frame.d == 1, (frame.b == 1) & (frame.c == 2), frame.a == 0], [0.55, 0.5, 0.25], 0.2
    )
    return fw.Audit(
        frame, prediction=rng.random(len(frame)) < chance, group=list("abcd"), **settings
    )


def test_neither_a_huge_mild_subgroup_nor_a_tiny_noisy_one_wins():
    audit = planted(favorable=False)
    assert audit.scan().loc[0, "where"] == {"b": 1, "c": 2}
    assert audit.findings().loc[0, ["kind", "group", "verdict"]].tolist() == [
        "subgroup",
        (1, 2),
        "outside",
    ]


def test_the_order_follows_the_direction_of_harm():
    table = planted(favorable=True).scan()
    assert table.loc[0, "difference"] < 0 < table.loc[0, "excess"]
    assert table.high.is_monotonic_increasing


@pytest.mark.parametrize("favorable", [True, False])
@pytest.mark.parametrize(("worse", "like"), [("higher", False), ("lower", True)])
def test_either_side_can_be_searched(favorable, worse, like):
    audit = planted(favorable=favorable)
    pd.testing.assert_frame_equal(audit.scan(worse=worse), planted(favorable=like).scan())
    view = fw.Subgroups(audit, worse=worse)
    assert f"a {worse} selection rate" in view._lead(audit._comparison)


def test_a_benefit_is_scanned_for_those_wrongly_refused(crossed):
    crossed.favorable = True
    pd.testing.assert_frame_equal(crossed.scan(), crossed.scan("fnr"))


def test_it_follows_the_state(crossed):
    crossed.update(group_by="sex", group_cutoffs={"Female": 8}, where={"age_cat": "25 - 45"})
    rates = by_levels(crossed.scan(depth=1)).value
    assert rates[["Female", "Male"]].tolist() == crossed.metrics().fpr.tolist()
    assert "25 - 45" not in rates  # Nobody is left to set it against.


def test_withheld_strata_stay_withheld(compas):
    columns = {
        "score": "decile_score",
        "outcome": "two_year_recid",
        "group": "sex",
        "covariates": "race",
    }
    table = fw.Audit(compas, **columns, min_group_size=30).scan(min_size=1)
    assert {where.get("race") for where in table["where"]}.isdisjoint(
        {"Native American", "(withheld)"}
    )


def test_a_search_past_the_limit_is_refused():
    frame = pd.DataFrame(np.random.default_rng(0).integers(40, size=(4000, 7))).add_prefix("c")
    audit = fw.Audit(frame, score="c0", group="c1", covariates=list(frame)[2:])
    with pytest.raises(fw.InputError, match="50,000 subgroups"):
        audit.scan()
    assert len(audit.scan(depth=1)) == 240
    assert len(audit.findings())


@pytest.mark.parametrize(
    "options", [{"metric": "auc"}, {"depth": 0}, {"depth": 1.5}, {"min_size": 0}, {"worse": 1}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(fw.InputError, match=r"rate|depth|min_size|worse"):
        fw.Audit(people(1), score="s", outcome="y", group="g").scan(**options)
