"""Which of the subgroups that a search finds are worth a claim."""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import Claim, Pairs, rate_claims, rates_of
from fairwidgets.core.results.findings.subgroups import (
    USUAL_DEPTH,
    USUAL_MIN_SIZE,
    Search,
    explanations,
    live_depth,
    search,
)
from fairwidgets.core.results.gaps.direction import harm_metric
from fairwidgets.core.stats.intervals import ratio_of, verdict


class Scanned(NamedTuple):
    # Those that no broader one explains, and that owe something to a group column.
    worthy: list[Claim]
    # Those that no broader one explains, and that are made of covariates alone.
    strata: list[Claim]
    # The plainest of all real gaps, if there is one. Its subgroup may be the better off.
    plainest: list[Claim]
    searched: int


def subgroup_claims(comparison: Comparison, confidence: float) -> Scanned:
    study, metric = comparison.study, METRICS[harm_metric(comparison)]
    found = search(comparison, metric, live_depth(study, USUAL_DEPTH), USUAL_MIN_SIZE, confidence)
    worthy, strata = [], []
    for index, explained_by in explanations(found).items():
        if explained_by is not None:
            continue
        who = found.conditions[index]
        stratum = tuple(each for each in who if each.column >= len(study.groups))
        is_whole_group = len(who) == 1  # It has claims of its own, against other groups.
        if stratum == who:
            strata.append(index)
        # Unless it stands out there, everyone in its stratum may fare as badly.
        elif not is_whole_group and (not stratum or found.stands_out(who, stratum, found.z)):
            worthy.append(index)
    return Scanned(
        worthy=_claims(comparison, found, worthy),
        strata=_claims(comparison, found, strata),
        plainest=_claims(comparison, found, _plainest(found, comparison.state.tolerance)),
        searched=len(found.conditions),
    )


def _plainest(found: Search, tolerance: float) -> list[int]:
    """The real gap that stays furthest from zero, preferring one that is not within tolerance."""
    # Rounded, so that the page's arithmetic breaks a tie in the same way.
    distances = np.maximum(found.gap.low, -found.gap.high).round(9)
    ratios = ratio_of(found.own, found.rest, found.correlation)
    is_within = verdict(ratios.low, ratios.high, tolerance) == "within"
    real: list[int] = np.flatnonzero(distances > 0).tolist()
    return sorted(real, key=lambda index: (is_within[index], -distances[index]))[:1]


def _claims(comparison: Comparison, found: Search, chosen: list[int]) -> list[Claim]:
    pairs = Pairs(
        who=[found.conditions[index] for index in chosen],
        against=[None] * len(chosen),
        own=rates_of(found.metric, found.counts[chosen], found.z),
        other=rates_of(found.metric, found.rest_counts[chosen], found.z),
    )
    return rate_claims(comparison, "subgroup", found.metric.name, pairs)
