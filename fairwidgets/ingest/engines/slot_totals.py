"""What comes back from an engine: one line of totals for each bucket, outcome and slot."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import Split, grid_scores
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.stats.moments import pool_moments
from fairwidgets.ingest.engines.failures import SourceChangedError
from fairwidgets.ingest.engines.slots import Slots, by_value, subdivided
from fairwidgets.ingest.parts import Parts

# Up to this many rows around a quantile are counted value by value; more are subdivided first.
MOST_CLOSE_ROWS = 500_000


class Ranges(NamedTuple):
    """Ascending ranges of values that do not overlap, and who is in each."""

    low: Floats
    high: Floats
    totals: Totals
    rows: Floats

    def take(self, positions: Ints) -> "Ranges":
        return Ranges(
            low=self.low[positions],
            high=self.high[positions],
            totals=self.totals[positions],
            rows=self.rows[positions],
        )

    def last_starting_by(self, values: Floats) -> Ints:
        """The position of the last range that starts at or below each value, or else -1."""
        return self.low.searchsorted(values, "right") - 1


@dataclass(frozen=True, eq=False)
class SlotTotals:
    """Each array has an entry for each line, in no particular order."""

    # The line's bucket and outcome, as `ingest.parts` numbers them.
    part: Ints
    # The least and the greatest value on the line.
    low: Floats
    high: Floats
    totals: Totals
    # Rows of the source. With `count=`, one row is several people.
    rows: Floats
    # Of the values on the line, by weight.
    mean: Floats
    variance: Floats

    @property
    def are_single_values(self) -> bool:
        """Whether each line holds one value, so that the counts are exact at any cutoff."""
        return bool((self.low == self.high).all())

    @cached_property
    def ranges(self) -> Ranges:
        """Everyone together: lines whose values overlap are joined, whatever their parts."""
        order = np.argsort(self.low)
        low = self.low[order]
        highest_so_far = np.maximum.accumulate(self.high[order])
        # A line starts a new range if it lies above everything before it.
        starts = np.flatnonzero(np.append(True, low[1:] > highest_so_far[:-1]))
        return Ranges(
            low=low[starts],
            high=np.maximum.reduceat(highest_so_far, starts),
            totals=self.totals[order].pooled_from(starts),
            rows=np.add.reduceat(self.rows[order], starts),
        )

    @cached_property
    def everyone(self) -> Distribution:
        """Everyone's values, roughly: each range's people are placed at its lowest value.

        A last entry, with nobody in it, marks the highest value of all.
        """
        if not len(self.low):
            return Distribution(self.low)
        scores = np.append(self.ranges.low, self.ranges.high[-1])
        return Distribution(scores, self.ranges.totals.map(lambda sums: np.append(sums, 0)))

    def exact_at(self, cutoffs: Floats) -> Bools:
        """For each cutoff, whether every line lies wholly below it, at it or above it."""
        nearest = np.maximum(self.ranges.last_starting_by(cutoffs), 0)
        low, high = self.ranges.low[nearest], self.ranges.high[nearest]
        is_exact: Bools = (cutoffs < low) | (cutoffs > high) | (low == high)
        return is_exact

    def with_exact_quantiles(
        self, shares: Floats, count_within: Callable[[Slots, Ranges], "SlotTotals"]
    ) -> "SlotTotals":
        """Count again around these quantiles, in finer slots, until each lies on a single value."""
        counted = self
        while len(positions := counted._wide_ranges_at(shares)):
            wide = counted.ranges.take(positions)
            is_small = wide.rows.sum() <= MOST_CLOSE_ROWS
            finer = count_within(by_value if is_small else subdivided(wide.low, wide.high), wide)
            if finer.rows.sum() != wide.rows.sum():
                raise SourceChangedError
            is_replaced = np.isin(counted.ranges.last_starting_by(counted.low), positions)
            counted = counted._replacing(is_replaced, finer)
        return counted

    def _wide_ranges_at(self, shares: Floats) -> Ints:
        """The positions of the ranges that hold one of these quantiles, and more than one value."""
        # A quantile can fall between two people, and the values of both are then needed.
        lower = self.everyone.quantiles(shares)
        upper = self.everyone.quantiles(shares, upper=True)
        positions = np.unique(self.ranges.low.searchsorted(np.concatenate([lower, upper])))
        return positions[self.ranges.low[positions] < self.ranges.high[positions]]

    def only(self, lines: Bools) -> "SlotTotals":
        return SlotTotals(**{each.name: getattr(self, each.name)[lines] for each in fields(self)})

    def _replacing(self, is_replaced: Bools, new: "SlotTotals") -> "SlotTotals":
        stays = ~is_replaced
        return SlotTotals(
            part=np.append(self.part[stays], new.part),
            low=np.append(self.low[stays], new.low),
            high=np.append(self.high[stays], new.high),
            totals=Totals.concatenate([self.totals[stays], new.totals]),
            rows=np.append(self.rows[stays], new.rows),
            mean=np.append(self.mean[stays], new.mean),
            variance=np.append(self.variance[stays], new.variance),
        )

    def splits(self, parts: Parts, edges: Floats | None) -> tuple[Split, ...]:
        """Each bucket's scores by outcome, as a tally holds them.

        With `edges`, at which the counts must be exact, a stand-in score serves for everyone
        between two edges. With None, each line must hold a single value, which is kept.
        """
        scores = self.low if edges is None else _stand_ins(self.low, edges)
        order = np.lexsort((scores, self.part))  # By part, and within a part by score.
        bounds = self.part[order].searchsorted(np.arange(parts.count + 1))
        by_part = []
        for start, end in pairwise(bounds):
            lines = order[start:end]
            distinct, firsts = np.unique(scores[lines], return_index=True)
            per_score = self.totals[lines].pooled_from(firsts)
            true_moments = None
            if edges is not None:
                weights = self.totals.weight[lines]
                true_moments = pool_moments(weights, self.mean[lines], self.variance[lines])
            by_part.append(Distribution(distinct, per_score, true_moments))
        return parts.splits(by_part)

    def people_by_part(self) -> Floats:
        return np.bincount(self.part, weights=self.totals.people).astype(np.float64)


def _stand_ins(values: Floats, edges: Floats) -> Floats:
    """The score that stands in for each value, on the grid of these edges."""
    # The grid's slots alternate: below the first edge, at it, between it and the next, and so on.
    # So a value moves up one slot on reaching an edge, and one more on passing it.
    edges_reached = edges.searchsorted(values, "right")
    edges_passed = edges.searchsorted(values, "left")
    return floats(grid_scores(edges)[edges_reached + edges_passed])
