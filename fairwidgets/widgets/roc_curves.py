"""How well the score ranks the people of each group."""

from collections.abc import Sequence

import pandas as pd

from fairwidgets.charts.figure import DIAGONAL, DRAWN_STOPS, Figure, line, metric_axis, series_of
from fairwidgets.core.arrays import thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import MARGINS, METRICS
from fairwidgets.core.results.gaps.disparities import disparities
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.widgets.options import choice
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

# The metric across, and the metric up.
CURVES = {"roc": ("fpr", "tpr"), "precision_recall": ("tpr", "ppv")}
HEIGHT = 320
LEAD_PRECISION = (
    "At this cutoff, precision is {precision} and recall {recall} for {focus}{against}."
)
LABEL = "{up} against {across}"
TIP = "{group} at {cutoff}: {across}, {up}"


class RocCurves(ChartView):
    """A curve per group with its operating point and AUC. `curve` is "roc" or "precision_recall".

    Examples
    --------
    >>> fw.RocCurves(audit, curve="precision_recall")
    <RocCurves>
    """

    _listing = Listing(
        "ROC curves",
        question="How well does the score rank people?",
        tab=Tab.ALTERNATIVES,
        place=3,
        needs=(Need.SCORE, Need.OUTCOME, Need.ERRORS),
    )

    curve = choice(*CURVES)

    def _lead(self, comparison: Comparison) -> str:
        if self.curve == "roc":
            return sentences.metric_lead(comparison, "auc")
        precision, recall = _rates(comparison, comparison.focus, ("ppv", "tpr"))
        base = sentences.listed(_rates(comparison, comparison.reference, ("ppv", "tpr")))
        against = sentences.say(comparison, sentences.METRIC_VALUE_AGAINST, base=base)
        lead = sentences.say(
            comparison,
            LEAD_PRECISION,
            precision=precision,
            recall=recall,
            against=against if len(comparison.pair) > 1 else "",
        )
        return sentences.of_pair(comparison, lead, [MARGINS["flagged"], MARGINS["positive"]])

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return disparities(comparison, "auc" if self.curve == "roc" else ["ppv", "tpr"])[
            ["value", "low", "high", "note"]
        ]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        across, up = (METRICS[name] for name in CURVES[self.curve])
        cells = comparison.counts_across(thin(comparison.scale.stops, DRAWN_STOPS)).weight
        rows, points = [], []
        for group in groups:
            label, cutoff = comparison.labels[group], numbers.plain(comparison.cutoffs[group])
            rows += line(label, x=across.value(cells[group]), y=up.value(cells[group]))
            x, y = (comparison.values(metric.name)[group] for metric in (across, up))
            x_text, y_text = _rates(comparison, group, CURVES[self.curve])
            tip = TIP.format(group=label, cutoff=cutoff, across=x_text, up=y_text)
            points.append({"group": label, "x": x, "y": y, "tip": tip})
        data = {"rows": rows, "points": points, "guide": DIAGONAL if self.curve == "roc" else []}
        label = LABEL.format(up=up.title, across=across.title)
        series = series_of(comparison, groups)
        return [
            Figure(
                "curves", label, series, metric_axis(across), metric_axis(up), data, height=HEIGHT
            )
        ]


def _rates(comparison: Comparison, group: int, names: Sequence[str]) -> list[str]:
    return [
        rounding.metric_digits(comparison, name).value(comparison.values(name)[group])
        for name in names
    ]
