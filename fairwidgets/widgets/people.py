"""Rates as people."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.direction import metric_among
from fairwidgets.text import sentences
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Need, Tab

MISTAKES = ("fpr", "fnr")
# A mistake is counted among those to whom it can happen. Counted among the whole hundred, a wide
# gap can vanish or turn round, where the groups differ in how many have the outcome.
DRAWN = "The drawing shows it as {fractions}."
FRACTION, AGAINST = "{some} of {among}", ", against "
# How far the drawn figures may be from a rate, and still be quoted for it.
FAITHFUL = 0.03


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
        mistake = metric_among(comparison, MISTAKES)
        fractions = [_as_drawn(comparison, mistake, group) for group in comparison.pair]
        drawn = DRAWN.format(fractions=AGAINST.join(fractions)) if all(fractions) else ""
        return sentences.joined(sentences.metric_lead(comparison, mistake), drawn)


def _as_drawn(comparison: Comparison, mistake: str, group: int) -> str:
    """Empty where too few are drawn to show the rate. Outcomes are rounded first, as drawn."""
    if math.isnan(rate := float(comparison.values(mistake)[group])):
        return ""
    positives = _rounded(100 * comparison.values("prevalence")[group])
    if mistake == "fnr":
        among = positives
        some = among - _rounded(among * comparison.values("tpr")[group])
    else:
        among = 100 - positives
        some = _rounded(among * rate)
    is_faithful = among > 0 and abs(some / among - rate) <= FAITHFUL and (some > 0 or rate == 0)
    return FRACTION.format(some=some, among=among) if is_faithful else ""


def _rounded(people: float) -> int:
    """A half goes up, as it does on the page."""
    return math.floor(people + 0.5)
