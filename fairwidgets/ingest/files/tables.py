"""Read a file as people really save it, or say why not.

`read_table` reads every column. `read_for_audit` knows what each column is for, so it reads only
those that the audit uses, and each as its role demands. A column is known by its position in the
file until the frame is built, since names may be missing or repeated.
"""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.core.errors import InputError, concerning, listing, unknown
from fairwidgets.core.state.kinds import as_list
from fairwidgets.ingest import values, yes_no
from fairwidgets.ingest.arguments import ROLES, Arguments
from fairwidgets.ingest.files.column_types import ANSWERS, BINARY_ROLES, UNUSED, Reading
from fairwidgets.ingest.files.columns import FileColumn, FileTable
from fairwidgets.ingest.files.formats import FilePath, open_table
from fairwidgets.ingest.files.interpret import interpret
from fairwidgets.ingest.files.messages import RECALCULATE, refusal, warn, with_data_line
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.missing import EMPTIED
from fairwidgets.ingest.overlapping.argument import Overlapping
from fairwidgets.ingest.probabilities.argument import Probabilities
from fairwidgets.ingest.spelling import MERGED, column_meant, fold_name

# What a role can ask a column to hold, from the least demanding to the most.
_DEMANDS = ["ids", "levels", "dates", "two values", "bins", "numbers"]


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a text file, a workbook, or a Parquet, Stata, SPSS or SAS file into pandas.

    Titles and empty rows are skipped, `45%` becomes 0.45, and spellings that differ only in case
    or spacing are merged, with a warning. Where the file can be read in two ways, an `InputError`
    names the row and the argument that settles it.

    Parameters
    ----------
    path
        The file. It may be compressed.
    sheet
        The name of a workbook's sheet, or of a file in a zip. By default, the only one that holds
        a table.
    header_row
        The row of column names, counted from 1.
    separator
        The character between values. By default a comma, semicolon, tab or bar.
    decimal
        "." or ",".
    encoding
        Needed for text that is not UTF-8, UTF-16 or Windows-1252.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("loans.csv").write_text("Loans in May\\n\\nregion;risk\\nNA;0,25\\nEU;0,5\\n")
    >>> fw.read_table("loans.csv").to_dict("list")
    {'region': ['NA', 'EU'], 'risk': [0.25, 0.5]}
    """
    options = Options(
        sheet=sheet, header_row=header_row, separator=separator, decimal=decimal, encoding=encoding
    )
    table = open_table(path, options, wanted=())
    if isinstance(table, pd.DataFrame):
        return table
    _warn_of_totals(table)
    names = _column_names(table, with_unnamed=True)
    readings = {position: Reading(name) for position, name in names.items()}
    return _frame(readings, interpret(table, readings, decimal))


def read_for_audit(path: FilePath, arguments: Arguments, options: Options | None = None) -> Frame:
    """The table, with its columns named as the arguments spell them.

    Only the columns that the arguments name are checked, so a fault in another does no harm.
    """
    options = options or Options()
    role_by_name = _roles(arguments)
    table = open_table(path, options, wanted=role_by_name)
    if isinstance(table, pd.DataFrame):
        return Frame(table)

    if arguments.count is None:  # With it, the audit finds the totals by their sums.
        _warn_of_totals(table)
    # Finding the unnamed columns takes a pass over the file, so it waits until one is asked for.
    may_want_unnamed = any(fold_name(name).startswith("column") for name in role_by_name)
    names = _column_names(table, with_unnamed=may_want_unnamed)
    # Among answers, `missing=` names groups and not cells.
    missing_cells = {
        name: as_list(listed)
        for name, listed in arguments.missing.items()
        if role_by_name.get(name) != ANSWERS
    }
    readings = {
        position: Reading(
            name=name, role=role_by_name.get(name, UNUSED), missing=missing_cells.get(name, ())
        )
        for position, name in _spelled_as_wanted(names, role_by_name).items()
    }
    frame = FileFrame(table, readings, options.decimal)
    for name, role in role_by_name.items():
        with concerning(role if role in ROLES else "data"):
            _check_column(role, frame.column(name).set_axis(table.row_numbers), arguments)
    return frame


def read_for_decisions(path: FilePath, wanted: Mapping[tuple[str, ...], Reading]) -> Frame:
    """As `read_for_audit`, but a column is wanted under any of some names, and may be absent."""
    table = open_table(path, Options(), wanted=[candidates[0] for candidates in wanted])
    if isinstance(table, pd.DataFrame):
        return Frame(table)
    _warn_of_totals(table)
    names = _column_names(table, with_unnamed=True)
    found = {column_meant(each, list(names.values())): wanted[each] for each in wanted}
    readings = {
        position: found.get(name, Reading(name, role=UNUSED))._replace(name=name)
        for position, name in names.items()
    }
    return FileFrame(table, readings, decimal=None)


class FileFrame(Frame):
    """The columns that an audit uses. The others are read from the file's bytes when asked for."""

    def __init__(self, table: FileTable, readings: dict[int, Reading], decimal: str | None) -> None:
        self._table = table
        self._readings = readings
        self._decimal = decimal
        used = {position: each for position, each in readings.items() if each.role != UNUSED}
        self._used_columns = interpret(table, used, decimal)
        self._emptied: dict[Hashable, list[Any]] = {
            used[position].name: column.attrs.pop(EMPTIED)
            for position, column in self._used_columns.items()
        }
        super().__init__(_frame(used, self._used_columns))
        self.names = [reading.name for reading in readings.values()]

    def column(self, name: Hashable) -> "pd.Series[Any]":
        is_used = self._pandas is not None and name in self._pandas
        series = super().column(name) if is_used else self._whole_table.column(name)
        series.attrs[MERGED] = True
        series.attrs[EMPTIED] = self._emptied.get(name, [])
        return series

    def row_name(self, position: int) -> str:
        return f"Row {self._table.row_numbers[position]} of the file"

    def take(self, positions: Ints) -> pd.DataFrame:
        return self._whole_table.take(positions)

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as a plain frame of every column."""
        return self._whole_table.__reduce__()

    @cached_property
    def _whole_table(self) -> Frame:
        readings = {
            position: self._readings.get(position, Reading(name=name, role=UNUSED))
            for position, name in _column_names(self._table, with_unnamed=True).items()
        }
        unread = {
            position: reading
            for position, reading in readings.items()
            if position not in self._used_columns
        }
        # Groups were made categories only for the audit's speed. The user gets plain values.
        columns = {
            position: pd.Series(np.asarray(column))
            for position, column in self._used_columns.items()
        }
        columns |= interpret(self._table, unread, self._decimal)
        return Frame(_frame(readings, columns))


def _warn_of_totals(table: FileTable) -> None:
    if rows := listing(table.rows_like_totals):
        warn(f"Rows that look like totals ({rows}) were kept. Check that they are data.")


def _column_names(table: FileTable, with_unnamed: bool) -> dict[int, str]:
    """The names by position. With `with_unnamed`, a column that has values under an empty header
    cell is included, under a name such as "column 3". Values beyond the header's end are refused.
    """
    header = table.header.record
    header_width = len(header.cells)
    names = dict(enumerate(table.header.names))
    to_look_into = [
        position
        for position, name in names.items()
        if not name and (with_unnamed or position >= header_width)
    ]
    for position, cells in table.cells(to_look_into).items():
        column = FileColumn.of("", cells, table.row_numbers)
        first_value = next((value for value in column.values if value != ""), None)
        if first_value is None:
            continue
        if position >= header_width:
            raise refusal(
                f"The header in row {header.row} names {header_width} columns, but "
                f"{column.cite(first_value)} beyond them. Put quotes around values that contain "
                "the separator, and name every column: if R wrote the file, the first lacks a name."
            )
        names[position] = f"column {position + 1}"
    return {position: name for position, name in names.items() if name}


class _Use(NamedTuple):
    """One mention of a column in an audit's arguments."""

    name: str
    role: str
    holds: str  # One of `_DEMANDS`.


