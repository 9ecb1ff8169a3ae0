"""The gaps that stand out from chance, allowing for everything that was looked at."""

import math
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claims import (
    Judgement,
    group_conditions,
    in_depth,
    is_unknown,
    judge_groups,
    lone_columns,
    rate_kinds,
)
from fairwidgets.core.results.findings.subgroups import (
    USUAL_DEPTH,
    USUAL_MIN_SIZE,
    Conditions,
    explanations,
    live_depth,
    parts_of,
    search,
)
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit
from fairwidgets.core.results.gaps.impact import is_two_valued
from fairwidgets.core.stats.intervals import shared_confidence, verdict

MOST_CLAIMS = 10
# A lesser measure mostly echoes the harm, so each gets this many claims.
MOST_ECHOES = 2
# Kinds of claim, by how directly they hurt the person.
TIERS = {"gap": 0, "subgroup": 0, "impact": 0, "adverse_impact": 1, "criterion": 2}


class Findings(NamedTuple):
    claims: list[Judgement]
    # Claims that there was no room for.
    more: int
    # Each group compared against the reference, whatever came of it.
    judged: list[tuple[int, Judgement]]
    # Those of them with no gap claimed, and not within tolerance on everything.
    unsettled: set[int]
    comparisons: int
    # Whether some gap is real, and is not claimed because it is within tolerance.
    has_tolerated: bool


def find(comparison: Comparison) -> Findings:
    comparison = comparison.at(favorable=is_benefit(comparison))
    confidence, together = group_level(comparison)
    corrected = comparison.at(confidence=confidence)
    judged, others = judge_groups(corrected)
    subgroups, searched = _subgroups(comparison)
    every = [*(own for _, own in judged), *others, *subgroups]
    claims = [each for each in every if each.is_claim]
    distinct = _distinct(comparison, claims)
    shown = _with_room(comparison, distinct)
    groups = group_conditions(comparison)
    named = {claim.who for claim in claims}
    unsettled = {group for group, each in judged if each.verdict != "within"}
    unsettled -= {group for group, each in judged if each.is_claim}
    unsettled = {group for group in unsettled if named.isdisjoint(parts_of(groups[group]))}
    more = len(distinct) - len(shown)
    has_tolerated = any(each.sure_gap > 0 and not each.is_claim for each in every)
    return Findings(shown, more, judged, unsettled, together + searched, has_tolerated)


def group_level(comparison: Comparison) -> tuple[float, int]:
    """The confidence that each comparison of groups needs, and their number.

    They get half of the chance of error, and the scan, where there is one, gets the other half.
    """
    study = comparison.study
    sizes = [
        len(comparison.groups),
        *(len(study.groups[c].levels) for c in lone_columns(comparison)),
    ]
    # Any pair could have been met on selection, where the highest group is a benchmark too.
    together = sum(
        math.comb(size, 2) + (size - 1) * (len(rate_kinds(comparison)) - 1) for size in sizes
    )
    if study.outcome is not None:
        together += len(in_depth(comparison)) * (
            (not study.decided) + (not is_two_valued(comparison))
        )
    halves = 2 if len(study.factors) > 1 else 1
    return shared_confidence(comparison.state.confidence, halves * together), together


def _subgroups(comparison: Comparison) -> tuple[list[Judgement], int]:
    """Those that no broader one explains, and that owe something to a group column."""
    study = comparison.study
    if len(study.factors) < 2:
        return [], 0
    name, depth = harm_metric(comparison), live_depth(study, USUAL_DEPTH)
    confidence = shared_confidence(comparison.state.confidence, 2)
    found = search(comparison, METRICS[name], depth, USUAL_MIN_SIZE, confidence)
    verdicts, judgements = verdict(*found.ratios, comparison.state.tolerance), []
    for index, cause in explanations(found, comparison.z).items():
        who = found.conditions[index]
        stratum = tuple(each for each in who if each[0] >= len(study.groups))
        if cause is None and len(who) > 1 and stratum != who:
            if stratum and not found.stands_out(who, stratum, found.z):
                continue
            figures = (found.own.value, found.rest.value, found.sure_gaps, found.excess)
            value, base, sure, excess = (float(each[index]) for each in figures)
            judgements.append(
                Judgement(
                    "subgroup", name, str(verdicts[index]), who, None, value, base, sure, excess, 0
                )
            )
    return judgements, len(found.conditions)


def _distinct(comparison: Comparison, claims: list[Judgement]) -> list[Judgement]:
    """In order, without those that say again what another does."""
    harm = harm_metric(comparison)
    harmed = {(claim.who, claim.against) for claim in claims if claim.metric == harm}
    best: dict[tuple[str, Conditions], Judgement] = {}
    # Of several claims on the same people: the scan's, or else that against the largest group.
    for claim in sorted(
        claims, key=lambda c: (c.verdict != "outside", bool(c.against), -c.size_against)
    ):
        # Where prevalence differs, a gap in PPV is the other side of one in errors (equation 2.6).
        is_trade_off = claim.metric == "ppv" and (claim.against, claim.who) in harmed
        if not is_trade_off and not is_unknown(comparison, claim.against or ()):
            best.setdefault((claim.metric, claim.who), claim)

    def rank(claim: Judgement) -> tuple[bool, bool, int, float]:
        unknown, gap = is_unknown(comparison, claim.who), round(claim.sure_gap, 9)
        return claim.verdict != "outside", unknown, TIERS[claim.kind], -gap

    kept: dict[tuple[str, Conditions], Judgement] = {}
    for claim in sorted(best.values(), key=rank):
        has_broader = any((claim.metric, part) in kept for part in parts_of(claim.who))
        # The scan has already folded whatever a broader subgroup explains.
        if claim.kind == "subgroup" or not has_broader:
            kept[claim.metric, claim.who] = claim
    return list(kept.values())


def _with_room(comparison: Comparison, claims: list[Judgement]) -> list[Judgement]:
    shown: list[Judgement] = []
    for claim in claims:
        echoes = sum(other.metric == claim.metric for other in shown)
        if claim.metric == harm_metric(comparison) or echoes < MOST_ECHOES:
            shown.append(claim)
    return shown[:MOST_CLAIMS]
