"""One model's scores, counted by bucket and outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import PEOPLE, Distribution, merge
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.errors import InputError
from fairwidgets.core.stats.auc import Auc, delong


@dataclass(frozen=True, eq=False)
class Split:
    """Some people's scores, by outcome. With no outcome column everyone is a negative."""

    negatives: Distribution
    positives: Distribution

    def __getitem__(self, outcome: int) -> Distribution:
        return (self.negatives, self.positives)[outcome]

    @property
    def total(self) -> Floats:
        return self.negatives.total + self.positives.total

    @cached_property
    def auc(self) -> Auc:
        return delong(self.negatives, self.positives)


def merge_splits(splits: Sequence[Split]) -> Split:
    return Split(*(merge([split[outcome] for split in splits]) for outcome in (0, 1)))


@dataclass(frozen=True, eq=False)
class Tally:
    scale: Scale
    buckets: tuple[Split, ...]
    # None when every score is held. Otherwise counts are exact at these cutoffs alone.
    edges: Floats | None = None
    # Counts the source again so that the given edges are exact; None when the source is gone.
    recount: "Callable[[Floats], Tally] | None" = None
    _pooled: dict[tuple[int, ...], Split] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        # An engine's connection cannot be pickled, so a pickle holds the counts so far.
        return Tally, (self.scale, self.buckets, self.edges)

    @cached_property
    def people(self) -> Floats:
        return floats([bucket.total[PEOPLE] for bucket in self.buckets])

    def pooled(self, buckets: tuple[int, ...]) -> Split:
        if not buckets:
            return Split(*[self.buckets[0].negatives.emptied] * 2)
        if len(buckets) == 1:
            return self.buckets[buckets[0]]
        found = self._pooled.get(buckets)
        if found is None:
            # Each merge copies scores, so hold no more than about two copies of the tally.
            if sum(map(len, list(self._pooled))) > 2 * len(self.buckets):
                self._pooled.clear()
            found = self._pooled[buckets] = merge_splits(
                [self.buckets[bucket] for bucket in buckets]
            )
        return found

    def exact_at(self, cutoffs: Sequence[float]) -> "Tally":
        """This tally, counted again if it is not exact at every one of the cutoffs."""
        if self.edges is None:
            return self
        wanted = floats(cutoffs)
        # Not from the lowest score to the highest: a stand-in can lie beyond either.
        first, last = self.scale.stops[[0, -1]]
        inside = wanted[(wanted >= first) & (wanted <= last)]
        absent = np.setdiff1d(inside, self.edges)
        if not len(absent):
            return self
        if self.recount is None:
            nearest = np.sort(self.edges[np.argsort(abs(self.edges - absent[0]))[:2]]).tolist()
            raise InputError(
                f"A cutoff of {absent[0]} needs the rows, and this audit holds only counts. "
                f"Use {' or '.join(map(str, nearest))}, or build the audit from the data again."
            )
        return self.recount(np.union1d(self.edges, absent))

    def as_counts(self, cutoffs: Sequence[float]) -> "Tally":
        """Forget individual scores: keep counts that are exact at the stops and `cutoffs`."""
        if self.edges is not None:
            return replace(self.exact_at(cutoffs), recount=None)
        levels = self.scale.levels
        wanted = np.union1d(self.scale.stops, [*cutoffs, self.scale.median])
        edges = np.unique(self.scale.exact(wanted if levels is None else levels))
        buckets = [Split(*(_on_grid(bucket[y], edges) for y in (0, 1))) for bucket in self.buckets]
        return Tally(self.scale, tuple(buckets), wanted if levels is None else None)


def grid_scores(edges: Floats) -> Floats:
    """A stand-in score for each slot of a grid: below, at and between the edges, and above."""
    scores = np.empty(2 * len(edges) + 1)
    scores[1::2] = edges
    scores[2:-1:2] = edges[:-1] + np.diff(edges) / 2
    scores[[0, -1]] = np.nextafter(edges[[0, -1]], [-np.inf, np.inf])
    return scores


def _on_grid(part: Distribution, edges: Floats) -> Distribution:
    positions = np.empty(2 * len(edges) + 2, dtype=np.intp)
    positions[[0, -1]] = 0, len(part.scores)
    positions[1:-1:2] = part.scores.searchsorted(edges, "left")
    positions[2:-1:2] = part.scores.searchsorted(edges, "right")
    amounts = np.diff(part.before(positions), axis=1)
    filled = amounts[PEOPLE] > 0
    return Distribution(grid_scores(edges)[filled], amounts[:, filled], part.moments)
