"""The labels that forms and registers give to people whose group is not known."""

import re
from collections.abc import Sequence

_NOT_GIVEN = (
    "known|available|applicable|provided|reported|specified|stated|disclosed|recorded|given"
    "|answered|collected|indicated|identified|asked"
)
# "Other" and "None" are answers, and are not among these.
_SPELLINGS = re.compile(
    rf"""(un(known|specified|reported|disclosed|stated|recorded|available)|missing)\b.*
    | (\w+\ ){{0,2}}(unknown|not\ ({_NOT_GIVEN})\b.*)
    | (\w+\ )?(declined?s?|refused?s?)(\ (to|or)\ .*|\ unknown)?
    | (i\ )?(would\ )?(prefer|choose|chose|rather|do|did)\w*\ ?(not|n\ t)
      \ (to|say|wish|want|know|disclose|answer|self)\b.*
    | no\ (answer|response|data|information)
    | n\ ?a | nan | null | unk | blank""",
    re.VERBOSE,
)
_MARKS = {"?", "-", "--", "–"}
# What registers write in place of an answer: 99, 998, 8888, -9, -99 and the like.
_CODE = re.compile(r"9+[789]|8{3,}|7{3,}|-9*[789]")
# In "25-34" the hyphen is no minus sign.
_NUMBER = re.compile(r"(?<![0-9])-?[0-9]+(?:\.[0-9]+)?")
_NOT_SCORED = re.compile(
    r"(not (yet )?|un|no )(assess|scor|rat|screen|evaluat|test|classifi|grad)(ed?|ing|ment)\b.*"
    r"|don t know|exempt|inapplicable"
)


def means_unknown(label: str) -> bool:
    return label.strip() in _MARKS or bool(_SPELLINGS.fullmatch(words_of(label)))


def means_not_scored(label: str) -> bool:
    return means_unknown(label) or bool(_NOT_SCORED.fullmatch(words_of(label)))


def words_of(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label.casefold()))


def looks_like_a_code(label: str) -> bool:
    return bool(_CODE.fullmatch(label))


def unknown_among(labels: Sequence[str]) -> list[str]:
    """Those of one column's labels that mean "not known", in words or as a code.

    A code must lie apart from the column's other numbers: 99 is a real age beside 97 and 98.
    """
    in_words = {label for label in labels if means_unknown(label)}
    codes = {label for label in labels if looks_like_a_code(label)}
    others = set(labels) - in_words - codes
    numbers = [float(number) for label in others for number in _NUMBER.findall(label)]

    def lies_apart(code: float) -> bool:
        if code < 0:
            return min(numbers, default=0) >= 0
        return code > 2 * max(numbers, default=0)

    as_codes = {code for code in codes if others and lies_apart(float(code))}
    return [label for label in labels if label in in_words or label in as_codes]
