"""Do intervals hold under very unequal weights, and is there a warning where they cannot?"""

from functools import partial

import numpy as np
from scipy.special import ndtr

import fairwidgets as fw
from validity.claim import COVERAGE, Claim, Rng, Target, covers, groups_of, warned_of

FORMULA, GAP = "A formula's interval covers", "Its gap's interval covers"
F1, MCC = "F1's interval covers", "MCC's interval covers"
WARNED = "It warns of a few heavy rows"


def _lognormal_weights(rng: Rng) -> dict[str, bool]:
    group = groups_of(400, 400)
    outcome = rng.random(len(group)) < 0.3
    audit = fw.Audit(
        score=rng.normal(size=len(group)) + outcome,
        outcome=outcome,
        group=group,
        weight=rng.lognormal(sigma=1.5, size=len(group)),
        formulas={"profit": "(tp - 2 * fp) / n"},
        cutoff=1,
        reference=0,
    )
    tp, fn, fp, tn = 0.3 * ndtr(0), 0.3 * ndtr(0), 0.7 * ndtr(-1), 0.7 * ndtr(1)
    mcc = (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    gaps = audit.disparities(["profit", "f1", "mcc"]).loc[1]
    return {
        FORMULA: covers(gaps.loc["profit"], tp - 2 * fp),
        GAP: covers(gaps.loc["profit"], 0, "difference_"),
        F1: covers(gaps.loc["f1"], 2 * tp / (2 * tp + fp + fn)),
        MCC: covers(gaps.loc["mcc"], mcc),
    }


def _warning(design: str, rng: Rng) -> dict[str, bool]:
    if design == "a rare tenth":
        weight = np.repeat([1, 100], [4000 + 3600, rng.binomial(400, 0.01)])
        group = groups_of(4000, len(weight) - 4000)
    else:
        weight, group = rng.lognormal(sigma=0.8, size=800), groups_of(400, 400)
    _, warned = warned_of("few rows", score=rng.random(len(group)), group=group, weight=weight)
    return {WARNED: warned}


CLAIMS = [
    Claim(
        "Lognormal weights (σ = 1.5); 400 each",
        _lognormal_weights,
        dict.fromkeys([FORMULA, GAP, F1, MCC], COVERAGE),
    ),
    Claim(
        "A tenth of one group is sampled 1 in 100: about four rows, with weights of 100",
        partial(_warning, "a rare tenth"),
        {WARNED: Target(least=0.95)},
    ),
    Claim(
        "Ordinary survey weights (lognormal, σ = 0.8); 400 each",
        partial(_warning, "ordinary"),
        {WARNED: Target(most=0.02)},
    ),
]
