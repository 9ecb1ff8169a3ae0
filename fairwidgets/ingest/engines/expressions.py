"""Small narwhals expressions, written so that every engine accepts them and agrees on them."""

import math
import operator
from collections.abc import Callable, Sequence

import narwhals as nw

from fairwidgets.core.arrays import Floats

# Every float beyond this is a whole number. Clip to it before `floor`, whose result some engines
# hold as an integer, which could overflow.
LARGEST_WITH_FRACTION = 2.0**53


def is_missing(column: str, is_float: bool = True) -> nw.Expr:
    """Whether the value is null or, in a column of floats, NaN."""
    value = nw.col(column)
    if not is_float:
        return value.is_null()
    # Not `is_nan`: DuckDB answers that from Parquet's statistics, which leave NaN out.
    return value.is_null() | (~value.is_finite() & (value.abs() != math.inf))


def any_of(tests: Sequence[nw.Expr]) -> nw.Expr:
    return _joined(tests, operator.or_)


def all_of(tests: Sequence[nw.Expr]) -> nw.Expr:
    return _joined(tests, operator.and_)


def how_many(tests: Sequence[nw.Expr]) -> nw.Expr:
    """The number of the tests that hold."""
    return _joined([test.cast(nw.Int32) for test in tests], operator.add)


def _joined(terms: Sequence[nw.Expr], join: Callable[[nw.Expr, nw.Expr], nw.Expr]) -> nw.Expr:
    """Join terms as a balanced tree, and not as a chain: engines limit an expression's depth."""
    if len(terms) == 1:
        return terms[0]
    middle = len(terms) // 2
    return join(_joined(terms[:middle], join), _joined(terms[middle:], join))


def piecewise(value: nw.Expr, breaks: Floats, pieces: Sequence[nw.Expr]) -> nw.Expr:
    """`pieces[i]` where `breaks[i - 1] <= value < breaks[i]`, found by bisection."""
    if len(pieces) == 1:
        return pieces[0]
    middle = len(pieces) // 2
    return (
        nw.when(value < float(breaks[middle - 1]))
        .then(piecewise(value, breaks[: middle - 1], pieces[:middle]))
        .otherwise(piecewise(value, breaks[middle:], pieces[middle:]))
    )
