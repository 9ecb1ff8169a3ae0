"""Which side of a gap is worse off. That follows from whether being flagged is a harm."""

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS

# Where a flag is a harm, these are higher for people whom it reaches more readily.
RISE_WITH_FLAGS = ("prevalence", "selection_rate", "tpr", "fpr", "fdr", "npv")
ERRORS = ("fpr", "fnr", "fdr", "for")


def is_benefit(comparison: Comparison) -> bool:
    """Unless it is stated: a risk score's flag is a harm, and a bare selection is a benefit."""
    stated = comparison.state.favorable
    return comparison.study.outcome is None if stated is None else stated


def harm_metric(comparison: Comparison) -> str:
    """The mistake that hurts the person: a wrong flag, or a benefit wrongly refused."""
    if comparison.study.outcome is None:
        return "selection_rate"
    return "fnr" if is_benefit(comparison) else "fpr"


def leading_metric(comparison: Comparison) -> str:
    """The audit's metric where that is a rate other than the default, and otherwise the harm."""
    metric = comparison.metric
    return metric.name if metric.is_rate and metric.name != "fpr" else harm_metric(comparison)


def worse_sign(comparison: Comparison, metric: str) -> int:
    """1 if a higher rate is worse for the people concerned, and -1 if a lower one is."""
    is_unstated = comparison.state.favorable is None
    if metric not in METRICS:  # The user's own rate, which is judged by the cells that it counts.
        counted = set(comparison.study.metrics[metric].numerator)
        if counted <= {"tp", "fp"} or counted <= {"fn", "tn"}:
            return 1 if (counted <= {"tp", "fp"}) != is_benefit(comparison) else -1
        return 1 if counted <= {"fp", "fn"} else -1
    if metric == "accuracy" or (is_unstated and metric not in ("prevalence", "selection_rate")):
        return 1 if metric in ERRORS else -1
    return 1 if (metric in RISE_WITH_FLAGS) != is_benefit(comparison) else -1
