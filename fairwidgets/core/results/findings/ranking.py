"""Choose the findings: the claims that stand out from chance, allowing for all that were tried."""

import math
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.claims import (
    GroupClaim,
    against_others,
    against_reference,
    groups_in_depth,
    other_group_columns,
    rate_kinds,
)
from fairwidgets.core.results.findings.conditions import (
    group_conditions,
    is_unknown,
    parts_of,
)
from fairwidgets.core.results.findings.order import in_order, is_on_rates, stands_out
from fairwidgets.core.results.findings.python_claims import analyses_of, python_claims
from fairwidgets.core.results.findings.subgroup_claims import Scanned, subgroup_claims
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit
from fairwidgets.core.results.gaps.impact import is_two_valued
from fairwidgets.core.stats.intervals import shared_confidence

MOST_CLAIMS = 10
# Gaps on other measures mostly follow from those on the harmful error, so each gets only so many.
MOST_PER_OTHER_METRIC = 2


class Findings(NamedTuple):
    # Those that stand out, the gravest first.
    claims: list[Claim]
    # The others that stand out, for which a short list has no room.
    further: list[Claim]
    # Gaps that stand out and are no findings: the gravest for each reason. "unknown" is one against
    # an unknown group, "stratum" is one of covariates alone, and "other" is any other subgroup's.
    set_aside: dict[str, Claim]
    # Each group against the reference, whatever came of it.
    judged: list[GroupClaim]
    # The groups that no finding names, and that are not within tolerance on everything.
    unsettled: set[int]
    comparisons: int
    # Whether some gap is real, and is not a finding because it is within tolerance.
    has_tolerated: bool
    # The claims that only Python has, whatever came of them.
    of_python: list[Claim]


def find(comparison: Comparison) -> Findings:
    of_python = judged_in_python(comparison)
    judged, others, group_comparisons = [], [], 0
    if comparison.study.has_decision:
        comparison = comparison.at(favorable=is_benefit(comparison))
        level, group_comparisons = group_level(comparison)
        judged, others = against_reference(comparison, level), against_others(comparison, level)
    scanned = _scan(comparison)
    every = [*(claim for _, claim in judged), *others, *scanned.worthy, *of_python]

    tolerance = comparison.state.tolerance
    standing_out, against_unknown = [], []
    for claim in every:
        if not stands_out(claim, tolerance):
            continue
        if is_unknown(comparison.study, claim.against or ()):
            against_unknown.append(claim)
        else:
            standing_out.append(claim)
    shown, further = _by_room(comparison, in_order(comparison, standing_out))

    set_aside = _gravest_of_each(comparison, unknown=against_unknown, stratum=scanned.strata)
    if not shown and not set_aside:
        # Beside a finding, the scan's other gaps mostly repeat it.
        set_aside = _gravest_of_each(comparison, other=scanned.plainest)
    real = [claim for claim in [*every, *scanned.plainest] if claim.is_real]
    return Findings(
        claims=shown,
        further=further,
        set_aside=set_aside,
        judged=judged,
        unsettled=_unsettled(comparison, judged, standing_out),
        comparisons=group_comparisons + scanned.searched + len(of_python),
        has_tolerated=any(not stands_out(claim, tolerance) for claim in real),
        of_python=of_python,
    )


def judged_in_python(comparison: Comparison) -> list[Claim]:
    return python_claims(comparison, _level_of_a_part(comparison))


def _level_of_a_part(comparison: Comparison) -> float:
    return shared_confidence(comparison.state.confidence, _parts(comparison))


def _parts(comparison: Comparison) -> int:
    """The search has up to three parts, which share the chance of error equally."""
    study = comparison.study
    return [study.has_decision, _has_scan(comparison), bool(analyses_of(study))].count(True)


def group_level(comparison: Comparison) -> tuple[float, int]:
    """The confidence that each comparison of groups' rates needs, and their number."""
    study = comparison.study
    groupings = [] if comparison.is_estimated else [len(comparison.groups)]
    groupings += [len(study.groups[column].levels) for column in other_group_columns(comparison)]
    other_rates = len(rate_kinds(comparison)) - 1
    together = 0
    for groups in groupings:
        # On selection any pair could have been met, since the best group is a benchmark too.
        together += math.comb(groups, 2) + (groups - 1) * other_rates
    in_depth = 0 if comparison.is_estimated else len(groups_in_depth(comparison))
    if study.outcome is not None and not study.decided:
        together += in_depth  # Calibration.
    if study.knows_errors and not is_two_valued(comparison):
        together += in_depth  # Δ.
    return shared_confidence(comparison.state.confidence, _parts(comparison) * together), together


def _has_scan(comparison: Comparison) -> bool:
    study = comparison.study
    return study.has_decision and len(study.factors) > 1 and study.estimated is None


def _scan(comparison: Comparison) -> Scanned:
    if not _has_scan(comparison):
        return Scanned(worthy=[], strata=[], plainest=[], searched=0)
    return subgroup_claims(comparison, _level_of_a_part(comparison))


def _gravest_of_each(comparison: Comparison, **by_reason: list[Claim]) -> dict[str, Claim]:
    gravest = {}
    for reason, claims in by_reason.items():
        standing_out = [claim for claim in claims if stands_out(claim, comparison.state.tolerance)]
        if standing_out:
            gravest[reason] = in_order(comparison, standing_out)[0]
    return gravest


def _by_room(comparison: Comparison, claims: list[Claim]) -> tuple[list[Claim], list[Claim]]:
    """Those that a short list has room for, and the rest."""
    harm = harm_metric(comparison)
    shown: list[Claim] = []
    further: list[Claim] = []
    for claim in claims:
        on_same_metric = [other for other in shown if other.metric == claim.metric]
        is_main = claim.metric == harm or claim.kind == "amount"
        has_metric_room = is_main or len(on_same_metric) < MOST_PER_OTHER_METRIC
        if has_metric_room and len(shown) < MOST_CLAIMS:
            shown.append(claim)
        else:
            further.append(claim)
    return shown, further


def _unsettled(comparison: Comparison, judged: list[GroupClaim], found: list[Claim]) -> set[int]:
    groups = group_conditions(comparison)
    named = {claim.who for claim in found if is_on_rates(claim)}
    not_cleared = {group for group, claim in judged if claim.verdict != "within"}
    with_a_gap = {group for group, claim in judged if stands_out(claim, comparison.state.tolerance)}
    return {
        group for group in not_cleared - with_a_gap if named.isdisjoint(parts_of(groups[group]))
    }
