"""What a score means in each group."""

import math
from typing import Any

import pandas as pd

from fairwidgets.charts.figure import (
    Axis,
    Figure,
    Row,
    cutoff_rules,
    fitted,
    score_axis,
    series_of,
)
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import MARGINS
from fairwidgets.core.results.calibration.by_band import calibration
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.text import numbers, rounding, sentences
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
            comparison, wording, ratio=rounding.ratio_format(comparison)(gap.ratio)
        )
        lead = sentences.of_pair(comparison, lead, [MARGINS["positive"]])
        verdict = sentences.GAP_VERDICTS[gap.verdict]
        return sentences.joined(lead, verdict, sentences.score_is_off(comparison))

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        table = calibration(comparison, None)
        if comparison.scale.band_levels is None:
            # The result's index is each band's midpoint, and in a long tail nobody is near that.
            bands = table.iloc[: len(comparison.scale.bands) - 1].to_dict("records")
            table = table.set_axis(comparison.index(score=list(map(_scores_in, bands))))
        return table[["n", "mean_score", "rate", "low", "high"]]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        table = calibration(comparison, None).reset_index().to_dict("records")
        bands = len(table) // len(comparison.groups)
        rows = [
            _point(comparison.labels[group], order, band)
            for group in groups
            for order, band in enumerate(table[group * bands : (group + 1) * bands])
            if band["n"]
        ]
        x = score_axis(comparison, comparison.state.model)
        heights = [row["y"] for row in rows]
        guide = []
        if comparison.scale.is_probability:
            # On an axis by percentile, the line of equal score and rate bends at each edge.
            guide = [{"x": score, "y": score} for score in x.domain]
            heights += comparison.scale.bands[1:-1].tolist()
        y = fitted(
            Axis(sentences.capitalised(sentences.outcome_name(comparison, 1))),
            heights,
            ends=(row[end] for row in rows for end in ("low", "high")),
        )
        data = {
            "rows": rows,
            "points": rows,
            "guide": guide,
            "rules": cutoff_rules(comparison, groups),
        }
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


def _scores_in(band: dict[Any, Any]) -> str:
    ends = dict.fromkeys([band["score_low"], band["score_high"]])
    return " to ".join(numbers.rounded_to(4 if len(ends) > 1 else 15, end) for end in ends)


def _point(group: str, order: int, band: dict[Any, Any]) -> Row:
    score = _scores_in(band)
    rate = numbers.with_interval((band["rate"], band["low"], band["high"]), numbers.fine_share)
    tip = TIP.format(group=group, score=score, rate=rate, people=numbers.count(band["n"]))
    position = {
        "x": band["mean_score"],
        "y": band["rate"],
        "low": band["low"],
        "high": band["high"],
    }
    return {"group": group, "order": order, **position, "tip": tip}
