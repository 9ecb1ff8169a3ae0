"""Claims on amounts: each group's mean against the reference's, or its gap at the same score."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

from fairwidgets.core.arrays import NOISE
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.study import Study
from fairwidgets.core.results.amounts.gaps import (
    AmountGaps,
    amount_gaps,
    main_kind,
    surely,
    worse_side,
)
from fairwidgets.core.results.findings.claim import (
    Claim,
    Side,
    distance_from_zero,
    negated,
    quantity_of,
    reciprocal,
)
from fairwidgets.core.results.findings.claims import groups_in_depth
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.regroupings import by_one_column
from fairwidgets.core.stats.intervals import shared_confidence

# By kind of amount, the kind of claim.
_KINDS = {"mean": "amount", "same_score": "same_score"}
# A share's standard deviation is at most a half. So a gap of one deviation ranks as 50 points.
_SHARE_IN_A_DEVIATION = 0.5
# A study's latest gaps, and what they rest on. A new cutoff then needs no new regressions.
_LATEST: WeakKeyDictionary[Study, dict[str, tuple[object, AmountGaps]]] = WeakKeyDictionary()


class AmountPair(NamedTuple):
    """What a claim on an amount was taken from: one group of a comparison, and its reference."""

    comparison: Comparison
    name: str
    kind: str
    gaps: AmountGaps
    group: int
    # Whether the claim's `who` is the reference.
    is_reversed: bool


def amount_claims(comparison: Comparison, confidence: float) -> list[Claim]:
    study, kind = comparison.study, main_kind(comparison.study)
    if kind == "mean":
        groupings = [comparison, *by_one_column(comparison)]
    elif comparison.rows is None:
        groupings = []
    else:
        groupings = [_in_depth(comparison)]
    together = len(study.amounts) * sum(len(each.others) for each in groupings)
    level = shared_confidence(confidence, together)
    claims = []
    for name in study.amounts:
        for grouping in groupings:
            gaps = _gaps(grouping, name, kind, level)
            claims += [_claim(grouping, name, kind, gaps, group) for group in grouping.others]
    return [claim for claim in claims if not math.isnan(claim.gap.low)]


def pair_of(claim: Claim) -> AmountPair:
    assert isinstance(claim.basis, AmountPair)
    return claim.basis


def _in_depth(comparison: Comparison) -> Comparison:
    """A regression is costly, so only the largest groups get one, as for calibration."""
    kept = sorted([comparison.reference, *groups_in_depth(comparison)])
    return comparison.at(groups=tuple(comparison.groups[group] for group in kept), focus=None)


def _gaps(comparison: Comparison, name: str, kind: str, level: float) -> AmountGaps:
    state, latest = comparison.state, _LATEST.setdefault(comparison.study, {})
    rests_on = (comparison.buckets, comparison.reference, state.model, state.tolerance, level)
    known = latest.get(name)
    if known is None or known[0] != rests_on:
        # A finding reaches pages and exports, so it is made of nothing that they may not hold.
        gaps = amount_gaps(
            comparison, name, kind, comparison.rows, confidence=level, least=FEWEST_SHOWN
        )
        known = latest[name] = (rests_on, surely(gaps, comparison.reference, level))
    return known[1]


def _claim(comparison: Comparison, name: str, kind: str, gaps: AmountGaps, group: int) -> Claim:
    gap, ratio = quantity_of(gaps.gap, group), quantity_of(gaps.ratio, group)
    side, conditions = worse_side(comparison, kind), group_conditions(comparison)
    is_reversed = side * gap.value < 0
    who, against = group, comparison.reference
    if is_reversed:
        who, against = against, who
        gap, ratio = negated(gap), reciprocal(ratio)
    deviation = max(float(gaps.deviation[group]), NOISE)
    return Claim(
        kind=_KINDS[kind],
        # An amount may have any name, "fpr" too.
        metric=f"amount {name}",
        is_spared=False,
        who=conditions[who],
        against=conditions[against],
        own=_side(gaps, who),
        other=_side(gaps, against),
        gap=gap,
        ratio=ratio,
        verdict=str(gaps.verdict[group]),
        verdict_alone=str(gaps.verdict[group]),
        sure_gap=distance_from_zero(gap) / deviation * _SHARE_IN_A_DEVIATION,
        has_direction=side != 0,
        basis=AmountPair(comparison, name, kind, gaps, group, is_reversed),
    )


def _side(gaps: AmountGaps, group: int) -> Side:
    value, low, high = (float(part[group]) for part in gaps.mean)
    return Side(
        value=value,
        low=low,
        high=high,
        count=math.nan,
        out_of=float(gaps.people[group]),
        people=float(gaps.people[group] + gaps.withheld[group] + gaps.lacking[group]),
        outcome_rate=math.nan,
    )
