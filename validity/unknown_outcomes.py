"""Are error rates given up when having an outcome follows the decision, and only then?"""

from functools import partial

import numpy as np

import fairwidgets as fw
from validity.claim import Claim, Rng, Target

GIVEN_UP = "Error rates are said to be unknowable"


def _trial(
    size: int, accepted: float, known: tuple[float, float], rng: Rng, is_decided: bool = False
) -> dict[str, bool]:
    """`known` is the chance of a known outcome for those who were refused, and for the rest."""
    score = rng.random(size)
    is_accepted = score > 1 - accepted
    is_known = rng.random(size) < np.where(is_accepted, known[1], known[0])
    outcome = np.where(is_known, rng.random(size) < score, np.nan)
    group = rng.integers(0, 2, size)
    if is_decided:
        audit = fw.Audit(prediction=is_accepted, outcome=outcome, group=group)
    else:  # The cutoff that was really used is not given.
        audit = fw.Audit(score=score, outcome=outcome, group=group)
    return {GIVEN_UP: audit.disparities("fnr")["note"].str.contains("cannot be known").all()}


_SELDOM, _ALMOST_ALWAYS = {GIVEN_UP: Target(most=0.01)}, {GIVEN_UP: Target(least=0.95)}

CLAIMS = [
    Claim(
        "Outcomes unknown at random: 25% of 5,000",
        partial(_trial, 5000, 0.5, (0.75, 0.75)),
        _SELDOM,
    ),
    Claim("Outcomes unknown at random: 70% of 200", partial(_trial, 200, 0.5, (0.3, 0.3)), _SELDOM),
    Claim(
        "Outcomes unknown at random: 70% of 200 decisions",
        partial(_trial, 200, 0.5, (0.3, 0.3), is_decided=True),
        _SELDOM,
    ),
    Claim(
        "Outcomes unknown unless hired: 30% of 60 decisions",
        partial(_trial, 60, 0.3, (0, 1), is_decided=True),
        _ALMOST_ALWAYS,
    ),
    Claim(
        "Outcomes unknown unless in the top 3% of 1,000 scores",
        partial(_trial, 1000, 0.03, (0, 1)),
        _ALMOST_ALWAYS,
    ),
    Claim(
        "Outcomes unknown in the bottom 2% of 2,000 scores",
        partial(_trial, 2000, 0.98, (0, 0.9)),
        _ALMOST_ALWAYS,
    ),
    Claim(
        "Outcomes unknown for 90% of the refused and 30% of the rest, in 500",
        partial(_trial, 500, 0.6, (0.1, 0.7)),
        _ALMOST_ALWAYS,
    ),
]
