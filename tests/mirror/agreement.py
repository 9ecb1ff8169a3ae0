"""What it means for the two languages to agree."""

import pandas as pd
import pytest


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9, nan_ok=True)


def assert_rows_match(rows, table, skip=()):
    """Every column that the browser gives equals Python's, NaN for NaN."""
    assert len(rows) == len(table)
    for column in [name for name in rows[0] if name not in skip] if rows else ():
        expected = [None if value is pd.NA else value for value in table[column].tolist()]
        if table[column].dtype.kind == "f":
            expected = close_to(expected)
        assert [row[column] for row in rows] == expected, column
