"""Claims on the rates of groups that are known only as probabilities.

Their figures are the weighted ones, and their intervals span the regression's too.
"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import (
    SEVERITY,
    Claim,
    Side,
    distance_from_zero,
    negated,
    no_surer,
    quantity_of,
    reciprocal,
)
from fairwidgets.core.results.findings.claims import rate_kinds
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.regroupings import by_one_column
from fairwidgets.core.results.gaps.direction import is_benefit, worse_sign
from fairwidgets.core.results.gaps.estimated import rate_span
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.intervals import Estimate, shared_confidence, z_value


class EstimatedPair(NamedTuple):
    """What such a claim was taken from, and the regression's figures for its two sides."""

    comparison: Comparison
    group: int
    # The group that it is set against: the reference, or the one that is selected best.
    base: int
    # Whether the claim's `who` is the base.
    is_reversed: bool
    own_linear: float
    other_linear: float
    gap_linear: float
    ratio_linear: float


def estimated_claims(comparison: Comparison, confidence: float) -> list[Claim]:
    comparison = comparison.at(favorable=is_benefit(comparison))
    groupings = [comparison]
    if not comparison.state.group_cutoffs:  # Grouping anew would drop them.
        groupings += by_one_column(comparison)
    groupings = [each for each in groupings if each.is_estimated and each.others]
    # Among those flagged, the probabilities fail wherever the group bears on being flagged.
    errors = [name for name in rate_kinds(comparison) if name not in ("selection_rate", "ppv")]
    # On selection any pair could have been met, since the best group is a benchmark too.
    together = sum(
        math.comb(len(each.groups), 2) + len(each.others) * len(errors) for each in groupings
    )
    z = z_value(shared_confidence(confidence, together))

    claims: list[Claim] = []
    for grouping in groupings:
        for name in errors:
            claims += _on_rate(grouping, name, z, grouping.reference).values()
        claims += _on_selection(grouping, z)
    return [claim for claim in claims if not math.isnan(claim.gap.low)]


def _on_selection(comparison: Comparison, z: float) -> list[Claim]:
    """Against the reference, and against the best group if that is another."""
    reference, best = comparison.reference, _best_selected(comparison, z)
    claims = list(_on_either_share(comparison, z, reference).values())
    if best != reference:
        against_best = _on_either_share(comparison, z, best)
        claims += [claim for group, claim in against_best.items() if group != reference]
    return claims


def _best_selected(comparison: Comparison, z: float) -> int:
    """The known group that surely fares best. The very best rate may be a tiny group's luck."""
    flagged = rate_span(comparison, METRICS["selection_rate"], z, exact=True).both.own
    surely_favoured = flagged.low if comparison.state.favorable else 1 - flagged.high
    is_known = [codes not in comparison.grouping.unknown for codes in comparison.groups]
    return int(np.where(is_known, np.nan_to_num(surely_favoured, nan=-1), -1).argmax())


def _on_either_share(comparison: Comparison, z: float, base: int) -> dict[int, Claim]:
    """As for known groups, a claim on a harm is about the share spared if that verdict is worse."""
    claims = _on_rate(comparison, "selection_rate", z, base)
    if not comparison.state.favorable:
        for group, spared in _on_rate(comparison, "selection_rate", z, base, spared=True).items():
            if SEVERITY[spared.verdict] > SEVERITY[claims[group].verdict]:
                claims[group] = spared
    return claims


def _on_rate(
    comparison: Comparison, name: str, z: float, base: int, spared: bool = False
) -> dict[int, Claim]:
    """Each other group against the base."""
    metric, tolerance = METRICS[name], comparison.state.tolerance
    span = rate_span(comparison, metric, z, base, exact=True, opposite=spared)
    both, linear = span.both, span.linear.own.value
    alone = rate_span(comparison, metric, comparison.z, base, opposite=spared).both
    searched = intervals.verdict(both.ratio.low, both.ratio.high, tolerance).tolist()
    verdicts_alone = intervals.verdict(alone.ratio.low, alone.ratio.high, tolerance).tolist()
    sides, conditions = _sides(comparison, name, both.own, spared), group_conditions(comparison)
    sign = -worse_sign(comparison, name) if spared else worse_sign(comparison, name)

    claims = {}
    for group in (each for each in range(len(sides)) if each != base):
        gap, ratio = quantity_of(both.gap, group), quantity_of(both.ratio, group)
        is_reversed = sign * gap.value < 0
        who, against = (base, group) if is_reversed else (group, base)
        if is_reversed:
            gap, ratio = negated(gap), reciprocal(ratio)
        claims[group] = Claim(
            kind=rate_kinds(comparison)[name],
            metric=name,
            is_spared=spared,
            who=conditions[who],
            against=conditions[against],
            own=sides[who],
            other=sides[against],
            gap=gap,
            ratio=ratio,
            verdict=no_surer(searched[group], verdicts_alone[group]),
            verdict_alone=verdicts_alone[group],
            sure_gap=distance_from_zero(gap),
            basis=EstimatedPair(
                comparison=comparison,
                group=group,
                base=base,
                is_reversed=is_reversed,
                own_linear=float(linear[who]),
                other_linear=float(linear[against]),
                gap_linear=float(linear[who] - linear[against]),
                ratio_linear=float(divide(*linear[[who, against]].clip(0, 1))),
            ),
        )
    return claims


def _sides(comparison: Comparison, name: str, rates: Estimate, spared: bool) -> list[Side]:
    people, metric = comparison.counts.people, METRICS[name]
    counted, out_of = people.total(metric.numerator), people.total(metric.denominator)
    outcome_rates = METRICS["prevalence"].value(comparison.counts.weight)
    return [
        Side(
            *quantity_of(rates, group),
            count=float(out_of[group] - counted[group] if spared else counted[group]),
            out_of=float(out_of[group]),
            people=float(people.total()[group]),
            outcome_rate=float(outcome_rates[group]),
        )
        for group in range(len(comparison.groups))
    ]
