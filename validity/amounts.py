"""Does the interval of a gap in amounts hold, where amounts are skewed, weighted or clustered?"""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

import fairwidgets as fw
from fairwidgets.core.arrays import Floats
from validity.claim import COVERAGE, Claim, Rng, Target, covers, groups_of

COVERED, WARNED = "The gap's interval covers", "It warns of a long tail"
Draw = Callable[[Rng, int], Floats]


def _normal(rng: Rng, size: int) -> Floats:
    return rng.normal(1, 0.2, size)


def _lognormal(sigma: float, rng: Rng, size: int) -> Floats:
    return rng.lognormal(-(sigma**2) / 2, sigma, size)


def _mostly_zero(rng: Rng, size: int) -> Floats:
    return _lognormal(1, rng, size) * (rng.random(size) < 0.3) / 0.3


def _means(draw: Draw, size: int, rng: Rng) -> dict[str, bool]:
    """Each draw has a mean of 1. With a much larger reference, the two skews do not cancel."""
    amount = np.concatenate([draw(rng, 10 * size), 1.5 * draw(rng, size)])
    audit = fw.Audit(amount=amount, group=groups_of(10 * size, size))
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        gap = audit.amounts().iloc[1]
    return {
        COVERED: covers(gap, 0.5, "difference_"),
        WARNED: any("long tail" in str(warning.message) for warning in given),
    }


def _weighted(rng: Rng) -> dict[str, bool]:
    """Those with larger amounts were sampled less often, alike in both groups."""
    size = rng.normal(size=800)
    group = groups_of(400, 400)
    audit = fw.Audit(amount=10 + size + group, weight=np.exp(0.7 * size), group=group, reference=0)
    return {COVERED: covers(audit.amounts().iloc[1], 1, "difference_")}


def _clustered(are_shared: bool, rng: Rng) -> dict[str, bool]:
    sizes = np.ceil(15 * rng.lognormal(sigma=0.8, size=80)).astype(int)
    cluster = np.repeat(np.arange(80), sizes)
    group = rng.integers(2, size=len(cluster)) if are_shared else cluster % 2
    shift, own_shift = rng.normal(size=(2, 80))[:, cluster]
    amount = 10 + shift + group * (1 + own_shift / 2) + rng.normal(size=len(cluster))
    audit = fw.Audit(amount=amount, group=group, cluster=cluster, reference=0)
    return {COVERED: covers(audit.amounts().iloc[1], 1, "difference_")}


def _at_same_score(size: int, rng: Rng) -> dict[str, bool]:
    """The groups' scores differ, and the amount bends with the score in the same way for both."""
    group = groups_of(4 * size, size)
    score = rng.lognormal(0.5 * group, 1)
    amount = rng.poisson(1 + 2 * np.log1p(score) ** 2 + 0.5 * group)
    audit = fw.Audit(score=score, amount=amount, group=group, cutoff=2)
    return {COVERED: covers(audit.amounts("same_score").iloc[1], 0.5, "difference_")}


_FROM_30 = {COVERED: Target(least=0.92)}
_WARNS = {WARNED: Target(least=0.9)}
_LONG_TAILS: dict[str, Draw] = {
    "lognormal (σ = 1.5)": partial(_lognormal, 1.5),
    "70% zeros": _mostly_zero,
}

CLAIMS = [
    Claim(
        "Amounts of 30 people against 300: normal",
        partial(_means, _normal, 30),
        _FROM_30 | {WARNED: Target(most=0.1)},
    ),
    Claim(
        "Amounts of 30 people against 300: lognormal (σ = 1)",
        partial(_means, partial(_lognormal, 1), 30),
        _FROM_30,
    ),
    *(
        Claim(
            f"Amounts of {size} people against {10 * size:,}: {name}",
            partial(_means, draw, size),
            targets,
        )
        for name, draw in _LONG_TAILS.items()
        for size, targets in ((30, _WARNS), (250, _WARNS), (300, {COVERED: COVERAGE}))
    ),
    Claim("Amounts with weights that rise with them, 400 a group", _weighted, {COVERED: COVERAGE}),
    Claim(
        "Amounts in 80 clusters of unequal size, each in one group",
        partial(_clustered, False),
        {COVERED: COVERAGE},
    ),
    Claim(
        "Amounts in 80 clusters of unequal size, which the groups share",
        partial(_clustered, True),
        {COVERED: COVERAGE},
    ),
    *(
        Claim(
            f"Amounts at the same score, on a curve, for {size:,} people against {4 * size:,}",
            partial(_at_same_score, size),
            {COVERED: COVERAGE},
            runs=runs,
        )
        for size, runs in ((40, 1000), (20_000, 320))
    ),
]
