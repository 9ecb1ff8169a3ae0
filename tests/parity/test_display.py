import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fairwidgets as fw
from tests.samples.simple import people


def layers(chart):
    spec = chart.to_dict()
    return [
        pd.DataFrame(layer["data"].get("values") or spec["datasets"][layer["data"]["name"]])
        for layer in spec["layer"]
    ]


def test_the_bars_are_the_ratios():
    result = fw.parity.fpr_parity(people(1), "y", "g", "s", base="c")
    bars, rule = layers(result.metric_plot)
    assert dict(bars.to_numpy()) == result.metric.loc["FPR Parity"].to_dict()
    assert rule.ratio.tolist() == [1]


def test_densities_have_unit_area_and_mark_the_cutoff():
    frame = people(1, size=20_000)
    curves, rule = layers(fw.parity.fpr_parity(frame, "y", "g", "s", cutoff=0.4).probability_plot)
    assert rule.score.tolist() == [0.4]
    assert len(curves) < 1000
    for group, curve in curves.groupby("group"):
        assert curve.density.mean() == pytest.approx(1)
        centre = np.average(curve.score, weights=curve.density)
        assert centre == pytest.approx(frame.s[frame.g == group].mean(), abs=0.002)


def test_each_of_many_groups_has_a_curve_with_its_auc_beneath():
    frame = people(0, size=2000, groups="abcdefgh")
    curves = layers(fw.parity.roc_parity(frame, "y", "g", "s").roc_plot)[0]
    for group, part in frame.groupby("g"):
        curve = curves[curves.group == group]
        area = (curve.fpr.diff() * curve.tpr.rolling(2).mean()).sum()
        assert area == pytest.approx(roc_auc_score(part.y, part.s))


def test_plots_that_do_not_apply_are_none():
    result = fw.parity.acc_parity(people(0), "y", "g", preds="y")
    assert (result.probability_plot, result.roc_plot) == (None, None)


def test_the_audit_is_live_and_the_result_stays_put():
    result = fw.parity.npv_parity(people(0), "y", "g", "s", cutoff=0.4, base="b")
    audit, before = result.audit, repr(result)
    assert (audit.cutoff, audit.reference, audit.metric) == (0.4, "b", "npv")
    assert audit.metrics().npv.tolist() == result.metric.loc["NPV"].tolist()
    audit.update(cutoff=0.7, groups=["a"])
    assert repr(result) == before
    assert layers(result.probability_plot)[1].score.tolist() == [0.4]


def test_the_html_is_escaped_and_loads_nothing():
    frame = people(0).replace({"g": {"a": "<img src=x>", "b": "</script>"}})
    result = fw.parity.fpr_parity(frame.rename(columns={"s": "<b>"}), "y", "g", "<b>")
    html = result._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert f"{result.metric.loc['FPR', 'c']:.3f}" in html
    for markup in ("<img", "script>", "<b>", "http"):
        assert markup not in html
