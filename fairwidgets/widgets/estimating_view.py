"""What the views of gaps and of adverse impact share, where groups are only estimated."""

from typing import Any

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.core.comparison import Comparison
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire import estimated


class EstimatingView(ChartView):
    """For such groups the view is one answer from Python, which its link carries from the start."""

    def __init__(self, audit: Audit, **options: Any) -> None:
        super().__init__(audit, **options)
        if self._coordinator.comparison.is_estimated:
            for asked in estimated.asked_with(self._coordinator.shown, self._option_values()):
                self._link.carry(asked)

    def _estimated(self, comparison: Comparison) -> estimated.Drawn:
        raise NotImplementedError

    def _named_table(self, comparison: Comparison) -> pd.DataFrame | None:
        if comparison.is_estimated:
            return self._estimated(comparison).table
        return super()._named_table(comparison)
