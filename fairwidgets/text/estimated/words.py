"""What the two estimates assume, and how a pair of them is written."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.amounts.gaps import AmountGaps
from fairwidgets.core.results.gaps.estimated import too_vague
from fairwidgets.text import numbers, sentences

WEIGHTING, REGRESSION = "Weighting", "Regression"
IF_WEIGHTING = (
    "is right if the group makes no difference once we know what the probabilities came from, "
    "such as name and place."
)
IF_REGRESSION = "is right if name, place and the like make no difference once we know the group."
CAN_MISS = (
    "If both make a difference, the truth usually lies between the two. The span can miss it if "
    "the two effects pull in opposite ways."
)
OF_ERRORS = "Error rates also need the probabilities to hold among people with each outcome."
OF_PREDICTIVE_VALUES = (
    "This rate also needs the probabilities to hold among people with each decision, and they "
    "do not if the group bears on the decision."
)
VERDICTS = {
    "within": "By both, it is within the tolerance.",
    "outside": "By both, it is beyond the tolerance.",
    "inconclusive": "Allowing for both and for chance, it may be within the tolerance or not.",
}
MAY_BE_NO_GAP = "Allowing for both and for chance, there may be none."
HEADING = "{title}, by weighting or by regression"
_TWO_ESTIMATES = "Each gap is estimated in two ways, and its interval and verdict span both."
_KEY = (
    "A solid mark is the first estimate, by weighting, and a ring is the second, by regression. "
    "A line spans both their {level} intervals."
)
_TWO_GAPS = "The gap is {first}{unit} by that estimate, and {second}{way} by another."
_THE_OTHER_WAY = " the other way"
_SPAN = "Their {level} intervals span {low} to {high}{doubt}."
_MAY_BE_NONE = ", so there may be none"
_ONE_GAP = "There is no second estimate, and no interval."
_ALL_TOO_VAGUE = "The probabilities say too little to tell the groups apart."
_TOO_VAGUE = "The probabilities say too little to tell {groups} from the other groups."


class Both(NamedTuple):
    """One figure by each estimator, and the limits that span their intervals."""

    weighted: float
    linear: float
    low: float
    high: float


def method(comparison: Comparison) -> str:
    """For a reader of a report, a workbook or a summary. Empty if every group is known."""
    study = comparison.study
    if study.estimated is None:
        return ""
    return sentences.joined(
        _TWO_ESTIMATES,
        f"{WEIGHTING} {IF_WEIGHTING}",
        f"{REGRESSION} {IF_REGRESSION}",
        CAN_MISS,
        OF_ERRORS if study.outcome is not None else "",
    )


def two_means(gaps: AmountGaps, figure: Literal["own", "gap"], group: int) -> Both:
    """Of an amount: a group's own mean, or its gap to the reference."""
    assert gaps.span is not None
    weighted, low, high = map(float, (gaps.mean if figure == "own" else gaps.gap).take(group))
    linear = gaps.span.linear.own if figure == "own" else gaps.span.linear.gap
    return Both(weighted, float(linear.value[group]), low, high)


def key(comparison: Comparison) -> str:
    return _KEY.format(level=sentences.confidence_level(comparison))


def either(weighted: float, linear: float, form: numbers.Format) -> str:
    """ "31% or 35%". Two that read alike are written once."""
    figures = [form(weighted)] if math.isnan(linear) else [form(weighted), form(linear)]
    return " or ".join(dict.fromkeys(figures))


def two_gaps(weighted: float, linear: float, size: numbers.Format, unit: str = "") -> str:
    """It follows a sentence that gives two figures by weighting."""
    if math.isnan(linear):
        return _ONE_GAP
    return _TWO_GAPS.format(
        first=size(abs(weighted)),
        unit=unit,
        second=size(abs(linear)),
        way=_THE_OTHER_WAY if weighted * linear < 0 else "",
    )


def gaps_and_span(comparison: Comparison, gap: Both, size: numbers.Format) -> str:
    if math.isnan(gap.low + gap.high):
        return two_gaps(gap.weighted, gap.linear, size)
    span = _SPAN.format(
        level=sentences.confidence_level(comparison),
        low=numbers.signed(size)(gap.low),
        high=numbers.signed(size)(gap.high),
        doubt="" if gap.low > 0 or gap.high < 0 else _MAY_BE_NONE,
    )
    return sentences.joined(two_gaps(gap.weighted, gap.linear, size), span)


def vagueness(comparison: Comparison, groups: Sequence[int]) -> str:
    """Those of these groups for which the probabilities say too little, if there are any."""
    vague = too_vague(comparison)
    labels = [comparison.labels[group] for group in groups if group in vague]
    if len(labels) == len(comparison.groups):
        return _ALL_TOO_VAGUE
    return _TOO_VAGUE.format(groups=sentences.first_few(labels)) if labels else ""
