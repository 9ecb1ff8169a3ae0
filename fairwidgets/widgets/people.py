"""Rates as people."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.direction import metric_among
from fairwidgets.text import rounding, sentences
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Need, Tab

# By the rate of the mistake, which is counted among those to whom it can happen. Among the whole
# hundred a wide gap can vanish or turn round, where the groups differ in how many have the outcome.
LEADS = {
    "fpr": "Of 100 {who}, {among} {were_negative}, and {some} of those {were_flagged}: {rate}.",
    "fnr": "Of 100 {who}, {among} {were_positive}, and {some} of those {were_clear}: {rate}.",
}
AGAINST = "For {reference} it is {some} of {among}: {rate}."
UNNAMED = "in {members}"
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
        mistake = metric_among(comparison, list(LEADS))
        drawn = [_as_drawn(comparison, mistake, group) for group in comparison.pair]
        if not all(drawn):
            return sentences.metric_lead(comparison, mistake)
        own, *base = drawn
        who = sentences.members(comparison, comparison.focus)
        if not comparison.study.words.people:
            who = UNNAMED.format(members=who)
        lead = sentences.joined(
            sentences.say(comparison, LEADS[mistake], who=who, **own),
            sentences.say(comparison, AGAINST, **base[0]) if base else "",
        )
        return sentences.of_pair(comparison, lead, comparison.study.metrics[mistake].rests_on)


def _as_drawn(comparison: Comparison, mistake: str, group: int) -> dict[str, object]:
    """Empty where too few are drawn to show the rate. Outcomes are rounded first, as drawn."""
    if math.isnan(rate := float(comparison.values(mistake)[group])):
        return {}
    positives = _rounded(100 * comparison.values("prevalence")[group])
    if mistake == "fnr":
        among = positives
        some = among - _rounded(among * comparison.values("tpr")[group])
    else:
        among = 100 - positives
        some = _rounded(among * rate)
    is_faithful = among > 0 and abs(some / among - rate) <= FAITHFUL and (some > 0 or rate == 0)
    written = rounding.metric_digits(comparison, mistake).value(rate)
    return {"some": some, "among": among, "rate": written} if is_faithful else {}


def _rounded(people: float) -> int:
    """A half goes up, as it does on the page."""
    return math.floor(people + 0.5)
