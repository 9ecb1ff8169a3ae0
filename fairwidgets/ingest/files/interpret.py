"""Decide what each column of a file holds: numbers, truth values, dates or text."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest import limits
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.bands import band_order
from fairwidgets.ingest.files.columns import FileColumn, FileTable, Hints
from fairwidgets.ingest.files.numerals import MISSING_AS_TYPED, Numerals, is_missing, usual_mark
from fairwidgets.ingest.spelling import fold

NUMERIC_ROLES = ("bins", *(name for name, role in ROLES.items() if role.holds == "numbers"))
BINARY_ROLES = tuple(name for name, role in ROLES.items() if role.holds == "two values")
# The role of every column when no audit says what it is for, and of those that an audit leaves.
ANY, UNUSED = "any", "unused"

_FIRST_ROWS = 2_000
_ANSWERS = {"yes", "no", "true", "false", "0", "1"}


class Reading(NamedTuple):
    """What is asked of one column."""

    name: str
    role: str = ANY
    missing: Sequence[Any] = ()


def interpret(
    table: FileTable, readings: Mapping[int, Reading], decimal: str | None
) -> "dict[int, pd.Series[Any]]":
    def numerals(at: int, cells: "pd.Series[Any]") -> Numerals:
        name, _, missing = readings.get(at, Reading(""))
        return Numerals(FileColumn.of(name, cells, table.rows, missing))

    @cache
    def every_column() -> list[Numerals]:
        return [numerals(*each) for each in table.cells(range(len(table.header.names))).items()]

    def typed(at: int, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        column, role, values = numerals(at, cells), readings[at].role, None
        is_named = role == "score" and band_order(column.written) and not column.stored
        if (role in NUMERIC_ROLES and not is_named) or _holds_numbers(column, role):
            with suppress(InputError) if role == UNUSED else nullcontext():
                values = _numbers(
                    column,
                    role,
                    decimal,
                    lambda: usual_mark(every_column(), column, table.separator),
                )
        values = _words(column, role) if values is None else values
        if role == "group" and values.dtype.kind == "O":  # The audit need not hash them again.
            values = values.astype("category")
        return values.take(column.cells.codes).reset_index(drop=True)

    # In a long text file, pandas converts the columns that begin as plain numbers.
    is_long = table.separator and len(table.rows) > _FIRST_ROWS
    first = table.cells(readings, Hints(most_rows=_FIRST_ROWS)) if is_long else {}
    starts = {at: numerals(at, cells) for at, cells in first.items()}
    hints = _hints(starts, readings, decimal)
    read = table.cells(readings, hints)
    done = {
        at: _whole(read[at])
        for at in hints.numbers
        if _is_sure(read[at], starts[at], readings[at], table)
    }
    # pandas may also make numbers of categories.
    changed = [at for at in hints.categories if read[at].cat.categories.inferred_type != "string"]
    read |= table.cells([*hints.numbers.keys() - done.keys(), *changed])
    return {at: done[at] if at in done else typed(at, read[at]) for at in readings}


def _hints(
    starts: Mapping[int, Numerals], readings: Mapping[int, Reading], decimal: str | None
) -> Hints:
    marks = {
        at: each.marks
        for at, each in starts.items()
        if each.is_plain and readings[at].role != "group"
    }
    mark = decimal or next((each[0] for each in marks.values() if len(each) == 1), ".")
    # Whole numbers with gaps would come as floats, and then be read again.
    numbers = {
        at: [*MISSING_AS_TYPED, *map(str, readings[at].missing)]
        for at in marks
        if marks[at] == [mark]
        or (mark in marks[at] and len(starts[at].written) == len(starts[at].cells.values))
    }
    few = [
        at for at, each in starts.items() if not each.marks and len(each.written) < _FIRST_ROWS // 4
    ]
    return Hints(numbers, mark, few)


def _is_sure(
    numbers: "pd.Series[Any]", start: Numerals, reading: Reading, table: FileTable
) -> bool:
    """Further down there may be text, a mark that could set off thousands, or a code."""
    if numbers.dtype.kind not in ("if" if len(start.marks) == 1 else "i"):
        return False
    if reading.role in NUMERIC_ROLES:
        return True
    is_binary = reading.role in BINARY_ROLES and numbers.max() - numbers.min() <= 1
    return is_binary or not (numbers.abs().max() >= 1e15 or table.has_leading_zeros)


def _whole(numbers: "pd.Series[Any]") -> "pd.Series[Any]":
    values = numbers.to_numpy()
    is_whole = (values.dtype.kind == "i" or (np.floor(values) == values).all()) and (
        max(-values.min(initial=0), values.max(initial=0)) < 2**53
    )
    return numbers.astype(np.int64 if is_whole else np.float64)


def _holds_numbers(column: Numerals, role: str) -> bool:
    if role == "group" and any(value and is_missing(value) for value in column.cells.values):
        return False  # Here NA and None may be names.
    return bool(column.written or column.stored) and bool(column.marks) and not column.are_codes


def _numbers(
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
    return _whole(pd.Series(values))


def _words(column: Numerals, role: str) -> "pd.Series[Any]":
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
