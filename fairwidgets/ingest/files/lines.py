"""Two ways to read the lines of a text file."""

import csv
import io
import re
from collections.abc import Iterator

import numpy as np

from fairwidgets.core.arrays import Ints
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.files.header import Record

QUOTING_ADVICE = "Close every quote, and double any that is inside a value."
BLOCK_BYTES = 1_000_000


def scan_lines(content: bytes, separator: str) -> tuple[Ints, Ints]:
    """Where each line starts, and how many values it has. One with an open quote gets 0."""
    unmarked = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
    starts, counts, at = [], [], 0
    while at <= len(content):
        end = content.find(b"\n", at + BLOCK_BYTES) + 1 or len(content) + 1
        block = content[at:end] + b"\n" * (end > len(content))
        starts.append(at + np.append(0, _places(block, "\n")[:-1] + 1))
        marks = block.translate(None, unmarked)
        marks = re.sub(rb'"[^"\n]*"', b"", marks.replace(b'""', b"")) if b'"' in marks else marks
        counts.append(np.diff(ends := _places(marks, "\n"), prepend=-1))
        counts[-1][ends.searchsorted(_places(marks, '"'))] = 0
        at = end
    return np.concatenate(starts), np.concatenate(counts)


def _places(block: bytes, sign: str) -> Ints:
    return np.flatnonzero(np.frombuffer(block, np.uint8) == ord(sign))


def parse_records(
    lines: io.BytesIO, separator: str, first: int = 1, strict: bool = True
) -> Iterator[Record]:
    texts = (line.decode(errors="ignore") for line in lines)
    reader, row = (
        csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=strict),
        first,
    )
    try:
        for cells in reader:
            yield Record(row, cells)
            row = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f'Row {row} has a quote (") that is not closed where its value ends ({error}). '
            f"{QUOTING_ADVICE}"
        ) from None
