"""Read amounts that are in memory, and add them up by bucket."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.amount import Amount
from fairwidgets.core.counts.totals import Totals
from fairwidgets.ingest import values
from fairwidgets.ingest.amounts import Seen, check_range, warn_about_amount
from fairwidgets.ingest.stray_codes import may_be_codes


class CountedAmount(NamedTuple):
    # For each counted row. NaN where it is missing or infinite.
    of_rows: Floats
    amount: Amount


def count_amount(
    series: "pd.Series[Any]",
    *,
    positions: Ints | None,
    bucket: NDArray[Any],
    buckets: int,
    per_row: Totals | None,
    is_frequency_table: bool,
) -> CountedAmount:
    """`positions` are those of the counted rows in the column, or None for all of them."""
    name, given = str(series.name), floats(values.numbers("amount", series))
    if positions is not None:
        given = given.take(positions)
    people = np.broadcast_to(1.0, given.shape) if per_row is None else per_row.people
    is_infinite = np.isinf(given)
    of_rows = np.where(is_infinite, np.nan, given) if is_infinite.any() else given
    low, high = np.fmin.reduce(of_rows, initial=np.inf), np.fmax.reduce(of_rows, initial=-np.inf)
    check_range(name, float(low), float(high))

    amount = Amount.of_rows(of_rows, bucket, buckets, per_row)
    seen = Seen(
        everyone=len(given) if per_row is None else people.sum(),
        infinite=people[is_infinite].sum(),
        extremes=np.unique(of_rows[~np.isnan(of_rows)]) if may_be_codes(low, high) else floats([]),
        is_frequency_table=is_frequency_table,
    )
    warn_about_amount(name, amount, seen)
    return CountedAmount(of_rows, amount)
