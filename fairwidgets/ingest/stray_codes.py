"""Registers write "not scored" as a number beyond the scale, such as -1 or 9999."""

import math
import re
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.tally import Tally, parts_of_all

# Codes come in short sequences, such as -9, -8 and -7, or 997 to 999.
MOST_CODES = 3
_HIGH_CODE = re.compile(r"9+[789]")
_NEGATIVE_CODE = re.compile(r"-9*[789]")
# With fewer people or values than these, any score can seem to lie apart.
_FEWEST_PEOPLE = 20
_FEWEST_VALUES = 5


class _Ends(NamedTuple):
    low: float
    high: float


def stray_codes(tally: Tally) -> list[int]:
    """The lowest score and the highest, where they look like such codes."""
    scale = tally.scale
    has_few_values = scale.levels is not None and len(scale.levels) < _FEWEST_VALUES
    if has_few_values or tally.people.sum() < _FEWEST_PEOPLE:
        return []
    # Each part's scores are sorted already. Searching them one by one spares a sort of everyone.
    parts = [part.scores for part in parts_of_all(tally.buckets) if len(part.scores)]
    return _codes_at_the_ends(parts, _Ends(scale.low, scale.high))


def may_be_codes(low: float, high: float) -> bool:
    """From the ends alone. Where neither could be a code, there is no need to sort."""
    is_low_suspect = (low == 0 and high > 100) or (low < 0 < high and float(low).is_integer())
    return is_low_suspect or bool(_HIGH_CODE.fullmatch(f"{high:.12g}"))


def stray_among(distinct: Floats, people: float) -> list[int]:
    """As `stray_codes`, for any column's sorted values."""
    if len(distinct) < _FEWEST_VALUES or people < _FEWEST_PEOPLE:
        return []
    return _codes_at_the_ends([distinct], _Ends(float(distinct[0]), float(distinct[-1])))


def _codes_at_the_ends(parts: list[Floats], ends: _Ends) -> list[int]:
    codes = []
    if _is_stray_zero(parts, ends) or _is_stray_negative(parts, ends):
        codes.append(int(ends.low))
    if _is_stray_high(parts, ends):
        codes.append(int(ends.high))
    return codes


def _is_stray_zero(parts: list[Floats], ends: _Ends) -> bool:
    """Whether 0 lies far below scores that start in the hundreds, as credit scores do."""
    if ends.low != 0 or ends.high <= 100:
        return False
    lowest = min(scores[0] for scores in parts)
    return _next_above(parts, lowest) > max(ends.high / 4, 99)


def _is_stray_negative(parts: list[Floats], ends: _Ends) -> bool:
    """Whether the only negative scores are one usual code, or a few neighbours below -1."""
    if not (ends.low < 0 < ends.high and ends.low.is_integer()):
        return False
    negatives = np.unique(np.concatenate([scores[: scores.searchsorted(0)] for scores in parts]))
    if len(negatives) == 1:
        return ends.low == -1 or bool(_NEGATIVE_CODE.fullmatch(f"{ends.low:.12g}"))
    # Negatives that reach -1, as -3, -2 and -1 do, may well be the foot of a real scale.
    return len(negatives) <= MOST_CODES and negatives[-1] < -1 and np.ptp(negatives) < MOST_CODES


def _is_stray_high(parts: list[Floats], ends: _Ends) -> bool:
    """Whether the highest score is like 999, and beyond the rest by over a fifth of their range."""
    if not _HIGH_CODE.fullmatch(f"{ends.high:.12g}"):
        return False
    # On a grid, the score that stands in for the code can lie well below it.
    codes_start = min(ends.high - MOST_CODES, max(scores[-1] for scores in parts))
    highest_real = _next_below(parts, codes_start, default=ends.low)
    real_range = highest_real - ends.low
    return real_range > 0 and ends.high - highest_real > real_range / 5


def _next_above(parts: list[Floats], score: float) -> float:
    above = (scores[scores.searchsorted(score, "right")] for scores in parts if scores[-1] > score)
    return float(min(above, default=math.inf))


def _next_below(parts: list[Floats], score: float, default: float) -> float:
    below = (scores[scores.searchsorted(score) - 1] for scores in parts if scores[0] < score)
    return float(max(below, default=default))
