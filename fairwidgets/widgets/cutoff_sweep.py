"""The metrics and the cost, at every cutoff."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import (
    DRAWN_STOPS,
    PLAIN_TICKS,
    Axis,
    Figure,
    Series,
    cutoff_rules,
    fitted,
    largest,
    line,
    metric_axis,
    score_axis,
    series_of,
)
from fairwidgets.charts.palette import NEUTRAL_RANK
from fairwidgets.core import schema
from fairwidgets.core.arrays import NOISE, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.metrics import METRICS, Metric
from fairwidgets.core.read_only import ReadOnlyList
from fairwidgets.core.results.alternatives.sweep import expected_cost, sweep
from fairwidgets.core.results.alternatives.trade_off import LEAST_SHARE
from fairwidgets.core.results.gaps.direction import metric_among
from fairwidgets.core.stats import intervals
from fairwidgets.text import numbers, rounding, sentences, setting
from fairwidgets.widgets.options import Option, amount
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire.catalogue import Listing, Need, Tab
from fairwidgets.wire.counts import browser_stops

LEAD = (
    "Over cutoffs that flag 5% to 95% of people, the {metric} gap between {group} and {base} runs "
    "from {roughly}{low} to {high}{unit}."
)
LABEL = "{metric} by cutoff"
COST_LABEL = "Expected cost by cutoff"
COST_TITLE = "Cost per person"
CUTOFF_TITLE = "Cutoff"
CHEAPEST_TIP = "Cheapest: {cutoff}"
EVERYONE = "All groups compared"
HEIGHT = 180


def _metrics(view: View, name: str, metrics: str | Sequence[str]) -> list[str]:
    given = [metrics] if isinstance(metrics, str) else metrics
    if not isinstance(given, Sequence) or not given:
        raise InputError(f"{name} must be a list of metrics, such as ['fpr', 'fnr'].")
    valid = [
        metric.name
        for metric in (METRICS | view._coordinator.study.metrics).values()
        if metric.follows_cutoff
    ]
    return ReadOnlyList(
        one_of("metric that follows the cutoff named", each, valid) for each in given
    )


class CutoffSweep(ChartView):
    """`metrics` across all cutoffs, and the expected cost. Dragging in a chart sets the cutoff.

    `cost_ratio` is the cost of a false positive, where a false negative costs 1.

    Examples
    --------
    >>> fw.CutoffSweep(audit, metrics=["fpr", "fnr"], cost_ratio=2.6)
    <CutoffSweep>
    """

    _listing = Listing(
        "Every cutoff",
        question="What would another cutoff do?",
        tab=Tab.ALTERNATIVES,
        place=2,
        needs=(Need.SCORE,),
    )

    metrics = Option(("ppv", "fpr", "fnr"), schema.many(schema.TEXT), _metrics)
    cost_ratio = amount(1.0, least=0)

    @property
    def _swept(self) -> list[str]:
        study = self._coordinator.study
        names = self.metrics if study.knows_errors else ["selection_rate", *self.metrics]
        return list(dict.fromkeys(filter(study.can_know, names)))

    def _lead(self, comparison: Comparison) -> str:
        metric = comparison.study.metrics[metric_among(comparison, self._swept)]
        now = sentences.metric_lead(comparison, metric.name)
        stops = browser_stops(comparison.study, comparison.tally)
        cells = comparison.counts_across(stops).weight
        everyone = comparison.once_each.counts_across(stops).weight.pooled()
        flagged = METRICS["selection_rate"].value(everyone)
        values = metric.value(cells)[:, abs(flagged - 0.5) <= 0.5 - LEAST_SHARE + NOISE]
        gaps = values[comparison.focus] - values[comparison.reference]
        if comparison.focus == comparison.reference or np.isfinite(gaps).sum() < 2:
            return now
        size = rounding.metric_digits(comparison, metric.name).size
        low, high = map(numbers.signed(size), (np.nanmin(gaps), np.nanmax(gaps)))
        group, base = (comparison.labels[side] for side in comparison.pair)
        span = LEAD.format(
            metric=metric.name_in_sentence,
            group=group,
            base=base,
            roughly=sentences.ROUGHLY if len(stops) < len(comparison.scale.stops) else "",
            low=low,
            high=high,
            unit=sentences.gap_unit(metric),
        )
        return sentences.joined(span, now)

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        cutoffs = thin(comparison.scale.stops, 11).tolist()
        return sweep(comparison, cutoffs, self.cost_ratio)[self._swept]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        figures = [
            _by_cutoff(comparison, groups, comparison.study.metrics[name], has_key=position == 0)
            for position, name in enumerate(self._swept)
        ]
        if comparison.study.knows_errors:
            figures.append(_cost(comparison, groups, self.cost_ratio))
        return figures


def _by_cutoff(comparison: Comparison, groups: list[int], metric: Metric, has_key: bool) -> Figure:
    stops = thin(comparison.scale.stops, DRAWN_STOPS)
    counts, now = comparison.counts_across(stops), comparison.values(metric.name)
    values = metric.value(counts.weight)
    low = high = np.full_like(values, np.nan)
    if metric.is_rate:
        low, high = intervals.wilson(*metric.proportion(counts), comparison.z)
    form = rounding.metric_digits(comparison, metric.name).value
    rows, points = [], []
    for group in groups:
        label = comparison.labels[group]
        rows += line(label, x=stops, y=values[group], low=low[group], high=high[group])
        tip = f"{label}: {form(now[group])}"
        points.append({"group": label, "x": comparison.cutoffs[group], "y": now[group], "tip": tip})
    return Figure(
        "curves",
        LABEL.format(metric=metric.title),
        series_of(comparison, groups),
        score_axis(comparison, CUTOFF_TITLE),
        fitted(
            metric_axis(metric),
            (row["y"] for row in rows),
            ends=(row[end] for row in rows for end in ("low", "high")),
        ),
        {"rows": rows, "points": points, "rules": cutoff_rules(comparison, groups)},
        HEIGHT,
        has_key,
    )


def _cost(comparison: Comparison, groups: list[int], cost_ratio: float) -> Figure:
    stops = comparison.scale.stops
    everyone = comparison.once_each.counts_across(stops).weight.pooled()
    costs = expected_cost(everyone, cost_ratio)
    drawn, points = thin(costs, DRAWN_STOPS), []
    if np.isfinite(costs).any():
        best = np.nanargmin(costs.round(12))
        tip = CHEAPEST_TIP.format(cutoff=setting.stop_text(comparison, stops[best]))
        points.append({"group": EVERYONE, "x": stops[best], "y": costs[best], "tip": tip})
    rows = line(EVERYONE, x=thin(stops, DRAWN_STOPS), y=drawn)
    return Figure(
        "curves",
        COST_LABEL,
        [Series(EVERYONE, NEUTRAL_RANK)],
        score_axis(comparison, CUTOFF_TITLE),
        Axis(COST_TITLE, (0, 1.05 * largest(drawn, 0.01)), PLAIN_TICKS),
        {"rows": rows, "points": points, "rules": cutoff_rules(comparison, groups)},
        HEIGHT,
        has_key=False,
    )
