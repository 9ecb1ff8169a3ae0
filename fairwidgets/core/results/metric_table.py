"""The plain tables: confusion cells and metrics, now and across cutoffs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core import metrics as rates
from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison, stack
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.errors import InputError, number


def amounts(values: Floats, weighted: bool) -> Any:
    """Whole people, unless they are weighted."""
    return values if weighted else np.rint(values).astype(np.int64)


def confusion(comparison: Comparison) -> pd.DataFrame:
    comparison.study.need_outcome("A confusion table")
    cells = amounts(comparison.counts[WEIGHT], comparison.study.weighted)
    return pd.DataFrame(cells.T, index=comparison.index(), columns=list(rates.CELLS))


def metrics(comparison: Comparison) -> pd.DataFrame:
    columns = _columns(comparison, comparison.counts)
    if comparison.study.outcome is not None:
        columns["auc"] = [split.auc.value for split in comparison.splits]
        if comparison.tally.edges is not None:
            columns["auc_error"] = [split.auc.grid_error for split in comparison.splits]
    return pd.DataFrame(columns, index=comparison.index())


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
    counts = comparison.counts_across(stops).reshape(3, 4, -1)
    columns = _columns(comparison, counts)
    if comparison.study.outcome is not None:
        cells = dict(
            zip(rates.CELLS, amounts(counts[WEIGHT], comparison.study.weighted), strict=True)
        )
        columns = cells | columns | {"cost": expected_cost(counts[WEIGHT], cost_ratio)}
    return pd.DataFrame(columns, index=comparison.index(cutoff=stops.tolist()))


def total_cost(cells: Floats, cost_ratio: float) -> Floats:
    """The cost of errors, where a false negative costs 1 and a false positive `cost_ratio`."""
    cost: Floats = number("cost_ratio", cost_ratio, 0) * cells[1] + cells[2]
    return cost


def expected_cost(cells: Floats, cost_ratio: float) -> Floats:
    """The expected cost of errors per person."""
    with np.errstate(invalid="ignore"):
        cost: Floats = total_cost(cells, cost_ratio) / cells.sum(axis=0)
    return cost


def compare_models(comparison: Comparison) -> pd.DataFrame:
    metric = comparison.state.metric

    def one(model: Comparison) -> pd.DataFrame:
        table = metrics(model)
        values = table[metric].to_numpy()
        table.insert(0, "cutoff", model.cutoffs)
        return table.assign(gap=values - values[model.reference])

    return stack(
        {name: one(comparison.at(model=name)) for name in comparison.study.tallies}, "model"
    )


def _columns(comparison: Comparison, counts: Floats) -> dict[str, Any]:
    cells, weighted = counts[WEIGHT], comparison.study.weighted
    columns = {"n": amounts(cells.sum(axis=0), weighted)}
    if weighted:
        columns["people"] = amounts(counts[PEOPLE].sum(axis=0), False)
    for name in rates.metric_names(comparison.study.outcome is not None):
        if name == "selection_rate":
            columns["flagged"] = amounts(cells[0] + cells[1], weighted)
        if name != "auc":
            columns[name] = rates.value(name, cells)
    return columns
