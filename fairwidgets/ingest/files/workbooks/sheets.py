"""Read a workbook's cells with calamine, and choose the sheet that holds the table."""

import io
import tempfile
import zipfile
from collections.abc import Collection, Sequence
from contextlib import closing
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from fairwidgets.core.errors import InputError, Remedy, listing, unknown
from fairwidgets.ingest.files.columns import EXACT_INTEGER_LIMIT
from fairwidgets.ingest.files.header import SAMPLE_ROWS, Record, names_found
from fairwidgets.ingest.files.messages import how_to_set, refusal, warn
from fairwidgets.ingest.files.workbooks.markup import Markup, Merge, of_ods, of_xlsx
from fairwidgets.ingest.spelling import fold

MOST_SHEET_CELLS = 20_000_000
# The limit for a sheet with values in under a hundredth of its cells, as a stray one makes it.
_MOST_SPARSE_CELLS = 5_000_000

# A workbook with a password has the container of an xls file, and in it a part of this name.
_ENCRYPTED_PART = "EncryptedPackage".encode("utf-16-le")
_ODS_MANIFEST = "META-INF/manifest.xml"
_HAS_PASSWORD = "The workbook has a password. Save a copy without one."


class Sheet(NamedTuple):
    name: str
    records: list[Record]  # Its rows that are not blank.
    is_visible: bool
    merges: list[Merge]
    markup: Markup


def read_sheet(content: bytes, chosen: str | None, wanted: Collection[str]) -> Sheet:
    """The sheet of this name, or else the one that fits the `wanted` column names best."""
    import python_calamine as calamine

    try:
        sheets = _read_sheets(content, chosen)
    except (InputError, MemoryError):
        raise
    except calamine.PasswordError:
        raise refusal(_HAS_PASSWORD) from None
    except Exception as error:  # A damaged file can fail in zipfile, zlib, the XML or calamine.
        raise refusal(
            f"The file is damaged, or is not a workbook ({error}). Get it again, or save it from "
            "a spreadsheet program as .xlsx or CSV."
        ) from None
    return sheets[0] if chosen is not None else _best_sheet(sheets, wanted)


def _read_sheets(content: bytes, chosen: str | None) -> list[Sheet]:
    import python_calamine as calamine

    ending, markups = _ending_and_markups(content)
    for name, markup in markups.items():
        if _is_chosen(name, chosen) or ending == "ods":  # Of ods, calamine loads every sheet.
            _check_size(name, markup)
    with tempfile.TemporaryDirectory() as folder:
        # Given bytes, calamine tries each format in turn, and does not say why it failed.
        path = Path(folder, f"workbook.{ending}")
        path.write_bytes(content)
        with closing(calamine.load_workbook(path)) as book:
            sheets = []
            for listed in book.sheets_metadata:
                has_cells = listed.typ == calamine.SheetTypeEnum.WorkSheet  # Others are charts.
                if has_cells and _is_chosen(listed.name, chosen):
                    is_visible = listed.visible == calamine.SheetVisibleEnum.Visible
                    markup = markups.get(listed.name, Markup())
                    sheets.append(_sheet(book, listed.name, is_visible, markup))
            names = book.sheet_names
    if not sheets:
        raise refusal(str(unknown("sheet", chosen, names)), remedies=_as_sheet(names))
    return sheets


