"""Who gets a right decision, and who a wrong one."""

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.text import sentences
from fairwidgets.widgets.options import switch
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Need, Tab


class ConfusionTables(View):
    """A confusion table per group, with rates and intervals. `shares=True` shows percentages.

    Clicking a cell sets `audit.selection`, and puts its rows in `audit.selected_rows`.

    Examples
    --------
    >>> fw.ConfusionTables(audit, shares=True)
    <ConfusionTables>
    """

    _listing = Listing(
        "Confusion tables",
        question="Right and wrong decisions, by group",
        tab=Tab.WHO,
        place=1,
        needs=(Need.OUTCOME,),
        works_with_estimated_groups=True,
    )

    shares = switch()

    def _lead(self, comparison: Comparison) -> str:
        return sentences.metric_lead(comparison, shown_rate(comparison))
