"""Does a gap's interval hold when the two groups share people?"""

from functools import partial

import numpy as np

import fairwidgets as fw
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, covers, groups_of

RATE = "The interval holds the gap in a rate"
AMOUNT = "The interval holds the gap in a mean amount"
FINDING = "There is a finding"

# For those only in A, those in both groups, and those only in B.
ByAnswer = tuple[float, float, float]
_ANSWERS = np.array(["A", "A, B", "B"])


def _audit(rng: Rng, size: int, shares: ByAnswer, rates: ByAnswer) -> fw.Audit:
    """An amount's mean is twice the rate, in standard deviations."""
    answer = groups_of(*rng.multinomial(size, shares))
    chances = np.take(rates, answer)
    return fw.Audit(
        prediction=rng.random(size) < chances,
        amount={"pay": rng.normal(2 * chances)},
        group=fw.Overlapping(_ANSWERS[answer]),
        reference="A",
        favorable=True,
    )


def _coverage(size: int, shares: ByAnswer, rates: ByAnswer, rng: Rng) -> dict[str, bool]:
    audit = _audit(rng, size, shares, rates)
    in_a, in_b = (
        np.average(rates[:2], weights=shares[:2]),
        np.average(rates[1:], weights=shares[1:]),
    )
    gap = float(in_b - in_a)
    return {
        RATE: covers(audit.disparities().loc["B"].iloc[0], gap, "difference_"),
        AMOUNT: covers(audit.amounts().loc["B"].iloc[0], 2 * gap, "difference_"),
    }


def _findings(shares: ByAnswer, rng: Rng) -> dict[str, bool]:
    found = _audit(rng, 1000, shares, rates=(0.3, 0.3, 0.3)).findings()
    return {FINDING: bool(found["group"].notna().any())}


_FEW, _MANY = (0.57, 0.05, 0.38), (0.3, 0.5, 0.2)
_COVERED = dict.fromkeys([RATE, AMOUNT], COVERAGE)

CLAIMS = [
    Claim(
        "Overlapping groups; 5% of 400 are in both",
        partial(_coverage, 400, _FEW, (0.6, 0.5, 0.4)),
        _COVERED,
    ),
    Claim(
        "Overlapping groups; half of 400 are in both, and lie between the others",
        partial(_coverage, 400, _MANY, (0.9, 0.5, 0.1)),
        _COVERED,
    ),
    Claim(
        "Overlapping groups; half of 80 are in both, and fare worst",
        partial(_coverage, 80, _MANY, (0.7, 0.1, 0.5)),
        _COVERED,
    ),
    Claim(
        "Overlapping groups with no gap; 5% of 1,000 are in both",
        partial(_findings, _FEW),
        {FINDING: FALSE_ALARMS},
        runs=400,
    ),
]
