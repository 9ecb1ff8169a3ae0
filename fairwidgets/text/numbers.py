"""Numbers as text, digit for digit as the page writes them. An undefined value is a dash.

Figures that are read side by side share one `Digits`, so that a sentence, its table and its chart
round alike. `rounding.metric_digits` gives those of a metric.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

DASH = "–"
UNDER_ONE = "<1"
# A gap that is only sure to be smaller than this is called real, and given no least size.
VISIBLE_GAP = 0.0005
Format = Callable[[float], str]

# Halves round up, as in the browser; Python's own formats round them to even.
_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)
# Sums taken in another order can land on either side of an exact half.
NUDGE = 1e-11
# A gap is shown as at least so many steps of the last digit, or rounding could hide it.
STEPS_IN_A_GAP = 3
# A gap within so many standard errors may be chance, and further digits of it would be noise.
ERRORS_IN_NOISE = 2
MOST_DECIMALS = 8
# A figure that so many further decimals cannot tell from a threshold is on it.
MOST_FURTHER = 4


def plain(value: float) -> str:
    """A number as it would be typed."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1)


def _defined(of_size: Format) -> Format:
    """A format for every value, from one for finite values of zero or more."""

    def formatted(value: float) -> str:
        if math.isnan(value):
            return DASH
        text = of_size(abs(float(value))) if math.isfinite(value) else "∞"
        return ("−" if value < 0 and re.search("[1-9∞]", text) else "") + text

    return formatted


def _with_decimals(digits: int, size: float) -> str:
    rounded = _HALF_UP.quantize(Decimal(size + NUDGE), Decimal(10) ** -digits)
    return f"{rounded:f}" if digits else f"{rounded:,f}"


def rounded_to(digits: int, value: float) -> str:
    """To this many significant digits."""
    return plain(float(Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(float(value))))


def fixed(digits: int) -> Format:
    return _defined(partial(_with_decimals, digits))


decimal, thousandths = fixed(2), fixed(3)
percent = _defined(lambda share: f"{_with_decimals(1, 100 * share)}%")


@_defined
def count(people: float) -> str:
    """Whole, unless it is a small sum of weights."""
    return _with_decimals(0, people) if people % 1 == 0 or people >= 100 else rounded_to(3, people)


@_defined
def expected_count(people: float) -> str:
    """A sum of chances. Its fraction would claim a precision that it does not have."""
    return UNDER_ONE if NUDGE < people < 0.5 else _with_decimals(0, people)


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else thousandths(value)


def _clear_of(thresholds: Sequence[float], decimals: int, size: float) -> str:
    """With further decimals where it would read as a threshold that it is not: 0.798, not 0.80."""
    for more in range(decimals, decimals + MOST_FURTHER + 1):
        text = _with_decimals(more, size)
        if all(text != _with_decimals(more, threshold) for threshold in thresholds):
            return text
    return _with_decimals(decimals, size)


def ratio_format(tolerance: float) -> Format:
    """A ratio, or an end of its interval, reads as on its true side of 1 and of the tolerance."""
    return _defined(partial(_clear_of, (0, tolerance, 1, 1 / tolerance), 2))


def tolerance_range(tolerance: float) -> str:
    """The ratios that pass. A limit that two decimals would move gets four."""
    ends = (tolerance, 1 / tolerance)
    return " to ".join(
        fixed(2 if abs(100 * end - round(100 * end)) < NUDGE else 4)(end) for end in ends
    )


class Digits(NamedTuple):
    """How some figures that are read together, and the gaps between them, are written."""

    # Counted on the figure itself: 2 is a whole percentage.
    decimals: int
    # A figure: "45%".
    value: Format
    # A gap, without its unit: "21.4", for 21.4 points.
    size: Format
    size_decimals: int
    # The least that a gap can be, rounded down.
    at_least: Format


def _rounded_down(decimals: int, size: float) -> str:
    """Under one step it keeps one more decimal, so as not to read as zero."""
    if size * 10**decimals + 100 * NUDGE < 1:
        decimals += 1
    return fixed(decimals)(math.floor(size * 10**decimals + 100 * NUDGE) / 10**decimals)


def in_percent(decimals: int) -> Digits:
    """Percentages with so many decimals. A few never read as none, nor most as all.

    A gap has at least one decimal: "45% against 23%, 21 points" would look like a slip.
    """
    of_points = max(decimals, 1)
    return Digits(
        decimals=decimals + 2,
        value=_defined(lambda share: f"{_clear_of((0, 100), decimals, 100 * share)}%"),
        size=_defined(lambda gap: _clear_of((0,), of_points, 100 * gap)),
        size_decimals=of_points + 2,
        at_least=lambda gap: _rounded_down(of_points, 100 * gap),
    )


def in_units(decimals: int) -> Digits:
    size = _defined(partial(_clear_of, (0,), decimals))
    return Digits(
        decimals=decimals,
        value=fixed(decimals),
        size=size,
        size_decimals=decimals,
        at_least=partial(_rounded_down, decimals),
    )


class Rates(NamedTuple):
    """Two rates that are compared."""

    own: float
    base: float
    # The standard error of their gap. Without it, the gap is taken to be real.
    error: float = 0.0


def rate_digits(pairs: Iterable[Rates]) -> Digits:
    """The fewest decimals that serve every pair: 45% against 23%, and 1.4% against 0.7%."""
    step = min(map(_widest_step, pairs), default=math.inf)
    decimals = 2
    while decimals < MOST_DECIMALS and 10**-decimals > step + NUDGE:
        decimals += 1
    return in_percent(decimals - 2)


def _widest_step(pair: Rates) -> float:
    """The most that one step of the last digit may be worth."""
    # How far each rate is from 0% or 100%. One that is undefined, or at the very end, needs none.
    rooms = [min(rate, 1 - rate) for rate in (pair.own, pair.base) if NUDGE < rate < 1 - NUDGE]
    if not rooms:
        return math.inf
    # The rate that is further from the end gets two digits of its own, and the nearer at least one.
    step = min(max(rooms) / 10, min(rooms))
    gap = abs(pair.own - pair.base)
    if ERRORS_IN_NOISE * pair.error > gap:
        gap = ERRORS_IN_NOISE * pair.error
    return min(step, gap / STEPS_IN_A_GAP) if gap > NUDGE else step


def share(rate: float) -> str:
    """A rate that stands alone."""
    return rate_digits([Rates(own=rate, base=math.nan)]).value(rate)


def fine_share(rate: float) -> str:
    """One of a series that runs from rare to common: a decimal, or two digits of its own."""
    return finest([in_percent(1), rate_digits([Rates(own=rate, base=math.nan)])]).value(rate)


def finest(each: Iterable[Digits]) -> Digits:
    """For several sets of figures in one table."""
    return max(each, key=lambda digits: digits.decimals)


def signed(form: Format) -> Format:
    return lambda value: (
        ("+" if value > 0 and re.search("[1-9]", form(value)) else "") + form(value)
    )


def on_scale(width: float) -> Digits:
    """Enough decimals to show a thousandth of this range."""
    return in_units(min(max(3 - math.floor(math.log10(width or 1)), 0), MOST_DECIMALS))


def with_interval(estimate: Iterable[float], form: Format) -> str:
    value, low, high = estimate
    is_known = not math.isnan(low) and not math.isnan(high)
    return f"{form(value)} ({form(low)} to {form(high)})" if is_known else form(value)
