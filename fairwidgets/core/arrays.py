"""Array types, and the one rule for dividing by zero."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# A gap between rates that is smaller than this is rounding, and counts as none.
NOISE = 1e-12


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def divide(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Divide, giving NaN wherever the denominator is zero."""
    top, bottom = floats(top), floats(bottom)
    return floats(top / np.where(bottom == 0, np.nan, bottom))


def thin(values: Floats, most: int) -> Floats:
    """Keep at most `most` evenly spaced entries, both ends among them."""
    if len(values) <= most:
        return values
    return values[np.arange(most) * (len(values) - 1) // (most - 1)]
