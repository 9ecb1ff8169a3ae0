"""Two ways to read a text file's lines: a quick scan of them all, and an exact parse of a few."""

import csv
import io
import re
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Ints
from fairwidgets.ingest.files.header import Record
from fairwidgets.ingest.files.messages import refusal

QUOTING_ADVICE = "Close every quote, and double any that is inside a value."

# The scan takes about this much at a time, so that its working copies stay small.
_BLOCK_BYTES = 1_000_000
# `csv` refuses a value of over 128 KB unless it is told otherwise. Every platform accepts this.
_LONGEST_VALUE = 2**31 - 1
_LIMIT_LOCK = threading.Lock()


class Lines(NamedTuple):
    """One entry for each line. A file that ends in a line break has an empty line after it."""

    starts: Ints  # The line's first byte.
    widths: Ints  # How many values it has, or 0 if it leaves a quote open.


def scan_lines(content: bytes, separator: str) -> Lines:
    """Measure every line without parsing any, with no loop in Python over the lines."""
    starts, widths = [], []
    for block_start, block in _blocks(content):
        line_ends = _positions(block, "\n")
        line_starts = np.append(0, line_ends[:-1] + 1)
        starts.append(block_start + line_starts)
        widths.append(_widths(block, separator))
    return Lines(starts=np.concatenate(starts), widths=np.concatenate(widths))


def _blocks(content: bytes) -> Iterator[tuple[int, bytes]]:
    """The content in runs of whole lines, each with its first byte. All end in a line break."""
    start = 0
    while (line_break := content.find(b"\n", start + _BLOCK_BYTES)) != -1:
        yield start, content[start : line_break + 1]
        start = line_break + 1
    yield start, content[start:] + b"\n"


def _widths(block: bytes, separator: str) -> Ints:
    """How many values each line has, or 0 for a line that leaves a quote open."""
    # Keep only the separators, quotes and line breaks. The line `a,"b,c",d` becomes `,",",`.
    other_bytes = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
    outline = block.translate(None, delete=other_bytes)
    if b'"' in outline:
        # Drop each pair of quotes with the separators inside it, which leaves `,,`. Most pairs are
        # empty by now, and `replace` is much faster at those than a regular expression.
        outline = outline.replace(b'""', b"")
        outline = re.sub(rb'"[^"\n]*"', b"", outline)
    # Each value is followed by one separator or one line break, so a line's length is its width.
    line_ends = _positions(outline, "\n")
    widths = np.diff(line_ends, prepend=-1)
    lines_with_an_open_quote = line_ends.searchsorted(_positions(outline, '"'))
    widths[lines_with_an_open_quote] = 0
    return widths


def leading_zeros(content: bytes, separator: str) -> Ints:
    """The first byte of each value that is a code such as 02134."""
    found = [np.array([], dtype=np.intp)]
    for block_start, block in _blocks(content):
        text = np.frombuffer(b"\n" + block, np.uint8)
        is_digit = (text >= ord("0")) & (text <= ord("9"))
        # Spaces, line breaks and the quote all come no later than the quote in ASCII.
        is_edge = (text <= ord('"')) | (text == ord(separator))
        starts = np.flatnonzero(is_edge[:-2] & (text[1:-1] == ord("0")) & is_digit[2:])
        # A date such as 01/02/2024 starts so too, but is not digits up to the next edge.
        if len(starts):
            not_digits = np.flatnonzero(~is_digit)
            ends = not_digits[not_digits.searchsorted(starts + 1)]
            found.append(block_start + starts[is_edge[ends]])
    return np.concatenate(found)


def _positions(text: bytes, character: str) -> Ints:
    return np.flatnonzero(np.frombuffer(text, np.uint8) == ord(character))


def parse_records(
    file: io.BytesIO, separator: str, first_row: int = 1, strict: bool = True
) -> Iterator[Record]:
    """The rows from the file's present position onwards, numbered from `first_row`.

    Nothing is read ahead, so after each row `file.tell()` is where that row ends. With `strict`,
    a quote that is not closed where its value ends is an error.
    """
    lines = (line.decode(errors="ignore") for line in file)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    row = first_row
    try:
        while (cells := _next_row(reader)) is not None:
            yield Record(row, cells)
            row = first_row + reader.line_num
    except csv.Error as error:
        raise refusal(
            f'Row {row} has a quote (") that is not closed where its value ends ({error}). '
            f"{QUOTING_ADVICE}"
        ) from None


def _next_row(reader: Iterator[list[str]]) -> list[str] | None:
    """The limit on a value's length holds for the whole process, so it is put back at once."""
    with _LIMIT_LOCK:
        usual_limit = csv.field_size_limit(_LONGEST_VALUE)
        try:
            return next(reader, None)
        finally:
            csv.field_size_limit(usual_limit)
