"""Numbers as people write them: decimal commas, thousands marks, percent and currency signs.

A *mark* is the point or comma that sets off decimals. The other of the two may set off thousands.
So 0,5 and 1,234.5 each fit one mark only, while 12 and 1,234 fit both. A column is read with the
mark that all its cells fit. If both fit and the choice matters, the rest of the file has to settle
it, or else the user is asked.
"""

import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from fairwidgets.core.errors import InputError, Remedy
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.files.columns import FileColumn
from fairwidgets.ingest.files.messages import how_to_set, refusal, with_data_line
from fairwidgets.ingest.missing import NO_VALUE_MARKS
from fairwidgets.ingest.not_numbers import Advice, advice_for_text, advice_for_words, is_number

# A float keeps this many digits. A longer number is taken for an id.
MOST_DIGITS = 15

# What people and databases write for no value, in lower case.
_NO_VALUE = {"", "na", "n/a", "n.a.", "nan", "<na>", "null", "none", "\\n", "-", "–", "?"}


def _missing_as_typed() -> list[str]:
    spellings = {"NaN"}
    for text in _NO_VALUE | NO_VALUE_MARKS:
        spellings |= {text, text.upper(), text.title()}
    return sorted(spellings)


# The words for no value in each usual case, for pandas, which compares them exactly.
MISSING_AS_TYPED = _missing_as_typed()

# East Asian text has a full-width copy of each ASCII character from "!" to "~".
_FULL_WIDTH_OFFSET = 0xFEE0
_FULL_WIDTH_PERCENT = "\uff05"
_FROM_FULL_WIDTH = {code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)}
# A typeset minus, two narrow spaces and a curly apostrophe. The last three set off thousands.
_FROM_TYPESET = str.maketrans("−\u202f\u2009’", "-  '")
_TO_ASCII = _FROM_FULL_WIDTH | _FROM_TYPESET

_UNITS = "%$€£¥"
_UNIT_OR_NOT_ASCII = re.compile(r"[%$]|[^\0-\x7f]")
_OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(mark: str) -> re.Pattern[str]:
    """Matches a number that is written with this decimal mark."""
    thousands_mark = f"[{_OTHER_MARK[mark]} ']"
    # As in 1,234,567: the first thousands mark is captured, and the later ones must be the same.
    in_thousands = rf"[1-9]\d{{0,2}}({thousands_mark})\d{{3}}(?:\1\d{{3}})*"
    with_whole_part = rf"(?:\d+|{in_thousands})(?:[{mark}]\d*)?"
    decimals_only = rf"[{mark}]\d+"
    exponent = r"e[-+]?\d+"
    finite = f"(?:{with_whole_part}|{decimals_only})(?:{exponent})?"
    return re.compile(f"[-+]?(?:{finite}|inf|infinity)", re.IGNORECASE | re.ASCII)


_PATTERN_BY_MARK = {mark: _number_pattern(mark) for mark in (".", ",")}


def is_missing(value: Any) -> bool:
    """Whether a cell is empty, or has a word for no value such as NA."""
    return isinstance(value, str) and value.lower() in _NO_VALUE


