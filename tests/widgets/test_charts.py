"""`.chart()` gives a valid Altair chart of the audit's own numbers."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.charts.palette import COLORS
from fairwidgets.charts.with_parameters import MOST_SERIES
from fairwidgets.ingest.limits import MOST_MODELS
from tests.samples.cases import CASES, HOSTILE, audit_of
from tests.widgets.views import CHARTS, LACKS, dots, figures, panels


def assert_draws(rows, table, **columns):
    for field, column in columns.items():
        drawn = np.array([row[field] for row in rows], dtype=float)
        np.testing.assert_allclose(drawn, table[column].to_numpy(float), err_msg=column)


def keys_holding(spec, texts, key=None):
    """The property under which each of the texts stands in a specification."""
    if isinstance(spec, dict):
        for name, part in spec.items():
            yield from keys_holding(part, texts, key if key == "datasets" else name)
    elif isinstance(spec, list):
        for part in spec:
            yield from keys_holding(part, texts, key)
    elif isinstance(spec, str) and any(t in spec or json.dumps(t)[1:-1] in spec for t in texts):
        yield key


@pytest.mark.slow
def test_every_chart_is_plain_json_or_says_why_not(awkward):
    audit, lacks = awkward
    for name in CHARTS:
        view = getattr(fw, name)(audit)
        if name in lacks:
            with pytest.raises(fw.InputError, match=f"{name} needs"):
                view.chart()
        else:
            # Altair's validation is slow, so the next test does it on one audit.
            assert "layer" in json.dumps(view.chart().to_dict(validate=False), allow_nan=False)


@pytest.mark.slow
def test_charts_validate_side_by_side():
    audit = CASES["two_models"]()
    neighbour = fw.Disparities(audit).chart()
    for name in sorted(set(CHARTS) - LACKS["two_models"]):
        assert len((getattr(fw, name)(audit).chart() | neighbour).to_dict()["hconcat"]) == 2
    audit.close()


def test_users_text_is_only_ever_data():
    audit = CASES["hostile"]()
    (rows,) = dots(fw.Disparities(audit).chart())
    assert {row["label"] for row in rows} == set(HOSTILE)
    for name in set(CHARTS) - LACKS["hostile"]:
        assert_holds_text_as_data(getattr(fw, name)(audit))
    audit.close()


@pytest.mark.parametrize("view", [fw.Amounts, fw.Trend])
def test_users_text_is_only_data_in_amounts_and_periods_too(view):
    rng, size = np.random.default_rng(0), 3000
    audit = fw.Audit(
        score=rng.random(size),
        cutoff=0.5,
        group=rng.choice(HOSTILE, size),
        amount={HOSTILE[0]: rng.normal(size=size)},
        period=pd.Categorical(rng.choice(HOSTILE, size), HOSTILE, ordered=True),
    )
    assert_holds_text_as_data(view(audit))
    audit.close()


def assert_holds_text_as_data(view):
    homes = set(keys_holding(view.chart().to_dict(validate=False), HOSTILE))
    assert "datasets" in homes, view
    assert homes <= {"datasets", "domain", "title"}, view


@pytest.mark.parametrize("mode", ["ratio", "difference", "value"])
def test_disparities(audit, mode):
    audit.update(metric="ppv", where={"c_charge_degree": ["F"]})
    chart = fw.Disparities(audit, mode=mode).chart()
    prefix = "" if mode == "value" else f"{mode}_"
    table = audit.disparities("ppv")
    assert_draws(
        dots(chart, audit.groups)[0], table, value=mode, low=f"{prefix}low", high=f"{prefix}high"
    )
    title = chart.to_dict()["title"]
    assert title == "Rated high risk when decile_score > 4. Only where c_charge_degree is F."


def test_an_overview_has_a_panel_for_each_metric(audit):
    assert len(panels(fw.Disparities(audit, overview=True).chart())) == len(
        audit.disparities().loc["Asian"]
    )


def test_criteria(audit):
    for index, rows in enumerate(dots(fw.Criteria(audit).chart(), audit.groups)):
        assert_draws(rows, audit.criteria().iloc[index::4], value="ratio", low="ratio_low")


def test_impact(audit):
    for outcome, rows in enumerate(dots(fw.ImpactReadout(audit).chart(), audit.groups)):
        table = audit.impact().xs(outcome, level="outcome").drop("Caucasian")
        assert_draws(rows, table, value="delta", low="low", high="high")
    audit.policy = fw.MinMax(0, {"F": 24, "M": 6}, by="c_charge_degree")
    for outcome, rows in enumerate(dots(fw.ImpactReadout(audit).chart(), audit.groups)):
        assert_draws(rows, audit.impact(by="c_charge_degree").iloc[outcome::2], value="mean")


def test_strata(audit):
    view = fw.Strata(audit, by="priors_count")
    table = audit.disparities("fpr", by="priors_count")
    assert_draws(dots(view.chart(), audit.groups)[0], table, value="value", low="low", high="high")
    view.delta = True
    for outcome, rows in enumerate(dots(view.chart(), audit.groups)):
        assert_draws(
            rows, audit.impact(by="priors_count").iloc[outcome::2], value="delta", low="low"
        )
    audit.groups = ["African-American", "Caucasian"]
    table = audit.adjusted("fpr", ["age"]).iloc[1:]
    assert_draws(dots(view.odds_ratio_chart(["age"]))[0], table, value="odds_ratio", low="low")


def test_label_bias(audit):
    (rows,) = dots(fw.LabelBias(audit, hidden={"Asian": 0.3}).chart(), audit.groups)
    table = audit.label_bias({"Asian": 0.3}).xs("fpr", level="metric")
    assert_draws(rows[::2], table, value="observed")
    assert_draws(rows[1::2], table, value="corrected", low="low", high="high")


def test_adverse_impact_draws_no_empty_row_for_an_unknown_group():
    audit = CASES["unknown_labels"]()
    table = audit.adverse_impact()
    (rows,) = dots(fw.AdverseImpact(audit).chart())
    assert len(rows) == table["impact_ratio"].notna().sum() < len(table)


def test_adverse_impact_in_both_layouts():
    audit = CASES["crossed"]()
    audit.update(cutoff=0.7, favorable=True)
    (rows,) = dots(fw.AdverseImpact(audit).chart(), audit.groups)
    known = audit.adverse_impact().query("note != 'unknown: no ratio'")
    assert_draws(rows, known, value="impact_ratio", low="ratio_low")
    rows = [row for panel in dots(fw.AdverseImpact(audit, ll144=True).chart()) for row in panel]
    assert_draws(
        rows,
        audit.adverse_impact(layout="ll144").dropna(subset="impact_ratio"),
        value="impact_ratio",
    )
    audit.close()


def test_calibration(audit):
    table = audit.calibration().dropna().reset_index()
    assert_draws(
        dots(fw.Calibration(audit).chart(), audit.groups)[0], table, x="score", y="rate", low="low"
    )


def test_operating_points(audit):
    audit.group_cutoffs = {"African-American": 6}
    rates = audit.metrics()
    assert_draws(dots(fw.RocCurves(audit).chart(), audit.groups)[0], rates, x="fpr", y="tpr")
    (rows,) = dots(fw.RocCurves(audit, curve="precision_recall").chart(), audit.groups)
    assert_draws(rows, rates, x="tpr", y="ppv")
    pair = rates.loc[["African-American", "Caucasian"]]
    assert_draws(dots(fw.TradeOff(audit).chart())[0], pair, x="fnr", y="fpr")
    sweep = fw.CutoffSweep(audit, metrics="npv", cost_ratio=3).chart()
    rows, (cheapest,) = dots(sweep, [*audit.groups, "All groups compared"])
    assert_draws(rows, rates, y="npv")
    errors = audit.sweep().groupby("cutoff").sum().eval("3 * fp + fn")
    assert (cheapest["x"], cheapest["y"]) == (errors.idxmin(), pytest.approx(errors.min() / 7214))


def test_the_shaded_area_is_twice_the_total_variation(audit):
    (layers,) = panels(fw.ScoreDistribution(audit, outcome=0).chart())
    shaded = sum(abs(row["y"] - row["y2"]) for row in layers[0]["rows"])
    distance = audit.distances(outcome=0).loc["African-American", "total_variation"]
    assert shaded == pytest.approx(2 * distance)


@pytest.mark.parametrize(("inclusive", "line"), [(False, 4.5), (True, 3.5)])
def test_the_cutoff_lies_between_the_bars_that_it_parts(inclusive, line):
    audit = audit_of("decile", cutoff=4, inclusive=inclusive)
    (layers,) = panels(fw.CutoffSlider(audit).chart())
    assert layers[-1]["rows"] == [{"x": line}]
    audit.close()


def test_models():
    audit = CASES["two_models"]()
    audit.metric, audit.focus = audit.metric, audit.focus  # Or the view takes a finding's.
    table = audit.compare_models().xs(audit.focus, level="group")
    assert_draws(dots(fw.ModelComparison(audit, match=False).chart())[0], table, y="gap")
    audit.close()


def test_ratios_are_on_a_logarithmic_axis_as_on_the_page(audit):
    (layers,) = panels(fw.Disparities(audit).chart())
    (x,) = [layer["encoding"]["x"] for layer in layers if layer["mark"].get("filled")]
    assert (x["scale"]["type"], x["scale"]["domain"]) == ("log", [0.125, 8])


def test_the_r_packages_plots_give_a_group_the_colour_that_views_do(audit, compas):
    def colors(chart):
        scale = next(layer for layer in panels(chart)[0] if "color" in layer["encoding"])[
            "encoding"
        ]["color"]["scale"]
        return dict(zip(scale["domain"], scale["range"], strict=True))

    result = fw.parity.roc_parity(compas, "two_year_recid", "race", "decile_score", base="Asian")
    expected = colors(fw.RocCurves(audit).chart())
    assert len(set(expected.values())) == 6
    for plot in (result.metric_plot, result.probability_plot, result.roc_plot):
        assert colors(plot) == {
            name.removesuffix(" (small)"): own for name, own in expected.items()
        }


def test_showing_a_view_does_not_import_altair():
    code = """if True:
        import sys, fairwidgets as fw
        audit = fw.Audit(score=[0.2, 0.7], outcome=[0, 1], group=["a", "b"])
        fw.Calibration(audit)._repr_mimebundle_()
        sys.exit("altair" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_live_charts_have_room_for_every_model():
    assert MOST_SERIES >= MOST_MODELS


@pytest.mark.parametrize("theme", COLORS)
def test_twenty_groups_have_twenty_colours(theme):
    assert len(set(COLORS[theme])) == 20


def test_the_trade_off_names_its_lines_where_they_are(audit):
    [figure] = figures(fw.TradeOff(audit))
    assert {row["group"] for row in figure.data["labels"]} == {s.label for s in figure.series}


def test_models_are_named_in_a_key_and_not_on_their_lines():
    audit = CASES["two_models"]()
    for figure in figures(fw.ModelComparison(audit)):
        assert figure.has_key
        assert "labels" not in figure.data
    audit.close()
