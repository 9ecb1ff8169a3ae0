"""Several models, by their accuracy and their gap."""

import math

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import DRAWN_STOPS, Axis, Figure, Series, largest, line
from fairwidgets.core.arrays import Floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.metrics import METRICS, Metric
from fairwidgets.core.results.compare_models import compare_models
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = "The {metric} gap between {group} and {base} is {gaps}."
GAP_OF_MODEL = "{gap} points for {model}"
NO_GAP_OF_MODEL = "undefined for {model}"
LEAD_ALONE = "Models are compared by the gap between two groups, and only one is chosen."
MOST_IN_LEAD = 4
HEIGHT = 300
LABEL = "Accuracy against disparity, at every cutoff"
GAP_TITLE = "Size of the {metric} gap"
TIP = "{model}: accuracy {accuracy}, gap {gap} points"
# The order in which models take the colours that the two groups in view do not.
COLOR_ORDER = (2, 3, 4, 6, 5, 7, 0, 1)


class ModelComparison(ChartView):
    """Several models side by side, and their accuracy against disparity at every cutoff.

    Examples
    --------
    >>> both = fw.Audit(fw.datasets.compas(), score=["decile_score", "priors_count"],
    ...                 outcome="two_year_recid", group="race")
    >>> fw.ModelComparison(both)
    <ModelComparison>
    """

    _listing = Listing(
        "Other models",
        question="Would another model do better?",
        tab=Tab.ALTERNATIVES,
        place=4,
        needs=(Need.MODELS, Need.OUTCOME),
    )

    def _lead(self, comparison: Comparison) -> str:
        metric, labels = _compared_metric(comparison), comparison.labels
        if comparison.focus == comparison.reference:
            return LEAD_ALONE
        gaps = []
        for model in _models(comparison)[:MOST_IN_LEAD]:
            gap, _ = _position(model, metric)
            wording = NO_GAP_OF_MODEL if math.isnan(gap) else GAP_OF_MODEL
            gaps.append(wording.format(gap=numbers.points(gap), model=model.state.model))
        group, base = labels[comparison.focus], labels[comparison.reference]
        lead = LEAD.format(
            metric=metric.short_title, group=group, base=base, gaps=sentences.listed(gaps)
        )
        return sentences.of_pair(comparison, lead, metric.rests_on)

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return compare_models(comparison)[["cutoff", "accuracy", "auc", "fpr", "fnr", "ppv", "gap"]]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        metric, rows, points = _compared_metric(comparison), [], []
        for model in _models(comparison):
            name, stops = model.state.model, thin(model.scale.stops, DRAWN_STOPS)
            gaps, accuracies = _gap_and_accuracy(model, metric, model.counts_across(stops)[WEIGHT])
            rows += line(name, x=gaps, y=accuracies)
            gap, accuracy = _position(model, metric)
            tip = TIP.format(
                model=name, accuracy=numbers.percent(accuracy), gap=numbers.points(gap)
            )
            points.append({"group": name, "x": gap, "y": accuracy, "tip": tip})
        lowest = -largest((-row["y"] for row in rows), -1)
        highest = largest((row["y"] for row in rows), 0)
        x = Axis(
            GAP_TITLE.format(metric=metric.short_title),
            (0, 1.1 * largest((row["x"] for row in rows), 0.05)),
        )
        y = Axis(
            METRICS["accuracy"].title,
            (math.floor(10 * lowest) / 10, math.ceil(10 * highest + 0.01) / 10),
        )
        return [
            Figure(
                "curves",
                LABEL,
                _series(comparison),
                x,
                y,
                {"rows": rows, "points": points},
                height=HEIGHT,
            )
        ]


def _models(comparison: Comparison) -> list[Comparison]:
    return [comparison.at(model=model) for model in comparison.study.tallies]


def _compared_metric(comparison: Comparison) -> Metric:
    return comparison.metric if comparison.metric.follows_cutoff else METRICS["fpr"]


def _gap_and_accuracy(model: Comparison, metric: Metric, cells: Floats) -> tuple[Floats, Floats]:
    """From cells with shape (4, groups, ...)."""
    values = metric.value(cells)
    gap = np.abs(values[model.focus] - values[model.reference])
    return gap, METRICS["accuracy"].value(cells.sum(axis=1))


def _position(model: Comparison, metric: Metric) -> tuple[float, float]:
    gap, accuracy = _gap_and_accuracy(model, metric, model.counts[WEIGHT])
    return float(gap), float(accuracy)


def _series(comparison: Comparison) -> list[Series]:
    colors = len(COLOR_ORDER)
    taken = {comparison.ranks[group] % colors for group in comparison.pair}
    free = [color for color in COLOR_ORDER if color not in taken]
    # A later round of ranks keeps the colour, and gives it another shape and dash.
    return [
        Series(model, free[position % len(free)] + colors * (1 + position // len(free)))
        for position, model in enumerate(comparison.study.tallies)
    ]
