import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats
from statsmodels.stats import proportion
from statsmodels.stats.multitest import multipletests

from fairwidgets.core.stats import intervals, significance
from fairwidgets.core.stats.resampling import draws_of_gap
from tests.samples.simple import SEEDS, audit_of, from_cells, people

LEVELS = st.sampled_from([0.8, 0.95, 0.99])


def fractions(least=0):
    sizes = st.integers(2, 30) | st.integers(31, 5000)
    return sizes.flatmap(lambda n: st.tuples(st.integers(least, n - least), st.just(n)))


def as_rate(fraction):
    return np.float64(fraction[0] / fraction[1]), np.float64(fraction[1])


@given(fractions(), LEVELS)
def test_wilson_matches_statsmodels(own, level):
    expected = proportion.proportion_confint(*own, 1 - level, "wilson")
    found = intervals.wilson(*as_rate(own), intervals.z_value(level))
    assert np.array(found) == pytest.approx(expected, abs=1e-12)


@given(fractions(), fractions(), LEVELS)
def test_newcombe_matches_statsmodels(own, base, level):
    expected = proportion.confint_proportions_2indep(*own, *base, "newcomb", alpha=1 - level)
    found = intervals.newcombe(*as_rate(own), *as_rate(base), intervals.z_value(level), 0)
    assert np.array(found) == pytest.approx(expected, abs=1e-12)


@given(fractions(least=1), fractions(least=1), LEVELS)
def test_katz_matches_scipy(own, base, level):
    expected = stats.contingency.relative_risk(*own, *base).confidence_interval(level)
    found = intervals.katz(*as_rate(own), *as_rate(base), intervals.z_value(level), 0)
    assert np.array(found) == pytest.approx(expected)


def test_a_zero_count_adds_half_a_person_and_reaches_the_observed_ratio():
    low, high = proportion.confint_proportions_2indep(0.5, 3, 20.5, 101, "log", "ratio")
    row = from_cells(a=(9, 20, 9, 80), b=(1, 0, 0, 2)).disparities("fpr").loc["b"].iloc[0]
    assert (row.ratio_low, row.ratio_high) == pytest.approx((0, high))
    assert (row.low, row.verdict) == (0, "inconclusive")
    assert row.high > 0.6
    row = from_cells(b=(1, 0, 0, 2), a=(9, 20, 9, 80)).disparities("fpr").loc["a"].iloc[0]
    assert (row.ratio_low, row.ratio_high) == pytest.approx((1 / high, np.inf))
    assert low > 0


@given(fractions(), fractions())
def test_fisher_matches_scipy(own, base):
    expected = stats.fisher_exact([[k, n - k] for k, n in (own, base)]).pvalue
    assert significance.fisher_p(*own, *base) == pytest.approx(expected, rel=1e-7, abs=1e-250)


def test_fisher_holds_on_millions():
    table = [[1_000_000, 3_000_000], [503_000, 1_497_000]]
    found = significance.fisher_p(1_000_000, 4_000_000, 503_000, 2_000_000)
    assert found == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6)


def test_holm_adjusts_each_metric_as_one_family():
    audit = audit_of(people(1, groups="abcde"))
    raw, adjusted = audit.disparities().p_value, audit.disparities(correction="holm").p_value
    for metric in ("fpr", "selection_rate", "auc"):
        expected = multipletests(raw.xs(metric, level=1).drop("a"), method="holm")[1]
        assert adjusted.xs(metric, level=1).tolist() == pytest.approx(
            [np.nan, *expected], nan_ok=True
        )


def delong_by_pairs(part):
    gaps = part.s[part.y == 1].to_numpy()[:, None] - part.s[part.y == 0].to_numpy()
    wins = (np.sign(gaps) + 1) / 2
    return wins.mean(), sum(stats.sem(wins.mean(axis=axis)) ** 2 for axis in (0, 1))


@pytest.mark.parametrize("seed", SEEDS)
def test_auc_intervals_match_delong_over_all_pairs(seed):
    frame = people(seed)
    auc, variance = delong_by_pairs(frame[frame.g == "b"])
    ends = stats.norm.interval(0.95, special.logit(auc), np.sqrt(variance) / (auc * (1 - auc)))
    row = audit_of(frame).disparities("auc").loc["b"].iloc[0]
    assert (row.low, row.high) == pytest.approx(special.expit(ends))


def test_a_gap_in_auc_between_large_groups_is_delongs():
    frame = people(1, 6000)
    (auc, variance), (base, base_variance) = (delong_by_pairs(frame[frame.g == g]) for g in "ba")
    row = audit_of(frame).disparities("auc").loc["b"].iloc[0]
    gap = stats.norm(auc - base, np.sqrt(variance + base_variance))
    assert (row.difference_low, row.difference_high) == pytest.approx(gap.interval(0.95), abs=5e-4)
    assert row.p_value == pytest.approx(2 * min(gap.cdf(0), gap.sf(0)), rel=0.05)


