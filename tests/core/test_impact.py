import math

import numpy as np
import pytest
from scipy import stats

import fairwidgets as fw
from tests.samples.simple import SEEDS, audit_of, from_cells, people

FLOORS, CEILINGS = {"low": 0, "high": 6}, {"low": 3, "high": 20}
POLICIES = {
    "min_max": (fw.MinMax(2, 9), lambda f: np.where(f.s > 0.5, 9, 2)),
    "interpolation": (fw.Interpolation(2, 9), lambda f: 2 + 7 * f.s),
    "own_scale": (fw.Interpolation(2, 9, scale=(-1, 3)), lambda f: 2 + 7 * (f.s + 1) / 4),
    "guideline": (
        fw.MinMax(FLOORS, CEILINGS, by="stratum"),
        lambda f: np.where(f.s > 0.5, f.stratum.map(CEILINGS), f.stratum.map(FLOORS)),
    ),
    "function": (math.exp, lambda f: np.exp(f.s)),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", POLICIES)
@pytest.mark.parametrize("against", [None, 1])
def test_delta_matches_welch_on_the_rows(seed, name, against):
    frame, (policy, penalties) = people(seed), POLICIES[name]
    table = audit_of(frame).impact(policy, reference_outcome=against)
    samples = dict(list(frame.assign(t=penalties(frame)).groupby(["g", "y"]).t))
    for y in (0, 1):
        own, base = samples["b", y], samples["a", y if against is None else against]
        test = stats.ttest_ind(own, base, equal_var=False)
        expected = [own.mean() - base.mean(), *test.confidence_interval(), test.pvalue]
        assert table.loc[("b", y), ["delta", "low", "high", "p_value"]].tolist() == pytest.approx(
            expected
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_both_corollaries(seed):
    audit = audit_of(people(seed), cutoff=0.3 + seed / 15, weight="w" if seed > 2 else None)
    delta, rates = audit.impact(fw.MinMax(3, 27)).delta.unstack(), audit.metrics()
    assert delta[0].tolist() == pytest.approx((24 * (rates.fpr - rates.fpr["a"])).tolist())
    assert delta[1].tolist() == pytest.approx((24 * (rates.fnr["a"] - rates.fnr)).tolist())


@pytest.mark.parametrize("seed", SEEDS)
def test_no_cutoff_takes_delta_past_the_bound(seed):
    audit = audit_of(people(seed), policy=fw.MinMax(0, 24))
    for cutoff in np.linspace(0, 1, 14):
        audit.cutoff = cutoff
        table = audit.impact()
        assert (table.delta.abs() <= table.bound + 1e-9).all()


@pytest.mark.parametrize("seed", [0, 2, 4])
def test_the_best_function_of_the_score_attains_the_bound(seed):
    frame = people(seed)
    shares = frame[frame.y == 0].groupby("g").s.value_counts(normalize=True).unstack().fillna(0)
    commoner = shares.columns[shares.loc["b"] > shares.loc["a"]]
    row = audit_of(frame).impact(lambda s: 24 * np.isin(s, commoner)).loc["b"].loc[0]
    assert row.bound == pytest.approx(12 * (shares.loc["b"] - shares.loc["a"]).abs().sum())
    assert row.delta == pytest.approx(row.bound)


def test_there_is_no_bound_when_groups_face_different_cutoffs():
    bounds = audit_of(people(0), group_cutoffs={"b": 0.7}).impact().bound
    assert bounds["b"].isna().all()
    assert bounds["c"].notna().all()


def test_nobody_flagged_of_two_is_not_taken_for_certainty():
    row = from_cells(a=(50, 300, 50, 700), b=(1, 0, 0, 2)).impact().loc["b"].loc[0]
    assert row.low < row.delta < 0 < row.high
    assert row.p_value > 0.3


def test_a_filter_does_not_change_the_interpolation_scale():
    frame = people(0).assign(s=[1, 2, 3, 5] * 100, stratum=["low", "low", "low", "high"] * 100)
    audit = audit_of(frame, cutoff=2, where={"stratum": ["high"]})
    assert audit.impact(fw.Interpolation(0, 24))["mean"].tolist() == [24] * 6
