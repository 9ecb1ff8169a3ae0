"""The sorted scores of a set of people. Every count is a binary search in one of these."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide, floats

# The rows of every array of totals. Without sampling weights all three are equal.
WEIGHT, SQUARES, PEOPLE = 0, 1, 2
# With clusters there are more rows, and a shape that is written (3, ...) is longer. One holds each
# weight times that of its cluster. The rest hold the weight in each lot of whole clusters.
SHARED, FIRST_LOT, LOTS = 3, 4, 30
# In a group, for its intervals to be steady.
FEWEST_CLUSTERS = 20


@dataclass(frozen=True, eq=False)
class Distribution:
    """Ascending scores, each standing for one person unless `amounts` says otherwise."""

    scores: Floats
    # Shape (3, len(scores)): weight, squared weight and people at each score.
    amounts: Floats | None = None
    # The true mean and variance, where `scores` only stand in for intervals of a grid.
    true_moments: tuple[float, float] | None = None

    @property
    def weights(self) -> Floats | None:
        return None if self.amounts is None else self.amounts[WEIGHT]

    @cached_property
    def _running(self) -> Floats:
        assert self.amounts is not None
        return np.concatenate(
            [np.zeros((len(self.amounts), 1)), self.amounts.cumsum(axis=1)], axis=1
        )

    def before(self, positions: Ints) -> Floats:
        """Totals of the entries before each position, with shape (3, *positions.shape)."""
        if self.amounts is None:
            return np.broadcast_to(floats(positions), (3, *positions.shape))
        return self._running[:, positions]

    def below(self, cutoffs: Floats, inclusive: bool) -> Floats:
        """Totals of those whom each cutoff does not flag."""
        return self.before(np.searchsorted(self.scores, cutoffs, "left" if inclusive else "right"))

    @cached_property
    def total(self) -> Floats:
        return self.before(np.asarray(len(self.scores)))

    @property
    def emptied(self) -> "Distribution":
        return Distribution(self.scores[:0], None if self.amounts is None else self.amounts[:, :0])

    def size_behind(self, values: Floats) -> float:
        """The effective size behind the mean of one value per entry."""
        return len(values) if self.amounts is None else float(size_behind(values, self.amounts))

    def score_sums(self, cutoffs: Floats, inclusive: bool) -> Floats:
        """The weighted sum of the scores between each cutoff and the next."""
        ends = np.searchsorted(self.scores, cutoffs, "left" if inclusive else "right")
        weighted = self.scores if self.weights is None else self.scores * self.weights
        return floats([weighted[start:end].sum(dtype=np.float64) for start, end in pairwise(ends)])

    def moments_of(self, values: Floats) -> tuple[float, float]:
        """Mean and population variance of one value per entry; zeros when there is nobody."""
        if not len(values):
            return 0.0, 0.0
        centred = floats(values) - values[0]  # Equal values then have a variance of exactly zero.
        mean = float(np.average(centred, weights=self.weights))
        centred -= mean
        variance = float(np.average(np.square(centred, out=centred), weights=self.weights))
        return mean + float(values[0]), variance

    @cached_property
    def moments(self) -> tuple[float, float]:
        return self.true_moments or self.moments_of(self.scores)

    def quantiles(self, shares: Floats, upper: bool = False) -> Floats:
        """The lowest score with at least (or, if `upper`, more than) each share at or below it."""
        # The nudge keeps rounding in sums of weights from choosing between two neighbours.
        ranks = shares * self.total[WEIGHT] * (1 + (1e-12 if upper else -1e-12))
        if self.amounts is None:
            positions = np.floor(ranks).astype(np.intp)
        else:
            positions = np.searchsorted(self._running[WEIGHT, 1:], ranks, "right")
        return floats(self.scores[np.minimum(positions, len(self.scores) - 1)])

    @property
    def median(self) -> float:
        half = floats([0.5])
        return float(self.quantiles(half)[0] + self.quantiles(half, upper=True)[0]) / 2

    def distinct(self, most: int) -> Floats | None:
        """The distinct scores, or None if there are more than `most`."""
        found: list[float] = []
        position = 0
        while position < len(self.scores) and len(found) <= most:
            found.append(self.scores[position])
            position = int(self.scores.searchsorted(found[-1], "right"))
        return floats(found) if len(found) <= most else None


def effective_size(totals: Floats) -> Floats:
    """Kish's effective sample size; zero where there is nobody."""
    return floats(np.nan_to_num(divide(totals[WEIGHT], totals[SQUARES]) * totals[WEIGHT]))


