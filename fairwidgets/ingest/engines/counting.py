"""The passes over a lazy source, in order, and the Study that they add up to."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import scale_of
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.errors import InputError, concerning
from fairwidgets.ingest import factors, limits
from fairwidgets.ingest.engines.adapters import Engine
from fairwidgets.ingest.engines.amounts import count_amount
from fairwidgets.ingest.engines.codebook import Codebook, check_limits
from fairwidgets.ingest.engines.count_queries import CountQueries
from fairwidgets.ingest.engines.failures import (
    SourceChangedError,
    TooManyLinesError,
    explaining_failures,
)
from fairwidgets.ingest.engines.periods import plan_periods
from fairwidgets.ingest.engines.progress import Progress
from fairwidgets.ingest.engines.recount import GridSource
from fairwidgets.ingest.engines.slot_totals import SlotTotals
from fairwidgets.ingest.engines.slots import RoundSlots, Slots, by_value, plan_slots
from fairwidgets.ingest.engines.stops import is_fine_enough
from fairwidgets.ingest.engines.table import PreparedTable
from fairwidgets.ingest.engines.timeline import timeline_of, with_period_as_covariate
from fairwidgets.ingest.roles import Roles

PREVIEW_ROWS = 20_000  # The slots are planned from this many rows, and then checked against all.
MOST_VALUES = 2_000  # A score with no more distinct values than this is counted value by value.
UNCHECKED_LINES = 500_000  # More may come back only once the limits are known to hold.
_MOST_REPLANS = 2


def count_in_engine(engine: Engine, roles: Roles) -> Study:
    """Count every model. The docstring of this package tells the steps."""
    for role in ("cluster", "selected"):
        if roles.single(role):
            raise InputError(
                f"{role}= needs the rows in memory. Collect the frame, and pass that.", about=role
            )
    if roles.columns["stages"]:
        raise InputError(
            "stages= needs a table in memory. Collect the frame. Or have the engine count the rows "
            "for each combination of the stages and groups, and give that small table with count=.",
            about="stages",
        )
    study, _ = _count_once(engine, roles)
    if roles.single("period") is None:
        return study
    with concerning("period"):
        by_period, queries = _count_once(engine, with_period_as_covariate(roles))
    plan = queries.periods.get(queries.table.factors[-1])
    return replace(study, timeline=timeline_of(study, by_period, plan))


def _count_once(engine: Engine, roles: Roles) -> tuple[Study, CountQueries]:
    with Progress() as progress, explaining_failures():
        table = PreparedTable(engine, roles)
        bin_edges = {column: _bin_edges(table, column, progress) for column in table.bins}
        plans = {column: plan_periods(table, column) for column in table.dated}
        queries = CountQueries(table, bin_edges, plans)
        counter = _ModelCounter(queries, progress)
        tallies = {table.names[model]: counter.tally(model) for model in table.models}
        codebook, everyone = counter.codebook, next(iter(tallies.values())).people.sum()
        amounts = {}
        for column in table.amounts:
            progress.step(f"Adding up {table.names[column]!r}")
            amounts[table.names[column]] = count_amount(queries, codebook, column, everyone)
    study = Study(
        groups=codebook.factors[: len(table.groups)],
        covariates=codebook.factors[len(table.groups) :],
        buckets=codebook.buckets,
        tallies=tallies,
        amounts=amounts,
        excluded=codebook.excluded,
        **roles.study_fields(),
    )
    return study, queries


def _bin_edges(table: PreparedTable, column: str, progress: Progress) -> Floats:
    """The edges that `bins=` gave for a column, or else the exact quantiles that it asked for."""
    name, bins = table.names[column], table.bins[column]
    if not isinstance(bins, int | np.integer):
        edges = factors.given_edges(name, bins)
        limits.check_levels(name, len(edges) + 1, column in table.groups)
        return edges

    shares = factors.quantile_shares(name, bins)
    progress.step(f"Finding the quantiles of {name!r}")
    # As in memory, the quantiles are those of the people with a known outcome, if there are any.
    for known_only in (True, False):
        queries = CountQueries(table, known_only=known_only)
        previewed = replace(queries, first_rows=PREVIEW_ROWS).pooled(column, by_value).everyone
        counted = queries.pooled(column, _grid_for(table, column, previewed))
        if len(counted.low):
            break
    if not len(counted.low):
        return floats([])
    counted = counted.with_exact_quantiles(
        shares, lambda slots, ranges: queries.pooled(column, slots, within=ranges)
    )
    return factors.edges_at(name, counted.everyone.quantiles(shares), table.precision(column))


def _grid_for(table: PreparedTable, column: str, seen: Distribution) -> RoundSlots:
    return plan_slots(seen, is_float32=table.precision(column) == "float32")


class _Plan(NamedTuple):
    """How to count one model."""

    # None to count value by value.
    grid: RoundSlots | None = None
    # A typical score, from which the sums for the mean and the variance are measured.
    centre: float = 0.0

    @property
    def slots(self) -> Slots:
        return by_value if self.grid is None else self.grid


class _ModelCounter:
    """Counts one model after another, into the same buckets."""

    def __init__(self, queries: CountQueries, progress: Progress) -> None:
        self._queries = queries
        self._preview = replace(queries, first_rows=PREVIEW_ROWS)
        self._table = queries.table
        self._inclusive = queries.table.roles.arguments.inclusive
        self._progress = progress
        # The first full pass settles these two, and every later one must agree with them.
        self._codebook: Codebook | None = None
        self._people_by_part: Floats | None = None
        check_limits(self._table, self._preview.combinations(PREVIEW_ROWS))

    @property
    def codebook(self) -> Codebook:
        assert self._codebook is not None, "No model has been counted yet."
        return self._codebook

    def tally(self, model: str) -> Tally:
        name, precision = self._table.names[model], self._table.precision(model)
        self._progress.step(f"Counting {name!r}")
        plan, counted = self._first_count(model)
        for _ in range(_MOST_REPLANS):
            if counted.are_single_values or is_fine_enough(counted, precision, self._inclusive):
                break
            self._progress.step(f"Counting {name!r} in finer steps")
            plan = self._plan_on_grid(model, counted.everyone)
            counted = self._count(model, plan)

        if plan.grid is None or counted.are_single_values:
            scale = scale_of(counted.everyone, precision, self._inclusive)
            return Tally(scale, counted.splits(self.codebook.parts, edges=None))
        self._progress.step(f"Finding the median of {name!r}")
        source = GridSource(
            queries=self._queries,
            codebook=self.codebook,
            model=model,
            grid=plan.grid,
            centre=plan.centre,
            by_grid_alone=counted,
        )
        return source.first_tally()

    def _first_count(self, model: str) -> tuple[_Plan, SlotTotals]:
        """Try the plan that the first rows suggest. If too much would come back, look at all."""
        previewed = None if self._table.decided else self._preview.pooled(model, by_value).everyone
        plan = self._plan_from_preview(model, previewed)
        most = UNCHECKED_LINES
        if previewed is not None and plan.grid is None:
            # Give up sooner: later rows may have far more distinct scores than the first did.
            most //= 5
        try:
            result = self._queries.by_bucket(model, plan.slots, plan.centre, most)
        except TooManyLinesError:
            # The cause is too many buckets, which is refused, or else slots that do not suit.
            check_limits(self._table, self._queries.combinations(UNCHECKED_LINES))
            if previewed is not None:
                plan = self._plan_from_all_rows(model, plan, previewed)
            return plan, self._count(model, plan)
        return plan, self._read(model, result, plan.centre)

    def _plan_from_preview(self, model: str, previewed: Distribution | None) -> _Plan:
        """`previewed` has the first rows' scores, and is None for decisions."""
        if previewed is None or not len(previewed.scores):
            return _Plan()
        distinct_scores = len(previewed.scores) - 1  # The last entry repeats the highest.
        if distinct_scores > MOST_VALUES:
            return self._plan_on_grid(model, previewed)
        return _Plan(grid=None, centre=previewed.median)

    def _plan_from_all_rows(self, model: str, tried: _Plan, previewed: Distribution) -> _Plan:
        """Look at the scores without the buckets, which takes far fewer lines."""
        if tried.grid is None and self._has_few_values(model):
            return tried
        everyone = self._queries.pooled(model, _grid_for(self._table, model, previewed)).everyone
        return self._plan_on_grid(model, everyone) if len(everyone.scores) else tried

    def _plan_on_grid(self, model: str, seen: Distribution) -> _Plan:
        return _Plan(grid=_grid_for(self._table, model, seen), centre=seen.median)

    def _has_few_values(self, model: str) -> bool:
        try:
            self._queries.pooled(model, by_value, most=MOST_VALUES)
        except TooManyLinesError:
            return False
        return True

    def _count(self, model: str, plan: _Plan) -> SlotTotals:
        result = self._queries.by_bucket(model, plan.slots, plan.centre)
        return self._read(model, result, plan.centre)

    def _read(self, model: str, result: pd.DataFrame, centre: float) -> SlotTotals:
        """Read a full pass, and check that it met the same people as the first."""
        if self._codebook is None:
            self._codebook = Codebook(self._queries, result)
        counted = self._codebook.read(model, result, centre)
        if self._people_by_part is None:
            self._people_by_part = counted.people_by_part()
        elif not np.array_equal(self._people_by_part, counted.people_by_part()):
            raise SourceChangedError
        return counted
