"""The area under the ROC curve, and its interval."""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.distribution import WEIGHT, Distribution
from fairwidgets.core.stats.intervals import Estimate, wilson

# With fewer people in a class, DeLong's variance is too unsteady to rest an interval on.
FEW_FOR_DELONG = 30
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
    # A stable sort merges two runs in one pass, which is quicker than a search for each score.
    merged = np.concatenate([positives.scores, negatives.scores]).argsort(kind="stable")
    under = upto = np.flatnonzero(merged < len(positives.scores))
    under -= np.arange(len(under))
    if (negatives.scores.take(under, mode="clip") == positives.scores).any():
        upto = negatives.scores.searchsorted(positives.scores, "right")
    elif negatives.amounts is None and positives.amounts is None and under[0] < under[-1]:
        return _without_ties(floats(under), len(negatives.scores))

    def negatives_before(positions: Ints) -> Floats:
        before = positions if negatives.amounts is None else negatives.before(positions)[WEIGHT]
        return floats(before / negatives.total[WEIGHT])

    def positives_before(positions: Ints) -> Floats:
        # The same search, read the other way: a second one would double the cost.
        landed = np.bincount(positions, positives.weights, len(negatives.scores) + 1)
        return floats(landed.cumsum(out=landed)[:-1] / positives.total[WEIGHT])

    beaten, beating, tied = negatives_before(under), positives_before(under), 0.0
    if upto is not under:
        halves = (negatives_before(upto) - beaten) / 2
        tied = float(np.average(halves, weights=positives.weights))
        beaten, beating = beaten + halves, (beating + positives_before(upto)) / 2

    value, spread = positives.moments_of(beaten)
    sizes = negatives.size_behind(beating), positives.size_behind(beaten)
    if min(sizes) <= 1 + 1e-9:
        return Auc(value, math.nan, tied, *sizes)
    variance = negatives.moments_of(beating)[1] / (sizes[0] - 1) + spread / (sizes[1] - 1)
    return Auc(value, variance if variance > 1e-24 else math.nan, tied, *sizes)


def _without_ties(under: Floats, negatives: int) -> Auc:
    """From how many negatives lie under each positive. Both variances follow from those alone."""
    positives, mean = len(under), float(under.mean())
    centred = np.subtract(under, mean, out=under)
    value, pairs = mean / negatives, negatives * positives
    of_positives = np.einsum("i,i", centred, centred) / (pairs * negatives)
    # The positive at rank i adds 2i + 1 to the squared count of every negative above it.
    tilt = 2 * np.einsum("i,i", np.arange(-(positives - 1) / 2, positives / 2), centred)
    of_negatives = value * (1 - value) - tilt / (pairs * positives)
    if min(negatives, positives) == 1:
        return Auc(value, math.nan, 0.0, negatives, positives)
    variance = of_positives / (positives - 1) + of_negatives / (negatives - 1)
    return Auc(value, float(variance), 0.0, negatives, positives)


def auc_limits(auc: Auc, z: Floats) -> Estimate:
    """The interval at each `z`."""
    value = floats(min(auc.value, 1))
    if math.isnan(auc.variance) or min(auc.negatives, auc.positives) < FEW_FOR_DELONG - 1e-9:
        return Estimate(value, *(_score_limit(auc, value, z, side) for side in (0, 1)))
    # On the logit, so that the interval is longer on the side away from 0 or 1.
    factor = np.exp(np.minimum(z * math.sqrt(auc.variance) / (value * (1 - value)), 700))
    return Estimate(
        value, value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)
    )


def _score_limit(auc: Auc, value: Floats, z: Floats, side: int) -> Floats:
    """Newcombe's score interval on Hanley and McNeil's variance.

    It is Wilson's for a number of people that depends, only a little, on the limit itself.
    """
    limit, others = value, (auc.negatives + auc.positives) / 2 - 1
    for _ in range(SCORE_STEPS):
        overlap = (1 - limit) / (2 - limit) + limit / (1 + limit)
        limit = wilson(value, auc.negatives * auc.positives / (1 + others * overlap), z)[side]
    return limit
