"""Choose the findings: the claims that stand out from chance, allowing for all that were tried."""

import math
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import Claim, Pairs, rate_claims, rates_of
from fairwidgets.core.results.findings.claims import (
    GroupClaim,
    against_others,
    against_reference,
    groups_in_depth,
    other_group_columns,
    rate_kinds,
)
from fairwidgets.core.results.findings.conditions import (
    Conditions,
    group_conditions,
    is_unknown,
    parts_of,
)
from fairwidgets.core.results.findings.subgroups import (
    USUAL_DEPTH,
    USUAL_MIN_SIZE,
    explanations,
    live_depth,
    search,
)
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit
from fairwidgets.core.results.gaps.impact import is_two_valued
from fairwidgets.core.stats.intervals import shared_confidence

MOST_CLAIMS = 10
# Gaps on other measures mostly follow from those on the harmful error, so each gets only so many.
MOST_PER_OTHER_METRIC = 2
# Kinds of claim, by how directly they hurt the person.
TIERS = {"gap": 0, "subgroup": 0, "impact": 0, "adverse_impact": 1, "criterion": 2}


class Findings(NamedTuple):
    # Those that stand out, the gravest first.
    claims: list[Claim]
    # The others that stand out, for which a short list has no room.
    further: list[Claim]
    # Each group against the reference, whatever came of it.
    judged: list[GroupClaim]
    # The groups that no finding names, and that are not within tolerance on everything.
    unsettled: set[int]
    comparisons: int
    # Whether some gap is real, and is not a finding because it is within tolerance.
    has_tolerated: bool


def find(comparison: Comparison) -> Findings:
    comparison = comparison.at(favorable=is_benefit(comparison))
    level, group_comparisons = group_level(comparison)
    judged = against_reference(comparison, level)
    subgroups, searched = _subgroup_claims(comparison)
    every = [*(claim for _, claim in judged), *against_others(comparison, level), *subgroups]

    standing_out = [claim for claim in every if _stands_out(claim)]
    distinct = _without_repeats(comparison, standing_out)
    shown, further = _by_room(comparison, distinct)
    return Findings(
        claims=shown,
        further=further,
        judged=judged,
        unsettled=_unsettled(comparison, judged, standing_out),
        comparisons=group_comparisons + searched,
        has_tolerated=any(claim.is_real and not _stands_out(claim) for claim in every),
    )


def group_level(comparison: Comparison) -> tuple[float, int]:
    """The confidence that each comparison of groups needs, and their number.

    They get half of the chance of error, and the scan, where there is one, gets the other half.
    """
    study = comparison.study
    groupings = [len(comparison.groups)]
    groupings += [len(study.groups[column].levels) for column in other_group_columns(comparison)]
    other_rates = len(rate_kinds(comparison)) - 1
    together = 0
    for groups in groupings:
        # On selection any pair could have been met, since the best group is a benchmark too.
        together += math.comb(groups, 2) + (groups - 1) * other_rates
    if study.outcome is not None and not study.decided:
        together += len(groups_in_depth(comparison))  # Calibration.
    if study.knows_errors and not is_two_valued(comparison):
        together += len(groups_in_depth(comparison))  # Δ.
    halves = 2 if _has_scan(comparison) else 1
    return shared_confidence(comparison.state.confidence, halves * together), together


def _stands_out(claim: Claim) -> bool:
    """Whether it is worth reporting: the gap is real, and not known to be tolerable."""
    return claim.is_real and claim.verdict != "within"


def _has_scan(comparison: Comparison) -> bool:
    return len(comparison.study.factors) > 1


