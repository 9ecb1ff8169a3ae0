"""Find the row that names the columns, below any titles.

If the caller expects certain names, the header is the row that has them. Otherwise it is told from
the data by two signs: names are not numbers, and they do not come again further down their column.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from fairwidgets.core.errors import Remedy, listing
from fairwidgets.ingest.files.messages import how_to_set, refusal, warn
from fairwidgets.ingest.spelling import fold_name, tidy

# How many rows with content are looked at to find the header and the separator.
SAMPLE_ROWS = 100

# A number, but not a year from 1900 to 2099, since a year may name a column.
_NUMBER = re.compile(r"(?!(19|20)\d\d$)[-+]?[.,]?\d[\d.,\s]*%?")
# Space, tab, no-break space, and the mark with which DOS ends a file.
_BLANKS = " \t\xa0\x1a"
# A row with fewer filled cells than this, such as "Year | 2024", passes for a title in silence.
_FEWEST_CELLS_UNLIKE_A_TITLE = 3


class Record(NamedTuple):
    """One row of a file."""

    row: int  # As an editor or a spreadsheet numbers it.
    cells: Sequence[Any]

    @property
    def filled(self) -> list[str]:
        """The text of the cells that have any."""
        return [text for cell in self.cells if (text := str(cell).strip())]

    @property
    def is_blank(self) -> bool:
        return not any(str(cell).strip(_BLANKS) for cell in self.cells)


class Header(NamedTuple):
    record: Record
    sample: list[Record]  # The first rows below it.

    @property
    def names(self) -> list[str]:
        """One for each column of the table, and "" for a column that has none.

        Trailing separators can make the header longer or shorter than the rows. So the rows decide
        how wide the table is, unless that would cut off a name.
        """
        names = [" ".join(tidy(str(cell)).split()) for cell in self.record.cells]
        width = commonest([len(record.cells) for record in self.sample or [self.record]])
        if len(names) < width:
            return names + [""] * (width - len(names))
        has_names_beyond_the_rows = any(names[width:])
        return names if has_names_beyond_the_rows else names[:width]


def commonest(values: Sequence[int]) -> int:
    """The mode. A tie goes to the greater value."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def names_found(record: Record, wanted: Collection[str]) -> int:
    """How many of the wanted names a row has, whatever their case and spacing."""
    if not wanted:
        return 0
    wanted_names = {fold_name(name) for name in wanted}
    return len(wanted_names & {fold_name(text) for text in record.filled})


def read_header(
    records: Iterator[Record], header_row: int | None, wanted: Collection[str]
) -> Header:
    """The header among a file's non-blank rows: the one at `header_row`, or else the likeliest."""
    if header_row is not None:
        return _header_at(header_row, records)
    sample = list(islice(records, SAMPLE_ROWS))
    if not sample:
        raise refusal("The file is empty. It needs a row of column names, and rows below it.")
    header = find_header(sample, wanted)
    if header is None:
        first = sample[0]
        raise refusal(
            f"No row looks like column names; row {first.row} has {listing(first.filled, 4)}. "
            f"Add a header, or point to it with {how_to_set('header_row', first.row)}.",
            remedies=_as_header(first),
        )
    position = sample.index(header)
    above, below = sample[:position], sample[position + 1 :]
    _warn_of_full_rows_above(header, above)
    if not wanted and _starts_with_names(below):
        fix = how_to_set("header_row", below[0].row)
        warn(
            f"Row {below[0].row} was read as data, but it may be the header. If so, use {fix}.",
            remedies=_as_header(header, below[0]),
        )
    return Header(record=header, sample=below)


def _header_at(row: int, records: Iterator[Record]) -> Header:
    header = next((record for record in records if record.row >= row), None)
    if header is None or header.row != row:
        raise refusal(f"Row {row} is empty, so it cannot be the header.")
    return Header(record=header, sample=list(islice(records, SAMPLE_ROWS)))


def _warn_of_full_rows_above(header: Record, above: Sequence[Record]) -> None:
    """A skipped row that is about as full as the header may have been the real one, or data."""
    nearly_as_full = max(len(header.filled) - 1, _FEWEST_CELLS_UNLIKE_A_TITLE)
    full = [record for record in above if len(record.filled) >= nearly_as_full]
    if full:
        warn(
            f"Row {header.row} was taken as the header, and the rows above it "
            f"({listing(record.row for record in full)}) as titles. "
            f"To choose another, use {how_to_set('header_row', full[0].row)}.",
            remedies=_as_header(header, full[0]),
        )


def _as_header(*records: Record) -> list[Remedy]:
    return [
        Remedy(
            f"Take the names from row {record.row}: {listing(record.filled, 3)}",
            {"header_row": record.row},
        )
        for record in records
    ]


def find_header(sample: Sequence[Record], wanted: Collection[str]) -> Record | None:
    """The row with most of the wanted names, or else the fullest row of words above the data."""
    best_match = max(sample, key=lambda record: names_found(record, wanted))
    if names_found(best_match, wanted) > len(wanted) / 2:
        return best_match

    second_half = sample[len(sample) // 2 :]  # The first half may hold titles.
    usually_filled = commonest([len(record.filled) for record in second_half])
    candidates = []
    for position, record in enumerate(sample):
        filled = len(record.filled)
        if _is_data(record, below=sample[position + 1 :]):
            # A full row of data ends the search. A shorter one may be a title with a number in it.
            if filled >= usually_filled:
                break
        elif filled >= usually_filled / 2:
            candidates.append(record)
    without_remarks = [record for record in candidates if not _is_remark(record)]
    return max(without_remarks or candidates, key=lambda record: len(record.filled), default=None)


def _starts_with_names(body: Sequence[Record]) -> bool:
    """Whether the first row is all words that never come again, above rows that are plain data."""
    if len(body) < 3:
        return False
    first, second = body[:2]
    return (
        not has_a_number(first)
        and len(first.filled) >= len(second.filled)
        and _recurring_cells(first, below=body[1:]) == 0
        and _is_data(second, below=body[2:])
    )


def _is_data(record: Record, below: Sequence[Record]) -> bool:
    """Whether a row has a number, or most of its values come again below it."""
    return has_a_number(record) or _recurring_cells(record, below) > len(record.filled) / 2


def has_a_number(record: Record) -> bool:
    return any(_NUMBER.fullmatch(text) for text in record.filled)


def _is_remark(record: Record) -> bool:
    """Whether a row starts like "Source:" or "# Exported: today"."""
    first = record.filled[0]
    return first.endswith(":") or (first.startswith("#") and ":" in first)


def _recurring_cells(record: Record, below: Sequence[Record]) -> int:
    """How many of a row's cells appear again in their columns, as values do and names don't."""
    recurring_columns = set()
    for other in below:
        if other.cells == record.cells:
            continue  # An exact copy may be a header that is repeated on every page.
        for column, (cell, other_cell) in enumerate(zip(record.cells, other.cells, strict=False)):
            if cell == other_cell and str(cell).strip():
                recurring_columns.add(column)
    return len(recurring_columns)