@pytest.mark.parametrize("cells", [(4, 9, 1, 86), (3, 0, 0, 40), (1, 1, 0, 1)])
def test_auc_in_a_small_class_has_a_score_interval(cells):
    row = from_cells(a=cells).disparities("auc").iloc[0]
    m, n = cells[0] + cells[2], cells[1] + cells[3]

    def excess(auc):
        overlap = ((m + n) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return abs(row.value - auc) - stats.norm.ppf(0.975) * np.sqrt(
            auc * (1 - auc) * (1 + overlap) / (m * n)
        )

    assert row.low == pytest.approx(optimize.brentq(excess, 0, row.value - 1e-9), abs=1e-6)


@given(fractions(), LEVELS)
def test_exact_limits_match_statsmodels(own, level):
    expected = proportion.proportion_confint(*own, 1 - level, "beta")
    found = intervals.clopper_pearson(*as_rate(own), intervals.z_value(level))
    assert np.array(found) == pytest.approx(expected, abs=1e-9)


@given(fractions(least=1), fractions(least=1))
def test_at_each_end_of_a_ratios_interval_the_difference_just_reaches_zero(own, base):
    sides = [
        intervals.Estimate(p, *intervals.wilson(p, n, 1.96)) for p, n in map(as_rate, (own, base))
    ]
    for end, ratio in enumerate(intervals.ratio_of(*sides, 0)):
        scaled = intervals.Estimate(*(ratio * part for part in sides[1]))
        assert intervals.difference_of(sides[0], scaled, 0)[end] == pytest.approx(0, abs=1e-7)


def test_simultaneous_intervals_share_the_level_among_all_gaps():
    audit = audit_of(people(1, groups="abcde"))
    table = audit.disparities(["fpr", "ppv"], by="stratum", correction="simultaneous")
    _, fp, _, tn = audit.confusion(by="stratum").loc[("low", "b")]
    row = table.loc[("low", "b", "fpr")]
    expected = proportion.proportion_confint(fp, fp + tn, 0.05 / 16, "beta")
    assert (row.low, row.high) == pytest.approx(expected)
    raw = audit.disparities(["fpr", "ppv"], by="stratum").p_value
    assert table.p_value.tolist() == pytest.approx((16 * raw).clip(upper=1).tolist(), nan_ok=True)


def bootstrap(metric, cells, rng):
    tp, fp, fn, tn = rng.multinomial(sum(cells), np.divide(cells, sum(cells)), 40_000).T * 1.0
    return {
        "f1": 2 * tp / (2 * tp + fp + fn),
        "balanced_accuracy": (tp / (tp + fn) + tn / (tn + fp)) / 2,
        "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
    }[metric]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("metric", ["f1", "balanced_accuracy", "mcc"])
def test_resampled_intervals_are_close_to_a_plain_bootstrap(seed, metric):
    rng = np.random.default_rng(seed)
    cells = rng.integers([150, 30, 30, 150], [400, 100, 100, 400], (2, 4))
    base, own = (bootstrap(metric, group, rng) for group in cells)
    row = from_cells(a=cells[0], b=cells[1]).disparities(metric).loc["b"].iloc[0]
    for prefix, draws in (("", own), ("difference_", own - base), ("ratio_", own / base)):
        expected = np.quantile(draws, [0.025, 0.975])
        found = row[[f"{prefix}low", f"{prefix}high"]].tolist()
        assert found == pytest.approx(expected, abs=0.08 * np.ptp(expected))


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.8, 1.25, "within"),
        (0.79, 1.0, "inconclusive"),
        (1.25, 2.0, "inconclusive"),
        (1.26, 2.0, "outside"),
        (0.0, 0.79, "outside"),
        (np.nan, np.nan, "inconclusive"),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, verdict):
    assert intervals.verdict(np.float64(low), np.float64(high), 0.8) == verdict


@pytest.mark.parametrize("correlation", [-1, -0.4, 0.8])
def test_a_ratio_of_related_figures_agrees_with_their_difference(correlation):
    own = intervals.Estimate(*np.array([0.3, 0.22, 0.41]))
    base = intervals.Estimate(*np.array([0.5, 0.42, 0.56]))
    for end, ratio in enumerate(intervals.ratio_of(own, base, correlation)):
        scaled = intervals.Estimate(*(ratio * part for part in base))
        assert intervals.difference_of(own, scaled, correlation)[end] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("correlation", [-1, 0, 0.6])
def test_draws_of_a_gap_vary_as_related_figures_do(correlation):
    own, base = np.random.default_rng(0).normal([[0.4], [0.1]], [[0.03], [0.02]], (2, 20_000))
    draws = draws_of_gap(own, base, correlation)
    assert draws.mean() == pytest.approx(0.3, abs=0.001)
    assert draws.var() == pytest.approx(0.03**2 + 0.02**2 - 2 * correlation * 0.0006, rel=0.03)
