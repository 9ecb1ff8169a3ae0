"""Parts laid end to end, and under them the whole that they add up to."""

import math
from collections.abc import Sequence

from fairwidgets.charts.estimates import ROW_HEIGHT, EstimateRow
from fairwidgets.charts.figure import Axis, Figure, Row, fitted
from fairwidgets.text import numbers


def waterfall(rows: Sequence[EstimateRow], axis: Axis, form: numbers.Format) -> Figure:
    """The last row is the whole. Each part's interval is drawn about the far end of its bar."""
    *parts, rest, whole = rows
    bars, reached = [], 0.0
    for part in parts:
        bars.append(_bar(part, start=reached, form=form))
        if not math.isnan(part.estimate[0]):
            reached += part.estimate[0]
    # Measured back from the whole, the last part is in its place even if others are not known.
    bars.append(_bar(rest, start=whole.estimate[0] - rest.estimate[0], form=form))
    bars.append(_bar(whole, start=0.0, form=form))

    values = [bar[end] for bar in bars for end in ("start", "value")]
    ends = [bar[end] for bar in bars for end in ("low", "high")]
    return Figure(
        "waterfall",
        label=axis.title,
        series=list(dict.fromkeys(row.series for row in rows)),
        x=fitted(axis, values, ends),
        y=Axis("", [row.label for row in rows]),
        data={"rows": bars, "rules": [{"x": 0}]},
        height=ROW_HEIGHT * len(rows),
        has_key=False,
    )


def _bar(row: EstimateRow, start: float, form: numbers.Format) -> Row:
    value, low, high = (float(start + figure) for figure in row.estimate)
    return {
        "label": row.label,
        "group": row.series.label,
        "rank": row.series.rank,
        # A bar with no end must have no start either, or it would be drawn to zero.
        "start": math.nan if math.isnan(value) else float(start),
        "value": value,
        "low": low,
        "high": high,
        "text": numbers.with_interval(row.estimate, form),
    }
