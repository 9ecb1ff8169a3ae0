"""Intervals for proportions, their differences and their ratios, and the verdict they support.

Each takes a proportion `p` and the (effective) number of people `n` that it rests on.
"""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, divide

Interval = tuple[Floats, Floats]


def z_value(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)


def wilson(p: Floats, n: Floats, z: float) -> Interval:
    shrink = divide(z * z, n)
    centre = (p + shrink / 2) / (1 + shrink)
    half = np.sqrt(shrink * (p * (1 - p) + shrink / 4)) / (1 + shrink)
    return np.where(p == 0, 0.0, centre - half), np.where(p == 1, 1.0, centre + half)


def newcombe(p: Floats, n: Floats, ref_p: Floats, ref_n: Floats, z: float) -> Interval:
    (low, high), (ref_low, ref_high) = wilson(p, n, z), wilson(ref_p, ref_n, z)
    gap = p - ref_p
    return gap - np.hypot(p - low, ref_high - ref_p), gap + np.hypot(high - p, ref_p - ref_low)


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
