"""Find the values that `missing=` lists, as an engine's column writes them.

Engines differ in how they compare text, so the distinct values come back, and memory's own code
decides which are meant.
"""

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from fairwidgets.ingest import values
from fairwidgets.ingest.engines.expressions import any_of
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.missing import are_listed, numbers_among, warn_of_unmatched

# Far more than any column of levels or outcomes may have. One with more is refused later.
_MOST_WORDS = 100_000


def listed_numbers(
    query: Query, column: str, name: str, missing: Sequence[Any], precision: str
) -> list[float]:
    """The listed numbers at the column's precision. It takes a pass to see which of them occur."""
    given = numbers_among(missing)
    codes: list[float] = np.array(given, dtype=precision).tolist()
    found = []
    if codes:
        rows = query.with_columns(value=nw.col(column).cast(nw.Float64))
        rows = rows.filter(any_of([nw.col("value") == code for code in codes]))
        found = _distinct(rows, most=len(codes))
    present = [number for number, code in zip(given, codes, strict=True) if code in found]
    warn_of_unmatched(name, missing, present)
    return codes


def listed_words(query: Query, column: str, name: str, missing: Sequence[Any]) -> list[str]:
    """Every spelling of a listed value that the column has. It takes a pass."""
    words = _distinct(query.with_columns(value=nw.col(column).cast(nw.String)), _MOST_WORDS)
    warn_of_unmatched(name, missing, words)
    return [word for word, is_one in zip(words, are_listed(words, missing), strict=True) if is_one]


def _distinct(rows: Query, most: int) -> list[Any]:
    return values.factorize(rows.count(["value"], {}, most)["value"])[1]
