"""What people read for a level, for a group and for its members.

Results and files know a level by its value or its label. Sentences, views and printed tables use
the names here. They are worked out from the levels that a study still has, so they tell nothing of
a withheld one. The page is sent each level's names, and only puts them together.
"""

import math
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.unknown import means_unknown

CROSSED = " · "
WITH_COLUMN = "{column} = {value}"
MEMBERS = "{group} {people}"
MEMBERS_UNNAMED = "the {group} group"
SOME_GROUP = "the group"
MEMBERS_WITH = "{members} with {conditions}"
QUOTED = "“{name}”"
# What would read as the end of a name, in a list. The comma in 1,000 would not.
ENDS_A_NAME = ",(?![0-9]{3})| and "
ENDS_AN_ALTERNATIVE = f"{ENDS_A_NAME}| or "

# The label of a bin, such as "<=3", ">10" or "(3, 10]".
_EDGE = r"(-?[0-9]+(?:\.[0-9]+)?)"
_BIN = rf"(?:<=|>){_EDGE}|\({_EDGE}, {_EDGE}\]"
_BIN_ENDS = {"<": "up to {edge}", ">": "over {edge}"}
# An edge with seven significant digits or more is shown with about five.
_LONG_NUMBER = "[1-9][0-9]{6}"
_BIN_DIGITS = 5

# A number, or a code such as A91. A repeat of one is numbered: "1 (2)".
_CODE = re.compile(r"([-+]?[0-9.]+(e[-+]?[0-9]+)?|[A-Z]{1,3}[-_]?[0-9]+)( \([0-9]+\))?")
# Numbers and the signs between them: "26-40", "65+", "(3, 10]", "up to 1,234.5".
_RANGE = re.compile(r"(up to |over )?[\W_]*[0-9]([\W0-9_]| to )*")
_ANSWERS = {"true", "false", "yes", "no"}
# Alone, "F" may well be a sex and "N" a region.
_ANSWERS_IN_PAIRS = ({"y", "n"}, {"t", "f"})
_LEFTOVERS = {"other", "others", "none", "(none)", "neither", "both", "all", "any", "rest"}
_SINGULARS = {"people": "person", "women": "woman", "men": "man", "children": "child"}

# How a level stands in a phrase for its members: "Black drivers", "Drivers over 65", or "drivers
# with in_a = 1".
Part = Literal["adjective", "noun", "condition"]


class LevelName(NamedTuple):
    # Where its column is named beside it: the "1" of "where in_a is 1".
    value: str
    # Where it stands alone: "Black", or "in_a = 1".
    name: str
    # In a phrase for its members. The level "Black drivers" gives "Black", since the noun follows.
    phrase: str
    part: Part


def group_name(levels: Sequence[LevelName]) -> str:
    """Such as "Black · Female", or "in_a = 1 · in_b = 0"."""
    return CROSSED.join(level.name for level in levels)


def members_name(levels: Sequence[LevelName], people: str) -> str:
    """Such as "Black applicants with in_a = 1". `people` is the user's noun, or empty."""
    group = CROSSED.join(level.phrase for level in levels if level.part != "condition")
    if any(level.part == "noun" for level in levels):
        members = group
    elif group:
        members = (MEMBERS if people else MEMBERS_UNNAMED).format(group=group, people=people)
    else:
        members = people or SOME_GROUP
    conditions = " and ".join(level.phrase for level in levels if level.part == "condition")
    return MEMBERS_WITH.format(members=members, conditions=conditions) if conditions else members


def quoted(name: str, ends: str = ENDS_A_NAME) -> str:
    """A name for a list: in quotes, if it could be read as two."""
    return QUOTED.format(name=name) if re.search(ends, name) else name


def key_text(key: Hashable) -> str:
    """A result's key as text, for where programs read it. People read `group_name`."""
    return CROSSED.join(map(str, key)) if isinstance(key, tuple) else str(key)


def absent_level(column: str, label: str) -> LevelName:
    """For a level that the study lacks, as a note that was written on other data may hold."""
    name = WITH_COLUMN.format(column=column, value=label)
    return LevelName(value=label, name=name, phrase=name, part="condition")


def names_of_strata(covariate: Factor) -> tuple[LevelName, ...]:
    """A stratum always carries its column, with a colon that sets it apart from a group."""
    names = {value: f"{covariate.name}: {value}" for value in _values(covariate)}
    return tuple(LevelName(value, name, name, part="condition") for value, name in names.items())


