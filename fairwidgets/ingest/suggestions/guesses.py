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
_AMOUNT_WORDS = [r"salary|pay|wages?|earnings|compensation|bonus|sentence|premium|price|fine|bail"]
_RATE_WORDS = [r"rate|ratio|share|percent\w*|pct"]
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

    give("count", [profile for profile in free if _is_named_as_count(profile)])
    candidates = {
        "selected": _numbers_selected(free) if "count" in guessed else [],
        "score": _scores(free),
        "prediction": _decisions(free),
        "amount": _named([p for p in _suiting("amount", free) if not p.bands], _AMOUNT_WORDS),
    }
    if main_role := next((role for role in candidates if candidates[role]), None):
        give(main_role, candidates[main_role])
    give("group", _groups(free, has_counts="count" in guessed))
    # Tables tend to end with their outcome, so the last of equally likely columns wins.
    if "amount" not in guessed:
        give("outcome", _named(reversed(_suiting("outcome", free)), _OUTCOME_WORDS))
    if "score" in guessed and "outcome" not in guessed:
        others = [p for p in free if p.is_yes_or_no and not is_named_as_decision(p)]
        give("outcome", others if len(others) == 1 else [])
    return guessed


def usual_bins(profiles: Iterable[Profile]) -> dict[str, int]:
    """`bins=` for those of some group columns and covariates that need it, as an age does."""
    return {p.name: USUAL_BINS for p in profiles if p.is_numeric and p.distinct > MOST_LEVELS}


def likely_columns(role: str, profiles: Sequence[Profile]) -> list[Profile]:
    """The columns that suit a role: first any whose names speak for it."""
    suiting = _suiting(role, profiles)
    named = {
        "score": _named(suiting, [*_SCORE_WORDS, *_AMOUNT_WORDS]),
        "prediction": _decisions(profiles),
        "outcome": _named(suiting, _OUTCOME_WORDS),
        "group": _named([p for p in profiles if p in suiting or p.is_numeric], _GROUP_WORDS),
    }.get(role, [])
    if ROLES[role].holds != "levels":
        suiting = [profile for profile in suiting if not _named([profile], _GROUP_WORDS)]
    return list(dict.fromkeys([*named, *suiting]))


def likeliest_main_role(profile: Profile, profiles: Sequence[Profile]) -> str:
    """What a column holds, given that it is the one to audit: a score, a decision, and so on."""
    if profile in _numbers_selected(profiles) and any(map(_is_named_as_count, profiles)):
        return "selected"
    if not profile.suits("numbers") or profile in _decisions(profiles):
        return "prediction"
    is_amount = _named([profile], _AMOUNT_WORDS) and not _named([profile], _SCORE_WORDS)
    return "amount" if is_amount and profile.is_numeric else "score"


def is_named_as_decision(profile: Profile) -> bool:
    return bool(_named([profile], _DECISION_WORDS))


def _is_named_as_count(profile: Profile) -> bool:
    return profile.is_whole and bool(_COUNT_NAMES.fullmatch(" ".join(profile.words)))


def _scores(profiles: Sequence[Profile]) -> list[Profile]:
    numeric = [profile for profile in _suiting("score", profiles) if profile.distinct > 2]
    # Bands such as Low and High are usually cut from a finer score, which says more.
    numeric.sort(key=lambda profile: bool(profile.bands))
    probabilities = [p for p in numeric if p.numbers and all(0 <= n <= 1 for n in p.numbers)]
    return _named(numeric, _SCORE_WORDS) or ([] if _decisions(profiles) else probabilities)


def _decisions(profiles: Sequence[Profile]) -> list[Profile]:
    return _named([p for p in profiles if 2 <= p.distinct <= MOST_CODES], _DECISION_WORDS)


def _numbers_selected(profiles: Sequence[Profile]) -> list[Profile]:
    """In a table of counts, a decision repeats a few codes, and a number of people does not."""
    counts = [
        p
        for p in profiles
        if p.is_numeric and p.is_mostly_distinct and any(n > 1 for n in p.numbers)
    ]
    return [p for p in _named(counts, _DECISION_WORDS) if not _named([p], _RATE_WORDS)]


def _groups(profiles: Sequence[Profile], has_counts: bool) -> list[Profile]:
    levels = _suiting("group", profiles)
    numeric = [profile for profile in profiles if profile.is_numeric]
    text = [p for p in levels if not p.is_numeric and not p.bands and not p.is_yes_or_no]
    unclaimed = [p for p in text if not _named([p], [*_DECISION_WORDS, *_OUTCOME_WORDS])]
    if not has_counts:  # Each row is then one person, so a value to each row would be their name.
        unclaimed = [profile for profile in unclaimed if not profile.is_mostly_distinct]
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
