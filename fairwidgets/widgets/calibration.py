"""What a score means in each group."""

import math
from typing import Any

import pandas as pd

from fairwidgets.charts.figure import (
    DIAGONAL,
    Axis,
    Figure,
    Row,
    cutoff_rules,
    score_axis,
    series_of,
)
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.calibration import calibration, calibration_gaps
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = "At the same score, {focus} {were_positive} {ratio} times as often as {reference}."
LEAD_UNDEFINED = "The share who {were_positive}, at each score."
HEIGHT = 260
LABEL = "Outcome rate by score"
TIP = "{group}, score {score}: {rate} of {people}"


class Calibration(ChartView):
    """The outcome rate at each score, by group, and the logistic test of a group term.

    Examples
    --------
    >>> fw.Calibration(audit)
    <Calibration>
    """

    _listing = Listing(
        "Calibration",
        question="Does a score mean the same in each group?",
        tab=Tab.CRITERIA,
        place=2,
        needs=(Need.SCORE, Need.OUTCOME),
    )

    def _lead(self, comparison: Comparison) -> str:
        _, (ratio, _, _) = calibration_gaps(comparison)[comparison.focus]
        if comparison.focus == comparison.reference or math.isnan(ratio):
            return sentences.say(comparison, LEAD_UNDEFINED)
        return sentences.say(comparison, LEAD, ratio=numbers.decimal(ratio))

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return calibration(comparison, None)[["n", "rate", "low", "high"]]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        table = calibration(comparison, None).reset_index().to_dict("records")
        bands = len(table) // len(comparison.groups)
        rows = [
            _point(comparison.labels[group], order, band)
            for group in groups
            for order, band in enumerate(table[group * bands : (group + 1) * bands])
            if band["n"]
        ]
        guide = DIAGONAL if comparison.scale.is_probability else []
        data = {
            "rows": rows,
            "points": rows,
            "guide": guide,
            "rules": cutoff_rules(comparison, groups),
        }
        x = score_axis(comparison, comparison.state.model)
        y = Axis(sentences.capitalised(sentences.outcome_name(comparison, 1)))
        return [Figure("curves", LABEL, series_of(comparison, groups), x, y, data, height=HEIGHT)]


def _point(group: str, order: int, band: dict[Any, Any]) -> Row:
    ends = dict.fromkeys([band["score_low"], band["score_high"]])
    score = " to ".join(numbers.rounded_to(4 if len(ends) > 1 else 15, end) for end in ends)
    rate = numbers.with_interval((band["rate"], band["low"], band["high"]), numbers.percent)
    tip = TIP.format(group=group, score=score, rate=rate, people=numbers.count(band["n"]))
    position = {"x": band["score"], "y": band["rate"], "low": band["low"], "high": band["high"]}
    return {"group": group, "order": order, **position, "tip": tip}
