"""What a score means in each group."""

import math
from dataclasses import replace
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
from fairwidgets.core.metrics import MARGINS
from fairwidgets.core.results.calibration.by_band import calibration
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = "At the same score, {focus} {were_positive} {ratio} times as often as {reference}."
LEAD_UNEVEN = (
    "At the same score, {focus} {were_positive} {ratio} times as often as {reference} on average, "
    "but the ratio changes along the score."
)
LEAD_UNDEFINED = "The share who {were_positive}, at each score."
LEAD_TOO_FEW = "There are too few to tell: {count} of {people} in {group} {were_positive}."
# With fewer who have the outcome in either group, no ratio is given.
FEWEST_WITH_OUTCOME = 5
HEIGHT = 260
# Very rare or very common outcomes would crowd into a corner of axes that run to 1.
ZOOM_UNDER = 0.55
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
        if too_few := _too_few(comparison):
            return sentences.joined(too_few, sentences.score_is_off(comparison))
        gap = calibration_gap(comparison, comparison.focus)
        if comparison.focus == comparison.reference or math.isnan(gap.ratio):
            return sentences.joined(
                sentences.say(comparison, LEAD_UNDEFINED), sentences.score_is_off(comparison)
            )
        wording = LEAD_UNEVEN if gap.is_uneven else LEAD
        lead = sentences.say(
            comparison, wording, ratio=sentences.ratio_format(comparison)(gap.ratio)
        )
        lead = sentences.of_pair(comparison, lead, [MARGINS["positive"]])
        verdict = sentences.GAP_VERDICTS[gap.verdict]
        return sentences.joined(lead, verdict, sentences.score_is_off(comparison))

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return calibration(comparison, None)[["n", "mean_score", "rate", "low", "high"]]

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
        places = [row[end] for row in rows for end in ("x", "low", "high")]
        ends = (
            math.floor(10 * min(places, default=0)) / 10,
            math.ceil(10 * max(places, default=1)) / 10,
        )
        if comparison.scale.is_probability and 0 < ends[1] - ends[0] < ZOOM_UNDER:
            x, y = replace(x, domain=ends), replace(y, domain=ends)
        return [Figure("curves", LABEL, series_of(comparison, groups), x, y, data, height=HEIGHT)]


def _too_few(comparison: Comparison) -> str:
    if comparison.focus == comparison.reference:
        return ""
    for group in comparison.pair:
        people = comparison.counts.people[group]
        count, known = float(people.positives), float(people.positives + people.negatives)
        if known and count < FEWEST_WITH_OUTCOME:
            figures = {"count": numbers.count(count), "people": numbers.count(known)}
            return sentences.say(
                comparison, LEAD_TOO_FEW, group=comparison.labels[group], **figures
            )
    return ""


def _point(group: str, order: int, band: dict[Any, Any]) -> Row:
    ends = dict.fromkeys([band["score_low"], band["score_high"]])
    score = " to ".join(numbers.rounded_to(4 if len(ends) > 1 else 15, end) for end in ends)
    rate = numbers.with_interval((band["rate"], band["low"], band["high"]), numbers.fine_share)
    tip = TIP.format(group=group, score=score, rate=rate, people=numbers.count(band["n"]))
    position = {
        "x": band["mean_score"],
        "y": band["rate"],
        "low": band["low"],
        "high": band["high"],
    }
    return {"group": group, "order": order, **position, "tip": tip}
