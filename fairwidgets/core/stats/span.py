"""Two estimates of each group's mean, where a person has only a chance p of being in each group.

Weighting takes Σ w p y / Σ w p. It is right if the group makes no difference to y once the things
that the chances were worked out from are known. Least squares of y on the chances, with no
intercept, is right if those things make no difference once the group is known. Where both matter
and pull the same way, the truth lies between the two. So every interval spans both.

Either estimate is Σ w u y, where u = A p for a matrix A: one over Σ w p on the diagonal, or the
inverse of Σ w p p'. So sums of p p' give both, and their covariances.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints, divide, floats
from fairwidgets.core.stats import intervals, means
from fairwidgets.core.stats.correlation import error_of_gap
from fairwidgets.core.stats.gaps import p_from_intervals, z_grid
from fairwidgets.core.stats.intervals import Estimate, Interval

# Of the chances' correlations, an eigenvalue under this share of the largest is only rounding.
_SINGULAR = 1e-10
# So is a gap under this share of the figures that it lies between.
_ROUNDING = 1e-9

# A rate's limits, from the rate, its effective size and z.
Limits = Callable[[Floats, Floats, float | Floats], Interval]


class Sums(NamedTuple):
    """Each has the shape (blocks, levels, levels). No person is in two blocks."""

    # Σ w p p', and the same times y.
    weight: Floats
    weight_y: Floats
    # Σ w² p p', and the same times y and y².
    squared: Floats
    squared_y: Floats
    squared_yy: Floats


class Places(NamedTuple):
    """Where each of the compared groups is found in `Sums`."""

    block: Ints
    level: Ints


class Fit(NamedTuple):
    """One estimator's figures for each of the compared groups."""

    value: Floats
    # What the variance is taken about. Unlike `value`, it never leaves the range of y.
    centre: Floats
    variance: Floats
    # How many people of a known group would give an estimate as steady, at most.
    size: Floats
    # How many people it mainly rests on, which decides how far it is from normal.
    people: Floats
    # Of each group's estimate with the base's.
    correlation: Floats


class Gaps(NamedTuple):
    """Each group's figure, and how it compares with the base's."""

    own: Estimate
    gap: Estimate
    ratio: Estimate
    p_value: Floats


class Span(NamedTuple):
    weighted: Gaps
    linear: Gaps

    @property
    def both(self) -> Gaps:
        """The weighted figures, with limits that take in the intervals of both estimators."""
        weighted, linear = self
        # If the two lie either side of zero, the span holds zero at any confidence.
        are_opposed = weighted.gap.value * linear.gap.value < 0
        return Gaps(
            own=_spanning(weighted.own, linear.own),
            gap=_spanning(weighted.gap, linear.gap),
            ratio=_spanning(weighted.ratio, linear.ratio),
            p_value=np.where(are_opposed, 1.0, np.maximum(weighted.p_value, linear.p_value)),
        )


def _spanning(one: Estimate, other: Estimate) -> Estimate:
    return Estimate(one.value, np.minimum(one.low, other.low), np.maximum(one.high, other.high))


def weighted_fit(sums: Sums, places: Places, base: int) -> Fit:
    """Its variance is the usual sandwich for a weighted mean."""
    weight = sums.weight.sum(axis=-1)  # A person's chances add up to 1.
    value = divide(sums.weight_y.sum(axis=-1), weight)
    matrix = np.nan_to_num(divide(1, weight))[..., np.newaxis] * np.eye(weight.shape[-1])
    return _fit(sums, matrix, value, centre=value, places=places, base=base)


def linear_fit(sums: Sums, places: Places, base: int) -> Fit:
    """A group whose chance follows from the others' has no estimate.

    White's variance would take each y about its fitted value, and needs sums of four chances. Here
    it is taken about one centre for each group, which can only make it larger.
    """
    matrix, is_estimable = _inverse(sums.weight)
    fitted = np.einsum("bjk,bk->bj", matrix, sums.weight_y.sum(axis=-1))
    value = np.where(is_estimable, fitted, np.nan)
    centre = divide(
        _diagonal(_sandwich(matrix, sums.squared_y)), _diagonal(_sandwich(matrix, sums.squared))
    )
    fit = _fit(sums, matrix, value, centre, places, base)
    people = divide(_diagonal(sums.weight) ** 2, _diagonal(sums.squared))[places]
    return fit._replace(people=np.maximum(people, fit.size))


def clarity(weight: Floats) -> Floats:
    """By block and level, the share of a group's expected size that the regression can use.

    It is 1 where every group is known, and 0 where everyone has the same chances. One vague group
    blurs every group's own mean, but not the gaps between the rest, so a clear gap counts too.
    """
    matrix, is_estimable = _inverse(weight)
    sizes = weight.sum(axis=-1)
    of_means = divide(np.where(is_estimable, divide(1, _diagonal(matrix)), 0), sizes)
    of_gaps = [_clarity_of_gaps(*block) for block in zip(matrix, is_estimable, sizes, strict=True)]
    return np.maximum(of_means, np.reshape(of_gaps, of_means.shape))


def _clarity_of_gaps(inverse: Floats, is_estimable: Bools, sizes: Floats) -> Floats:
    """Of each level's gap to the largest. The largest takes the clearest of those."""
    largest = int(sizes.argmax())
    if_known = divide(1, sizes) + divide(1, sizes[largest])
    variance = _diagonal(inverse) + inverse[largest, largest] - 2 * inverse[largest]
    shares = np.where(is_estimable & is_estimable[largest], divide(if_known, variance), 0)
    shares[largest] = np.delete(shares, largest).max(initial=0)
    return shares


