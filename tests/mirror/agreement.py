"""What it means for the two languages to agree."""

import math
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from tests.widgets.views import figures


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9, nan_ok=True)


def assert_rows_match(rows, table, only_page=(), only_python=()):
    """The two have the same columns but for those named, and the same values, NaN for NaN."""
    assert len(rows) == len(table)
    columns = [name for name in table.columns if name not in only_python]
    for row in rows:
        assert row.keys() - {*only_page, *only_python} == set(columns)
    for column in columns:
        expected = [None if value is pd.NA else value for value in table[column].tolist()]
        if table[column].dtype.kind == "f":
            expected = close_to(expected)
        assert [row[column] for row in rows] == expected, column


def assert_same(page, python, path="figure"):
    """Equal all the way down, with numbers equal to rounding."""
    if isinstance(python, dict):
        assert page.keys() == python.keys(), path
        for key in python:
            assert_same(page[key], python[key], f"{path}.{key}")
    elif isinstance(python, list | tuple):
        assert len(page) == len(python), path
        for position, (own, other) in enumerate(zip(page, python, strict=True)):
            assert_same(own, other, f"{path}[{position}]")
    elif isinstance(python, float | np.floating):
        page = math.nan if page is None else page  # As an answer from Python carries it.
        both_nan = math.isnan(page) and math.isnan(python)
        assert both_nan or math.isclose(page, python, rel_tol=1e-9, abs_tol=1e-9), (
            path,
            page,
            python,
        )
    else:
        assert page == python, path


def assert_views_agree(ask_deno, sent, views):
    """The page gives each view the lead and the figures that Python does."""
    asked = [[view._declared_as, view._option_values()] for view in views]
    for view, shown in zip(views, ask_deno(audit=sent, views=asked), strict=True):
        assert shown["lead"] == view._lead(view.audit._coordinator.shown), view
        expected = list(map(asdict, figures(view))) if hasattr(view, "chart") else []
        assert_same(shown["figures"], expected, view._declared_as)
