"""The rows of a CSV or TSV file."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest.files.header import (
    SAMPLE_ROWS,
    Record,
    commonest,
    find_header,
    names_found,
)
from fairwidgets.ingest.files.options import Options, how_to_set

# A tie goes to the first: commas often stand inside values, and tabs hardly ever.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 1_000_000
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Signs of another script, of UTF-8 mixed in, and of bytes that Windows-1252 does not have.
_NOT_WESTERN = re.compile("[\xa1-\xff]{4,20}|Ã[^\0-\x7f]|\ufffd")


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
    """By rule and not by likelihood: detectors take some short UTF-8 files for Windows-1252."""
    fix = f"Save it as UTF-8, or name its encoding with {how_to_set('encoding', 'cp1251')}."
    known = encoding or next((name for mark, name in _MARKS if content.startswith(mark)), None)
    try:
        text = content.decode(known or "utf-8").removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        if known:
            raise InputError(f"The file cannot be read as {known}: {error}. {fix}") from None
        text = content.decode("cp1252", errors="replace")
        if odd := _NOT_WESTERN.search(text):
            row = len(text[: odd.end()].splitlines())
            raise InputError(f"Read as Windows-1252, row {row} has {odd[0]!r}. {fix}") from None
    if text.count("\0", 0, 1000) * 4 > min(len(text), 1000):
        raise InputError(f"The file is not text, or is UTF-16 with no byte-order mark. {fix}")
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
