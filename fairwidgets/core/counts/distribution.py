"""The scores of a set of people, in ascending order.

Because they are sorted, the people whom a cutoff does not flag are the first so many. So a count
is one binary search, and a lookup in running totals.

`Totals` are named sums over people: their number, their sampling weight (by default 1 each), and a
few more that intervals need. They are indexed, added and subtracted as arrays are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.stats.moments import Moments, moments_of, pool_moments


@dataclass(frozen=True, eq=False)
class Distribution:
    # Ascending. A score may be repeated.
    scores: Floats
    # How many people, of what weight, have each entry of `scores`. None means one person each,
    # with a weight of 1, which is the usual case and needs no memory.
    per_score: Totals | None = None
    # A saved audit or a database gives counts on a grid of cutoffs, and puts everyone between two
    # of them at the score halfway. Counts are then exact at those cutoffs alone, and quantiles and
    # sums of scores are approximate. The mean and variance of the real scores are kept here.
    true_moments: Moments | None = None

    @property
    def weights(self) -> Floats | None:
        """The weight at each score, or None where all are 1."""
        if self.per_score is None or self.per_score.is_one_person_each:
            return None
        return self.per_score.weight

    @property
    def entries(self) -> Totals:
        """As `per_score`, written out even where each score is one person."""
        if self.per_score is None:
            return Totals(people=np.ones(len(self.scores)))
        return self.per_score

    @cached_property
    def _running_totals(self) -> Totals:
        """For n scores, n + 1 totals: of none of the entries, of the first, of the first two..."""
        entries = self.entries
        # Kept for every row, the sums of clusters would take many times the memory of the scores.
        return (entries.without_clusters if entries.has_batch_numbers else entries).map(_running)

    def first(self, lengths: Ints) -> Totals:
        """The totals of the first so many entries, for each of the lengths."""
        totals = self._looked_up(lengths)
        if self.per_score is None or not self.per_score.has_batch_numbers:
            return totals
        # In one pass, add up the rows between each length and the next, and then those sums.
        ends = np.union1d(lengths, [len(self.scores)])
        run_of_row = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
        up_to_ends = self.per_score.pooled_by(run_of_row, len(ends)).map(_running)[1:]
        added = up_to_ends[ends.searchsorted(lengths)]
        return Totals(
            **totals.sums, cluster_weight=added.cluster_weight, batch_weights=added.batch_weights
        )

    def weight_of_first(self, lengths: Ints) -> Floats:
        """As `first`, for the weight alone, which costs little however many lengths there are."""
        return self._looked_up(lengths).weight

    def _looked_up(self, lengths: Ints) -> Totals:
        if self.weights is None:
            return Totals(people=floats(lengths))
        return self._running_totals[lengths]

    @cached_property
    def total(self) -> Totals:
        return self.first(np.asarray(len(self.scores)))

    def below(self, cutoffs: Floats, inclusive: bool) -> Totals:
        """The totals of those whom each cutoff does not flag.

        A score that equals the cutoff is flagged under an `inclusive` rule (>=), and otherwise not.
        """
        return self.first(self._entries_below(cutoffs, inclusive))

    def between(self, cutoffs: Floats, inclusive: bool) -> Totals:
        """For k ascending cutoffs, k - 1 totals: of those whom one flags and the next does not."""
        return self.below(cutoffs, inclusive).differences()

    def score_sums_between(self, cutoffs: Floats, inclusive: bool) -> Floats:
        """The weighted sum of the scores of the people that `between` counts."""
        ends = self._entries_below(cutoffs, inclusive)
        weighted = self.scores if self.weights is None else self.scores * self.weights
        return floats([weighted[start:end].sum(dtype=np.float64) for start, end in pairwise(ends)])

    def _entries_below(self, cutoffs: Floats, inclusive: bool) -> Ints:
        return self.scores.searchsorted(cutoffs, "left" if inclusive else "right")

    @property
    def with_nobody(self) -> "Distribution":
        """An empty distribution, whose totals are zeros under the same names as this one's."""
        per_score = None if self.per_score is None else self.per_score[:0]
        return Distribution(self.scores[:0], per_score)

    def moments_of(self, values: Floats) -> Moments:
        """The weighted moments of any quantity that has a value for each entry."""
        return moments_of(values, self.weights)

    @cached_property
    def moments(self) -> Moments:
        """The mean and variance of the scores. They are zero where there is nobody."""
        return self.true_moments or self.moments_of(self.scores)

    def quantiles(self, shares: Floats, upper: bool = False) -> Floats:
        """For each share, the lowest score with at least that share of the weight at or below it.

        Where a share is met exactly, the next score up would do as well, and `upper` takes that.
        """
        # A sum of weights can land just either side of an exact share. This makes the choice sure.
        nudge = 1 + 1e-12 if upper else 1 - 1e-12
        wanted_weight = shares * self.total.weight * nudge
        if self.weights is None:
            positions = np.floor(wanted_weight).astype(np.intp)
        else:
            weight_up_to_entry = self._running_totals.weight[1:]
            positions = weight_up_to_entry.searchsorted(wanted_weight, "right")
        return floats(self.scores[np.minimum(positions, len(self.scores) - 1)])

    @property
    def median(self) -> float:
        """Halfway between the two middle scores, where there are two."""
        half = floats([0.5])
        [lower] = self.quantiles(half)
        [upper] = self.quantiles(half, upper=True)
        return float(lower + upper) / 2

    def distinct(self, most: int) -> Floats | None:
        """The distinct scores, or None if there are more than `most`.

        It jumps from each score to the next higher, so millions of scores cost no more than a few.
        """
        found: list[float] = []
        position = 0
        while position < len(self.scores):
            if len(found) == most:
                return None
            score = self.scores[position]
            found.append(score)
            position = int(self.scores.searchsorted(score, "right"))
        return floats(found)


def _running(values: Floats) -> Floats:
    # One of the sums has a second axis, for the batches that clusters are dealt into.
    sums = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=sums[1:])
    return sums


def pooled_moments(parts: Sequence[Distribution]) -> Moments:
    """The moments of the scores of several distributions together, without merging them."""
    return pool_moments(
        weights=floats([part.total.weight for part in parts]),
        means=floats([part.moments.mean for part in parts]),
        variances=floats([part.moments.variance for part in parts]),
    )


def merge(parts: Sequence[Distribution]) -> Distribution:
    """One distribution of all the people in some parts.

    Nobody may be in two parts. All must keep the same sums, and be on the same grid if on any.
    """
    filled = [part for part in parts if len(part.scores)]
    if not filled:
        return parts[0] if parts else Distribution(np.empty(0))
    if len(filled) == 1:
        return filled[0]

    scores = np.concatenate([part.scores for part in filled])
    if all(part.per_score is None for part in filled):
        scores.sort()
        return Distribution(scores)

    order = np.argsort(scores, kind="stable")
    per_score = Totals.concatenate([part.entries for part in filled])
    is_on_a_grid = any(part.true_moments for part in filled)
    true_moments = pooled_moments(filled) if is_on_a_grid else None
    return Distribution(scores[order], per_score[order], true_moments)
