"""Each group's confusion cells and metrics, at the cutoffs in force."""

from typing import Any

import pandas as pd

from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.counts.tally import merge_splits
from fairwidgets.core.formula import CELLS
from fairwidgets.core.metrics import add_cells
from fairwidgets.core.tables import amounts, flat_index

OVERALL = "(all)"


def confusion(comparison: Comparison) -> pd.DataFrame:
    comparison.study.need_outcome("A confusion table")
    cells = amounts(comparison.counts[WEIGHT], comparison.study.weighted)
    return pd.DataFrame(cells.T, index=comparison.index(), columns=list(CELLS))


def metrics(comparison: Comparison) -> pd.DataFrame:
    columns = metric_columns(comparison, comparison.counts)
    if comparison.study.outcome is not None:
        columns["auc"] = comparison.values("auc")
        if comparison.tally.edges is not None:
            columns["auc_error"] = [split.auc.grid_error for split in comparison.splits]
    return pd.DataFrame(columns, index=comparison.index())


def metrics_with_overall(comparison: Comparison) -> pd.DataFrame:
    """A last row for all who are compared, each at their own group's cutoff."""
    columns = metric_columns(comparison, comparison.counts.sum(axis=2, keepdims=True))
    if comparison.study.outcome is not None:
        auc = merge_splits(comparison.splits).auc
        columns["auc"] = auc.value
        if comparison.tally.edges is not None:
            columns["auc_error"] = auc.grid_error
    width = len(comparison.state.group_by)
    keys = [*comparison.keys, OVERALL if width == 1 else (OVERALL,) * width]
    table = pd.concat([metrics(comparison), pd.DataFrame(columns)], ignore_index=True)
    return table.set_axis(flat_index(keys, "group"))


def metric_columns(comparison: Comparison, counts: Floats) -> dict[str, Any]:
    """The size and every metric but AUC, from counts with shape (3, 4, rows)."""
    cells, weighted = counts[WEIGHT], comparison.study.weighted
    columns = {"n": amounts(cells.sum(axis=0), weighted)}
    if weighted:
        columns["people"] = amounts(counts[PEOPLE].sum(axis=0), False)
    for name, metric in comparison.study.metrics.items():
        if name == "selection_rate":
            columns["flagged"] = amounts(add_cells(cells, metric.numerator), weighted)
        if name != "auc":
            columns[name] = metric.value(cells)
    return columns
