"""Several models side by side, and whether their gaps differ."""

from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import one_of
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.alternatives.capacity import matching
from fairwidgets.core.results.explanations.adjusted import RowSource
from fairwidgets.core.results.gaps.metric_table import metrics
from fairwidgets.core.stats.effective_size import (
    effective_size_of_mean,
)
from fairwidgets.core.tables import stack

_UNPAIRED = "wider than need be: the rows are not held, so the models are taken as unrelated"


def compare_models(
    comparison: Comparison, rows: RowSource | None = None, match: str | None = None
) -> pd.DataFrame:
    if match is not None:
        one_of("match", match, ["selection_rate"])
        comparison.study.need_score("Matching the share flagged")

    tables = {}
    for name in comparison.study.tallies:
        model = matching(comparison, name) if match else comparison.at(model=name)
        table = metrics(model)
        values = table[comparison.state.metric].to_numpy()
        table.insert(0, "cutoff", model.cutoffs)
        tables[name] = table.assign(
            gap=values - values[model.reference], **gap_difference(comparison, model, rows)
        )
    return stack(tables, "model")


def gap_difference(base: Comparison, other: Comparison, rows: RowSource | None) -> dict[str, Any]:
    """Each group's gap under another model, less that under the one in view."""
    metric, reference = base.metric, base.reference
    change = other.values(metric.name) - base.values(metric.name)
    difference = change - change[reference]
    half_width, note = np.full(len(change), np.nan), ""
    if metric.name == "auc":
        note = "no interval for AUC"
    elif other.state.model != base.state.model:
        variances = _variance_of_change(base, other, rows)
        half_width = base.z * np.sqrt(variances + variances[reference])
        half_width[reference] = np.nan
        note = _UNPAIRED if rows is None else ""
    return {
        "gap_difference": difference,
        "gap_difference_low": difference - half_width,
        "gap_difference_high": difference + half_width,
        "note": note,
    }


def _variance_of_change(base: Comparison, other: Comparison, rows: RowSource | None) -> Floats:
    """Of each group's metric under one model less that under the other, by the delta method."""
    before = _influences(base.metric, base.counts.weight)
    after = _influences(base.metric, other.counts.weight)
    if rows is None:
        names = list(base.counts.held)
        return _variance(before, base.counts.as_classes(names)) + _variance(
            after, other.counts.as_classes(names)
        )
    # Both models see the same people, and only those whom they treat differently add variance.
    paired = floats([new - old for old in before for new in after])
    return _variance(paired, _by_pair_of_cells(base, other, rows))


def _influences(metric: Metric, cells: Cells) -> Floats:
    """How far one more person moves the metric: for each cell, and then for each group."""
    step = 1e-6 * cells.total()
    moved = [
        metric.value(Cells(**(cells.held | {name: cell + step})))
        for name, cell in cells.held.items()
    ]
    return divide(floats(moved) - metric.value(cells), step)


def _variance(influences: Floats, classes: Totals) -> Floats:
    """Of the sum of everyone's influence. Both are by class, and then by group."""
    total = classes.weight.sum(axis=0)
    mean = divide((classes.weight * influences).sum(axis=0), total)
    sum_of_squares = (classes.weight * (influences - mean) ** 2).sum(axis=0)
    return divide(sum_of_squares * total, effective_size_of_mean(influences, classes))


def _by_pair_of_cells(base: Comparison, other: Comparison, rows: RowSource) -> Totals:
    """By the pair of cells that the two models put a person in, and then by group."""
    group, cell_before = rows.classify(base)
    _, cell_after = rows.classify(other)
    compared = group >= 0
    pair = cell_before * len(base.counts.held) + cell_after
    pairs, groups = len(base.counts.held) ** 2, len(base.groups)
    totals = rows.totals(compared).pooled_by((pair * groups + group)[compared], pairs * groups)
    return totals.map(lambda values: values.reshape(pairs, groups, *values.shape[1:]))
