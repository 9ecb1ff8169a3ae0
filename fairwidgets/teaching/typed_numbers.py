"""How a number that a student types is read. The page reads it by these patterns too."""

import re
from typing import NamedTuple

# A space between digits that does not set off thousands, as in "1 1/2". It parts two numbers.
BETWEEN_NUMBERS = r"(?<=[0-9])\s+(?=[0-9])(?![0-9]{3}(?![0-9]))"
# These apply to text in lower case and without spaces, and mean the same in JavaScript.
WORKING = r"^.*[=≈]"
OPENING = r"^(about|approximately|approx\.?|roughly|~)?[$€£]?"
CLOSING = r"(\([^()]*\))?(?<!\.)\.*$"
NUMBER_AND_UNIT = r"^([-+]?[0-9.,]+)(%?)([a-z]*)$"
PERCENT_IN_WORDS = r"^(percent(?!age|ile)|pct)"
MULTIPLE = r"^(k$|mn$|bn$|dozen|hundred|thousand|million|billion)"
IN_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?$"
DECIMAL = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)$"


class Reading(NamedTuple):
    value: float
    # What the text would mean if a percent sign were only a unit: 45 for "45%".
    without_percent: float


def readings(typed: str) -> list[Reading]:
    """All that the text can mean; nothing if it is unreadable. Of a sum, only the result counts."""
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), typed)  # From any script.
    text = re.sub(BETWEEN_NUMBERS, ";", text)
    text = re.sub(r"\s", "", text).replace("−", "-").lower()
    for around_the_number in (WORKING, OPENING, CLOSING):
        text = re.sub(around_the_number, "", text, count=1)
    if text.count("/") != 1:
        return _of_one_number(text)
    above, below = map(_of_one_number, text.split("/"))
    return [
        Reading(top.value / bottom.value, top.without_percent / bottom.without_percent)
        for top in above
        for bottom in below
        if bottom.value
    ]


def _of_one_number(text: str) -> list[Reading]:
    found = re.search(NUMBER_AND_UNIT, text)
    if found is None:
        return []
    digits, percent_sign, unit = found.groups()
    if re.search(MULTIPLE, unit):  # It may multiply the number, or be the unit that was asked for.
        return []
    # A comma may be a decimal point, or may group thousands.
    spellings = [digits.replace(",", ".")]
    if re.search(IN_THOUSANDS, digits):
        spellings.insert(0, digits.replace(",", ""))
    values = [float(spelling) for spelling in spellings if re.search(DECIMAL, spelling)]
    as_shares = [Reading(value / 100, without_percent=value) for value in values]
    as_they_stand = [Reading(value, without_percent=value) for value in values]
    if percent_sign:
        return as_shares
    if re.search(PERCENT_IN_WORDS, unit):  # The word may only name the unit that was asked for.
        return as_shares + as_they_stand
    return as_they_stand
