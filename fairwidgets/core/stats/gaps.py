"""A test of one figure against another that agrees with the interval of their gap.

Some figures, such as AUC and F1, have an interval but no standard test. Their p-value is the level
at which the interval of the gap just reaches zero.
"""

import math

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.stats.correlation import error_of_gap
from fairwidgets.core.stats.intervals import Estimate
from fairwidgets.core.stats.significance import normal_p

# Beyond the largest z, a p-value is too small for a float.
Z_STEPS, LARGEST_Z = 200, 38


def z_grid(z_in_use: float) -> Floats:
    """Values of z to try, closest together at the small ones, where p-values are read."""
    return np.union1d(LARGEST_Z * (np.arange(Z_STEPS + 1) / Z_STEPS) ** 2, [z_in_use])


def p_from_intervals(own: Estimate, base: Estimate, grid: Floats, correlation: float) -> float:
    """Both figures come with their limits at each z of the grid."""
    gap = float(own.value - base.value)
    higher, lower = (own, base) if gap > 0 else (base, own)
    # How far the gap's interval extends towards zero, as in `difference_of`.
    reach = error_of_gap(higher.value - higher.low, lower.high - lower.value, correlation)
    if math.isnan(reach[0]):
        return math.nan
    if abs(gap) <= reach[0]:
        return 1.0
    return normal_p(float(np.interp(abs(gap), reach, grid)))