def _roles(arguments: Arguments) -> dict[str, str]:
    """The role of each column that the arguments name. Of two, the more demanding one wins."""
    uses = []
    for argument, asked in ROLES.items():
        role = "group" if asked.holds == "levels" else argument  # Covariates are read as groups.
        for name in _names_in(getattr(arguments, argument)):
            uses.append(_Use(name=name, role=role, holds=asked.holds))
    for item in _items_of(arguments.group):
        if isinstance(item, Probabilities):
            uses += [_Use(name, "probability", "numbers") for name in _names_in(item.columns)]
        if isinstance(item, Overlapping):
            uses += [_Use(name, ANSWERS, "levels") for name in _names_in(item.column)]
    for name, bins in arguments.bins.items():
        is_unit = isinstance(bins, str)
        uses.append(_Use(name, "period", "dates") if is_unit else _Use(name, "bins", "bins"))
    uses.sort(key=lambda use: _DEMANDS.index(use.holds))
    return {use.name: use.role for use in uses}  # A later use replaces an earlier one.


def _names_in(argument: Any) -> list[str]:
    """The column names in an argument, which may hold arrays too."""
    return [item for item in _items_of(argument) if isinstance(item, str)]


def _items_of(argument: Any) -> list[Any]:
    """An argument may be one item, a list or a dict."""
    if isinstance(argument, Mapping):
        return list(argument.values())
    return list(argument) if isinstance(argument, list | tuple) else [argument]


