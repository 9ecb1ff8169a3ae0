"""Call a user's function of the score, whether it was written for an array or for one number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, floats, thin
from fairwidgets.core.errors import InputError

_PROBES = 64


def call_on_scores(function: Callable[..., Any], scores: NDArray[Any], name: str) -> Floats:
    """One finite amount for each of the distinct, ascending scores."""
    amounts = _all_at_once(function, scores)
    if amounts is None:
        amounts = _one_by_one(function, scores, name)
    elif np.isfinite(amounts).all():
        # `s / s.max()` means one thing for an array and another for a number. Neither is guessed.
        alone = _one_by_one(function, thin(scores, _PROBES), name)
        slack = 1e-6 * np.abs(amounts).max()
        if not np.allclose(thin(amounts, _PROBES), alone, rtol=0, atol=slack):
            raise InputError(
                f"The policy {name} gives a score one amount alone and another among other scores. "
                "It must depend on that score only: write a number in place of max() or mean()."
            )
    if not np.isfinite(amounts).all():
        score = scores[np.isfinite(amounts).argmin()]
        raise InputError(
            f"The policy {name} must return a finite number for every score, and does not for "
            f"{score}."
        )
    return amounts


def _all_at_once(function: Callable[..., Any], scores: NDArray[Any]) -> Floats | None:
    try:
        amounts = floats(function(scores.copy()))
    except Exception:  # Written for one number. If it is broken, calling it that way will say so.
        return None
    return amounts if amounts.shape == scores.shape else None


def _one_by_one(function: Callable[..., Any], scores: NDArray[Any], name: str) -> Floats:
    failures = []
    # As numbers, and else as arrays of one, for a function that needs len() or indexing.
    for arguments in (scores, scores[:, None].copy()):
        try:
            return floats([function(argument) for argument in arguments]).reshape(len(scores))
        except Exception as error:
            failures.append(error)
    raise InputError(
        f"The policy {name} failed ({type(failures[0]).__name__}: {failures[0]}). "
        "It must turn a score into one number, or an array of scores into as many numbers."
    ) from failures[0]
