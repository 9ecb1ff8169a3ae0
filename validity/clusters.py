"""Do gaps hold where groups share clusters, and where clusters differ in size?"""

from functools import partial

import numpy as np
from scipy.special import ndtr

import fairwidgets as fw
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, Target, covers, warned_of

ALARM, MISS = "The gap has p < 0.05", "The gap's interval misses zero"
RATIO, FINDING = "The impact ratio's interval leaves out 1", "`findings()` claims a gap"
ADJUSTED = "The adjusted gap has p < 0.05"
WARNED = "It warns of too few clusters"
COVERED = {
    "delta": "Δ's interval covers",
    "auc": "The AUC gap's interval covers",
    "f1": "The F1 gap's interval covers",
    "smd": "The standardized difference's interval covers",
    "calibration": "The calibration ratio's interval covers",
}


def _vacancies(groups: int, rng: Rng) -> dict[str, bool]:
    """Each vacancy has one candidate from each group, and one of them is hired at random."""
    vacancy, group = np.divmod(np.arange(200 * groups), groups)
    hired = rng.integers(groups, size=200)[vacancy] == group
    audit = fw.Audit(prediction=hired, group=group, cluster=vacancy, reference=0, favorable=True)
    gap = audit.disparities("selection_rate").loc[1].iloc[0]
    return {
        ALARM: gap["p_value"] < 0.05,
        MISS: not covers(gap, 0, "difference_"),
        RATIO: not covers(audit.adverse_impact(against="reference").loc[1], 1, "ratio_"),
        FINDING: audit.findings()["group"].notna().any(),
    }


def _sites(sharing: float, rng: Rng) -> dict[str, bool]:
    """A site moves both groups' scores and outcomes: the same way at 1, and opposite ways at -1."""
    site, group = np.repeat(np.arange(60), 40), np.arange(2400) % 2
    score_shift, outcome_shift, skill = rng.normal(size=(3, 60))[:, site] * np.where(
        group, sharing, 1
    )
    merit = rng.normal(size=len(site))
    noise = rng.normal(size=(2, len(site)))
    audit = fw.Audit(
        score=merit + 0.5 * score_shift + np.exp(skill / 2) * noise[0] / 2,
        outcome=merit + 0.5 * outcome_shift + noise[1] > 0.5,
        group=group,
        cluster=site,
        cutoff=0.3,
        reference=0,
    )
    gaps = audit.disparities(["fpr", "auc", "f1"]).loc[1]
    return {
        ALARM: gaps.loc["fpr", "p_value"] < 0.05,
        FINDING: audit.findings()["group"].notna().any(),
        COVERED["delta"]: covers(audit.impact().loc[1].iloc[0], 0),
        COVERED["smd"]: covers(audit.distances().loc[1], 0, "smd_"),
        COVERED["calibration"]: covers(audit.criteria().loc[1].loc["calibration"], 1, "ratio_"),
        **{COVERED[name]: covers(gaps.loc[name], 0, "difference_") for name in ("auc", "f1")},
    }


def _unequal_clusters(rng: Rng) -> dict[str, bool]:
    sizes = np.ceil(20 * rng.lognormal(sigma=1.2, size=60)).astype(int)
    cluster = np.repeat(np.arange(60), sizes)
    flagged = rng.random(len(cluster)) < ndtr(0.6 * rng.normal(size=60) - 0.5)[cluster]
    audit, warned = warned_of(
        "clusters", prediction=flagged, group=cluster % 2, cluster=cluster, reference=0
    )
    gap = audit.disparities("selection_rate").loc[1].iloc[0]
    return {
        ALARM: gap["p_value"] < 0.05,
        MISS: not covers(gap, 0, "difference_"),
        ADJUSTED: audit.adjusted("selection_rate")["p_value"].iloc[1] < 0.05,
        WARNED: warned,
    }


_NEAR_5 = Target(0.03, 0.07)
_HIRING = dict.fromkeys([ALARM, MISS, RATIO], _NEAR_5) | {FINDING: FALSE_ALARMS}
_SITES = {ALARM: Target(most=0.07), FINDING: FALSE_ALARMS} | dict.fromkeys(
    COVERED.values(), COVERAGE
)

CLAIMS = [
    Claim(
        "200 vacancies as clusters, with a candidate from each of two groups; one hired at random",
        partial(_vacancies, 2),
        _HIRING,
    ),
    Claim("The same vacancies, with four groups", partial(_vacancies, 4), _HIRING),
    Claim(
        "60 sites as clusters, each moving two groups alike", partial(_sites, 1), _SITES, runs=400
    ),
    Claim("The same sites, each moving them opposite ways", partial(_sites, -1), _SITES),
    Claim(
        "30 clusters a group, of lognormal size (σ = 1.2); no true gap",
        _unequal_clusters,
        dict.fromkeys([ALARM, MISS, ADJUSTED], Target(most=0.075)) | {WARNED: Target(least=0.95)},
    ),
]
