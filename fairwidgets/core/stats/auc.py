"""The area under the ROC curve, with DeLong's variance."""

import math
from typing import Literal, NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.distribution import WEIGHT, Distribution
from fairwidgets.core.parallel import CORES, for_each


class Auc(NamedTuple):
    value: float
    # NaN where it cannot be estimated: one person in a class, or perfect separation.
    variance: float
    # Half the share of tied pairs: the most that counting on a grid can have moved the value.
    grid_error: float


def delong(negatives: Distribution, positives: Distribution) -> Auc:
    if not len(negatives.scores) or not len(positives.scores):
        return Auc(math.nan, math.nan, math.nan)
    under = upto = _positions(negatives.scores, positives.scores, "left")
    if (negatives.scores.take(under, mode="clip") == positives.scores).any():
        upto = _positions(negatives.scores, positives.scores, "right")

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
    sizes = positives.effective_size, negatives.effective_size
    if min(sizes) <= 1 + 1e-9:
        return Auc(value, math.nan, tied)
    variance = spread / (sizes[0] - 1) + negatives.moments_of(beating)[1] / (sizes[1] - 1)
    return Auc(value, variance if variance > 1e-24 else math.nan, tied)


def _positions(among: Floats, ascending: Floats, side: Literal["left", "right"]) -> Ints:
    blocks = np.array_split(ascending, CORES)
    return np.concatenate(for_each(lambda block: among.searchsorted(block, side), blocks))
