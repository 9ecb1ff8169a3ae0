"""What one chart shows, as plain data. The page builds the same from its own counts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from fairwidgets.core.arrays import NOISE, Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import Metric

Family = Literal[
    "estimates",
    "ratios",
    "spans",
    "curves",
    "strata",
    "histograms",
    "distributions",
    "plane",
    "waterfall",
    "periods",
]
Row = dict[str, Any]

# Formats of an axis's ticks, in d3's notation.
PERCENT_TICKS, PLAIN_TICKS = ".6~%", ".9~g"
USUAL_HEIGHT = 220
# Vega thins the ticks that it is given, down to about this many.
USUAL_TICK_COUNT, MANY_TICKS = 5, 20
DRAWN_STOPS = 160
# In pixels, with a little to spare.
LETTER_WIDTH = 7
# The least distance between two names on a chart, as a share of its height.
LABEL_STEP = 0.075
DIAGONAL = [{"x": 0, "y": 0}, {"x": 1, "y": 1}]
BY_PERCENTILE = "spaced by percentile"
# Rates that are all above this are drawn down from 100%, and not up from zero.
HIGH_RATE = 2 / 3
# An interval gets room until it is this many times as far out as the furthest value.
INTERVAL_REACH = 2


class Series(NamedTuple):
    """Anything that is drawn in a group's colours."""

    label: str
    rank: int


@dataclass(frozen=True)
class Axis:
    title: str
    # Two ends; or more numbers, which are drawn evenly spaced; or every name in order.
    domain: Sequence[Any] = (0, 1)
    format: str = PERCENT_TICKS
    # Where to put ticks, if not at round numbers.
    values: Sequence[float] | None = None
    tick_count: int = USUAL_TICK_COUNT


@dataclass(frozen=True)
class Figure:
    family: Family
    # What a screen reader calls it.
    label: str
    series: Sequence[Series]
    x: Axis
    y: Axis
    # Rows for each of the family's data sets. One that is left out is not drawn.
    data: Mapping[str, Sequence[Row]] = field(repr=False)
    height: int = USUAL_HEIGHT
    has_key: bool = True


def series_of(comparison: Comparison, groups: Iterable[int]) -> list[Series]:
    return [Series(comparison.labels[group], comparison.ranks[group]) for group in groups]


def metric_axis(metric: Metric) -> Axis:
    return Axis(metric.title, metric.domain, PERCENT_TICKS if metric.is_rate else PLAIN_TICKS)


def fitted(
    axis: Axis, values: Iterable[float], ends: Iterable[float] = (), is_anchored: bool = True
) -> Axis:
    """The part of an axis that the values and their intervals' `ends` need, in round steps.

    It is anchored at zero, so that twice the rate looks like twice. Rates near 100% are anchored
    there. One small group's wide interval runs off the axis, so as not to flatten the rest.
    """
    drawn = list(filter(math.isfinite, values))
    if not drawn:
        drawn = [0, 1]
    if is_anchored:
        is_high = axis.format == PERCENT_TICKS and min(drawn) > HIGH_RATE
        drawn.append(1 if is_high else 0)
    low, high = min(drawn), max(drawn)
    spare = (INTERVAL_REACH - 1) * (high - low) or math.inf
    drawn += [min(max(end, low - spare), high + spare) for end in ends if math.isfinite(end)]
    low, high = min(drawn), max(drawn)
    # Values that differ only by rounding would get an axis of noise.
    width = high - low if high - low > NOISE else 1
    step = 10.0 ** math.floor(math.log10(width) + 1e-9) / 2
    first, last = math.floor(low / step + 1e-9), math.floor(high / step + 1e-9) + 1
    least, most = axis.domain
    end = min(last * step, most)
    return replace(axis, domain=[max(min(first * step, end - step), least), end])


def score_axis(comparison: Comparison, title: str) -> Axis:
    if (skewed := comparison.percentile_axis) is not None:
        edges, ticks = skewed.edges.tolist(), skewed.ticks.tolist()
        return Axis(f"{title}, {BY_PERCENTILE}", edges, PLAIN_TICKS, ticks, MANY_TICKS)
    bands = comparison.study.bands_of(comparison.state.model)
    key = ", ".join(f"{score:.12g} {name}" for score, name in bands.items())
    return Axis(
        f"{title}: {key}" if key else title, comparison.scale.stops[[0, -1]].tolist(), PLAIN_TICKS
    )


def bar_edges(comparison: Comparison) -> Floats:
    """The stops between which a histogram counts."""
    skewed = comparison.percentile_axis
    return comparison.scale.bars if skewed is None else skewed.edges


def cutoff_rules(comparison: Comparison, groups: Sequence[int]) -> list[Row]:
    cutoffs = [] if comparison.study.decided else comparison.cutoffs[list(groups)].tolist()
    return [{"x": cutoff} for cutoff in dict.fromkeys(cutoffs)]


def line(label: str, **columns: Floats | Sequence[float]) -> list[Row]:
    """One series' points, in the order in which they are joined."""
    rows = np.column_stack(list(columns.values())).tolist()
    return [
        {"group": label, "order": order, **dict(zip(columns, row, strict=True))}
        for order, row in enumerate(rows)
    ]


def direct_labels(points: Sequence[Row], x: Axis, y: Axis) -> list[Row]:
    """Each group's name above its point, on the side with more room, and moved apart."""
    (left, right), (bottom, top) = x.domain, y.domain
    step, labels, below = LABEL_STEP * (top - bottom), [], -math.inf
    drawn = [point for point in points if math.isfinite(point["x"] + point["y"])]
    for place, point in enumerate(sorted(drawn, key=lambda point: round(point["y"], 9))):
        ceiling = top - step * (len(drawn) - place - 0.5)
        below = min(max(point["y"] + 0.7 * step, below + step), ceiling)
        along = (point["x"] - left) / (right - left)
        side = {"align": "left" if along <= 0.5 else "right", "room": max(along, 1 - along)}
        labels.append({"group": point["group"], "x": point["x"], "y": below, **side})
    return labels


def largest(values: Iterable[float], least: float) -> float:
    """The largest of the finite values, or `least` if that is larger."""
    return max([least, *filter(np.isfinite, values)])
