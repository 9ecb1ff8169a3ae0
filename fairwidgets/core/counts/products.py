"""With `fw.Probabilities`: sums of the product of each person's chances of being in two buckets.

A bucket's own counts are sums of one chance, and give the weighted estimate. The regression, and
the variance of both estimates, need these sums for each pair of buckets too. Only the buckets of
one *mixture* can share a person: those that differ in nothing but the estimated column.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from fairwidgets.core.arrays import Floats, Ints
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import Split
from fairwidgets.core.counts.totals import Totals

# The sums that are kept of an amount, each as the powers of the weight and of the amount's offset.
AMOUNT_POWERS = ((1, 0), (1, 1), (2, 0), (2, 1), (2, 2))


def shared(who: Totals | None, shares: Floats) -> Totals:
    """What each row adds to each sum, if only this share of it counts."""
    return Totals(people=shares) if who is None else who.map(lambda values: values * shares)


class Mixed(NamedTuple):
    """Some rows, each shared among the groups."""

    # Shape (levels, rows).
    chances: Floats
    # None where each row is one person with a weight of 1.
    who: Totals | None

    def take(self, rows: Ints) -> "Mixed":
        return Mixed(self.chances.take(rows, axis=1), None if self.who is None else self.who[rows])

    def between(self, start: int, end: int) -> "Mixed":
        return Mixed(self.chances[:, start:end], None if self.who is None else self.who[start:end])

    def sum_by_pair(self, values: Floats | None = None) -> Floats:
        """Of some values times both chances, for each pair of levels that `pairs_among` gives."""
        first = self.chances if values is None else self.chances * values
        by_levels: Floats = first @ self.chances.T
        return by_levels[pairs_among(len(self.chances))]

    def totals_by_pair(self) -> Totals:
        if self.who is None:
            return Totals(people=self.sum_by_pair())
        return self.who.map(self.sum_by_pair)


@cache
def pairs_among(levels: int) -> tuple[Ints, Ints]:
    """The first and the second level of each pair. A level is paired with itself too."""
    first, second = np.triu_indices(levels)
    return first, second


class SortedPart(NamedTuple):
    """People who share an outcome and every column but the estimated one, in order of score."""

    scores: Floats
    rows: Mixed

    def expected(self, level: int) -> Distribution:
        return self._with_shares(self.rows.chances[level])

    def of_pair(self, first: int, second: int) -> Distribution:
        return self._with_shares(self.rows.chances[first] * self.rows.chances[second])

    def _with_shares(self, shares: Floats) -> Distribution:
        per_score, counts = shared(self.rows.who, shares), shares > 0
        if counts.all():  # The usual case, in which nothing need be copied.
            return Distribution(self.scores, per_score)
        return Distribution(self.scores[counts], per_score[counts])


class Sides(NamedTuple):
    """Totals for each pair of buckets."""

    not_flagged: Totals
    flagged: Totals


@dataclass(frozen=True, eq=False)
class HeldScores:
    """One model's, where the rows are held. The sums are taken when a cutoff asks for them."""

    # For each mixture, its parts in the order of `Split.parts`.
    parts: Sequence[Sequence[SortedPart]]

    def sides(self, cutoff: float, inclusive: bool) -> list[Sides]:
        """For each outcome."""
        by_outcome = []
        for parts in zip(*self.parts, strict=True):
            below, above = [], []
            for scores, rows in parts:
                cut = int(scores.searchsorted(cutoff, "left" if inclusive else "right"))
                below.append(rows.between(0, cut).totals_by_pair())
                above.append(rows.between(cut, len(scores)).totals_by_pair())
            by_outcome.append(Sides(Totals.concatenate(below), Totals.concatenate(above)))
        return by_outcome

    def of_pair(self, place: int) -> Split:
        firsts, seconds = pairs_among(len(self.parts[0][0].rows.chances))
        mixture, pair = divmod(place, len(firsts))
        return Split(*(part.of_pair(firsts[pair], seconds[pair]) for part in self.parts[mixture]))


@dataclass(frozen=True, eq=False)
class SavedScores:
    """One model's in a saved audit, where each pair is counted on the grid as a bucket is."""

    splits: Sequence[Split]

    def sides(self, cutoff: float, inclusive: bool) -> list[Sides]:
        by_outcome = []
        for parts in zip(*(split.parts for split in self.splits), strict=True):
            below = Totals.stack([part.below(np.asarray(cutoff), inclusive) for part in parts])
            by_outcome.append(Sides(below, Totals.stack([part.total for part in parts]) - below))
        return by_outcome

    def of_pair(self, place: int) -> Split:
        return self.splits[place]


class AmountProducts(NamedTuple):
    # What each amount's offset is measured from.
    centre: float
    # As in `Products`. A saved audit can have fewer pairs for an amount than for the counts.
    pairs: Ints
    # For each pair, the sums of `AMOUNT_POWERS`. Its `people` are all who may be in both buckets.
    sums: Totals


@dataclass(frozen=True, eq=False)
class Products:
    # Shape (pairs, 2). A pair may be repeated, and one with a bucket of -1 counts for nothing.
    pairs: Ints
    models: Mapping[str, HeldScores | SavedScores]
    amounts: dict[str, AmountProducts]
    # Each model's latest cutoff and its counts, which every metric and stratum asks for again.
    _latest: dict[str, tuple[float, Counts]] = field(default_factory=dict, init=False, repr=False)

    def counts(self, model: str, cutoff: float, inclusive: bool) -> Counts:
        """A confusion table for each pair. `cutoff` is at the precision of the scores."""
        latest = self._latest.get(model)
        if latest is None or latest[0] != cutoff:
            (tn, fp), (fn, tp), *unknown = self.models[model].sides(cutoff, inclusive)
            not_flagged, flagged = unknown[0] if unknown else (None, None)
            counts = Counts(
                tp=tp, fp=fp, fn=fn, tn=tn, unknown_flagged=flagged, unknown_not_flagged=not_flagged
            )
            latest = self._latest[model] = (cutoff, counts)
        return latest[1]

    def regrouped(self, new_buckets: Ints) -> Self:
        """After withholding, given each bucket's new number, or -1 if it is gone."""
        moved = np.append(new_buckets, -1)
        amounts = {name: own._replace(pairs=moved[own.pairs]) for name, own in self.amounts.items()}
        return replace(self, pairs=moved[self.pairs], amounts=amounts)