def size_behind(values: Floats, classes: Floats) -> Floats:
    """The effective size behind a weighted mean.

    `classes` has shape (3, classes, ...), and `values` says what each class's people count as.
    Kish's size supposes that weights have nothing to do with the values. Where heavy people hold
    the unusual ones, it shrinks by as much as the linearised variance grows.
    """
    totals = classes.sum(axis=1)
    values = values.reshape(-1, *[1] * (classes.ndim - 2)) if values.ndim == 1 else values
    mean = divide((classes[WEIGHT] * values).sum(axis=0), totals[WEIGHT])
    spreads = divide((classes[:SHARED] * (values - mean) ** 2).sum(axis=1), totals[:SHARED])
    growth = divide(spreads[SQUARES], spreads[WEIGHT])
    # With one value for all, the spreads are rounding noise.
    varies = spreads[WEIGHT] > 1e-24 * mean**2
    size = floats(effective_size(totals) / np.where(varies & (growth > 1 + 1e-9), growth, 1))
    if len(classes) <= SHARED:
        return size
    # The lots are independent, so their scatter shows the variance. The factor is that of a t.
    lots = (totals[FIRST_LOT:] > 1e-9 * totals[WEIGHT]).sum(axis=0)
    scatter = (np.einsum("lc...,c...->l...", classes[FIRST_LOT:], values - mean) ** 2).sum(axis=0)
    by_lots = divide(spreads[WEIGHT] * totals[WEIGHT] ** 2 * (lots - 3), scatter * lots)
    # At worst, and where the lots cannot tell, a cluster counts as one.
    least = np.nan_to_num(divide(totals[WEIGHT] ** 2, totals[SHARED]))
    by_lots = np.where(varies & (lots > 3), np.nan_to_num(by_lots, nan=np.inf), 0)
    return floats(np.minimum(size, np.maximum(by_lots, least)))


def proportion_of(hits: Floats, misses: Floats) -> tuple[Floats, Floats]:
    """From totals with shape (3, ...): the share of hits, and the effective size behind it."""
    share = divide(hits[WEIGHT], hits[WEIGHT] + misses[WEIGHT])
    return share, size_behind(floats([1, 0]), np.stack([hits, misses], axis=1))


def pool_moments(weights: Floats, means: Floats, variances: Floats) -> tuple[float, float]:
    """The mean and population variance of several parts taken together."""
    present = weights > 0
    if not present.any():
        return 0.0, 0.0
    weights, means, variances = weights[present], means[present], variances[present]
    mean = float(means[0] + np.average(means - means[0], weights=weights))
    return mean, float(np.average(variances + (means - mean) ** 2, weights=weights))


def merge(parts: Sequence[Distribution]) -> Distribution:
    parts = [part for part in parts if len(part.scores)] or parts[:1]
    if len(parts) <= 1:
        return parts[0] if parts else Distribution(np.empty(0))
    scores = np.concatenate([part.scores for part in parts])
    amounts = [part.amounts for part in parts if part.amounts is not None]
    if not amounts:
        scores.sort()
        return Distribution(scores)
    moments = None
    if any(part.true_moments for part in parts):
        means, variances = floats([part.moments for part in parts]).T
        moments = pool_moments(floats([part.total[WEIGHT] for part in parts]), means, variances)
    order = np.argsort(scores, kind="stable")
    return Distribution(scores[order], np.concatenate(amounts, axis=1)[:, order], moments)
