"""From a file's rows to named columns of cells, with whatever is not data set aside."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest.files.header import (
    SAMPLE_ROWS,
    Record,
    commonest,
    find_header,
    starts_with_names,
)
from fairwidgets.ingest.files.options import how_to_set
from fairwidgets.ingest.spelling import fold, tidy

_CHUNK_ROWS = 5_000
_TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totaal"}


@dataclass(frozen=True, eq=False)
class FileColumn:
    """One column. Each distinct value is held, and later interpreted, only once."""

    name: str
    values: list[Any]
    codes: Ints
    rows: Ints

    @cached_property
    def texts(self) -> list[str]:
        return [value for value in self.values if isinstance(value, str) and value]

    def emptied(self, is_unwanted: Callable[[Any], bool]) -> "FileColumn":
        cells = np.array(
            ["" if is_unwanted(value) else value for value in self.values], dtype=object
        )
        codes, values = pd.factorize(cells)
        return FileColumn(self.name, values.tolist(), codes[self.codes], self.rows)

    def cite(self, value: Any) -> str:
        row = self.rows[np.argmax(self.codes == self.values.index(value))]
        return f"row {row} has {value if isinstance(value, str) else str(value)!r}"


def read_columns(
    records: Iterator[Record], header_row: int | None, wanted: Collection[str]
) -> list[FileColumn]:
    header, sample = _split_header(records, header_row, wanted)
    width = commonest([len(record.cells) for record in sample or [header]])
    names = [" ".join(tidy(str(cell)).split()) for cell in header.cells]
    if any(names[width:]):
        width = len(names)
    row_chunks: list[list[int]] = [[]]
    chunks = [[np.empty(0, dtype=object)] for _ in range(width)]
    body = _data_rows(chain(sample, records), header, width)
    while chunk := list(islice(body, _CHUNK_ROWS)):
        row_chunks.append([record.row for record in chunk])
        block = np.array([record.cells for record in chunk], dtype=object)
        for parts, cells in zip(chunks, block.T, strict=True):
            codes, values = pd.factorize(cells)
            parts.append(values[codes])  # Repeats now share one string.
    rows = np.fromiter(chain.from_iterable(row_chunks), dtype=np.intp)

    columns = []
    for position, parts in enumerate(chunks):
        name = names[position] if position < len(names) else ""
        column = _distinct(name or f"column {position + 1}", np.concatenate(parts), rows)
        content = next((value for value in column.values if value != ""), None)
        if position >= len(names) and content is not None:
            raise InputError(
                f"The header in row {header.row} names {len(names)} columns, but "
                f"{column.cite(content)} beyond them. Name every column, and put quotes around "
                "values that contain the separator."
            )
        if name or content is not None:
            columns.append(column)
    return columns


def _distinct(name: str, cells: Any, rows: Ints) -> FileColumn:
    codes, values = pd.factorize(cells)
    tidied = [tidy(value) if isinstance(value, str) else value for value in values]
    if tidied != values.tolist():
        merged, values = pd.factorize(np.array(tidied, dtype=object))
        codes = merged[codes]
    return FileColumn(name, values.tolist(), codes, rows)


def _split_header(
    records: Iterator[Record], header_row: int | None, wanted: Collection[str]
) -> tuple[Record, list[Record]]:
    """The header, and the first rows below it."""
    if header_row is not None:
        given = next((record for record in records if record.row >= header_row), None)
        if given is None or given.row != header_row:
            raise InputError(f"Row {header_row} is empty, so it cannot be the header.")
        return given, list(islice(records, SAMPLE_ROWS))
    sample = list(islice(records, SAMPLE_ROWS))
    if not sample:
        raise InputError("The file is empty. It needs a row of column names, and rows below it.")
    header = find_header(sample, wanted)
    fix = how_to_set("header_row", sample[0].row)
    if header is None:
        raise InputError(
            f"No row looks like column names; row {sample[0].row} has "
            f"{listing(sample[0].filled, 4)}. Add a header, or point to it with {fix}."
        )
    position = sample.index(header)
    full = [r.row for r in sample[:position] if len(r.filled) >= max(len(header.filled) - 1, 3)]
    if full:
        warn(
            f"Row {header.row} was taken as the header, and the rows above it ({listing(full)}) "
            f"as titles. To choose another, use {fix}."
        )
    body = sample[position + 1 :]
    if not wanted and starts_with_names(body):
        warn(
            f"Row {body[0].row} was read as data, but it may be the header. If so, use "
            f"{how_to_set('header_row', body[0].row)}."
        )
    return header, body


def _data_rows(records: Iterator[Record], header: Record, width: int) -> Iterator[Record]:
    first, rest = fold(header.cells[0]), header.cells[1:]
    repeats: list[int] = []
    totals: list[int] = []
    held: Record | None = None  # A totals row, until it is known whether it is the last.
    for record in records:
        if held is not None:
            yield _whole(held, width)
            held = None
        if record.cells[1:] == rest and fold(record.cells[0]) == first:
            repeats.append(record.row)
        elif _is_total(record.cells):
            held = record
            totals.append(record.row)
        else:
            yield _whole(record, width)
    if repeats:
        warn(f"Rows that repeat the header ({listing(repeats)}) were left out.")
    if held is not None and len(totals) == 1:
        warn(f"Row {held.row} was left out: it starts with {held.filled[0]!r}, as totals do.")
    elif totals:
        warn(f"Rows that look like totals ({listing(totals)}) were read as data. Check them.")
        if held is not None:
            yield _whole(held, width)


def _is_total(cells: Sequence[Any]) -> bool:
    first = cells[0] or next(filter(None, cells), "")
    return isinstance(first, str) and first.strip(" :").lower() in _TOTALS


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
