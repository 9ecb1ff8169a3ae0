"""Figures of estimates with their intervals: a row for each, or side by side within strata."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairwidgets.charts.figure import MANY_TICKS, PLAIN_TICKS, Axis, Figure, Row, Series, fitted
from fairwidgets.core.arrays import Floats
from fairwidgets.text import numbers

ROW_HEIGHT = 27
RATIO_TICKS = [0.125, 0.25, 0.5, 1, 2, 4, 8]
VERDICT_SIGNS = {"within": "✓", "outside": "✕", "inconclusive": "?", "reference": "ref."}
STRATA_LABEL = "{title}, by {covariate}"


class EstimateRow(NamedTuple):
    label: str
    series: Series
    # The value, and the ends of its interval.
    estimate: Sequence[float] | Floats
    # Shown after the figures.
    remark: str = ""


def estimates(
    rows: Sequence[EstimateRow],
    axis: Axis,
    form: numbers.Format,
    centre: float | None = None,
    band: tuple[float, float] | None = None,
) -> Figure:
    """`centre` is the value that means "no gap". A value beyond the axis sits at its edge."""
    if axis.values != RATIO_TICKS:
        values = [*(row.estimate[0] for row in rows), *(band or ())]
        axis = fitted(axis, values, ends=(end for row in rows for end in row.estimate[1:]))
    first, last = axis.domain

    def mark(row: EstimateRow) -> Row:
        value, low, high = map(float, row.estimate)
        arrow = "← " if value < first else "→ " if value > last else ""
        text = f"{arrow}{numbers.with_interval(row.estimate, form)} {row.remark}".strip()
        # JSON has no infinity, so an endless interval stops at the edge.
        ends = {"value": value, "low": low, "high": last if high == float("inf") else high}
        return {"label": row.label, "group": row.series.label, "rank": row.series.rank} | {
            **ends,
            "text": text,
        }

    return Figure(
        "ratios" if axis.values == RATIO_TICKS else "estimates",
        label=axis.title,
        series=list(dict.fromkeys(row.series for row in rows)),
        x=axis,
        y=Axis("", [row.label for row in rows]),
        data={
            "rows": [mark(row) for row in rows],
            "rules": [] if centre is None else [{"x": centre}],
            "band": [] if band is None else [{"low": band[0], "high": band[1]}],
        },
        height=ROW_HEIGHT * max(len(rows), 1),
        has_key=False,
    )


def ratio_axis(title: str) -> Axis:
    """Logarithmic, so that half and double lie equally far from 1."""
    return Axis(
        title, (RATIO_TICKS[0], RATIO_TICKS[-1]), PLAIN_TICKS, RATIO_TICKS, tick_count=MANY_TICKS
    )


def by_stratum(
    covariate: str,
    strata: Mapping[str, Sequence[Sequence[float]]],
    series: Sequence[Series],
    axis: Axis,
    form: numbers.Format,
    has_key: bool = True,
) -> Figure:
    """`strata` holds, under each stratum's label, an estimate for each of the series."""
    rows = [
        {"label": stratum, "group": group, "value": value, "low": low, "high": high}
        | {"tip": f"{group}, {stratum}: {numbers.with_interval((value, low, high), form)}"}
        for stratum, found in strata.items()
        for (group, _), (value, low, high) in zip(series, found, strict=True)
    ]
    label = STRATA_LABEL.format(title=axis.title, covariate=covariate)
    x = Axis(covariate, list(strata))
    drawn = [estimate for found in strata.values() for estimate in found]
    axis = fitted(axis, (each[0] for each in drawn), (end for each in drawn for end in each[1:]))
    return Figure("strata", label, series, x, axis, {"rows": rows}, has_key=has_key)
