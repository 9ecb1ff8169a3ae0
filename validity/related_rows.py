"""Do intervals hold for repeated people, for two models of one sample, and between two audits?"""

from functools import partial

import numpy as np
from scipy.special import expit, ndtr

import fairwidgets as fw
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, Target, covers, groups_of

MISS, ALARM = "The gap's interval misses zero", "The gap has p < 0.05"
ADJUSTED = "The adjusted gap has p < 0.05"
# Each true value is that of a calibrated score and two equal groups.
COVERED = {
    "delta": "Δ's interval covers",
    "auc": "The AUC gap's interval covers",
    "profit": "A formula's gap's interval covers",
    "smd": "The standardized difference's interval covers",
    "slope": "The calibration slope's interval covers",
    "observed_expected": "Observed over expected: the interval covers",
}
BENEFIT, BRIER = "Net benefit's interval covers", "The Brier score's covers, if it has one"
MODELS, CHANGE = "The difference of two models' gaps is covered", "The change's interval covers"


def _visits(patients: int, rng: Rng) -> dict[str, bool]:
    patient = np.repeat(np.arange(patients), 5)
    risk = expit(1.5 * rng.normal(size=patients)[patient] + 0.4 * rng.normal(size=len(patient)) - 1)
    luck = ndtr(0.8 * rng.normal(size=patients)[patient] + 0.6 * rng.normal(size=len(patient)))
    audit = fw.Audit(
        score=risk,
        outcome=luck < risk,
        group=patient % 2,
        cluster=patient,
        formulas={"profit": "(tp - 2 * fp) / n"},
        cutoff=0.3,
        reference=0,
    )
    gaps = audit.disparities(["fpr", "auc", "profit"]).loc[1]
    summary = audit.calibration_summary().loc[1]
    return {
        MISS: not covers(gaps.loc["fpr"], 0, "difference_"),
        ALARM: gaps.loc["fpr", "p_value"] < 0.05,
        ADJUSTED: audit.adjusted("fpr")["p_value"].iloc[1] < 0.05,
        COVERED["delta"]: covers(audit.impact().loc[1].iloc[0], 0),
        COVERED["smd"]: covers(audit.distances().loc[1], 0, "smd_"),
        **{COVERED[name]: covers(gaps.loc[name], 0, "difference_") for name in ("auc", "profit")},
        **{
            COVERED[name]: covers(summary, 1, f"{name}_") for name in ("slope", "observed_expected")
        },
    }


def _a_small_group(rng: Rng) -> dict[str, bool]:
    """Scores are uniform up to 0.3, and calibrated."""
    risk = rng.uniform(0, 0.3, 200)
    audit = fw.Audit(score=risk, outcome=rng.random(200) < risk, group=groups_of(100, 100))
    summary = audit.calibration_summary().loc[1]
    return {
        BENEFIT: covers(audit.decision_curve([0.2]).loc[1].iloc[0], 0.1**2 / 2 / 0.8 / 0.3),
        BRIER: np.isnan(summary["brier_low"]) or covers(summary, 0.15 - 0.03, "brier_"),
    }


def _two_models(rng: Rng) -> dict[str, bool]:
    def audit(shift: float) -> fw.Audit:
        group = groups_of(600, 600)
        outcome, noise = rng.random(len(group)) < 0.3, rng.normal(size=(2, len(group)))
        old = outcome + noise[0] + shift * group
        new = outcome + 0.8 * noise[0] + 0.6 * noise[1] + 0.2 * group
        scores = {"old": old, "new": new}
        return fw.Audit(score=scores, outcome=outcome, group=group, cutoff=0.5, reference=0)

    first, truth = audit(0.5), float(ndtr(-0.3) - ndtr(0))
    return {
        MODELS: covers(first.compare_models().loc["new"].iloc[1], truth, "gap_difference_"),
        CHANGE: covers(fw.compare(first, audit(0.2), "fpr").iloc[1], truth),
    }


def _a_few_changes(lost: float, gained: float, rng: Rng) -> dict[str, bool]:
    """In the small group alone, the new model drops some flags and adds others."""
    group = groups_of(2000, 40)
    old = rng.random(len(group)) < 0.4
    is_changed = (group == 1) & (rng.random(len(group)) < np.where(old, lost, gained))
    audit = fw.Audit(
        prediction={"old": old, "new": old ^ is_changed},
        group=group,
        metric="selection_rate",
        reference=0,
    )
    truth = 0.6 * gained - 0.4 * lost
    return {MODELS: covers(audit.compare_models().loc["new"].iloc[1], truth, "gap_difference_")}


CLAIMS = [
    Claim(
        "A probability up to 0.3, in a group of 100",
        _a_small_group,
        {BENEFIT: COVERAGE, BRIER: COVERAGE},
    ),
    Claim(
        "400 patients with 5 related visits each, and `cluster=`; no true gap",
        partial(_visits, 400),
        {MISS: Target(0.03, 0.07), ALARM: FALSE_ALARMS, ADJUSTED: FALSE_ALARMS}
        | dict.fromkeys(COVERED.values(), COVERAGE),
    ),
    Claim(
        "The same, with 40 patients",
        partial(_visits, 40),
        {MISS: Target(most=0.07), COVERED["delta"]: COVERAGE},
    ),
    Claim(
        "Two related scores, and two samples; groups of 600",
        _two_models,
        {MODELS: COVERAGE, CHANGE: COVERAGE},
    ),
    Claim(
        "A second model changes about one decision in a group of 40",
        partial(_a_few_changes, 0, 0.045),
        {MODELS: COVERAGE},
    ),
    Claim(
        "A second model changes about five, mostly one way",
        partial(_a_few_changes, 0.02, 0.2),
        {MODELS: COVERAGE},
    ),
]
