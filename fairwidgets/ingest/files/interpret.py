"""Give a file's columns their types, with a shortcut for the numbers in a long text file.

`column_types` can type any column, by looking at each distinct value in Python. That is slow for a
million different scores, which pandas converts far faster. But pandas would also turn the code
02134 into 2134, or the thousands in 1.000 into 1. So it converts a column only if the first rows
are plain numbers, and its result stands only if nothing further down could mean something else.
Otherwise the column is read again as text. Either way the values are the same.

Throughout, a column is known by its position in the file.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import pandas as pd

from fairwidgets.ingest.files.column_types import (
    ANY,
    BINARY_ROLES,
    NUMERIC_ROLES,
    UNUSED,
    Reading,
    as_integers_if_whole,
    typed_column,
)
from fairwidgets.ingest.files.columns import FileColumn, FileTable, Hints
from fairwidgets.ingest.files.messages import RECALCULATE, refusal, warn
from fairwidgets.ingest.files.numerals import MISSING_AS_TYPED, MOST_DIGITS, Numerals, usual_mark

# How many rows are previewed. A file with no more than these needs no shortcut.
_FIRST_ROWS = 2_000
# Text is read as categories, which is faster, if the preview has at least this many rows for each
# distinct word.
_ROWS_PER_CATEGORY = 4


def interpret(
    table: FileTable, readings: Mapping[int, Reading], decimal: str | None
) -> "dict[int, pd.Series[Any]]":
    """The typed values of each column in `readings`. `decimal` is the user's mark, if any."""
    _check_formulas(table, readings)
    converted, unconverted = _read_columns(table, readings, decimal)

    @cache
    def all_columns() -> list[Numerals]:
        every_position = range(len(table.header.names))
        return [
            _numerals(table, cells, readings.get(position, Reading(name="")))
            for position, cells in table.cells(every_position).items()
        ]

    def mark_of_file(column: Numerals) -> str | None:
        return usual_mark(all_columns(), column, table.separator)

    typed = {}
    for position, reading in readings.items():
        if position in converted:
            typed[position] = converted[position]
            continue
        column = _numerals(table, unconverted[position], reading)
        typed[position] = typed_column(column, reading.role, decimal, partial(mark_of_file, column))
    return typed


def _check_formulas(table: FileTable, readings: Mapping[int, Reading]) -> None:
    """A formula with no result is not a missing value, so an audit refuses its column."""
    for position, reading in readings.items():
        if position in table.uncalculated and reading.role != UNUSED:
            fault = (
                f"Column {reading.name!r} has formulas with no stored result, as in cell "
                f"{table.uncalculated[position]}."
            )
            if reading.role != ANY:
                raise refusal(f"{fault} {RECALCULATE}")
            warn(f"{fault} They were read as empty. {RECALCULATE}")


def _numerals(table: FileTable, cells: "pd.Series[Any]", reading: Reading) -> Numerals:
    return Numerals(FileColumn.of(reading.name, cells, table.row_numbers, reading.missing))


def _read_columns(
    table: FileTable, readings: Mapping[int, Reading], decimal: str | None
) -> "tuple[dict[int, pd.Series[Any]], dict[int, pd.Series[Any]]]":
    """The columns that pandas has safely converted to numbers, and the cells of the others."""
    is_text_file = table.separator is not None
    if not is_text_file or len(table.row_numbers) <= _FIRST_ROWS:
        return {}, table.cells(readings)

    first_cells = table.cells(readings, Hints(most_rows=_FIRST_ROWS))
    previews = {
        position: _numerals(table, cells, readings[position])
        for position, cells in first_cells.items()
    }
    hints = _hints(previews, readings, decimal)
    columns = table.cells(readings, hints)

    converted, to_read_again = {}, []
    for position in hints.numbers:
        numbers = columns.pop(position)
        if _can_trust(numbers, previews[position], readings[position].role, table):
            converted[position] = as_integers_if_whole(numbers)
        else:
            to_read_again.append(position)
    for position in hints.categories:
        # pandas may turn categories into numbers unasked, which loses how they were written.
        if columns[position].cat.categories.inferred_type != "string":
            to_read_again.append(position)
    return converted, columns | table.cells(to_read_again)


def _hints(
    previews: Mapping[int, Numerals], readings: Mapping[int, Reading], decimal: str | None
) -> Hints:
    """From the first rows: which columns pandas should read as numbers, and which as categories."""
    # Groups never take the shortcut, since it would merge the names 1.1 and 1.10 with no warning.
    plain = {
        position: preview
        for position, preview in previews.items()
        if preview.is_plain and readings[position].role != "group"
    }
    # pandas takes one mark for the whole file: the user's, or else the first that a column shows.
    shown_marks = (preview.marks[0] for preview in plain.values() if len(preview.marks) == 1)
    mark = decimal or next(shown_marks, ".")

    numbers = {}
    for position, preview in plain.items():
        # A column that fits both marks will be trusted only if it comes back as integers. One with
        # empty cells would come back as floats, so converting it would be wasted time.
        fits_only_this_mark = preview.marks == [mark]
        if fits_only_this_mark or (mark in preview.marks and preview.is_all_written):
            numbers[position] = [*MISSING_AS_TYPED, *map(str, readings[position].missing)]
    categories = [
        position
        for position, preview in previews.items()
        if not preview.marks and len(preview.written) < _FIRST_ROWS // _ROWS_PER_CATEGORY
    ]
    return Hints(numbers=numbers, decimal=mark, categories=categories)


def _can_trust(numbers: "pd.Series[Any]", preview: Numerals, role: str, table: FileTable) -> bool:
    """Whether pandas's conversion stands, whatever the rows below the preview held."""
    # Text further down gives a column of objects. Floats are safe only if the preview showed the
    # decimal mark: otherwise a later 1.000 may have been a thousand.
    are_integers = numbers.dtype.kind == "i"
    are_safe_floats = numbers.dtype.kind == "f" and len(preview.marks) == 1
    if not (are_integers or are_safe_floats):
        return False
    # What remains is the risk of codes and ids. These two kinds of column cannot hold any.
    if role in NUMERIC_ROLES:
        return True
    if role in BINARY_ROLES and numbers.max() - numbers.min() <= 1:
        return True
    may_have_long_ids = numbers.abs().max() >= 10.0**MOST_DIGITS
    return not may_have_long_ids and not table.has_leading_zeros
