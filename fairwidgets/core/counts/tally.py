"""One model's scores, counted by bucket and outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution, merge
from fairwidgets.core.counts.percentile_axis import PercentileAxis, percentile_axis
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.stats.auc import Auc, delong

# The outcome of a negative, and of a positive.
OUTCOMES = (0, 1)


@dataclass(frozen=True, eq=False)
class Split:
    """Some people's scores, by outcome. With no outcome column everyone is a negative."""

    negatives: Distribution
    positives: Distribution
    # Those with no known outcome. It is None in every split of an audit that has no such people.
    unknown: Distribution | None = None

    @property
    def parts(self) -> tuple[Distribution, ...]:
        """Between them they hold everyone."""
        if self.unknown is None:
            return self.negatives, self.positives
        return self.negatives, self.positives, self.unknown

    @property
    def known(self) -> "Split":
        """Only those whose outcome is known."""
        return self if self.unknown is None else Split(self.negatives, self.positives)

    def __getitem__(self, outcome: int) -> Distribution:
        return self.positives if outcome else self.negatives

    def map(self, change: Callable[[Distribution], Distribution]) -> "Split":
        return Split(*(change(part) for part in self.parts))

    @property
    def total(self) -> Totals:
        """Of everyone."""
        known = self.negatives.total + self.positives.total
        return known if self.unknown is None else known + self.unknown.total

    @cached_property
    def auc(self) -> Auc:
        return delong(self.negatives, self.positives)


def merge_splits(splits: Sequence[Split]) -> Split:
    part_by_part = zip(*(split.parts for split in splits), strict=True)
    return Split(*map(merge, part_by_part))


def parts_of_all(splits: Sequence[Split]) -> list[Distribution]:
    return [part for split in splits for part in split.parts]


