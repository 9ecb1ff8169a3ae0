"""Does having a known outcome follow the decision?

A lender learns who repays only among those it approves. Its false negatives are then never seen,
and any rate that counts them is meaningless. The cutoff that was really used may never have been
given, so this looks along the whole score, and the answer holds at every cutoff.
"""

import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import Tally, parts_of_all
from fairwidgets.core.stats.significance import fisher_p

# Outcomes are scarce at one end if the share known there is under this much of the share elsewhere.
_FAR_SCARCER = 0.5
# How often chance alone may make them seem so, over all the cuts that are tried.
_FALSE_ALARMS = 0.01


def scarce_ends(tally: Tally) -> list[str]:
    """The ends of the score, "low" or "high", at which known outcomes are surely far scarcer."""
    if not tally.people_unknown.any():
        return []
    cuts = tally.scale.exact(np.append(tally.scale.stops, np.inf))
    people = _people_up_to(cuts, parts_of_all(tally.buckets))
    known = _people_up_to(cuts, parts_of_all([bucket.known for bucket in tally.buckets]))
    # Each way of dividing the people is tried once. The last cut has them all below it.
    people, distinct = np.unique(people, return_index=True)
    known = known[distinct]
    everyone, all_known = people[-1], known[-1]
    divides = (people > 0) & (people < everyone)
    people, known = people[divides], known[divides]

    ends = {"low": (people, known), "high": (everyone - people, all_known - known)}
    return [end for end, beyond in ends.items() if _is_scarce(*beyond, everyone, all_known)]


def _people_up_to(cuts: Floats, parts: list[Distribution]) -> Floats:
    """Heads are counted, since sampling weights add no evidence."""
    people = np.zeros(len(cuts))
    for part in parts:
        entries = part.scores.searchsorted(cuts, "right")
        if part.per_score is None:
            people += entries
        else:
            people += np.append(0, part.per_score.people.cumsum())[entries]
    return floats(people)


def _is_scarce(people: Floats, known: Floats, everyone: float, all_known: float) -> bool:
    """`people` lie beyond each cut, and so many of them are `known`."""
    others, known_of_others = everyone - people, all_known - known
    shortfall = known_of_others / others - known / people
    is_far = known / people < _FAR_SCARCER * known_of_others / others
    if not is_far.any():
        return False
    # The clearest cut is the one with the largest z, to which this is proportional.
    cut = np.where(is_far, shortfall * np.sqrt(people * others), 0).argmax()
    chance = fisher_p(
        count=round(known[cut]),
        size=round(people[cut]),
        ref_count=round(known_of_others[cut]),
        ref_size=round(others[cut]),
    )
    return chance * len(people) < _FALSE_ALARMS  # Bonferroni's allowance for every cut.
