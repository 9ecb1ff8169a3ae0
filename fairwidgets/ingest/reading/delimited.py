"""The rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest.reading.header import (
    SAMPLE_ROWS,
    Record,
    commonest,
    find_header,
    names_found,
)
from fairwidgets.ingest.reading.options import Options, how_to_set

# A tie goes to the first: commas often stand inside values, and tabs hardly ever.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 1_000_000


def read_delimited(
    content: bytes, options: Options, wanted: Collection[str]
) -> tuple[Iterator[Record], str]:
    """The rows that have content, and the separator."""
    text, separator = _decode(content, options.encoding), options.separator
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1]
    if separator is None:
        start = text[:_SAMPLE_CHARACTERS]
        separator = max(_SEPARATORS, key=lambda mark: _fit(start, mark, wanted))
    return _records(text, separator, strict=True), separator


def _decode(content: bytes, encoding: str | None) -> str:
    fix = f"Save it as UTF-8, or name its encoding with {how_to_set('encoding', 'cp1251')}."
    if encoding is not None:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"The file cannot be read as {encoding}: {error}. {fix}") from None
    from charset_normalizer import from_bytes

    # Left to choose among all code pages, a detector misspells names in short Western files.
    known = ["utf_8", "utf_16", "utf_32", "cp1252"]
    match = from_bytes(content, cp_isolation=known, threshold=10, preemptive_behaviour=False).best()
    if match is None or str(match).count("\0", 0, 1000) * 4 > min(len(content), 1000):
        raise InputError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {fix}")
    text = str(match).removeprefix("\ufeff")
    # Western words seldom have three accents in a row. Other scripts, misread, always do.
    if match.encoding == "cp1252" and (odd := re.search(r"[^\0-\x7f]{3,20}|Ã[^\0-\x7f]", text)):
        row = len(text[: odd.end()].splitlines())
        raise InputError(f"Read as Windows-1252, row {row} has {odd[0]!r}. {fix}")
    return text


def _records(text: str, separator: str, strict: bool) -> Iterator[Record]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    row = 1
    try:
        for cells in reader:
            if strict and reader.line_num > row:
                _doubt_quotes(row, cells, separator)
            if "".join(cells).strip(" \t\xa0\0\x1a"):
                yield Record(row, cells)
            row = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'Row {row} has a quote (") that is not closed where its value ends ({error}). '
            "Close it, and double any quote inside a value."
        ) from None


def _doubt_quotes(row: int, cells: list[str], separator: str) -> None:
    """Two stray quotes make valid CSV, in which the rows between them are one value."""
    for cell in cells:
        if len(cell.splitlines()) > 1 and cell.count(separator) >= max(len(cells) - 1, 1):
            warn(
                f"A quoted value in row {row} runs over several lines that look like rows. "
                "They were read as one value; if they are rows, remove the stray quotes."
            )


def _fit(text: str, separator: str, wanted: Collection[str]) -> tuple[int, bool, float]:
    """How well a separator turns the text into a table. Greater is better."""
    sample: list[Record] = []
    with suppress(InputError):  # The full reading reports it.
        sample.extend(islice(_records(text, separator, strict=False), SAMPLE_ROWS))
    widths = [len(record.cells) for record in sample]
    if max(widths, default=0) < 2:
        return 0, False, 0.1 if separator == "," else 0
    width, header = commonest(widths[len(widths) // 2 :]), find_header(sample, wanted)
    found = 0 if header is None else names_found(header, wanted)
    is_headed = header is not None and len(header.cells) >= width > 1
    return found, is_headed, widths.count(width) / len(widths) if width > 1 else 0
