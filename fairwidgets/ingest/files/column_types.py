"""Turn one column's cells into numbers, truth values, dates or text."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.errors import listing, warn
from fairwidgets.ingest import limits
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.files.columns import FileColumn
from fairwidgets.ingest.files.numerals import Numerals, is_missing
from fairwidgets.ingest.spelling import fold

NUMERIC_ROLES = ("bins", *(name for name, role in ROLES.items() if role.holds == "numbers"))
BINARY_ROLES = tuple(name for name, role in ROLES.items() if role.holds == "two values")
# The role of every column when no audit says what it is for, and of those that an audit leaves.
ANY, UNUSED = "any", "unused"
_ANSWERS = {"yes", "no", "true", "false", "0", "1"}


class Reading(NamedTuple):
    """What is asked of one column."""

    name: str
    role: str = ANY
    missing: Sequence[Any] = ()


def as_integers_if_whole(numbers: "pd.Series[Any]") -> "pd.Series[Any]":
    values = numbers.to_numpy()
    is_whole = (values.dtype.kind == "i" or (np.floor(values) == values).all()) and (
        max(-values.min(initial=0), values.max(initial=0)) < 2**53
    )
    return numbers.astype(np.int64 if is_whole else np.float64)


def holds_numbers(column: Numerals, role: str) -> bool:
    if role == "group" and any(value and is_missing(value) for value in column.cells.values):
        return False  # Here NA and None may be names.
    return bool(column.written or column.stored) and bool(column.marks) and not column.are_codes


def as_numbers(
    column: Numerals, role: str, decimal: str | None, usual: Callable[[], str | None]
) -> "pd.Series[Any]":
    values = np.array(column.read(decimal, usual), dtype=np.float64)
    if role in ("score", "bins") and column.is_percent:
        warn(
            f"Column {column.cells.name!r} holds percentages. 45% was read as 0.45, so give "
            "cutoffs and bin edges on that scale."
        )
    if role == "group" and (repeats := pd.Series(values).dropna().duplicated()).any():
        cited = column.cells.cite(column.cells.values[int(repeats.index[repeats][0])])
        warn(f"In column {column.cells.name!r}, {cited}, which was merged with an equal number.")
    return as_integers_if_whole(pd.Series(values))


def as_words(column: Numerals, role: str) -> "pd.Series[Any]":
    cells = column.cells
    if column.stored and not column.written and all(isinstance(v, datetime) for v in column.stored):
        return pd.Series([None if is_missing(value) else value for value in cells.values])
    if len(cells.values) > limits.MOST_GROUPS * 2:  # Ids or free text, in which case may matter.
        return pd.Series([str(value) or None for value in cells.values])
    known = {fold(value) for value in (*column.written, *column.stored)}
    is_answer = bool(known) and known <= _ANSWERS

    def is_absent(value: Any) -> bool:
        if role in BINARY_ROLES:  # "None" can be one of two outcomes; "NA" never is.
            return is_missing(value) and (is_answer or len(known) > 1 or fold(value) != "none")
        return value == "" or (role != "group" and is_answer and is_missing(value))

    texts = [None if is_absent(value) else str(value) for value in cells.values]
    if known and known <= {"true", "false"} and not any(map(is_missing, texts)):
        return pd.Series([None if text is None else fold(text) == "true" for text in texts])
    if role != UNUSED:
        spellings = _merged(cells, texts, quietly=is_answer and role in BINARY_ROLES)
        texts = [spellings.get(text) for text in texts]
    return pd.Series(texts)


def _merged(cells: FileColumn, texts: list[str | None], quietly: bool) -> Mapping[str | None, str]:
    """For each spelling, the commonest of those that mean the same."""
    uses = np.bincount(cells.codes, minlength=len(texts))
    alike: dict[str, list[str]] = {}
    for _, text in sorted((-n, t) for n, t in zip(uses, texts, strict=True) if t is not None):
        alike.setdefault(fold(text), []).append(text)
    merges = [f"{listing(s[1:], 3)} as {s[0]!r}" for s in alike.values() if len(s) > 1]
    if merges and not quietly:
        more = f"; and {len(merges) - 5} more" if len(merges) > 5 else ""
        warn(f"Spellings in column {cells.name!r} were merged: {'; '.join(merges[:5])}{more}.")
    return {text: spellings[0] for spellings in alike.values() for text in spellings}
