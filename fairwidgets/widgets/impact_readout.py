"""Δ: what the gap in errors comes to under a policy."""

import math

import pandas as pd

from fairwidgets.charts.estimates import EstimateRow, by_stratum, estimates
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, largest, series_of
from fairwidgets.core.arrays import NOISE
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import MARGINS
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.gaps.impact import (
    deltas,
    has_no_range,
    impact,
    mean_penalty,
    penalty_samples,
    policy_range,
)
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = "Among {those}, the expected {stake} for {focus} is {size} for {reference}."
# With no range set, Δ is a gap in chances.
LEAD_IN_POINTS = "Among {those}, being {acted} is {size} for {focus} {than} for {reference}."
IN_POINTS = {
    "above": "{amount} points more likely",
    "below": "{amount} points less likely",
    "equal": "as likely",
}
IN_AMOUNTS = {
    "above": "{amount} higher than",
    "below": "{amount} lower than",
    "equal": "the same as",
}
LEAD_ALONE = "Δ compares two groups, and only one is chosen."
LEAD_UNDEFINED = "Δ is undefined: one of the groups has none of {those}."
LEAD_NO_RANGE = "Δ is undefined: the policy has no range for some of these people."
MEAN_TITLE = "Mean {stake}, {outcome}"


class ImpactReadout(ChartView):
    """Δ under the audit's policy, with its interval and bound, and controls for the policy.

    Examples
    --------
    >>> audit.policy = fw.MinMax(0, 24, unit="months")
    >>> fw.ImpactReadout(audit)
    <ImpactReadout>
    """

    _listing = Listing(
        "Impact",
        question="What does the gap cost people?",
        tab=Tab.WHO,
        place=2,
        needs=(Need.OUTCOME, Need.ERRORS),
    )

    def _lead(self, comparison: Comparison) -> str:
        outcome = int(is_benefit(comparison))
        delta = deltas(comparison)[comparison.focus, outcome]
        those = sentences.those_with(comparison, outcome)
        cells = MARGINS[sentences.OUTCOME_NAMES[outcome]]
        if comparison.focus == comparison.reference:
            return LEAD_ALONE
        if math.isnan(delta):
            has_both = comparison.counts.people.total(cells)[comparison.pair].all()
            return LEAD_NO_RANGE if has_both else LEAD_UNDEFINED.format(those=those)
        digits, in_points = rounding.delta_digits(comparison, outcome), has_no_range(comparison)
        is_even = abs(delta) <= NOISE
        side = "equal" if is_even else "above" if delta > 0 else "below"
        size = (IN_POINTS if in_points else IN_AMOUNTS)[side]
        amount = digits.size(abs(delta)) + sentences.unit_suffix(comparison)
        blanks = {
            "those": those,
            "size": size.format(amount=amount),
            "than": "as" if is_even else "than",
        }
        lead = sentences.say(comparison, LEAD_IN_POINTS if in_points else LEAD, **blanks)
        return sentences.of_pair(comparison, lead, [cells])

    def _split_by(self, comparison: Comparison) -> str | None:
        return _ranges_follow(comparison)

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return comparison.table(impact, _ranges_follow(comparison))

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        by = _ranges_follow(comparison)
        if by is None:
            return [_deltas(comparison, groups, outcome) for outcome in (0, 1)]
        return [_means(comparison, groups, by, outcome) for outcome in (0, 1)]


def _ranges_follow(comparison: Comparison) -> str | None:
    policy = comparison.state.policy
    return None if isinstance(policy, ScoreFunction) else policy.by


def _means(comparison: Comparison, groups: list[int], by: str, outcome: int) -> Figure:
    """The paper's Figure 4."""
    strata = {}
    for label, stratum in comparison.labelled_strata(by).items():
        samples, confidence = penalty_samples(stratum), comparison.state.confidence
        strata[label] = [mean_penalty(samples[group][outcome], confidence) for group in groups]
    title = sentences.say(
        comparison, MEAN_TITLE, outcome=sentences.outcome_name(comparison, outcome)
    )
    axis = Axis(title, policy_range(comparison), PLAIN_TICKS)
    form = rounding.amount_format(comparison)
    return by_stratum(by, strata, series_of(comparison, groups), axis, form, has_key=outcome == 0)


def _deltas(comparison: Comparison, groups: list[int], outcome: int) -> Figure:
    """The live view shows these as cards."""
    found = impact(comparison).xs(outcome, level="outcome")[["delta", "low", "high"]].to_numpy()
    others = [group for group in groups if group != comparison.reference]
    rows = [
        EstimateRow(series.label, series, found[group])
        for group, series in zip(others, series_of(comparison, others), strict=True)
    ]
    reach = 1.1 * largest(abs(found).ravel(), 0) or 1
    title = (
        f"Δ{sentences.unit_suffix(comparison)} against {comparison.labels[comparison.reference]}, "
        f"{sentences.outcome_name(comparison, outcome)}"
    )
    form = numbers.signed(rounding.amount_digits(comparison).size)
    return estimates(rows, Axis(title, (-reach, reach), PLAIN_TICKS), form, centre=0)
