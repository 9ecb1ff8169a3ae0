"""Each group narrowing, from stage to stage."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.stages.funnel import has_funnel
from fairwidgets.widgets.view import View
from fairwidgets.wire import funnel
from fairwidgets.wire.catalogue import Listing, Need, Tab

OTHER_MODEL = "This model has no stages or tiers. Choose one that has."


class Funnel(View):
    """The share of each group that is left at each stage, with its own ratio and the running one.

    It names the stage that costs most. It also shows the tiers of a score of ordered bands.

    Examples
    --------
    >>> hiring = fw.Audit(stages={"screen": [1, 1, 0, 1], "offer": [1, 0, None, 1]},
    ...                   group=["a", "a", "a", "b"])
    >>> fw.Funnel(hiring)
    <Funnel>
    """

    _listing = Listing(
        "Funnel",
        question="At which step does the gap arise?",
        tab=Tab.GAPS,
        place=9,
        needs=(Need.STAGES,),
    )

    def _lead(self, comparison: Comparison) -> str:
        return funnel.lead(comparison) if _has_stages(comparison) else OTHER_MODEL

    def _named_table(self, comparison: Comparison) -> pd.DataFrame | None:
        return funnel.written_table(comparison) if _has_stages(comparison) else None


def _has_stages(comparison: Comparison) -> bool:
    return has_funnel(comparison.study, comparison.state.model)
