"""Two estimates of one figure in each row, on a line that spans their intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from fairwidgets.charts.estimates import ROW_HEIGHT
from fairwidgets.charts.figure import Axis, Figure, Row, Series, fitted
from fairwidgets.text import numbers
from fairwidgets.text.estimated.words import Both, either


class SpanRow(NamedTuple):
    series: Series
    figures: Both
    # Shown after the figures.
    remark: str = ""


def spans(
    rows: Sequence[SpanRow],
    axis: Axis,
    form: numbers.Format,
    centre: float,
    band: tuple[float, float] | None = None,
) -> Figure:
    """`centre` is the value that means "no gap"."""
    figures = [row.figures for row in rows]
    values = [*(each.weighted for each in figures), centre, *(band or ())]
    # A regression for a group that is hard to tell apart can lie anywhere, and would flatten the
    # rest. So the axis is sure to reach it only where its span shows a gap.
    values += [each.linear for each in figures if not each.low <= centre <= each.high]
    axis = fitted(
        axis, values, ends=(end for each in figures for end in (each.linear, each.low, each.high))
    )

    def mark(row: SpanRow) -> Row:
        weighted, linear, low, high = map(float, row.figures)
        span = "" if math.isnan(low + high) else f"({form(low)} to {form(high)})"
        first, last = axis.domain
        return {
            "label": row.series.label,
            "group": row.series.label,
            "rank": row.series.rank,
            "value": weighted,
            # At the axis's edge, a ring would be read as a figure that it is not.
            "second": linear if first <= linear <= last else math.nan,
            # JSON has no infinity, so an endless interval stops at the edge.
            "low": first if math.isinf(low) else low,
            "high": last if math.isinf(high) else high,
            "text": " ".join(filter(None, [either(weighted, linear, form), span, row.remark])),
        }

    return Figure(
        "spans",
        label=axis.title,
        series=[row.series for row in rows],
        x=axis,
        y=Axis("", [row.series.label for row in rows]),
        data={
            "rows": [mark(row) for row in rows],
            "rules": [{"x": centre}] if math.isfinite(centre) else [],
            "band": [] if band is None else [{"low": band[0], "high": band[1]}],
        },
        height=ROW_HEIGHT * max(len(rows), 1),
        has_key=False,
    )
