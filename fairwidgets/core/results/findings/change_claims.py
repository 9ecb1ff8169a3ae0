"""Claims that a group's gap to the reference has changed over time."""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.findings.claim import (
    Claim,
    Pairs,
    Quantity,
    distance_from_zero,
    rate_claims,
    rates_of,
)
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit, worse_sign
from fairwidgets.core.results.over_time.changes import History, Series, histories, shift_of
from fairwidgets.core.stats.intervals import shared_confidence


class Change(NamedTuple):
    """What a claim on a change was taken from. Its figures are all of `who` less `against`."""

    comparison: Comparison
    group: int
    # Whether the claim's `who` is the reference.
    is_reversed: bool
    whole: Series
    before: Series
    after: Series
    shift: Quantity


def followed_rates(comparison: Comparison) -> list[Metric]:
    """The error that hurts the person, and selection, which need not wait for outcomes."""
    names = dict.fromkeys([harm_metric(comparison), "selection_rate"])
    return [comparison.study.metrics[name] for name in names]


def change_claims(comparison: Comparison, confidence: float) -> list[Claim]:
    """Only for the changes that stand out, since no other has a date."""
    rates = followed_rates(comparison)
    level = shared_confidence(confidence, len(rates))
    return [claim for rate in rates for claim in latest_changes(comparison, rate, level)]


def latest_changes(comparison: Comparison, metric: Metric, confidence: float) -> list[Claim]:
    found = histories(comparison, metric, confidence)
    return [_claim(comparison, group, found[group]) for group in found if found[group].changes]


def change_of(claim: Claim) -> Change:
    assert isinstance(claim.basis, Change)
    return claim.basis


def _claim_on(comparison: Comparison, group: int, stretch: Series, z: float) -> Claim:
    """The gap over some periods, as a claim about the side that is worse off in them."""
    groups = group_conditions(comparison)
    worse, better = groups[group], groups[comparison.reference]
    own, base = stretch.pooled()
    sign = worse_sign(comparison.at(favorable=is_benefit(comparison)), stretch.metric.name)
    if sign * _gap(stretch) < 0:
        worse, better, own, base = better, worse, base, own
    first, second = (rates_of(stretch.metric, each[np.newaxis], z) for each in (own, base))
    # As for a benefit, so that the claim is about the rate itself, and never about its opposite.
    [claim] = rate_claims(
        comparison.at(favorable=True),
        kind="change",
        metric=stretch.metric.name,
        pairs=Pairs(who=[worse], against=[better], own=first, other=second),
    )
    return claim


def _claim(comparison: Comparison, group: int, history: History) -> Claim:
    """It is about the gap since the change; or before it, if the change made it smaller."""
    before, after = _around_latest_change(history)
    earlier, later = (_claim_on(comparison, group, each, history.z) for each in (before, after))
    has_turned = later.is_real and later.who != earlier.who
    is_past = abs(later.gap.value) < abs(earlier.gap.value) and not has_turned
    claim = earlier._replace(kind="past_change") if is_past else later

    is_reversed = claim.who != group_conditions(comparison)[group]
    whole = history.series
    if is_reversed:
        whole, before, after = whole.reversed(), before.reversed(), after.reversed()
    moved = shift_of(whole.metric, before.pooled(), after.pooled(), history.z)
    shift = Quantity(*map(float, moved))
    return claim._replace(
        sure_gap=max(claim.sure_gap, distance_from_zero(shift), np.finfo(float).eps.item()),
        basis=Change(comparison, group, is_reversed, whole, before, after, shift),
    )


def _around_latest_change(history: History) -> tuple[Series, Series]:
    """A drift makes several steps in one direction. They count as one change, from the first."""
    stretches = history.stretches
    steps = np.sign(np.diff([_gap(stretch) for stretch in stretches]))
    first = len(steps) - 1
    while first > 0 and steps[first - 1] == steps[-1]:
        first -= 1
    return stretches[first], history.series.take(slice(history.changes[first], None))


def _gap(stretch: Series) -> float:
    own, base = stretch.rates()
    return own - base
