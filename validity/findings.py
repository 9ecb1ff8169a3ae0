"""Do the findings name the right people, and the right number of them?"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import fairwidgets as fw
from fairwidgets.audit import coordinator_of
from fairwidgets.core.results.calibration.gap import calibration_gap
from validity.claim import COVERAGE, Claim, Rng, Target, groups_of

NARROWER = "A narrower subgroup is a finding"
SICKER = "The first finding names the sicker group"
HOLDS_OVER_GROUP = "The interval holds the gap summed over the group"
HOLDS_OVER_REFERENCE = "And that summed over the reference"


def _race_alone(rng: Rng, **columns: list[str]) -> dict[str, bool]:
    size = 60_000
    race = rng.choice(4, size, p=[0.6, 0.15, 0.15, 0.1])
    repays = expit(rng.normal(np.take([2, 1, 1.5, 2], race), 1.2))
    noise = {"sex": 2, "age": 4, "product": 3}
    frame = pd.DataFrame({name: rng.integers(levels, size=size) for name, levels in noise.items()})
    frame = frame.assign(race=race, score=repays.round(2), repaid=rng.random(size) < repays)
    settings: dict[str, Any] = {"score": "score", "outcome": "repaid", **columns}
    audit = fw.Audit(frame, cutoff=0.8, favorable=True, **settings)
    return {NARROWER: any(isinstance(who, tuple) for who in audit.findings()["group"])}


def _care_by_cost(size: int, rng: Rng) -> dict[str, bool]:
    """B is sicker, and its score understates its need. It still gets more care than A."""
    is_b = rng.random(size) < 0.2
    need = rng.gamma(np.where(is_b, 2, 1))
    score = need * np.where(is_b, 0.8, 1) * rng.lognormal(0, 0.5, size)
    audit = fw.Audit(
        score=score,
        outcome=need > 2,
        group=np.where(is_b, "B", "A"),
        cutoff=float(np.quantile(score, 0.95)),
        favorable=True,
    )
    return {SICKER: audit.findings()["group"][0] == "B"}


def _summed_gap(sizes: tuple[int, int], log_odds: float, rng: Rng) -> dict[str, bool]:
    """The second group sits lower on the score, and has the outcome 0.7 times as often at each."""
    group = groups_of(*sizes)
    score = expit(rng.normal(log_odds - group, 1))
    outcome = rng.random(len(group)) < score * np.where(group, 0.7, 1)
    audit = fw.Audit(score=score, outcome=outcome, group=group, reference=0)
    found = calibration_gap(coordinator_of(audit).comparison, 1)
    over_group, over_reference = (-0.3 * score[group == side].mean() for side in (1, 0))
    return {
        HOLDS_OVER_GROUP: abs(found.over_group - over_group) <= found.over_group_margin,
        HOLDS_OVER_REFERENCE: abs(found.over_reference - over_reference)
        <= found.over_reference_margin,
    }


_SELDOM = {NARROWER: Target(most=0.07)}
_HOLDS = dict.fromkeys([HOLDS_OVER_GROUP, HOLDS_OVER_REFERENCE], COVERAGE)

CLAIMS = [
    Claim(
        "60,000 applicants whose score depends on race alone; sex, age and product are noise",
        partial(_race_alone, group=["race"], covariates=["sex", "age", "product"]),
        _SELDOM,
        runs=100,
    ),
    Claim(
        "The same, with race and sex crossed",
        partial(_race_alone, group=["race", "sex"], covariates=["age", "product"]),
        _SELDOM,
        runs=100,
    ),
    Claim(
        "A sicker group gets more care, though its score understates its need; 5,000 people",
        partial(_care_by_cost, 5000),
        {SICKER: Target(least=0.95)},
        runs=200,
    ),
    Claim(
        "A true rate of 0.7 times the score; 10,000 and 1,000 people",
        partial(_summed_gap, (10_000, 1000), 0),
        _HOLDS,
        runs=400,
    ),
    Claim(
        "The same, with a rare outcome; 2,000 each",
        partial(_summed_gap, (2000, 2000), -2),
        _HOLDS,
        runs=400,
    ),
]
