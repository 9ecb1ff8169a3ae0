"""The metrics and the cost of errors, across cutoffs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.errors import InputError, number
from fairwidgets.core.formula import CELLS
from fairwidgets.core.results.gaps.metric_table import metric_columns
from fairwidgets.core.tables import amounts


def sweep(
    comparison: Comparison, cutoffs: Sequence[float] | None, cost_ratio: float
) -> pd.DataFrame:
    comparison.study.need_score("A sweep")
    stops = comparison.scale.stops
    if cutoffs is not None:
        if not pd.api.types.is_list_like(cutoffs) or not len(cutoffs):
            raise InputError(f"cutoffs must be a list of numbers, not {cutoffs!r}.")
        stops = np.unique(floats([number("cutoff", cutoff) for cutoff in cutoffs]))
        comparison = comparison.exact_at(stops.tolist())
    counts = comparison.counts_across(stops).reshape(comparison.study.measures, 4, -1)
    columns = metric_columns(comparison, counts)
    if comparison.study.outcome is not None:
        cells = dict(zip(CELLS, amounts(counts[WEIGHT], comparison.study.weighted), strict=True))
        columns = cells | columns | {"cost": expected_cost(counts[WEIGHT], cost_ratio)}
    return pd.DataFrame(columns, index=comparison.index(cutoff=stops.tolist()))


def total_cost(cells: Floats, cost_ratio: float) -> Floats:
    """The cost of errors, where a false negative costs 1 and a false positive `cost_ratio`."""
    _, fp, fn, _ = cells
    cost: Floats = number("cost_ratio", cost_ratio, 0) * fp + fn
    return cost


def expected_cost(cells: Floats, cost_ratio: float) -> Floats:
    """The expected cost of errors per person."""
    with np.errstate(invalid="ignore"):
        cost: Floats = total_cost(cells, cost_ratio) / cells.sum(axis=0)
    return cost
