"""The tables of a view of an amount, each with its figures in full and as a reader sees them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.results.amounts.by_percentile import Band
from fairwidgets.core.results.amounts.gaps import AmountGaps
from fairwidgets.text import amount_words, numbers, sentences
from fairwidgets.text.estimated import words


class Table(NamedTuple):
    values: pd.DataFrame
    texts: pd.DataFrame
    # The first columns, which say whose row it is.
    keys: list[str]

    def for_snapshot(self, comparison: Comparison) -> pd.DataFrame:
        small = sentences.small_names(comparison)
        names = [small.get(label, label) for label in self.texts["Group"]]
        return self.texts.assign(Group=names).set_index(self.keys)


class _Cell(NamedTuple):
    value: float | str
    text: str


_Row = dict[str, _Cell]


def _table(rows: Sequence[_Row], keys: list[str]) -> Table:
    values = [{heading: cell.value for heading, cell in row.items()} for row in rows]
    texts = [{heading: cell.text for heading, cell in row.items()} for row in rows]
    if not rows:
        return Table(pd.DataFrame(columns=keys), pd.DataFrame(columns=keys), keys)
    return Table(pd.DataFrame(values), pd.DataFrame(texts), keys)


def _word(text: str) -> _Cell:
    return _Cell(text, text)


def _number(value: float, form: numbers.Format) -> _Cell:
    return _Cell(float(value), form(float(value)))


def _estimate(heading: str, estimate: Floats, form: numbers.Format) -> _Row:
    headings = [heading, f"{heading} low", f"{heading} high"]
    return {name: _number(value, form) for name, value in zip(headings, estimate, strict=True)}


def _who(comparison: Comparison, group: int, gaps: AmountGaps) -> _Row:
    people = _number(gaps.people[group], sentences.count_format(comparison))
    if not people.value and (gaps.withheld[group] or comparison.is_withheld(group)):
        people = _word(NOT_SHOWN)
    return {"Group": _word(comparison.labels[group]), _count_heading(comparison): people}


def _count_heading(comparison: Comparison) -> str:
    return sentences.capitalised(sentences.counted(comparison))


def _gap(gaps: AmountGaps, group: int, digits: numbers.Digits) -> _Row:
    in_unit = _estimate("Gap", floats(gaps.gap.take(group)), numbers.signed(digits.size))
    form = numbers.signed(amount_words.in_deviations.size)
    return in_unit | {"In standard deviations": _number(gaps.standardized[group], form)}


def of_groups(comparison: Comparison, by_title: Mapping[str, AmountGaps]) -> Table:
    """A row for each group, with each of these means. The gap is that in the first."""
    (title, main), *others = by_title.items()
    digits, rows = amount_words.digits_of(main), []
    for group in comparison.ranked:
        row = _who(comparison, group, main) | _estimate(
            title, floats(main.mean.take(group)), digits.value
        )
        row |= _gap(main, group, digits)
        for heading, gaps in others:
            row |= _estimate(
                heading, floats(gaps.mean.take(group)), amount_words.digits_of(gaps).value
            )
        rows.append(row)
    return _table(rows, ["Group"])


def of_estimated_groups(comparison: Comparison, gaps: AmountGaps) -> Table:
    """A row for each group, with both estimates of its mean and of its gap, and the gap's span."""
    digits, rows = amount_words.digits_of(gaps), []
    as_gap = numbers.signed(digits.size)
    for group in comparison.ranked:
        mean, gap = words.two_means(gaps, "own", group), words.two_means(gaps, "gap", group)
        figures = {
            "Mean by weighting": _number(mean.weighted, digits.value),
            "Mean by regression": _number(mean.linear, digits.value),
            "Gap by weighting": _number(gap.weighted, as_gap),
            "Gap by regression": _number(gap.linear, as_gap),
            "Span from": _number(gap.low, as_gap),
            "Span to": _number(gap.high, as_gap),
        }
        rows.append(_who(comparison, group, gaps) | figures)
    return _table(rows, ["Group"])


def of_strata(
    comparison: Comparison,
    name: str,
    by: str,
    strata: Mapping[str, AmountGaps],
    digits: numbers.Digits,
) -> Table:
    title, heading = amount_words.title(comparison, name, "mean"), f"Within {by}"
    within = comparison.labelled_strata(by)
    rows = [
        {heading: _word(label)}
        | _who(within[label], group, gaps)
        | _estimate(title, floats(gaps.mean.take(group)), digits.value)
        | _gap(gaps, group, digits)
        for label, gaps in strata.items()
        for group in comparison.ranked
    ]
    return _table(rows, [heading, "Group"])


def band_format(band: Band) -> numbers.Format:
    """With no more digits than its rounding has left."""
    if not band.step:
        return lambda value: numbers.DASH if math.isnan(value) else numbers.plain(value)
    return numbers.fixed(max(-math.floor(math.log10(band.step)), 0))


def percentiles_in(band: Band) -> str:
    return f"{band.start:g} to {band.end:g}"


def of_bands(comparison: Comparison, name: str, bands: Sequence[Sequence[Band]]) -> Table:
    title = amount_words.title(comparison, name, "mean")
    rows = [
        {
            "Group": _word(comparison.labels[group]),
            "Percentiles": _word(percentiles_in(band)),
            _count_heading(comparison): _number(band.people, numbers.count),
            **_estimate(title, floats([band.mean, band.low, band.high]), band_format(band)),
            "Rounded to the nearest": _number(band.step, band_format(band)),
        }
        for group in comparison.ranked
        for band in bands[group]
    ]
    return _table(rows, ["Group", "Percentiles"])
