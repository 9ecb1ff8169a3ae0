"""Chouldechova (2017) on COMPAS. The figures were computed with pandas, SciPy and statsmodels."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import fairwidgets as fw
from tests.samples.compas import under_sentencing_guidelines

FIGURES = json.loads(Path(__file__).with_name("compas_figures.json").read_text())
BLACK, WHITE = "African-American", "Caucasian"


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.parametrize("cutoff", ["4", "7"])
def test_confusion_tables(audit, cutoff):
    audit.cutoff = int(cutoff)
    assert audit.confusion().to_dict("index") == FIGURES["confusion_by_cutoff"][cutoff]


@pytest.mark.parametrize("metric", ["fpr", "fnr", "ppv"])
def test_rates_and_gaps(audit, metric):
    table = audit.disparities().xs(metric, level="metric")
    for group, rates in FIGURES["rates_at_4"].items():
        expected = [rates[metric][name] for name in ("value", "low", "high")]
        assert table.loc[group, "value":"high"].tolist() == close(expected)
    gaps = FIGURES["gaps_at_4"][metric]
    assert table.loc[BLACK, "difference":"p_value"].tolist() == close(list(gaps.values()))


def test_auc_prevalence_and_selection(audit):
    table = audit.metrics().loc[[BLACK, WHITE]]
    assert table.auc.to_dict() == close(FIGURES["auc"])
    assert table.prevalence.round(3).tolist() == [0.514, 0.394]
    assert table.selection_rate.round(3).tolist() == [0.588, 0.348]


def test_criteria(audit):
    assert audit.criteria().loc[BLACK].verdict.to_dict() == {
        "calibration": "within",
        "predictive_parity": "within",
        "error_rate_balance": "outside",
        "statistical_parity": "outside",
    }


def test_figure_1_calibration(audit):
    table = audit.calibration()
    for group, levels in FIGURES["calibration_events_of_n"].items():
        for score, (events, n) in levels.items():
            assert table.loc[(group, int(score)), ["n", "rate"]].tolist() == close([n, events / n])


@pytest.mark.parametrize(
    ("name", "where"), [("all", {}), ("misdemeanor", {"c_charge_degree": "M"})]
)
def test_figure_2_false_positives_by_priors(audit, name, where):
    audit.where = where
    table = audit.confusion(by="priors_count")
    for group, strata in FIGURES["false_positives_of_n_by_priors"][name].items():
        rows = table.xs(group, level="group")
        assert {row.Index: [row.fp, row.fp + row.tn] for row in rows.itertuples()} == strata


@pytest.mark.parametrize("name", ["all", "screened"])
def test_figure_3_distances(name):
    data = fw.datasets.compas(screened=name == "screened")
    audit = fw.Audit(
        data, score="decile_score", group="race", groups=[BLACK, WHITE], reference=WHITE
    )
    found = audit.distances().loc[BLACK, ["cohens_d", "total_variation"]].to_dict()
    assert {"rows": audit.metrics().n.sum(), **found} == close(FIGURES["distances"][name])


@pytest.mark.parametrize("outcome", [0, 1])
@pytest.mark.parametrize("policy", [fw.MinMax, fw.Interpolation])
def test_impact(audit, outcome, policy):
    figures = FIGURES["impact_0_to_24_months"][str(outcome)]
    expected = figures[policy.__name__.lower()] | {"bound": figures["bound"]}
    row = audit.impact(policy(0, 24)).loc[(BLACK, outcome), list(expected)]
    assert row.to_dict() == close(expected)


def test_times_as_likely(audit):
    assert round(audit.impact(fw.MinMax(0, 1)).loc[(BLACK, 0), "ratio"], 2) == 1.91


@pytest.mark.parametrize("policy", [fw.MinMax, fw.Interpolation])
def test_figure_4_sentences_differ_in_every_degree_but_the_first(policy):
    audit = under_sentencing_guidelines(policy)
    table = audit.impact(by="charge_degree").xs(BLACK, level="group")
    assert table.index.unique(0).tolist() == ["M2", "M1", "F3", "F2", "F1"]
    assert (table.p_value < 0.01).tolist() == [True] * 8 + [False] * 2

    counts, ranges = fw.datasets.compas_by_charge_degree(), fw.datasets.pennsylvania_guidelines()
    rows = counts.loc[counts.index.repeat(counts["count"])].join(ranges, on="charge_degree")
    share = rows.decile_score > 4 if policy is fw.MinMax else (rows.decile_score - 1) / 9
    rows["months"] = (rows.t_min + share * (rows.t_max - rows.t_min)).to_numpy()
    for key, part in rows.groupby(["charge_degree", "two_year_recid"], observed=True):
        own, base = (part.months[part.race == race] for race in (BLACK, WHITE))
        assert table.loc[key, "delta"] == close(own.mean() - base.mean())
        if base.std():
            welch = stats.ttest_ind(own, base, equal_var=False)
            assert table.loc[key, "p_value"] == close(welch.pvalue)


def test_figure_5_strategies(audit):
    table = audit.trade_off().loc[BLACK]
    assert table.gives_up.tolist() == ["fnr", "fpr", "ppv"]
    assert round(table.loc["i", "fnr"], 2) == 0.68
    assert table.loc["iii", ["reached", "cutoff", "reference_cutoff"]].tolist() == [True, 6, 4]
    assert not table.loc["i", "reached"]


def test_equal_error_rates_cost_predictive_parity(audit):
    result = audit.equalize("error_rates")
    assert (result.cutoffs[BLACK], result.cutoffs[WHITE]) == (6, 4)
    result.apply()
    found = audit.metrics().loc[[BLACK, WHITE], ["fpr", "fnr", "ppv"]].to_numpy().round(3)
    assert found.tolist() == [[0.249, 0.486, 0.686], [0.235, 0.477, 0.591]]


@pytest.mark.parametrize(
    ("name", "covariates"),
    [
        ("logit_unadjusted", []),
        ("logit_adjusted", ["age", "sex", "priors_count", "c_charge_degree"]),
    ],
)
def test_appendix_b_regressions(audit, name, covariates):
    audit.groups = [BLACK, WHITE]
    table = audit.adjusted("fpr", covariates)
    assert len(table) == len(FIGURES[name])
    for term, figures in FIGURES[name].items():
        row = table.loc[term.replace("[T.", "[").replace("black", BLACK)]
        assert {"estimate": row.estimate, "se": row.se} == pytest.approx(figures, rel=1e-6)
        assert row.odds_ratio == close(np.exp(row.estimate))
