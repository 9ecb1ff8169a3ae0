"""What comes back from an engine: one line of totals per bucket, outcome and slot."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import Split, grid_scores
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.stats.moments import pool_moments
from fairwidgets.ingest.engines.slots import Slots, by_value, subdivided

# Up to this many rows around a quantile are counted value by value; more are subdivided first.
MOST_CLOSE_ROWS = 500_000


class Ranges(NamedTuple):
    """Everyone's values, as ascending ranges that do not overlap."""

    low: Floats
    high: Floats
    totals: Totals
    rows: Floats


@dataclass(frozen=True, eq=False)
class SlotTotals:
    # Twice the bucket, plus the outcome.
    part: Ints
    # The least and the greatest value on each line.
    low: Floats
    high: Floats
    totals: Totals
    rows: Floats
    mean: Floats
    variance: Floats

    @property
    def are_single_values(self) -> bool:
        return bool((self.low == self.high).all())

    @cached_property
    def runs(self) -> Ranges:
        order = np.argsort(self.low)
        low, reached = self.low[order], np.maximum.accumulate(self.high[order])
        starts = np.flatnonzero(np.append(True, low[1:] > reached[:-1]))
        totals = self.totals[order].pooled_from(starts)
        rows = np.add.reduceat(self.rows[order], starts)
        return Ranges(low[starts], np.maximum.reduceat(reached, starts), totals, rows)

    @cached_property
    def everyone(self) -> Distribution:
        """Each run's people at its lowest value, and nobody at the highest value of all."""
        if not len(self.low):
            return Distribution(self.low)
        scores = np.append(self.runs.low, self.runs.high[-1])
        return Distribution(scores, self.runs.totals.map(lambda values: np.append(values, 0)))

    def exact_at(self, cutoffs: Floats) -> Bools:
        """Whether every line lies wholly below, at or above each cutoff."""
        low, high = self.runs.low, self.runs.high
        run = np.maximum(low.searchsorted(cutoffs, "right") - 1, 0)
        exact: Bools = (cutoffs < low[run]) | (cutoffs > high[run]) | (low[run] == high[run])
        return exact

    def with_exact_quantiles(
        self, shares: Floats, count: Callable[[Slots, Floats, Floats], "SlotTotals"]
    ) -> "SlotTotals":
        """Count again around the quantiles, until `everyone` has them exactly."""
        lines = self
        while True:
            runs = lines.runs
            lows = [lines.everyone.quantiles(shares, upper) for upper in (False, True)]
            held = np.unique(runs.low.searchsorted(np.concatenate(lows)))
            held = held[runs.low[held] < runs.high[held]]
            if not len(held):
                return lines
            low, high = runs.low[held], runs.high[held]
            slots = by_value if runs.rows[held].sum() <= MOST_CLOSE_ROWS else subdivided(low, high)
            inside = np.isin(runs.low.searchsorted(lines.low, "right") - 1, held)
            closer = count(slots, low, high)
            if closer.rows.sum() != runs.rows[held].sum():
                raise SourceChangedError
            lines = lines._replacing(inside, closer)

    def splits(self, buckets: int, edges: Floats | None) -> tuple[Split, ...]:
        """Each bucket's people: on the grid of these edges, or with None at their own scores."""
        scores = self.low
        if edges is not None:
            slots = edges.searchsorted(self.low, "left") + edges.searchsorted(self.low, "right")
            scores = grid_scores(edges)[slots]
        order = np.lexsort((scores, self.part))
        parts = []
        for start, end in pairwise(self.part[order].searchsorted(np.arange(2 * buckets + 1))):
            own = order[start:end]
            distinct, starts = np.unique(scores[own], return_index=True)
            totals = self.totals[own].pooled_from(starts)
            moments = None
            if edges is not None:
                weights = self.totals.weight[own]
                moments = pool_moments(weights, self.mean[own], self.variance[own])
            parts.append(Distribution(distinct, totals, moments))
        return tuple(map(Split, parts[::2], parts[1::2]))

    def people_by_part(self) -> Floats:
        return np.bincount(self.part, self.totals.people).astype(np.float64)

    def _replacing(self, gone: Bools, others: "SlotTotals") -> "SlotTotals":
        joined: dict[str, Any] = {}
        for field in fields(self):
            old, new = getattr(self, field.name), getattr(others, field.name)
            join = Totals.concatenate if isinstance(old, Totals) else np.concatenate
            joined[field.name] = join([old[~gone], new])
        return SlotTotals(**joined)


class SourceChangedError(Exception):
    """Two passes over the source disagree."""
