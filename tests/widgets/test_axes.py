"""Axes fit what they show, and charts and tables say which groups are small."""

import json

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.charts.figure import Axis, fitted
from fairwidgets.text import setting
from fairwidgets.wire import catalogue
from tests.samples.industries import lender, lender_with_amounts_and_periods, loans
from tests.widgets.views import Snapshot, figures

LIST_ONLY_SOME_GROUPS = {"Findings", "Subgroups", "Amounts", "Drivers", "Trend"}


def audit_of(scores, **options):
    rng = np.random.default_rng(0)
    columns = {
        "score": scores,
        "group": rng.choice(["a", "b"], len(scores)),
        "outcome": rng.random(len(scores)) < 0.3,
    }
    return fw.Audit(
        pd.DataFrame(columns), score="score", group="group", outcome="outcome", **options
    )


def axis_of(audit):
    return audit._coordinator.comparison.percentile_axis


@pytest.mark.parametrize("people", [300, 200_000])
@pytest.mark.parametrize("shape", ["normal", "uniform"])
def test_evenly_spread_scores_keep_a_plain_axis(shape, people):
    assert axis_of(audit_of(getattr(np.random.default_rng(1), shape)(size=people))) is None


def test_compas_keeps_a_plain_axis(audit):
    assert axis_of(audit) is None


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("unit", [1e-6, -1, 1e4])
def test_a_skewed_score_has_as_many_people_in_each_bar(unit, inclusive):
    scores = unit * np.random.default_rng(2).lognormal(0, 1.5, 5000)
    edges, ticks = axis_of(audit_of(scores, inclusive=inclusive, cutoff=unit))
    assert np.histogram(scores, edges)[0] == pytest.approx(200, abs=25)
    assert len(ticks) == 9
    assert edges[0] <= ticks[0] < ticks[-1] <= edges[-1]


def test_a_crowd_on_one_score_leaves_room_for_the_rest():
    rng = np.random.default_rng(3)
    scores = np.where(rng.random(5000) < 0.8, 0, rng.lognormal(0, 1, 5000))
    assert len(axis_of(audit_of(scores)).edges) > 20


def test_a_skewed_scores_bars_are_exact_counts():
    frame, audit = loans(4000), lender(4000)
    [figure] = figures(fw.ScoreDistribution(audit))
    scores = frame.loc[frame["race"] == figure.series[0].label, "chance_of_repaying"]
    by_hand = pd.cut(scores, figure.x.domain).value_counts(normalize=True, sort=False)
    assert [bar["y"] for bar in figure.data["shade"]] == pytest.approx(by_hand.tolist())
    assert figure.x.title == "chance_of_repaying, spaced by percentile"


def test_a_saved_audit_has_the_axis_of_those_who_are_kept(tmp_path):
    frame = loans(4000)
    kept = frame[~frame["race"].str.startswith("Native")]
    assert len(kept) < len(frame)
    roles = {"score": "chance_of_repaying", "outcome": "repaid", "group": "race", "cutoff": 0.92}
    fw.Audit(frame, **roles).save(tmp_path / "audit.json", min_group_size=30)
    loaded, alone = axis_of(fw.load(tmp_path / "audit.json")), axis_of(fw.Audit(kept, **roles))
    assert loaded.edges.tolist() == alone.edges.tolist()


@pytest.mark.parametrize(
    ("values", "ends", "domain"),
    [
        ([0.014, 0.007], [], [0, 0.015]),
        ([0.45, 0.23], [0.21, 0.47], [0, 0.5]),
        ([0.986, 0.993], [], [0.985, 1]),
        ([0.014, 0.007], [0, 0.9], [0, 0.03]),
        ([0, 0], [0, 0.004], [0, 0.0045]),
        ([1, 1], [], [0.5, 1]),
        ([np.nan], [], [0, 1]),
    ],
)
def test_a_rates_axis_fits_its_values(values, ends, domain):
    assert fitted(Axis("Rate"), values, ends).domain == pytest.approx(domain)


@pytest.mark.parametrize("rate", [0.007, 0.05, 0.2])
def test_a_twofold_gap_takes_a_third_of_the_axis(rate):
    rng = np.random.default_rng(4)
    group = rng.choice(["a", "b"], 100_000)
    columns = {
        "group": group,
        "region": rng.choice(["north", "south"], len(group)),
        "stopped": rng.random(len(group)) < np.where(group == "a", rate, 2 * rate),
    }
    audit = fw.Audit(
        pd.DataFrame(columns), prediction="stopped", group="group", covariates="region"
    )
    [strata], [values] = figures(fw.Strata(audit)), figures(fw.Disparities(audit, mode="value"))
    for low, high in (strata.y.domain, values.x.domain):
        assert low == 0
        assert 2 * rate < round(high, 9) <= round(3 * rate, 9)


def test_a_band_is_named_by_its_range_in_the_view_and_not_in_the_result():
    audit = audit_of(np.random.default_rng(5).lognormal(0, 1.2, 3000))
    result = audit.calibration()
    last = result.iloc[-1]
    assert result.index[-1][1] == pytest.approx((last["score_low"] + last["score_high"]) / 2)
    assert (
        f"{last['score_low']:.4g} to {last['score_high']:.4g}"
        in Snapshot(fw.Calibration(audit)).texts
    )


def lender_for(view):
    if view == "Funnel":
        frame = loans(9000).eval("screened = chance_of_repaying > 0.8")
        frame["approved"] = frame["chance_of_repaying"] > 0.92
        return fw.Audit(frame, stages=["screened", "approved"], group="race", favorable=True)
    return lender_with_amounts_and_periods(9000) if view in ("Amounts", "Trend") else lender(9000)


@pytest.mark.parametrize("name", catalogue.results())
def test_every_view_marks_a_small_group(name):
    audit = lender_for(name)
    small = "Native Hawaiian or Pacific Islander"
    view = getattr(fw, name)(audit)
    texts = Snapshot(view).texts
    assert small not in texts
    assert name in LIST_ONLY_SOME_GROUPS or f"{small} (small)" in texts
    if hasattr(view, "chart"):
        drawn = json.dumps(view.chart().to_dict(validate=False))
        assert f'"{small}"' not in drawn
        assert "White (small)" not in drawn
    audit.close()


@pytest.mark.parametrize(
    ("inclusive", "end", "text"), [(False, 0, "below 0"), (True, -1, "above 10")]
)
def test_the_outer_stop_is_not_quoted(inclusive, end, text):
    audit = audit_of(np.arange(510) % 51 / 5, inclusive=inclusive)
    comparison = audit._coordinator.comparison
    assert setting.stop_text(comparison, comparison.scale.stops[end]) == text
    assert setting.stop_text(comparison, 0.2) == "0.2"
