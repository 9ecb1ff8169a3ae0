"""Put each row into a period: a stretch of the calendar, or one of some ordered values."""

import numbers
import re
from collections.abc import Hashable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.counts.factor import MISSING, Factor
from fairwidgets.core.counts.timeline import NO_PERIOD, UNITS, Calendar
from fairwidgets.core.errors import InputError, listing, one_of, warn
from fairwidgets.ingest import factors, limits
from fairwidgets.ingest.periods.days import Days, present_values, read_days
from fairwidgets.ingest.periods.written_dates import month_number

# With no unit given, it is the finest that makes no more periods than this.
USUAL_MOST_PERIODS = 36


class Periods(NamedTuple):
    # In order, with any empty ones between the first and the last.
    factor: Factor
    # Each row's position among them, or `NO_PERIOD`.
    codes: NDArray[Any]
    calendar: Calendar = Calendar()

    def as_strata(self) -> factors.Coded:
        """As any covariate: with no empty level, and with one for rows that have no value."""
        used, codes = np.unique(self.codes, return_inverse=True)
        levels = [self.factor.levels[code] for code in used if code != NO_PERIOD]
        if used[0] == NO_PERIOD:
            levels.append(MISSING)
            codes = (codes - 1) % len(levels)
        small = codes.astype(np.min_scalar_type(len(levels)))
        return factors.Coded(Factor(self.factor.name, tuple(levels)), small)


def is_by_date(series: "pd.Series[Any]", bins: Any) -> bool:
    """Whether `bins=` is to cut this column by the calendar."""
    return isinstance(bins, str) or series.dtype.kind == "M"


def as_periods(series: "pd.Series[Any]", bins: Any = None) -> Periods:
    """`bins` is what `bins=` gave for the column, if anything."""
    name = str(series.name)
    if series.isna().all():
        raise InputError(f"Column {name!r} has no values, so it gives no periods.")
    days = read_days(series)
    if days is not None:
        return by_calendar(name, days, bins)
    if isinstance(bins, str):
        raise InputError(
            f"bins={ {name: bins} } needs dates, and {name!r} has "
            f"{listing(present_values(series)[1], 3)}. Convert it with pd.to_datetime, or for "
            "numbers give edges or a number of quantile bins."
        )
    if bins is None:
        return _in_order(series)
    return from_strata(factors.as_bins(series, bins, people=None, is_group=False))


def from_strata(coded: factors.Coded) -> Periods:
    """Levels that are in order already. The missing, if there are any, come last."""
    count = len([level for level in coded.factor.levels if level != MISSING])
    codes = np.where(coded.codes < count, coded.codes.astype(np.intp), NO_PERIOD)
    return Periods(coded.factor.narrowed(range(count)), codes)


def by_calendar(name: str, days: Days, bins: Any) -> Periods:
    distinct = np.unique(days.days)
    unit = _usual_unit(distinct, days.unit) if bins is None else _given_unit(name, bins, days.unit)
    ordinals = _ordinals(days.days, unit)
    first, count = int(ordinals.min()), int(np.ptp(ordinals)) + 1
    span = f"The dates in {name!r} run from {distinct[0]} to {distinct[-1]}"
    stray = "If a date stands for not known, make it blank."
    if count > limits.MOST_STRATA:
        raise InputError(
            f"{span}, which is {count:,} {unit}s; the limit is {limits.MOST_STRATA}. Give a longer "
            f"unit in bins=, or fewer rows. {stray}"
        )
    longest_gap = np.diff(np.unique(ordinals)).max(initial=1) - 1
    if longest_gap > count / 2:
        warn(f"{span}, and most of those {count} {unit}s are empty. {stray}")

    levels = [pd.Period(ordinal=first + at, freq=UNITS[unit]) for at in range(count)]
    code_of_day = np.append(ordinals - first, NO_PERIOD).astype(np.int16)
    calendar = Calendar(days.zone, *_are_cut_short(distinct, days.unit, unit))
    return Periods(Factor(name, tuple(levels)), code_of_day[days.codes], calendar)


def _ordinals(days: NDArray[np.datetime64], unit: str) -> NDArray[np.int64]:
    """The number of each day's period, as pandas counts them."""
    periods = pd.DatetimeIndex(days.astype("datetime64[s]")).to_period(UNITS[unit])
    return np.array([period.ordinal for period in periods], dtype=np.int64)


