"""Numbers as people write them: decimal commas, thousands marks, percent and currency signs."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.files.columns import FileColumn
from fairwidgets.ingest.files.options import how_to_set
from fairwidgets.ingest.missing import NO_VALUE_MARKS

_NO_VALUE = {"", "na", "n/a", "n.a.", "nan", "<na>", "null", "none", "\\n", "-", "–", "?"}
# The same as people type them, for pandas, which minds the case.
MISSING_AS_TYPED = sorted(
    {
        "NaN",
        *(
            form(text)
            for text in _NO_VALUE | NO_VALUE_MARKS
            for form in (str, str.upper, str.title)
        ),
    }
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TO_ASCII = _FULL_WIDTH | str.maketrans("−\u202f\u2009’", "-  '")
_SIGNS = "%$€£¥"
_NEEDS_CLEANING = re.compile(r"[%$]|[^\0-\x7f]")
_OTHER_MARK = {".": ",", ",": "."}


def _pattern(decimal: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[decimal]} '])\d{{3}}(?:\1\d{{3}})*"
    digits = rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:e[-+]?\d+)?|inf|infinity)", re.I | re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in _OTHER_MARK}


def is_missing(value: Any) -> bool:
    return isinstance(value, str) and value.lower() in _NO_VALUE


class Numerals:
    """A column's cells, seen as numbers."""

    def __init__(self, cells: FileColumn) -> None:
        self.cells = cells
        self.written = [
            v for v in cells.values if isinstance(v, str) and v.lower() not in _NO_VALUE
        ]
        self.stored = [value for value in cells.values if not isinstance(value, str)]

    @cached_property
    def _joined(self) -> str:
        """For questions about the whole column, which one search then answers."""
        return "".join(self.written)

    @cached_property
    def _bare(self) -> list[str]:
        if not _NEEDS_CLEANING.search(self._joined):
            return self.written
        return [
            (text if text.isascii() else text.translate(_TO_ASCII)).strip(_SIGNS).strip()
            for text in self.written
        ]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks with which every cell is a number."""
        if not all(isinstance(value, int | float) for value in self.stored):
            return []
        if self._joined.isascii() and self._joined.isdigit():
            return list(_PATTERNS)
        return [mark for mark, form in _PATTERNS.items() if all(map(form.fullmatch, self._bare))]

    @property
    def is_plain(self) -> bool:
        """Whether every cell is written as pandas reads a number, and none is a code."""
        is_bare = not self.stored and bool(re.fullmatch(r"[0-9.,eE+-]+", self._joined))
        return is_bare and bool(self.marks) and not self.are_codes

    @property
    def is_percent(self) -> bool:
        return _is_percent(self._joined)

    @property
    def are_codes(self) -> bool:
        """Whether reading them as numbers would lose a leading zero, or the end of a long id."""
        return any(t.isdigit() and (len(t) > 15 or (t[0] == "0" and t != "0")) for t in self._bare)

    def read(self, decimal: str | None, usual: Callable[[], str | None]) -> list[float]:
        """A number for each distinct cell. `usual` gives the mark of the file's other cells."""
        mark = self._mark(decimal, usual)
        is_full = len(self.written) == len(self.cells.values)
        if is_full and mark == "." and not re.search(r"[^0-9.eE+-]", self._joined):
            return list(map(float, self.written))
        plain = str.maketrans({mark: ".", _OTHER_MARK[mark]: None, " ": None, "'": None})
        numbers = {
            text: _hundredth(bare.translate(plain))
            if _is_percent(text)
            else float(bare.translate(plain))
            for text, bare in zip(self.written, self._bare, strict=True)
        }
        numbers |= {value: float(value) for value in self.stored}
        self._check_units(numbers)
        return [numbers.get(value, math.nan) for value in self.cells.values]

    def _mark(self, decimal: str | None, usual: Callable[[], str | None]) -> str:
        marks = [mark for mark in self.marks if decimal in (None, mark)]
        if not marks:
            raise self._not_numbers(decimal)
        if len(marks) == 1 or not re.search("[.,]", self._joined):
            return marks[0]
        if (mark := usual()) is None:
            doubtful = next(text for text in self.written if "." in text or "," in text)
            raise InputError(
                f"In column {self.cells.name!r}, {self.cells.cite(doubtful)}, where the mark "
                "could set off decimals or thousands. Name the decimal mark with "
                f"{how_to_set('decimal', ',')}."
            )
        return mark

    def _not_numbers(self, decimal: str | None) -> InputError:
        failures = [
            [text for text, bare in zip(self.written, self._bare, strict=True) if not fits(bare)]
            for fits in (_PATTERNS[mark].fullmatch for mark in decimal or _PATTERNS)
        ]
        dates = [value for value in self.stored if not isinstance(value, int | float)]
        wrong = [*dates, *min(failures, key=len)][0]
        is_number = not dates and not all(wrong in failed for failed in failures)
        fix = "Use one decimal mark throughout." if is_number else "Correct the cell, or empty it."
        return InputError(
            f"Column {self.cells.name!r} must hold numbers, but {self.cells.cite(wrong)}. {fix}"
        )

    def _check_units(self, numbers: dict[Any, float]) -> None:
        """Beside 45%, a bare 45 could be 45% or 4500%; and dollars are not euros."""
        signs = [sign for sign in _SIGNS if sign in self._joined.replace("\uff05", "%")]
        if signs and (signs[0] == "%" or len(signs) > 1):
            has_sign = {v: signs[0] in str(v).translate(_TO_ASCII) for v in numbers}
            other = next((v for v in numbers if numbers[v] and not has_sign[v]), None)
            if other is not None:
                signed = next(value for value in numbers if has_sign[value])
                raise InputError(
                    f"In column {self.cells.name!r}, {self.cells.cite(signed)} but "
                    f"{self.cells.cite(other)}. Write them all in one unit."
                )


def usual_mark(columns: Iterable[Numerals], column: Numerals, separator: str | None) -> str | None:
    """The decimal mark for a column that reads both ways (1.234, 1,234), if the file shows it."""
    shown = {other.marks[0] for other in columns if len(other.marks) == 1}
    if separator == "," and "," in shown:
        return None
    if shown:
        return shown.pop() if len(shown) == 1 else None
    if separator == ";" or any("," in text for text in column.written):
        return None
    # Beside 987, 1.234 may well be a thousand and more.
    has_hundreds = any(len(text) == 3 and text.isdigit() for text in column.written)
    return None if has_hundreds and separator != "," else "."


def _is_percent(text: str) -> bool:
    return "%" in text or "\uff05" in text


def _hundredth(text: str) -> float:
    """Moves the point, since 57 * 0.01 and 5.6 / 100 are not the floats 0.57 and 0.056."""
    digits, _, power = text.lower().partition("e")
    return float(text) if "inf" in digits else float(f"{digits}e{int(power or 0) - 2}")
