"""Whether acting on the probability does better than flagging everyone, or no one."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import (
    DRAWN_STOPS,
    PLAIN_TICKS,
    Axis,
    Figure,
    Series,
    cutoff_rules,
    largest,
    line,
    score_axis,
    series_of,
)
from fairwidgets.charts.palette import NEUTRAL_RANK
from fairwidgets.core.arrays import NOISE, Floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.calibration.decision_curve import decision_curve, net_benefit
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

if TYPE_CHECKING:
    from fairwidgets.charts.with_values import Chart

LEAD = "In this data, the score's net benefit at this cutoff is {parts}."
PART = "{value} for {members} ({standing})"
STANDINGS = {
    "best": "better than flagging all or none",
    "unsure": "better than flagging all or none, but not surely",
    "all": "no better than flagging all",
    "none": "no better than flagging none",
}
LEAD_NO_PROBABILITY = "Net benefit needs a probability, and {model} is none. Choose another model."
LEAD_UNDEFINED = "Net benefit needs a cutoff from 0 to under 1."
EVERYONE, TITLE, CUTOFF_TITLE = "Flag everyone", "Net benefit", "Cutoff"
LABEL = "Net benefit by cutoff, for {group}"
HEIGHT, MOST_PANELS = 220, 8
# How far the axis reaches below zero, as a share of how far above.
DEPTH = 0.2


class DecisionCurve(ChartView):
    """For a probability: each group's net benefit at every cutoff, against flagging all or none.

    Examples
    --------
    >>> loans = fw.Audit(fw.datasets.german_credit(), score="default_probability",
    ...                  outcome="default", group="age", bins={"age": [25]}, cutoff=0.3)
    >>> fw.DecisionCurve(loans)
    <DecisionCurve>
    """

    _listing = Listing(
        "Net benefit",
        question="Is the score worth acting on?",
        tab=Tab.ALTERNATIVES,
        place=5,
        needs=(Need.SCORE, Need.OUTCOME, Need.PROBABILITY, Need.ERRORS),
    )

    def _lead(self, comparison: Comparison) -> str:
        if not comparison.scale.is_probability:
            return LEAD_NO_PROBABILITY.format(model=comparison.state.model)
        if not all(0 <= comparison.cutoffs[group] < 1 for group in comparison.pair):
            return LEAD_UNDEFINED
        now, parts = net_benefit(comparison, comparison.counts, comparison.cutoffs), []
        for group in comparison.pair:
            value, of_all = now["net_benefit"][group], now["treat_all"][group]
            ahead = "best" if now["low"][group] > max(of_all, 0) else "unsure"
            standing = ahead if value > max(of_all, 0) + NOISE else "all" if of_all > 0 else "none"
            who = sentences.members(comparison, group)
            parts.append(
                PART.format(value=_written(value), members=who, standing=STANDINGS[standing])
            )
        return sentences.of_pair(comparison, LEAD.format(parts=sentences.listed(parts)))

    def _table(self, comparison: Comparison) -> pd.DataFrame | None:
        if not comparison.scale.is_probability:
            return None
        return decision_curve(comparison, thin(_stops(comparison), 10).tolist())

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        if not comparison.scale.is_probability:
            return []
        stops, groups = _stops(comparison), groups[:MOST_PANELS]
        across = net_benefit(comparison, comparison.counts_across(stops), stops)
        now = net_benefit(comparison, comparison.counts, comparison.cutoffs)["net_benefit"]
        top = math.ceil(110 * largest(comparison.values("prevalence")[groups], 0.005) - 1e-9) / 100
        x = Axis(CUTOFF_TITLE, (0, float(stops[-1])), PLAIN_TICKS)
        y = Axis(TITLE, (-DEPTH * top, top), PLAIN_TICKS)
        if comparison.percentile_axis is not None:
            x = score_axis(comparison, CUTOFF_TITLE)
        figures = []
        for group, series in zip(groups, series_of(comparison, groups), strict=True):
            own = {name: values[group] for name, values in across.items()}
            rows = line(
                series.label, x=stops, y=own["net_benefit"], low=own["low"], high=own["high"]
            )
            rows += line(EVERYONE, x=stops, y=own["treat_all"])
            tip = f"{series.label}: {_written(now[group])}"
            point = {
                "group": series.label,
                "x": comparison.cutoffs[group],
                "y": now[group],
                "tip": tip,
            }
            data = {
                "rows": rows,
                "points": [point] if now[group] >= y.domain[0] else [],
                "guide": [{"x": end, "y": 0} for end in x.domain],
                "rules": cutoff_rules(comparison, [group]),
            }
            both = [series, Series(EVERYONE, NEUTRAL_RANK)]
            figures.append(
                Figure("curves", LABEL.format(group=series.label), both, x, y, data, HEIGHT)
            )
        return figures

    def _drawn(self, comparison: Comparison, figures: list[Figure]) -> "Chart":
        comparison.need_probability("A decision curve")
        return super()._drawn(comparison, figures)


def _written(benefit: float) -> str:
    """With one more decimal where a rare outcome would leave it a single digit."""
    return numbers.fixed(4 if 0 < abs(benefit) < 0.01 else 3)(benefit)


def _stops(comparison: Comparison) -> Floats:
    stops = comparison.scale.stops
    return thin(np.union1d(stops[(stops >= 0) & (stops < 1)], [0]), DRAWN_STOPS)
