"""The passes over a lazy source, in order, and the Study that they add up to."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import Scale, continuous_scale, scale_of
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.errors import InputError, number
from fairwidgets.ingest import factors, limits
from fairwidgets.ingest.engines.adapters import Engine
from fairwidgets.ingest.engines.codebook import Codebook, check_limits
from fairwidgets.ingest.engines.count_queries import CountQueries, TooManyLinesError, explained
from fairwidgets.ingest.engines.progress import Progress
from fairwidgets.ingest.engines.recount import GridCount
from fairwidgets.ingest.engines.slot_totals import SlotTotals, SourceChangedError
from fairwidgets.ingest.engines.slots import RoundSlots, Slots, by_value, plan_slots
from fairwidgets.ingest.engines.table import PreparedTable
from fairwidgets.ingest.roles import Roles

PREVIEW_ROWS = 20_000  # The slots are planned from this many rows, and then checked against all.
MOST_VALUES = 2_000  # A score with no more distinct values than this is counted value by value.
UNCHECKED_LINES = 500_000  # More may come back only once the limits are known to hold.
_CROWDED = 0.02  # A slot with a greater share of everyone calls for better slots.
_REPLANS = 2


def count_in_engine(engine: Engine, roles: Roles) -> Study:
    if roles.single("cluster"):
        raise InputError("cluster= needs the rows in memory. Collect the frame, and pass that.")
    with Progress() as progress, explained():
        table = PreparedTable(engine, roles)
        edges = {column: _bin_edges(table, column, progress) for column in table.bins}
        counter = _Counter(CountQueries(table, edges), progress)
        tallies = {table.names[model]: counter.tally(model) for model in table.models}
    layout = counter.layout
    assert layout is not None
    return Study(
        groups=layout.factors[: len(table.groups)],
        covariates=layout.factors[len(table.groups) :],
        buckets=layout.buckets,
        tallies=tallies,
        excluded=layout.excluded,
        **roles.study_fields(),
    )


def _bin_edges(table: PreparedTable, column: str, progress: Progress) -> Floats:
    name, bins = table.names[column], table.bins[column]
    if not isinstance(bins, int | np.integer):
        edges = factors.given_edges(name, bins)
        limits.check_levels(name, len(edges) + 1, column in table.groups)
        return edges
    parts = int(number(f"bins[{name!r}]", bins, 1, limits.MOST_STRATA))
    progress.step(f"Finding the quantiles of {name!r}")
    scan, shares = CountQueries(table), np.arange(1, parts) / parts
    seen = replace(scan, first=PREVIEW_ROWS).pooled(column, by_value).everyone
    lines = scan.pooled(column, plan_slots(seen, table.precision(column) == "float32"))
    if not len(lines.low):
        return floats([])
    lines = lines.with_exact_quantiles(
        shares, lambda slots, *ranges: scan.pooled(column, slots, ranges=ranges)
    )
    cuts = lines.everyone.quantiles(shares).astype(table.precision(column))
    return np.unique(floats([number(name, cut) for cut in cuts]))


class _Counter:
    """Counts one model after another, into the same buckets."""

    def __init__(self, scan: CountQueries, progress: Progress) -> None:
        self._scan, self._progress = scan, progress
        self._glance = replace(scan, first=PREVIEW_ROWS)
        self.layout: Codebook | None = None
        self._people: Floats | None = None
        check_limits(scan.table, self._glance.combinations(PREVIEW_ROWS))

    def tally(self, model: str) -> Tally:
        table = self._scan.table
        precision, inclusive = table.precision(model), table.roles.arguments.inclusive
        self._progress.step(f"Counting {table.names[model]!r}")
        round_slots, centre, lines = self._first_count(model)
        for _ in range(_REPLANS):
            if lines.are_single_values or _is_fine(lines, precision, inclusive):
                break
            self._progress.step(f"Counting {table.names[model]!r} in finer steps")
            round_slots, centre = self._plan(model, lines.everyone), lines.everyone.median
            lines = self._read(model, self._scan.by_bucket(model, round_slots, centre), centre)
        layout = self.layout
        assert layout is not None
        if round_slots is None or lines.are_single_values:
            scale = scale_of(lines.everyone, precision, inclusive)
            return Tally(scale, lines.splits(len(layout.buckets), None))

        def closer(slots: Slots, low: Floats, high: Floats) -> SlotTotals:
            totals = self._scan.by_bucket(model, slots, centre, ranges=(low, high))
            return layout.lines(model, totals, centre)

        self._progress.step(f"Finding the median of {table.names[model]!r}")
        close = lines.with_exact_quantiles(floats([0.5]), closer)
        scale, edges = _scale_on(round_slots, lines, close, precision, inclusive)
        counts = GridCount(self._scan, layout, model, round_slots, centre, lines, scale)
        if close.exact_at(scale.exact(edges)).all():
            return counts.tally(close, edges)
        return counts.tally(counts.lines_at(self._scan, edges), edges)

    def _first_count(self, model: str) -> tuple[RoundSlots | None, float, SlotTotals]:
        """Try the plan that the first rows suggest. If too much would come back, look at all."""
        scan, round_slots, centre = self._scan, None, 0.0
        if not scan.table.decided:
            seen = self._glance.pooled(model, by_value).everyone
            centre = seen.median if len(seen.scores) else 0.0
            round_slots = self._plan(model, seen) if len(seen.scores) > MOST_VALUES + 1 else None
        most = UNCHECKED_LINES if round_slots or scan.table.decided else UNCHECKED_LINES // 5
        try:
            totals = scan.by_bucket(model, round_slots or by_value, centre, most)
        except TooManyLinesError:
            check_limits(scan.table, scan.combinations(UNCHECKED_LINES))
            if not scan.table.decided and (round_slots or self._has_many_values(model)):
                everyone = scan.pooled(model, self._plan(model, seen)).everyone
                if len(everyone.scores):
                    round_slots, centre = self._plan(model, everyone), everyone.median
            totals = scan.by_bucket(model, round_slots or by_value, centre)
        return round_slots, centre, self._read(model, totals, centre)

    def _has_many_values(self, model: str) -> bool:
        try:
            self._scan.pooled(model, by_value, MOST_VALUES)
        except TooManyLinesError:
            return True
        return False

    def _plan(self, model: str, seen: Distribution) -> RoundSlots:
        return plan_slots(seen, self._scan.table.precision(model) == "float32")

    def _read(self, model: str, totals: pd.DataFrame, centre: float) -> SlotTotals:
        self.layout = self.layout or Codebook(self._scan, totals)
        lines = self.layout.lines(model, totals, centre)
        if self._people is None:
            self._people = lines.people_by_part()
        elif not np.array_equal(self._people, lines.people_by_part()):
            raise SourceChangedError
        return lines


def _is_fine(lines: SlotTotals, precision: str, inclusive: bool) -> bool:
    runs = lines.runs
    weights = runs.totals.weight
    scale = continuous_scale(lines.everyone, precision, inclusive)
    crowded = (runs.low < runs.high) & (weights > _CROWDED * weights.sum())
    return bool(lines.exact_at(scale.exact(scale.bars)).all() and not crowded.any())


def _scale_on(
    round_slots: RoundSlots, lines: SlotTotals, close: SlotTotals, precision: str, inclusive: bool
) -> tuple[Scale, Floats]:
    """The scale that memory would choose, with its stops moved to where the counts are exact."""
    scale = continuous_scale(close.everyone, precision, inclusive)
    first, last = scale.stops[[0, -1]]
    points = np.union1d(round_slots.points_around(lines.runs.low), scale.stops)
    points = points[(points > first) & (points < last) & lines.exact_at(scale.exact(points))]
    points = np.union1d(points, scale.bars)

    def moved(cutoffs: Floats) -> Floats:
        nearest = (points[:-1] + np.diff(points) / 2).searchsorted(cutoffs)
        return np.unique(points[nearest])

    bands = moved(scale.bands)
    stops = np.union1d(np.union1d(moved(scale.stops), scale.bars), bands)
    wanted = [scale.median, scale.default_cutoff]
    return replace(scale, stops=stops, bands=bands), np.union1d(points, wanted)