class Numerals:
    """A column's distinct cells, seen as numbers."""

    def __init__(self, cells: FileColumn) -> None:
        self.cells = cells
        # The cells of text, except those that mean no value.
        self.written = [
            value
            for value in cells.values
            if isinstance(value, str) and value.lower() not in _NO_VALUE
        ]
        # The cells that a workbook stores as numbers or dates.
        self.stored = [value for value in cells.values if not isinstance(value, str)]

    @cached_property
    def _all_text(self) -> str:
        """The written cells end to end, so that one search answers for the whole column."""
        return "".join(self.written)

    @cached_property
    def _cleaned(self) -> list[str]:
        """Each of `written` in ASCII, and without its percent or currency sign."""
        if not _UNIT_OR_NOT_ASCII.search(self._all_text):
            return self.written
        in_ascii = (text if text.isascii() else text.translate(_TO_ASCII) for text in self.written)
        return [text.strip(_UNITS).strip() for text in in_ascii]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks with which every cell is a number: none, one or both."""
        if self._stored_dates():
            return []
        if self._all_text.isascii() and self._all_text.isdigit():
            return list(_PATTERN_BY_MARK)
        return [
            mark
            for mark, pattern in _PATTERN_BY_MARK.items()
            if all(map(pattern.fullmatch, self._cleaned))
        ]

    @property
    def is_plain(self) -> bool:
        """Whether every cell is written as pandas reads a number, and none is a code."""
        if self.stored or not re.fullmatch(r"[0-9.,eE+-]+", self._all_text):
            return False
        return bool(self.marks) and not self.are_codes

    @property
    def is_all_written(self) -> bool:
        """Whether every cell is text, and none of them means no value."""
        return len(self.written) == len(self.cells.values)

    @property
    def is_percent(self) -> bool:
        return _has_percent_sign(self._all_text)

    @property
    def are_codes(self) -> bool:
        """Whether reading them as numbers would lose a leading zero, or the end of a long id."""
        for text in filter(str.isdigit, self._cleaned):
            has_leading_zero = text[0] == "0" and text != "0"
            if has_leading_zero or len(text) > MOST_DIGITS:
                return True
        return False

    def read(
        self, role: str, decimal: str | None, mark_of_file: Callable[[], str | None]
    ) -> list[float]:
        """A number for each distinct cell, and NaN for one that has no value.

        `decimal` is the mark that the user named, if any. `mark_of_file` gives the one that the
        rest of the file shows. It reads every column, so it is called only if it is needed.
        """
        marks = [mark for mark in self.marks if decimal is None or mark == decimal]
        if not marks:
            raise self._not_numbers_error(role, decimal)
        mark = self._choose_mark(marks, mark_of_file)
        if self.is_all_written and mark == "." and not re.search(r"[^0-9.eE+-]", self._all_text):
            return list(map(float, self.written))  # The usual case: Python reads them as they are.

        numbers: dict[Any, float] = {}
        for text, cleaned in zip(self.written, self._cleaned, strict=True):
            digits = _in_python(cleaned, mark)
            numbers[text] = _hundredth(digits) if _has_percent_sign(text) else float(digits)
        for value in self.stored:
            numbers[value] = float(value)
        self._check_units(numbers)
        return [numbers.get(value, math.nan) for value in self.cells.values]

    def _choose_mark(self, marks: list[str], mark_of_file: Callable[[], str | None]) -> str:
        # If no cell has a point or a comma, either mark gives the same numbers.
        if len(marks) == 1 or not re.search("[.,]", self._all_text):
            return marks[0]
        mark = mark_of_file()
        if mark is None:
            ambiguous = next(text for text in self.written if "." in text or "," in text)
            raise refusal(
                f"In column {self.cells.name!r}, {self.cells.cite(ambiguous)}, where the mark "
                "could set off decimals or thousands. Name the decimal mark with "
                f"{how_to_set('decimal', ',')}.",
                remedies=[
                    Remedy(f"Read {ambiguous} as {_in_python(ambiguous, mark)}", {"decimal": mark})
                    for mark in marks
                ],
            )
        return mark

    def _not_numbers_error(self, role: str, decimal: str | None) -> InputError:
        """Cites a date, or else the first cell that does not fit the mark which most cells fit."""
        misfits = self._stored_dates() or min(map(self._misfits, decimal or ".,"), key=len)
        advice = self._advice(role, misfits, decimal)
        return refusal(
            f"Column {self.cells.name!r} must hold numbers, but {self.cells.cite(misfits[0])}. "
            f"{with_data_line(advice.text)}",
            about=role if role in ROLES else "data",
            remedies=advice.remedies,
        )

    def _advice(self, role: str, misfits: list[Any], decimal: str | None) -> Advice:
        if self._stored_dates():
            return Advice("Write each date as the number that was meant, or choose another column.")
        if any(misfits[0] not in self._misfits(mark) for mark in _PATTERN_BY_MARK):
            if decimal is not None and self.marks:
                [mark] = self.marks
                remedy = Remedy(f"Take {mark!r} as the decimal mark", {"decimal": mark})
                return Advice(
                    f"Name its decimal mark with {how_to_set('decimal', mark)}.", [remedy]
                )
            return Advice("Use one decimal mark throughout.")
        row_counts = dict(
            zip(self.cells.values, np.bincount(self.cells.codes).tolist(), strict=True)
        )
        rows_by_cell = {cell: row_counts[cell] for cell in (*self.written, *self.stored)}
        # A line that recodes the words would leave 0,5 or 45% as text, so none is offered then.
        if role == "score" and all(map(is_number, rows_by_cell.keys() - misfits)):
            return advice_for_text(self.cells.name, rows_by_cell)
        return advice_for_words(self.cells.name, {cell: row_counts[cell] for cell in misfits})

    def _stored_dates(self) -> list[Any]:
        """The stored cells that are not numbers: dates, times and durations."""
        return [value for value in self.stored if not isinstance(value, int | float)]

    def _misfits(self, mark: str) -> list[str]:
        """The written cells that are not numbers with this decimal mark."""
        pattern = _PATTERN_BY_MARK[mark]
        pairs = zip(self.written, self._cleaned, strict=True)
        return [text for text, cleaned in pairs if not pattern.fullmatch(cleaned)]

    def _check_units(self, numbers: dict[Any, float]) -> None:
        """Beside 45%, a bare 45 could be 45% or 4500%; and dollars are not euros."""
        all_text = self._all_text.replace(_FULL_WIDTH_PERCENT, "%")
        units = [unit for unit in _UNITS if unit in all_text]
        if "%" not in units and len(units) <= 1:
            return  # Beside $45, a bare 45 can only be dollars.
        unit = units[0]
        has_unit = {value: unit in str(value).translate(_TO_ASCII) for value in numbers}
        for value, number in numbers.items():
            if not has_unit[value] and number != 0:  # Zero is the same in every unit.
                with_unit = next(other for other in numbers if has_unit[other])
                raise refusal(
                    f"In column {self.cells.name!r}, {self.cells.cite(with_unit)} but "
                    f"{self.cells.cite(value)}. Write them all in one unit."
                )


def usual_mark(
    all_columns: Iterable[Numerals], column: Numerals, separator: str | None
) -> str | None:
    """The decimal mark for a column that reads both ways (1.234, 1,234), if the file shows it."""
    shown = {other.marks[0] for other in all_columns if len(other.marks) == 1}
    # Decimal commas are too unusual in a comma-separated file to be assumed for another column.
    if separator == "," and "," in shown:
        return None
    if shown:
        return shown.pop() if len(shown) == 1 else None

    # No column shows the mark. It is taken to be a point, unless something speaks against that:
    # semicolons are the separator of countries with a decimal comma, and 1,234 is common both ways.
    if separator == ";" or any("," in text for text in column.written):
        return None
    # Beside 987, 1.234 may well be a thousand and more, except in a comma-separated file.
    has_hundreds = any(len(text) == 3 and text.isdigit() for text in column.written)
    if has_hundreds and separator != ",":
        return None
    return "."


def _in_python(number: str, mark: str) -> str:
    """With a decimal point, and nothing to set off thousands."""
    return (
        number.replace(_OTHER_MARK[mark], "").replace(" ", "").replace("'", "").replace(mark, ".")
    )


def _has_percent_sign(text: str) -> bool:
    return "%" in text or _FULL_WIDTH_PERCENT in text


def _hundredth(text: str) -> float:
    """The number divided by 100. It lowers the exponent in the text, because arithmetic would
    round: 57 * 0.01 and 5.6 / 100 are not the floats 0.57 and 0.056."""
    digits, _, exponent = text.lower().partition("e")
    if "inf" in digits:
        return float(text)
    return float(f"{digits}e{int(exponent or 0) - 2}")
