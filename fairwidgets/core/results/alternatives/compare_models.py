"""Several models side by side, and whether their gaps differ."""

from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import one_of
from fairwidgets.core.formula import CELLS
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.capacity import matching
from fairwidgets.core.results.explanations.adjusted import RowSource
from fairwidgets.core.results.gaps.metric_table import metrics
from fairwidgets.core.stats.correlation import correlation_of, error_of_gap
from fairwidgets.core.stats.effective_size import (
    effective_size_of_mean,
)
from fairwidgets.core.tables import stack

_UNPAIRED = "wider than need be: the rows are not held, so the models are taken as unrelated"
# A second model can change a person's decision, and never their outcome.
_CHANGES_OF_NEGATIVES = [("fp", "tn"), ("tn", "fp")]
_CHANGES_OF_POSITIVES = [("tp", "fn"), ("fn", "tp")]
# For each of `EVERYONE`, its position in `CELLS` when an unknown outcome is taken as a negative.
_AS_CELL = np.array([CELLS.index(cell) for cell in (*CELLS, "fp", "tn")])


def compare_models(
    comparison: Comparison, rows: RowSource | None = None, match: str | None = None
) -> pd.DataFrame:
    comparison.need_known_groups("A comparison of models")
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
        errors = np.sqrt(_variance_of_change(base, other, rows))
        pulls = metric.pulls(other.counts) - metric.pulls(base.counts)
        correlation = correlation_of(pulls, pulls[reference])
        half_width = base.z * error_of_gap(errors, errors[reference], correlation)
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
    metric = base.metric
    old_table, new_table = metric.table(base.counts), metric.table(other.counts)
    before, after = metric.influences(old_table.weight), metric.influences(new_table.weight)
    if rows is None:
        return _variance(before, old_table.as_classes()) + _variance(after, new_table.as_classes())
    # Both models see the same people, and only those whom they treat differently add variance.
    paired = floats([new - old for old in before for new in after])
    # Where no decision changes, what is left is rounding, which must not set the effective size.
    paired[abs(paired) < 1e-8 * abs(before).max(axis=0)] = 0
    classes = _by_pair_of_cells(base, other, rows)
    return _variance(paired, classes) + _variance_of_unseen(base, paired)


def _variance_of_unseen(base: Comparison, paired: Floats) -> Floats:
    """What one more person would add for each way in which a decision can change.

    A few changes, or none, say little of how often the models differ. Without these people, a
    small group in which they happen to agree would seem certain.
    """
    # The weight of one independent decision, which allows for weights and clusters.
    counts = base.metric.table(base.counts)
    person = divide(counts.weight.total(), METRICS["selection_rate"].proportion(counts).size)
    changes = _CHANGES_OF_NEGATIVES  # To a metric that needs no outcome, everyone is a negative.
    if base.metric.needs_outcome:
        changes = [*changes, *_CHANGES_OF_POSITIVES]
    changed = [CELLS.index(old) * len(CELLS) + CELLS.index(new) for old, new in changes]
    return floats(((person * paired[changed]) ** 2).sum(axis=0))


def _variance(influences: Floats, classes: Totals) -> Floats:
    """Of the sum of everyone's influence. Both are by class, and then by group."""
    total = classes.weight.sum(axis=0)
    mean = divide((classes.weight * influences).sum(axis=0), total)
    sum_of_squares = (classes.weight * (influences - mean) ** 2).sum(axis=0)
    return divide(sum_of_squares * total, effective_size_of_mean(influences, classes))


def _by_pair_of_cells(base: Comparison, other: Comparison, rows: RowSource) -> Totals:
    """By the pair of cells that the two models put a person in, and then by group."""
    members, group = rows.members(base)
    cell_before, cell_after = (rows.classify(model)[1][members] for model in (base, other))
    counted = np.isin(EVERYONE, CELLS if base.metric.needs_outcome else EVERYONE)[cell_before]
    pair = _AS_CELL[cell_before] * len(CELLS) + _AS_CELL[cell_after]
    pairs, groups = len(CELLS) ** 2, len(base.groups)
    classes = (pair * groups + group)[counted]
    totals = rows.totals(members[counted]).pooled_by(classes, pairs * groups)
    return totals.map(lambda values: values.reshape(pairs, groups, *values.shape[1:]))
