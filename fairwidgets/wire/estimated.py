"""What the views of gaps and of adverse impact show of estimated groups. The page only draws."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from fairwidgets.charts.estimates import VERDICT_SIGNS
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, metric_axis, series_of
from fairwidgets.charts.spans import SpanRow, spans
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import UNBOUNDED
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.core.results.gaps.disparities import CORRECTIONS, disparities
from fairwidgets.core.results.selection.adverse_impact import (
    BENCHMARKS,
    FOUR_FIFTHS,
    benefit,
    group_table,
)
from fairwidgets.core.schema import FLAG, NUMBER, TEXT, Json, among, many, nullable, record
from fairwidgets.text import numbers, rounding, selection, sentences
from fairwidgets.text.estimated import words
from fairwidgets.text.estimated.selection import benchmark_of, under_the_rule
from fairwidgets.text.estimated.words import Both
from fairwidgets.text.tables import with_formats
from fairwidgets.wire.drawn import FIGURE, TABLE, sent_figure, sent_table

MODES = ("ratio", "difference", "value")
_MOST_ROWS = 20
_TITLES = {
    "ratio": sentences.RATIO_TITLE,
    "difference": sentences.DIFFERENCE_TITLE,
    "value": "{metric}",
}
_SELECTION_TITLE = "Share {selected}, over {benchmark}"
_OF_VERDICTS = "A ratio of {tolerance} is tolerated: ✓ is within that, ✕ outside, and ? unsettled."
_OF_LINE = "The upright line is at four fifths. These are figures, not legal advice."
_ONLY_FIRST = "Only {shown} of the {count} groups are drawn. The table has all."
_STANDINGS = {True: "below 4/5", False: ""}

_PAIR = {"focus": many(TEXT), "favorable": FLAG}
GAP_ARGUMENTS = _PAIR | {
    "metric": TEXT,
    "tolerance": NUMBER,
    "mode": among(*MODES),
    "correction": nullable(among(*CORRECTIONS)),
}
SELECTION_ARGUMENTS = _PAIR | {"against": among(*BENCHMARKS)}
ANSWER = record({"headline": TEXT, "detail": TEXT, "figure": FIGURE, "key": TEXT, "table": TABLE})


class Drawn(NamedTuple):
    headline: str
    detail: str
    figure: Figure
    # How to read the figure.
    key: str
    # A row for each group: the figures in full, and as a reader sees them.
    values: pd.DataFrame
    texts: pd.DataFrame

    @property
    def lead(self) -> str:
        return sentences.joined(self.headline, self.detail)

    @property
    def table(self) -> pd.DataFrame:
        return self.texts.set_index("Group")


def of_gaps(comparison: Comparison, mode: str, correction: str | None) -> Drawn:
    """The rate on show, in each group against the reference."""
    metric = comparison.study.metrics[shown_rate(comparison)]
    table = disparities(comparison, metric.name, correction=correction).reset_index(drop=True)
    digits, tolerance = rounding.metric_digits(comparison, metric.name), comparison.state.tolerance
    form = {
        "ratio": rounding.ratio_format(comparison),
        "difference": numbers.signed(digits.size),
        "value": digits.value,
    }[mode]
    low, high = ("low", "high") if mode == "value" else (f"{mode}_low", f"{mode}_high")
    figures = table[[mode, f"{mode}_linear", low, high]]
    remarks = [VERDICT_SIGNS[verdict] for verdict in table["verdict"]]
    rows = _rows(comparison, comparison.ranked, figures, remarks)

    title = _TITLES[mode].format(metric=metric.title, group=comparison.labels[comparison.reference])
    of_verdicts = _OF_VERDICTS.format(tolerance=numbers.tolerance_range(tolerance))
    if mode == "ratio":
        axis = Axis(title, (0, math.inf), PLAIN_TICKS)
        figure = spans(rows, axis, form, centre=1, band=(tolerance, 1 / tolerance))
    elif mode == "difference":  # No band: each estimate of the reference would give another.
        figure = spans(rows, Axis(title, UNBOUNDED, f"+{metric_axis(metric).format}"), form, 0)
    else:
        figure = spans(rows, metric_axis(metric), form, centre=math.nan)

    columns = _both("Rate", table[["value", "value_linear"]], digits.value)
    columns |= _both("Rate" if mode == "value" else mode.capitalize(), figures, form)
    columns["p (Holm)" if correction == "holm" else "p"] = table["p_value"], numbers.p_value
    verdicts = table["note"].where(table["note"] != "", table["verdict"])
    return Drawn(
        sentences.metric_lead(comparison, metric.name),
        _on_the_gap(comparison, table, digits),
        figure,
        sentences.joined(words.key(comparison), of_verdicts, _left_undrawn(comparison.ranked)),
        *_tables(comparison, columns, Verdict=verdicts),
    )


def _on_the_gap(comparison: Comparison, table: pd.DataFrame, digits: numbers.Digits) -> str:
    focus = table.iloc[comparison.focus]
    has_gap = comparison.focus != comparison.reference and not math.isnan(focus["difference"])
    if not has_gap:
        return ""
    return sentences.joined(
        words.two_gaps(focus["difference"], focus["difference_linear"], digits.size, " points"),
        words.VERDICTS[focus["verdict"]] if pd.notna(focus["difference_linear"]) else "",
        words.vagueness(comparison, comparison.ranked),
    )


def of_selection(comparison: Comparison, against: str) -> Drawn:
    """The share of each group that gets the favourable decision, over the benchmark's."""
    table = group_table(comparison, against).reset_index(drop=True)
    form, top = numbers.ratio_format(FOUR_FIFTHS), benchmark_of(table)
    figures = table[["impact_ratio", "impact_ratio_linear", "ratio_low", "ratio_high"]]
    standings = [
        against if group == top else _STANDINGS[is_below]
        for group, is_below in enumerate(table["below_four_fifths"].fillna(False))
    ]
    rated = [group for group in comparison.ranked if pd.notna(table["impact_ratio"][group])]
    benchmark = selection.BENCHMARK_NAMES[against]
    title = _SELECTION_TITLE.format(selected=benefit(comparison), benchmark=benchmark)
    rows = _rows(comparison, rated or comparison.ranked, figures, standings)
    figure = spans(rows, Axis(title, (0, math.inf), PLAIN_TICKS), form, centre=FOUR_FIFTHS)

    columns = {"Expected people": (table["n"], numbers.expected_count)}
    columns |= _both("Ratio", figures, form)
    columns["p"] = table["p_value"], numbers.p_value
    notes = table["note"].where(table["note"] != "", pd.Series(standings))
    return Drawn(
        sentences.metric_lead(comparison, "selection_rate"),
        sentences.joined(
            under_the_rule(comparison, table, benchmark), words.vagueness(comparison, rated)
        ),
        figure,
        sentences.joined(words.key(comparison), _OF_LINE, _left_undrawn(rated)),
        *_tables(comparison, columns, Note=notes),
    )


