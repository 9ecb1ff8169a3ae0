"""A model's counts on a grid, and how to count them again at cutoffs that the grid lacks."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.tally import Split, Tally, parts_of_all
from fairwidgets.ingest.engines.codebook import Codebook
from fairwidgets.ingest.engines.count_queries import CountQueries
from fairwidgets.ingest.engines.failures import SourceChangedError, explaining_failures
from fairwidgets.ingest.engines.progress import Progress
from fairwidgets.ingest.engines.slot_totals import SlotTotals
from fairwidgets.ingest.engines.slots import RoundSlots, also_at
from fairwidgets.ingest.engines.table import PreparedTable

# Two passes over the same rows may differ by this much, since an engine adds up in any order.
_SUM_TOLERANCE = 1e-9  # As a share of the sum.
_MEAN_TOLERANCE = 1e-11  # As a share of the largest score.


@dataclass(frozen=True, eq=False)
class GridCount:
    """All that it takes to count one model again. The model's tally keeps it."""

    queries: CountQueries
    codebook: Codebook
    model: str
    grid: RoundSlots
    centre: float
    # What the grid's own slots gave. It shows which cutoffs need a slot to be divided.
    by_grid_alone: SlotTotals
    scale: Scale

    def tally(self, counted: SlotTotals, edges: Floats) -> Tally:
        """A tally of counts that are exact at these edges, which can ask for more edges later."""
        splits = self._splits(counted, edges)
        return Tally(self.scale, splits, edges, recount=partial(self._recount, edges, splits))

    def count_exactly_at(self, queries: CountQueries, edges: Floats) -> SlotTotals:
        """One pass, with the grid's slots divided wherever an edge falls inside one."""
        cutoffs = np.unique(self.scale.exact(edges))
        slots = also_at(self.grid, cutoffs[~self.by_grid_alone.exact_at(cutoffs)])
        result = queries.by_bucket(self.model, slots, self.centre)
        self.codebook.check_exclusions(result)
        counted = self.codebook.read(self.model, result, self.centre)
        if not counted.exact_at(cutoffs).all():
            raise SourceChangedError
        return counted

    def _splits(self, counted: SlotTotals, edges: Floats) -> tuple[Split, ...]:
        return counted.splits(self.codebook.parts, np.unique(self.scale.exact(edges)))

    def _recount(self, old_edges: Floats, old_splits: tuple[Split, ...], wanted: Floats) -> Tally:
        """Count at the wanted edges too, and check that nothing has changed at the old ones."""
        table = self.queries.table
        edges = np.union1d(old_edges, wanted)
        with Progress() as progress, explaining_failures():
            progress.step(f"Counting {table.names[self.model]!r} at a new cutoff")
            reopened = replace(self.queries, table=PreparedTable(table.engine, table.roles))
            counted = self.count_exactly_at(reopened, edges)
            new_splits = self._splits(counted, old_edges)
            for old, new in zip(parts_of_all(old_splits), parts_of_all(new_splits), strict=True):
                if not self._agree(old, new):
                    raise SourceChangedError
        return self.tally(counted, edges)

    def _agree(self, old: Distribution, new: Distribution) -> bool:
        """Whether two counts of one part have the same people, weights and mean score."""
        largest_score = max(abs(self.scale.low), abs(self.scale.high))
        return (
            np.array_equal(old.scores, new.scores)
            and np.array_equal(old.entries.people, new.entries.people)
            and all(
                np.allclose(sums, new.entries.sums[name], rtol=_SUM_TOLERANCE, atol=0)
                for name, sums in old.entries.sums.items()
            )
            and abs(old.moments.mean - new.moments.mean) <= _MEAN_TOLERANCE * largest_score
        )
