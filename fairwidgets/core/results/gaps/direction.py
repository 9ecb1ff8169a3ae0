"""Which side of a gap is worse off. That follows from whether being flagged is a harm."""

from collections.abc import Sequence

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS

# Where a flag is a harm, these are higher for people whom it reaches more readily.
RISE_WITH_FLAGS = ("prevalence", "selection_rate", "tpr", "fpr", "fdr", "npv")
ERRORS = ("fpr", "fnr", "fdr", "for")


def is_benefit(comparison: Comparison) -> bool:
    """Unless it is stated: a risk score's flag is a harm, and a bare selection is a benefit.

    So is passing stages, with an outcome or without.
    """
    study, stated = comparison.study, comparison.state.favorable
    return (study.outcome is None or bool(study.stages)) if stated is None else stated


def harm_metric(comparison: Comparison) -> str:
    """The mistake that hurts the person: a wrong flag, or a benefit wrongly refused.

    Where mistakes cannot be known, it is selection itself.
    """
    if not comparison.study.knows_errors:
        return "selection_rate"
    return "fnr" if is_benefit(comparison) else "fpr"


def metric_among(comparison: Comparison, names: Sequence[str]) -> str:
    """For a view that can show only these: the metric in force, or the harm, or else the first."""
    for name in (comparison.state.metric, harm_metric(comparison)):
        if name in names:
            return name
    return names[0]


def shown_rate(comparison: Comparison) -> str:
    """For a view that can show any rate, and no other metric."""
    rates = [name for name, metric in comparison.study.metrics.items() if metric.is_rate]
    return metric_among(comparison, rates)


def worse_sign(comparison: Comparison, metric: str) -> int:
    """1 if a higher rate is worse for the people concerned, and -1 if a lower one is."""
    if metric not in METRICS:
        counted = set(comparison.study.metrics[metric].numerator)
        is_higher_worse = _is_more_worse(counted, is_benefit(comparison))
    elif metric == "accuracy":
        is_higher_worse = False
    elif comparison.state.favorable is None and metric not in ("prevalence", "selection_rate"):
        # With no direction stated, all that is sure is that mistakes are bad.
        is_higher_worse = metric in ERRORS
    elif is_benefit(comparison):
        is_higher_worse = metric not in RISE_WITH_FLAGS
    else:
        is_higher_worse = metric in RISE_WITH_FLAGS
    return 1 if is_higher_worse else -1


def _is_more_worse(counted: set[str], flag_is_benefit: bool) -> bool:
    """A rate of the user's own is judged by the cells that it counts."""
    if counted <= {"tp", "fp"}:  # Only people who are flagged.
        return not flag_is_benefit
    if counted <= {"fn", "tn"}:  # Only people who are not.
        return flag_is_benefit
    return counted <= {"fp", "fn"}  # Only mistakes.
