"""The rows of one sheet of an Excel workbook."""

import io
import warnings
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from fairwidgets.core.errors import InputError, listing, unknown, warn
from fairwidgets.ingest.files.header import SAMPLE_ROWS, Record, names_found
from fairwidgets.ingest.files.options import Options, how_to_set
from fairwidgets.ingest.spelling import fold

MOST_SHEET_CELLS = 20_000_000


def read_workbook(content: bytes, options: Options, wanted: Collection[str]) -> Iterator[Record]:
    """The rows that have content. Numbers and dates keep their type; the rest is text."""
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # About styles, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    except Exception as error:  # A damaged archive fails in zipfile, XML or openpyxl's own checks.
        raise InputError(
            f"The file is not a workbook that can be read ({error}). Save it as .xlsx or CSV."
        ) from None
    sheet = _choose(book.worksheets, options.sheet, wanted)
    hidden = [row for row, shape in sheet.row_dimensions.items() if shape.hidden]
    if hidden:
        warn(f"Hidden or filtered rows ({listing(hidden)}) were read like the others.")
    return _records(sheet)


def _choose(sheets: list[Any], name: str | None, wanted: Collection[str]) -> Any:
    if name is not None:
        for sheet in sheets:
            if fold(sheet.title) == fold(name):
                return sheet
        raise unknown("sheet", name, [sheet.title for sheet in sheets])
    fits = [_fit(sheet, wanted) for sheet in sheets]
    best = [sheet for sheet, fit in zip(sheets, fits, strict=True) if fit == max(fits)]
    if len(best) != 1:
        titles = [sheet.title for sheet in best]
        raise InputError(
            f"The table could be on any of the sheets {listing(titles)}. "
            f"Choose one with {how_to_set('sheet', next(iter(titles), 'Sheet1'))}."
        )
    return best[0]


def _fit(sheet: Any, wanted: Collection[str]) -> tuple[bool, int, bool, bool]:
    sample = list(islice(_records(sheet), SAMPLE_ROWS))
    is_table = sum(len(record.filled) > 1 for record in sample) > 1
    found = max((names_found(record, wanted) for record in sample), default=0)
    return is_table, found, bool(sample), sheet.sheet_state == "visible"


def _records(sheet: Any) -> Iterator[Record]:
    if sheet.max_row * sheet.max_column > MOST_SHEET_CELLS:
        raise InputError(
            f"Sheet {sheet.title!r} spans {sheet.dimensions}; the limit is {MOST_SHEET_CELLS:,} "
            "cells. Save it as CSV."
        )
    # A cell that is merged downwards speaks for every row that it covers.
    merged = {
        (row, area.min_col): area.start_cell.value
        for area in sheet.merged_cells.ranges
        if area.min_col == area.max_col
        for row in range(area.min_row, area.max_row + 1)
    }
    for row, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        cells = [_cell(merged.get((row, column), v)) for column, v in enumerate(values, start=1)]
        if (record := Record(row, cells)).filled:
            yield record


def _cell(value: Any) -> Any:
    return "" if value is None else str(value) if isinstance(value, bool) else value
