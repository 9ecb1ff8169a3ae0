"""Registers write "not scored" as a number beyond the scale, such as -1 or 9999."""

import math
import re

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.tally import Tally

# Codes come in short runs, such as -9, -8 and -7, or 997 to 999.
_LONGEST_RUN = 3
_NINES = re.compile(r"9+[789]")
# With fewer people or values than these, any score can seem to lie apart.
_FEWEST_PEOPLE, _FEWEST_VALUES = 20, 5


def stray_codes(tally: Tally) -> list[int]:
    """The lowest score and the highest, where they look like such codes."""
    low, high, levels = tally.scale.low, tally.scale.high, tally.scale.levels
    if tally.people.sum() < _FEWEST_PEOPLE or (levels is not None and len(levels) < _FEWEST_VALUES):
        return []
    runs = [part.scores for bucket in tally.buckets for part in (bucket[0], bucket[1])]
    runs = [run for run in runs if len(run)]
    is_code = {low: _is_low_code(runs, low, high), high: _is_high_code(runs, low, high)}
    return [int(score) for score in is_code if is_code[score]]


def _is_low_code(runs: list[Floats], low: float, high: float) -> bool:
    if low == 0 and high > 100:  # Credit scores start in the hundreds.
        return _next_above(runs, min(run[0] for run in runs)) > max(high / 4, 99)
    if not (low < 0 < high and low.is_integer()):
        return False
    negatives = np.unique(np.concatenate([run[: run.searchsorted(0)] for run in runs]))
    if len(negatives) == 1:
        return low == -1 or bool(re.fullmatch("-9*[789]", f"{low:.12g}"))
    return (
        len(negatives) <= _LONGEST_RUN and negatives[-1] < -1 and np.ptp(negatives) < _LONGEST_RUN
    )


def _is_high_code(runs: list[Floats], low: float, high: float) -> bool:
    if not _NINES.fullmatch(f"{high:.12g}"):
        return False
    # On a grid, the code's stand-in can lie well below it.
    start = min(high - _LONGEST_RUN, max(run[-1] for run in runs))
    last = max((run[run.searchsorted(start) - 1] for run in runs if run[0] < start), default=low)
    return bool(high - last > (last - low) / 5 > 0)


def _next_above(runs: list[Floats], score: float) -> float:
    above = (run[run.searchsorted(score, "right")] for run in runs if run[-1] > score)
    return float(min(above, default=math.inf))
