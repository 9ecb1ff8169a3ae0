"""The queries. Each is one group-by inside the engine, with a limit on what it may return."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import narwhals as nw
import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.ingest import values
from fairwidgets.ingest.engines.expressions import any_of, how_many, is_missing
from fairwidgets.ingest.engines.query import Aggregates, Query
from fairwidgets.ingest.engines.slot_totals import SlotTotals, SourceChangedError
from fairwidgets.ingest.engines.slots import Slots
from fairwidgets.ingest.engines.table import PreparedTable

MOST_LINES = 10_000_000


class TooManyLinesError(Exception):
    """A query has more lines than were allowed to come back."""


@dataclass(frozen=True, eq=False)
class CountQueries:
    table: PreparedTable
    # The edges of each binned column.
    edges: dict[str, Floats] = field(default_factory=dict)
    # If set, only this many rows are looked at.
    first: int | None = None

    @property
    def frame(self) -> Query:
        return self.table.frame if self.first is None else self.table.frame.first(self.first)

    @property
    def keys(self) -> list[str]:
        outcome = ["outcome"] if "outcome" in self.table.names else []
        return [*self.table.factors, *outcome, "fault"]

    def combinations(self, most: int) -> pd.DataFrame:
        """Up to `most` of the combinations of levels, outcome and fault that occur."""
        frame, _ = self._binned(self.frame)
        keys = [*self.keys, *(self.table.models if self.table.decided else ())]
        return frame.count(keys, {}, most)

    def by_bucket(
        self,
        model: str,
        slots: Slots,
        centre: float,
        most: int = MOST_LINES,
        ranges: tuple[Floats, Floats] | None = None,
    ) -> pd.DataFrame:
        """Totals by levels, outcome, fault and slot. Rows that are left out are counted too."""
        frame = self.frame.with_columns(value=nw.col(model))
        if ranges is not None:
            frame = frame.filter(self._is_kept() & _is_in(*ranges))
        frame, examples = self._binned(frame)
        scored = not self.table.decided
        frame, wanted = _measured(frame, self._amounts(True, centre if scored else None), scored)
        return self._totals(frame, self.keys, slots, most, {**wanted, **examples})

    def pooled(
        self,
        column: str,
        slots: Slots,
        most: int = MOST_LINES,
        ranges: tuple[Floats, Floats] | None = None,
    ) -> SlotTotals:
        """Everyone's finite values of one column. Those of a binned column ignore weights."""
        frame = self.frame.with_columns(value=nw.col(column))
        wanted = nw.col("value").abs() < math.inf if ranges is None else _is_in(*ranges)
        frame = frame.filter(self._is_kept() & ~is_missing("value") & wanted)
        frame, measures = _measured(frame, self._amounts(column not in self.table.bins, None), True)
        totals = self._totals(frame, [], slots, most, measures)
        return as_lines(totals, np.zeros(len(totals), dtype=np.intp), 0.0)

    def _totals(
        self, frame: Query, keys: list[str], slots: Slots, most: int, wanted: Aggregates
    ) -> pd.DataFrame:
        frame, slot_keys = slots(frame)
        found = frame.count([*keys, *slot_keys], wanted, most + 1)
        if len(found) > most:
            raise TooManyLinesError
        return found

    def _amounts(self, weighted: bool, centre: float | None) -> dict[str, nw.Expr]:
        """What each row adds to each sum. A sum that would only count rows is left out."""
        sums: dict[str, nw.Expr] = {}
        mass = None
        if "count" in self.table.names:
            # A row with no count stands for one person among those left out.
            mass = nw.when(is_missing("count")).then(nw.lit(1.0)).otherwise(nw.col("count"))
            sums["people"] = mass
        if weighted and "weight" in self.table.names:
            mass = nw.col("weight") if mass is None else nw.col("weight") * mass
            sums["weighed"], sums["squares"] = mass, mass * nw.col("weight")
        if centre is not None:
            # Measured from a typical score, so that squaring loses no digits.
            offset = nw.col("value") - centre
            sums["first"] = offset if mass is None else offset * mass
            sums["second"] = sums["first"] * offset
        return sums

    def _is_kept(self) -> nw.Expr:
        kept = nw.col("fault") == 0
        if "outcome" not in self.table.names:
            return kept
        return kept & ~is_missing("outcome", self.table.schema["outcome"].is_float())

    def _binned(self, frame: Query) -> tuple[Query, Aggregates]:
        """Turn binned columns into bin numbers, keeping the values that their labels depend on."""
        examples: Aggregates = {}
        for column, edges in self.edges.items():
            value = nw.col(column)
            # Minus infinity gets a number of its own, so that it cannot hide the lowest value.
            cuts = [-math.inf, *floats(edges.astype(self.table.precision(column))).tolist()]
            number = how_many([value > cut for cut in cuts])
            bounded = value.clip(-(2.0**53), 2.0**53)
            has_fraction = ~is_missing(column) & (bounded.floor() < bounded)
            frame = frame.with_columns(
                value.alias(f"raw_{column}"),
                nw.when(has_fraction).then(value).otherwise(-math.inf).alias(f"odd_{column}"),
            ).with_columns(nw.when(is_missing(column)).then(-1).otherwise(number).alias(column))
            examples = {**examples, f"raw_{column}": "min", f"odd_{column}": "max"}
        return frame, examples


def as_lines(totals: pd.DataFrame, part: Ints, centre: float) -> SlotTotals:
    def column(name: str, otherwise: Floats | None = None) -> Floats:
        if otherwise is not None and name not in totals:
            return otherwise
        return floats(values.numbers(name, totals[name])) + 0.0  # Turns -0.0 into 0.0.

    rows, low, high = column("rows"), column("low"), column("high")
    people = column("people", rows)
    weight = column("weighed", people)
    if not np.isfinite([low, high, people, weight]).all():
        raise InputError("The engine let a NaN through. Replace NaN with null in the data.")
    offset, square = (column(name, 0 * rows) / weight for name in ("first", "second"))
    mean = np.clip(centre + offset, low, high)
    variance = np.clip(square - offset**2, 0, ((high - low) / 2) ** 2)
    sums = Totals(people=people, weight=weight, squared_weight=column("squares", people))
    return SlotTotals(part, low, high, sums, rows, mean, variance)


@contextmanager
def explained() -> Iterator[None]:
    """Say why the passes over a source could not add up to a count."""
    try:
        yield
    except SourceChangedError:
        raise InputError(
            "The data has changed since it was first counted, or gives different rows each time it "
            "is read. Build the audit again, from data that holds still."
        ) from None
    except TooManyLinesError:
        raise InputError(
            f"Groups, strata and scores combine into more than {MOST_LINES:,} counts. "
            "Use fewer covariates, merge values with bins=, or round the score."
        ) from None


def _is_in(lows: Floats, highs: Floats) -> nw.Expr:
    value = nw.col("value")
    ranges = zip(lows.tolist(), highs.tolist(), strict=True)
    return any_of([(value >= low) & (value <= high) for low, high in ranges])


def _measured(frame: Query, sums: dict[str, nw.Expr], ends: bool) -> tuple[Query, Aggregates]:
    """Add the columns to be summed and, if `ends`, those for each line's least and greatest."""
    totals: Aggregates = dict.fromkeys(sums, "sum")
    if ends:
        sums = {**sums, "low": nw.col("value"), "high": nw.col("value")}
        totals = {**totals, "low": "min", "high": "max"}
    return frame.with_columns(**sums) if sums else frame, totals
