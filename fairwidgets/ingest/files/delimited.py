"""A CSV or TSV file. pandas reads it, once the few lines that it would misplace are settled."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, cast

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest.files import header
from fairwidgets.ingest.files.columns import NO_HINTS, Hints
from fairwidgets.ingest.files.header import SAMPLE_ROWS, Header, Record
from fairwidgets.ingest.files.options import Options, how_to_set

# A tie goes to the first: commas often stand inside values, and tabs hardly ever.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(rb'"?sep=([^"\r\n])"?(?=[\r\n])', re.IGNORECASE)
_NAMES_FROM_R = re.compile(rb'"[^"\n]*"( "[^"\n]*")+\r?\n')
_QUOTES = "Close every quote, and double any that is inside a value."
_BLOCK_BYTES, _LONGEST_VALUE = 1_000_000, 2**31 - 1
# Before pandas 3.1, the usual converter can miss the last digit, and move a score off its cutoff.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION: dict[str, Any] = {} if _IS_EXACT else {"float_precision": "round_trip"}


class Delimited:
    def __init__(self, content: bytes, options: Options, wanted: Collection[str]) -> None:
        csv.field_size_limit(_LONGEST_VALUE)
        content, separator = _as_utf8(content, options.encoding), options.separator
        if hint := _EXCEL_HINT.match(content):
            content, separator = content[hint.end() :], separator or hint[1].decode()
        if separator is None and _NAMES_FROM_R.match(content):
            separator = " "
        elif separator is None:
            separator = max(
                _SEPARATORS, key=lambda mark: _fit(content[:_BLOCK_BYTES], mark, wanted)
            )
        elif not separator.isascii():  # pandas takes only one byte.
            content, separator = content.replace(separator.encode(), b"\x1f"), "\x1f"
        self.separator: str | None = separator
        self._content, self._mark, lines = content, separator, io.BytesIO(content)
        filled = (record for record in _records(lines, separator) if not record.is_blank)
        self.header = _with_row_names(
            header.read_header(filled, options.header_row, wanted), content, separator
        )
        self._settle_rows()

    @cached_property
    def has_leading_zeros(self) -> bool:
        edge = re.escape(self._mark) + r'\s"'
        return bool(re.search(f"0(?<=[{edge}]0)[0-9]+(?![^{edge}])".encode(), self._content))

    def cells(
        self, positions: Collection[int], hints: Hints = NO_HINTS
    ) -> "dict[int, pd.Series[Any]]":
        if not len(self.rows) or not positions:
            return {at: pd.Series([], dtype=object) for at in positions}
        body = io.BytesIO(self._content)
        body.seek(self._start)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # The caller checks the types.
            table: Any = pd.read_csv(
                body,
                sep=self._mark,
                header=None,
                usecols=list(positions),
                dtype={
                    at: "category" if at in hints.categories else object
                    for at in positions
                    if at not in hints.numbers
                },
                na_values=cast(Any, hints.numbers),
                keep_default_na=False,
                skipinitialspace=True,
                decimal=hints.decimal,
                nrows=hints.most_rows,
                **_PRECISION,
            )
        if len(table) != len(self.rows[: hints.most_rows]):
            raise InputError(f"The file's rows cannot be told apart safely. {_QUOTES}")
        return {at: table[at] for at in positions}

    def _settle_rows(self) -> None:
        """pandas pads a short row in silence, and knows no row's number."""
        content, mark = self._content, self._mark
        starts, widths = _lines(content, mark)
        is_doubtful = widths != len(self.header.names)
        is_doubtful[
            starts.searchsorted([found.start() + 1 for found in self._not_data().finditer(content)])
        ] = True
        is_doubtful[: self.header.record.row] = False
        is_doubtful[self.header.record.row - 1] = True
        is_row = np.arange(len(starts)) >= self.header.record.row
        lines, ends = io.BytesIO(content), {}

        def doubtful() -> Iterator[Record]:
            for line in map(int, np.flatnonzero(is_doubtful)):
                if starts[line] >= lines.tell():  # Otherwise it lay inside a quoted value.
                    lines.seek(starts[line])
                    record = next(_records(lines, mark, line + 1), Record(line + 1, []))
                    ends[line] = lines.tell()
                    if spanned := content.count(b"\n", starts[line], max(ends[line] - 1, 0)):
                        is_row[line + 1 : line + 1 + spanned] = False
                        _doubt_quotes(record, mark)
                    yield record

        _, *records = doubtful()
        last_plain = np.flatnonzero(is_row & ~is_doubtful)[-1:].sum() + 1
        gone = [row - 1 for row in sorted(header.not_data(records, self.header, int(last_plain)))]
        is_row[gone] = False
        self.rows, self._start = np.flatnonzero(is_row) + 1, ends[self.header.record.row - 1]
        if cuts := [(starts[line], ends[line]) for line in gone if ends[line] > starts[line]]:
            edges, whole = [self._start, *np.ravel(cuts), len(content)], memoryview(content)
            self._content = b"".join(
                whole[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)
            )
            self._start = 0

    def _not_data(self) -> re.Pattern[bytes]:
        """The start of a line that may be blank, the header again, or totals."""
        words = "|".join(map(re.escape, [*header.TOTALS, self.header.record.filled[0]]))
        mark = re.escape(self._mark)
        spaces = f'{mark} \t"\r\x1a\xa0\ufeff'
        pattern = f'\n(?![0-9])[{spaces}]*+(?:$|(?:{words})[ .:"\r]*(?:{mark}|$))'
        return re.compile(pattern.encode(), re.IGNORECASE | re.MULTILINE)