@dataclass(frozen=True, eq=False)
class Tally:
    scale: Scale
    buckets: tuple[Split, ...]
    # None when every score is held. Otherwise the scores are on a grid, and counts are exact at
    # these cutoffs alone.
    edges: Floats | None = None
    # Counts the source again so that the given edges are exact; None when the source is gone.
    recount: "Callable[[Floats], Tally] | None" = None
    # Likewise counts only the given buckets again, on the scale that their people alone would have.
    rescale: "Callable[[Sequence[int]], Tally] | None" = None
    _pooled: dict[tuple[int, ...], Split] = field(default_factory=dict, init=False, repr=False)
    # The buckets in `_pooled`, each as often as it is held there.
    _held: list[int] = field(default_factory=list, init=False, repr=False)
    _axes: dict[bool, PercentileAxis | None] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        # An engine's connection cannot be pickled, so a pickle holds the counts so far.
        return Tally, (self.scale, self.buckets, self.edges)

    @cached_property
    def people(self) -> Floats:
        """The number in each bucket."""
        return floats([bucket.total.people for bucket in self.buckets])

    def percentile_axis(self, inclusive: bool) -> PercentileAxis | None:
        """How a skewed score is drawn. Few distinct scores each have room on a plain axis."""
        if self.scale.levels is not None:
            return None
        if inclusive not in self._axes:
            stops = self.scale.exact(self.scale.stops)
            weights = np.zeros(len(stops) - 1)
            for part in parts_of_all(self.buckets):
                weights += part.between(stops, inclusive).weight
            self._axes[inclusive] = percentile_axis(self.scale.stops, weights)
        return self._axes[inclusive]

    @property
    def has_unknown(self) -> bool:
        """Whether it keeps a part for people with no known outcome."""
        return self.buckets[0].unknown is not None

    @cached_property
    def people_unknown(self) -> Floats:
        """The number in each bucket whose outcome is not known."""
        unknown = [each.unknown.total.people for each in self.buckets if each.unknown is not None]
        return floats(unknown) if unknown else np.zeros(len(self.buckets))

    def map(self, change: Callable[[Split], Split]) -> "Tally":
        """The same change made to every bucket, now and after any recount."""
        count, fit = self.recount, self.rescale
        recount = None if count is None else lambda edges: count(edges).map(change)
        rescale = None if fit is None else lambda kept: fit(kept).map(change)
        return Tally(self.scale, tuple(map(change, self.buckets)), self.edges, recount, rescale)

    @cached_property
    def nobody(self) -> Split:
        return self.buckets[0].map(lambda part: part.with_nobody)

    def pooled(self, buckets: tuple[int, ...]) -> Split:
        """Some buckets' scores merged, and kept for the next time."""
        if not buckets:
            return self.nobody
        if len(buckets) == 1:
            return self.buckets[buckets[0]]
        split = self._pooled.get(buckets)
        if split is None:
            # Each merge copies scores, so hold no more than about two copies of the tally.
            if len(self._held) > 2 * len(self.buckets):
                self._pooled.clear()
                self._held.clear()
            split = merge_splits([self.buckets[bucket] for bucket in buckets])
            self._pooled[buckets] = split
            self._held.extend(buckets)
        return split

    def exact_at(self, cutoffs: Sequence[float]) -> "Tally":
        """This tally, counted again if it is not exact at every one of the cutoffs."""
        if self.edges is None:
            return self
        wanted = floats(cutoffs)
        # Beyond the outermost stops a cutoff flags everybody or nobody, which needs no count. The
        # lowest and highest scores would not do as limits: a stand-in can lie beyond either.
        first, last = self.scale.stops[[0, -1]]
        absent = np.setdiff1d(wanted[(wanted >= first) & (wanted <= last)], self.edges)
        if not len(absent):
            return self
        if self.recount is None:
            by_distance = self.edges[np.argsort(abs(self.edges - absent[0]))]
            nearest = sorted(by_distance[:2].tolist())
            raise InputError(
                f"A cutoff of {absent[0]} needs the rows, and this audit holds only counts. "
                f"Use {' or '.join(map(str, nearest))}, or build the audit from the data again."
            )
        return self.recount(np.union1d(self.edges, absent))

    def as_counts(self, cutoffs: Sequence[float]) -> "Tally":
        """Forget individual scores: keep counts that are exact at the stops and `cutoffs`."""
        if self.edges is not None:
            return replace(self.exact_at(cutoffs), recount=None, rescale=None)
        if self.scale.levels is not None:  # A count at each level is exact at every cutoff.
            return Tally(self.scale, self.on_grid(self.scale.levels))
        edges = np.union1d(self.scale.stops, [*cutoffs, self.scale.median])
        return Tally(self.scale, self.on_grid(edges), edges)

    def on_grid(self, edges: Floats) -> tuple[Split, ...]:
        """The buckets as counts that are exact at these edges, as they must be already."""
        exact = np.unique(self.scale.exact(edges))
        return tuple(bucket.map(lambda part: _on_grid(part, exact)) for bucket in self.buckets)


def grid_scores(edges: Floats) -> Floats:
    """A stand-in score for each slot of a grid.

    The slots are: below the first edge, at it, between it and the next, at the next, and so on to
    above the last. People at an edge have their own slot, so that both > and >= stay exact.
    """
    below = np.nextafter(edges[0], -np.inf)
    halfway = edges[:-1] + np.diff(edges) / 2
    above = np.nextafter(edges[-1], np.inf)
    after_each_edge = np.append(halfway, above)
    return np.append(below, np.column_stack([edges, after_each_edge]))


def _on_grid(part: Distribution, edges: Floats) -> Distribution:
    under_edge = part.scores.searchsorted(edges, "left")
    up_to_edge = part.scores.searchsorted(edges, "right")
    at_edges = np.column_stack([under_edge, up_to_edge]).ravel()
    slot_limits = np.concatenate([[0], at_edges, [len(part.scores)]])
    per_slot = part.first(slot_limits).differences()
    filled = per_slot.people > 0
    return Distribution(grid_scores(edges)[filled], per_slot[filled], part.moments)
