"""With many groups and no true gap, how often is one found?"""

from functools import partial

import numpy as np
from scipy.special import ndtri

import fairwidgets as fw
from validity.claim import FALSE_ALARMS, Claim, Rng, Target, groups_of

TESTED = {name: f"Some p < 0.05 for {name.upper()}, after Holm" for name in ("auc", "f1", "mcc")}
AGREES = "Every p-value agrees with its intervals"
FAILS = "The simultaneous check fails"
MISSES = "Some simultaneous interval misses"
FINDING = "Adverse impact has some p < 0.05"
EXCLUDES = "Some impact ratio's interval leaves out 1"


def _small_groups(size: int, prevalence: float, rng: Rng) -> dict[str, bool]:
    group = groups_of(*[size] * 10)
    outcome = rng.random(len(group)) < prevalence
    score = rng.normal(size=len(group)) + np.sqrt(2) * ndtri(0.9) * outcome
    audit = fw.Audit(score=score, outcome=outcome, group=group, cutoff=1.5, reference=0)
    adjusted = audit.disparities(list(TESTED), correction="holm")["p_value"]
    gaps = audit.disparities(list(TESTED)).dropna(subset="p_value")
    is_significant, has_ratio = gaps["p_value"] < 0.05, gaps["ratio_low"].notna()
    differs = (gaps["difference_low"] > 0) | (gaps["difference_high"] < 0)
    is_unequal = (gaps["ratio_low"] > 1) | (gaps["ratio_high"] < 1)
    agrees = (is_significant == differs) & ((is_significant == is_unequal) | ~has_ratio)
    found = {event: (adjusted.xs(name, level=1) < 0.05).any() for name, event in TESTED.items()}
    return found | {AGREES: agrees.all()}


def _one_true_fpr(size: int, fpr: float, rng: Rng) -> dict[str, bool]:
    group = groups_of(2000, *[size] * 39)
    outcome = rng.random(len(group)) < 0.2
    flagged = rng.random(len(group)) < np.where(outcome, 0.7, fpr)
    audit = fw.Audit(prediction=flagged, outcome=outcome, group=group)
    gaps = audit.disparities("fpr", correction="simultaneous")
    return {
        FAILS: not audit.check("fpr", correction="simultaneous"),
        MISSES: ((gaps["ratio_low"] > 1) | (gaps["ratio_high"] < 1)).any(),
    }


def _equal_selection(groups: int, size: int, rng: Rng) -> dict[str, bool]:
    group = groups_of(*[size] * groups)
    audit = fw.Audit(prediction=rng.random(len(group)) < 0.3, group=group, favorable=True)
    table = audit.adverse_impact()
    return {FINDING: (table["p_value"] < 0.05).any(), EXCLUDES: (table["ratio_high"] < 1).any()}


_HOLM = dict.fromkeys(TESTED.values(), Target(most=0.07)) | {AGREES: Target(least=0.99)}
_GATE = dict.fromkeys([FAILS, MISSES], FALSE_ALARMS)
_ADVERSE = dict.fromkeys([FINDING, EXCLUDES], FALSE_ALARMS)

CLAIMS = [
    Claim("Ten equal groups of 100, 5% prevalence", partial(_small_groups, 100, 0.05), _HOLM),
    Claim("Ten equal groups of 300, 30% prevalence", partial(_small_groups, 300, 0.3), _HOLM),
    Claim("39 groups of 30 and one of 2,000; FPR 5%", partial(_one_true_fpr, 30, 0.05), _GATE),
    Claim("39 groups of 300 and one of 2,000; FPR 30%", partial(_one_true_fpr, 300, 0.3), _GATE),
    Claim("Equal selection in 40 groups of 1,000", partial(_equal_selection, 40, 1000), _ADVERSE),
    Claim("Equal selection in 4 groups of 50", partial(_equal_selection, 4, 50), _ADVERSE),
]
