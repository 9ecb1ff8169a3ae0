"""The queries. Each is one group-by inside the engine, with a limit on what it may return."""

import math
from dataclasses import dataclass, field

import narwhals as nw
import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.ingest import values
from fairwidgets.ingest.engines.expressions import (
    LARGEST_WITH_FRACTION,
    any_of,
    how_many,
    is_missing,
)
from fairwidgets.ingest.engines.failures import MOST_LINES, TooManyLinesError
from fairwidgets.ingest.engines.periods import PeriodPlan
from fairwidgets.ingest.engines.query import Aggregates, Query
from fairwidgets.ingest.engines.slot_totals import Ranges, SlotTotals
from fairwidgets.ingest.engines.slots import Slots
from fairwidgets.ingest.engines.table import NO_EXCLUSION, PreparedTable


@dataclass(frozen=True, eq=False)
class CountQueries:
    """Each method runs one query. The column that is sorted into slots is copied as `value`."""

    table: PreparedTable
    # The edges of each binned column.
    bin_edges: dict[str, Floats] = field(default_factory=dict)
    periods: dict[str, PeriodPlan] = field(default_factory=dict)
    # If set, only this many rows are looked at.
    first_rows: int | None = None
    # Whether people with no known outcome are passed over.
    known_only: bool = False

    def combinations(self, most: int) -> pd.DataFrame:
        """Up to `most` of the combinations of levels, outcome, exclusion and decisions."""
        query, _ = self._binned(self._rows)
        decisions = self.table.models if self.table.decided else []
        return query.count([*self._keys, *decisions], {}, most)

    def by_bucket(
        self,
        model: str,
        slots: Slots,
        centre: float,
        most: int = MOST_LINES,
        within: Ranges | None = None,
    ) -> pd.DataFrame:
        """One model's totals by levels, outcome, exclusion and slot, for a `Codebook` to read.

        Rows that are left out are counted too, unless `within` narrows the query to some scores.
        `centre` is any typical score.
        """
        query = self._rows.with_columns(value=nw.col(model))
        if within is not None:
            query = query.filter(self._is_kept() & _is_within(within))
        query, bin_examples = self._binned(query)
        if self.table.decided:  # A decision may be text, and so has no mean or range.
            query, sums = _with_sums(query, self._terms(weighted=True, centre=None))
            ends: Aggregates = {}
        else:
            query, sums = _with_sums(query, self._terms(weighted=True, centre=centre))
            query, ends = _with_ends(query)
        return _count(query, self._keys, slots, {**sums, **ends, **bin_examples}, most)

    def pooled(
        self, column: str, slots: Slots, most: int = MOST_LINES, within: Ranges | None = None
    ) -> SlotTotals:
        """One column's finite values by slot alone, over everyone who is kept."""
        query = self._rows.with_columns(value=nw.col(column))
        is_wanted = nw.col("value").abs() < math.inf if within is None else _is_within(within)
        query = query.filter(self._is_kept() & ~is_missing("value") & is_wanted)
        # As in memory, quantile bins hold equal numbers of people, whatever their weights.
        weighted = column not in self.table.bins
        query, sums = _with_sums(query, self._terms(weighted, centre=None))
        query, ends = _with_ends(query)
        result = _count(query, [], slots, {**sums, **ends}, most)
        return as_slot_totals(result, part=np.zeros(len(result), dtype=np.intp), centre=0.0)

    def kept_by_bucket(self) -> Query:
        """The rows that are counted, with each binned column replaced by its bin's number."""
        query, _ = self._binned(self._rows.filter(self._is_kept()))
        return query

    @property
    def _rows(self) -> Query:
        query = self.table.query
        return query if self.first_rows is None else query.first(self.first_rows)

    @property
    def _keys(self) -> list[str]:
        outcome = ["outcome"] if "outcome" in self.table.names else []
        return [*self.table.factors, *outcome, "exclusion"]

    def _terms(self, weighted: bool, centre: float | None) -> dict[str, nw.Expr]:
        """What one row adds to each sum. A sum that would only count rows is left out.

        With a `centre`, this includes the two sums that give the mean and the variance.
        """
        terms: dict[str, nw.Expr] = {}
        # The row's count times its weight. None stands for 1, which needs no multiplying.
        mass = None
        if "count" in self.table.names:
            # A row with no count stands for one person among those left out.
            mass = nw.when(is_missing("count")).then(nw.lit(1.0)).otherwise(nw.col("count"))
            terms["people"] = mass
        if weighted and "weight" in self.table.names:
            mass = nw.col("weight") if mass is None else nw.col("weight") * mass
            terms["weights"] = mass
            terms["squared_weights"] = mass * nw.col("weight")
        if centre is not None:
            # Measured from a typical score, so that squaring loses no digits.
            offset = nw.col("value") - centre
            terms["offsets"] = offset if mass is None else offset * mass
            terms["squared_offsets"] = terms["offsets"] * offset
        return terms

    def _is_kept(self) -> nw.Expr:
        is_kept = nw.col("exclusion") == NO_EXCLUSION
        if not self.known_only or "outcome" not in self.table.names:
            return is_kept
        return is_kept & ~is_missing("outcome", self.table.schema["outcome"].is_float())

    def _binned(self, query: Query) -> tuple[Query, Aggregates]:
        """Replace each binned column by its bin's number, and keep two examples of its values.

        The bins' labels depend on the lowest value, and on whether all values are whole. So each
        line brings back its least value, and a value with a fraction, or else minus infinity.
        """
        for column, plan in self.periods.items():
            query = plan.applied(query, column)
        examples: Aggregates = {}
        for column, edges in self.bin_edges.items():
            value = nw.col(column)
            # Minus infinity gets a number of its own, so that it cannot hide the lowest value.
            cuts = [-math.inf, *floats(edges.astype(self.table.precision(column))).tolist()]
            bin_number = how_many([value > cut for cut in cuts])
            bounded = value.clip(-LARGEST_WITH_FRACTION, LARGEST_WITH_FRACTION)
            has_fraction = ~is_missing(column) & (bounded.floor() < bounded)
            query = query.with_columns(
                value.alias(f"least_{column}"),
                nw.when(has_fraction).then(value).otherwise(-math.inf).alias(f"fraction_{column}"),
            )
            query = query.with_columns(
                nw.when(is_missing(column)).then(-1).otherwise(bin_number).alias(column)
            )
            examples = {**examples, f"least_{column}": "min", f"fraction_{column}": "max"}
        return query, examples


