"""The mean of an amount, the gap between two means, and their intervals.

Amounts are often skewed, and Welch's interval is then too short on the side of the long tail.
Hall's (1992) transformation corrects for that, but rests on a skewness that small samples estimate
poorly. So an interval here spans both, and a p-value is the larger of the two.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, divide, floats
from fairwidgets.core.counts.amount import power_sum, power_sum_about
from fairwidgets.core.counts.totals import BATCHES, Totals
from fairwidgets.core.stats.correlation import correlation_of, error_of_gap
from fairwidgets.core.stats.intervals import Estimate

# Cochran's rule: a mean is nearly normal once there are 25 times the squared skewness of people.
_COCHRAN = 25


class Figure(NamedTuple):
    """An estimate, and how it would vary from sample to sample. Each field is an array."""

    value: Floats
    error: Floats
    # Its third central moment.
    third_moment: Floats
    # The degrees of freedom behind `error`.
    freedom: Floats
    # With clusters, how far each batch moves it, along a last axis. Otherwise that axis is empty.
    pulls: Floats

    def take(self, index: object) -> "Figure":
        return Figure(*(field[index] for field in self))  # type: ignore[call-overload]


class Spread(NamedTuple):
    """How the amounts of each set of people vary about their own mean."""

    weight: Floats
    # Kish's effective number of people.
    size: Floats
    variance: Floats
    third_moment: Floats


def spread_of(sums: Totals) -> Spread:
    weight = power_sum(sums, 1, 0)
    mean = divide(power_sum(sums, 1, 1), weight)
    return Spread(
        weight=weight,
        size=floats(np.nan_to_num(divide(weight**2, power_sum(sums, 2, 0)))),
        variance=divide(_squares_about(sums, mean, weight_power=1), weight),
        third_moment=divide(power_sum_about(sums, mean, 1, 3), weight),
    )


def _squares_about(sums: Totals, mean: Floats, weight_power: int) -> Floats:
    squares = power_sum_about(sums, mean, weight_power, 2)
    # Where everyone has the same amount, what is left is only rounding.
    return np.where(squares <= 1e-12 * power_sum(sums, weight_power, 2), 0.0, squares)


def mean_of(sums: Totals, centre: float) -> Figure:
    """Each person moves a weighted mean by weight × (amount - mean) / total weight.

    The squares of those moves add up to its variance, and their cubes to its third moment. With no
    weights, the error is the usual s / √n.
    """
    spread = spread_of(sums)
    weight = spread.weight
    offset = divide(power_sum(sums, 1, 1), weight)
    freedom = np.where(spread.size > 1 + 1e-9, spread.size - 1, np.nan)
    variance = divide(_squares_about(sums, offset, weight_power=2), weight**2)
    independent = Figure(
        value=centre + offset,
        error=np.sqrt(variance * spread.size / freedom),
        third_moment=divide(power_sum_about(sums, offset, 3, 3), weight**3),
        freedom=freedom,
        pulls=np.zeros((*weight.shape, 0)),
    )
    if "batch_weights" not in sums.sums:
        return independent
    return _with_clusters(independent, sums, offset)


def _with_clusters(independent: Figure, sums: Totals, offset: Floats) -> Figure:
    """The jackknife over batches of clusters. It never makes the error smaller."""
    by_batch = sums.batch_weights
    weight = by_batch.sum(axis=-1, keepdims=True)
    residuals = sums.sums["batch_offsets"] - offset[..., np.newaxis] * by_batch
    pulls = divide(residuals, weight - by_batch)
    batches = np.count_nonzero(by_batch, axis=-1)
    error = np.sqrt((pulls**2).sum(axis=-1) * divide(batches - 1, batches))
    # Batches of unequal weight are worth fewer, by Kish's formula.
    worth = divide(weight[..., 0] ** 2, (by_batch**2).sum(axis=-1))
    is_wider = error > independent.error
    return Figure(
        value=independent.value,
        error=np.maximum(error, independent.error),
        third_moment=np.where(is_wider, (pulls**3).sum(axis=-1), independent.third_moment),
        freedom=np.minimum(independent.freedom, np.maximum(worth - 1, 1)),
        pulls=pulls,
    )


def correlation_between(own: Figure, base: Figure) -> Floats:
    return correlation_of(own.pulls, base.pulls)


def gap_between(own: Figure, base: Figure) -> Figure:
    """`own` less `base`, with Welch and Satterthwaite's degrees of freedom."""
    own_share = divide(own.error**2, own.error**2 + base.error**2)
    own_share = np.where((own.error == 0) & (base.error == 0), 0.5, own_share)
    freedom = 1 / (own_share**2 / own.freedom + (1 - own_share) ** 2 / base.freedom)
    if own.pulls.shape[-1]:  # The two sides share their batches.
        freedom = np.minimum(freedom, BATCHES - 1)
    return Figure(
        value=own.value - base.value,
        error=error_of_gap(own.error, base.error, correlation_between(own, base)),
        third_moment=own.third_moment - base.third_moment,
        freedom=freedom,
        pulls=own.pulls - base.pulls,
    )


