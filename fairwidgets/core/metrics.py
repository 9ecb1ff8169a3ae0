"""Every metric, defined once. The browser receives these definitions as data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairwidgets.core.arrays import Floats, divide
from fairwidgets.core.counts.distribution import WEIGHT, effective_size

# Counts have shape (3, 4, ...): weight, squared weight and people, for each of these cells.
CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Metric:
    title: str
    # The cells above and below the line. Both are empty for a metric that is not a proportion.
    numerator: tuple[str, ...] = ()
    denominator: tuple[str, ...] = ()
    # Keys of `Words.phrases`: "Of those <given>, 45% were <event>".
    given: str = ""
    event: str = ""


METRICS = {
    "prevalence": Metric("Prevalence", ("tp", "fn"), CELLS, "", "positive"),
    "selection_rate": Metric("Selection rate", ("tp", "fp"), CELLS, "", "flagged"),
    "tpr": Metric("True positive rate", ("tp",), ("tp", "fn"), "positive", "flagged"),
    "fpr": Metric("False positive rate", ("fp",), ("fp", "tn"), "negative", "flagged"),
    "fnr": Metric("False negative rate", ("fn",), ("tp", "fn"), "positive", "clear"),
    "tnr": Metric("True negative rate", ("tn",), ("fp", "tn"), "negative", "clear"),
    "ppv": Metric("Positive predictive value", ("tp",), ("tp", "fp"), "flagged", "positive"),
    "npv": Metric("Negative predictive value", ("tn",), ("fn", "tn"), "clear", "negative"),
    "fdr": Metric("False discovery rate", ("fp",), ("tp", "fp"), "flagged", "negative"),
    "for": Metric("False omission rate", ("fn",), ("fn", "tn"), "clear", "positive"),
    "accuracy": Metric("Accuracy", ("tp", "tn"), CELLS),
    "balanced_accuracy": Metric("Balanced accuracy"),
    "f1": Metric("F1 score"),
    "mcc": Metric("Matthews correlation"),
    "auc": Metric("Area under the ROC curve"),
}
RATES = tuple(name for name, metric in METRICS.items() if metric.denominator)
CUTOFF_METRICS = tuple(name for name in METRICS if name != "auc")


def metric_names(has_outcome: bool) -> tuple[str, ...]:
    return tuple(METRICS) if has_outcome else ("selection_rate",)


def add_cells(cells: Floats, names: Sequence[str]) -> Floats:
    """Sum the named cells of an array with shape (4, ...)."""
    total: Floats = cells[[CELLS.index(name) for name in names]].sum(axis=0)
    return total


def value(name: str, cells: Floats) -> Floats:
    """Any metric but AUC, from an array with shape (4, ...)."""
    tp, fp, fn, tn = cells
    if name == "balanced_accuracy":
        return (value("tpr", cells) + value("tnr", cells)) / 2
    if name == "f1":
        return divide(2 * tp, 2 * tp + fp + fn)
    if name == "mcc":
        return divide(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))
    metric = METRICS[name]
    return divide(add_cells(cells, metric.numerator), add_cells(cells, metric.denominator))


def proportion(name: str, counts: Floats) -> tuple[Floats, Floats]:
    """A rate, and the effective number of people that it rests on."""
    totals = add_cells(counts.swapaxes(0, 1), METRICS[name].denominator)
    return value(name, counts[WEIGHT]), effective_size(totals)


def why_undefined(name: str, cells: Floats, phrases: dict[str, str]) -> str:
    """Which people are absent, for a metric that came out as NaN."""
    if not cells.any():
        return "nobody is in this group"
    needs = {"mcc": ("tpr", "fpr", "ppv", "npv")}.get(name, ("tpr", "fpr"))
    for rate in (name,) if name in RATES else needs:
        if not add_cells(cells, METRICS[rate].denominator):
            return f"the group has none of {phrases['those_' + METRICS[rate].given]}"
    return ""
