"""How an audit's rates, ratios and amounts are rounded, alike wherever they are shown."""

import math
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from fairwidgets.core.arrays import divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.impact import has_no_range, policy_range
from fairwidgets.core.stats.effective_size import Proportion
from fairwidgets.text import numbers

# The share flagged, among those with each outcome.
FLAGGED_GIVEN = ("fpr", "tpr")
# Each finding asks for its digits, and there can be thousands.
_DIGITS: WeakKeyDictionary[Comparison, dict[str, numbers.Digits]] = WeakKeyDictionary()


def metric_digits(comparison: Comparison, name: str, *also: numbers.Rates) -> numbers.Digits:
    """How a metric is written wherever it is shown. It does not depend on the focus.

    `also` are further pairs that are shown with the groups, such as a subgroup and everyone else.
    """
    metric = comparison.study.metrics[name]
    if not metric.is_rate:
        digits = numbers.in_units(3)
        gaps = numbers.in_percent(1) if metric.is_bounded else digits
        return gaps._replace(decimals=digits.decimals, value=digits.value)
    known = _DIGITS.setdefault(comparison, {})
    if name not in known:
        pairs = rates_against(metric.proportion(comparison.counts), comparison.reference)
        known[name] = numbers.rate_digits(pairs)
    return numbers.finest([known[name], numbers.rate_digits(also)])


def rates_against(rates: Proportion, base: int) -> list[numbers.Rates]:
    """One of some rates, paired with each of the others, or else alone."""
    variances = divide(rates.rate * (1 - rates.rate), rates.size)
    errors = np.sqrt(np.maximum(variances + variances[base], 0))
    pairs = [
        numbers.Rates(own=float(rate), base=float(rates.rate[base]), error=float(error))
        for rate, error in zip(rates.rate, errors, strict=True)
    ]
    del pairs[base]
    return pairs or [numbers.Rates(own=float(rates.rate[base]), base=math.nan)]


def shared_digits(comparisons: Iterable[Comparison], name: str) -> numbers.Digits:
    """For a metric in several strata, or under several models, side by side."""
    return numbers.finest(metric_digits(each, name) for each in comparisons)


def ratio_format(comparison: Comparison) -> numbers.Format:
    return numbers.ratio_format(comparison.state.tolerance)


def delta_digits(comparison: Comparison, outcome: int) -> numbers.Digits:
    """With no range set, a mean is the chance of a flag and Δ a gap in it: they read as rates."""
    if has_no_range(comparison):
        return metric_digits(comparison, FLAGGED_GIVEN[outcome])
    return amount_digits(comparison)


def amount_digits(comparison: Comparison) -> numbers.Digits:
    low, high = policy_range(comparison)
    return numbers.on_scale(high - low)


def amount_format(comparison: Comparison) -> numbers.Format:
    """How to write an amount of the policy in force."""
    return amount_digits(comparison).value
