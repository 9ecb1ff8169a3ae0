"""Read a CSV, TSV, Excel or Parquet file as people really save it, or say why not."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.errors import InputError, unknown
from fairwidgets.core.state.kinds import as_list
from fairwidgets.ingest import values
from fairwidgets.ingest.arguments import ROLES, Arguments
from fairwidgets.ingest.files.columns import FileColumn, read_columns
from fairwidgets.ingest.files.delimited import read_delimited
from fairwidgets.ingest.files.interpret import ANY, BINARY_ROLES, UNUSED, interpret
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.workbook import read_workbook
from fairwidgets.ingest.spelling import MERGED, fold_name

FilePath = str | os.PathLike[str]

_DEMANDS = ["levels", "two values", "bins", "numbers"]
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"\x1f\x8b": "compressed",
    b"%PDF": "a PDF",
    b"ARROW1": "in Arrow's format",
}


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file into pandas.

    Titles and empty rows are skipped, `45%` becomes 0.45, and spellings that differ only in case
    or spacing are merged, with a warning. Where the file can be read in two ways, an `InputError`
    names the row and the argument that settles it.

    Parameters
    ----------
    path
        The file.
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
    options = Options(sheet, header_row, separator, decimal, encoding)
    if is_parquet(path):
        return _read_parquet(path)
    columns, separator = _read_cells(path, options, ())
    return _frame(columns, interpret(columns, [ANY] * len(columns), decimal, separator))


def read_for_audit(
    path: FilePath, arguments: Arguments, options: Options | None = None
) -> pd.DataFrame:
    """The table, with columns under the names that the arguments use. Others may have faults."""
    options = options or Options()
    if is_parquet(path):
        return _read_parquet(path)
    role_of = _roles(arguments)
    columns, separator = _read_cells(path, options, role_of)
    columns = [_without_missing(column, arguments) for column in _renamed(columns, role_of)]
    roles = [role_of.get(column.name, UNUSED) for column in columns]
    typed = interpret(columns, roles, options.decimal, separator)
    for column, role, series in zip(columns, roles, typed, strict=True):
        if role != UNUSED:
            _check(role, series.set_axis(column.rows).rename(column.name))
    frame = _frame(columns, typed)
    frame.attrs[MERGED] = True
    return frame


def is_parquet(path: FilePath) -> bool:
    if isinstance(path, str | os.PathLike) and os.path.isdir(os.path.expanduser(path)):
        return True
    return _content(path, 4) == b"PAR1"


def _content(path: FilePath, size: int = -1) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the path of a file, not {type(path).__name__}.")
    try:
        with Path(path).expanduser().open("rb") as file:
            if not file.seekable():  # A pipe can be read only once, so it is not peeked into.
                return file.read() if size < 0 else b""
            return file.read(size)
    except OSError as error:
        raise InputError(f"Cannot read {os.fspath(path)!r}: {error.strerror}.") from None


def _read_parquet(path: FilePath) -> pd.DataFrame:
    try:
        return pd.read_parquet(Path(path).expanduser())
    except ImportError:
        raise InputError("Reading Parquet needs PyArrow: pip install pyarrow.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {os.fspath(path)!r} as Parquet: {error}") from None


def _read_cells(
    path: FilePath, options: Options, wanted: Collection[str]
) -> tuple[list[FileColumn], str | None]:
    content, separator = _content(path), None
    for start, kind in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise InputError(f"{os.fspath(path)!r} is {kind}. Save it as CSV, xlsx or Parquet.")
    if content.startswith(b"PK\x03\x04"):
        records = read_workbook(content, options, wanted)
    elif options.sheet is not None:
        raise InputError(f"{os.fspath(path)!r} is not a workbook, so it has no sheets.")
    else:
        records, separator = read_delimited(content, options, wanted)
    return read_columns(records, options.header_row, wanted), separator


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


def _renamed(columns: list[FileColumn], wanted: Collection[str]) -> list[FileColumn]:
    headers = [column.name for column in columns]
    new_names: dict[str, str] = {}
    for name in wanted:
        if name not in headers:
            alike = [h for h in headers if fold_name(h) == fold_name(name) and h not in wanted]
            if not alike:
                raise unknown("column", name, headers)
            new_names |= dict.fromkeys(alike, name)
    return [replace(column, name=new_names.get(column.name, column.name)) for column in columns]


def _without_missing(column: FileColumn, arguments: Arguments) -> FileColumn:
    """Before the cells are interpreted, so that "not scored" may stand among numbers."""
    unwanted = set(map(values.plain_spelling, as_list(arguments.missing.get(column.name, ()))))
    return (
        column.emptied(lambda cell: values.plain_spelling(cell) in unwanted) if unwanted else column
    )


def _check(role: str, series: "pd.Series[Any]") -> None:
    """Refuse here what the audit would refuse later, while rows still have the file's numbers."""
    if len(series) and series.isna().all():
        raise InputError(
            f"Column {series.name!r} has no values. If it holds formulas, open the file in a "
            "spreadsheet program and save it, so that their results are stored."
        )
    if role in ("count", "weight"):
        values.amounts(role, series)
    if role in BINARY_ROLES:
        codes, found = values.factorize(series)
        try:
            values.check_two(role, str(series.name), found)
        except InputError as error:
            rarest = int(np.bincount(codes[codes >= 0]).argmin())
            row = series.index[int(np.argmax(codes == rarest))]
            raise InputError(f"{error} The rarest, {found[rarest]!r}, is in row {row}.") from None


def _frame(columns: list[FileColumn], typed: "list[pd.Series[Any]]") -> pd.DataFrame:
    return pd.concat(typed, axis=1).set_axis([column.name for column in columns], axis=1)
