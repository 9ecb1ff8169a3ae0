"""One sheet of a workbook: xlsx, xlsb, xls or ods."""

import io
import re
import zipfile
from collections.abc import Collection, Mapping
from datetime import date, datetime
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from fairwidgets.core.errors import InputError, listing, unknown, warn
from fairwidgets.ingest.files.columns import NO_HINTS, Hints
from fairwidgets.ingest.files.header import SAMPLE_ROWS, Record, names_found, read_header
from fairwidgets.ingest.files.not_data import rows_to_leave_out
from fairwidgets.ingest.files.options import Options, how_to_set
from fairwidgets.ingest.spelling import fold

MOST_SHEET_CELLS = 20_000_000


class Workbook:
    """Numbers and dates keep their type; the rest is text."""

    separator: str | None = None
    has_leading_zeros = False

    def __init__(self, content: bytes, options: Options, wanted: Collection[str]) -> None:
        import python_calamine as calamine

        try:
            book, sources = calamine.load_workbook(io.BytesIO(content)), _sheet_sources(content)
            sheets = [
                each
                for each in book.sheets_metadata
                if each.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            if options.sheet is not None:
                sheets = [each for each in sheets if fold(each.name) == fold(options.sheet)][:1]
            for each in sheets:
                _check_size(each.name, sources.get(each.name, b""))
            tables = {each.name: _records(book.get_sheet_by_name(each.name)) for each in sheets}
        except calamine.PasswordError:
            raise InputError("The workbook has a password. Save a copy without one.") from None
        except (
            calamine.CalamineError,
            zipfile.BadZipFile,
            KeyError,
            ElementTree.ParseError,
        ) as error:
            raise InputError(
                f"The file is not a workbook that can be read ({error}). Save it as .xlsx or CSV."
            ) from None
        if not sheets:
            raise unknown("sheet", options.sheet, book.sheet_names)
        is_visible = {
            each.name: each.visible == calamine.SheetVisibleEnum.Visible for each in sheets
        }
        name = _best({name: (*_fit(tables[name], wanted), is_visible[name]) for name in tables})
        rows = re.findall(
            rb'<(?:\w+:)?row ([^>]*\bhidden="(?:1|true)"[^>]*)', sources.get(name, b"")
        )
        if hidden := [int(number) for row in rows for number in re.findall(rb'\br="(\d+)', row)]:
            warn(f"Hidden or filtered rows ({listing(hidden)}) were read like the others.")

        self.header = read_header(iter(tables[name]), options.header_row, wanted)
        body = [record for record in tables[name] if record.row > self.header.record.row]
        gone = rows_to_leave_out(body, self.header)
        kept = [record for record in body if record.row not in gone]
        self.rows = np.array([record.row for record in kept], dtype=np.intp)
        columns = range(len(self.header.names))
        self._table = pd.DataFrame([record.cells for record in kept], columns=columns, dtype=object)

    def cells(
        self, positions: Collection[int], hints: Hints = NO_HINTS
    ) -> "dict[int, pd.Series[Any]]":
        return {at: self._table[at] for at in positions}


def _sheet_sources(content: bytes) -> dict[str, bytes]:
    """The XML of each sheet of an xlsx file, for what calamine does not tell."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        paths = {
            link.get("Id"): re.sub("^(/?xl/)?", "xl/", link.get("Target", "")) for link in links
        }
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        return {
            sheet.get("name", ""): archive.read(paths[link])
            for sheet in sheets
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link in paths
        }


def _check_size(name: str, source: bytes) -> None:
    """calamine makes room for every cell up to the farthest that has a value."""
    if places := re.findall(rb' r="([A-Z]+)(\d+)"[^/>]*>', source):
        letters = max({letters for letters, _ in places}, key=lambda each: (len(each), each))
        width = sum(26**power * (letter - 64) for power, letter in enumerate(reversed(letters)))
        if width * int(places[-1][1]) > MOST_SHEET_CELLS:
            raise InputError(
                f"Sheet {name!r} reaches to {(letters + places[-1][1]).decode()}; the limit is "
                f"{MOST_SHEET_CELLS:,} cells. Save it as CSV."
            )


def _records(sheet: Any) -> list[Record]:
    rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    # A cell that is merged downwards speaks for every row that it covers.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top : bottom + 1] if left == right and rows and left < len(rows[0]) else ():
            row[left] = rows[top][left]
    return [record for record in map(Record, range(1, len(rows) + 1), rows) if not record.is_blank]


def _cell(value: Any) -> Any:
    kind = type(value)
    if kind is float:
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return (
        str(value) if kind is bool else datetime(*value.timetuple()[:3]) if kind is date else value
    )


def _fit(records: list[Record], wanted: Collection[str]) -> tuple[bool, int, bool]:
    sample = records[:SAMPLE_ROWS]
    is_table = sum(len(record.filled) > 1 for record in sample) > 1
    return (
        is_table,
        max((names_found(record, wanted) for record in sample), default=0),
        bool(sample),
    )


def _best(fits: Mapping[str, tuple[Any, ...]]) -> str:
    first, *tied = (name for name, fit in fits.items() if fit == max(fits.values()))
    if tied:
        raise InputError(
            f"The table could be on any of the sheets {listing([first, *tied])}. "
            f"Choose one with {how_to_set('sheet', first)}."
        )
    return first
