"""The labels that forms and registers give to people whose group is not known."""

import re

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


def means_unknown(label: str) -> bool:
    words = " ".join(re.findall(r"[^\W_]+", label.casefold()))
    return label.strip() in _MARKS or bool(_SPELLINGS.fullmatch(words))
