"""The Explorer, its two controls, and the notes."""

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.charts import curves
from fairwidgets.charts.templates import Spec
from fairwidgets.core.comparison import Comparison
from fairwidgets.text import sentences
from fairwidgets.widgets.link import Closing, Link
from fairwidgets.widgets.view import ChartView, View, switch


class Explorer(View):
    """The cutoff slider, the group picker and every view in tabs. A bare `audit` displays one.

    Examples
    --------
    >>> fw.Explorer(audit)
    <Explorer>
    """


def default_display(audit: Audit) -> Closing:
    link = Link.of(audit)
    if link.default_view not in link.views or link.default_view is None:
        link.default_view = Explorer(audit)
    return link.default_view


class CutoffSlider(ChartView):
    """The cutoff, under the histogram that it cuts. `per_group=True` gives each group its own.

    Examples
    --------
    >>> fw.CutoffSlider(audit, per_group=True)
    <CutoffSlider>
    """

    per_group = switch()

    def _lead(self, comparison: Comparison) -> str:
        return sentences.metric_lead(comparison, "selection_rate")

    def _table(self) -> pd.DataFrame:
        return self.audit.metrics()[["n", "flagged", "selection_rate"]]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [curves.histograms(comparison, None)]


class GroupPicker(View):
    """Chooses the model, the grouping, the groups compared, the reference and the filter.

    Examples
    --------
    >>> import ipywidgets
    >>> controls = ipywidgets.VBox([fw.GroupPicker(audit), fw.CutoffSlider(audit)])
    """

    def _lead(self, comparison: Comparison) -> str:
        return f"Groups by {' × '.join(comparison.state.group_by)}; the reference is {comparison.labels[comparison.reference]}."

    def _table(self) -> pd.DataFrame:
        return self.audit.metrics()[["n"]]


class Notes(View):
    """Writes notes pinned to the state, and restores, edits, compares and tours them.

    Examples
    --------
    >>> note = audit.annotate("The false positive rates are far apart.")
    >>> fw.Notes(audit)
    <Notes>
    """

    def _lead(self, comparison: Comparison) -> str:
        return "Notes" if self.audit.notes else "There are no notes yet."

    def _table(self) -> pd.DataFrame | None:
        entries = self.audit._notebook.entries()
        rows = [(n["text"], n["figures"]["rule"], n["author"] or "", n["time"]) for n in entries]
        table = pd.DataFrame(rows, columns=["note", "rule", "author", "time"])
        return table.set_axis(table.index + 1) if rows else None
