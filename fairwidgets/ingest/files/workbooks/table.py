"""The table on a workbook's sheet: its header, and its rows with merged cells filled in."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.errors import listing
from fairwidgets.ingest.files.header import Header, Record, has_a_number, read_header
from fairwidgets.ingest.files.messages import RECALCULATE, refusal, warn
from fairwidgets.ingest.files.not_data import odd_rows
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.workbooks.markup import Merge
from fairwidgets.ingest.files.workbooks.sheets import Sheet, read_sheet
from fairwidgets.ingest.spelling import fold_name

# A taller cell beside the header is a caption down the table's side.
_MOST_HEADER_ROWS = 3


class Workbook:
    """The table on one sheet. Numbers and dates keep their type; the rest is text."""

    separator: str | None = None

    def __init__(self, content: bytes, options: Options, wanted: Collection[str]) -> None:
        sheet = read_sheet(content, options.sheet, wanted)
        formulas = sheet.markup.uncalculated
        if formulas and not sheet.records:
            raise refusal(f"Sheet {sheet.name!r} has only formulas with no result. {RECALCULATE}")
        # Someone who filtered the sheet may expect only the rows that they see to be read.
        if hidden := listing(chain.from_iterable(sheet.markup.hidden_rows)):
            warn(f"Hidden or filtered rows ({hidden}) were read like the others.")

        header = read_header(iter(sheet.records), options.header_row, wanted)
        self.header = _whole_header(header, sheet, wanted)
        body = [record for record in sheet.records if record.row > self.header.record.row]
        cells_by_row = {record.row: list(record.cells) for record in body}
        self.uncalculated: dict[int, str] = {}
        for cell in formulas:
            if cell.row > self.header.record.row:
                self.uncalculated.setdefault(cell.column - 1, str(cell))
                if cell.row in cells_by_row and cell.column <= len(self.header.names):
                    cells_by_row[cell.row][cell.column - 1] = ""  # It may hold a stand-in.
        _fill_merged_cells(cells_by_row, sheet.merges, self.header.names)

        records = (Record(row, cells) for row, cells in cells_by_row.items())
        left_out, self.rows_like_totals = odd_rows(records, self.header)
        for row in left_out:
            del cells_by_row[row]
        self.row_numbers = np.array(list(cells_by_row), dtype=np.intp)
        columns = range(len(self.header.names))
        self._table = pd.DataFrame(list(cells_by_row.values()), columns=columns, dtype=object)

    def cells(self, positions: Collection[int]) -> "dict[int, pd.Series[Any]]":
        return {position: self._table[position] for position in positions}


def _whole_header(header: Header, sheet: Sheet, wanted: Collection[str]) -> Header:
    """Where a name is merged downwards, all the rows that it covers make up the header."""
    rows = {header.record.row}
    for merge in sheet.merges:
        if header.record.row in merge.rows and len(merge.rows) <= _MOST_HEADER_ROWS:
            rows.update(merge.rows)
    tiers = [
        record
        for record in sheet.records
        if record is header.record or (record.row in rows and not has_a_number(record))
    ]
    wanted_names = {fold_name(name) for name in wanted}
    names = []
    for column in zip(*(tier.cells for tier in tiers), strict=True):
        # The lowest name is the column's own. One above it usually heads several columns.
        filled = [cell for cell in column if str(cell).strip()]
        asked_for = [cell for cell in filled if fold_name(cell) in wanted_names]
        names.append((asked_for or filled or [""])[-1])
    return Header(record=Record(row=tiers[-1].row, cells=names), sample=header.sample)


def _fill_merged_cells(
    cells_by_row: dict[int, list[Any]], merges: Sequence[Merge], names: Sequence[str]
) -> None:
    """A merged value is stored in its first cell only, but is meant for all that it covers.

    Blank rows are not among these, so a person whose cells are all two rows tall counts once.
    """
    for merge in merges:
        first_row = cells_by_row.get(merge.rows.start)
        left = merge.columns.start - 1
        if first_row is None or left >= len(names):
            continue
        others = [at for at in range(left + 1, len(names)) if at + 1 in merge.columns and names[at]]
        is_a_note = sum(cell != "" for cell in first_row) == 1
        for row in merge.rows:
            if row in cells_by_row:
                for position in [left] if is_a_note else [left, *others]:
                    cells_by_row[row][position] = first_row[left]
