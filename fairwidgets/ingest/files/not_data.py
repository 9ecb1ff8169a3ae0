"""Rows below the header that are not data."""

from collections.abc import Iterable

from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest.files.header import Header, Record
from fairwidgets.ingest.spelling import fold

TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totaal")


def rows_to_leave_out(
    records: Iterable[Record], header: Header, last_other_row: int = 0
) -> set[int]:
    """Which of some rows are blank, the header again, or totals. Any other must be whole."""
    (first, *rest), width = header.record.cells, len(header.names)
    blank, repeats, totals, last = set(), [], [], last_other_row
    for record in records:
        start = next(filter(None, record.cells), "")
        if record.is_blank:
            blank.add(record.row)
        elif record.cells[1:] == rest and fold(record.cells[0]) == fold(first):
            repeats.append(record.row)
        elif isinstance(start, str) and start.strip(" :").lower() in TOTALS:
            totals.append(record)
        else:
            last = max(last, _whole(record, width).row)
    if repeats:
        warn(f"Rows that repeat the header ({listing(repeats)}) were left out.")
    if len(totals) == 1 and totals[0].row > last:
        [total] = totals
        warn(f"Row {total.row} was left out: it starts with {total.filled[0]!r}, as totals do.")
        return {*blank, *repeats, total.row}
    if rows := [_whole(record, width).row for record in totals]:
        warn(f"Rows that look like totals ({listing(rows)}) were read as data. Check them.")
    return {*blank, *repeats}


def _whole(record: Record, width: int) -> Record:
    if len(record.cells) != width:
        fix = (
            "Put quotes around values that contain the separator."
            if len(record.cells) > width
            else "Complete the row, or delete it if it is a note."
        )
        raise InputError(
            f"Row {record.row} has {len(record.cells)} values ({listing(record.cells, 4)}) where "
            f"the table has {width} columns, so they cannot be placed safely. {fix}"
        )
    return record
