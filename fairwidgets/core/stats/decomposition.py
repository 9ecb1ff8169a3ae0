"""Gelbach's decomposition of the gap between two groups' means, with standard errors.

The result is regressed on the group and on all the covariates at once. A covariate's part is its
slope, times the gap between the groups in that covariate. The group's own coefficient is what is
left. Least squares makes these add up to the whole gap, in whatever order the covariates come.

Gelbach (2016), "When do covariates matter? And which ones, and how much?"
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide, floats
from fairwidgets.core.counts.totals import BATCHES, Totals
from fairwidgets.core.stats.effective_size import effective_clusters, effective_size

# Rows are worked through in pieces, so that a category of many levels needs little memory.
_ROWS_AT_ONCE = 16_384
# A mix of terms that keeps less than this share of its variance within the groups is constant.
_LEAST_VARIANCE = 1e-10
_ROUNDING = 1e-7


class Regression(NamedTuple):
    # For some rows' positions: a matrix with a line for each term, and a column for each row.
    terms_of: Callable[[Ints], Floats]
    # By term and then by part: the share of that term that belongs to that part.
    membership: Floats
    results: Floats
    per_row: Totals
    # The positions of each side's rows.
    group: Ints
    reference: Ints


class Decomposition(NamedTuple):
    # For each part, then what is unexplained, then the total. NaN where the data cannot tell.
    gaps: Floats
    errors: Floats
    third_moments: Floats
    # For Student's t: one less than the effective people, or clusters, of the smaller side.
    degrees_of_freedom: float
    # By part and then by term. See `coefficients_of_parts`.
    directions: Floats


class _Sums(NamedTuple):
    """Weighted sums over some rows, of each term and lastly the result, and of their products."""

    weight: float
    values: Floats
    products: Floats

    def without(self, other: "_Sums") -> "_Sums":
        return _Sums(
            weight=self.weight - other.weight,
            values=self.values - other.values,
            products=self.products - other.products,
        )

    @property
    def means(self) -> Floats:
        return divide(self.values, self.weight)

    @property
    def scatter(self) -> Floats:
        """The sums of products about the means."""
        return floats(self.products - np.outer(self.values, self.means))


class _Fit(NamedTuple):
    slopes: Floats
    # The inverse of the terms' scatter within the groups, as far as there is one.
    inverse: Floats
    # By term and then by part: the groups' gap in that term, where it belongs to that part.
    contrasts: Floats
    # As in `Decomposition`.
    gaps: Floats


class _Moments(NamedTuple):
    """Of how each figure would vary from sample to sample."""

    variances: Floats
    third_moments: Floats


def decompose(regression: Regression) -> Decomposition:
    """Each side must have someone. Terms and results should be centred, to keep their digits."""
    sides = regression.group, regression.reference
    own, base = (_sums(regression, rows) for rows in sides)
    fit = _fit(own, base, regression.membership)
    of_own = _moments(regression, regression.group, own, fit, sign=1)
    of_base = _moments(regression, regression.reference, base, fit, sign=-1)
    variances = of_own.variances + of_base.variances

    totals = [regression.per_row[rows].pooled() for rows in sides]
    if regression.per_row.has_clusters:
        # As in every regression here, clusters may widen an interval and never narrow it.
        variances = np.fmax(variances, _jackknife_variances(regression, own, base, fit))
        sizes = [effective_clusters(side) for side in totals]
    else:
        sizes = [effective_size(side) for side in totals]
    return Decomposition(
        gaps=fit.gaps,
        errors=np.where(np.isnan(fit.gaps), np.nan, np.sqrt(variances)),
        third_moments=of_own.third_moments + of_base.third_moments,
        degrees_of_freedom=float(np.min(sizes)) - 1,
        directions=fit.contrasts.T @ fit.inverse,
    )


def coefficients_of_parts(regression: Regression, found: Decomposition) -> Floats:
    """Each part is a sum of weighted results. By part and then by row: what each is multiplied by.

    They are right but for a constant on each side.
    """
    every_row = np.arange(len(regression.results))
    return np.hstack(
        [found.directions @ values[:-1] for values, _ in _pieces(regression, every_row)]
    )


def _pieces(regression: Regression, rows: Ints) -> Iterator[tuple[Floats, Totals]]:
    """A few rows at a time: their terms with their results below, and who stands behind them."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        piece = rows[start : start + _ROWS_AT_ONCE]
        values = np.vstack([regression.terms_of(piece), regression.results[piece]])
        yield values, regression.per_row[piece]


def _sums(regression: Regression, rows: Ints) -> _Sums:
    size = len(regression.membership) + 1
    weight, sums, products = 0.0, np.zeros(size), np.zeros((size, size))
    for values, per_row in _pieces(regression, rows):
        weighted = values * per_row.weight
        weight += float(per_row.weight.sum())
        sums += weighted.sum(axis=1)
        products += weighted @ values.T
    return _Sums(weight=weight, values=sums, products=products)


