"""The area under the ROC curve, and its interval.

AUC is the chance that a positive scores higher than a negative, a tie counting half. DeLong,
DeLong and Clarke-Pearson (1988) take its variance from each person's *placement*: the share of the
other class that lies below them.
"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide, floats
from fairwidgets.core.counts.cells import ByOutcome
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.stats.effective_size import batch_pulls, effective_size_of_mean
from fairwidgets.core.stats.intervals import Estimate, wilson

# With fewer people in a class, DeLong's variance is too unsteady to rest an interval on.
FEW_FOR_DELONG = 30
# Newcombe's limits have settled after this many rounds.
SCORE_STEPS = 8


class Auc(NamedTuple):
    value: float
    # NaN where it cannot be estimated: one person in a class, or perfect separation.
    variance: float
    # Half the share of tied pairs: the most that counting on a grid can have moved the value.
    grid_error: float
    # Effective sizes.
    negatives: float
    positives: float


def delong(negatives: Distribution, positives: Distribution) -> Auc:
    if not len(negatives.scores) or not len(positives.scores):
        return Auc(math.nan, math.nan, math.nan, math.nan, math.nan)
    under = _entries_under_each_positive(negatives, positives)
    next_negative = negatives.scores.take(under, mode="clip")
    has_ties = (next_negative == positives.scores).any()
    is_unweighted = negatives.per_score is None and positives.per_score is None
    classes_overlap = under[0] < under[-1]
    if is_unweighted and classes_overlap and not has_ties:
        return _without_ties(floats(under), len(negatives.scores))

    of_positives, of_negatives = _placements(negatives, positives, under)
    half_of_ties = 0.0
    if has_ties:
        up_to = negatives.scores.searchsorted(positives.scores, "right")
        positives_with_ties, negatives_without_ties = _placements(negatives, positives, up_to)
        halves = (positives_with_ties - of_positives) / 2
        half_of_ties = float(np.average(halves, weights=positives.weights))
        of_positives = of_positives + halves
        of_negatives = (of_negatives + negatives_without_ties) / 2

    value, variance_of_positives = positives.moments_of(of_positives)
    negative_size = _effective_size(negatives, of_negatives)
    positive_size = _effective_size(positives, of_positives)
    variance = math.nan
    if min(negative_size, positive_size) > 1 + 1e-9:
        variance_of_negatives = negatives.moments_of(of_negatives).variance
        variance = variance_of_negatives / (negative_size - 1)
        variance += variance_of_positives / (positive_size - 1)
    return Auc(
        value=value,
        variance=variance if variance > 1e-24 else math.nan,
        grid_error=half_of_ties,
        negatives=negative_size,
        positives=positive_size,
    )


def _entries_under_each_positive(negatives: Distribution, positives: Distribution) -> Ints:
    """How many of the negatives' entries are strictly lower than each of the positives'."""
    # A stable sort merges two sorted runs in one pass, which beats a search for each score.
    order = np.concatenate([positives.scores, negatives.scores]).argsort(kind="stable")
    places = np.flatnonzero(order < len(positives.scores))
    places -= np.arange(len(places))  # Less the positives that come before.
    return places


def _placements(
    negatives: Distribution, positives: Distribution, under: Ints
) -> tuple[Floats, Floats]:
    """Each positive's share of negatives below, and each negative's share of positives below.

    `under` says how many of the negatives' entries are taken to lie below each positive.
    """
    of_positives = negatives.weight_of_first(under) / negatives.total.weight
    # A positive with k entries below it lies below entry k and all that follow.
    arriving = np.bincount(under, positives.weights, len(negatives.scores) + 1)
    of_negatives = arriving.cumsum(out=arriving)[:-1] / positives.total.weight
    return floats(of_positives), floats(of_negatives)


def _effective_size(part: Distribution, placements: Floats) -> float:
    if part.per_score is None:
        return len(placements)
    return float(effective_size_of_mean(placements, part.per_score))


def _without_ties(under: Floats, negatives: int) -> Auc:
    """The quick way, for one person to each score and no ties between the classes.

    `under` is the number of negatives below each positive, and is overwritten. The variance of the
    negatives' placements follows from it too, so those are never worked out.
    """
    positives = len(under)
    pairs = negatives * positives
    mean_under = float(under.mean())
    value = mean_under / negatives
    if min(negatives, positives) == 1:
        return Auc(value, math.nan, grid_error=0.0, negatives=negatives, positives=positives)

    deviations = np.subtract(under, mean_under, out=under)
    variance_of_positives = np.einsum("i,i", deviations, deviations) / (pairs * negatives)
    # A negative above k positives has the squared count k² = 1 + 3 + ... + (2k - 1). So the
    # positive of rank i adds 2i + 1 to that of every negative above it.
    centred_ranks = np.arange(-(positives - 1) / 2, positives / 2)
    rank_term = 2 * np.einsum("i,i", centred_ranks, deviations) / (pairs * positives)
    variance_of_negatives = value * (1 - value) - rank_term
    variance = variance_of_positives / (positives - 1) + variance_of_negatives / (negatives - 1)
    return Auc(value, float(variance), grid_error=0.0, negatives=negatives, positives=positives)


def auc_pulls(bands: ByOutcome) -> Floats:
    """AUC's `batch_pulls`, from the totals in bands of the score. A band's people are tied."""

    def share_below(totals: Totals) -> Floats:
        return divide(totals.weight.cumsum() - totals.weight / 2, totals.weight.sum())

    of_positives = batch_pulls(share_below(bands.negatives), bands.positives)
    of_negatives = batch_pulls(share_below(bands.positives), bands.negatives)
    return of_positives - of_negatives  # A negative who is placed high lowers the AUC.


def auc_limits(auc: Auc, z: Floats) -> Estimate:
    """The interval at each `z`."""
    value = floats(min(auc.value, 1))
    if math.isnan(auc.variance) or min(auc.negatives, auc.positives) < FEW_FOR_DELONG - 1e-9:
        return _score_interval(auc, value, z)
    # On the logit, so that the interval is longer on the side away from 0 or 1.
    half_width = z * math.sqrt(auc.variance) / (value * (1 - value))
    odds_factor = np.exp(np.minimum(half_width, 700))  # Any more would overflow.
    return Estimate(
        value=value,
        low=value / (value + (1 - value) * odds_factor),
        high=value / (value + (1 - value) / odds_factor),
    )


def _score_interval(auc: Auc, value: Floats, z: Floats) -> Estimate:
    """Newcombe's (2006) score interval on Hanley and McNeil's variance.

    Each limit is Wilson's for a number of people that depends, only a little, on the limit itself.
    So a few rounds of putting the one into the other settle it.
    """

    def size_at(limit: Floats) -> Floats:
        overlap = (1 - limit) / (2 - limit) + limit / (1 + limit)
        mean_class_size = (auc.negatives + auc.positives) / 2
        return auc.negatives * auc.positives / (1 + (mean_class_size - 1) * overlap)

    low = high = value
    for _ in range(SCORE_STEPS):
        low = wilson(value, size_at(low), z).low
        high = wilson(value, size_at(high), z).high
    return Estimate(value, low, high)
