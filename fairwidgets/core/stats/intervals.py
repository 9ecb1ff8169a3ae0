"""Intervals for proportions, their differences and their ratios, and the verdict they support.

`p` is a proportion, and `n` the (effective) number of people that it rests on. `ref_p` and `ref_n`
are those of the group that it is compared with. `correlation` is that of the two sides, which is
zero unless they share clusters.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, divide
from fairwidgets.core.stats.correlation import error_of_gap
from fairwidgets.core.stats.significance import normal_p


class Interval(NamedTuple):
    low: Floats
    high: Floats


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats

    def take(self, index: object) -> "Estimate":
        """Some of an array of estimates."""
        return Estimate(*(part[index] for part in self))  # type: ignore[call-overload]


def z_value(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)


def shared_confidence(confidence: float, comparisons: int) -> float:
    """The level that each of several intervals needs, for all to hold at once (Bonferroni)."""
    return 1 - (1 - confidence) / max(comparisons, 1)


def wilson(p: Floats, n: Floats, z: float | Floats) -> Interval:
    shrink = divide(z * z, n)
    centre = (p + shrink / 2) / (1 + shrink)
    half_width = np.sqrt(shrink * (p * (1 - p) + shrink / 4)) / (1 + shrink)
    # At the ends the formula gives 0 or 1 only to within rounding.
    return Interval(
        low=np.where(p == 0, 0.0, centre - half_width),
        high=np.where(p == 1, 1.0, centre + half_width),
    )


def clopper_pearson(p: Floats, n: Floats, z: float | Floats) -> Interval:
    """Exact limits, which hold far into the tails, where Wilson's do not."""
    from scipy.special import betaincinv

    tail = np.vectorize(normal_p)(z) / 2
    hits, misses = p * n, (1 - p) * n
    return Interval(
        low=np.where(p == 0, 0.0, betaincinv(hits, misses + 1, tail)),
        high=np.where(p == 1, 1.0, 1 - betaincinv(misses, hits + 1, tail)),
    )


def newcombe(
    p: Floats, n: Floats, ref_p: Floats, ref_n: Floats, z: float, correlation: Floats | float
) -> Interval:
    """For the difference of two proportions."""
    own = Estimate(p, *wilson(p, n, z))
    base = Estimate(ref_p, *wilson(ref_p, ref_n, z))
    return difference_of(own, base, correlation)


def difference_of(own: Estimate, base: Estimate, correlation: Floats | float) -> Interval:
    """For `own - base`, from the intervals of two figures (the method known as MOVER).

    Each figure's margin on the side that matters stands for its standard error, and the two add
    as standard errors do.
    """
    gap = own.value - base.value
    return Interval(
        low=gap - error_of_gap(own.value - own.low, base.high - base.value, correlation),
        high=gap + error_of_gap(own.high - own.value, base.value - base.low, correlation),
    )


def ratio_of(own: Estimate, base: Estimate, correlation: Floats | float) -> Interval:
    """Every r for which `own - r * base` could be zero by `difference_of`, so the two agree."""
    # The greatest ratio of a figure is the least of its negative, negated. Subtracting from zero
    # does that without making -0.0.
    return Interval(
        low=_least_ratio(own.value, own.low, base, correlation),
        high=0.0 - _least_ratio(-own.value, -own.high, base, -correlation),
    )


def _least_ratio(value: Floats, low: Floats, base: Estimate, correlation: Floats | float) -> Floats:
    """The smaller root r of value - r * base = error_of_gap(value - low, r * margin).

    The margin is the base's, on the side that makes the ratio smaller.
    """
    margin = np.where(low > 0, base.high - base.value, base.value - base.low)
    # As a quadratic: a * r² - 2 * b * r + c = 0.
    a = base.value**2 - margin**2
    b = value * base.value - correlation * (value - low) * margin
    c = low * (2 * value - low)
    root = np.sqrt(np.maximum(b**2 - a * c, 0))
    with np.errstate(divide="ignore", invalid="ignore"):
        # Two forms of one root. The first stays finite where `a` is zero.
        least = np.select(
            [low > 0, low == 0, base.low > 0], [c / (b + root), 0.0, (b - root) / a], -np.inf
        )
    # A base that may be negative leaves even the ratio's sign unknown.
    is_undefined = np.isnan(low) | np.isnan(base.low) | (base.low < 0)
    return np.where(is_undefined, np.nan, least)


def katz(
    p: Floats, n: Floats, ref_p: Floats, ref_n: Floats, z: float, correlation: Floats | float
) -> Interval:
    """The log interval for a ratio of two proportions.

    An empty cell would make it infinite or falsely narrow, so half a person is then added to all
    four cells, and the interval is stretched to hold the observed ratio (0 or infinity included).
    """
    has_empty_cell = (p == 0) | (p == 1) | (ref_p == 0) | (ref_p == 1)
    added = np.where(has_empty_cell, 0.5, 0.0)
    count, size = p * n + added, n + 2 * added
    ref_count, ref_size = ref_p * ref_n + added, ref_n + 2 * added
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = (count / size) / (ref_count / ref_size)
        log_error = np.sqrt(1 / count - 1 / size)
        ref_log_error = np.sqrt(1 / ref_count - 1 / ref_size)
        factor = np.exp(z * error_of_gap(log_error, ref_log_error, correlation))
        observed = p / ref_p
    return Interval(np.minimum(centre / factor, observed), np.maximum(centre * factor, observed))


def verdict(low: Floats, high: Floats, tolerance: float) -> NDArray[np.str_]:
    """Where a ratio's interval lies against the band from `tolerance` to its reciprocal."""
    within = (low >= tolerance) & (high <= 1 / tolerance)
    outside = (high < tolerance) | (low > 1 / tolerance)
    return np.where(within, "within", np.where(outside, "outside", "inconclusive"))


def worst_verdict(verdicts: Sequence[NDArray[np.str_]]) -> NDArray[np.str_]:
    """Outside where any is, and within only where all are."""
    each = np.array(verdicts)
    within = (each == "within").all(axis=0)
    outside = (each == "outside").any(axis=0)
    return np.where(within, "within", np.where(outside, "outside", "inconclusive"))
