"""Several models, by their accuracy and their gap."""

import math

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import (
    DRAWN_STOPS,
    PERCENT_TICKS,
    PLAIN_TICKS,
    Axis,
    Figure,
    Series,
    fitted,
    line,
)
from fairwidgets.core.arrays import NOISE, Floats, floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.metrics import METRICS, UNBOUNDED, Metric
from fairwidgets.core.results.alternatives.capacity import each_model
from fairwidgets.core.results.alternatives.compare_models import compare_models
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.widgets.options import switch
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab
from fairwidgets.wire.questions import compared_metric

LEAD = "{cut} {metric} gap between {group} and {base} is {gaps}."
MATCHED, UNMATCHED = "With about the same share {acted}, the", "At each model's own cutoff, the"
NEAREST = "With the shares {acted} as near as they can be, though not equal, the"
# The most that two shares differ by and are still about the same.
ABOUT_EQUAL = 0.01
GAP_OF_MODEL = "{gap}{unit} for {model}"
# Until Python has matched a model, the page does so among its stops, and marks the figures.
ROUGHLY = "≈"
ROUGHLY_MEANS = "≈ marks a figure that is worked out from the slider's stops, and is only near."
NO_GAP_OF_MODEL = "undefined for {model}"
LEAD_ALONE = "Models are compared by the gap between two groups, and only one is chosen."
MOST_IN_LEAD = 4
HEIGHT = 240
ACROSS_TITLE = "Share of people {acted}"
GAP_TITLE = "Gap in {metric}"
LABEL = "{title}, by the share of people flagged"
TIP = "{model}: {value} with {share} flagged"


class ModelComparison(ChartView):
    """Several models side by side: the gap and the accuracy of each, for any share flagged.

    Each is cut to flag as many as the one in view. With `match=False` each keeps its own cutoff.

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
        needs=(Need.MODELS,),
    )

    match = switch(True)

    def _lead(self, comparison: Comparison) -> str:
        metric, labels = compared_metric(comparison), comparison.labels
        if comparison.focus == comparison.reference:
            return LEAD_ALONE
        if metric.why_unknowable:
            return sentences.unknowable(metric)
        gaps, shares = [], []
        models = self._side_by_side(comparison)
        digits = rounding.shared_digits(models, metric.name)
        for model in models[:MOST_IN_LEAD]:
            share, gap, _ = np.abs(_measures(model, metric))
            shares.append(share)
            wording = NO_GAP_OF_MODEL if math.isnan(gap) else GAP_OF_MODEL
            gaps.append(
                wording.format(
                    gap=digits.size(gap),
                    unit=sentences.gap_unit(metric),
                    model=model.state.model,
                )
            )
        group, base = labels[comparison.focus], labels[comparison.reference]
        matched = NEAREST if max(shares) - min(shares) > ABOUT_EQUAL + NOISE else MATCHED
        is_matched = self.match and not comparison.study.decided
        cut = sentences.say(comparison, matched if is_matched else UNMATCHED)
        lead = LEAD.format(
            cut=cut,
            metric=metric.name_in_sentence,
            group=group,
            base=base,
            gaps=sentences.listed(gaps),
        )
        return sentences.of_pair(comparison, lead, metric.rests_on)

    def _side_by_side(self, comparison: Comparison) -> list[Comparison]:
        return each_model(comparison, self.match)

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        match = "selection_rate" if self.match and not comparison.study.decided else None
        comparison = comparison.at(metric=compared_metric(comparison).name)
        table = compare_models(comparison, self._coordinator.rows, match)
        return table.filter(
            ["cutoff", "selection_rate", "accuracy", "auc", "fpr", "fnr", "ppv", "gap"]
        )

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        metric, series = compared_metric(comparison), _series(comparison)
        models = {model.state.model: model for model in self._side_by_side(comparison)}
        across = {
            name: _measures(model, metric, thin(model.scale.stops, DRAWN_STOPS))
            for name, model in models.items()
        }
        now = {name: _measures(model, metric) for name, model in models.items()}
        texts = _as_text(list(models.values()), metric)
        x = Axis(sentences.say(comparison, ACROSS_TITLE))
        titles = GAP_TITLE.format(metric=metric.name_in_sentence), METRICS["accuracy"].title
        figures = []
        for measure, title in enumerate(titles[: 2 if comparison.study.knows_errors else 1], 1):
            rows = [
                row for name, own in across.items() for row in line(name, x=own[0], y=own[measure])
            ]
            points = [
                {"group": name, "x": float(own[0]), "y": float(own[measure])}
                | {
                    "tip": TIP.format(
                        model=name,
                        value=texts[name][measure],
                        share=texts[name][0],
                    )
                }
                for name, own in now.items()
            ]
            heights = [row["y"] for row in (*rows, *points)]
            if measure == 1:
                ticks = PERCENT_TICKS if metric.is_bounded else PLAIN_TICKS
                y = fitted(Axis(title, UNBOUNDED, ticks), heights)
            else:
                y = fitted(Axis(title), heights, is_anchored=False)
            # The lines cross and run together, so a name beside one would lie on another.
            data = {"rows": rows, "points": points}
            figures.append(Figure("curves", LABEL.format(title=title), series, x, y, data, HEIGHT))
        return figures


def _measures(model: Comparison, metric: Metric, cutoffs: Floats | None = None) -> Floats:
    """The share flagged, the gap and the accuracy: as they are now, or at each of some cutoffs."""

    def cells_of(each: Comparison) -> Cells:
        return (each.counts if cutoffs is None else each.counts_across(cutoffs)).weight

    values, pooled = metric.value(cells_of(model)), cells_of(model.once_each).pooled()
    flagged, accuracy = (METRICS[name].value(pooled) for name in ("selection_rate", "accuracy"))
    return floats([flagged, values[model.focus] - values[model.reference], accuracy])


def _as_text(models: list[Comparison], metric: Metric) -> dict[str, list[str]]:
    """Each model's measures, as its table has them."""
    digits = rounding.shared_digits(models, metric.name)
    texts = {}
    for model in models:
        share, gap, accuracy = _measures(model, metric)
        texts[model.state.model] = [
            numbers.fine_share(share),
            numbers.signed(digits.size)(gap) + sentences.gap_unit(metric),
            numbers.fine_share(accuracy),
        ]
    return texts


def _series(comparison: Comparison) -> list[Series]:
    """Models take the colours that the two groups in view do not."""
    models, taken = list(comparison.study.tallies), [comparison.ranks[g] for g in comparison.pair]
    free = [rank for rank in range(2, len(models) + 4) if rank not in taken]
    return list(map(Series, models, free))
