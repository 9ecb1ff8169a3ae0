"""A file's table as columns of cells, before anything is made of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.ingest.files.header import Header
from fairwidgets.ingest.missing import NO_VALUE_MARKS
from fairwidgets.ingest.spelling import tidy
from fairwidgets.ingest.values import plain_spelling


class Hints(NamedTuple):
    """What lets pandas read a text file faster."""

    # The columns to read as numbers if it can, each with the words that mean no value.
    numbers: Mapping[int, list[str]] = {}
    decimal: str = "."
    # Columns of a few words that repeat.
    categories: Collection[int] = ()
    most_rows: int | None = None


NO_HINTS = Hints()


class FileTable(Protocol):
    header: Header
    # Of each row of data, as an editor or a spreadsheet numbers it.
    rows: Ints
    separator: str | None

    @property
    def has_leading_zeros(self) -> bool:
        """Whether any cell is a code such as 02134, which pandas would take for a number."""

    def cells(
        self, positions: Collection[int], hints: Hints = NO_HINTS
    ) -> "dict[int, pd.Series[Any]]":
        """These columns, as they are written unless a hint says otherwise."""


@dataclass(frozen=True, eq=False)
class FileColumn:
    """One column. Each distinct value is held, and later interpreted, only once."""

    name: str
    values: list[Any]
    codes: Ints
    rows: Ints

    @classmethod
    def of(
        cls, name: str, cells: "pd.Series[Any]", rows: Ints, missing: Collection[Any] = ()
    ) -> "FileColumn":
        """What `missing=` lists is emptied now, so that "not scored" may stand among numbers."""
        codes, found = pd.factorize(cells)
        written = found.tolist()
        values = [_tidied(value) if isinstance(value, str) else value for value in written]
        if unwanted := set(map(plain_spelling, missing)):
            values = ["" if plain_spelling(value) in unwanted else value for value in values]
        if values == written:
            return cls(name, values, codes, rows)
        merged, distinct = pd.factorize(np.array(values, dtype=object))
        return cls(name, distinct.tolist(), merged[codes], rows)

    def cite(self, value: Any) -> str:
        row = self.rows[np.argmax(self.codes == self.values.index(value))]
        return f"row {row} has {str(value)!r}"


def _tidied(text: str) -> str:
    text = tidy(text)
    return "" if text[:1] in ".#" and text.lower() in NO_VALUE_MARKS else text
