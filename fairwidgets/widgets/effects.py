"""Views of who is affected: errors, penalties and selections."""

import pandas as pd

from fairwidgets.charts import estimates
from fairwidgets.charts.templates import Spec
from fairwidgets.core.comparison import Comparison
from fairwidgets.text import sentences
from fairwidgets.widgets.view import ChartView, View, switch


class ConfusionTables(View):
    """A confusion table per group, with rates and intervals. `shares=True` shows percentages.

    Clicking a cell sets `audit.selection`, and puts its rows in `audit.selected_rows`.

    Examples
    --------
    >>> fw.ConfusionTables(audit, shares=True)
    <ConfusionTables>
    """

    shares = switch()


class People(View):
    """Each group as 100 figures, which cross the line as the cutoff moves.

    Examples
    --------
    >>> fw.People(audit)
    <People>
    """


class ImpactReadout(ChartView):
    """Δ under the audit's policy, with its interval and bound, and controls for the policy.

    Examples
    --------
    >>> audit.policy = fw.MinMax(0, 24, unit="months")
    >>> fw.ImpactReadout(audit)
    <ImpactReadout>
    """

    def _lead(self, comparison: Comparison) -> str:
        return sentences.impact_lead(comparison)

    def _table(self) -> pd.DataFrame:
        return self.audit.impact(by=getattr(self.audit.policy, "by", None))

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return estimates.deltas(comparison)


class AdverseImpact(ChartView):
    """Selection rates against the highest, and the four-fifths line. It needs no outcome.

    `ll144=True` shows the layout of Local Law 144; `median_rule` and `exclude_small` are then as
    in `Audit.adverse_impact`.

    Examples
    --------
    >>> fw.AdverseImpact(audit, ll144=True)
    <AdverseImpact>
    """

    ll144 = switch()
    median_rule = switch(True)
    exclude_small = switch()

    def _lead(self, comparison: Comparison) -> str:
        below = int(self._selections()["below_four_fifths"].sum())
        return f"Selection rates below four fifths of the highest: {below}."

    def _table(self) -> pd.DataFrame:
        table = self._selections()
        below = table["below_four_fifths"].map({True: "yes", False: "no"})
        return table.assign(below_four_fifths=below)

    def _selections(self) -> pd.DataFrame:
        if not self.ll144:
            return self.audit.adverse_impact()
        return self.audit.adverse_impact(
            layout="ll144", median_rule=self.median_rule, exclude_small=self.exclude_small
        )

    def _panels(self, comparison: Comparison) -> list[Spec]:
        if self.ll144:
            return estimates.category_ratios(comparison, self._selections())
        return [estimates.impact_ratios(comparison)]

    def _rule(self, comparison: Comparison) -> str:
        return (
            sentences.median_rule(comparison)
            if self.ll144 and self.median_rule
            else super()._rule(comparison)
        )
