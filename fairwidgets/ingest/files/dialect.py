"""How a text file is laid out: what separates its values, and whether R gave its rows names."""

import io
import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from fairwidgets.core.errors import InputError, Remedy
from fairwidgets.ingest.files.header import (
    SAMPLE_ROWS,
    Header,
    Record,
    commonest,
    find_header,
    names_found,
)
from fairwidgets.ingest.files.lines import parse_records
from fairwidgets.ingest.files.messages import how_to_set, warn

# A tie goes to the first: commas often stand inside values, and tabs hardly ever.
_SEPARATORS = "\t;,|"
_RARE_SEPARATORS = ":~^ "
# Each separator is tried on no more than this much of the file.
_SAMPLE_BYTES = 1_000_000
# A first line such as `sep=;`, which tells Excel the separator.
_EXCEL_HINT = re.compile(rb'"?sep=(?P<separator>[^"\r\n])"?(?=[\r\n])', re.IGNORECASE)
# A first line such as `"sex" "score"`, as R's write.table() writes it.
_HEADER_FROM_R = re.compile(rb'"[^"\n]*"( "[^"\n]*")+\r?\n')
# R puts quotes around the names of its columns and of its rows, unless it is told not to.
_QUOTED_HEADER_AND_ROW_NAME = re.compile(rb'"[^\n]*"\r?\n"')
# A control character that ASCII sets aside for separating values.
_UNIT_SEPARATOR = "\x1f"
# If no separator splits any row, the file has one column, and this lets the comma win the tie.
_COMMA_PREFERENCE = 0.1


def settle_separator(
    content: bytes, given: str | None, wanted: Collection[str]
) -> tuple[bytes, str]:
    """The text to read, and its separator: the user's, or else Excel's hint, or the best fit."""
    separator = given
    if hint := _EXCEL_HINT.match(content):
        content = content[hint.end() :]  # Its line break stays, so the rows keep their numbers.
        separator = given or hint["separator"].decode()
    if separator is None:
        return content, _detect_separator(content, wanted)
    if not separator.isascii():  # pandas's fast reader needs a separator of one byte.
        return content.replace(separator.encode(), _UNIT_SEPARATOR.encode()), _UNIT_SEPARATOR
    return content, separator


def _detect_separator(content: bytes, wanted: Collection[str]) -> str:
    if _HEADER_FROM_R.match(content):
        return " "
    start = content[:_SAMPLE_BYTES]
    fits = {separator: _fit(start, separator, wanted) for separator in _SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator])
    if not fits[best].has_full_header:
        _warn_of_rare_separators(start, best)
    return best


def _warn_of_rare_separators(start: bytes, chosen: str) -> None:
    """A file that seems to have one column may have a separator that is too rare to assume."""
    for rare in _RARE_SEPARATORS:
        fit = _fit(start, rare, wanted=())
        if fit.has_full_header and fit.regularity == 1:
            warn(
                f"The file was read as one column, but {rare!r} may separate its values. "
                f"If so, use {how_to_set('separator', rare)}.",
                remedies=[
                    Remedy(f"Split the rows at each {rare!r}", {"separator": rare}),
                    Remedy("Keep one column", {"separator": chosen}),
                ],
            )
            return


class _Fit(NamedTuple):
    """How well a separator turns text into a table. Greater is better, and the first field that
    differs decides."""

    wanted_names: int = 0  # How many of them the header has.
    has_full_header: bool = False
    regularity: float = 0  # The share of rows that have the usual number of values.


def _fit(start: bytes, separator: str, wanted: Collection[str]) -> _Fit:
    sample = _first_records(start, separator)
    widths = [len(record.cells) for record in sample]
    if max(widths, default=0) < 2:
        return _Fit(regularity=_COMMA_PREFERENCE if separator == "," else 0)

    usual_width = commonest(widths[len(widths) // 2 :])  # The first half may hold titles.
    header = find_header(sample, wanted)
    wanted_names = 0 if header is None else names_found(header, wanted)
    if usual_width < 2:
        return _Fit(wanted_names=wanted_names)
    return _Fit(
        wanted_names=wanted_names,
        has_full_header=header is not None and len(header.cells) >= usual_width,
        regularity=widths.count(usual_width) / len(widths),
    )


def _first_records(start: bytes, separator: str) -> list[Record]:
    """The first rows that are not blank, as far as they can be parsed with this separator."""
    sample = []
    with suppress(InputError):  # If this separator is chosen, the full reading reports the fault.
        for record in parse_records(io.BytesIO(start), separator, strict=False):
            if not record.is_blank:
                sample.append(record)
            if len(sample) == SAMPLE_ROWS:
                break
    return sample


def with_r_row_names(header: Header, content: bytes, separator: str) -> Header:
    """The header, with an unnamed first column added if the rows start with R's row names.

    R's write.table() starts each row with its name, but puts nothing above those names. Left as
    it is, every name in the header would stand one column too far to the left.
    """
    if not _has_r_row_names(header, content, separator):
        return header
    widened = Record(row=header.record.row, cells=["", *header.record.cells])
    return Header(record=widened, sample=header.sample)


def _has_r_row_names(header: Header, content: bytes, separator: str) -> bool:
    rows = [record.cells for record in header.sample]
    if not rows or any(len(cells) != len(header.record.cells) + 1 for cells in rows):
        return False
    if not any(cells[-1] for cells in rows):  # The extra cell comes from a trailing separator.
        return False
    row_names = {cells[0] for cells in rows}
    if len(row_names) < len(rows):  # R's all differ.
        return False
    are_quoted = _QUOTED_HEADER_AND_ROW_NAME.match(content) is not None
    are_numbers = all(name.isdigit() for name in row_names)
    if are_quoted and (are_numbers or separator == " "):
        return True
    # With fewer signs of R, they may be ids, and the column that lacks a name may be the last.
    is_likely = are_quoted or (are_numbers and separator in " \t")
    if is_likely:
        warn(
            "The header has one name too few, so the first column was taken for R's row names. "
            "If that is wrong, give every column a name."
        )
    return is_likely
