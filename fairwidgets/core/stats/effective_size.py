"""How many independent, equally weighted people would give a figure that is as steady.

Every interval is a textbook one, with this size in place of the number of people.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, divide, floats
from fairwidgets.core.counts.totals import Totals

# A variance estimated from k batches gives Student's t with k - 1 degrees of freedom, whose own
# variance is (k - 1) / (k - 3). With this many batches or fewer, that is not finite.
TOO_FEW_BATCHES = 3


class Proportion(NamedTuple):
    rate: Floats
    # The effective size behind it.
    size: Floats


class _Spread(NamedTuple):
    """Of a quantity about its weighted mean."""

    residuals: Floats
    variance: Floats
    varies: Bools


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
    residuals, variance, varies = _spread(values, classes)

    # The variance of a weighted mean follows the squared weights.
    variance_by_squares = divide(
        (classes.squared_weight * residuals**2).sum(axis=0), totals.squared_weight
    )
    inflation = divide(variance_by_squares, variance)
    is_inflated = varies & (inflation > 1 + 1e-9)
    size = floats(effective_size(totals) / np.where(is_inflated, inflation, 1))
    if not classes.has_clusters:
        return size

    by_batches = np.where(varies, _size_by_batches(values, classes, variance), 0)
    # At worst, and wherever the batches cannot tell, each cluster counts as one person.
    return floats(np.minimum(size, np.maximum(by_batches, _one_per_cluster(totals))))


def batch_pulls(values: Floats, classes: Totals) -> Floats:
    """The jackknife: the mean, less what it would be without each batch, along a last axis.

    The arguments are those of `effective_size_of_mean`. Without clusters there are no batches.
    """
    if not classes.has_clusters:
        return np.zeros((*classes.weight.shape[1:], 0))
    totals = classes.pooled()
    residuals, variance, varies = _spread(values, classes)
    residual_of_batch = classes.sum_by_batch(residuals)
    weight = np.expand_dims(totals.weight, -1)
    weight_of_rest = weight - totals.batch_weights
    # Rounding is no pull, and neither is that of a batch which holds everyone.
    rounding = 1e-9 * weight * np.expand_dims(np.sqrt(np.abs(variance)), -1)
    does_pull = (abs(residual_of_batch) > rounding) & (weight_of_rest > 1e-9 * weight)
    does_pull &= np.expand_dims(varies, -1)
    return np.where(does_pull, divide(residual_of_batch, weight_of_rest), 0)


def effective_clusters(totals: Totals) -> Floats:
    """How many clusters of equal weight some people's are worth, up to the number of batches.

    A filter keeps only part of each cluster, which `cluster_weight` cannot know. The batches then
    tell more.
    """
    equal_batches = np.nan_to_num(divide(totals.weight**2, (totals.batch_weights**2).sum(axis=-1)))
    worth = np.maximum(_one_per_cluster(totals), equal_batches)
    return floats(np.minimum(worth, _batches_with_people(totals)))


def _spread(values: Floats, classes: Totals) -> _Spread:
    if values.ndim == 1:
        other_axes = tuple(range(1, classes.weight.ndim))
        values = np.expand_dims(values, other_axes)
    weight = classes.weight.sum(axis=0)
    mean = divide((classes.weight * values).sum(axis=0), weight)
    residuals = values - mean
    variance = divide((classes.weight * residuals**2).sum(axis=0), weight)
    # Where everyone has one value, the variance is only rounding, and tells nothing.
    return _Spread(residuals, variance, varies=variance > 1e-24 * mean**2)


def _one_per_cluster(totals: Totals) -> Floats:
    """Kish's size, were each cluster one person."""
    return floats(np.nan_to_num(divide(totals.weight**2, totals.cluster_weight)))


def _batches_with_people(totals: Totals) -> Floats:
    """How many batches have anyone. Subtracting totals leaves rounding where there is nobody."""
    is_filled = totals.batch_weights > 1e-9 * np.expand_dims(totals.weight, -1)
    return floats(is_filled.sum(axis=-1))


def _size_by_batches(values: Floats, classes: Totals, variance: Floats) -> Floats:
    """The size that the scatter between batches implies, or zero where they are too few."""
    batches = _batches_with_people(classes.pooled())
    jackknife = (batch_pulls(values, classes) ** 2).sum(axis=-1) * divide(batches - 1, batches)
    widened = jackknife * divide(batches - 1, batches - TOO_FEW_BATCHES)  # As for t. See above.
    # With no scatter at all, the batches set no limit.
    size = np.nan_to_num(divide(variance, widened), nan=np.inf)
    return np.where(batches > TOO_FEW_BATCHES, size, 0)
