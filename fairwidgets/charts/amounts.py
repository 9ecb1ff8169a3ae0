"""Figures of an amount: its spread in each group, and its mean along the score."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fairwidgets.charts.estimates import EstimateRow, estimates
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, Row, fitted, series_of
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.amounts.by_percentile import Band
from fairwidgets.core.results.amounts.gaps import AmountGaps
from fairwidgets.core.results.amounts.histogram import Bar, Histograms
from fairwidgets.core.stats.intervals import Estimate
from fairwidgets.text import amount_words, numbers, sentences
from fairwidgets.text.amount_tables import band_format, percentiles_in

_AMOUNT_TICKS = ",.9~g"
# Upright, an axis has room for "8,000" but not for "14,000", and so has "14k".
_SHORT_TICKS, _SHORT_FROM = "~s", 10_000
_HEIGHT = 240
_LOWEST_ROW, _HIGHEST_ROW = 48, 110


def amount_axis(title: str) -> Axis:
    return Axis(title, (-math.inf, math.inf), _AMOUNT_TICKS)


def gap_text(gaps: AmountGaps, group: int, digits: numbers.Digits) -> str:
    return numbers.with_interval(floats(gaps.gap.take(group)), numbers.signed(digits.size))


def distributions(
    comparison: Comparison, name: str, found: Histograms, gaps: AmountGaps, groups: Sequence[int]
) -> Figure:
    """A row for each group, from the top. Each row's bars are on one scale, and have one area."""
    digits = amount_words.digits_of(gaps)
    tallest = max((_density(bar) for group in groups for bar in found.bars[group]), default=1.0)
    rows: list[Row] = []
    bars: list[Row] = []
    for place, group in enumerate(groups):
        label = comparison.labels[group]
        own = {"group": label, "floor": len(groups) - 1 - place}
        mean, low, high = map(float, gaps.mean.take(group))
        tip = f"{label}: mean {numbers.with_interval((mean, low, high), digits.value)}"
        words = _words_of_row(comparison, gaps, group, digits)
        rows.append(own | words | {"value": mean, "low": low, "high": high, "tip": tip})
        bars += [
            own
            | {"x": bar.low, "x2": bar.high, "height": round(_density(bar) / tallest, 3)}
            | {"tip": f"{label}, {_span(bar, found.is_whole)}: {numbers.share(bar.share)}"}
            for bar in found.bars[group]
        ]
    # A few extreme values can carry a mean beyond the bars.
    means = [row["value"] for row in rows if math.isfinite(row["value"])]
    ends = min([found.low, *means]), max([found.high, *means])
    base = float(gaps.mean.value[comparison.reference])
    rules = [{"x": base, "floor": row["floor"]} for row in rows if math.isfinite(base)]
    return Figure(
        "distributions",
        label=f"The distribution of {name} in each group",
        series=series_of(comparison, groups),
        x=Axis(name, ends, _AMOUNT_TICKS, tick_count=8),
        y=Axis("", (0, len(groups))),
        data={"rows": rows, "bars": bars, "rules": rules},
        height=len(groups) * min(max(_HEIGHT // len(groups), _LOWEST_ROW), _HIGHEST_ROW),
        has_key=False,
    )


def _density(bar: Bar) -> float:
    return bar.share / (bar.high - bar.low)


def _span(bar: Bar, is_whole: bool) -> str:
    if not is_whole:
        return f"{numbers.plain(bar.low)} to under {numbers.plain(bar.high)}"
    ends = dict.fromkeys([bar.low + 0.5, bar.high - 0.5])
    return " to ".join(map(numbers.count, ends))


def _words_of_row(
    comparison: Comparison, gaps: AmountGaps, group: int, digits: numbers.Digits
) -> Row:
    if not gaps.people[group]:
        is_withheld = gaps.withheld[group] or comparison.is_withheld(group)
        return {"mean": "Withheld" if is_withheld else "Nobody to count", "gap": ""}
    gap = f"Gap {gap_text(gaps, group, digits)}"
    if group == comparison.reference:
        gap = "The reference" if comparison.others else ""
    return {"mean": f"Mean {digits.value(gaps.mean.value[group])}", "gap": gap}


def by_group(
    comparison: Comparison,
    title: str,
    found: Estimate,
    form: numbers.Format,
    groups: Sequence[int],
    centre: float | None = None,
) -> Figure:
    """A dot and its interval for each group."""
    rows = [
        EstimateRow(series.label, series, floats(found.take(group)))
        for group, series in zip(groups, series_of(comparison, groups), strict=True)
    ]
    figure = estimates(rows, amount_axis(title), form, centre=centre)
    # Mean errors can all be near zero. The pair's intervals fit all the same.
    needed = [*figure.x.domain, *found.low[comparison.pair], *found.high[comparison.pair]]
    if min(needed) < figure.x.domain[0] or max(needed) > figure.x.domain[1]:
        return replace(figure, x=fitted(amount_axis(title), needed))
    return figure


def along_score(
    comparison: Comparison, name: str, bands: list[list[Band]], groups: Sequence[int]
) -> Figure:
    """It has no cutoff yet, since that can move while all the rest stays."""
    rows: list[Row] = [
        {"group": comparison.labels[group], "order": order, "x": band.percentile, "y": band.mean}
        | {"low": band.low, "high": band.high, "tip": _tip(comparison, group, band)}
        for group in groups
        for order, band in enumerate(bands[group])
    ]
    title = amount_words.title(comparison, name, "mean")
    y = fitted(
        amount_axis(title),
        (row["y"] for row in rows),
        ends=(row[end] for row in rows for end in ("low", "high")),
        is_anchored=False,
    )
    if max(map(abs, y.domain)) >= _SHORT_FROM:
        y = replace(y, format=_SHORT_TICKS)
    return Figure(
        "curves",
        label=f"{title}, by percentile of {comparison.state.model}",
        series=series_of(comparison, groups),
        x=Axis(f"Percentile of {comparison.state.model}", (0, 100), PLAIN_TICKS),
        y=y,
        data={"rows": rows, "points": rows, "guide": [], "rules": []},
        height=_HEIGHT,
    )


def _tip(comparison: Comparison, group: int, band: Band) -> str:
    mean = numbers.with_interval((band.mean, band.low, band.high), band_format(band))
    who = f"{numbers.count(band.people)} {sentences.counted(comparison)}"
    return f"{comparison.labels[group]}, percentiles {percentiles_in(band)}: about {mean}, {who}"
