import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

import fairwidgets as fw
from fairwidgets.core.results.calibration.gap import mantel_haenszel, pooled_ratio
from tests.samples.simple import audit_of, from_cells, people


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("bins", [None, 4, [0.3, 0.55]])
def test_bands_hold_everyone_once(bins, inclusive):
    frame = people(1)
    table = audit_of(frame, inclusive=inclusive).calibration(bins).loc["b"]
    part = frame[frame.g == "b"]
    edges = [-np.inf, *table.score_high.iloc[:-1], np.inf]
    bands = part.y.groupby(pd.cut(part.s, edges, right=not inclusive), observed=False)
    assert table.n.tolist() == bands.size().tolist()
    assert table.rate.tolist() == pytest.approx(bands.mean().tolist(), nan_ok=True)


@pytest.mark.parametrize("weight", [None, "w"])
def test_a_band_has_each_groups_own_mean_score(weight):
    frame = people(1)
    table = audit_of(frame, weight=weight).calibration([0.3, 0.6]).loc["b"]
    part = frame[frame.g == "b"].assign(w=lambda f: f.w if weight else 1)
    sums = (
        part.assign(s=part.s * part.w)
        .groupby(pd.cut(part.s, [0, 0.3, 0.6, 1]), observed=True)[["s", "w"]]
        .sum()
    )
    assert table.mean_score.tolist() == pytest.approx((sums.s / sums.w).tolist())


def test_an_edge_at_the_lowest_score_gives_it_a_band(audit):
    assert audit.calibration([1, 9]).loc["Caucasian"].n.tolist() == [681, 1709, 64]


@pytest.mark.parametrize("seed", [0, 2, 4])
def test_the_pooled_ratio_matches_statsmodels(seed):
    frame = people(seed)
    counts = frame.groupby(["s", "g", "y"]).size().unstack(["g", "y"]).fillna(0)
    tables = counts[[("b", 1), ("b", 0), ("a", 1), ("a", 0)]].to_numpy().reshape(-1, 2, 2)
    expected = StratifiedTable(list(tables[tables.sum(axis=(1, 2)) > 0])).riskratio_pooled
    assert audit_of(frame).criteria().loc[("b", "calibration"), "ratio"] == pytest.approx(expected)


def test_the_pooled_interval_matches_the_spread_of_simulated_studies():
    rng = np.random.default_rng(0)
    ref_p, n, ref_n = np.array([[0.1, 0.3, 0.6], [200, 400, 900], [1000, 500, 150]])
    p = 1.2 * ref_p
    own, base = (rng.binomial(k.astype(int), q, (20_000, 3)) for k, q in ((n, p), (ref_n, ref_p)))
    ratios = (own @ (ref_n / (n + ref_n))) / (base @ (n / (n + ref_n)))
    _, low, high = pooled_ratio(mantel_haenszel(p, n, ref_p, ref_n).pooled(), 1)
    assert np.log(high / low) / 2 == pytest.approx(np.log(ratios).std(), rel=0.02)


def test_errors_that_cancel_across_scores_are_not_within():
    events = {("a", 1): 300, ("a", 2): 600, ("b", 1): 150, ("b", 2): 750}
    rows = [(*key, y, k if y else 1000 - k) for key, k in events.items() for y in (0, 1)]
    table = pd.DataFrame(rows, columns=["g", "s", "y", "n"])
    audit = fw.Audit(table, score="s", outcome="y", group="g", count="n", reference="a")
    row = audit.criteria().loc["b"].loc["calibration"]
    assert 0.8 < row.ratio_low < row.ratio_high < 1.25
    assert row.verdict == "inconclusive"


def test_opposite_error_gaps_do_not_cancel():
    audit = from_cells(a=(0, 9, 9, 0), b=(9, 0, 0, 9))
    assert audit.disparities().loc["b"].loc[["tpr", "fpr"], "difference"].tolist() == [1, -1]
    row = audit.criteria().loc["b"].loc["error_rate_balance"]
    assert (row.gap, row.verdict) == (1, "outside")


def test_error_rate_balance_needs_both_rates():
    audit = from_cells(a=(500, 500, 500, 500), b=(0, 500, 0, 500))
    row = audit.criteria().loc["b"].loc["error_rate_balance"]
    assert np.isnan(row.gap)
    assert row.verdict == "inconclusive"
