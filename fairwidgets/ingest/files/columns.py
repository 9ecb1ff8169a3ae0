"""A file's table as columns of cells, before anything is made of them."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress
from typing import Any, Protocol

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.ingest.files.header import Header
from fairwidgets.ingest.missing import NO_VALUE_MARKS, are_listed
from fairwidgets.ingest.spelling import tidy

# From here on, a float cannot hold every whole number.
EXACT_INTEGER_LIMIT = 2**53


class FileTable(Protocol):
    """A text file or a sheet, once its header and its rows of data have been found."""

    header: Header
    # The number of each row of data, as an editor or a spreadsheet shows it.
    row_numbers: Ints
    # The columns with a formula that has no stored result, each with such a cell, as in "B7".
    uncalculated: dict[int, str]
    # The numbers of rows that start like totals, and were kept.
    rows_like_totals: list[int]

    @property
    def separator(self) -> str | None:
        """None for a workbook."""

    def cells(self, positions: Collection[int]) -> "dict[int, pd.Series[Any]]":
        """These columns, as they are written."""


@dataclass(frozen=True, eq=False)
class FileColumn:
    """One column. Each distinct value is held, and later interpreted, only once."""

    name: str
    values: list[Any]  # The distinct values. An empty cell is "".
    codes: Ints  # For each row, the position of its value in `values`.
    rows: Ints  # For each row, its number in the file.
    emptied: list[Any]  # The values that were there, and that `missing=` lists.

    @classmethod
    def of(
        cls, name: str, cells: "pd.Series[Any]", rows: Ints, missing: Collection[Any] = ()
    ) -> "FileColumn":
        """The cells, tidied. Those that the user lists as `missing` are emptied here, so that a
        column with "not scored" among its numbers can still be read as numbers."""
        codes, distinct = pd.factorize(cells)
        written = distinct.tolist()
        values = [_tidied(value) if isinstance(value, str) else value for value in written]
        emptied = list(compress(values, are_listed(values, list(missing)))) if missing else []
        if emptied:
            values = ["" if value in emptied else value for value in values]
        if values != written:
            # Some values may have become equal, such as "a" and "a ". They now share one code.
            new_codes, distinct_values = pd.factorize(np.array(values, dtype=object))
            values, codes = distinct_values.tolist(), new_codes[codes]
        return cls(name=name, values=values, codes=codes, rows=rows, emptied=emptied)

    def cite(self, value: Any) -> str:
        """Words for a message, on where a value first stands: "row 7 has 'maybe'"."""
        has_value = self.codes == self.values.index(value)
        first_row = self.rows[np.argmax(has_value)]
        return f"row {first_row} has {str(value)!r}"


def _tidied(text: str) -> str:
    """Without stray spaces, and empty if it is a program's mark for no value, such as #N/A."""
    text = tidy(text)
    # Every such mark starts with one of these, and looking at one character is quicker.
    could_be_a_mark = text[:1] in ".#"
    return "" if could_be_a_mark and text.lower() in NO_VALUE_MARKS else text
