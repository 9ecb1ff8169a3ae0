"""Values that stand for "not known" or "not scored"."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.errors import listing, warn
from fairwidgets.ingest.files.value_labels import value_labels
from fairwidgets.ingest.not_numbers import as_not_known, is_number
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
# A key of a column's `attrs`: the cells that the file reader has emptied, as `missing=` asked.
EMPTIED = "fairwidgets.emptied_cells"
# A column with this many distinct values is not searched for what a typing slip meant.
_MOST_TO_SEARCH = 1000
# How alike two spellings must be, from 0 to 1, for one to be suggested for the other.
_LEAST_LIKENESS = 0.8


def is_no_value_mark(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in NO_VALUE_MARKS


def numbers_among(values: Sequence[Any]) -> list[float]:
    """The values that can be read as numbers. Text counts: the command line gives nothing else."""
    return [float(value) for value in values if is_number(value)]


def are_listed(distinct: Sequence[Any], missing: Sequence[Any]) -> list[bool]:
    """Whether `missing=` lists each of a column's values. Memory and the engines both ask this."""
    unwanted = _spellings(missing)
    return [plain_spelling(value) in unwanted for value in distinct]


def with_codes_and_labels(given: Sequence[Any], labels: Mapping[float, str]) -> list[Any]:
    """These values, and both the code and the label of any that is one of those."""
    spellings = _spellings(given)
    pairs = [pair for pair in labels.items() if spellings & _spellings(pair)]
    return [*given, *(each for pair in pairs for each in pair)]


def without(series: "pd.Series[Any]", missing: Sequence[Any]) -> "pd.Series[Any]":
    """The column, with these values made missing."""
    if _holds_floats(series):
        return series.mask(np.isin(series, _at_precision_of(series, missing)))
    labels = value_labels(series)
    missing = with_codes_and_labels(missing, labels)
    codes, distinct = factorize(series)
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub":
        series = series.convert_dtypes()  # Otherwise the group 1 would become 1.0.
    series = series.mask(np.array([*are_listed(distinct, missing), False])[codes])
    if isinstance(series.dtype, pd.CategoricalDtype) and not labels:
        # "Not assessed" is then no top band. One lower down keeps its place, and so do the rest.
        categories = series.cat.categories.tolist()
        while categories and are_listed(categories[-1:], missing)[0]:
            series = series.cat.remove_categories(categories.pop())
    return series


def check_missing(series: "pd.Series[Any]", missing: Sequence[Any]) -> None:
    """Warn of values in `missing=` that this column does not have."""
    if _holds_floats(series):
        present = [
            value for value in missing if series.isin(_at_precision_of(series, [value])).any()
        ]
    else:
        present = with_codes_and_labels(factorize(series)[1], value_labels(series))
    warn_of_unmatched(str(series.name), missing, [*present, *series.attrs.get(EMPTIED, ())])


def warn_of_unmatched(name: str, missing: Sequence[Any], present: Sequence[Any]) -> None:
    """`present` has the column's distinct values, or at least all those that could match."""
    spellings = _spellings(present)
    unmatched = [value for value in missing if not (_spellings([value]) & spellings)]
    # An empty cell is missing anyway, so to list one is no slip.
    unmatched = [v for v in unmatched if not (pd.isna(v) is True or v == "" or is_no_value_mark(v))]
    if not unmatched:
        return
    problem = f"missing= lists {listing(unmatched)}, which {name!r} lacks."
    if meant := _words_meant(unmatched, present, missing):
        warn(f"{problem} Did you mean {listing(meant)}?", remedies=[as_not_known(name, meant)])
    else:
        warn(f"{problem} Check how the column writes it, or take it off the list.")


def _words_meant(
    unmatched: Sequence[Any], present: Sequence[Any], missing: Sequence[Any]
) -> list[Any]:
    """The column's values that are much like the unmatched words, and are not listed already."""
    if len(present) >= _MOST_TO_SEARCH:
        return []
    by_spelling = {plain_spelling(value): value for value in present}
    not_listed = by_spelling.keys() - _spellings(missing)
    words = [plain_spelling(value) for value in unmatched if not is_number(value)]
    return [
        by_spelling[alike]
        for word in words
        for alike in difflib.get_close_matches(word, not_listed, n=1, cutoff=_LEAST_LIKENESS)
    ]


def _spellings(values: Sequence[Any]) -> set[str]:
    return {plain_spelling(value) for value in (*values, *numbers_among(values))}


def _holds_floats(series: "pd.Series[Any]") -> bool:
    return isinstance(series.dtype, np.dtype) and series.dtype.kind == "f"


def _at_precision_of(series: "pd.Series[Any]", values: Sequence[Any]) -> Any:
    """The numbers among the values, such that 0.1 finds a float32 0.1."""
    return np.array(numbers_among(values), dtype=str(series.dtype))
