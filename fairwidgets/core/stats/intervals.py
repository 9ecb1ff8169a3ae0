"""Intervals for proportions, their differences and their ratios, and the verdict they support.

Each takes a proportion `p` and the (effective) number of people `n` that it rests on.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, divide
from fairwidgets.core.stats.significance import normal_p

Interval = tuple[Floats, Floats]


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def z_value(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)


def shared_confidence(confidence: float, comparisons: int) -> float:
    """The level that each of several intervals needs, for all to hold at once (Bonferroni)."""
    return 1 - (1 - confidence) / max(comparisons, 1)


def wilson(p: Floats, n: Floats, z: float | Floats) -> Interval:
    shrink = divide(z * z, n)
    centre = (p + shrink / 2) / (1 + shrink)
    half = np.sqrt(shrink * (p * (1 - p) + shrink / 4)) / (1 + shrink)
    return np.where(p == 0, 0.0, centre - half), np.where(p == 1, 1.0, centre + half)


def clopper_pearson(p: Floats, n: Floats, z: float) -> Interval:
    """Exact limits, which hold far into the tails, where Wilson's do not."""
    from scipy.special import betaincinv

    tail, hits, misses = normal_p(z) / 2, p * n, (1 - p) * n
    low, high = betaincinv(hits, misses + 1, tail), 1 - betaincinv(misses, hits + 1, tail)
    return np.where(p == 0, 0.0, low), np.where(p == 1, 1.0, high)


def newcombe(p: Floats, n: Floats, ref_p: Floats, ref_n: Floats, z: float) -> Interval:
    return difference_of(Estimate(p, *wilson(p, n, z)), Estimate(ref_p, *wilson(ref_p, ref_n, z)))


def difference_of(own: Estimate, base: Estimate) -> Interval:
    """From the intervals of two independent figures (the method known as MOVER)."""
    gap = own.value - base.value
    below = np.hypot(own.value - own.low, base.high - base.value)
    return gap - below, gap + np.hypot(own.high - own.value, base.value - base.low)


def ratio_of(own: Estimate, base: Estimate) -> Interval:
    """Every r for which `own - r * base` could be zero by `difference_of`, so the two agree."""

    def least(value: Floats, low: Floats) -> Floats:
        reach = np.where(low > 0, base.high - base.value, base.value - base.low)
        top, bottom = low * (2 * value - low), base.value**2 - reach**2
        product = value * base.value
        root = np.sqrt(np.maximum(product**2 - top * bottom, 0))
        unbounded = np.where(low == 0, 0, -np.inf)
        with np.errstate(divide="ignore", invalid="ignore"):
            below_zero = np.where((base.low > 0) & (low < 0), (product - root) / bottom, unbounded)
            found = np.where(low > 0, top / (product + root), below_zero)
        return np.where(np.isnan(low + base.low) | (base.low < 0), np.nan, found)

    return least(own.value, own.low), 0.0 - least(-own.value, -own.high)


def katz(p: Floats, n: Floats, ref_p: Floats, ref_n: Floats, z: float) -> Interval:
    """The log interval for a ratio.

    An empty cell would make it infinite or falsely narrow, so half a person is then added to all
    four cells, and the interval is stretched to hold the observed ratio (0 or infinity included).
    """
    half = np.where((p == 0) | (p == 1) | (ref_p == 0) | (ref_p == 1), 0.5, 0.0)
    count, size = p * n + half, n + 2 * half
    ref_count, ref_size = ref_p * ref_n + half, ref_n + 2 * half
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = (count / size) / (ref_count / ref_size)
        spread = np.exp(z * np.sqrt(1 / count - 1 / size + 1 / ref_count - 1 / ref_size))
        observed = p / ref_p
    return np.minimum(centre / spread, observed), np.maximum(centre * spread, observed)


def verdict(low: Floats, high: Floats, tolerance: float) -> NDArray[np.str_]:
    """Where a ratio's interval lies against the band from `tolerance` to its reciprocal."""
    within = (low >= tolerance) & (high <= 1 / tolerance)
    outside = (high < tolerance) | (low > 1 / tolerance)
    return np.where(within, "within", np.where(outside, "outside", "inconclusive"))


def worst_verdict(verdicts: Sequence[NDArray[np.str_]]) -> NDArray[np.str_]:
    """Outside where any is, and within only where all are."""
    each = np.array(verdicts)
    settled = np.where((each == "within").all(axis=0), "within", "inconclusive")
    return np.where((each == "outside").any(axis=0), "outside", settled)
