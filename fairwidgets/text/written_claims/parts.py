"""All that is shown of a claim that only Python has. A page draws these, and works nothing out."""

from typing import NamedTuple

from fairwidgets.core.results.findings.claim import Quantity
from fairwidgets.core.schema import Json
from fairwidgets.text import numbers

# By verdict, what stands between a gap's least size and "the tolerance".
AGAINST_TOLERANCE = {
    "outside": "and beyond",
    "inconclusive": "but may be within",
    "within": "and within",
}


class Row(NamedTuple):
    """A figure in the table of evidence."""

    name: str
    value: str
    interval: str


class SideRow(NamedTuple):
    name: str
    value: str
    interval: str
    counted: str
    is_small: bool
    # In the small picture, from 0 to 1: the figure, and the two ends of its interval.
    places: tuple[float, float, float]


class Link(NamedTuple):
    """To a view of the same claim."""

    view: str
    invitation: str
    patch: Json
    choices: Json


class Written(NamedTuple):
    # What `findings()` has under `metric`, and what a sentence calls it.
    name: str
    measure: str
    # "outside", or "real" for a gap that is a finding whatever its ratio.
    verdict: str
    # It starts in lower case, so that it can follow other words.
    headline: str
    # How large the gap is, and who is worse off by it.
    size: str
    certainty: str
    cautions: str
    # The table of evidence.
    heading: str
    own: SideRow
    other: SideRow
    gap: Row
    # The gap on a scale with no unit. It takes the place of a ratio.
    relative: Row
    link: Link


class Remark(NamedTuple):
    """On what was compared and not claimed, or could not be compared."""

    # "within", "open" or "too_small", as in `findings()`.
    kind: str
    name: str
    sentence: str
    # Whether something could not be compared at all, which a report says on its first page.
    is_untold: bool = True


def gap_row(value: str, gap: Quantity, digits: numbers.Digits) -> Row:
    """The end nearer to zero is rounded towards it, as the sentence's "at least" is."""
    form = numbers.signed(digits.size)
    low = f"+{digits.at_least(gap.low)}" if gap.low > 0 else form(gap.low)
    high = f"−{digits.at_least(-gap.high)}" if gap.high < 0 else form(gap.high)
    return Row("Gap, in points", value, f"{low} to {high}")
