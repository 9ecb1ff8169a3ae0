"""Give columns their likeliest roles, from their names, types and values.

Whether being flagged is good or bad is never guessed: no column can tell.
"""

import re
from collections.abc import Hashable, Iterable, Sequence

from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.suggestions.profiles import MOST_CODES, MOST_LEVELS, Profile

# How many bins a group column or covariate gets, if it holds too many numbers to be levels.
USUAL_BINS = 4

# Patterns for one word of a column's name. An earlier pattern is a better sign.
_SCORE_WORDS = ["scores?", r"prob\w*", "risk|rating|decile", r"pred\w*"]
_DECISION_WORDS = [
    r"decision|pred\w*",
    r"hired?s?|select\w*|approv\w*|accept\w*|admit\w*|offer\w*|promot\w*|shortlist\w*",
    r"flag\w*|denied|reject\w*|refused|detained|action",
]
_OUTCOME_WORDS = [
    "outcome|label|target|actual|true|truth|y",
    r"recid\w*|rearrest\w*|reoffend\w*|default\w*|repaid|readmi\w*|died|fraud\w*|churn\w*",
]
_GROUP_WORDS = [r"race|ethnic\w*", "sex|gender", r"group|religion|disab\w*|nationality", "age"]
# The whole name must be one of these, since "priors_count" counts something other than people.
_COUNT_NAMES = re.compile(
    r"count|n|freq|frequency|total|((total|n|num|number|number of|of) )?(people|applicants)"
)


def guess_roles(profiles: Sequence[Profile]) -> dict[str, Hashable]:
    """A column for each argument of `Audit` that has a likely one. No column gets two roles."""
    guessed: dict[str, Hashable] = {}
    free = [profile for profile in profiles if not profile.identifies_people]

    def give(role: str, likeliest_first: Sequence[Profile]) -> None:
        if likeliest_first:
            guessed[role] = likeliest_first[0].key
            free.remove(likeliest_first[0])

    give("count", [p for p in free if p.is_whole and _COUNT_NAMES.fullmatch(" ".join(p.words))])
    give("score", _scores(free))
    if "score" not in guessed:
        give("prediction", _decisions(free))
    give("group", _groups(free))
    # Tables tend to end with their outcome, so the last of equally likely columns wins.
    give("outcome", _named(reversed(_suiting("outcome", free)), _OUTCOME_WORDS))
    if "score" in guessed and "outcome" not in guessed:
        others = [p for p in free if p.is_yes_or_no and not is_named_as_decision(p)]
        give("outcome", others if len(others) == 1 else [])
    return guessed


def usual_bins(profiles: Iterable[Profile]) -> dict[str, int]:
    """`bins=` for those of some group columns and covariates that need it, as an age does."""
    return {p.name: USUAL_BINS for p in profiles if p.is_numeric and p.distinct > MOST_LEVELS}


def is_named_as_decision(profile: Profile) -> bool:
    return bool(_named([profile], _DECISION_WORDS))


def _scores(profiles: Sequence[Profile]) -> list[Profile]:
    numeric = [profile for profile in _suiting("score", profiles) if profile.distinct > 2]
    # Bands such as Low and High are usually cut from a finer score, which says more.
    numeric.sort(key=lambda profile: bool(profile.bands))
    probabilities = [p for p in numeric if p.numbers and all(0 <= n <= 1 for n in p.numbers)]
    return _named(numeric, _SCORE_WORDS) or ([] if _decisions(profiles) else probabilities)


def _decisions(profiles: Sequence[Profile]) -> list[Profile]:
    return _named([p for p in profiles if 2 <= p.distinct <= MOST_CODES], _DECISION_WORDS)


def _groups(profiles: Sequence[Profile]) -> list[Profile]:
    levels = _suiting("group", profiles)
    numeric = [profile for profile in profiles if profile.is_numeric]
    text = [p for p in levels if not p.is_numeric and not p.bands and not p.is_yes_or_no]
    unclaimed = [p for p in text if not _named([p], [*_DECISION_WORDS, *_OUTCOME_WORDS])]
    return _named(levels, _GROUP_WORDS) or _named(numeric, _GROUP_WORDS) or unclaimed


def _suiting(role: str, profiles: Sequence[Profile]) -> list[Profile]:
    return [profile for profile in profiles if profile.suits(ROLES[role].holds)]


def _named(profiles: Iterable[Profile], patterns: Sequence[str]) -> list[Profile]:
    """The columns that have such a word in their name, those with the best sign first."""
    candidates = list(profiles)
    return [
        profile
        for pattern in patterns
        for profile in candidates
        if any(re.fullmatch(pattern, word) for word in profile.words)
    ]
