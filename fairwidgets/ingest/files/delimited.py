"""A CSV or TSV file. pandas reads it, once the few lines that it would misplace are settled."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest.files import header
from fairwidgets.ingest.files.columns import NO_HINTS, Hints
from fairwidgets.ingest.files.decoding import as_utf8
from fairwidgets.ingest.files.dialect import separator_fit, with_r_row_names
from fairwidgets.ingest.files.header import Record
from fairwidgets.ingest.files.lines import BLOCK_BYTES, QUOTING_ADVICE, parse_records, scan_lines
from fairwidgets.ingest.files.not_data import TOTALS, rows_to_leave_out
from fairwidgets.ingest.files.options import Options

# A tie goes to the first: commas often stand inside values, and tabs hardly ever.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(rb'"?sep=([^"\r\n])"?(?=[\r\n])', re.IGNORECASE)
_NAMES_FROM_R = re.compile(rb'"[^"\n]*"( "[^"\n]*")+\r?\n')
_LONGEST_VALUE = 2**31 - 1
# Before pandas 3.1, the usual converter can miss the last digit, and move a score off its cutoff.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION: dict[str, Any] = {} if _IS_EXACT else {"float_precision": "round_trip"}


class Delimited:
    def __init__(self, content: bytes, options: Options, wanted: Collection[str]) -> None:
        csv.field_size_limit(_LONGEST_VALUE)
        content, separator = as_utf8(content, options.encoding), options.separator
        if hint := _EXCEL_HINT.match(content):
            content, separator = content[hint.end() :], separator or hint[1].decode()
        if separator is None and _NAMES_FROM_R.match(content):
            separator = " "
        elif separator is None:
            separator = max(
                _SEPARATORS, key=lambda mark: separator_fit(content[:BLOCK_BYTES], mark, wanted)
            )
        elif not separator.isascii():  # pandas takes only one byte.
            content, separator = content.replace(separator.encode(), b"\x1f"), "\x1f"
        self.separator: str | None = separator
        self._content, self._mark, lines = content, separator, io.BytesIO(content)
        filled = (record for record in parse_records(lines, separator) if not record.is_blank)
        self.header = with_r_row_names(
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
            raise InputError(f"The file's rows cannot be told apart safely. {QUOTING_ADVICE}")
        return {at: table[at] for at in positions}

    def _settle_rows(self) -> None:
        """pandas pads a short row in silence, and knows no row's number."""
        content, mark = self._content, self._mark
        starts, widths = scan_lines(content, mark)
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
                    record = next(parse_records(lines, mark, line + 1), Record(line + 1, []))
                    ends[line] = lines.tell()
                    if spanned := content.count(b"\n", starts[line], max(ends[line] - 1, 0)):
                        is_row[line + 1 : line + 1 + spanned] = False
                        _doubt_quotes(record, mark)
                    yield record

        _, *records = doubtful()
        last_plain = np.flatnonzero(is_row & ~is_doubtful)[-1:].sum() + 1
        gone = [row - 1 for row in sorted(rows_to_leave_out(records, self.header, int(last_plain)))]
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
        words = "|".join(map(re.escape, [*TOTALS, self.header.record.filled[0]]))
        mark = re.escape(self._mark)
        spaces = f'{mark} \t"\r\x1a\xa0\ufeff'
        pattern = f'\n(?![0-9])[{spaces}]*+(?:$|(?:{words})[ .:"\r]*(?:{mark}|$))'
        return re.compile(pattern.encode(), re.IGNORECASE | re.MULTILINE)


def _doubt_quotes(record: Record, separator: str) -> None:
    """Two stray quotes make valid CSV, in which the rows between them are one value."""
    least = max(len(record.cells) - 1, 1)
    if any("\n" in cell and cell.count(separator) >= least for cell in record.cells):
        warn(
            f"A quoted value in row {record.row} runs over several lines that look like rows. "
            "They were read as one value; if they are rows, remove the stray quotes."
        )
