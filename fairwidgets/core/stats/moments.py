"""Means and variances, and how those of several sets of people combine."""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, floats


class Moments(NamedTuple):
    mean: float
    # The population variance: squared distances are divided by the total weight.
    variance: float


OF_NOBODY = Moments(mean=0.0, variance=0.0)


def moments_of(values: Floats, weights: Floats | None) -> Moments:
    if not len(values):
        return OF_NOBODY
    # Measured from the first value, equal values have a variance of exactly zero.
    origin = float(values[0])
    distances = floats(values) - origin
    mean_distance = float(np.average(distances, weights=weights))
    # In place, since there can be millions of values.
    distances -= mean_distance
    variance = float(np.average(np.square(distances, out=distances), weights=weights))
    return Moments(mean=origin + mean_distance, variance=variance)


def pool_moments(weights: Floats, means: Floats, variances: Floats) -> Moments:
    """The moments of several sets taken together: the variance within them, plus that between."""
    present = weights > 0
    if not present.any():
        return OF_NOBODY
    weights, means, variances = weights[present], means[present], variances[present]
    mean = float(means[0] + np.average(means - means[0], weights=weights))
    variance = float(np.average(variances + (means - mean) ** 2, weights=weights))
    return Moments(mean=mean, variance=variance)
