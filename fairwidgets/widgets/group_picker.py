"""The control that chooses who is compared."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.metric_table import metrics
from fairwidgets.core.tables import count_column
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing


class GroupPicker(View):
    """Chooses the model, the grouping, the groups compared, the reference and the filter.

    Examples
    --------
    >>> import ipywidgets
    >>> controls = ipywidgets.VBox([fw.GroupPicker(audit), fw.CutoffSlider(audit)])
    """

    _listing = Listing(
        "Groups", kind="control", works_without_decision=True, works_with_estimated_groups=True
    )

    def _lead(self, comparison: Comparison) -> str:
        columns, reference = comparison.state.group_by, comparison.labels[comparison.reference]
        return f"Groups by {' × '.join(columns)}; the reference is {reference}."

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return comparison.table(metrics if comparison.study.has_decision else _sizes)[["n"]]


def _sizes(comparison: Comparison) -> pd.DataFrame:
    people = count_column(comparison.totals.people, comparison.is_estimated)
    return pd.DataFrame({"n": people}, index=comparison.index())
