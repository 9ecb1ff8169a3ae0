"""A trend's tables, each as its values and as the text that a reader sees."""

import numpy as np
import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import NOT_SHOWN, distinct_names
from fairwidgets.core.results.over_time.series import by_period, timeline_of
from fairwidgets.core.results.over_time.trend import Trend
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.over_time import periods

_GAPS = {"Gap": "difference", "Gap low": "difference_low", "Gap high": "difference_high"}
_NOT_KNOWN = "Not known"


def by_group_and_period(
    comparison: Comparison, trend: Trend, digits: numbers.Digits
) -> tuple[pd.DataFrame, pd.DataFrame]:
    names = periods.short_names(timeline_of(comparison.study))
    groups, rate = comparison.ranked, trend.metric.short_title
    values = pd.DataFrame(
        {
            "Group": [comparison.labels[group] for group in groups for _ in names],
            "Period": names * len(groups),
            "Out of": trend.people[groups].ravel(),
            "Rate": trend.gaps["value"][groups].ravel(),
            **{heading: trend.gaps[name][groups].ravel() for heading, name in _GAPS.items()},
            "Ratio": trend.gaps["ratio"][groups].ravel(),
            "Change": np.where(trend.changed[groups].ravel(), "changed", ""),
        }
    )
    forms = {
        "Out of": numbers.count,
        "Rate": digits.value,
        **dict.fromkeys(_GAPS, numbers.signed(digits.size)),
        "Ratio": rounding.ratio_format(comparison),
    }
    texts = values.assign(**{name: values[name].map(form) for name, form in forms.items()})
    # A formula of the user's may have the name of another column.
    headings = distinct_names([rate if name == "Rate" else str(name) for name in values])
    return values.set_axis(headings, axis=1), texts.set_axis(headings, axis=1)


def rate_in(trend: Trend, group: int, period: int, digits: numbers.Digits) -> str:
    return f"{trend.metric.title} {digits.value(trend.gaps['value'][group, period])}"


def counts_in(comparison: Comparison, group: int, period: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One group's confusion table in one period."""
    counted, phrases = by_period(comparison), comparison.study.words.phrases
    cells = {name: float(cell) for name, cell in counted.counts[group, period].weight.held.items()}
    if comparison.study.outcome is None:
        name = periods.short_names(timeline_of(comparison.study))[period]
        rows = [[name, cells["fp"], cells["tn"]]]
    else:
        rows = [
            [sentences.capitalised(phrases["positive"]), cells["tp"], cells["fn"]],
            [sentences.capitalised(phrases["negative"]), cells["fp"], cells["tn"]],
        ]
        unknown = [cells.get("unknown_flagged", 0.0), cells.get("unknown_not_flagged", 0.0)]
        if any(unknown):
            rows.append([_NOT_KNOWN, *unknown])
    decisions = [sentences.capitalised(phrases[name]) for name in ("flagged", "clear")]
    corner = "Period" if comparison.study.outcome is None else "Outcome"
    values = pd.DataFrame(rows, columns=list(distinct_names([corner, *decisions])))

    figures = values.columns[1:]
    if counted.pooled[group] and not any(cells.values()):
        withheld = values.assign(**dict.fromkeys(figures, NOT_SHOWN))
        return withheld, withheld
    return values, values.assign(**{name: values[name].map(numbers.count) for name in figures})
