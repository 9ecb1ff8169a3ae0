"""Values that stand for "not known" or "not scored"."""

import difflib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.errors import warn
from fairwidgets.ingest.values import factorize, plain_spelling

# What statistics programs and spreadsheets leave in a cell that has no value.
NO_VALUE_MARKS = {
    ".",
    "#n/a",
    "#div/0!",
    "#value!",
    "#ref!",
    "#name?",
    "#num!",
    "#null!",
    "#spill!",
}
_MOST_TO_SUGGEST = 1000


def is_no_value_mark(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in NO_VALUE_MARKS


def numbers_among(values: Sequence[Any]) -> list[float]:
    """The command line gives every value as text."""
    found = []
    for value in values:
        with suppress(TypeError, ValueError):
            found.append(float(value))
    return found


def without(series: "pd.Series[Any]", missing: Sequence[Any]) -> "pd.Series[Any]":
    """The column, with these values made missing."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind == "f":
        return series.mask(np.isin(series, np.array(numbers_among(missing), dtype=series.dtype)))
    codes, found = factorize(series)
    spellings = list(map(plain_spelling, found))
    _warn_of_near_misses(str(series.name), missing, dict(zip(spellings, found, strict=True)))
    unwanted = set(map(plain_spelling, [*missing, *numbers_among(missing)]))
    is_missing = np.array([*(text in unwanted for text in spellings), False])[codes]
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub":
        series = series.convert_dtypes()  # Otherwise the group 1 would become 1.0.
    return series.mask(is_missing)


def _warn_of_near_misses(name: str, missing: Sequence[Any], found: dict[str, Any]) -> None:
    """A value that this sample happens to lack is no fault, but a typing slip is."""
    others = found.keys() - map(plain_spelling, missing) if len(found) < _MOST_TO_SUGGEST else ()
    for value in missing:
        text = plain_spelling(value)
        if text not in found and not numbers_among([value]):
            for near in difflib.get_close_matches(text, others, n=1, cutoff=0.8):
                warn(
                    f"missing= lists {value!r}, which {name!r} lacks. Did you mean {found[near]!r}?"
                )
