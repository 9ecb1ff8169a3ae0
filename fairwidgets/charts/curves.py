"""Charts that follow the score or the cutoff."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from fairwidgets.charts.drawing import NEUTRAL, cutoff_rules, panel, score_axis, series_of
from fairwidgets.charts.estimates import value_domain
from fairwidgets.charts.templates import Spec
from fairwidgets.core import metrics as rates
from fairwidgets.core.arrays import Floats, divide, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.results import calibration
from fairwidgets.core.results.metric_table import expected_cost
from fairwidgets.core.results.trade_off import STRATEGIES, TIED, forced, slope
from fairwidgets.core.stats import intervals
from fairwidgets.text.sentences import capitalised

_DRAWN_STOPS = 160
_DIAGONAL = [{"x": 0, "y": 0}, {"x": 1, "y": 1}]


def _marks(labels: Sequence[str], **columns: Any) -> list[Spec]:
    """Rows from arrays that broadcast to (series, marks)."""
    arrays = np.broadcast_arrays(np.zeros((len(labels), 1)), *columns.values())[1:]
    rows = [
        {"group": label, "order": order}
        | {name: array[series, order] for name, array in zip(columns, arrays, strict=True)}
        for series, label in enumerate(labels)
        for order in range(arrays[0].shape[1])
    ]
    return [row | {"tip": f"{row['group']}: {row['x']:.3g}, {row['y']:.3g}"} for row in rows]


def by_score(comparison: Comparison) -> Spec:
    table = calibration.calibration(comparison, None)
    x = table.index.get_level_values("score").to_numpy().reshape(len(comparison.groups), -1)
    y, low, high = (table[name].to_numpy().reshape(x.shape) for name in ("rate", "low", "high"))
    rows = [
        row
        for row in _marks(comparison.labels, x=x, y=y, low=low, high=high)
        if not np.isnan(row["y"])
    ]
    guide = _DIAGONAL if comparison.scale.is_probability else []
    data = {"rows": rows, "points": rows, "guide": guide, "rules": cutoff_rules(comparison)}
    title = capitalised(comparison.study.words.phrases()["positive"])
    return panel(
        "curves",
        series_of(comparison),
        data,
        **score_axis(comparison, comparison.state.model),
        y_title=title,
    )


def by_cutoff(comparison: Comparison, name: str) -> Spec:
    stops = thin(comparison.scale.stops, _DRAWN_STOPS)
    counts = comparison.counts_across(stops)
    y = rates.value(name, counts[WEIGHT])
    low, high = y, y
    if name in rates.RATES:
        low, high = intervals.wilson(*rates.proportion(name, counts), comparison.z)
    now = rates.value(name, comparison.counts[WEIGHT])
    data = {
        "rows": _marks(comparison.labels, x=stops, y=y, low=low, high=high),
        "points": _marks(comparison.labels, x=comparison.cutoffs[:, None], y=now[:, None]),
        "rules": cutoff_rules(comparison),
    }
    axes = {"y_title": rates.METRICS[name].title, "y_domain": value_domain(name)}
    return panel("curves", series_of(comparison), data, **score_axis(comparison, "Cutoff"), **axes)


def cost(comparison: Comparison, cost_ratio: float) -> Spec:
    stops, label = comparison.scale.stops, "All groups compared"
    costs = expected_cost(comparison.counts_across(stops)[WEIGHT].sum(axis=1), cost_ratio)
    rows = _marks([label], x=stops, y=costs)
    data = {"rows": rows, "points": [rows[int(costs.argmin())]], "rules": cutoff_rules(comparison)}
    top = float(np.nanmax(costs, initial=0.01)) * 1.05
    axes = {"y_title": "Cost per person", "y_domain": [0, top], "y_format": ".9~g"}
    return panel(
        "curves", {label: NEUTRAL}, data, **score_axis(comparison, "Cutoff"), **axes, legend=None
    )


def roc(comparison: Comparison, curve: str) -> Spec:
    x, y = ("fpr", "tpr") if curve == "roc" else ("tpr", "ppv")

    def marks(cells: Floats) -> list[Spec]:
        return _marks(comparison.labels, x=rates.value(x, cells), y=rates.value(y, cells))

    data = {
        "rows": marks(comparison.counts_across(thin(comparison.scale.stops, _DRAWN_STOPS))[WEIGHT]),
        "points": marks(comparison.counts[WEIGHT][..., None]),
        "guide": _DIAGONAL if curve == "roc" else [],
    }
    titles = {"x_title": rates.METRICS[x].title, "y_title": rates.METRICS[y].title}
    return panel(
        "curves", series_of(comparison), data, **titles, x_domain=[0, 1], x_format=".0%", height=360
    )


def models(comparison: Comparison, name: str) -> Spec:
    def marks(model: str, cells: Floats) -> list[Spec]:
        values = rates.value(name, cells)
        gap = np.abs(values[comparison.focus] - values[comparison.reference])
        return _marks([model], x=gap, y=rates.value("accuracy", cells.sum(axis=1)))

    rows, points = [], []
    for model in comparison.study.tallies:
        each = comparison.at(model=model)
        rows += marks(model, each.counts_across(thin(each.scale.stops, _DRAWN_STOPS))[WEIGHT])
        points += marks(model, each.counts[WEIGHT][..., None])
    widest = float(np.nanmax([row["x"] for row in rows], initial=0.05))
    series = {model: rank + 2 for rank, model in enumerate(comparison.study.tallies)}
    title = f"{rates.METRICS[name].title}: gap of {comparison.labels[comparison.focus]} to {comparison.labels[comparison.reference]}"
    axes = {"x_title": title, "x_domain": [0, 1.1 * widest]}
    data = {"rows": rows, "points": points}
    return panel("curves", series, data, **axes, x_format=".0%", y_title="Accuracy", height=300)


def _around(levels: Floats) -> Floats:
    gaps = np.diff(levels) if len(levels) > 1 else np.ones(1)
    padded = np.concatenate([levels[:1] - gaps[0], levels, levels[-1:] + gaps[-1]])
    return (padded[:-1] + padded[1:]) / 2


def histograms(comparison: Comparison, outcome: int | None) -> Spec:
    pair, edges = (
        list(dict.fromkeys([comparison.focus, comparison.reference])),
        comparison.scale.bars,
    )
    labels = [comparison.labels[group] for group in pair]
    weights = comparison.bands_across(edges)[WEIGHT, [0, 1] if outcome is None else [outcome]].sum(
        axis=0
    )
    shares = divide(weights[pair], weights[pair].sum(axis=1, keepdims=True))
    axis, rules = score_axis(comparison, comparison.state.model), cutoff_rules(comparison)
    if comparison.scale.band_levels is not None:
        # Each bar is centred on its one score, and a cutoff lies between two bars.
        levels, edges = comparison.scale.band_levels, _around(comparison.scale.band_levels)
        side: Literal["left", "right"] = "left" if comparison.study.inclusive else "right"
        spared = comparison.scale.exact(levels).searchsorted(
            comparison.scale.exact(comparison.cutoffs[pair]), side
        )
        axis["x_domain"] = edges[[0, -1]].tolist()
        rules = rules and [{"x": x} for x in np.unique(edges[spared])]
    shade = [
        {"group": labels[0 if own > base else -1], "x": start, "x2": end, "y": own, "y2": base}
        for start, end, own, base in zip(edges, edges[1:], shares[0], shares[-1], strict=False)
    ]
    rows = _marks(labels, x=edges.repeat(2)[1:-1], y=shares.repeat(2, axis=1))
    top = 1.08 * float(np.nanmax(shares, initial=0.01))
    return panel(
        "histograms",
        series_of(comparison, pair),
        {"rows": rows, "shade": shade, "rules": rules},
        **axis,
        y_title="Share of the group",
        y_domain=[0, top],
    )


def plane(comparison: Comparison) -> Spec:
    pair = list(dict.fromkeys([comparison.focus, comparison.reference]))
    labels = [comparison.labels[group] for group in pair]
    now = {name: rates.value(name, comparison.counts[WEIGHT]) for name in ("prevalence", *TIED)}
    kept = {name: float(now[name][comparison.reference]) for name in TIED}
    prevalence = float(now["prevalence"][comparison.focus])

    def rise(ppv: float) -> float:
        return slope(prevalence, float(np.clip(ppv, 1e-4, 1)))

    regions = [
        {"group": labels[0], "delta": delta, "x": x}
        | {"low": rise(kept["ppv"] + delta) * (1 - x), "high": rise(kept["ppv"] - delta) * (1 - x)}
        for delta in (0.125, 0.1, 0.05)
        for x in (0, 1)
    ]
    lines = [[slope(float(now["prevalence"][group]), kept["ppv"]), 0] for group in pair]
    targets = {name: kept | {r: forced(r, prevalence, **kept)} for name, r in STRATEGIES.items()}
    data = {
        "regions": regions,
        "rows": _marks(labels, x=[0, 1], y=lines),
        "points": _marks(labels, x=now["fnr"][pair, None], y=now["fpr"][pair, None]),
        "targets": [{"text": name, "x": at["fnr"], "y": at["fpr"]} for name, at in targets.items()],
    }
    titles = {"x_title": "False negative rate", "y_title": "False positive rate", "height": 380}
    return panel(
        "plane", series_of(comparison, pair), data, **titles, x_domain=[0, 1], x_format=".0%"
    )
