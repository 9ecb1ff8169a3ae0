"""Give a file's columns their types, with a shortcut for the numbers in a long text file.

`column_types` can type any column, by looking at each distinct value in Python. That is slow for a
million different scores, which pandas converts four times as fast. But pandas would also turn the
code 02134 into 2134, or the thousands in 1.000 into 1. So it converts a column only if the first
rows are plain numbers, and its result stands only if nothing further down could mean something
else. Otherwise the column is read again as text. Either way the values are the same.

Throughout, a column is known by its position in the file.
"""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import pandas as pd

from fairwidgets.ingest.files.column_types import (
    ANSWERS,
    ANY,
    BINARY_ROLES,
    NUMERIC_ROLES,
    UNUSED,
    Reading,
    as_integers_if_whole,
    typed_column,
)
from fairwidgets.ingest.files.columns import FileColumn, FileTable
from fairwidgets.ingest.files.delimited import Delimited, Hints
from fairwidgets.ingest.files.messages import RECALCULATE, refusal, warn
from fairwidgets.ingest.files.numerals import MISSING_AS_TYPED, MOST_DIGITS, Numerals, usual_mark
from fairwidgets.ingest.missing import EMPTIED, numbers_among
from fairwidgets.ingest.not_numbers import is_number

# How many rows are previewed. A file with no more than these needs no shortcut.
_FIRST_ROWS = 1_000
# Text is read as categories, which is faster, if the preview has fewer different words than this.
_MOST_CATEGORIES = 250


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
        typed[position].attrs[EMPTIED] = column.cells.emptied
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
    if not isinstance(table, Delimited) or len(table.row_numbers) <= _FIRST_ROWS:
        return {}, table.cells(readings)

    first_cells = table.cells(readings, Hints(most_rows=_FIRST_ROWS))
    previews = {
        position: _numerals(table, cells, readings[position])
        for position, cells in first_cells.items()
    }
    hints = _hints(previews, readings, decimal)
    columns = table.cells(readings, hints)

    converted = {
        position: _without_missing(columns[position], readings[position].missing)
        for position in hints.numbers
        if _are_numbers(columns[position], previews[position])
    }
    # What remains is the risk of codes and ids, which would lose a leading zero or a last digit.
    at_risk = {
        position: hints.numbers[position]
        for position, numbers in converted.items()
        if _could_be_codes(numbers, readings[position].role)
    }
    with_codes = table.columns_with_codes(hints._replace(numbers=at_risk)) if at_risk else ()
    for position in at_risk:
        if position in with_codes or converted[position].abs().max() >= 10.0**MOST_DIGITS:
            del converted[position]
    to_read_again = hints.numbers.keys() - converted.keys()
    for position in hints.categories:
        # pandas may turn categories into numbers unasked, which loses how they were written.
        if columns[position].cat.categories.inferred_type != "string":
            to_read_again.add(position)
    return converted, columns | table.cells(to_read_again)


def _hints(
    previews: Mapping[int, Numerals], readings: Mapping[int, Reading], decimal: str | None
) -> Hints:
    """From the first rows: which columns pandas should read as numbers, and which as categories."""
    # Groups never take the shortcut, since it would merge the names 1.1 and 1.10 with no warning.
    plain = {
        position: preview
        for position, preview in previews.items()
        if preview.is_plain and readings[position].role not in ("group", ANSWERS)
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
            words = [str(each) for each in readings[position].missing if not is_number(each)]
            numbers[position] = [*MISSING_AS_TYPED, *words]
    categories = [
        position
        for position, preview in previews.items()
        if not preview.marks and len(preview.written) < _MOST_CATEGORIES
    ]
    return Hints(numbers=numbers, decimal=mark, categories=categories)


def _are_numbers(column: "pd.Series[Any]", preview: Numerals) -> bool:
    """Text below the preview gives a column of objects. Floats are safe only if the preview showed
    the decimal mark: otherwise a later 1.000 may have been a thousand."""
    return column.dtype.kind == "i" or (column.dtype.kind == "f" and len(preview.marks) == 1)


def _without_missing(numbers: "pd.Series[Any]", missing: Sequence[Any]) -> "pd.Series[Any]":
    """With the numbers in `missing=` made missing. pandas has already emptied its words."""
    words = [each for each in missing if not is_number(each)] if numbers.hasnans else []
    found = [code for code in numbers_among(missing) if (numbers == code).any()]
    numbers = as_integers_if_whole(numbers.mask(numbers.isin(found)) if found else numbers)
    numbers.attrs[EMPTIED] = [*words, *found]
    return numbers


def _could_be_codes(numbers: "pd.Series[Any]", role: str) -> bool:
    is_yes_or_no = role in BINARY_ROLES and numbers.max() - numbers.min() <= 1
    return role not in NUMERIC_ROLES and not is_yes_or_no