def _as_utf8(content: bytes, encoding: str | None) -> bytes:
    from bs4 import UnicodeDammit

    option = how_to_set("encoding", "cp1251")
    fix = f"Save it as UTF-8, or name its encoding with {option}."
    if encoding is not None:
        try:
            content = content.decode(encoding).encode()
        except (LookupError, UnicodeError) as error:
            raise InputError(f"The file cannot be read as {encoding}: {error}. {fix}") from None
    elif content.removeprefix(codecs.BOM_UTF8):
        found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        if (
            not re.match("utf|windows-1252", found.original_encoding or "")
            or found.contains_replacement_characters
        ):
            raise InputError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {fix}")
        if found.original_encoding == "windows-1252":
            warn(f"The file was read as Windows-1252. If that is wrong, use {option}.")
        if found.original_encoding != "utf-8":
            content = (found.unicode_markup or "").encode()
    if content.count(0, 0, 1000) * 4 > min(len(content), 1000):
        raise InputError(f"The file is not text, or is UTF-16 with no byte-order mark. {fix}")
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    return re.sub(rb"\r(?!\n)", b"\n", content) if b"\r" in content else content


def _lines(content: bytes, separator: str) -> tuple[Ints, Ints]:
    """Where each line starts, and how many values it has. One with an open quote gets 0."""
    unmarked = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
    starts, counts, at = [], [], 0
    while at <= len(content):
        end = content.find(b"\n", at + _BLOCK_BYTES) + 1 or len(content) + 1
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


def _records(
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
            f"{_QUOTES}"
        ) from None


def _doubt_quotes(record: Record, separator: str) -> None:
    """Two stray quotes make valid CSV, in which the rows between them are one value."""
    least = max(len(record.cells) - 1, 1)
    if any("\n" in cell and cell.count(separator) >= least for cell in record.cells):
        warn(
            f"A quoted value in row {record.row} runs over several lines that look like rows. "
            "They were read as one value; if they are rows, remove the stray quotes."
        )


def _with_row_names(found: Header, content: bytes, separator: str) -> Header:
    """R starts each row with a name, a number or in quotes, and gives that column no header."""
    (row, names), rows = found.record, [record.cells for record in found.sample]
    is_short = bool(rows) and all(len(cells) == len(names) + 1 for cells in rows)
    if not is_short or separator not in " \t" or not any(cells[-1] for cells in rows):
        return found
    firsts = {cells[0] for cells in rows}
    are_names = content.startswith(b'"') or all(first.isdigit() for first in firsts)
    return (
        Header(Record(row, ["", *names]), found.sample)
        if are_names and len(firsts) == len(rows)
        else found
    )


def _fit(start: bytes, separator: str, wanted: Collection[str]) -> tuple[int, bool, float]:
    """How well a separator turns the text into a table. Greater is better."""
    sample: list[Record] = []
    with suppress(InputError):  # The full reading reports it.
        records = _records(io.BytesIO(start), separator, strict=False)
        sample.extend(islice((record for record in records if not record.is_blank), SAMPLE_ROWS))
    widths = [len(record.cells) for record in sample]
    if max(widths, default=0) < 2:
        return 0, False, 0.1 if separator == "," else 0
    width, names = header.commonest(widths[len(widths) // 2 :]), header.find_header(sample, wanted)
    found = 0 if names is None else header.names_found(names, wanted)
    is_headed = names is not None and len(names.cells) >= width > 1
    return found, is_headed, widths.count(width) / len(widths) if width > 1 else 0
