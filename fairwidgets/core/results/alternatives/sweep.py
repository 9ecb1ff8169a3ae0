"""The metrics and the cost of errors, across cutoffs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells, Counts
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, number
from fairwidgets.core.results.gaps.metric_table import cell_columns, metric_columns
from fairwidgets.core.tables import with_band_names


def sweep(
    comparison: Comparison, cutoffs: Sequence[float] | None, cost_ratio: float
) -> pd.DataFrame:
    comparison.study.need_score("A sweep")
    model, stops = comparison.state.model, comparison.scale.stops
    if cutoffs is not None:
        if not pd.api.types.is_list_like(cutoffs) or not len(cutoffs):
            raise InputError(f"cutoffs must be a list of numbers, not {cutoffs!r}.")
        stops = np.unique(floats([comparison.study.cutoff_of(model, each) for each in cutoffs]))
        comparison = comparison.exact_at(stops.tolist())
    across = comparison.counts_across(stops)
    by_group = [across[group] for group in range(len(comparison.groups))]
    counts = Counts.combine(by_group, Totals.concatenate)
    columns = metric_columns(comparison, counts)
    if comparison.study.outcome is not None:
        cost = expected_cost(counts.weight, cost_ratio)
        if not comparison.study.knows_errors:
            cost = np.full_like(cost, np.nan)
        columns = cell_columns(comparison, counts) | columns | {"cost": cost}
    table = pd.DataFrame(columns, index=comparison.index(cutoff=stops.tolist()))
    return with_band_names(table, "cutoff", comparison.study.bands_of(model))


def total_cost(cells: Cells, cost_ratio: float) -> Floats:
    """The cost of errors, where a false negative costs 1 and a false positive `cost_ratio`."""
    return number("cost_ratio", cost_ratio, 0) * cells.fp + cells.fn


def expected_cost(cells: Cells, cost_ratio: float) -> Floats:
    """The expected cost of errors per person with a known outcome."""
    return divide(total_cost(cells, cost_ratio), cells.known.total())
