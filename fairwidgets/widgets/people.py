"""Rates as people."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.direction import metric_among
from fairwidgets.text import sentences
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Need, Tab

# By the rate of the mistake that is counted.
LEADS = {
    "fpr": "{own} were {acted} yet {were_negative}{against}.",
    "fnr": "{own} {were_positive} yet {were_clear}{against}.",
}
LEAD_AGAINST = ", against {base}"
UNDER_ONE = "fewer than 1"
OF_A_HUNDRED = "{count} of every 100 {members}"
OF_A_HUNDRED_UNNAMED = "{count} of every 100 in {members}"


class People(View):
    """Each group as 100 figures, which cross the line as the cutoff moves.

    Examples
    --------
    >>> fw.People(audit)
    <People>
    """

    _listing = Listing(
        "As 100 people",
        question="Each group as 100 people",
        tab=Tab.WHO,
        place=5,
        needs=(Need.OUTCOME, Need.ERRORS),
    )

    def _lead(self, comparison: Comparison) -> str:
        wording = OF_A_HUNDRED if comparison.study.words.people else OF_A_HUNDRED_UNNAMED
        mistake = metric_among(comparison, list(LEADS))
        own, *base = (
            wording.format(
                count=_wronged_of_a_hundred(comparison, mistake, group),
                members=sentences.members(comparison, group),
            )
            for group in comparison.pair
        )
        against = LEAD_AGAINST.format(base=base[0]) if base else ""
        lead = sentences.say(comparison, LEADS[mistake], own=own, against=against)
        return sentences.of_pair(comparison, sentences.capitalised(lead))


def _wronged_of_a_hundred(comparison: Comparison, mistake: str, group: int) -> str:
    """Outcomes are rounded first, so that a drag never changes them."""
    rate = float(comparison.values(mistake)[group])
    if not rate > 0:
        return "0"
    positives = math.floor(100 * comparison.values("prevalence")[group] + 0.5)
    among = positives if mistake == "fnr" else 100 - positives
    return str(math.floor(among * rate + 0.5) or UNDER_ONE)
