"""What one chart shows, as plain data. The page builds the same from its own counts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import UNBOUNDED, Metric

Family = Literal["estimates", "ratios", "curves", "strata", "histograms", "plane"]
Row = dict[str, Any]

# Formats of an axis's ticks, in d3's notation.
PERCENT_TICKS, PLAIN_TICKS = ".0%", ".9~g"
USUAL_HEIGHT = 220
# Vega thins the ticks that it is given, down to about this many.
USUAL_TICK_COUNT, MANY_TICKS = 5, 20
DRAWN_STOPS = 160
# The least distance between two names on a chart, as a share of its height.
LABEL_STEP = 0.075
DIAGONAL = [{"x": 0, "y": 0}, {"x": 1, "y": 1}]


class Series(NamedTuple):
    """Anything that is drawn in a group's colours."""

    label: str
    rank: int


@dataclass(frozen=True)
class Axis:
    title: str
    # Two ends; or, for an axis of names, every name in order.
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


def fitted(axis: Axis, values: Iterable[float]) -> Axis:
    """A metric with units of its own gets an axis around zero and its values, in round steps."""
    if tuple(axis.domain) != UNBOUNDED:
        return axis
    finite = [0, *filter(math.isfinite, values)]
    step = 10.0 ** math.floor(math.log10(max(finite) - min(finite) or 1) + 1e-9) / 2
    ends = math.floor(min(finite) / step + 1e-9), math.floor(max(finite) / step + 1e-9) + 1
    return replace(axis, domain=[end * step for end in ends])


def score_axis(comparison: Comparison, title: str) -> Axis:
    names = dict(comparison.study.band_names).get(comparison.state.model, ())
    key = ", ".join(f"{place} {name}" for place, name in enumerate(names, start=1))
    return Axis(
        f"{title}: {key}" if key else title, comparison.scale.stops[[0, -1]].tolist(), PLAIN_TICKS
    )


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
