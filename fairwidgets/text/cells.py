"""The cells of a pandas table as plain values, for JSON, CSV and spreadsheets."""

import math
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.names import key_text

# What makes a spreadsheet take text for a formula.
FORMULA_STARTS = tuple("=+-@")


def headings(table: pd.DataFrame) -> list[str]:
    return [*map(str, table.index.names), *map(str, table.columns)]


def rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    """The index comes first. What is undefined is None."""
    keys = table.index if table.index.nlevels > 1 else [(key,) for key in table.index]
    for key, row in zip(keys, table.itertuples(index=False, name=None), strict=True):
        yield [plain(value) for value in (*key, *row)]


def as_label(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={level}" for name, level in value.items())
    return key_text(value)


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: plain(level) for name, level in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if value is None or value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value if isinstance(value, bool | int | float) else str(value)


def inert(value: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show the text and not run it."""
    if isinstance(value, tuple | dict):
        value = as_label(value)
    if not isinstance(value, str):
        return value
    start = unicodedata.normalize("NFKC", value).lstrip()
    is_live = start.startswith(FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))
    return f"'{value}" if is_live else value
