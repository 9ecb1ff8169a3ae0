"""A CSV or TSV file: which of its lines are rows of data, and the cells in those rows.

pandas reads such a file fast, but cannot be left to do it alone. It pads a row that is too short
without a word, takes a row of totals for a person, and cannot say which row of the file a value
came from. Python's `csv` module lets us see all that, but is too slow for a million rows. So the
work is shared:

1. A quick scan counts the values on every line. A line with one value for each column, which does
   not begin like a blank row, the header or a row of totals, is *plain*: it is taken to be data.
2. The other lines, usually few, are *suspect*, and `csv` parses them one by one. Each turns out to
   be data after all, or is left out, or stops the reading with a message that names its row.
3. pandas is given the text of the rows that remain, and reads the columns that are asked for.

A *line* ends at a line break. A *row* is one line, or several if a quoted value holds line breaks.
Lines are indexed from 0. A row has the number that an editor shows beside its first line, counted
from 1, so the row that starts on line `i` is row `i + 1`.
"""

import io
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Ints
from fairwidgets.ingest.files.decoding import as_utf8
from fairwidgets.ingest.files.dialect import settle_separator, with_r_row_names
from fairwidgets.ingest.files.header import Header, Record, read_header
from fairwidgets.ingest.files.lines import (
    QUOTING_ADVICE,
    Lines,
    leading_zeros,
    parse_records,
    scan_lines,
)
from fairwidgets.ingest.files.messages import refusal, warn
from fairwidgets.ingest.files.not_data import TOTAL_WORDS, odd_rows
from fairwidgets.ingest.files.options import Options

# Before pandas 3.1, its usual way of reading a decimal can get the last digit wrong, which would
# move a score that equals the cutoff to one side of it. Those versions get the slower, exact way.
_PANDAS_VERSION = tuple(int(part) for part in pd.__version__.split(".")[:2])
_EXACT_DECIMALS: dict[str, Any] = (
    {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}
)


class Hints(NamedTuple):
    """What lets pandas read faster. Columns are given by their positions."""

    # The columns to read as numbers if it can, each with the words that mean no value.
    numbers: Mapping[int, list[str]] = {}
    decimal: str = "."
    # Columns of a few words that repeat.
    categories: Collection[int] = ()
    # Stop after this many rows.
    most_rows: int | None = None


_NO_HINTS = Hints()


