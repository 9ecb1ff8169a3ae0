"""The eleven functions of the R package `fairness`, with its names, arguments and numbers."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from fairwidgets.core.errors import InputError
from fairwidgets.parity.arguments import Breaks, audit_of
from fairwidgets.parity.result import ParityResult

__all__ = [
    "ParityResult",
    "acc_parity",
    "dem_parity",
    "equal_odds",
    "fnr_parity",
    "fpr_parity",
    "mcc_parity",
    "npv_parity",
    "pred_rate_parity",
    "prop_parity",
    "roc_parity",
    "spec_parity",
]

_Function = TypeVar("_Function", bound=Callable[..., ParityResult])
_PARAMETERS = {
    "data": "A data frame that is in memory.",
    "outcome": "The column that says what happened. It has two values.",
    "group": "The column that says who is compared.",
    "probs": "A column name or a vector: the probability of the outcome that is not the base.",
    "preds": "A column name or a vector of decisions, in place of `probs`.",
    "outcome_base": "The negative outcome. The default is the first level.",
    "cutoff": "People are flagged when `probs` is above it.",
    "base": "The group that others are compared with. The default is the first level.",
    "group_breaks": "For a numeric group: edges, or a number of intervals of equal width.",
}


def _with_parameters(function: _Function) -> _Function:
    """Put the shared descriptions of the arguments into a docstring, ahead of its example."""
    lines = [f"{name}\n    {_PARAMETERS[name]}" for name in inspect.signature(function).parameters]
    section = "\n".join(["Parameters", "----------", *lines, "", "Examples"])
    function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("Examples", section)
    return function


@_with_parameters
def dem_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Demographic parity: the number of people flagged in each group.

    As in R this counts people, so it mostly reflects group size. `prop_parity` compares shares.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.dem_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    2174.0
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "dem_parity")


@_with_parameters
def prop_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Proportional parity: the share of each group that is flagged.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.prop_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.588
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "prop_parity")


@_with_parameters
def equal_odds(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """The true positive rate, TP / (TP + FN), in each group.

    As in R this is not equalized odds in full, which also needs `fpr_parity`.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.equal_odds(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.72
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "equal_odds")


@_with_parameters
def pred_rate_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Predictive rate parity: precision, TP / (TP + FP), in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.pred_rate_parity(people, "two_year_recid", "race", "decile_score",
    ...                                     cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.63
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "pred_rate_parity")


@_with_parameters
def acc_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Accuracy parity: the share of right decisions in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.acc_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.638
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "acc_parity")


@_with_parameters
def fnr_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """False negative rate parity: FN / (TP + FN) in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.fnr_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.28
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "fnr_parity")


@_with_parameters
def fpr_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """False positive rate parity: FP / (FP + TN) in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.fpr_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.448
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "fpr_parity")


@_with_parameters
def npv_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Negative predictive value parity: TN / (TN + FN) in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.npv_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.65
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "npv_parity")


@_with_parameters
def spec_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Specificity parity: TN / (TN + FP) in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.spec_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.552
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "spec_parity")


@_with_parameters
def mcc_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any = None,
    preds: Any = None,
    outcome_base: Any = None,
    cutoff: float = 0.5,
    base: Any = None,
    group_breaks: Breaks = None,
) -> ParityResult:
    """Matthews correlation parity: how closely decisions follow outcomes in each group.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.mcc_parity(people, "two_year_recid", "race", "decile_score", cutoff=4)
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.276
    """
    audit = audit_of(data, outcome, group, probs, preds, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "mcc_parity")


@_with_parameters
def roc_parity(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any,
    base: Any = None,
    group_breaks: Breaks = None,
    *,
    outcome_base: Any = None,
    cutoff: float | None = None,
) -> ParityResult:
    """ROC AUC parity: how well the score ranks people within each group.

    An AUC under 0.5 is reported as it is. `cutoff` changes no figure: it is where `.audit` starts.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> result = fw.parity.roc_parity(people, "two_year_recid", "race", "decile_score")
    >>> print(result.metric["African-American"].iloc[0].round(3))
    0.692
    """
    if probs is None:
        raise InputError("roc_parity needs probs=: decisions have no ROC curve.")
    audit = audit_of(data, outcome, group, probs, None, outcome_base, cutoff, base, group_breaks)
    return ParityResult(audit, "roc_parity")
