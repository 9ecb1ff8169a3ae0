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
# A column with this many distinct values is not searched for what a typing slip meant.
_MOST_TO_SEARCH = 1000
# How alike two spellings must be, from 0 to 1, for one to be suggested for the other.
_LEAST_LIKENESS = 0.8


def is_no_value_mark(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in NO_VALUE_MARKS


def numbers_among(values: Sequence[Any]) -> list[float]:
    """The values that can be read as numbers. Text counts: the command line gives nothing else."""
    found = []
    for value in values:
        with suppress(TypeError, ValueError):
            found.append(float(value))
    return found


def without(series: "pd.Series[Any]", missing: Sequence[Any]) -> "pd.Series[Any]":
    """The column, with these values made missing."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind == "f":
        # At the column's own precision, so that 0.1 finds a float32 0.1.
        unwanted_numbers = np.array(numbers_among(missing), dtype=series.dtype)
        return series.mask(np.isin(series, unwanted_numbers))
    codes, distinct = factorize(series)
    spellings = [plain_spelling(value) for value in distinct]
    _warn_of_typing_slips(str(series.name), missing, dict(zip(spellings, distinct, strict=True)))
    unwanted = {plain_spelling(value) for value in (*missing, *numbers_among(missing))}
    is_unwanted = [spelling in unwanted for spelling in spellings]
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub":
        series = series.convert_dtypes()  # Otherwise the group 1 would become 1.0.
    return series.mask(np.array([*is_unwanted, False])[codes])


def _warn_of_typing_slips(name: str, missing: Sequence[Any], by_spelling: dict[str, Any]) -> None:
    """Warn of a word in `missing=` that the column lacks, if the column has one much like it.

    Being absent is not enough for a warning, since this sample may just happen to lack the value.
    """
    if len(by_spelling) >= _MOST_TO_SEARCH:
        return
    not_listed = by_spelling.keys() - {plain_spelling(value) for value in missing}
    for value in missing:
        spelling = plain_spelling(value)
        if spelling in by_spelling or numbers_among([value]):
            continue
        alike = difflib.get_close_matches(spelling, not_listed, n=1, cutoff=_LEAST_LIKENESS)
        if alike:
            meant = by_spelling[alike[0]]
            warn(f"missing= lists {value!r}, which {name!r} lacks. Did you mean {meant!r}?")
