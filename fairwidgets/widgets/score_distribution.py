"""Two groups' scores, laid over each other."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import (
    MANY_TICKS,
    Axis,
    Figure,
    bar_edges,
    cutoff_rules,
    largest,
    line,
    score_axis,
    series_of,
)
from fairwidgets.core import schema
from fairwidgets.core.arrays import Floats, divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE
from fairwidgets.core.metrics import MARGINS
from fairwidgets.core.results.gaps.distances import distances
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = (
    "{among}the scores of {focus} and {reference} differ by a total variation of "
    "{variation}{effect}."
)
EFFECT = ", and a Cohen's d of {d}"
AMONG = "among {those}, "
LEAD_UNDEFINED = "There are not two groups of scores to compare."
LABEL = "Score distributions"
SHARE_TITLE = "Share of the group"


def _outcome(view: View, _: str, outcome: int | None) -> int | None:
    if outcome is not None:
        distances(view._coordinator.comparison, outcome)  # Raises unless there is such an outcome.
    return None if outcome is None else int(outcome)


class ScoreDistribution(ChartView):
    """Two groups' scores with their total variation shaded; `outcome=0` or `1` for one class.

    Examples
    --------
    >>> fw.ScoreDistribution(audit, outcome=0)
    <ScoreDistribution>
    """

    _listing = Listing(
        "Score distributions",
        question="How far apart are the scores?",
        tab=Tab.CRITERIA,
        place=3,
        needs=(Need.SCORE,),
    )

    outcome = Option(None, schema.among(None, 0, 1), _outcome)

    def _lead(self, comparison: Comparison) -> str:
        distance = distances(comparison, self.outcome).iloc[comparison.focus]
        if comparison.focus == comparison.reference or math.isnan(distance["total_variation"]):
            return LEAD_UNDEFINED
        among = ""
        if self.outcome is not None:
            among = AMONG.format(those=sentences.those_with(comparison, self.outcome))
        variation, d = numbers.percent(distance["total_variation"]), distance["cohens_d"]
        effect = "" if math.isnan(d) else EFFECT.format(d=numbers.decimal(d))
        lead = sentences.say(comparison, LEAD, among=among, variation=variation, effect=effect)
        cells = EVERYONE if self.outcome is None else MARGINS[sentences.OUTCOME_NAMES[self.outcome]]
        return sentences.of_pair(comparison, sentences.capitalised(lead), [cells])

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return comparison.addressable(distances(comparison, self.outcome))

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        return [histograms(comparison, self.outcome)]


def histograms(comparison: Comparison, outcome: int | None) -> Figure:
    """The focus and the reference, with the parts that do not overlap shaded."""
    scale, pair, edges = comparison.scale, comparison.pair, bar_edges(comparison)
    weights = comparison.bands_across(edges).among(outcome).weight[pair]
    shares = divide(weights, weights.sum(axis=1, keepdims=True))
    series = series_of(comparison, pair)
    rules, levels = cutoff_rules(comparison, pair), scale.band_levels
    x = score_axis(comparison, comparison.state.model)
    if levels is not None:
        # Each bar is centred on its one score, and a cutoff lies between two bars.
        edges = _edges_around(levels)
        side: Literal["left", "right"] = "left" if comparison.study.inclusive else "right"
        rules = [
            {"x": edges[scale.exact(levels).searchsorted(scale.exact(rule["x"]), side)]}
            for rule in rules
        ]
        x = replace(
            x, domain=edges[[0, -1]].tolist(), values=levels.tolist(), tick_count=MANY_TICKS
        )
    rows = [
        row
        for (label, _), heights in zip(series, shares, strict=True)
        for row in line(label, x=edges.repeat(2)[1:-1], y=heights.repeat(2))
    ]
    (focus, _), (reference, _) = series[0], series[-1]
    shade = [
        {"group": focus if own > base else reference, "x": start, "x2": end, "y": own, "y2": base}
        | {"tip": f"{focus} {numbers.percent(own)}, {reference} {numbers.percent(base)}"}
        for (start, end), own, base in zip(pairwise(edges), shares[0], shares[-1], strict=True)
    ]
    y = Axis(SHARE_TITLE, (0, 1.08 * largest(shares.ravel(), 0.01)))
    return Figure("histograms", LABEL, series, x, y, {"rows": rows, "shade": shade, "rules": rules})


def _edges_around(levels: Floats) -> Floats:
    gaps = np.diff(levels) if len(levels) > 1 else np.ones(1)
    padded = np.concatenate([levels[:1] - gaps[0], levels, levels[-1:] + gaps[-1]])
    return (padded[:-1] + padded[1:]) / 2
