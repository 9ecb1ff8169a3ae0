"""Turn one column's cells into numbers, truth values, dates or text.

What a cell means depends on the column's *role*, which is the argument of `Audit` that names it.
A score must be a number, for instance, and "NA" is a name in a group column but no value in an
outcome. All the work is done on the distinct values, which are spread over the rows at the end.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.errors import InputError, listing
from fairwidgets.ingest import limits
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.bands import band_order
from fairwidgets.ingest.files.columns import EXACT_INTEGER_LIMIT, FileColumn
from fairwidgets.ingest.files.messages import warn
from fairwidgets.ingest.files.numerals import Numerals, is_missing
from fairwidgets.ingest.spelling import fold

NUMERIC_ROLES = (
    "bins",
    "probability",
    *(name for name, role in ROLES.items() if role.holds == "numbers"),
)
BINARY_ROLES = tuple(name for name, role in ROLES.items() if role.holds == "two values")
# The role of every column when a file is read on its own, with no audit to say what it is for.
ANY = "any"
# The role of a column that an audit does not use. A fault in it must not stop the audit.
UNUSED = "unused"

# The role of a column of `fw.Overlapping`. It stays as it is written, since "1,2" is no number.
ANSWERS = "answers"

_TRUTH_WORDS = {"true", "false"}
_YES_OR_NO_WORDS = {"yes", "no", "true", "false", "0", "1"}
_MOST_MERGES_LISTED = 5


class Reading(NamedTuple):
    """What is asked of one column."""

    name: str
    role: str = ANY
    missing: Sequence[Any] = ()  # The values that the user says mean "not known".


def typed_column(
    column: Numerals, role: str, decimal: str | None, mark_of_file: Callable[[], str | None]
) -> "pd.Series[Any]":
    """A value for each row. `decimal` and `mark_of_file` are as in `Numerals.read`."""
    if role == ANSWERS:
        distinct = pd.Series([str(value) or None for value in column.cells.values], dtype=object)
    elif _must_hold_numbers(column, role) or _holds_numbers(column, role):
        try:
            distinct = _as_numbers(column, role, decimal, mark_of_file)
        except InputError:
            if role != UNUSED:
                raise
            distinct = _as_dates_or_words(column, role)
    else:
        distinct = _as_dates_or_words(column, role)
    if role == "group" and distinct.dtype.kind == "O":
        distinct = distinct.astype("category")  # Saves the audit from finding the levels again.
    return distinct.take(column.cells.codes).reset_index(drop=True)


def as_integers_if_whole(numbers: "pd.Series[Any]") -> "pd.Series[Any]":
    """Integers if every number is whole and exact, so that the group 1 is not 1.0. Else floats."""
    values = numbers.to_numpy()
    are_whole = values.dtype.kind == "i" or (np.floor(values) == values).all()
    if are_whole:
        largest_size = max(-values.min(initial=0), values.max(initial=0))
        if largest_size < EXACT_INTEGER_LIMIT:
            return numbers.astype(np.int64)
    return numbers.astype(np.float64)


def _must_hold_numbers(column: Numerals, role: str) -> bool:
    """Whether the role demands numbers. A score may instead be bands, such as Low and High."""
    if role == "score" and band_order(column.written) and not column.stored:
        return False
    return role in NUMERIC_ROLES


def _holds_numbers(column: Numerals, role: str) -> bool:
    """Whether the cells are numbers, and nothing would be lost by reading them so."""
    if role == "group" and any(value != "" and is_missing(value) for value in column.cells.values):
        return False  # In a group column, NA and None may be names.
    has_values = bool(column.written or column.stored)
    return has_values and bool(column.marks) and not column.are_codes


def _as_numbers(
    column: Numerals, role: str, decimal: str | None, mark_of_file: Callable[[], str | None]
) -> "pd.Series[Any]":
    numbers = pd.Series(np.array(column.read(role, decimal, mark_of_file), dtype=np.float64))
    if role in ("score", "bins") and column.is_percent:
        warn(
            f"Column {column.cells.name!r} holds percentages. 45% was read as 0.45, so give "
            "cutoffs and bin edges on that scale."
        )
    if role == "group":
        _warn_of_equal_numbers(column.cells, numbers)
    return as_integers_if_whole(numbers)


def _warn_of_equal_numbers(cells: FileColumn, numbers: "pd.Series[Any]") -> None:
    """1.1 and 1.10 may be the names of two groups, but as numbers they are one."""
    repeats = np.flatnonzero(numbers.duplicated() & numbers.notna())
    if len(repeats):
        cited = cells.cite(cells.values[repeats[0]])
        warn(f"In column {cells.name!r}, {cited}, which was merged with an equal number.")


def _as_dates_or_words(column: Numerals, role: str) -> "pd.Series[Any]":
    values = column.cells.values
    has_only_stored_values = bool(column.stored) and not column.written
    if has_only_stored_values and all(isinstance(value, datetime) for value in column.stored):
        return pd.Series([None if is_missing(value) else value for value in values])
    # So many different values are ids or free text. Their case may matter, so none are merged.
    if len(values) > limits.MOST_GROUPS * 2:
        return pd.Series([str(value) or None for value in values])
    return _as_words(column, role)


def _as_words(column: Numerals, role: str) -> "pd.Series[Any]":
    """Truth values if the words are "true" and "false", and otherwise text, spelled one way."""
    cells = column.cells
    words = {fold(value) for value in (*column.written, *column.stored)}
    texts = [None if _means_no_value(value, role, words) else str(value) for value in cells.values]

    # Where a word such as NA was kept as a value, the column has more than the two truth values.
    if _are_all_among(words, _TRUTH_WORDS) and not any(map(is_missing, texts)):
        return pd.Series([None if text is None else fold(text) == "true" for text in texts])
    if role == UNUSED:
        return pd.Series(texts)

    spellings = _spellings_of_each_word(cells, texts)
    # Nobody needs telling that the outcomes "Yes" and "yes" are the same.
    is_obvious = role in BINARY_ROLES and _are_all_among(words, _YES_OR_NO_WORDS)
    if not is_obvious:
        _warn_of_merged_spellings(cells.name, spellings)
    commonest: dict[str | None, str] = {}
    for alike in spellings:
        commonest |= dict.fromkeys(alike, alike[0])
    return pd.Series([commonest.get(text) for text in texts])


def _means_no_value(value: Any, role: str, words: set[str]) -> bool:
    """Whether a cell is empty, or has a word such as NA that cannot be a value in this column.

    `words` are the column's other words, folded: those that never mean "no value".
    """
    if not is_missing(value):
        return False
    if value == "":
        return True
    if role == "group":  # NA may be North America, and None a religion.
        return False
    if _are_all_among(words, _YES_OR_NO_WORDS):
        return True
    if role in BINARY_ROLES:
        # "None" can be the second of two outcomes, as beside "Arrest". "NA" never is.
        is_the_other_outcome = fold(value) == "none" and len(words) <= 1
        return not is_the_other_outcome
    return False


def _are_all_among(words: set[str], allowed: set[str]) -> bool:
    """False for a column that has no words at all."""
    return bool(words) and words <= allowed


def _spellings_of_each_word(cells: FileColumn, texts: Sequence[str | None]) -> list[list[str]]:
    """Lists of the texts that differ only in case or spacing, each with its commonest first."""
    row_counts = np.bincount(cells.codes, minlength=len(texts))
    # The negated count sorts the commonest first, and the text settles a tie.
    ranked = sorted(
        (-count, text) for count, text in zip(row_counts, texts, strict=True) if text is not None
    )
    spellings: dict[str, list[str]] = {}
    for _, text in ranked:
        spellings.setdefault(fold(text), []).append(text)
    return list(spellings.values())


def _warn_of_merged_spellings(name: str, spellings: Collection[list[str]]) -> None:
    merges = [f"{listing(rarer, 3)} as {commonest!r}" for commonest, *rarer in spellings if rarer]
    if not merges:
        return
    listed = "; ".join(merges[:_MOST_MERGES_LISTED])
    if len(merges) > _MOST_MERGES_LISTED:
        listed += f"; and {len(merges) - _MOST_MERGES_LISTED} more"
    warn(f"Spellings in column {name!r} were merged: {listed}.")
