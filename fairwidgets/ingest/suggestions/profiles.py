"""What a column looks like: enough to tell which roles it suits, and to preview it."""

import math
import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.bands import as_bands
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.missing import numbers_among
from fairwidgets.ingest.values import factorize, plain_spelling

# A longer column is judged by this many of its rows.
_SAMPLE = 20_000
# Up to this many distinct values can be the codes of one decision or outcome.
MOST_CODES = 12
# Text with more distinct values than this may be names, and numbers with more need bins.
MOST_LEVELS = 30
_YES_OR_NO = ({"0", "1"}, {"no", "yes"}, {"-1", "1"})
_TIME_WORDS = {"date", "week", "month", "quarter", "year", "period", "wave"}
_WRITTEN_DATE = r"\d{4}-\d\d\b|\d\d?[-/.]\d\d?[-/.]\d{4}"
_IDENTIFYING_WORDS = {"id", "name", "surname", "email", "phone", "address", "ssn"}


@dataclass(frozen=True, eq=False)
class Profile:
    key: Hashable
    # How many of the sampled rows have each value, the commonest first.
    rows_by_value: dict[Any, int]
    # Also true of text that is mostly numbers, as where a word stands for "not scored".
    is_numeric: bool
    # Ordered names, such as Low, Medium and High, from the lowest. Otherwise empty.
    bands: list[str]

    @property
    def name(self) -> str:
        return str(self.key)

    @property
    def words(self) -> list[str]:
        """The words of the name: "risk" and "score", for `riskScore` or `risk_score`."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name)
        return re.findall(r"[^\W_]+", spaced.casefold())

    @property
    def distinct(self) -> int:
        return len(self.rows_by_value)

    @cached_property
    def numbers(self) -> list[float]:
        # A labelled value of Stata or SPSS stands for its code.
        values = [getattr(value, "code", value) for value in self.rows_by_value]
        return [number for number in numbers_among(values) if math.isfinite(number)]

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and all(number.is_integer() for number in self.numbers)

    @property
    def is_yes_or_no(self) -> bool:
        return self.distinct == 2 and set(map(plain_spelling, self.rows_by_value)) in _YES_OR_NO

    @property
    def has_dates(self) -> bool:
        commonest = next(iter(self.rows_by_value), "")
        return isinstance(commonest, date) or bool(re.match(_WRITTEN_DATE, str(commonest)))

    @property
    def is_named_as_identifier(self) -> bool:
        has_fractions = self.is_numeric and not self.is_whole
        return bool(_IDENTIFYING_WORDS.intersection(self.words)) and not has_fractions

    @property
    def is_mostly_distinct(self) -> bool:
        return self.distinct > sum(self.rows_by_value.values()) / 2

    @property
    def identifies_people(self) -> bool:
        """Whether it seems to hold names or ids, so that its values would point at people."""
        is_varied = self.distinct > MOST_LEVELS
        if self.is_named_as_identifier:
            return self.is_mostly_distinct or is_varied
        return not self.is_numeric and self.is_mostly_distinct and is_varied

    def suits(self, holds: str) -> bool:
        """Whether it is the sort of column that a `Role` asks for."""
        if holds == "ids":
            return self.distinct > MOST_LEVELS and (self.is_whole or not self.is_numeric)
        if holds == "dates":
            return self.distinct > 1 and (self.has_dates or bool(_TIME_WORDS & set(self.words)))
        if self.identifies_people:
            return False
        if holds == "numbers":
            return (self.is_numeric and not self.is_yes_or_no) or bool(self.bands)
        if holds == "two values":
            return self.distinct == 2 or (not self.is_numeric and 2 < self.distinct <= MOST_CODES)
        return 2 <= self.distinct <= MOST_LEVELS


def profiles_of(frame: Frame) -> list[Profile]:
    """A profile of each column that an audit could use."""
    sample: Any = slice(None)
    if len(frame.index) > _SAMPLE:
        # At random, since every nth row of a table that alternates its groups would miss some.
        sample = np.random.default_rng(0).choice(len(frame.index), _SAMPLE, replace=False)
    profiles = []
    for key in dict.fromkeys(frame.names):
        with suppress(InputError):  # A column of lists, or two columns under one name.
            profiles.append(profile_of(key, frame.column(key).iloc[sample]))
    return profiles


def profile_of(key: Hashable, column: "pd.Series[Any]") -> Profile:
    codes, distinct = factorize(column)
    rows = np.bincount(codes[codes >= 0], minlength=len(distinct))
    commonest_first = np.argsort(-rows, kind="stable").tolist()
    bands = as_bands(column)
    return Profile(
        key=key,
        rows_by_value={distinct[code]: int(rows[code]) for code in commonest_first},
        is_numeric=len(numbers_among(distinct)) > len(distinct) / 2,
        bands=bands.names if bands else [],
    )