def _units_from(finest: str) -> list[str]:
    return list(UNITS)[list(UNITS).index(finest) :]


def _given_unit(name: str, bins: Any, finest: str) -> str:
    if not isinstance(bins, str):
        raise InputError(
            f"Column {name!r} holds dates, so give it a unit, as in bins={ {name: 'month'} }: "
            f"one of {listing(UNITS)}."
        )
    unit = one_of(f"unit for the dates in {name!r} named", bins, list(UNITS))
    if unit not in _units_from(finest):
        raise InputError(
            f"Column {name!r} gives only the {finest}, and so cannot be cut by {unit}."
        )
    return unit


def _usual_unit(distinct: NDArray[np.datetime64], finest: str) -> str:
    """Dates such as the first of each month stand for months, and not for mostly empty weeks."""
    units = _units_from(finest)
    for unit, longer in pairwise(units):
        count = np.ptp(_ordinals(distinct[[0, -1]], unit)) + 1
        if count > USUAL_MOST_PERIODS:
            continue
        has_gaps = count > len(distinct)
        longer_keeps_all_apart = len(np.unique(_ordinals(distinct, longer))) == len(distinct)
        if not (has_gaps and longer_keeps_all_apart):
            return unit
    return units[-1]


def _are_cut_short(distinct: NDArray[np.datetime64], finest: str, unit: str) -> tuple[bool, bool]:
    """Whether the first period lacks a longer start than is usual, and the last a longer end.

    So a month is whole even if it ends on a weekend, when no decisions are made.
    """
    if len(distinct) < 2:
        return False, False
    steps, periods = _ordinals(distinct, finest), _ordinals(distinct, unit)
    lacks_at_start, lacks_at_end, longest_pause = [], [], 0
    for ordinal in np.unique(periods).tolist():
        period, own = pd.Period(ordinal=ordinal, freq=UNITS[unit]), steps[periods == ordinal]
        lacks_at_start.append(own[0] - period.asfreq(UNITS[finest], "start").ordinal)
        lacks_at_end.append(period.asfreq(UNITS[finest], "end").ordinal - own[-1])
        longest_pause = max(longest_pause, np.diff(own).max(initial=1) - 1)
    return (
        bool(lacks_at_start[0] > max([longest_pause, *lacks_at_start[1:]])),
        bool(lacks_at_end[-1] > max([longest_pause, *lacks_at_end[:-1]])),
    )


def _in_order(series: "pd.Series[Any]") -> Periods:
    name = str(series.name)
    codes, distinct = present_values(series)
    limits.check_levels(name, len(distinct), is_group=False)
    keys = _sort_keys(series, distinct)
    order = sorted(range(len(distinct)), key=lambda code: keys[code])
    levels: tuple[Hashable, ...] = tuple(distinct[code] for code in order)
    return Periods(Factor(name, levels), np.append(np.argsort(order), NO_PERIOD)[codes])


def _sort_keys(series: "pd.Series[Any]", distinct: list[Any]) -> list[Any]:
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered:
        declared = series.cat.categories.tolist()
        return [declared.index(value) for value in distinct]
    if all(isinstance(value, numbers.Number | pd.Period | pd.Timedelta) for value in distinct):
        return distinct
    texts = [str(value).strip() for value in distinct]
    months = [month_number(text) for text in texts]
    # October to March may well run over the end of a year, and the names alone do not tell.
    may_span_years = {1, 12} <= set(months) and len(set(months)) < 12
    if all(months) and not may_span_years:
        return months
    # "Wave 2" comes before "Wave 10". Of two numbers, the first must be a year: 2024-W05.
    patterns = {re.sub(r"\d+", "0", text.casefold()) for text in texts}
    found = [[int(number) for number in re.findall(r"\d+", text)] for text in texts]
    tell_order = all(len(own) == 1 or (len(own) == 2 and own[0] >= 1000) for own in found)
    if len(patterns) == 1 and tell_order:
        return found
    name = str(series.name)
    raise InputError(
        f"The order of the periods in {name!r} is not known: it has {listing(distinct, 4)}. Give "
        f"dates or numbers, or state the order: data[{name!r}] = pd.Categorical(data[{name!r}], "
        "[first, second, ...], ordered=True)."
    )