def _inverse(weight: Floats) -> tuple[Floats, Bools]:
    """The pseudo-inverse, and which levels it can separate from the others."""
    # Scaled first, so that a small group is not mistaken for rounding.
    unit = np.nan_to_num(divide(1, np.sqrt(np.maximum(_diagonal(weight), 0))))
    scaling = unit[..., :, np.newaxis] * unit[..., np.newaxis, :]
    inverse = np.linalg.pinv(weight * scaling, _SINGULAR, hermitian=True)
    is_estimable = _diagonal(inverse @ (weight * scaling)) > 1 - 1e-5
    return inverse * scaling, is_estimable


def _fit(
    sums: Sums, matrix: Floats, value: Floats, centre: Floats, places: Places, base: int
) -> Fit:
    """The covariance of levels j and k is Σ w² u_j u_k (y - centre_j) (y - centre_k)."""
    plain, times_y, times_yy = (
        _sandwich(matrix, each) for each in (sums.squared, sums.squared_y, sums.squared_yy)
    )
    of_row, of_column = centre[..., :, np.newaxis], centre[..., np.newaxis, :]
    covariance = times_yy - (of_row + of_column) * times_y + of_row * of_column * plain

    variance = _diagonal(covariance)[places]
    # Where everyone has the same y, what is left is only rounding.
    variance = np.where(variance <= 1e-12 * _diagonal(times_yy)[places], 0.0, variance)
    with_base = covariance[places.block, places.level, places.level[base]]
    correlation = np.nan_to_num(divide(with_base, np.sqrt(variance * variance[base])))
    size = divide(1, _diagonal(plain)[places])
    return Fit(
        value=value[places],
        centre=centre[places],
        variance=variance,
        size=size,
        people=size,
        correlation=np.where(places.block == places.block[base], correlation.clip(-1, 1), 0.0),
    )


def _sandwich(matrix: Floats, middle: Floats) -> Floats:
    return floats(matrix @ middle @ matrix)


def _diagonal(matrices: Floats) -> Floats:
    return np.diagonal(matrices, axis1=-2, axis2=-1)


def gaps_in_rate(fit: Fit, base: int, z: float, limits: Limits) -> Gaps:
    """Where every group is known, a gap gets Newcombe's interval, as it would in any audit."""
    # A regression can leave the range of a rate. The excess is noise, and no evidence of a gap.
    in_range = fit._replace(value=fit.value.clip(0, 1))
    own = _rate_estimate(in_range, z, limits)
    low, high = intervals.difference_of(own, own.take(base), fit.correlation)
    gap = fit.value - fit.value[base]
    rate = Estimate(*(part.clip(0, 1) for part in own))
    return Gaps(
        own=rate._replace(value=fit.value),
        gap=Estimate(gap, np.minimum(low.clip(-1, 1), gap), np.maximum(high.clip(-1, 1), gap)),
        ratio=_ratio(rate, base, fit.correlation),
        p_value=_rate_tests(in_range, base, z, limits),
    )


def _rate_estimate(fit: Fit, z: float | Floats, limits: Limits) -> Estimate:
    """The margins of a rate among `people`, stretched to the estimate's own variance."""
    rate = fit.centre.clip(0, 1)
    size = np.fmin(fit.size, divide(rate * (1 - rate), fit.variance))
    low, high = limits(rate, fit.people, z)
    stretch = np.sqrt(divide(fit.people, size))
    return Estimate(
        value=fit.value,
        low=fit.value - stretch * (rate - low),
        high=fit.value + stretch * (high - rate),
    )


def _rate_tests(fit: Fit, base: int, z: float, limits: Limits) -> Floats:
    """The level at which each gap's interval just reaches zero."""
    grid = z_grid(z)
    _, low, high = _rate_estimate(fit, grid[:, np.newaxis], limits)
    by_group = Estimate(fit.value, low.T, high.T)
    return floats(
        [
            p_from_intervals(by_group.take(group), by_group.take(base), grid, correlation)
            for group, correlation in enumerate(fit.correlation)
        ]
    )


def gaps_in_mean(fit: Fit, base: int, confidence: float, skewness: Floats) -> Gaps:
    """As for any amount. `skewness` is that of each group's mean, were its members known."""
    freedom = np.where(fit.people > 2 - 1e-9, fit.people - 1, np.nan)
    error = np.sqrt(fit.variance * fit.people / freedom)
    no_pulls = np.zeros((len(error), 0))
    figures = means.Figure(fit.value, error, skewness * error**3, freedom, no_pulls)

    apart = means.gap_between(figures, figures.take(base))
    gap_error = error_of_gap(error, error[base], fit.correlation)
    gaps = apart._replace(
        # Where amounts do not vary, mere rounding would pass a test.
        value=np.where(abs(apart.value) < _ROUNDING * abs(fit.value), 0.0, apart.value),
        error=gap_error,
        third_moment=means.skewness_of(apart) * gap_error**3,
    )
    own = means.estimate_of(figures, confidence)
    is_defined = (own.value >= 0) & (own.value[base] > 0)
    ratio = Estimate(*np.where(is_defined, _ratio(own, base, fit.correlation), np.nan))
    return Gaps(own, means.estimate_of(gaps, confidence), ratio, means.p_value_of(gaps))


def _ratio(own: Estimate, base: int, correlation: Floats) -> Estimate:
    limits = intervals.ratio_of(own, own.take(base), correlation)
    return Estimate(divide(own.value, own.value[base]), *limits)