def estimate_of(figure: Figure, confidence: float) -> Estimate:
    """The span of Student's interval and Hall's."""
    from scipy.special import stdtrit

    t = stdtrit(figure.freedom, 0.5 + confidence / 2)
    skewness = skewness_of(figure)
    errors_below = np.maximum(t, _hall_inverse(t, skewness))
    errors_above = np.maximum(t, -_hall_inverse(-t, skewness))
    return Estimate(
        value=figure.value,
        low=figure.value - errors_below * figure.error,
        high=figure.value + errors_above * figure.error,
    )


def p_value_of(figure: Figure) -> Floats:
    """Of the figure against zero: the level at which its interval just reaches zero."""
    from scipy.special import stdtr

    statistic = divide(figure.value, figure.error)
    corrected = _hall(statistic, skewness_of(figure))
    weaker = np.clip(corrected * np.sign(statistic), 0, abs(statistic))
    # With no scatter on either side, the amounts are simply equal or not.
    is_zero = abs(figure.value) < 1e-9
    weaker = np.where(figure.error == 0, np.where(is_zero, 0.0, np.inf), weaker)
    return floats(2 * stdtr(figure.freedom, -weaker))


def skewness_of(figure: Figure) -> Floats:
    return floats(np.nan_to_num(divide(figure.third_moment, figure.error**3)))


def _hall(t: Floats, skewness: Floats) -> Floats:
    """Takes the skewness out of a t statistic. It always rises with t, and so has an inverse."""
    return t + skewness * t**2 / 3 + skewness**2 * t**3 / 27 + skewness / 6


def _hall_inverse(corrected: Floats, skewness: Floats) -> Floats:
    # Hall's 3 * (root - 1) / skewness, in a form that holds where the skewness is zero.
    shifted = corrected - skewness / 6
    root = np.cbrt(1 + skewness * shifted)
    return floats(3 * shifted / (root**2 + root + 1))


def pooled_deviation(own: Spread, base: Spread) -> Floats:
    """The standard deviation within two groups, as in Cohen's d."""
    squares = own.variance * own.size + base.variance * base.size
    return floats(np.sqrt(divide(squares, np.maximum(own.size + base.size - 2, 0))))


def no_surer_than_if_alike(gap: Estimate, own: Spread, base: Spread, confidence: float) -> Estimate:
    """A gap's interval, widened towards zero so that it also allows for one shared distribution.

    A small sample that lacks the large values has a low mean and looks steady, so its own spread
    would vouch for a false gap. Both groups together show how low such a mean can come by chance.
    """
    from scipy.special import gammaincinv

    own_part, base_part = divide(1, own.size), divide(1, base.size)
    error = pooled_deviation(own, base) * np.sqrt(own_part + base_part)
    third_moment = divide(
        own.third_moment * own.size + base.third_moment * base.size, own.size + base.size
    )
    skewness = divide(third_moment * (own_part**2 - base_part**2), error**3)
    # The short tail of a gamma distribution with that skewness. Past 1 it would be too short.
    shape = 4 / np.clip(abs(skewness), 1e-3, 1) ** 2
    reach = error * (shape - gammaincinv(shape, (1 - confidence) / 2)) / np.sqrt(shape)
    is_on_short_side = gap.value * skewness < 0
    low = np.where(is_on_short_side & (gap.value > 0), gap.value - reach, gap.low)
    high = np.where(is_on_short_side & (gap.value < 0), gap.value + reach, gap.high)
    return Estimate(gap.value, low=np.minimum(gap.low, low), high=np.maximum(gap.high, high))


def have_long_tails(spread: Spread) -> Bools:
    """Whether each set has too few people for its mean to be steady, given the skewness.

    A small sample that happens to lack the large values looks harmless, and its interval is the one
    that misses. So the skewness of all the sets together counts too.
    """
    share = np.nan_to_num(divide(spread.weight, spread.weight.sum()))
    variance = np.nansum(share * spread.variance)
    together = divide(np.nansum(share * spread.third_moment), variance**1.5)
    own = divide(spread.third_moment, spread.variance**1.5)
    squared = np.fmax(own**2, together**2)
    are_too_few: Bools = spread.size < _COCHRAN * np.nan_to_num(squared)
    return are_too_few & (spread.size > 0)
