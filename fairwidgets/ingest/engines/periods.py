"""Put rows into periods inside an engine. One pass finds the days, and Python cuts the calendar."""

from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.factor import MISSING
from fairwidgets.core.counts.timeline import NO_PERIOD
from fairwidgets.core.errors import InputError
from fairwidgets.ingest import limits, values
from fairwidgets.ingest.engines.expressions import piecewise
from fairwidgets.ingest.engines.failures import SourceChangedError
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.engines.table import NO_EXCLUSION, PreparedTable
from fairwidgets.ingest.exclusions import NO_ROWS
from fairwidgets.ingest.factors import Coded
from fairwidgets.ingest.periods.cutting import Periods, as_periods

_MOST_DAYS = 100_000
_ISO_DAY = r"\d{4}-\d\d-\d\d"


@dataclass(frozen=True, eq=False)
class PeriodPlan:
    """How one column's values become periods."""

    # The values that the engine will give, and the period of each.
    given: pd.Index
    periods: Periods
    # The column's day as a number such as 20240105, and the first such number in each period.
    # A column with few values needs neither, since the engine can group by it as it is.
    day: nw.Expr | None = None
    starts: Floats | None = None

    def applied(self, query: Query, column: str) -> Query:
        """With each day replaced by the first of its period."""
        if self.day is None or self.starts is None:
            return query
        value, pieces = nw.col(column), [nw.lit(float(start)) for start in self.starts]
        first_day = nw.when(~value.is_null()).then(piecewise(value, self.starts[1:], pieces))
        return query.with_columns(self.day.alias(column)).with_columns(first_day.alias(column))

    def as_strata(self, lines: "pd.Series[Any]") -> Coded:
        codes, distinct = values.factorize(lines)
        places = self.given.get_indexer(pd.Index(distinct, dtype=object))
        if (places < 0).any():
            raise SourceChangedError
        of_value = np.append(self.periods.codes[places], [NO_PERIOD])
        return self.periods._replace(codes=of_value[codes]).as_strata()

    def code_of(self, level: object) -> int:
        return NO_PERIOD if level == MISSING else self.periods.factor.code(level)


def plan_periods(table: PreparedTable, column: str) -> PeriodPlan:
    name, dtype = table.names[column], table.schema[column]
    bins, value = table.roles.arguments.bins.get(name), nw.col(column)
    if dtype == nw.Date or dtype == nw.Datetime:
        year, month, day = (
            part.cast(nw.Float64) for part in (value.dt.year(), value.dt.month(), value.dt.day())
        )
        zone = getattr(dtype, "time_zone", None) or ""
        return _by_day(table, name, year * 10_000 + month * 100 + day, bins, zone)

    found = _distinct(table, name, value, limits.MOST_STRATA + 1)
    if len(found) <= limits.MOST_STRATA:
        return PeriodPlan(pd.Index(found.tolist(), dtype=object), as_periods(found, bins))
    if dtype.is_integer() and found.between(19_000_101, 21_000_101).all():
        return _by_day(table, name, value.cast(nw.Float64), bins, zone="")
    if dtype == nw.String:
        written = value.str.slice(0, len("2024-01-05"))
        if _distinct(table, name, written, _MOST_DAYS).str.fullmatch(_ISO_DAY).all():
            number = written.str.replace_all("-", "", literal=True).cast(nw.Float64)
            return _by_day(table, name, number, bins, zone="")
    raise InputError(
        f"Column {name!r} has more than {limits.MOST_STRATA} distinct values. If they are dates, "
        "cast them to dates in the frame, or write them like 2024-01-05. If they are numbers, "
        f"cut them with bins={ {name: 12} }."
    )


def _by_day(table: PreparedTable, name: str, day: nw.Expr, bins: Any, zone: str) -> PeriodPlan:
    days = _distinct(table, name, day, _MOST_DAYS).astype(np.int64).sort_values()
    written = [f"{at // 10_000:04}-{at // 100 % 100:02}-{at % 100:02}" for at in days.tolist()]
    periods = as_periods(pd.Series(written, name=name), bins)
    _, firsts = np.unique(periods.codes, return_index=True)
    return PeriodPlan(
        given=pd.Index(days.tolist(), dtype=object),
        periods=periods._replace(calendar=periods.calendar._replace(zone=zone)),
        day=day,
        starts=floats(days.to_numpy()[firsts]),
    )


def _distinct(table: PreparedTable, name: str, value: nw.Expr, most: int) -> "pd.Series[Any]":
    """Up to `most` of the values among the rows that are counted, without the missing one."""
    kept = table.query.filter(nw.col("exclusion") == NO_EXCLUSION).with_columns(value=value)
    found = kept.count(["value"], {}, most + 1)["value"]
    if not len(found):
        raise InputError(NO_ROWS)
    return found.dropna().rename(name)
