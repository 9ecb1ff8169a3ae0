"""Numbers as text, digit for digit as the page writes them. An undefined value is a dash."""

import math
import re
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

import numpy as np

DASH = "–"
# A smaller gap between rates is shown as 0.0 points.
VISIBLE_GAP = 0.0005
Format = Callable[[float], str]

# Halves round up, as in the browser; Python's own formats round them to even.
_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)
# Sums taken in another order can land on either side of an exact half.
NUDGE = 1e-11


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
points = _defined(lambda share: _with_decimals(1, 100 * share))


@_defined
def count(people: float) -> str:
    """Whole, unless it is a small sum of weights."""
    return _with_decimals(0, people) if people % 1 == 0 or people >= 100 else rounded_to(3, people)


@_defined
def rough_percent(share: float) -> str:
    """A whole percentage, unless that would turn a few into none or most into all."""
    whole = _with_decimals(0, 100 * share)
    if whole == "0":
        return f"{rounded_to(1, 100 * share)}%"
    return f"{plain(math.floor(1000 * share) / 10) if whole == '100' else whole}%"


def signed(form: Format) -> Format:
    return lambda value: (
        ("+" if value > 0 and re.search("[1-9]", form(value)) else "") + form(value)
    )


def on_scale(width: float) -> Format:
    """Enough decimals to show a hundredth of this range."""
    return fixed(min(max(3 - math.floor(math.log10(width or 1)), 0), 8))


def with_interval(estimate: Iterable[float], form: Format) -> str:
    value, low, high = estimate
    is_known = not math.isnan(low) and not math.isnan(high)
    return f"{form(value)} ({form(low)} to {form(high)})" if is_known else form(value)