def _spelled_as_wanted(names: dict[int, str], wanted: Collection[str]) -> dict[int, str]:
    """The names, with the file's "Risk Score" replaced by the user's "risk_score", and so on."""
    in_file = list(names.values())
    new_names = {}
    for name in wanted:
        if name in in_file:
            continue
        # A column that is wanted under its own name keeps that name.
        alike = [old for old in in_file if fold_name(old) == fold_name(name) and old not in wanted]
        if not alike:
            raise unknown("column", name, in_file)
        for old in alike:
            new_names[old] = name
    return {position: new_names.get(name, name) for position, name in names.items()}


def _check_column(role: str, series: "pd.Series[Any]", arguments: Arguments) -> None:
    """Refuse now what the audit would refuse later. `series` is indexed by the file's row numbers,
    so here the message can name the row."""
    if role not in ("outcome", ANSWERS) and len(series) and series.isna().all():
        raise refusal(
            f"Column {series.name!r} has no values. If it holds formulas, their results were not "
            f"stored. {RECALCULATE}"
        )
    if role in ("count", "weight"):
        values.multipliers(role, series)  # Called only for the error that it may raise.
    # The file may be a summary table, whose prediction is how many were selected.
    may_be_a_count = role == "prediction" and (
        arguments.count is not None or series.dtype.kind in "if"
    )
    if role in BINARY_ROLES and role != "stages" and not may_be_a_count:
        _check_two_values(role, series, arguments.positive)


def _check_two_values(role: str, series: "pd.Series[Any]", positive: Any) -> None:
    """The audit's own check. Its message gains the row of the rarest value, the likeliest slip."""
    codes, distinct = yes_no.binary(series)
    try:
        yes_no.check_two(role, str(series.name), distinct, positive)
    except InputError as error:
        row_counts = np.bincount(codes[codes >= 0])  # A missing value has a negative code.
        rarest = int(row_counts.argmin())
        first_row = series.index[int(np.argmax(codes == rarest))]
        where = f"The rarest, {distinct[rarest]!r}, is in row {first_row}."
        # On a line of its own, since the advice may end in code to paste.
        message = f"{with_data_line(str(error))}\n{where}"
        raise InputError(message, about=error.about, remedies=error.remedies) from None


def _frame(readings: Mapping[int, Reading], typed: "Mapping[int, pd.Series[Any]]") -> pd.DataFrame:
    """The typed columns as a frame. The names are put on last, since two may be the same."""
    table = pd.DataFrame({position: typed[position] for position in readings}, copy=False)
    return table.set_axis([reading.name for reading in readings.values()], axis=1)
