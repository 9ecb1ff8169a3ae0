"""How far a gap depends on the recorded outcomes being right."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from fairwidgets.charts.estimates import EstimateRow, estimates
from fairwidgets.charts.figure import Figure, metric_axis, series_of
from fairwidgets.core import schema
from fairwidgets.core.arrays import NOISE
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import number
from fairwidgets.core.metrics import METRICS, Metric
from fairwidgets.core.read_only import ReadOnlyDict
from fairwidgets.core.results.explanations.label_bias import AFFECTED, label_bias
from fairwidgets.core.results.gaps.direction import metric_among
from fairwidgets.core.state.group_kinds import LABELS
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = (
    "The {metric} gap of {gap} points could vanish if up to {share} of {those_negative} were "
    "wrongly recorded."
)
LEAD_SURVIVES = (
    "The {metric} gap of {gap} points would survive any share of wrong labels among "
    "{those_negative}."
)
LEAD_UNDEFINED = "There is no gap here that is large enough to put to the test."
RECORDED, ADJUSTED = "{group}, recorded", "{group}, adjusted"


def _shares(view: View, name: str, hidden: Any) -> Any:
    if not isinstance(hidden, Mapping):
        return number(name, hidden, 0, 0.99)
    grouping = view._coordinator.comparison.grouping
    return ReadOnlyDict(
        (grouping.key(grouping.find(group)), number(name, share, 0, 0.99))
        for group, share in hidden.items()
    )


def _shares_to_json(hidden: Any, view: View) -> Any:
    if not isinstance(hidden, Mapping):
        return hidden
    grouping = view._coordinator.comparison.grouping
    known = {grouping.key(codes): grouping.labels(codes) for codes in grouping.buckets}
    return [[known[group], share] for group, share in hidden.items() if group in known]


def _shares_from_json(hidden: Any, view: View) -> Any:
    if not isinstance(hidden, list):
        return hidden
    grouping = view._coordinator.comparison.grouping
    return {grouping.key(grouping.find_labels(labels)): share for labels, share in hidden}


_SHARES = schema.either(schema.NUMBER, schema.many(schema.row(LABELS, schema.NUMBER)))


class LabelBias(ChartView):
    """The rates if some recorded negatives were really positive.

    `hidden` is that share: one number, or a dict by group.

    Examples
    --------
    >>> fw.LabelBias(audit, hidden={"Caucasian": 0.2, "African-American": 0.1})
    <LabelBias>
    """

    _listing = Listing(
        "Label bias",
        question="What if the recorded outcomes are wrong?",
        tab=Tab.LABELS,
        place=1,
        needs=(Need.OUTCOME, Need.ERRORS),
    )

    hidden = Option(0.1, _SHARES, _shares, to_json=_shares_to_json, from_json=_shares_from_json)

    def _lead(self, comparison: Comparison) -> str:
        metric = _affected_metric(comparison)
        found = self._table(comparison).xs(metric.name, level="metric").iloc[comparison.focus]
        digits = rounding.metric_digits(comparison, metric.name)
        values = comparison.values(metric.name)
        gap = abs(values[comparison.focus] - values[comparison.reference])
        if not gap > NOISE:
            return LEAD_UNDEFINED
        lead = sentences.say(
            comparison,
            LEAD_SURVIVES if math.isnan(found["vanishes_at"]) else LEAD,
            metric=metric.name_in_sentence,
            gap=digits.size(gap),
            share=numbers.fine_share(found["vanishes_at"]),
        )
        return sentences.of_pair(comparison, lead, metric.rests_on)

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        # Through JSON, to leave out the groups of a grouping that is no longer in force.
        return label_bias(comparison, _shares_from_json(_shares_to_json(self.hidden, self), self))

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        metric, rows = _affected_metric(comparison), []
        table = self._table(comparison).xs(metric.name, level="metric")
        for group, series in zip(groups, series_of(comparison, groups), strict=True):
            recorded, *adjusted = table.iloc[group][["observed", "corrected", "low", "high"]]
            rows += [
                EstimateRow(
                    RECORDED.format(group=series.label), series, (recorded, math.nan, math.nan)
                ),
                EstimateRow(ADJUSTED.format(group=series.label), series, adjusted),
            ]
        return [
            estimates(
                rows, metric_axis(metric), rounding.metric_digits(comparison, metric.name).value
            )
        ]


def _affected_metric(comparison: Comparison) -> Metric:
    return METRICS[metric_among(comparison, AFFECTED)]
