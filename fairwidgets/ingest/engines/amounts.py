"""Add up an amount inside an engine: one pass for its range and centre, and one for its sums."""

import math
from typing import NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.amount import Amount, centre_near, terms
from fairwidgets.core.counts.totals import Totals
from fairwidgets.ingest import values
from fairwidgets.ingest.amounts import Seen, check_range, warn_about_amount
from fairwidgets.ingest.engines.codebook import Codebook
from fairwidgets.ingest.engines.count_queries import CountQueries
from fairwidgets.ingest.engines.expressions import is_missing
from fairwidgets.ingest.engines.failures import MOST_LINES, SourceChangedError
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.engines.slots import by_value
from fairwidgets.ingest.stray_codes import MOST_CODES, may_be_codes

# The first rows supply a few ordinary values, which show that the ends are not all there is.
_PREVIEW_ROWS = 2_000


class _Range(NamedTuple):
    low: float
    high: float
    centre: float


def count_amount(queries: CountQueries, codebook: Codebook, column: str, everyone: float) -> Amount:
    """`everyone` is the number of people that the first pass counted."""
    table = queries.table
    name, rows = table.names[column], queries.kept_by_bucket().with_columns(value=nw.col(column))
    people = nw.col("count") if "count" in table.names else None
    weight = nw.col("weight") if "weight" in table.names else None
    low, high, centre = _range_of(rows)
    check_range(name, low, high)

    each = nw.lit(1.0) if people is None else people
    sums = {"people": each, **dict(terms(nw.col("value") - centre, people, weight))}
    added = {name: _where(_is_finite(), term, 0.0) for name, term in sums.items()}
    added["everyone"] = each
    added["infinite"] = _where(nw.col("value").abs() == math.inf, each, 0.0)
    lines = rows.with_columns(**added).count(table.factors, dict.fromkeys(added, "sum"), MOST_LINES)
    if _numbers(lines, "everyone").sum() != everyone:
        raise SourceChangedError

    by_line = Totals(**{name: _numbers(lines, name) for name in sums})
    by_bucket = by_line.pooled_by(codebook.bucket_of(lines), len(codebook.buckets))
    amount = Amount(centre=centre, sums=by_bucket, people=by_bucket.people)
    seen = Seen(
        everyone=everyone,
        infinite=_numbers(lines, "infinite").sum(),
        extremes=_extremes(rows, low, high) if may_be_codes(low, high) else floats([]),
        is_frequency_table=people is not None,
    )
    warn_about_amount(name, amount, seen)
    return amount


def _range_of(rows: Query) -> _Range:
    value = nw.col("value")
    finite = rows.filter(_is_finite())
    line = finite.with_columns(low=value, high=value, total=value, squares=value * value).count(
        ["exclusion"], {"low": "min", "high": "max", "total": "sum", "squares": "sum"}, most=1
    )
    if not len(line):
        return _Range(low=math.inf, high=-math.inf, centre=0.0)
    low, high, total, squares, count = (
        float(_numbers(line, name)[0]) for name in ("low", "high", "total", "squares", "rows")
    )
    mean = total / count
    return _Range(low, high, centre_near(mean, math.sqrt(abs(squares / count - mean * mean))))


def _extremes(rows: Query, low: float, high: float) -> Floats:
    """The ends, the values on either side of zero, the highest below any codes, and a few more."""
    value = nw.col("value")
    line = (
        rows.filter(_is_finite())
        .with_columns(
            least_positive=_where(value > 0, value, high),
            greatest_negative=_where(value < 0, value, low),
            below_codes=_where(value < high - MOST_CODES, value, low),
        )
        .count(
            ["exclusion"],
            {"least_positive": "min", "greatest_negative": "max", "below_codes": "max"},
            most=1,
        )
    )
    first_rows, keys = by_value(rows.first(_PREVIEW_ROWS).filter(_is_finite()))
    ordinary = _numbers(first_rows.count(keys, {}, _PREVIEW_ROWS), "slot")
    names = ("least_positive", "greatest_negative", "below_codes")
    return np.union1d([low, high, *(_numbers(line, name)[0] for name in names)], ordinary)


def _is_finite() -> nw.Expr:
    return ~is_missing("value") & (nw.col("value").abs() != math.inf)


def _where(test: nw.Expr, value: nw.Expr, otherwise: float) -> nw.Expr:
    return nw.when(test).then(value).otherwise(nw.lit(otherwise))


def _numbers(lines: pd.DataFrame, name: str) -> Floats:
    return floats(values.numbers(name, lines[name]))
