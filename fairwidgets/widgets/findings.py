"""What an auditor would say first."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.ranking import find
from fairwidgets.text import findings, numbers
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Tab

LEAD = "{count} out from chance, allowing for all {comparisons} comparisons."
LEAD_OF_ONE = "{count} out from chance, in the one comparison made."
ONE, SEVERAL = "1 gap stands", "{count} gaps stand"


class Findings(View):
    """`Audit.findings` as a list. A click on one opens its evidence.

    Examples
    --------
    >>> fw.Findings(audit)
    <Findings>
    """

    _listing = Listing(
        "Findings",
        question="What stands out?",
        tab=Tab.WHO,
        place=3,
        works_without_decision=True,
        works_with_estimated_groups=True,
    )

    def _lead(self, comparison: Comparison) -> str:
        found = find(comparison)
        if not found.claims:
            return findings.in_words(comparison, found)[0].headline
        count = len(found.claims) + len(found.further)
        counted = (SEVERAL if count > 1 else ONE).format(count=count)
        wording = LEAD if found.comparisons > 1 else LEAD_OF_ONE
        return wording.format(count=counted, comparisons=numbers.count(found.comparisons))

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        table = findings.findings_table(comparison)[["verdict", "sentence"]]
        return table.set_axis(table.index + 1)
