"""Gaps between groups that are known only as probabilities. See `stats/span.py` for the method."""

from collections.abc import Sequence

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import Amount, AmountSums, power_sum
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.products import AMOUNT_POWERS, Products
from fairwidgets.core.metrics import Metric
from fairwidgets.core.stats import intervals, means
from fairwidgets.core.stats.span import (
    Places,
    Span,
    Sums,
    clarity,
    gaps_in_mean,
    gaps_in_rate,
    linear_fit,
    weighted_fit,
)

ONLY_RATES = "no gap: with estimated groups, only rates are compared"
CANNOT_SEPARATE = "no interval: the probabilities cannot tell these groups apart"
# Under this `clarity`, the regression needs over ten times the people that known groups would.
LEAST_CLARITY = 0.1
_LEFT_OUT = -1


class _Layout:
    """Which people each compared group is estimated among.

    A block is those whom the filter keeps, and who share every other column that is grouped by.
    Each has its own regression, on all the probabilities, whichever groups are being compared.
    """

    def __init__(self, comparison: Comparison, amount: Amount | None = None) -> None:
        """With an `amount`, the buckets in which it is withheld are left out."""
        study, state = comparison.study, comparison.state
        assert study.products is not None
        self.products: Products = study.products
        self._level_of_bucket = study.buckets[:, study.estimated_column]
        self._levels = len(study.groups[study.estimated_column].levels)

        others = tuple(name for name in state.group_by if name != study.estimated)
        where = tuple(each for each in state.where if each[0] != study.estimated)
        blocks = study.grouping(others).buckets
        self.blocks = [study.kept(buckets, where) for buckets in blocks.values()]
        if amount is not None:
            self.blocks = [tuple(amount.usable(buckets)) for buckets in self.blocks]

        numbers = {codes: number for number, codes in enumerate(blocks)}
        # A table that is split by the estimated column has it in the filter, at one level.
        fixed = {name: codes[0] for name, codes in state.where if name == study.estimated}
        groups = [dict(zip(state.group_by, own, strict=True)) | fixed for own in comparison.groups]
        self.places = Places(
            block=np.array([numbers[tuple(own[name] for name in others)] for own in groups]),
            level=np.array([own[str(study.estimated)] for own in groups]),
        )

    def matrices(self, pairs: Ints, by_pair: Sequence[Floats]) -> Floats:
        """Each of some sums by pair of buckets, as a matrix for each block."""
        # The extra entry, at the end, is the one that a bucket of -1 looks up.
        block_of_bucket = np.full(len(self._level_of_bucket) + 1, _LEFT_OUT)
        for block, buckets in enumerate(self.blocks):
            block_of_bucket[list(buckets)] = block
        is_counted = (block_of_bucket[pairs] != _LEFT_OUT).all(axis=1)
        pairs = pairs[is_counted]
        first, second = self._level_of_bucket[pairs].T

        shape = (len(self.blocks), self._levels, self._levels)
        place = np.ravel_multi_index((block_of_bucket[pairs[:, 0]], first, second), shape)
        size = len(self.blocks) * self._levels**2
        halves = floats([np.bincount(place, each[is_counted], size) for each in by_pair])
        upper = halves.reshape(-1, *shape)
        return floats(upper + np.triu(upper, 1).swapaxes(-1, -2))


def rate_span(
    comparison: Comparison,
    metric: Metric,
    z: float,
    base: int | None = None,
    *,
    exact: bool = False,
    opposite: bool = False,
) -> Span:
    """Each group's rate against that of `base`, by default the reference.

    `exact` is for the high confidence that many comparisons call for. `opposite` takes the share
    whom the rate does not count.
    """
    base = comparison.reference if base is None else base
    layout = _Layout(comparison)
    counts = _counts_by_pair(comparison, layout.products)
    missed = [cell for cell in metric.denominator if cell not in metric.numerator]
    among = counts.total(metric.denominator)
    hits = counts.total(missed if opposite else metric.numerator)
    # y is 1 or 0, and so is its own square.
    by_pair = [among.weight, hits.weight, among.squared_weight, *[hits.squared_weight] * 2]
    sums = Sums(*layout.matrices(layout.products.pairs, by_pair))

    rates = metric.value(comparison.counts.weight)
    weighted = weighted_fit(sums, layout.places, base)
    weighted = weighted._replace(value=1 - rates if opposite else rates)
    limits = intervals.clopper_pearson if exact else intervals.wilson
    return Span(
        weighted=gaps_in_rate(weighted, base, z, limits),
        linear=gaps_in_rate(linear_fit(sums, layout.places, base), base, z, limits),
    )


def mean_span(
    comparison: Comparison, name: str, given: AmountSums, amount: Amount, confidence: float
) -> Span:
    """`given` are the compared groups' sums of the `amount`, which may withhold some buckets."""
    layout, base = _Layout(comparison, amount), comparison.reference
    centre, pairs, by_pair = layout.products.amounts[name]
    sums = Sums(*layout.matrices(pairs, [power_sum(by_pair, *each) for each in AMOUNT_POWERS]))

    as_if_known = means.mean_of(given.sums, given.centre)
    weighted = weighted_fit(sums, layout.places, base)._replace(value=as_if_known.value)
    linear = linear_fit(sums, layout.places, base)
    linear = linear._replace(value=np.where(given.sums.people > 0, centre + linear.value, np.nan))
    skewness = means.skewness_of(as_if_known)
    return Span(
        weighted=gaps_in_mean(weighted, base, confidence, skewness),
        linear=gaps_in_mean(linear, base, confidence, skewness),
    )


def too_vague(comparison: Comparison) -> list[int]:
    """The compared groups that the probabilities can hardly tell from the others."""
    if not comparison.is_estimated:
        return []
    layout = _Layout(comparison)
    everyone = _counts_by_pair(comparison, layout.products).total()
    [weight] = layout.matrices(layout.products.pairs, [everyone.weight])
    return list(map(int, np.flatnonzero(clarity(weight)[layout.places] < LEAST_CLARITY)))


def _counts_by_pair(comparison: Comparison, products: Products) -> Counts:
    """Estimated groups have no cutoffs of their own, so any group's is everyone's."""
    cutoff = float(comparison.scale.exact(comparison.cutoffs[0]))
    return products.counts(comparison.state.model, cutoff, comparison.study.inclusive)
