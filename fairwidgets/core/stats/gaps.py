"""A test of one figure against another that agrees with the intervals of their gap."""

import math

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.stats.intervals import Estimate
from fairwidgets.core.stats.significance import normal_p

LADDER_STEPS, LADDER_TOP = 200, 38


def ladder(z: float) -> Floats:
    """Values of z to search, closest where p-values are read. The one in use is among them."""
    return np.union1d(LADDER_TOP * (np.arange(LADDER_STEPS + 1) / LADDER_STEPS) ** 2, [z])


def inverted_p(own: Estimate, base: Estimate, rungs: Floats) -> float:
    """The level at which the difference's interval reaches zero. Both are given at each rung."""
    gap = float(own.value - base.value)
    higher, lower = (own, base) if gap > 0 else (base, own)
    reach = np.hypot(higher.value - higher.low, lower.high - lower.value)
    if math.isnan(reach[0]):
        return math.nan
    return 1.0 if abs(gap) <= reach[0] else normal_p(float(np.interp(abs(gap), reach, rungs)))
