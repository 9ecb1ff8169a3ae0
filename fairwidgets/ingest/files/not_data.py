"""Rows below the header that are not data: blank ones, the header again, and totals."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fairwidgets.core.errors import listing
from fairwidgets.ingest.files.header import Header, Record
from fairwidgets.ingest.files.messages import refusal, warn
from fairwidgets.ingest.spelling import fold

# The words that a row of totals starts with.
TOTAL_WORDS = ("total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totaal")
# A cell in a row of units, such as "(years)", "[USD]", or a dash for a column that has none.
_UNIT = re.compile(r"[-–—]+|\(.*\)|\[.*\]")


class OddRows(NamedTuple):
    left_out: set[int]
    # Kept, since "Total" can be a value in the data too.
    like_totals: list[int]


def odd_rows(records: Iterable[Record], header: Header, last_other_row: int = 0) -> OddRows:
    """The numbers of those records that are not data. The rest must have a cell for each column.

    A caller that passes only some of the rows gives the number of the last of the others as
    `last_other_row`.
    """
    _warn_of_units(header)
    width = len(header.names)
    blank_rows, repeated_headers, totals = [], [], []
    last_data_row = last_other_row
    for record in records:
        if record.is_blank:
            blank_rows.append(record.row)
        elif _repeats(record, header.record):
            repeated_headers.append(record.row)
        elif _starts_like_totals(record):
            totals.append(record)
        else:
            _check_width(record, width)
            last_data_row = max(last_data_row, record.row)

    left_out = {*blank_rows, *repeated_headers}
    if repeated_headers:
        warn(f"Rows that repeat the header ({listing(repeated_headers)}) were left out.")
    # Only a single row of totals at the very end is dropped.
    if len(totals) == 1 and totals[0].row > last_data_row:
        [total] = totals
        warn(f"Row {total.row} was left out: it starts with {total.filled[0]!r}, as totals do.")
        left_out.add(total.row)
        return OddRows(left_out, like_totals=[])
    for record in totals:
        _check_width(record, width)
    return OddRows(left_out, like_totals=[record.row for record in totals])


def _warn_of_units(header: Header) -> None:
    below = [record for record in header.sample if record.row > header.record.row]
    are_units = [all(map(_UNIT.fullmatch, record.filled)) for record in below[:2]]
    if are_units == [True, False]:
        warn(
            f"Row {below[0].row} ({listing(below[0].filled, 3)}) was read as data. If it only "
            "gives the columns' units, delete it."
        )


def _repeats(record: Record, header: Record) -> bool:
    """The first cell is compared loosely: where files were joined, it has a byte-order mark."""
    return record.cells[1:] == header.cells[1:] and fold(record.cells[0]) == fold(header.cells[0])


def _starts_like_totals(record: Record) -> bool:
    first_value = next(filter(None, record.cells), "")
    return isinstance(first_value, str) and first_value.strip(" :").lower() in TOTAL_WORDS


def _check_width(record: Record, width: int) -> None:
    if len(record.cells) == width:
        return
    if len(record.cells) > width:
        fix = "Put quotes around values that contain the separator."
    else:
        fix = "Complete the row, or delete it if it is a note."
    values = "1 value" if len(record.cells) == 1 else f"{len(record.cells)} values"
    raise refusal(
        f"Row {record.row} has {values} ({listing(record.cells, 4)}) where "
        f"the table has {width} columns, so they cannot be placed safely. {fix}"
    )
