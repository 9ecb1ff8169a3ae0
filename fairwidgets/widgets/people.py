"""Rates as people."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.text import sentences
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = "{own} were {acted} yet {were_negative}{against}."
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
        place=2,
        needs=(Need.OUTCOME,),
    )

    def _lead(self, comparison: Comparison) -> str:
        wording = OF_A_HUNDRED if comparison.study.words.people else OF_A_HUNDRED_UNNAMED
        own, *base = (
            wording.format(
                count=_false_positives_of_a_hundred(comparison, group),
                members=sentences.members(comparison, group),
            )
            for group in comparison.pair
        )
        against = LEAD_AGAINST.format(base=base[0]) if base else ""
        lead = sentences.say(comparison, LEAD, own=own, against=against)
        return sentences.of_pair(comparison, sentences.capitalised(lead))


def _false_positives_of_a_hundred(comparison: Comparison, group: int) -> str:
    """Outcomes are rounded first, so that a drag never changes them."""
    prevalence, fpr = (float(comparison.values(name)[group]) for name in ("prevalence", "fpr"))
    if not fpr > 0:
        return "0"
    negatives = 100 - math.floor(100 * prevalence + 0.5)
    return str(math.floor(negatives * fpr + 0.5) or UNDER_ONE)