def _rows(
    comparison: Comparison, groups: list[int], figures: pd.DataFrame, remarks: Sequence[str]
) -> list[SpanRow]:
    """The columns of `figures` are the fields of `Both`."""
    shown = groups[:_MOST_ROWS]
    return [
        SpanRow(series, Both(*figures.iloc[group]), remarks[group])
        for group, series in zip(shown, series_of(comparison, shown), strict=True)
    ]


def _left_undrawn(groups: list[int]) -> str:
    is_cut = len(groups) > _MOST_ROWS
    return _ONLY_FIRST.format(shown=_MOST_ROWS, count=len(groups)) if is_cut else ""


# By heading, a column's figures and how to write them.
_Columns = dict[str, tuple["pd.Series[float]", numbers.Format]]


def _both(name: str, figures: pd.DataFrame, form: numbers.Format) -> _Columns:
    """The columns of `figures` are the two estimates, and then any ends of their span."""
    headings = [f"{name} by weighting", f"{name} by regression", "Span from", "Span to"]
    return {
        heading: (figures[column], form) for heading, column in zip(headings, figures, strict=False)
    }


def _tables(
    comparison: Comparison, columns: _Columns, **last: "pd.Series[str]"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    figures = {heading: column for heading, (column, _) in columns.items()}
    values = pd.DataFrame({"Group": comparison.labels, **figures, **last}).iloc[comparison.ranked]
    return values, with_formats(values, {heading: form for heading, (_, form) in columns.items()})


def _sent(drawn: Drawn) -> list[Json]:
    row = {
        "headline": drawn.headline,
        "detail": drawn.detail,
        "figure": sent_figure(drawn.figure),
        "key": drawn.key,
        "table": sent_table(drawn.values, drawn.texts),
    }
    return [row]


def gap_rows(
    _: Coordinator,
    comparison: Comparison,
    focus: list[str],
    favorable: bool,
    metric: str,
    tolerance: float,
    mode: str,
    correction: str | None,
) -> list[Json]:
    comparison = comparison.at(
        focus=comparison.grouping.find_labels(focus),
        favorable=favorable,
        metric=comparison.study.metric(metric).name,
        tolerance=tolerance,
    )
    return _sent(of_gaps(comparison, mode, correction))


def selection_rows(
    _: Coordinator, comparison: Comparison, focus: list[str], favorable: bool, against: str
) -> list[Json]:
    comparison = comparison.at(focus=comparison.grouping.find_labels(focus), favorable=favorable)
    return _sent(of_selection(comparison, against))


def correction_of(choices: Json) -> str | None:
    if choices.get("simultaneous"):
        return "simultaneous"
    return "holm" if choices.get("holm") else None


def asked_with(shown: Comparison, choices: Json) -> list[tuple[str, Json]]:
    """What the two views ask with these choices made."""
    if not (shown.is_estimated and shown.study.has_decision):
        return []
    pair = {
        "focus": shown.grouping.labels(shown.groups[shown.focus]),
        "favorable": shown.state.favorable,
    }
    of_gap = {
        "metric": shown_rate(shown),
        "tolerance": shown.state.tolerance,
        "mode": choices.get("mode", MODES[0]),
        "correction": correction_of(choices),
    }
    of_benchmark = {"against": choices.get("against", BENCHMARKS[0])}
    return [("estimated_gaps", pair | of_gap), ("estimated_selection", pair | of_benchmark)]


def usually_asked(shown: Comparison) -> list[tuple[str, Json]]:
    """What a report's reader is one click away from: another focus, usual rate or option."""
    rates = [name for name in ("selection_rate", "fpr", "fnr", "ppv") if shown.study.can_know(name)]
    others = [shown.at(focus=shown.groups[group]) for group in shown.others]
    others += [shown.at(metric=name) for name in rates]
    asked = [each for other in others for each in asked_with(other, {})]
    choices: list[Json] = [{"mode": mode} for mode in MODES]
    for choice in [*choices, {"against": "reference"}, {"simultaneous": True}]:
        asked += asked_with(shown, choice)
    return asked
