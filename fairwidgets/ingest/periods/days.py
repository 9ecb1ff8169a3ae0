"""Read a column of dates, of any usual type, as calendar days."""

from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.counts.timeline import MIXED_ZONES, UNITS
from fairwidgets.ingest import values
from fairwidgets.ingest.files.numerals import is_missing
from fairwidgets.ingest.periods.written_dates import read_dates

DAY = "datetime64[D]"


class Days(NamedTuple):
    # For each row, its position in `days`, or the code of a missing value.
    codes: NDArray[Any]
    # One may be repeated.
    days: NDArray[np.datetime64]
    zone: str = ""
    # The finest unit that the column tells.
    unit: str = "day"


def present_values(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """As `factorize`, with words such as NA taken as missing: they are no period's name."""
    codes, distinct = values.factorize(series)
    is_kept = np.array([not (isinstance(v, str) and is_missing(v)) for v in distinct], dtype=bool)
    new_codes = np.where(is_kept, np.cumsum(is_kept) - 1, values.MISSING_CODE)
    kept = [value for value, keep in zip(distinct, is_kept, strict=True) if keep]
    return np.append(new_codes, values.MISSING_CODE)[codes], kept


def read_days(series: "pd.Series[Any]") -> Days | None:
    """None if the column does not hold dates."""
    if series.dtype.kind == "M":
        return _of_timestamps(series)
    codes, distinct = present_values(series)
    if not distinct:
        return None
    if all(isinstance(value, pd.Period) for value in distinct):
        return _of_periods(codes, distinct)
    distinct = [pd.Timestamp(v) if isinstance(v, np.datetime64) else v for v in distinct]
    if all(isinstance(value, date) for value in distinct):
        zones = {str(v.tzinfo) for v in distinct if isinstance(v, datetime) and v.tzinfo}
        days = [v.date() if isinstance(v, datetime) else v for v in distinct]
        return Days(codes, np.array(days, dtype=DAY), _one_zone(zones))
    written = read_dates(str(series.name), list(map(_as_text, distinct)))
    if written is None:
        return None
    zones = {"UTC" if each in ("Z", "UTC", "GMT") else f"UTC{each}" for each in written.offsets}
    return Days(codes, np.array(written.days, dtype=DAY), _one_zone(zones), written.unit)


def _as_text(value: object) -> str:
    """20240105 may be a date, and is a float in a column that has blanks."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _one_zone(zones: set[str]) -> str:
    return MIXED_ZONES if len(zones) > 1 else next(iter(zones), "")


def _of_timestamps(series: "pd.Series[Any]") -> Days:
    """A time falls on the day that a clock in its own zone shows."""
    times = pd.DatetimeIndex(series)
    on_the_clock = times.tz_localize(None).to_numpy().astype(DAY)
    codes, numbers = pd.factorize(on_the_clock.view(np.int64))
    days = numbers.view(DAY)
    is_day = ~np.isnat(days)
    if not is_day.all():
        codes = np.where(is_day, np.cumsum(is_day) - 1, values.MISSING_CODE)[codes]
    return Days(codes, days[is_day], zone=str(times.tz or ""))


def _of_periods(codes: NDArray[Any], periods: list[pd.Period]) -> Days | None:
    """Those of another calendar, such as a fiscal year's quarters, are only ordered values."""
    units = [unit for unit in UNITS if {UNITS[unit]} == {each.freqstr for each in periods}]
    if not units:
        return None
    days = np.array([period.start_time.date() for period in periods], dtype=DAY)
    return Days(codes, days, unit=units[0])
