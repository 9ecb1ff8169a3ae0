"""A figure of one group's gap in each period, over the gaps that the tolerance allows."""

import math
from collections.abc import Sequence

from fairwidgets.charts.figure import (
    LETTER_WIDTH,
    PLAIN_TICKS,
    Axis,
    Figure,
    Row,
    fitted,
    series_of,
)
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import UNBOUNDED
from fairwidgets.core.results.over_time.trend import Trend
from fairwidgets.text import numbers

_POINTS_IN_ONE = 100
_AXIS = "Gap, in points"
_LABEL = "{title}: {group} less {reference}"


def gap_axis(comparison: Comparison, trend: Trend, group: int) -> Axis:
    """It has room for the gaps and their intervals, and for the tolerance on the side they take."""
    values, lows, highs = (
        (_POINTS_IN_ONE * trend.gaps[name][group]).tolist()
        for name in ("difference", "difference_low", "difference_high")
    )
    limits = [row[end] for row in _band(comparison, trend) for end in ("low", "high")]
    return fitted(Axis(_AXIS, UNBOUNDED, PLAIN_TICKS), [*values, *limits], [*lows, *highs])


def gaps_by_period(
    comparison: Comparison, trend: Trend, group: int, names: Sequence[str], digits: numbers.Digits
) -> Figure:
    """A period stands at its position among the `names`, and is one unit wide."""
    [series] = series_of(comparison, [group])
    as_gap, rows = numbers.signed(digits.size), []
    for period, name in enumerate(names):
        gap = [
            float(trend.gaps[column][group, period])
            for column in ("difference", "difference_low", "difference_high")
        ]
        y, low, high = (_POINTS_IN_ONE * each for each in gap)
        tip = f"{name}: {numbers.with_interval(gap, as_gap)}"
        if math.isfinite(y):
            rows.append(
                {"group": series.label, "x": period, "y": y, "low": low, "high": high, "tip": tip}
            )

    history, levels = trend.histories[group], []
    for stretch in history.stretches if history.changes else ():
        own, base = stretch.rates()
        first, last = stretch.periods[[0, -1]].tolist()
        level = {"x": first - 0.5, "x2": last + 0.5, "y": _POINTS_IN_ONE * (own - base)}
        levels.append({"group": series.label, **level})
    starts = history.series.periods[history.changes].tolist()

    reference = comparison.labels[comparison.reference]
    label = _LABEL.format(title=trend.metric.title, group=series.label, reference=reference)
    room = LETTER_WIDTH * (max(map(len, names), default=0) + 1)
    return Figure(
        "periods",
        label=label,
        series=[series],
        x=Axis(label, (-0.5, len(names) - 0.5), PLAIN_TICKS),
        y=gap_axis(comparison, trend, group),
        data={
            "band": _band(comparison, trend),
            "zero": [{"y": 0}],
            "rows": rows,
            "levels": levels,
            "rules": [{"x": start - 0.5} for start in starts],
            "names": [
                {"x": at, "name": name, "room": room, "count": len(names)}
                for at, name in enumerate(names)
            ],
        },
        has_key=False,
    )


def _band(comparison: Comparison, trend: Trend) -> list[Row]:
    """The tolerance is on a ratio, so in points it follows the reference's rate."""
    tolerance = comparison.state.tolerance
    return [
        {
            "x": period - 0.5,
            "x2": period + 0.5,
            "low": _POINTS_IN_ONE * (rate * tolerance - rate),
            "high": _POINTS_IN_ONE * (min(rate / tolerance, 1) - rate),
        }
        for period, rate in enumerate(trend.gaps["value"][comparison.reference].tolist())
        if math.isfinite(rate)
    ]
