"""A model's counts on a grid, and how to count them again at cutoffs that the grid lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import Scale, continuous_scale, scale_of
from fairwidgets.core.counts.tally import Split, Tally, parts_of_all
from fairwidgets.ingest.engines.codebook import Codebook
from fairwidgets.ingest.engines.count_queries import CountQueries
from fairwidgets.ingest.engines.failures import SourceChangedError, explaining_failures
from fairwidgets.ingest.engines.progress import Progress
from fairwidgets.ingest.engines.slot_totals import Ranges, SlotTotals
from fairwidgets.ingest.engines.slots import RoundSlots, Slots, also_at
from fairwidgets.ingest.engines.stops import fit_to_grid
from fairwidgets.ingest.engines.table import PreparedTable

# Two passes over the same rows may differ by this much, since an engine adds up in any order.
_SUM_TOLERANCE = 1e-9  # As a share of the sum.
_MEAN_TOLERANCE = 1e-11  # As a share of the largest score.


@dataclass(frozen=True, eq=False)
class GridSource:
    """All that it takes to count one model again. The model's tally keeps it."""

    queries: CountQueries
    codebook: Codebook
    model: str
    grid: RoundSlots
    centre: float
    # What the grid's own slots gave. It shows which cutoffs need a slot to be divided.
    by_grid_alone: SlotTotals
    # Once some groups are withheld: the buckets that remain. The others are left empty.
    kept: tuple[int, ...] | None = None

    def first_tally(self) -> Tally:
        """Choose the scale, and count exactly wherever it has a stop."""

        def count_within(slots: Slots, ranges: Ranges) -> SlotTotals:
            return self._read(self.queries.by_bucket(self.model, slots, self.centre, within=ranges))

        table, counted = self.queries.table, self.by_grid_alone
        precision, inclusive = table.precision(self.model), table.roles.arguments.inclusive
        if counted.are_single_values:
            scale = scale_of(counted.everyone, precision, inclusive)
            return Tally(scale, counted.splits(self.codebook.parts, edges=None))
        refined = counted.with_exact_quantiles(floats([0.5]), count_within)
        as_in_memory = continuous_scale(refined.everyone, precision, inclusive)
        scale, edges = fit_to_grid(as_in_memory, self.grid, counted)
        if not refined.exact_at(scale.exact(edges)).all():
            refined = self._count_exactly_at(scale, edges)
        return self._tally(scale, refined, edges)

    def _tally(self, scale: Scale, counted: SlotTotals, edges: Floats) -> Tally:
        """A tally of counts that are exact at these edges, which can ask for more edges later."""
        splits = self._splits(scale, counted, edges)
        recount = partial(self._recount, scale, edges, splits)
        return Tally(scale, splits, edges, recount=recount, rescale=self._rescale)

    def _count_exactly_at(self, scale: Scale, edges: Floats) -> SlotTotals:
        """One pass, with the grid's slots divided wherever an edge falls inside one."""
        cutoffs = np.unique(scale.exact(edges))
        slots = also_at(self.grid, cutoffs[~self.by_grid_alone.exact_at(cutoffs)])
        result = self.queries.by_bucket(self.model, slots, self.centre)
        self.codebook.check_exclusions(result)
        counted = self._read(result)
        if not counted.exact_at(cutoffs).all():
            raise SourceChangedError
        return counted

    def _read(self, result: pd.DataFrame) -> SlotTotals:
        return self._of_those_kept(self.codebook.read(self.model, result, self.centre))

    def _of_those_kept(self, counted: SlotTotals) -> SlotTotals:
        if self.kept is None:
            return counted
        return counted.only(np.isin(self.codebook.parts.buckets_of(counted.part), self.kept))

    def _splits(self, scale: Scale, counted: SlotTotals, edges: Floats) -> tuple[Split, ...]:
        return counted.splits(self.codebook.parts, np.unique(scale.exact(edges)))

    def _reopened(self) -> "GridSource":
        before = self.queries.table
        table = PreparedTable(before.engine, before.roles, before.unwanted)
        return replace(self, queries=replace(self.queries, table=table))

    def _rescale(self, kept: Sequence[int]) -> Tally:
        with Progress() as progress, explaining_failures():
            name = self.queries.table.names[self.model]
            progress.step(f"Finding the median of {name!r} among those who are not withheld")
            source = replace(self._reopened(), kept=tuple(kept))
            counted = source._of_those_kept(self.by_grid_alone)
            tally = replace(source, by_grid_alone=counted).first_tally()
            if tally.people.sum() != counted.totals.people.sum():
                raise SourceChangedError
        return tally

    def _recount(
        self, scale: Scale, old_edges: Floats, old_splits: tuple[Split, ...], wanted: Floats
    ) -> Tally:
        """Count at the wanted edges too, and check that nothing has changed at the old ones."""
        edges = np.union1d(old_edges, wanted)
        with Progress() as progress, explaining_failures():
            progress.step(f"Counting {self.queries.table.names[self.model]!r} at a new cutoff")
            counted = self._reopened()._count_exactly_at(scale, edges)
            new_splits = self._splits(scale, counted, old_edges)
            for old, new in zip(parts_of_all(old_splits), parts_of_all(new_splits), strict=True):
                if not _agree(scale, old, new):
                    raise SourceChangedError
        return self._tally(scale, counted, edges)


def _agree(scale: Scale, old: Distribution, new: Distribution) -> bool:
    """Whether two counts of one part have the same people, weights and mean score."""
    largest_score = max(abs(scale.low), abs(scale.high))
    return (
        np.array_equal(old.scores, new.scores)
        and np.array_equal(old.entries.people, new.entries.people)
        and all(
            np.allclose(sums, new.entries.sums[name], rtol=_SUM_TOLERANCE, atol=0)
            for name, sums in old.entries.sums.items()
        )
        and abs(old.moments.mean - new.moments.mean) <= _MEAN_TOLERANCE * largest_score
    )
