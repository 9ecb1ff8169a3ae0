"""Read dates that are written as text. Where that can be done in two ways, refuse."""

import calendar
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from fairwidgets.core.errors import InputError

_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
# A time of day, and then any offset from UTC.
_TIME = re.compile(
    r"(?:T|,? +)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_YEAR, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<month>[a-z]{3,9})\.?"
_DAY, _MONTH = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
# Each way of writing a date. A column may mix those of one list, but for the orders that conflict.
_PLAIN = [
    rf"(?P<year>\d{{4}})[-/.]{_MONTH}[-/.]{_DAY}",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    rf"{_DAY}[- ]?{_NAME}[- ,]*{_YEAR}",
    rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
]
_ORDERS = {
    "day first": [*_PLAIN, rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}"],
    "month first": [*_PLAIN, rf"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}"],
    "year first": [*_PLAIN, rf"(?P<year>\d\d)-{_MONTH}-{_DAY}"],
}
_WHOLE_UNITS = {
    "month": [
        rf"(?P<year>\d{{4}})[-/m]{_MONTH}",
        rf"{_MONTH}[-/](?P<year>\d{{4}})",
        rf"{_NAME}[- ](?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[- ]{_NAME}",
    ],
    "quarter": [
        r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[- /]?(?P<year>\d{4})",
    ],
}
# As in C's strptime: 68 is 2068, and 69 is 1969.
_FIRST_OF_1900S = 69


class WrittenDates(NamedTuple):
    days: list[date]
    # The finest unit that the text tells: "day", "month" or "quarter".
    unit: str
    # The offsets from UTC that were written. Each day is the one on its own clock.
    offsets: set[str]


def month_number(word: str) -> int | None:
    """From 1, for an English name of a month or its first three letters or more."""
    word = word.casefold()
    found = [at for at, name in enumerate(_MONTHS, start=1) if name.startswith(word)]
    return found[0] if found and len(word) >= len("may") else None


def read_dates(name: str, texts: Sequence[str]) -> WrittenDates | None:
    """A day for each text, or None if the column does not hold dates at all."""
    written, offsets = [], set()
    for text in map(str.strip, texts):
        if time := _TIME.search(text):
            text = text[: time.start()]
            offsets.add((time[1] or "").upper())
        written.append(text)
    distinct = list(dict.fromkeys(written))

    for unit, forms in _WHOLE_UNITS.items():
        if all(_day(text, forms) for text in distinct):
            return WrittenDates(_spread(written, _read_all(distinct, forms)), unit, set())
    readings = {order: _read_all(distinct, forms) for order, forms in _ORDERS.items()}
    whole = {order: days for order, days in readings.items() if len(days) == len(distinct)}
    if not whole:
        _refuse_if_mostly_dates(name, distinct, max(readings.values(), key=len))
        return None
    first, *others = whole.values()
    for other in others:
        if other != first:
            raise _ambiguous(name, first, other)
    return WrittenDates(_spread(written, first), "day", offsets - {""})


def _spread(written: list[str], days: dict[str, date]) -> list[date]:
    return [days[text] for text in written]


def _read_all(texts: list[str], forms: list[str]) -> dict[str, date]:
    """Those that are dates in one of the forms."""
    return {text: day for text in texts if (day := _day(text, forms))}


def _day(text: str, forms: list[str]) -> date | None:
    for form in forms:
        if found := re.fullmatch(form, text, re.IGNORECASE):
            with suppress(ValueError):
                return _date_of(found.groupdict())
    return None


def _date_of(parts: dict[str, str]) -> date:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= _FIRST_OF_1900S else 2000
    if "quarter" in parts:
        return date(year, 3 * int(parts["quarter"]) - 2, 1)
    month = int(parts["month"]) if parts["month"].isdecimal() else month_number(parts["month"])
    return date(year, month or 0, int(parts.get("day", 1)))


def _refuse_if_mostly_dates(name: str, texts: list[str], read: dict[str, date]) -> None:
    if 2 * len(read) < len(texts):
        return
    stray = next(text for text in texts if text not in read)
    raise InputError(
        f"Column {name!r} holds dates such as {next(iter(read))!r}, but {stray!r} cannot be read "
        f"in the same way. Correct it, or if it means not known, give missing={ {name: [stray]} }."
    )


def _ambiguous(name: str, one: dict[str, date], other: dict[str, date]) -> InputError:
    text = next(text for text in one if one[text] != other[text])
    either, otherwise = (
        f"{day.day} {calendar.month_name[day.month]} {day.year}" for day in (one[text], other[text])
    )
    return InputError(
        f"The dates in {name!r} can be read in two ways: {text!r} may be {either} or {otherwise}. "
        f"Write them like {one[text].isoformat()}, or convert the column first: "
        f"data[{name!r}] = pd.to_datetime(data[{name!r}], dayfirst=True), or dayfirst=False."
    )
