"""Scores that mean the same in both groups, and scores that do not."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit

import fairwidgets as fw
from fairwidgets.core.arrays import Floats, floats
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, Target, groups_of

OUTSIDE, WITHIN = "Calibration is outside", "Calibration is within"
GROUP_TERM, SLOPE_TERM = "The group's term has p < 0.05", "Its slope's term has p < 0.05"
ON_DIAGONAL = "A band's interval holds its mean score"


def _calibrated(
    sizes: tuple[int, int],
    log_odds: tuple[float, float],
    rng: Rng,
    as_score: Callable[[Floats], Floats] = floats,
    one_negative_in: int = 1,
) -> dict[str, float]:
    group = groups_of(*sizes)
    risk = expit(np.take(log_odds, group) + 1.5 * rng.normal(size=len(group)))
    outcome = rng.random(len(group)) < risk
    weight = np.where(outcome, 1, one_negative_in)
    kept = rng.random(len(group)) < 1 / weight
    audit = fw.Audit(
        score=as_score(risk[kept]),
        outcome=outcome[kept],
        group=group[kept],
        weight=weight[kept] if one_negative_in > 1 else None,
        reference=0,
    )
    verdict, tests = audit.criteria()["verdict"].iloc[0], audit.calibration_test()["p_value"]
    bands = audit.calibration().dropna()
    return {
        OUTSIDE: verdict == "outside",
        WITHIN: verdict == "within",
        GROUP_TERM: tests.iloc[2] < 0.05,
        SLOPE_TERM: tests.iloc[3] < 0.05,
        ON_DIAGONAL: bands["mean_score"].between(bands["low"], bands["high"]).mean(),
    }


def _misjudged(size: int, true_rate: Callable[[Floats], Floats], rng: Rng) -> dict[str, bool]:
    group = groups_of(size, size)
    score = rng.uniform(0.2, 0.8, len(group))
    outcome = rng.random(len(group)) < np.where(group, true_rate(score), score)
    audit = fw.Audit(score=score, outcome=outcome, group=group, reference=0)
    verdict = audit.criteria()["verdict"].iloc[0]
    return {WITHIN: verdict == "within", OUTSIDE: verdict == "outside"}


_NO_ALARM = dict.fromkeys([OUTSIDE, GROUP_TERM, SLOPE_TERM], FALSE_ALARMS)
_EQUAL_SIZES = partial(_calibrated, (10_000, 10_000), (-3, -2))

CLAIMS = [
    Claim(
        "A calibrated, skewed probability; 100,000 and 10,000 people",
        partial(_calibrated, (100_000, 10_000), (-5, -3)),
        _NO_ALARM | {WITHIN: Target(least=0.8), ON_DIAGONAL: COVERAGE},
        runs=400,
    ),
    Claim("The same; 10,000 each, log-odds around -3 and -2", _EQUAL_SIZES, _NO_ALARM, 400),
    Claim("The same; 300 each", partial(_calibrated, (300, 300), (-2, -1)), _NO_ALARM),
    Claim(
        "10,000 each, scored in points: 1,000 times the probability",
        partial(_EQUAL_SIZES, as_score=lambda risk: 1000 * risk),
        _NO_ALARM,
        runs=400,
    ),
    Claim(
        "10,000 each, with one negative in 10 sampled and weighted",
        partial(_EQUAL_SIZES, one_negative_in=10),
        _NO_ALARM,
        runs=400,
    ),
    Claim(
        "One group's true rate is 0.25 + score / 2, so that gaps cancel; 1,500 each",
        partial(_misjudged, 1500, lambda score: 0.25 + score / 2),
        {WITHIN: FALSE_ALARMS},
    ),
    Claim(
        "One group's true rate is 0.6 times its score; 1,500 each",
        partial(_misjudged, 1500, lambda score: 0.6 * score),
        {OUTSIDE: Target(least=0.95)},
        runs=400,
    ),
]