class Delimited:
    """A text file whose header and rows have been found. Its columns are read when asked for."""

    def __init__(self, content: bytes, options: Options, wanted: Collection[str]) -> None:
        """`wanted` has the column names that the caller expects. They help to find the header."""
        content = as_utf8(content, options.encoding)
        # Excel may name the separator in a first line, "sep=;". That line comes back blank.
        content, self.separator = settle_separator(content, options.separator, wanted)

        records = parse_records(io.BytesIO(content), self.separator)
        filled_records = (record for record in records if not record.is_blank)
        header = read_header(filled_records, options.header_row, wanted)
        # R writes each row's name first, and gives that column no name in the header.
        self.header = with_r_row_names(header, content, self.separator)

        self._data = _find_data(content, self.separator, self.header)
        self.row_numbers = self._data.row_numbers
        self.rows_like_totals = self._data.rows_like_totals
        self.uncalculated: dict[int, str] = {}

    def columns_with_codes(self, hints: Hints) -> set[int]:
        """Those of `hints.numbers` with a code such as 02134, which pandas takes for 2134."""
        zeros = leading_zeros(self._data.text, self.separator)
        if len(zeros) == 0:
            return set()
        # With a letter in place of each such zero, those columns no longer come out as numbers.
        text = np.frombuffer(self._data.text, np.uint8).copy()
        text[zeros] = ord("O")
        table = self._read_with_pandas(text.tobytes(), hints.numbers, hints)
        return {position for position in hints.numbers if table[position].dtype.kind not in "if"}

    def cells(
        self, positions: Collection[int], hints: Hints = _NO_HINTS
    ) -> "dict[int, pd.Series[Any]]":
        """The columns at these positions, each with one cell for each of `self.row_numbers`.

        A cell is the text that was written. For speed, `hints` can ask for some columns as numbers
        or as categories, or for the first rows only.
        """
        if len(self.row_numbers) == 0 or not positions:
            return {position: pd.Series([], dtype=object) for position in positions}
        try:
            table = self._read_with_pandas(self._data.text, positions, hints)
        except ValueError as error:
            raise refusal(f"The file's rows cannot be read ({error}). {QUOTING_ADVICE}") from None
        # If pandas and the scan disagree about where rows end, every row number could be wrong.
        expected_rows = self.row_numbers[: hints.most_rows]
        if len(table) != len(expected_rows):
            raise refusal(f"The file's rows cannot be told apart safely. {QUOTING_ADVICE}")
        return {position: table[position] for position in positions}

    def _read_with_pandas(self, text: bytes, positions: Collection[int], hints: Hints) -> Any:
        """A frame of these columns, labelled by their positions."""
        file = io.BytesIO(text)
        file.seek(self._data.start)
        # pandas tries to read as numbers only the columns for which it is given no type.
        text_types = {
            position: "category" if position in hints.categories else object
            for position in positions
            if position not in hints.numbers
        }
        # Each column that is to be read as numbers comes with its words for "no value".
        words_for_missing = hints.numbers
        with warnings.catch_warnings():
            # pandas warns if it meets text among numbers. The caller checks for that itself.
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            return pd.read_csv(
                file,
                sep=self.separator,
                header=None,
                usecols=list(positions),
                dtype=cast(Any, text_types),
                na_values=cast(Any, words_for_missing),
                keep_default_na=False,  # In a column of text, "NA" may be a group's name.
                skipinitialspace=True,
                decimal=hints.decimal,
                nrows=hints.most_rows,
                **_EXACT_DECIMALS,
            )


class _Data(NamedTuple):
    """A file's rows of data, ready for pandas."""

    row_numbers: Ints
    text: bytes  # From the byte `start` onwards, it holds those rows and nothing else.
    start: int
    rows_like_totals: list[int]


class _ParsedRow(NamedTuple):
    """A row that `csv` has parsed, and where it lies in the file."""

    record: Record  # Its number and its cells.
    start: int  # Its first byte.
    end: int  # The first byte after it.
    extra_lines: int  # How many lines it covers after its first.


def _find_data(content: bytes, separator: str, header: Header) -> _Data:
    """Decide which rows below the header are data: steps 1 and 2 at the top of this file."""
    lines = scan_lines(content, separator)
    header_line = header.record.row - 1

    needs_parsing = _is_suspect(content, separator, lines, header)
    needs_parsing[:header_line] = False  # Whatever stands above the header is a title.
    needs_parsing[header_line] = True  # The data begins where the header ends.
    parsed = list(_parse_rows(content, separator, lines, needs_parsing))
    parsed_header, *suspects = parsed

    # Each line below the header starts a row, unless it continues a quoted value.
    starts_row = np.arange(len(lines.starts)) > header_line
    for row in parsed:
        if row.extra_lines:
            first_line = row.record.row - 1
            starts_row[first_line + 1 : first_line + 1 + row.extra_lines] = False

    # A row of totals is left out only if no data follows it, so the last plain row matters too.
    plain_rows = np.flatnonzero(starts_row & ~needs_parsing) + 1
    last_plain_row = int(plain_rows.max(initial=0))
    odd = odd_rows((row.record for row in suspects), header, last_plain_row)
    left_out = [row for row in suspects if row.record.row in odd.left_out]
    starts_row[[row.record.row - 1 for row in left_out]] = False
    rows = np.flatnonzero(starts_row) + 1

    # Most files leave out only the empty line after their last line break. It takes up no bytes,
    # so such a file need not be copied.
    to_cut = [row for row in left_out if row.end > row.start]
    text, start = content, parsed_header.end
    if to_cut:
        text, start = _text_without(to_cut, content, start), 0
    return _Data(row_numbers=rows, text=text, start=start, rows_like_totals=odd.like_totals)


