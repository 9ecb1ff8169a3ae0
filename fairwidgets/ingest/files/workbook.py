"""One sheet of a workbook: xlsx, xlsb, xls or ods. The calamine library reads its cells."""

import io
import re
import zipfile
from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from fairwidgets.core.errors import Remedy, listing, unknown
from fairwidgets.ingest.files.columns import EXACT_INTEGER_LIMIT, NO_HINTS, Hints
from fairwidgets.ingest.files.header import SAMPLE_ROWS, Record, names_found, read_header
from fairwidgets.ingest.files.messages import how_to_set, refusal, warn
from fairwidgets.ingest.files.not_data import rows_to_leave_out
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.spelling import fold

MOST_SHEET_CELLS = 20_000_000

# In a sheet's XML: the column and row of a cell with content, as in <c r="B7">; the attributes of
# a hidden row, as in <row r="7" hidden="1">; and the row's number among those.
_CELL_ADDRESS = re.compile(rb' r="([A-Z]+)(\d+)"[^/>]*>')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row ([^>]*\bhidden="(?:1|true)"[^>]*)')
_ROW_NUMBER = re.compile(rb'\br="(\d+)')


class Workbook:
    """The table on one sheet. Numbers and dates keep their type; the rest is text."""

    separator: str | None = None
    has_leading_zeros = False  # A code that is stored as text stays text.

    def __init__(self, content: bytes, options: Options, wanted: Collection[str]) -> None:
        sheet = _choose_sheet(_read_sheets(content, options.sheet), wanted)
        _warn_of_hidden_rows(sheet)

        self.header = read_header(iter(sheet.records), options.header_row, wanted)
        body = [record for record in sheet.records if record.row > self.header.record.row]
        left_out = rows_to_leave_out(body, self.header)
        data = [record for record in body if record.row not in left_out]
        self.row_numbers = np.array([record.row for record in data], dtype=np.intp)
        columns = range(len(self.header.names))
        self._table = pd.DataFrame([record.cells for record in data], columns=columns, dtype=object)

    def cells(
        self, positions: Collection[int], hints: Hints = NO_HINTS
    ) -> "dict[int, pd.Series[Any]]":
        """The columns at these positions. They are already read, so hints would save nothing."""
        return {position: self._table[position] for position in positions}


class _Sheet(NamedTuple):
    name: str
    records: list[Record]  # Its rows that are not blank.
    is_visible: bool
    xml: bytes  # Empty unless the file is xlsx.


def _read_sheets(content: bytes, chosen: str | None) -> list[_Sheet]:
    """The sheet of this name, or every sheet that has cells if none is chosen."""
    import python_calamine as calamine

    try:
        book = calamine.load_workbook(io.BytesIO(content))
        xml_by_name = _xml_of_sheets(content)
        listed = [
            each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        if chosen is not None:
            matching = [each for each in listed if fold(each.name) == fold(chosen)]
            listed = matching[:1]
        for each in listed:
            _check_size(each.name, xml_by_name.get(each.name, b""))
        sheets = [
            _Sheet(
                name=each.name,
                records=_records(book.get_sheet_by_name(each.name)),
                is_visible=each.visible == calamine.SheetVisibleEnum.Visible,
                xml=xml_by_name.get(each.name, b""),
            )
            for each in listed
        ]
    except calamine.PasswordError:
        raise refusal("The workbook has a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, KeyError, ElementTree.ParseError) as error:
        raise refusal(
            f"The file is not a workbook that can be read ({error}). Save it as .xlsx or CSV."
        ) from None
    if not sheets:
        raise refusal(
            str(unknown("sheet", chosen, book.sheet_names)), remedies=_as_sheet(book.sheet_names)
        )
    return sheets


def _xml_of_sheets(content: bytes) -> dict[str, bytes]:
    """The XML of each sheet of an xlsx file, by name. It shows what calamine does not: how large
    a sheet is before it is read, and which rows are hidden."""
    if not content.startswith(b"PK"):  # Not a zip file.
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        # One part gives each sheet the id of a link, and another gives each link a path. Some
        # programs write that path from the top of the archive, and others from the folder xl/.
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        path_by_id = {
            link.get("Id"): re.sub("^(/?xl/)?", "xl/", link.get("Target", "")) for link in links
        }
        workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        xml_by_name = {}
        for sheet in workbook.iterfind(".//{*}sheet"):
            for attribute, value in sheet.items():
                is_link_id = attribute.endswith("}id")  # In whichever namespace.
                if is_link_id and value in path_by_id:
                    xml_by_name[sheet.get("name", "")] = archive.read(path_by_id[value])
        return xml_by_name


def _check_size(name: str, xml: bytes) -> None:
    """calamine makes room for every cell up to the farthest that has a value, so one stray value
    in a far corner could use up the memory."""
    addresses = _CELL_ADDRESS.findall(xml)
    if not addresses:
        return
    last_column = max({column for column, _ in addresses}, key=_column_number)
    _, last_row = addresses[-1]
    if _column_number(last_column) * int(last_row) > MOST_SHEET_CELLS:
        raise refusal(
            f"Sheet {name!r} reaches to {last_column.decode()}{last_row.decode()}; the limit is "
            f"{MOST_SHEET_CELLS:,} cells. Save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + (letter - ord("A") + 1)
    return number


def _records(sheet: Any) -> list[Record]:
    """The rows of calamine's sheet that are not blank, numbered as a spreadsheet shows them."""
    rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    width = len(rows[0]) if rows else 0
    # A cell that is merged downwards is stored in its top row only, but is meant for every row.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and left < width:
            for row in rows[top : bottom + 1]:
                row[left] = rows[top][left]
    records = (Record(number, cells) for number, cells in enumerate(rows, start=1))
    return [record for record in records if not record.is_blank]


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

    is_table: bool  # It has several rows with several values.
    wanted_names: int  # The most that any one row has.
    has_content: bool
    is_visible: bool


def _fit(sheet: _Sheet, wanted: Collection[str]) -> _Fit:
    sample = sheet.records[:SAMPLE_ROWS]
    rows_with_several_values = [record for record in sample if len(record.filled) > 1]
    return _Fit(
        is_table=len(rows_with_several_values) > 1,
        wanted_names=max((names_found(record, wanted) for record in sample), default=0),
        has_content=bool(sample),
        is_visible=sheet.is_visible,
    )


def _choose_sheet(sheets: Sequence[_Sheet], wanted: Collection[str]) -> _Sheet:
    """The sheet that fits best. If several fit equally well, the user has to choose."""
    fits = {sheet.name: _fit(sheet, wanted) for sheet in sheets}
    best_fit = max(fits.values())
    best = [name for name, fit in fits.items() if fit == best_fit]
    if len(best) > 1:
        raise refusal(
            f"The table could be on any of the sheets {listing(best)}. "
            f"Choose one with {how_to_set('sheet', best[0])}.",
            remedies=_as_sheet(best),
        )
    return next(sheet for sheet in sheets if sheet.name == best[0])


def _as_sheet(names: Sequence[str]) -> list[Remedy]:
    return [Remedy(f"Read the sheet {name!r}", {"sheet": name}) for name in names]


def _warn_of_hidden_rows(sheet: _Sheet) -> None:
    """Someone who filtered the sheet may expect only the rows that they see to be read."""
    hidden = []
    for attributes in _HIDDEN_ROW.findall(sheet.xml):
        hidden += [int(number) for number in _ROW_NUMBER.findall(attributes)]
    if hidden:
        warn(f"Hidden or filtered rows ({listing(hidden)}) were read like the others.")