def _subgroup_claims(comparison: Comparison) -> tuple[list[Claim], int]:
    """The subgroups worth a finding, and how many were searched.

    Such a one is not explained by a broader one, and owes something to a group column.
    """
    if not _has_scan(comparison):
        return [], 0
    study, metric = comparison.study, METRICS[harm_metric(comparison)]
    confidence = shared_confidence(comparison.state.confidence, 2)
    found = search(comparison, metric, live_depth(study, USUAL_DEPTH), USUAL_MIN_SIZE, confidence)
    worthy = []
    for index, explained_by in explanations(found, comparison.z).items():
        who = found.conditions[index]
        stratum = tuple(each for each in who if each.column >= len(study.groups))
        is_whole_group = len(who) == 1  # It has claims of its own, against other groups.
        if explained_by is not None or is_whole_group or stratum == who:
            continue
        if stratum and not found.stands_out(who, stratum, found.z):
            continue  # Everyone in that stratum fares as badly, whatever their group.
        worthy.append(index)
    pairs = Pairs(
        who=[found.conditions[index] for index in worthy],
        against=[None] * len(worthy),
        own=rates_of(metric, found.counts[worthy], found.z),
        other=rates_of(metric, found.rest_counts[worthy], found.z),
    )
    claims = rate_claims(comparison, "subgroup", metric.name, pairs)
    return claims, len(found.conditions)


def _without_repeats(comparison: Comparison, claims: list[Claim]) -> list[Claim]:
    """The gravest first, and without those that say again what another does."""

    def gravity(claim: Claim) -> tuple[bool, bool, int, float]:
        is_of_unknowns = is_unknown(comparison.study, claim.who)
        # Rounded, so that the page's arithmetic breaks a tie in the same way.
        gap = round(claim.sure_gap, 9)
        return claim.verdict != "outside", is_of_unknowns, TIERS[claim.kind], -gap

    kept: dict[tuple[str, Conditions], Claim] = {}
    for claim in sorted(_one_for_each_victim(comparison, claims), key=gravity):
        has_broader = any((claim.metric, part) in kept for part in parts_of(claim.who))
        # The scan has already dropped the subgroups that a broader one explains.
        if claim.kind == "subgroup" or not has_broader:
            kept[claim.metric, claim.who] = claim
    return list(kept.values())


def _one_for_each_victim(comparison: Comparison, claims: list[Claim]) -> list[Claim]:
    """The same people can be worse off on one measure than several others. One claim says it."""
    harm = harm_metric(comparison)
    harmed = {(claim.who, claim.against) for claim in claims if claim.metric == harm}

    def preference(claim: Claim) -> tuple[bool, bool, float]:
        """A sure verdict; then the scan's, against everyone; then against the largest group."""
        return claim.verdict != "outside", claim.against is not None, -claim.other.people

    best: dict[tuple[str, Conditions], Claim] = {}
    for claim in sorted(claims, key=preference):
        # Where prevalence differs, one group's higher error rate forces a PPV that looks worse for
        # the other (equation 2.6). That is the same gap, and not a second victim.
        is_trade_off = claim.metric == "ppv" and (claim.against, claim.who) in harmed
        if not is_trade_off and not is_unknown(comparison.study, claim.against or ()):
            best.setdefault((claim.metric, claim.who), claim)
    return list(best.values())


def _by_room(comparison: Comparison, claims: list[Claim]) -> tuple[list[Claim], list[Claim]]:
    """Those that a short list has room for, and the rest."""
    harm = harm_metric(comparison)
    shown: list[Claim] = []
    further: list[Claim] = []
    for claim in claims:
        on_same_metric = [other for other in shown if other.metric == claim.metric]
        has_metric_room = claim.metric == harm or len(on_same_metric) < MOST_PER_OTHER_METRIC
        if has_metric_room and len(shown) < MOST_CLAIMS:
            shown.append(claim)
        else:
            further.append(claim)
    return shown, further


def _unsettled(comparison: Comparison, judged: list[GroupClaim], found: list[Claim]) -> set[int]:
    groups, named = group_conditions(comparison), {claim.who for claim in found}
    not_cleared = {group for group, claim in judged if claim.verdict != "within"}
    with_a_gap = {group for group, claim in judged if _stands_out(claim)}
    return {
        group for group in not_cleared - with_a_gap if named.isdisjoint(parts_of(groups[group]))
    }