def _is_suspect(content: bytes, separator: str, lines: Lines, header: Header) -> Bools:
    """For each line, whether it might be something other than one whole row of data."""
    # Too many values, or too few. The scan gives a width of 0 to a line that leaves a quote open.
    is_suspect: Bools = lines.widths != len(header.names)
    # A blank row (",,,"), a repeated header or a row of totals can have just the right width.
    matches = _start_of_a_line_that_is_not_data(separator, header).finditer(content)
    line_starts = [match.start() + len("\n") for match in matches]
    is_suspect[lines.starts.searchsorted(line_starts)] = True
    if separator == " ":  # The scan counts every space, but a run of them parts only two values.
        extra_spaces = [match.start() + 1 for match in re.finditer(rb"[ \n] ", content)]
        is_suspect[lines.starts.searchsorted(extra_spaces, side="right") - 1] = True
    return is_suspect


def _start_of_a_line_that_is_not_data(separator: str, header: Header) -> re.Pattern[bytes]:
    """Matches from the line break before a line that may be blank, the header again, or totals.

    Such lines are ",,,", "score,group" and "Total,200". It matches some lines of data too, which
    does no harm: a match only causes the line to be parsed, and drops nothing.
    """
    separator = re.escape(separator)
    first_name = header.record.filled[0]  # The header's first cell that is not empty.
    word = "|".join(re.escape(word) for word in [*TOTAL_WORDS, first_name])

    # Many lines of data start with a digit, and are passed over at once, unless the header does.
    not_a_digit = "" if first_name[0].isdigit() else "(?![0-9])"
    # Separators, quotes, spaces and invisible marks, such as DOS's end of file (\x1a). The marks
    # match byte by byte, which is enough here. With "*+" a line that fails is not tried again.
    empty_cells = f'[{separator} \t"\r\x1a\xa0\ufeff]*+'
    end_of_line = "$"
    cell_with_only_the_word = f'(?:{word})[ .:"\r]*(?:{separator}|{end_of_line})'
    pattern = f"\n{not_a_digit}{empty_cells}(?:{end_of_line}|{cell_with_only_the_word})"
    return re.compile(pattern.encode(), re.IGNORECASE | re.MULTILINE)


def _parse_rows(
    content: bytes, separator: str, lines: Lines, needs_parsing: Bools
) -> Iterator[_ParsedRow]:
    """Parse the row that starts on each of the chosen lines, from the top of the file down."""
    file = io.BytesIO(content)
    chosen = np.flatnonzero(needs_parsing)
    for line, start in zip(chosen.tolist(), lines.starts[chosen].tolist(), strict=True):
        if start < file.tell():
            continue  # This line lies inside a quoted value of the row that was just parsed.
        file.seek(start)
        record = next(parse_records(file, separator, first_row=line + 1), None)
        if record is None:  # The empty line after the file's last line break.
            record = Record(row=line + 1, cells=[])
        end = file.tell()
        # The last byte is not searched, since the line break that ends the row adds no line to it.
        extra_lines = content.count(b"\n", start, end - 1)
        if extra_lines:
            _warn_of_swallowed_rows(record, separator)
        yield _ParsedRow(record=record, start=start, end=end, extra_lines=extra_lines)


def _warn_of_swallowed_rows(record: Record, separator: str) -> None:
    """Warn if a value that runs over several lines has enough separators to be a row itself.

    Two stray quotes in different rows make valid CSV, in which everything between them is one
    value. The people in those rows would otherwise vanish in silence.
    """
    separators_in_a_row = max(len(record.cells) - 1, 1)
    if any("\n" in cell and cell.count(separator) >= separators_in_a_row for cell in record.cells):
        warn(
            f"A quoted value in row {record.row} runs over several lines that look like rows. "
            "They were read as one value; if they are rows, remove the stray quotes."
        )


def _text_without(rows: Sequence[_ParsedRow], content: bytes, start: int) -> bytes:
    """The content from the byte `start` onwards, with these rows cut out. They are in order."""
    view = memoryview(content)  # Its slices are not copies, so the text is copied only once.
    kept = []
    for row in rows:
        kept.append(view[start : row.start])
        start = row.end
    kept.append(view[start:])
    return b"".join(kept)
