"""A model's counts on a grid, and how to count them again at cutoffs that the grid lacks."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.tally import Split, Tally
from fairwidgets.ingest.engines.codebook import Codebook
from fairwidgets.ingest.engines.count_queries import CountQueries, explained
from fairwidgets.ingest.engines.progress import Progress
from fairwidgets.ingest.engines.slot_totals import SlotTotals, SourceChangedError
from fairwidgets.ingest.engines.slots import RoundSlots, also_at
from fairwidgets.ingest.engines.table import PreparedTable


@dataclass(frozen=True, eq=False)
class GridCount:
    scan: CountQueries
    layout: Codebook
    model: str
    round_slots: RoundSlots
    centre: float
    # What the slots alone gave, which shows the cutoffs that need a test of their own.
    lines: SlotTotals
    scale: Scale

    def tally(self, lines: SlotTotals, edges: Floats) -> Tally:
        buckets = self._splits(lines, edges)
        return Tally(self.scale, buckets, edges, partial(self._recount, edges, buckets))

    def lines_at(self, scan: CountQueries, edges: Floats) -> SlotTotals:
        exact = np.unique(self.scale.exact(edges))
        slots = also_at(self.round_slots, exact[~self.lines.exact_at(exact)])
        totals = scan.by_bucket(self.model, slots, self.centre)
        self.layout.check_exclusions(totals)
        lines = self.layout.lines(self.model, totals, self.centre)
        if not lines.exact_at(exact).all():
            raise SourceChangedError
        return lines

    def _splits(self, lines: SlotTotals, edges: Floats) -> tuple[Split, ...]:
        return lines.splits(len(self.layout.buckets), np.unique(self.scale.exact(edges)))

    def _recount(self, known: Floats, buckets: tuple[Split, ...], edges: Floats) -> Tally:
        with Progress() as progress, explained():
            progress.step(f"Counting {self.scan.table.names[self.model]!r} at a new cutoff")
            scan = replace(
                self.scan, table=PreparedTable(self.scan.table.engine, self.scan.table.roles)
            )
            edges = np.union1d(known, edges)
            lines = self.lines_at(scan, edges)
            pairs = zip(buckets, self._splits(lines, known), strict=True)
            if not all(self._agree(old[y], new[y]) for old, new in pairs for y in (0, 1)):
                raise SourceChangedError
        return self.tally(lines, edges)

    def _agree(self, old: Distribution, new: Distribution) -> bool:
        """Equal, but for the order in which an engine adds up fractions."""
        size = max(abs(self.scale.low), abs(self.scale.high))
        return (
            np.array_equal(old.scores, new.scores)
            and np.array_equal(old.entries.people, new.entries.people)
            and all(
                np.allclose(values, new.entries.sums[name], rtol=1e-9, atol=0)
                for name, values in old.entries.sums.items()
            )
            and abs(old.moments.mean - new.moments.mean) <= 1e-11 * size
        )