def _fit(own: _Sums, base: _Sums, membership: Floats) -> _Fit:
    # Taking each group about its own means is the same as having a term for the group.
    scatter = own.scatter + base.scatter
    sizes = np.sqrt(np.abs(np.diag(own.products + base.products)[:-1]))
    inverse, constant_mixes = _inverted(scatter[:-1, :-1], sizes)
    slopes = inverse @ scatter[:-1, -1]

    differences = own.means - base.means
    contrasts = differences[:-1, np.newaxis] * membership
    parts, total = slopes @ contrasts, differences[-1]

    # Any amount of a constant mix could be added to the slopes, and the fit would be as good.
    # A figure that this would move cannot be known.
    moves = constant_mixes.T @ contrasts * np.sqrt(own.weight + base.weight)
    is_part_open = (np.abs(moves) > _ROUNDING).any(axis=0)
    is_rest_open = (np.abs(moves.sum(axis=1)) > _ROUNDING).any()
    unexplained = np.nan if is_rest_open else total - parts.sum()
    gaps = floats([*np.where(is_part_open, np.nan, parts), unexplained, total])
    return _Fit(slopes=slopes, inverse=inverse, contrasts=contrasts, gaps=gaps)


def _inverted(scatter: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The pseudo-inverse, and a column for each mix of terms that is constant in both groups."""
    sizes = np.where(sizes > 0, sizes, 1)
    variances, mixes = np.linalg.eigh(scatter / np.outer(sizes, sizes))
    mixes = mixes / sizes[:, np.newaxis]
    varies = variances > _LEAST_VARIANCE
    return mixes[:, varies] / variances[varies] @ mixes[:, varies].T, mixes[:, ~varies]


def _moments(regression: Regression, rows: Ints, sums: _Sums, fit: _Fit, sign: int) -> _Moments:
    """What one side adds: the sums of its people's influences, squared and cubed.

    A person's influence is how far one more unit of their weight moves a figure. They move a part
    in two ways: through their group's mean of the covariate, and through its slope. Each influence
    is enlarged to what leaving the person out would do, as in the HC3 standard error.
    """
    variances, third_moments = np.zeros((2, len(fit.gaps)))
    slopes_by_part = fit.slopes[:, np.newaxis] * regression.membership
    for values, per_row in _pieces(regression, rows):
        centred = values - sums.means[:, np.newaxis]
        terms, results = centred[:-1], centred[-1]
        weight_each = per_row.weight / per_row.people
        pull_on_slopes = fit.inverse @ terms
        leverage = weight_each * (1 / sums.weight + (terms * pull_on_slopes).sum(axis=0))
        residuals = (results - fit.slopes @ terms) * _if_left_out(leverage)
        pull_on_means = sign / sums.weight * _if_left_out(weight_each / sums.weight)

        through_slopes = fit.contrasts.T @ pull_on_slopes * residuals
        on_parts = slopes_by_part.T @ terms * pull_on_means + through_slopes
        on_unexplained = sign / sums.weight * residuals - through_slopes.sum(axis=0)
        influences = np.vstack([on_parts, on_unexplained, results * pull_on_means])
        squares = influences**2
        variances += squares @ per_row.squared_weight
        third_moments += (squares * influences) @ (per_row.squared_weight * weight_each)
    return _Moments(variances=variances, third_moments=third_moments)


def _if_left_out(leverage: Floats) -> Floats:
    """The factor by which a residual grows. One who is fitted exactly has none to enlarge."""
    return floats(1 / np.where(leverage < 1 - _ROUNDING, 1 - leverage, np.inf))


def _jackknife_variances(regression: Regression, own: _Sums, base: _Sums, fit: _Fit) -> Floats:
    """From fitting again without each batch of clusters in turn."""
    batch_of_row = regression.per_row.sums["batch"]
    changes = []
    for batch in range(BATCHES):
        own_rows = regression.group[batch_of_row[regression.group] == batch]
        base_rows = regression.reference[batch_of_row[regression.reference] == batch]
        is_empty = not len(own_rows) and not len(base_rows)
        holds_group = len(own_rows) == len(regression.group)
        holds_reference = len(base_rows) == len(regression.reference)
        if is_empty or holds_group or holds_reference:
            continue
        rest_of_own = own.without(_sums(regression, own_rows))
        rest_of_base = base.without(_sums(regression, base_rows))
        changes.append(_fit(rest_of_own, rest_of_base, regression.membership).gaps - fit.gaps)
    if not changes:
        return np.full(len(fit.gaps), np.nan)
    return floats(np.nansum(np.square(changes), axis=0) * (len(changes) - 1) / len(changes))
