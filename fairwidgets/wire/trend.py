"""All that the view of a trend shows: its sentences, charts and tables. The page only draws."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import Figure
from fairwidgets.charts.over_time import gaps_by_period
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.direction import is_benefit, shown_rate
from fairwidgets.core.results.over_time.series import must_wait, timeline_of
from fairwidgets.core.results.over_time.trend import Trend, trend_of
from fairwidgets.core.schema import COUNT, FLAG, NUMBER, TEXT, Json, many, record
from fairwidgets.text import numbers, rounding
from fairwidgets.text.over_time import lead, periods, tables
from fairwidgets.wire.drawn import FIGURE, TABLE, sent_figure, sent_table

# Besides the focus, only so many groups get a chart.
MOST_OTHERS = 4
_SMALL_HEIGHT = 120
_CARD = record({"rank": COUNT, "name": TEXT, "rate": TEXT, "table": TABLE})
_PERIOD = record({"label": TEXT, "name": TEXT, "sentence": TEXT, "cards": many(_CARD)})
ARGUMENTS = {"focus": many(TEXT), "metric": TEXT, "tolerance": NUMBER, "favorable": FLAG}
ANSWER = record(
    {
        **dict.fromkeys(("headline", "detail", "key"), TEXT),
        "figures": many(FIGURE),
        "table": TABLE,
        "periods": many(_PERIOD),
    }
)


class Drawn(NamedTuple):
    comparison: Comparison
    trend: Trend
    digits: numbers.Digits

    def figures(self, groups: list[int]) -> list[Figure]:
        """The first group's chart, its selection where its errors must wait, and then the rest."""
        comparison = self.comparison
        names = periods.short_names(timeline_of(comparison.study))
        others = [group for group in groups if group != comparison.reference]
        if not names:
            return []
        figures = [
            gaps_by_period(comparison, self.trend, group, names, self.digits) for group in others
        ]
        if others and must_wait(comparison.study, self.trend.metric).any():
            selection = drawn(comparison, "selection_rate")
            figures.insert(
                1, gaps_by_period(comparison, selection.trend, others[0], names, selection.digits)
            )
        return [*figures[:1], *(replace(each, height=_SMALL_HEIGHT) for each in figures[1:])]

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return tables.by_group_and_period(self.comparison, self.trend, self.digits)


def drawn(comparison: Comparison, metric: str) -> Drawn:
    trend = trend_of(comparison, comparison.study.metrics[metric])
    return Drawn(comparison, trend, rounding.metric_digits(comparison, metric))


def answer_rows(
    _: Coordinator,
    comparison: Comparison,
    focus: list[str],
    metric: str,
    tolerance: float,
    favorable: bool,
) -> list[Json]:
    """One row. It has the pair's tables for every period, so that a click needs no kernel."""
    comparison = comparison.at(
        focus=comparison.grouping.find_labels(focus),
        metric=comparison.study.metric(metric).name,
        tolerance=tolerance,
        favorable=favorable,
    )
    shown = drawn(comparison, shown_rate(comparison))
    groups = [group for group in comparison.ranked if group != comparison.reference]
    charted = groups[: 1 + MOST_OTHERS]
    has_values = bool(np.isfinite(shown.trend.gaps["value"]).any())
    row = {
        **lead.lead(comparison, shown.trend)._asdict(),
        "key": lead.key(comparison, shown.trend, charted) if has_values and groups else "",
        "figures": list(map(sent_figure, shown.figures(charted))) if has_values else [],
        "table": sent_table(*shown.tables()),
        "periods": _periods(shown),
    }
    return [row]


def _periods(shown: Drawn) -> list[Json]:
    comparison = shown.comparison
    timeline = timeline_of(comparison.study)
    waits = must_wait(comparison.study, shown.trend.metric)
    selection = drawn(comparison, "selection_rate") if waits.any() else shown
    sent = []
    for period, name in enumerate(periods.short_names(timeline)):
        told = selection if waits[period] else shown
        cards = [
            {
                "rank": comparison.ranks[group],
                "name": comparison.labels[group],
                "rate": tables.rate_in(told.trend, group, period, told.digits),
                "table": sent_table(*tables.counts_in(comparison, group, period)),
            }
            for group in comparison.pair
        ]
        sentence = lead.in_period(comparison, told.trend, period, told.digits, bool(waits[period]))
        label = timeline.periods.labels[period]
        sent.append({"label": label, "name": name, "sentence": sentence, "cards": cards})
    return sent


def arguments_for(shown: Comparison) -> Json:
    """What the view asks."""
    return {
        "focus": shown.grouping.labels(shown.groups[shown.focus]),
        "metric": shown_rate(shown),
        "tolerance": shown.state.tolerance,
        "favorable": is_benefit(shown),
    }


def usual_arguments(shown: Comparison) -> list[Json]:
    """What a report's reader is a click away from: another charted group, or another usual rate."""
    groups = [group for group in shown.ranked if group != shown.reference][: 1 + MOST_OTHERS]
    rates = [name for name in ("selection_rate", "fpr", "fnr") if shown.study.can_know(name)]
    others = [shown.at(focus=shown.groups[group]) for group in groups]
    return [arguments_for(each) for each in (*others, *(shown.at(metric=name) for name in rates))]
