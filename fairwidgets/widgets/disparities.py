"""One metric across the groups."""

import pandas as pd

from fairwidgets.charts.estimates import VERDICT_SIGNS, EstimateRow, estimates, ratio_axis
from fairwidgets.charts.figure import Axis, Figure, metric_axis, series_of
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.gaps.disparities import comparisons, disparities, gap_table
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.widgets.estimating_view import EstimatingView
from fairwidgets.widgets.options import choice, switch, switch_for_known_groups
from fairwidgets.wire import estimated
from fairwidgets.wire.catalogue import Listing, Tab

OF_OTHERS = "Against {base}, {metric} is {parts}."
PART = "{verdict} for {groups}"
MOST_IN_LEAD = 2
ORDER = ("outside", "within", "inconclusive")
DIFFERENCE_DOMAIN = (-1, 1)


class Disparities(EstimatingView):
    """The audit's metric by group, with intervals and the tolerance band.

    `mode` is "ratio", "difference" or "value". `overview=True` shows every metric in one grid, and
    `holm=True` adds p-values with Holm's correction. `simultaneous=True` makes the intervals and
    verdicts hold for all the comparisons at once.

    Examples
    --------
    >>> audit.metric = "ppv"
    >>> fw.Disparities(audit, mode="difference")
    <Disparities>
    """

    _listing = Listing(
        "By group",
        question="How large is each gap?",
        tab=Tab.GAPS,
        place=1,
        works_with_estimated_groups=True,
    )

    mode = choice(*estimated.MODES)
    overview = switch_for_known_groups(may_overlap=True)
    holm = switch()
    simultaneous = switch()

    def _together(self, comparison: Comparison) -> int:
        """The number of comparisons that the intervals allow for."""
        names = list(comparison.study.metrics) if self.overview else [comparison.state.metric]
        return comparisons(comparison, names) if self.simultaneous else 0

    def _estimated(self, comparison: Comparison) -> estimated.Drawn:
        correction = estimated.correction_of(self._option_values())
        return estimated.of_gaps(comparison, self.mode, correction)

    def _lead(self, comparison: Comparison) -> str:
        """The pair in focus and its verdict, and then the verdicts of the other groups."""
        if comparison.is_estimated:
            return self._estimated(comparison).lead
        metric = comparison.metric
        if metric.why_unknowable:
            return sentences.unknowable(metric)
        table = gap_table(comparison, [metric.name], self._together(comparison))
        verdicts = table["verdict"].tolist()
        has_gap = comparison.focus != comparison.reference and pd.notna(
            table["difference"].iloc[comparison.focus]
        )
        others = [group for group in comparison.ranked if group not in comparison.pair]
        names, parts = sentences.marked_labels(comparison), []
        for verdict in ORDER:
            if labels := [names[group] for group in others if verdicts[group] == verdict]:
                groups = sentences.first_few(labels, MOST_IN_LEAD)
                parts.append(PART.format(verdict=sentences.VERDICTS[verdict], groups=groups))
        of_others = OF_OTHERS.format(
            metric=metric.name_in_sentence,
            base=comparison.labels[comparison.reference],
            parts="; ".join(parts),
        )
        return sentences.joined(
            sentences.metric_lead(comparison, metric.name),
            sentences.GAP_VERDICTS[verdicts[comparison.focus]] if has_gap else "",
            of_others if parts else "",
        )

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        metrics = None if self.overview else comparison.state.metric
        correction = estimated.correction_of(self._option_values())
        table = disparities(comparison, metrics, correction=correction)
        return table[
            ["value", "difference", "ratio", "ratio_low", "ratio_high", "p_value", "verdict"]
        ]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        if comparison.is_estimated:
            return [self._estimated(comparison).figure]
        metrics = comparison.study.metrics.values() if self.overview else [comparison.metric]
        together = self._together(comparison)
        return [_figure(comparison, groups, metric, self.mode, together) for metric in metrics]


def _figure(
    comparison: Comparison, groups: list[int], metric: Metric, mode: str, together: int
) -> Figure:
    table = gap_table(comparison, [metric.name], together)
    prefix = "" if mode == "value" else f"{mode}_"
    digits = rounding.metric_digits(comparison, metric.name)
    tolerance, base = comparison.state.tolerance, table["value"].iloc[comparison.reference]
    found = table[[mode, f"{prefix}low", f"{prefix}high"]].to_numpy().tolist()
    rows = [
        EstimateRow(series.label, series, found[group], VERDICT_SIGNS[table["verdict"].iloc[group]])
        for group, series in zip(groups, series_of(comparison, groups), strict=True)
    ]
    names = {"metric": metric.title, "group": comparison.labels[comparison.reference]}
    if mode == "ratio":
        axis = ratio_axis(sentences.RATIO_TITLE.format(**names))
        return estimates(
            rows, axis, rounding.ratio_format(comparison), 1, (tolerance, 1 / tolerance)
        )
    low, high = base * tolerance, base / tolerance
    if mode == "value":
        return estimates(rows, metric_axis(metric), digits.value, base, (low, high))
    axis = Axis(
        sentences.DIFFERENCE_TITLE.format(**names),
        DIFFERENCE_DOMAIN if metric.is_bounded else metric.domain,
        f"+{metric_axis(metric).format}",
    )
    form = numbers.signed(digits.size if metric.is_rate else digits.value)
    return estimates(rows, axis, form, 0, (low - base, high - base))
