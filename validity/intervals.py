"""Do intervals cover the truth, in small groups and under weights?"""

from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

import fairwidgets as fw
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, Target, covers, groups_of

RATE, GAP = "A rate's interval covers", "The gap's interval covers"
DELTA, GRADED = "Δ's interval covers", "Δ's covers under a graded policy"
AUC, F1 = "AUC's interval covers", "F1's interval covers"
ALARM, OUTSIDE = "The gap has p < 0.05", "The gap is outside"
ADJUSTED = "The adjusted gap has p < 0.05"
NEW_GAP = "The interval covers the gap on new people"


def _two_equal_groups(
    size: int, prevalence: float, auc: float, rng: Rng, weights: str = ""
) -> dict[str, bool]:
    group, shift, cutoff = groups_of(size, size), np.sqrt(2) * ndtri(auc), 1.0
    outcome = rng.random(len(group)) < prevalence
    outcome[[0, -1]] = True  # AUC needs somebody with the outcome.
    score = rng.normal(size=len(group)) + shift * outcome
    weight = np.where(score > cutoff, 10 if weights == "flagged" else 1, 1)
    kept = rng.random(len(group)) < 1 / weight
    if weights == "unrelated":
        weight = rng.gamma(1, size=len(group))
    audit = fw.Audit(
        score=score[kept],
        outcome=outcome[kept],
        group=group[kept],
        weight=weight[kept] if weights else None,
        cutoff=cutoff,
        reference=0,
    )
    gaps, fpr, tpr = (
        audit.disparities(["fpr", "f1", "auc"]).loc[1],
        ndtr(-cutoff),
        ndtr(shift - cutoff),
    )
    f1 = 2 * prevalence * tpr / (prevalence * (1 + tpr) + (1 - prevalence) * fpr)
    found = {
        RATE: covers(gaps.loc["fpr"], fpr),
        GAP: covers(gaps.loc["fpr"], 0, "difference_"),
        ALARM: gaps.loc["fpr", "p_value"] < 0.05,
        OUTSIDE: gaps.loc["fpr", "verdict"] == "outside",
        DELTA: covers(audit.impact().loc[1].iloc[0], 0),
        AUC: covers(gaps.loc["auc"], auc),
        F1: covers(gaps.loc["f1"], f1),
    }
    if weights == "flagged":
        found[GRADED] = covers(audit.impact(fw.Interpolation(0, 1)).loc[1].iloc[0], 0)
        found[ADJUSTED] = audit.adjusted("fpr")["p_value"].iloc[1] < 0.05
    return found


def _equalized(size: int, criterion: str, within: float | None, rng: Rng) -> dict[str, bool]:
    group = groups_of(size, size)
    outcome = rng.random(len(group)) < 0.4
    score = rng.normal(size=len(group)) + outcome + group / 2
    audit = fw.Audit(score=score, outcome=outcome, group=group, cutoff=0.5, reference=0)
    proposal = audit.equalize(criterion, within=within)
    outcomes = {"fpr": [0], "error_rates": [0, 1]}[criterion]
    flagged = [[ndtr(y + g / 2 - proposal.cutoffs[g]) for y in outcomes] for g in (0, 1)]
    truth = float(np.abs(np.subtract(*flagged)).max())
    return {NEW_GAP: covers(proposal.expected_gaps.iloc[1], truth)}


_WEIGHTED = dict.fromkeys([RATE, GAP, DELTA, AUC, F1], COVERAGE) | {ALARM: FALSE_ALARMS}
_ON_NEW_PEOPLE = {NEW_GAP: Target(least=0.9)}

CLAIMS = [
    Claim(
        "Two equal groups of 20",
        partial(_two_equal_groups, 20, 0.3, 0.75),
        dict.fromkeys([RATE, DELTA], Target(least=0.91)) | {OUTSIDE: Target(most=0.02)},
    ),
    Claim(
        "Groups of 100, 5% prevalence, AUC 0.90",
        partial(_two_equal_groups, 100, 0.05, 0.9),
        {AUC: COVERAGE, F1: COVERAGE},
    ),
    Claim(
        "Groups of 120, 30% prevalence, AUC 0.95",
        partial(_two_equal_groups, 120, 0.3, 0.95),
        {AUC: COVERAGE, F1: COVERAGE},
    ),
    Claim(
        "One population; those flagged are sampled 1 in 10, with weight 10",
        partial(_two_equal_groups, 4000, 0.3, 0.75, weights="flagged"),
        _WEIGHTED | {GRADED: COVERAGE, ADJUSTED: FALSE_ALARMS},
    ),
    Claim(
        "Weights unrelated to anything; 500 each",
        partial(_two_equal_groups, 500, 0.3, 0.75, weights="unrelated"),
        _WEIGHTED,
    ),
    Claim(
        "`equalize('fpr')` on groups of 200", partial(_equalized, 200, "fpr", None), _ON_NEW_PEOPLE
    ),
    Claim(
        "`equalize('error_rates', within=0.05)` on groups of 200",
        partial(_equalized, 200, "error_rates", 0.05),
        _ON_NEW_PEOPLE,
        runs=400,
    ),
]
