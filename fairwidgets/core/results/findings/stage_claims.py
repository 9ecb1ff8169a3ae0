"""Claims on stages: each group against the reference, from end to end and at each stage alone."""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import Claim, Pairs, rate_claims, rates_of
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.stages.funnel import Stage, stages_of
from fairwidgets.core.stats.intervals import shared_confidence, z_value


class StagePair(NamedTuple):
    """What a claim on stages was taken from."""

    comparison: Comparison
    stages: list[Stage]
    # The stage's place, or None from end to end.
    place: int | None
    worse: int
    better: int

    @property
    def counts(self) -> Counts:
        return _counts(self.stages, self.place)


def stage_claims(comparison: Comparison, confidence: float) -> list[Claim]:
    """The whole gets half the chance of error, and the stages share the other half."""
    if not comparison.others:
        return []
    stages = stages_of(comparison)
    of_whole = shared_confidence(confidence, 2 * len(comparison.others))
    claims = _claims(comparison, stages, None, of_whole)
    for place in range(len(stages)):
        claims += _claims(comparison, stages, place, shared_confidence(of_whole, len(stages)))
    return [claim for claim in claims if not math.isnan(claim.gap.value)]


def stage_pair_of(claim: Claim) -> StagePair:
    assert isinstance(claim.basis, StagePair)
    return claim.basis


def _counts(stages: list[Stage], place: int | None) -> Counts:
    return stages[-1].overall if place is None else stages[place].own


def _claims(
    comparison: Comparison, stages: list[Stage], place: int | None, level: float
) -> list[Claim]:
    rates = rates_of(METRICS["selection_rate"], _counts(stages, place), z_value(level))
    others, reference = np.array(comparison.others), comparison.reference
    gaps = rates.value[others] - rates.value[reference]
    is_reference_worse_off = gaps > 0 if is_benefit(comparison) else gaps < 0
    worse = np.where(is_reference_worse_off, reference, others)
    better = np.where(is_reference_worse_off, others, reference)
    groups = group_conditions(comparison)
    pairs = Pairs(
        who=[groups[group] for group in worse],
        against=[groups[group] for group in better],
        own=rates.take(worse),
        other=rates.take(better),
    )
    # Only the shares who pass multiply. Were passing a harm, a claim might be on those spared.
    as_benefit = comparison.at(favorable=True)
    claims = rate_claims(
        as_benefit, "funnel" if place is None else "stage", "selection_rate", pairs
    )
    return [
        claim._replace(basis=StagePair(comparison, stages, place, int(own), int(other)))
        for claim, own, other in zip(claims, worse, better, strict=True)
    ]
