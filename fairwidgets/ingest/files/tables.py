"""Read a file as people really save it, or say why not."""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.core.errors import InputError, unknown
from fairwidgets.core.state.kinds import as_list
from fairwidgets.ingest import values, yes_no
from fairwidgets.ingest.arguments import ROLES, Arguments
from fairwidgets.ingest.files.column_types import BINARY_ROLES, UNUSED, Reading
from fairwidgets.ingest.files.columns import FileColumn, FileTable
from fairwidgets.ingest.files.formats import FilePath, open_table
from fairwidgets.ingest.files.interpret import interpret
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.spelling import MERGED, fold_name

_DEMANDS = ["ids", "levels", "two values", "bins", "numbers"]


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
        The name of a workbook's sheet. By default, the only one that holds a table.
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
    table = open_table(path, Options(sheet, header_row, separator, decimal, encoding), ())
    if isinstance(table, pd.DataFrame):
        return table
    readings = {at: Reading(name) for at, name in _names(table, with_unnamed=True).items()}
    return _frame(readings, interpret(table, readings, decimal))


class FileFrame(Frame):
    """The columns that an audit uses. The others are read from the file's bytes when asked for."""

    def __init__(self, table: FileTable, readings: dict[int, Reading], decimal: str | None) -> None:
        self._table, self._readings, self._decimal = table, readings, decimal
        used = {at: each for at, each in readings.items() if each.role != UNUSED}
        self._typed = interpret(table, used, decimal)
        super().__init__(_frame(used, self._typed))
        self.names = [each.name for each in readings.values()]

    def column(self, name: Hashable) -> "pd.Series[Any]":
        is_read = self._pandas is not None and name in self._pandas
        series = super().column(name) if is_read else self._whole.column(name)
        series.attrs[MERGED] = True
        return series

    def take(self, positions: Ints) -> pd.DataFrame:
        return self._whole.take(positions)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._whole.__reduce__()

    @cached_property
    def _whole(self) -> Frame:
        names = _names(self._table, with_unnamed=True)
        readings = {at: self._readings.get(at, Reading(name, UNUSED)) for at, name in names.items()}
        unread = {at: each for at, each in readings.items() if at not in self._typed}
        plain = {at: pd.Series(np.asarray(each)) for at, each in self._typed.items()}
        return Frame(_frame(readings, plain | interpret(self._table, unread, self._decimal)))


def read_for_audit(path: FilePath, arguments: Arguments, options: Options | None = None) -> Frame:
    """The table, with columns under the names that the arguments use. Others may have faults."""
    options, role_of = options or Options(), _roles(arguments)
    table = open_table(path, options, role_of)
    if isinstance(table, pd.DataFrame):
        return Frame(table)
    names = _names(
        table, with_unnamed=any(fold_name(name).startswith("column") for name in role_of)
    )
    readings = {
        at: Reading(name, role_of.get(name, UNUSED), as_list(arguments.missing.get(name, ())))
        for at, name in _renamed(names, role_of).items()
    }
    frame = FileFrame(table, readings, options.decimal)
    for name, role in role_of.items():
        _check(role, frame.column(name).set_axis(table.rows), arguments)
    return frame


def _names(table: FileTable, with_unnamed: bool) -> dict[int, str]:
    """By position. A column with no name counts only if it holds something."""
    (row, headed), names = table.header.record, dict(enumerate(table.header.names))
    doubtful = [at for at in names if not names[at] and (with_unnamed or at >= len(headed))]
    for at, cells in table.cells(doubtful).items():
        column = FileColumn.of("", cells, table.rows)
        content = next((value for value in column.values if value != ""), None)
        if content is not None and at >= len(headed):
            raise InputError(
                f"The header in row {row} names {len(headed)} columns, but {column.cite(content)} "
                "beyond them. Name every column, and put quotes around values that contain the "
                "separator."
            )
        names[at] = "" if content is None else f"column {at + 1}"
    return {at: name for at, name in names.items() if name}


def _roles(arguments: Arguments) -> dict[str, str]:
    """What each named column is for. Of two uses, the one that asks more of it wins."""
    uses = []
    for role, (holds, _) in ROLES.items():
        given = getattr(arguments, role)
        given = list(given.values()) if isinstance(given, Mapping) else given
        names = given if isinstance(given, list | tuple) else [given]
        use = "group" if holds == "levels" else role
        uses += [(_DEMANDS.index(holds), name, use) for name in names if isinstance(name, str)]
    uses += [(_DEMANDS.index("bins"), name, "bins") for name in arguments.bins]
    return {name: use for _, name, use in sorted(uses, key=lambda each: each[0])}


def _renamed(names: dict[int, str], wanted: Collection[str]) -> dict[int, str]:
    headers, new_names = list(names.values()), dict[str, str]()
    for name in (name for name in wanted if name not in headers):
        if not (
            alike := [h for h in headers if fold_name(h) == fold_name(name) and h not in wanted]
        ):
            raise unknown("column", name, headers)
        new_names |= dict.fromkeys(alike, name)
    return {at: new_names.get(name, name) for at, name in names.items()}


def _check(role: str, series: "pd.Series[Any]", arguments: Arguments) -> None:
    """Refuse here what the audit would refuse later, while rows still have the file's numbers."""
    if len(series) and series.isna().all():
        raise InputError(
            f"Column {series.name!r} has no values. If it holds formulas, open the file in a "
            "spreadsheet program and save it, so that their results are stored."
        )
    if role in ("count", "weight"):
        values.amounts(role, series)
    if role in BINARY_ROLES and not (role == "prediction" and arguments.count is not None):
        codes, found = yes_no.binary(series)
        try:
            yes_no.check_two(role, str(series.name), found, arguments.positive)
        except InputError as error:
            rarest = int(np.bincount(codes[codes >= 0]).argmin())
            row = series.index[int(np.argmax(codes == rarest))]
            raise InputError(f"{error} The rarest, {found[rarest]!r}, is in row {row}.") from None


def _frame(readings: Mapping[int, Reading], typed: "Mapping[int, pd.Series[Any]]") -> pd.DataFrame:
    table = pd.DataFrame({at: typed[at] for at in readings}, copy=False)
    return table.set_axis([each.name for each in readings.values()], axis=1)
