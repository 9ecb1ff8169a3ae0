"""How two figures move together when their people share clusters.

Where one of a vacancy's candidates is hired, one group's gain is another's loss, and the gap is
less steady than the two rates suggest. Where a hospital raises every group's rate, it is steadier.
Each interval and test of a gap takes the correlation of its two sides: zero without clusters.
"""

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats

# A positive correlation narrows an interval, so it is doubted: one that is t of its standard errors
# from zero loses the share DOUBT / t². If it rests on one or two batches, nothing is left.
DOUBT = 2


def correlation_of(own_pulls: Floats, base_pulls: Floats) -> Floats:
    """Of two figures, from each one's `batch_pulls`. It is zero where either does not vary."""
    products = own_pulls * base_pulls
    covariance = products.sum(axis=-1)
    variances = (own_pulls**2).sum(axis=-1) * (base_pulls**2).sum(axis=-1)
    correlation = np.clip(divide(covariance, np.sqrt(variances)), -1, 1)
    doubted = np.minimum(DOUBT * divide((products**2).sum(axis=-1), covariance**2), 1)
    return floats(np.nan_to_num(np.where(covariance > 0, 1 - doubted, 1) * correlation))


def error_of_gap(own: Floats | float, base: Floats | float, correlation: Floats | float) -> Floats:
    """The standard error of a difference, from those of its two sides. Margins add alike."""
    return floats(np.sqrt(np.maximum(own**2 + base**2 - 2 * correlation * own * base, 0)))
