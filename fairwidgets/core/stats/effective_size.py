"""How many independent, equally weighted people would give a figure that is as steady.

Every interval is a textbook one, with this size in place of the number of people.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.totals import Totals

# A variance estimated from k batches gives Student's t with k - 1 degrees of freedom, whose own
# variance is (k - 1) / (k - 3). With this many batches or fewer, that is not finite.
TOO_FEW_BATCHES = 3


class Proportion(NamedTuple):
    rate: Floats
    # The effective size behind it.
    size: Floats


def effective_size(totals: Totals) -> Floats:
    """Kish's size: the total weight, squared, over the sum of squared weights. Zero for nobody."""
    return floats(np.nan_to_num(divide(totals.weight, totals.squared_weight) * totals.weight))


def proportion_of(hits: Totals, misses: Totals) -> Proportion:
    rate = divide(hits.weight, hits.weight + misses.weight)
    return Proportion(rate, effective_size_of_mean(floats([1, 0]), Totals.stack([hits, misses])))


def effective_size_of_mean(values: Floats, classes: Totals) -> Floats:
    """The effective size behind the weighted mean of a quantity.

    People are sorted into `classes`, along the first axis, and `values` gives the quantity for each
    class. For a rate, the classes are hits and misses, and the values 1 and 0.

    Kish's size supposes that weights have nothing to do with the values. Where the heavy people
    hold the unusual values the mean is less steady, and the size shrinks to match. Clusters can
    shrink it further. It never exceeds Kish's.
    """
    totals = classes.pooled()
    if values.ndim == 1:
        other_axes = tuple(range(1, classes.weight.ndim))
        values = np.expand_dims(values, other_axes)
    mean = divide((classes.weight * values).sum(axis=0), totals.weight)
    residuals = values - mean
    variance = divide((classes.weight * residuals**2).sum(axis=0), totals.weight)
    # Where everyone has one value, the variance is only rounding, and tells nothing.
    varies = variance > 1e-24 * mean**2

    # The variance of a weighted mean follows the squared weights.
    variance_by_squares = divide(
        (classes.squared_weight * residuals**2).sum(axis=0), totals.squared_weight
    )
    inflation = divide(variance_by_squares, variance)
    is_inflated = varies & (inflation > 1 + 1e-9)
    size = floats(effective_size(totals) / np.where(is_inflated, inflation, 1))
    if not classes.has_clusters:
        return size

    by_batches = np.where(varies, _size_by_batches(classes, residuals, variance), 0)
    # At worst, and wherever the batches cannot tell, each cluster counts as one person.
    one_per_cluster = np.nan_to_num(divide(totals.weight**2, totals.cluster_weight))
    return floats(np.minimum(size, np.maximum(by_batches, one_per_cluster)))


def batches_with_people(totals: Totals) -> Floats:
    """How many batches have anyone. Subtracting totals leaves rounding where there is nobody."""
    is_filled = totals.batch_weights > 1e-9 * np.expand_dims(totals.weight, -1)
    return floats(is_filled.sum(axis=-1))


def _size_by_batches(classes: Totals, residuals: Floats, variance: Floats) -> Floats:
    """The size that the scatter between batches implies, or zero where they are too few."""
    totals = classes.pooled()
    batches = batches_with_people(totals)
    residual_of_batch = classes.sum_by_batch(residuals)
    scatter = (residual_of_batch**2).sum(axis=-1)
    # The mean's variance is scatter / weight², times k / (k - 3) for k batches. See above.
    size = divide(variance * totals.weight**2 * (batches - TOO_FEW_BATCHES), scatter * batches)
    # With no scatter at all, the batches set no limit.
    return np.where(batches > TOO_FEW_BATCHES, np.nan_to_num(size, nan=np.inf), 0)