def _ending_and_markups(content: bytes) -> tuple[str, dict[str, Markup]]:
    """The usual ending of such a file's name, and the markup of its sheets if it has any."""
    if not content.startswith(b"PK"):  # Not a zip file.
        if _ENCRYPTED_PART in content:
            raise refusal(_HAS_PASSWORD)
        return "xls", {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.namelist()
        if _ODS_MANIFEST in parts:
            if b"encryption-data" in archive.read(_ODS_MANIFEST):
                raise refusal(_HAS_PASSWORD)
            return "ods", of_ods(archive)
        if "xl/workbook.bin" in parts:
            return "xlsb", {}
        return "xlsx", of_xlsx(archive) if "xl/workbook.xml" in parts else {}


def _is_chosen(name: str, chosen: str | None) -> bool:
    return chosen is None or fold(name) == fold(chosen)


def _check_size(name: str, markup: Markup) -> None:
    """calamine makes room for every cell up to the farthest, which could use up the memory."""
    corner = markup.corner
    cells = corner.row * corner.column
    limit = _MOST_SPARSE_CELLS if markup.filled_cells < cells / 100 else MOST_SHEET_CELLS
    if cells > limit:
        raise refusal(
            f"Sheet {name!r} reaches to {corner}; the limit is {limit:,} cells. "
            "Delete any stray value out there, or save the table as CSV."
        )


def _sheet(book: Any, name: str, is_visible: bool, markup: Markup) -> Sheet:
    cells = book.get_sheet_by_name(name)
    rows = enumerate(cells.to_python(skip_empty_area=False), start=1)
    records = (Record(number, list(map(_cell, row))) for number, row in rows)
    merges = [
        Merge(rows=range(top + 1, bottom + 2), columns=range(left + 1, right + 2))
        for (top, left), (bottom, right) in cells.merged_cell_ranges or ()  # Counted from 0.
    ]
    return Sheet(
        name=name,
        records=[record for record in records if not record.is_blank],
        is_visible=is_visible,
        merges=merges or markup.merges,
        markup=markup,
    )


def _cell(value: Any) -> Any:
    """A cell's value, in the type that the rest of the reader expects."""
    kind = type(value)
    if kind is float:  # A workbook stores whole numbers as floats too.
        return int(value) if value.is_integer() and abs(value) < EXACT_INTEGER_LIMIT else value
    if kind is bool:  # As text, or Python would take True for the number 1.
        return str(value)
    if kind is date:  # So that dates with and without a time can share a column.
        return datetime(value.year, value.month, value.day)
    return value


class _Fit(NamedTuple):
    """How likely a sheet is to hold the data. Greater is better, and the first field that differs
    decides."""

    has_content: bool
    is_table: bool  # It has several rows with several values.
    has_a_wanted_name: bool
    is_visible: bool
    wanted_names: int  # The most that any one row has.


def _fit(sheet: Sheet, wanted: Collection[str]) -> _Fit:
    sample = sheet.records[:SAMPLE_ROWS]
    rows_with_several_values = [record for record in sample if len(record.filled) > 1]
    wanted_names = max((names_found(record, wanted) for record in sample), default=0)
    return _Fit(
        has_content=bool(sample),
        is_table=len(rows_with_several_values) > 1 or bool(sheet.markup.uncalculated),
        has_a_wanted_name=wanted_names > 0,
        is_visible=sheet.is_visible,
        wanted_names=wanted_names,
    )


def _best_sheet(sheets: Sequence[Sheet], wanted: Collection[str]) -> Sheet:
    """If several fit equally well, the user has to choose."""
    fits = {sheet.name: _fit(sheet, wanted) for sheet in sheets}
    best, *as_good = (sheet for sheet in sheets if fits[sheet.name] == max(fits.values()))
    if as_good and best.records:
        names = [sheet.name for sheet in (best, *as_good)]
        raise refusal(
            f"The table could be on any of the sheets {listing(names)}. "
            f"Choose one with {how_to_set('sheet', best.name)}.",
            remedies=_as_sheet(names),
        )
    if not best.is_visible:
        warn(
            f"The hidden sheet {best.name!r} was read, since no visible one has the table. "
            f"To confirm it or choose another, use {how_to_set('sheet', best.name)}.",
            remedies=_as_sheet([sheet.name for sheet in sheets if sheet.records]),
        )
    return best


def _as_sheet(names: Sequence[str]) -> list[Remedy]:
    return [Remedy(f"Read the sheet {name!r}", {"sheet": name}) for name in names]