def names_of_groups(factors: Sequence[Factor], people: str) -> list[tuple[LevelName, ...]]:
    """For each level of each group column. No two of them get the same name or phrase."""
    noun = people or "group"
    is_only_column = len(factors) == 1
    bare = [[_bare(value, noun) for value in _values(factor)] for factor in factors]
    uses = Counter(level.phrase.casefold() for levels in bare for level in levels)

    def named(column: str, level: LevelName, answers: set[str]) -> LevelName:
        value = level.value
        is_shared = uses[level.phrase.casefold()] > 1
        is_opaque = bool(_CODE.fullmatch(value) or _RANGE.fullmatch(value))
        is_opaque = is_opaque or value.casefold() in answers
        is_leftover = value.casefold() in _LEFTOVERS or means_unknown(value)
        # "Drivers" among drivers, or the level "in_a = 1" beside a column of that name.
        would_mislead = not level.phrase or " = " in value
        if not (is_shared or is_opaque or is_leftover or would_mislead):
            return level
        carrying = _with_column(column, value)
        if column.casefold() == "group":  # Not "the group with group = 1".
            name = f"{column} {value}"
            carrying = LevelName(value, name, phrase=name, part="adjective" if people else "noun")
        if is_only_column and not is_opaque:
            # "Other" is plain enough in a list of one column's groups. "Other applicants" is not.
            return carrying._replace(name=value)
        return carrying

    columns = []
    for factor, levels in zip(factors, bare, strict=True):
        answers = _answers_among(levels)
        columns.append([named(factor.name, level, answers) for level in levels])
    return _kept_apart(columns)


def _answers_among(levels: Sequence[LevelName]) -> set[str]:
    """The words that mean yes or no in a column with these levels."""
    words = {level.value.casefold() for level in levels}
    return _ANSWERS.union(*(pair for pair in _ANSWERS_IN_PAIRS if pair <= words))


def _kept_apart(columns: list[list[LevelName]]) -> list[tuple[LevelName, ...]]:
    """Keep a level from reading as another, or as two that are crossed."""
    names: set[str] = set()
    phrases: set[str] = set()

    def apart(text: str, taken: set[str]) -> str:
        can_be_crossed = len(columns) > 1
        return _unlike(quoted(text, ends=CROSSED.strip()) if can_be_crossed else text, taken)

    return [
        tuple(
            level._replace(name=apart(level.name, names), phrase=apart(level.phrase, phrases))
            for level in levels
        )
        for levels in columns
    ]


def _with_column(column: str, value: str) -> LevelName:
    is_range = _RANGE.fullmatch(value) and not _CODE.fullmatch(value)
    name = f"{column} {value}" if is_range else WITH_COLUMN.format(column=column, value=value)
    return LevelName(value=value, name=name, phrase=name, part="condition")


def _bare(value: str, people: str) -> LevelName:
    """A level without its column, so phrased that the noun for its members comes only once."""
    # The noun itself is "applicants" in "job applicants", and "people" in "people on parole".
    before_preposition = re.split(r" (?:on|in|of|with|who|for|at|under) ", people.casefold())[0]
    noun = before_preposition.split()[-1]
    singulars = [_SINGULARS.get(noun, noun.removesuffix("s")), re.sub("ies$", "y", noun)]
    forms = "|".join(map(re.escape, [people, noun, *singulars]))
    if ending := re.search(rf"(^| )({forms})$", value, re.IGNORECASE):
        return LevelName(value, name=value, phrase=value[: ending.start()], part="adjective")
    has_noun = re.search(rf"\b{re.escape(noun)}\b", value, re.IGNORECASE)
    return LevelName(value, name=value, phrase=value, part="noun" if has_noun else "adjective")


def _values(factor: Factor) -> list[str]:
    """Each level as text. Those that would look alike, such as "a" and "a ", are numbered."""
    taken: set[str] = set()
    return [_unlike(" ".join(_readable(label).split()), taken) for label in factor.labels]


def _unlike(text: str, taken: set[str]) -> str:
    """The text, numbered if it is taken. It is then taken too."""
    candidate, repeat = text, 1
    while candidate in taken:
        repeat += 1
        candidate = f"{text} ({repeat})"
    taken.add(candidate)
    return candidate


def _readable(label: str) -> str:
    """The label, or for a bin with long edges, a rounded form of it.

    The label itself must hold every digit, since saved files know the bin by it.
    """
    found = re.fullmatch(_BIN, label)
    if not found or not re.search(_LONG_NUMBER, label.replace(".", "")):
        return label
    edges = [float(edge) for edge in found.groups() if edge]
    for digits in range(_BIN_DIGITS, 17):  # More, until the two edges look different.
        texts = [_rounded(edge, digits) for edge in edges]
        if len(set(texts)) == len(texts):
            break
    if len(texts) == 1:
        return _BIN_ENDS[label[0]].format(edge=texts[0])
    return " to ".join(texts)


def _rounded(edge: float, digits: int) -> str:
    decimals = max(digits - 1 - math.floor(math.log10(abs(edge) or 1)), 0)
    text = f"{edge * (1 + 1e-12):,.{decimals}f}"  # Halves go up, however they are held in binary.
    return text.rstrip("0").rstrip(".") if decimals else text
