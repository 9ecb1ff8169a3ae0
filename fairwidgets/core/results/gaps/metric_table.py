"""Each group's confusion cells and metrics, at the cutoffs in force."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import UNKNOWN, Counts
from fairwidgets.core.counts.tally import merge_splits
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.tables import count_column, flat_index

OVERALL = "(all)"


def confusion(comparison: Comparison) -> pd.DataFrame:
    comparison.study.need_outcome("A confusion table")
    return pd.DataFrame(cell_columns(comparison, comparison.counts), index=comparison.index())


def confusion_with_unknown(comparison: Comparison) -> pd.DataFrame:
    """For people to read. Without those in no cell, a zero could be read as "no mistakes"."""
    table = confusion(comparison)
    if comparison.study.outcomes_unknown:
        unknown = comparison.counts.weight.total(UNKNOWN)
        table["outcome_unknown"] = count_column(unknown, comparison.has_fractions)
    return table


def cell_columns(comparison: Comparison, counts: Counts) -> dict[str, Any]:
    cells = counts.weight.by_name
    return {name: count_column(cell, comparison.has_fractions) for name, cell in cells.items()}


def metrics(comparison: Comparison) -> pd.DataFrame:
    columns = metric_columns(comparison, comparison.counts)
    if comparison.study.outcome is not None:
        columns["auc"] = comparison.values("auc")
        if comparison.tally.edges is not None:
            columns["auc_error"] = [split.auc.grid_error for split in comparison.splits]
    return pd.DataFrame(columns, index=comparison.index())


def metrics_with_overall(comparison: Comparison) -> pd.DataFrame:
    """A last row for all who are compared, each at their own group's cutoff."""
    as_one_row = comparison.once_each.counts.pooled()[np.newaxis]
    columns = metric_columns(comparison, as_one_row)
    if comparison.study.outcome is not None:
        auc = merge_splits(comparison.once_each.splits).auc
        columns["auc"] = auc.value if comparison.study.can_know("auc") else np.nan
        if comparison.tally.edges is not None:
            columns["auc_error"] = auc.grid_error
    width = len(comparison.state.group_by)
    keys = [*comparison.keys, OVERALL if width == 1 else (OVERALL,) * width]
    table = pd.concat([metrics(comparison), pd.DataFrame(columns)], ignore_index=True)
    return table.set_axis(flat_index(keys, "group"))


def metric_columns(comparison: Comparison, counts: Counts) -> dict[str, Any]:
    """The size and every metric but AUC, from a table for each row."""
    cells, has_fractions = counts.weight, comparison.has_fractions
    columns = {"n": count_column(cells.total(), has_fractions)}
    if comparison.study.weighted:
        columns["people"] = count_column(counts.people.total(), comparison.is_estimated)
    if comparison.study.outcomes_unknown:
        columns["outcome_unknown"] = count_column(cells.total(UNKNOWN), has_fractions)
    for name, metric in comparison.study.metrics.items():
        if name == "selection_rate":
            columns["flagged"] = count_column(cells.flagged, has_fractions)
        if name not in METRICS:  # A user's formula is their own arithmetic on the known outcomes.
            columns[name] = replace(metric, why_unknowable="").value(cells)
        elif name != "auc":
            columns[name] = metric.value(cells)
    return columns
