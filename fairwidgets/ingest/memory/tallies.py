"""Sort each model's scores within each bucket and outcome, which makes any cutoff exact."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Ints, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import scale_of_parts
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.parallel import for_each
from fairwidgets.ingest.parts import Parts, lack_outcome


def tallies_of(
    scores: dict[str, NDArray[Any]],
    *,
    bucket: NDArray[Any],
    outcome: NDArray[Any],
    per_row: Totals | None,
    buckets: int,
    inclusive: bool,
) -> dict[str, Tally]:
    """A tally for each model. The arrays have an entry for each row."""
    numbering = Parts(buckets, has_unknown=lack_outcome(outcome))
    by_part = rows_by_part(numbering.numbers(bucket, outcome), numbering.count)
    sizes = [len(rows) for rows in by_part]
    tallies = {}
    for model, column in scores.items():
        parts = for_each(partial(_sorted_scores, column, per_row), by_part, sizes)
        scale = scale_of_parts(parts, column.dtype.name, inclusive)
        tallies[model] = Tally(scale, numbering.splits(parts))
    return tallies


def tally_of_people(bucket: NDArray[Any], per_row: Totals | None, buckets: int) -> Tally:
    """For an audit with no score. Everyone has a score of 0, so there is nothing to sort."""
    if per_row is None:
        totals = Totals(people=floats(np.bincount(bucket, minlength=buckets)))
    else:
        totals = per_row.pooled_by(bucket.astype(np.intp), buckets)
    [tally] = tallies_of(
        {"": np.zeros(buckets)},
        bucket=np.arange(buckets),
        outcome=np.zeros(buckets, dtype=bool),
        per_row=totals,
        buckets=buckets,
        inclusive=False,
    ).values()
    return tally


def rows_by_part(part: NDArray[Any], parts: int) -> list[Ints]:
    """The positions of the rows in each part, given each row's part."""
    order = np.argsort(part, kind="stable")  # A radix sort, for keys this small.
    # Of the same type, or NumPy would convert every row's number before it searched.
    later_parts = np.arange(1, parts, dtype=part.dtype)
    return np.split(order, part.searchsorted(later_parts, sorter=order))


def _sorted_scores(column: NDArray[Any], per_row: Totals | None, rows: Ints) -> Distribution:
    scores = floats(column.take(rows))
    if per_row is None:
        scores.sort()
        return Distribution(scores)
    order = scores.argsort()
    return Distribution(scores[order], per_row[rows[order]])