def as_slot_totals(result: pd.DataFrame, part: Ints, centre: float) -> SlotTotals:
    """A query's result as arrays, with the sums filled in that the engine was spared."""

    def column(name: str, default: Floats | None = None) -> Floats:
        if default is not None and name not in result:
            return default
        return floats(values.numbers(name, result[name])) + 0.0  # Turns -0.0 into 0.0.

    low, high = column("low"), column("high")
    rows = column("rows")
    people = column("people", default=rows)
    weight = column("weights", default=people)
    squared_weight = column("squared_weights", default=people)
    if not np.isfinite([low, high, people, weight]).all():
        raise InputError("The engine let a NaN through. Replace NaN with null in the data.")

    zeros = np.zeros(len(result))
    mean_offset = column("offsets", default=zeros) / weight
    mean_square = column("squared_offsets", default=zeros) / weight
    # Rounding must not take either moment beyond what values from `low` to `high` can have.
    greatest_variance = ((high - low) / 2) ** 2
    return SlotTotals(
        part=part,
        low=low,
        high=high,
        totals=Totals(people=people, weight=weight, squared_weight=squared_weight),
        rows=rows,
        mean=np.clip(centre + mean_offset, low, high),
        variance=np.clip(mean_square - mean_offset**2, 0, greatest_variance),
    )


def _count(
    query: Query, keys: list[str], slots: Slots, aggregates: Aggregates, most: int
) -> pd.DataFrame:
    """Group by the keys and the slots. One line more is asked for, to tell if `most` is passed."""
    query, slot_keys = slots(query)
    result = query.count([*keys, *slot_keys], aggregates, most + 1)
    if len(result) > most:
        raise TooManyLinesError
    return result


def _is_within(ranges: Ranges) -> nw.Expr:
    value = nw.col("value")
    ends = zip(ranges.low.tolist(), ranges.high.tolist(), strict=True)
    return any_of([(value >= low) & (value <= high) for low, high in ends])


def _with_sums(query: Query, terms: dict[str, nw.Expr]) -> tuple[Query, Aggregates]:
    """Add a column for each term, and ask for its sum."""
    if not terms:
        return query, {}
    return query.with_columns(**terms), dict.fromkeys(terms, "sum")


def _with_ends(query: Query) -> tuple[Query, Aggregates]:
    """Ask for the least and the greatest value on each line."""
    query = query.with_columns(low=nw.col("value"), high=nw.col("value"))
    return query, {"low": "min", "high": "max"}
