"""Do findings on amounts come from chance no more often than they say, and find a true gap?"""

from collections.abc import Callable
from functools import partial

import numpy as np

import fairwidgets as fw
from fairwidgets.core.arrays import Floats
from validity.claim import FALSE_ALARMS, Claim, Rng, Target, groups_of

ANY_FINDING = "Some amount has a finding"
NAMED = "The first finding names that group"


def _normal(rng: Rng, size: int) -> Floats:
    return rng.normal(size=size)


def _lognormal(rng: Rng, size: int) -> Floats:
    return rng.lognormal(size=size)


def _has_finding(audit: fw.Audit) -> dict[str, bool]:
    return {ANY_FINDING: bool(audit.findings()["kind"].isin(["amount", "same_score"]).any())}


def _alike(draw: Callable[[Rng, int], Floats], sizes: tuple[int, ...], rng: Rng) -> dict[str, bool]:
    group = groups_of(*sizes)
    amounts = {"pay": draw(rng, len(group)), "bonus": draw(rng, len(group))}
    return _has_finding(fw.Audit(amount=amounts, group=group))


def _crossed_in_clusters(rng: Rng) -> dict[str, bool]:
    """Each branch lends to one race, and has a price of its own."""
    branch = rng.integers(200, size=3000)
    audit = fw.Audit(
        amount=rng.normal(size=200)[branch] + rng.normal(size=3000),
        group={"race": branch % 3, "sex": rng.integers(2, size=3000)},
        weight=rng.uniform(0.5, 3, 3000),
        cluster=branch,
    )
    return _has_finding(audit)


def _same_meaning(sizes: tuple[int, ...], rng: Rng) -> dict[str, bool]:
    """The groups differ in score, and the amount follows one curve of it for all."""
    group = groups_of(*sizes)
    score = rng.normal(-0.25 * group, 1)
    amounts = {
        "illnesses": rng.poisson(np.exp(score / 2)),
        "cost": rng.lognormal(score / 2, 1),
    }
    return _has_finding(fw.Audit(score=score, amount=amounts, group=group))


def _paid_far_less(rng: Rng) -> dict[str, bool]:
    group = groups_of(500, 30)
    pay = rng.lognormal(size=530) * np.where(group, 0.3, 1)
    return {NAMED: fw.Audit(amount=pay, group=group, favorable=True).findings()["group"][0] == 1}


def _slightly_dearer(rng: Rng) -> dict[str, bool]:
    group = groups_of(2000, 600, 300)
    rate = rng.normal(6 + 0.1 * (group == 1), 0.5)
    return {NAMED: fw.Audit(amount=rate, group=group, favorable=False).findings()["group"][0] == 1}


_SELDOM = {ANY_FINDING: FALSE_ALARMS}
_MANY = (2000, 500, 200, 100, 50, 30)
_TINY = (500, 20, 12, 8, 5)

CLAIMS = [
    Claim(
        "Two normal amounts, alike in 6 groups of 30 to 2,000",
        partial(_alike, _normal, _MANY),
        _SELDOM,
    ),
    Claim(
        "Two lognormal amounts (σ = 1), alike in those 6 groups",
        partial(_alike, _lognormal, _MANY),
        _SELDOM,
    ),
    Claim(
        "Two normal amounts, alike in 500 people and in 4 groups of 5 to 20",
        partial(_alike, _normal, _TINY),
        _SELDOM,
    ),
    Claim(
        "Two lognormal amounts (σ = 1), alike in those 5 groups",
        partial(_alike, _lognormal, _TINY),
        _SELDOM,
    ),
    Claim(
        "An amount alike in 6 crossed groups, with weights and 200 clusters",
        _crossed_in_clusters,
        _SELDOM,
        runs=400,
    ),
    Claim(
        "A score that means the same count and lognormal cost in 6 groups of 30 to 2,000",
        partial(_same_meaning, _MANY),
        _SELDOM,
        runs=400,
    ),
    Claim(
        "30 people get 0.3 times what 500 do, of a lognormal amount",
        _paid_far_less,
        {NAMED: Target(least=0.9)},
        runs=200,
    ),
    Claim(
        "600 of 2,900 pay 6.1% and not 6.0%, with a deviation of 0.5",
        _slightly_dearer,
        {NAMED: Target(least=0.9)},
        runs=200,
    ),
]
