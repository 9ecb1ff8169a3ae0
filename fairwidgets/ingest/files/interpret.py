"""Decide what each column of a file holds: numbers, truth values, dates or text."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from functools import cache
from typing import Any

import pandas as pd

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.bands import band_order
from fairwidgets.ingest.files.column_types import (
    BINARY_ROLES,
    NUMERIC_ROLES,
    UNUSED,
    Reading,
    as_integers_if_whole,
    as_numbers,
    as_words,
    holds_numbers,
)
from fairwidgets.ingest.files.columns import FileColumn, FileTable, Hints
from fairwidgets.ingest.files.numerals import MISSING_AS_TYPED, Numerals, usual_mark

_FIRST_ROWS = 2_000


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
        if (role in NUMERIC_ROLES and not is_named) or holds_numbers(column, role):
            with suppress(InputError) if role == UNUSED else nullcontext():
                values = as_numbers(
                    column,
                    role,
                    decimal,
                    lambda: usual_mark(every_column(), column, table.separator),
                )
        values = as_words(column, role) if values is None else values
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
        at: as_integers_if_whole(read[at])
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
