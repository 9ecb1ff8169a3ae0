"""Several models side by side, and whether their gaps differ."""

from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT, size_behind
from fairwidgets.core.errors import one_of
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.alternatives.capacity import matching
from fairwidgets.core.results.explanations.adjusted import RowSource
from fairwidgets.core.results.gaps.metric_table import metrics
from fairwidgets.core.tables import stack

_UNPAIRED = "wider than need be: the rows are not held, so the models are taken as unrelated"


def compare_models(
    comparison: Comparison, rows: RowSource | None = None, match: str | None = None
) -> pd.DataFrame:
    if match is not None:
        one_of("match", match, ["selection_rate"])
        comparison.study.need_score("Matching the share flagged")

    def one(model: Comparison) -> pd.DataFrame:
        table = metrics(model)
        values = table[comparison.state.metric].to_numpy()
        table.insert(0, "cutoff", model.cutoffs)
        return table.assign(
            gap=values - values[model.reference], **gap_difference(comparison, model, rows)
        )

    models = comparison.study.tallies
    return stack(
        {
            name: one(matching(comparison, name) if match else comparison.at(model=name))
            for name in models
        },
        "model",
    )


def gap_difference(base: Comparison, other: Comparison, rows: RowSource | None) -> dict[str, Any]:
    """Each group's gap under another model, less that under the one in view."""
    metric, reference = base.metric, base.reference
    change = other.values(metric.name) - base.values(metric.name)
    difference, half, note = change - change[reference], np.full(len(change), np.nan), ""
    if metric.name == "auc":
        note = "no interval for AUC"
    elif other.state.model != base.state.model:
        own, others = (_influences(metric, side.counts[WEIGHT]) for side in (base, other))
        if rows is None:
            variances, note = (
                _variance(own, base.counts) + _variance(others, other.counts),
                _UNPAIRED,
            )
        else:
            paired = (others[None] - own[:, None]).reshape(16, -1)
            variances = _variance(paired, _joint_counts(base, other, rows))
        half = base.z * np.sqrt(variances + variances[reference])
        half[reference] = np.nan
    ends = {"gap_difference_low": difference - half, "gap_difference_high": difference + half}
    return {"gap_difference": difference, **ends, "note": note}


def _influences(metric: Metric, cells: Floats) -> Floats:
    """How far one more person in each cell moves the metric, with shape (4, groups)."""
    step = 1e-6 * cells.sum(axis=0)
    moved = [metric.value(cells + cell[:, None] * step) for cell in np.eye(4)]
    return divide(floats(moved) - metric.value(cells), step)


def _variance(influences: Floats, counts: Floats) -> Floats:
    total = counts[WEIGHT].sum(axis=0)
    mean = divide((counts[WEIGHT] * influences).sum(axis=0), total)
    spread = (counts[WEIGHT] * (influences - mean) ** 2).sum(axis=0)
    return divide(spread * total, size_behind(influences, counts))


def _joint_counts(base: Comparison, other: Comparison, rows: RowSource) -> Floats:
    """By the pair of cells that the two models put a person in, with shape (3, 16, groups)."""
    (group, own), (_, others), groups = rows.classify(base), rows.classify(other), len(base.groups)
    kept = group >= 0
    slot = ((4 * own + others) * groups + group)[kept]
    amounts = [None] * 3 if rows.amounts is None else rows.amounts[:, kept]
    return floats([np.bincount(slot, each, 16 * groups) for each in amounts]).reshape(
        -1, 16, groups
    )
