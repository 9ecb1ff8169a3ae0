"""Each group's gap to the reference, period by period."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.core.results.gaps.disparities import Columns, rate_gaps
from fairwidgets.core.results.over_time.changes import History, histories
from fairwidgets.core.results.over_time.series import by_period, must_wait, timeline_of
from fairwidgets.core.stats.effective_size import Proportion
from fairwidgets.core.tables import count_column

_COLUMNS = ("value", "difference", "difference_low", "difference_high")


class Trend(NamedTuple):
    metric: Metric
    # Each has an entry for each group, and then for each period.
    people: Floats
    gaps: Columns
    changed: Bools
    # For each group but the reference.
    histories: dict[int, History]


def rate_named(comparison: Comparison, given: object) -> Metric:
    column = timeline_of(comparison.study).periods.name
    metric = comparison.study.knowable_metric(shown_rate(comparison) if given is None else given)
    if not metric.is_rate:
        raise InputError(
            f"A trend follows a rate, such as 'selection_rate' or 'fpr', and {metric.name!r} is "
            f"not one. Use disparities({metric.name!r}, by={column!r})."
        )
    return metric


def trend_of(comparison: Comparison, metric: Metric) -> Trend:
    counts, reference = by_period(comparison).counts, comparison.reference
    rate, size = metric.proportion(counts)
    rates = Proportion(np.where(must_wait(comparison.study, metric), np.nan, rate), size)
    correlation = metric.correlation(counts, counts[reference])
    gaps = rate_gaps(rates, reference, comparison.z, correlation)
    for name in ("difference_low", "difference_high", "ratio_low", "ratio_high"):
        gaps[name][reference] = np.nan

    found = histories(comparison, metric, comparison.state.confidence)
    changed = np.zeros(rate.shape, dtype=bool)
    for group, history in found.items():
        changed[group, history.series.periods[history.changes]] = True
    return Trend(metric, counts.people.total(metric.denominator), gaps, changed, found)


def trend_table(comparison: Comparison, trend: Trend) -> pd.DataFrame:
    columns = {
        "n": count_column(trend.people.ravel()),
        **{name: trend.gaps[name].ravel() for name in _COLUMNS},
        "changed": trend.changed.ravel(),
    }
    periods = timeline_of(comparison.study).periods.levels
    return pd.DataFrame(columns, index=comparison.index(period=periods))
