"""Call a user's function of the score, whether it was written for an array or for one number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, floats, thin
from fairwidgets.core.errors import InputError

# How many scores are also tried alone, to see that their amounts do not depend on other scores.
_SPOT_CHECKS = 64
# The two amounts may differ by this share of the largest, for rounding.
_ROUNDING = 1e-6


def call_on_scores(function: Callable[..., Any], scores: NDArray[Any], name: str) -> Floats:
    """One finite amount for each of the distinct, ascending scores. `name` is for errors."""
    amounts = _all_at_once(function, scores)
    if amounts is None:
        amounts = _one_by_one(function, scores, name)
        _check_finite(amounts, scores, name)
    else:
        _check_finite(amounts, scores, name)
        _check_same_alone(function, amounts, scores, name)
    return amounts


def _all_at_once(function: Callable[..., Any], scores: NDArray[Any]) -> Floats | None:
    """The amounts from a single call, or None if the function does not work on an array."""
    try:
        amounts = floats(function(scores.copy()))  # A copy, since it may change its argument.
    except Exception:  # Written for one number. If it is broken, calling it that way will say so.
        return None
    return amounts if amounts.shape == scores.shape else None


def _one_by_one(function: Callable[..., Any], scores: NDArray[Any], name: str) -> Floats:
    """Call it on each score as a number, or else as an array of one, in case it needs `len()`."""
    arrays_of_one = scores[:, np.newaxis].copy()
    failures = []
    for arguments in (scores, arrays_of_one):
        try:
            return floats([function(argument) for argument in arguments]).reshape(len(scores))
        except Exception as error:
            failures.append(error)
    raise InputError(
        f"The policy {name} failed ({type(failures[0]).__name__}: {failures[0]}). "
        "It must turn a score into one number, or an array of scores into as many numbers."
    ) from failures[0]


def _check_finite(amounts: Floats, scores: NDArray[Any], name: str) -> None:
    at_fault = scores[~np.isfinite(amounts)]
    if len(at_fault):
        raise InputError(
            f"The policy {name} must return a finite number for every score, and does not for "
            f"{at_fault[0]}."
        )


def _check_same_alone(
    function: Callable[..., Any], amounts: Floats, scores: NDArray[Any], name: str
) -> None:
    """Refuse a function such as `s / s.max()`, whose amount for a score depends on the others."""
    alone = _one_by_one(function, thin(scores, _SPOT_CHECKS), name)
    among_others = thin(amounts, _SPOT_CHECKS)
    if not np.allclose(among_others, alone, rtol=0, atol=_ROUNDING * np.abs(amounts).max()):
        raise InputError(
            f"The policy {name} gives a score one amount alone and another among other scores. "
            "It must depend on that score only: write a number in place of max() or mean()."
        )
