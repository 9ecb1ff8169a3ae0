"""The control that moves the cutoff."""

import pandas as pd

from fairwidgets.charts.figure import Figure
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.metric_table import metrics
from fairwidgets.text import sentences
from fairwidgets.widgets.options import switch_for_known_groups
from fairwidgets.widgets.score_distribution import histograms
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing


class CutoffSlider(ChartView):
    """The cutoff, under the histogram that it cuts. `per_group=True` gives each group its own.

    Examples
    --------
    >>> fw.CutoffSlider(audit, per_group=True)
    <CutoffSlider>
    """

    _listing = Listing("Cutoff", kind="control", works_with_estimated_groups=True)

    per_group = switch_for_known_groups()

    def _lead(self, comparison: Comparison) -> str:
        return sentences.metric_lead(comparison, "selection_rate")

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return comparison.table(metrics)[["n", "flagged", "selection_rate"]]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        return [histograms(comparison, outcome=None)]
