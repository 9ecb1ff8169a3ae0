"""Find the row that names the columns, below any titles, and the rows that are not data."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest.files.options import how_to_set
from fairwidgets.ingest.spelling import fold_name, tidy

# How many rows with content are looked at to find the header and the separator.
SAMPLE_ROWS = 100

_FIGURE = re.compile(r"(?!(19|20)\d\d$)[-+]?[.,]?\d[\d.,\s]*%?")  # A year may name a column.


class Record(NamedTuple):
    row: int  # As an editor or a spreadsheet numbers it.
    cells: Sequence[Any]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := str(cell).strip())]

    @property
    def is_blank(self) -> bool:
        return not any(str(cell).strip(" \t\xa0\x1a") for cell in self.cells)


class Header(NamedTuple):
    record: Record
    # The first rows below it.
    sample: list[Record]

    @property
    def names(self) -> list[str]:
        """One for each column of the table. A column may have none."""
        names = [" ".join(tidy(str(cell)).split()) for cell in self.record.cells]
        width = commonest([len(record.cells) for record in self.sample or [self.record]])
        return names if any(names[width:]) else [*names, *[""] * width][:width]


def commonest(values: Sequence[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def names_found(record: Record, wanted: Collection[str]) -> int:
    return len({*map(fold_name, wanted)} & {*map(fold_name, record.filled)})


def read_header(
    records: Iterator[Record], header_row: int | None, wanted: Collection[str]
) -> Header:
    if header_row is not None:
        given = next((record for record in records if record.row >= header_row), None)
        if given is None or given.row != header_row:
            raise InputError(f"Row {header_row} is empty, so it cannot be the header.")
        return Header(given, list(islice(records, SAMPLE_ROWS)))
    if not (sample := list(islice(records, SAMPLE_ROWS))):
        raise InputError("The file is empty. It needs a row of column names, and rows below it.")
    header, fix = find_header(sample, wanted), how_to_set("header_row", sample[0].row)
    if header is None:
        raise InputError(
            f"No row looks like column names; row {sample[0].row} has "
            f"{listing(sample[0].filled, 4)}. Add a header, or point to it with {fix}."
        )
    above, body = sample[: sample.index(header)], sample[sample.index(header) + 1 :]
    if full := [each.row for each in above if len(each.filled) >= max(len(header.filled) - 1, 3)]:
        warn(
            f"Row {header.row} was taken as the header, and the rows above it ({listing(full)}) "
            f"as titles. To choose another, use {fix}."
        )
    if not wanted and _starts_with_names(body):
        fix = how_to_set("header_row", body[0].row)
        warn(f"Row {body[0].row} was read as data, but it may be the header. If so, use {fix}.")
    return Header(header, body)


def find_header(sample: Sequence[Record], wanted: Collection[str]) -> Record | None:
    """The row with most of the wanted names, or else the fullest row of words above the data."""
    best = max(sample, key=lambda record: names_found(record, wanted))
    if names_found(best, wanted) * 2 > len(wanted):
        return best
    usual = commonest([len(record.filled) for record in sample[len(sample) // 2 :]])
    candidates = []
    for position, record in enumerate(sample):
        filled = record.filled
        if _is_data(record, sample[position + 1 :]):
            if len(filled) >= usual:
                break
        elif len(filled) * 2 >= usual:
            candidates.append(record)
    return max(candidates, key=lambda r: (not _is_remark(r), len(r.filled)), default=None)


def _starts_with_names(body: Sequence[Record]) -> bool:
    """Whether the first row is all words that never come again, above rows that are plain data."""
    if len(body) < 3 or any(map(_FIGURE.fullmatch, body[0].filled)):
        return False
    is_full = len(body[0].filled) >= len(body[1].filled)
    return is_full and not _recurring(body[0], body[1:]) and _is_data(body[1], body[2:])


def _is_data(record: Record, below: Sequence[Record]) -> bool:
    filled = record.filled
    return any(map(_FIGURE.fullmatch, filled)) or _recurring(record, below) * 2 > len(filled)


def _is_remark(record: Record) -> bool:
    first = record.filled[0]
    return first.endswith(":") or (first.startswith("#") and ":" in first)


def _recurring(record: Record, below: Sequence[Record]) -> int:
    """How many of a row's words appear again in their columns, as values do and names don't."""
    again = {
        position
        for other in below
        if other.cells != record.cells
        for position, (cell, lower) in enumerate(zip(record.cells, other.cells, strict=False))
        if cell == lower and str(cell).strip()
    }
    return len(again)
