"""The comparisons of two groups that a finding can come from.

Each is a `Claim`, whether or not its gap turns out to be real. `ranking.py` adds claims about
subgroups and chooses among them all. It gives this module a `level`, the confidence that allows for
their number, and has `state.favorable` settled: true if being flagged is a benefit.

A `Comparison` has the groups in force, each known by its position, and one of them is the
reference. Its `counts` are a confusion table for each, and its `splits` each one's scores by
outcome. Its study's `groups` are the columns, such as race and sex, that groups are formed from.
"""

import math
from collections.abc import Iterator

import numpy as np

from fairwidgets.core.arrays import divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.calibration.gap import judge_slices, sliced
from fairwidgets.core.results.findings.claim import (
    Claim,
    Pairs,
    Quantity,
    Side,
    distance_from_zero,
    negated,
    no_surer,
    rate_claims,
    rates_of,
    reciprocal,
)
from fairwidgets.core.results.findings.conditions import (
    Conditions,
    crossed,
    group_conditions,
    is_unknown,
)
from fairwidgets.core.results.gaps.direction import worse_sign
from fairwidgets.core.results.gaps.impact import (
    Sample,
    impact,
    is_two_valued,
    mean_penalty,
    penalty_samples,
    policy_range,
)
from fairwidgets.core.stats.intervals import newcombe, verdict, z_value

# Calibration and Δ are costly, and their intervals are approximate. So only this many groups get
# them, and only with this many people who have the outcome in question.
MOST_GROUPS_IN_DEPTH = 12
FEWEST_IN_DEPTH = 50


# A position among some groups, and that group's claim against their reference.
GroupClaim = tuple[int, Claim]


def against_reference(comparison: Comparison, level: float) -> list[GroupClaim]:
    """Each group that is compared against the reference, on every measure."""
    if comparison.is_estimated:  # See `estimated_claims.py`.
        return []
    groups = group_conditions(comparison)
    claims: list[GroupClaim] = []
    for rate in rate_kinds(comparison):
        claims += _on_rate(comparison, level, rate, groups, comparison.counts, comparison.reference)
    return [*claims, *_on_calibration(comparison, level), *_on_impact(comparison, level)]


def against_others(comparison: Comparison, level: float) -> list[Claim]:
    """Claims against the best-selected group, and within each group column alone.

    They show what the user's own choice of reference and of grouping could hide.
    """
    groups, claims = group_conditions(comparison), []
    if not comparison.is_estimated:
        claims += _against_best_selected(
            comparison, level, groups, comparison.counts, comparison.reference
        )
    for column in other_group_columns(comparison):
        claims += _by_one_column(comparison, level, column)
    return claims


def rate_kinds(comparison: Comparison) -> dict[str, str]:
    """The rates that are compared, and the kind of claim that each makes.

    Their complements are left out, since TPR would only say again what FNR does.
    """
    harmful_error, other_error = ("fnr", "fpr") if comparison.state.favorable else ("fpr", "fnr")
    kinds = {
        harmful_error: "gap",
        "selection_rate": "adverse_impact",
        other_error: "criterion",
        "ppv": "criterion",
    }
    return {rate: kind for rate, kind in kinds.items() if comparison.study.can_know(rate)}


def other_group_columns(comparison: Comparison) -> list[int]:
    """The columns that would each, alone, form other known groups than those being compared."""
    # Expected counts add up to whole people only if no estimated group is switched off.
    if comparison.is_estimated and len(comparison.groups) < len(comparison.grouping.buckets):
        return []
    study, in_force = comparison.study, comparison.grouping.factors
    return [
        column
        for column, factor in enumerate(study.groups)
        if (factor,) != in_force and factor.name != study.estimated
    ]


def groups_in_depth(comparison: Comparison) -> list[int]:
    """The largest groups besides the reference, which get claims on calibration and Δ too."""
    largest_first = sorted(comparison.others, key=lambda group: comparison.ranks[group])
    return largest_first[:MOST_GROUPS_IN_DEPTH]


def outcome_rates_differ(comparison: Comparison, who: Conditions, others: Conditions) -> bool:
    """Whether two groups of the same columns surely differ in the share who have the outcome."""
    if not comparison.study.knows_errors:  # Those that are known then give no group's rate.
        return False
    columns = tuple(column for column, _ in who)
    groups, counts = crossed(comparison, columns)
    own, other = counts[groups.index(who)], counts[groups.index(others)]
    prevalence = METRICS["prevalence"]
    gap = newcombe(
        *prevalence.proportion(own),
        *prevalence.proportion(other),
        comparison.z,
        prevalence.correlation(own, other),
    )
    return bool(gap.low > 0 or gap.high < 0)


def _by_one_column(comparison: Comparison, level: float, column: int) -> list[Claim]:
    """The rates of one column's groups: men and women, say, where race and sex are crossed."""
    groups, counts = crossed(comparison, (column,))
    if len(groups) < 2:
        return []
    users_reference = group_conditions(comparison)[comparison.reference]
    sizes = counts.people.total()

    def suits_as_reference(group: int) -> tuple[bool, bool, float]:
        """Prefer a label that does not mean "not known"; then the reference's; then size."""
        [condition] = groups[group]
        is_known = not is_unknown(comparison.study, groups[group])
        return is_known, condition in users_reference, sizes[group]

    reference = max(range(len(groups)), key=suits_as_reference)
    claims = []
    for rate in rate_kinds(comparison):
        claims += [
            claim for _, claim in _on_rate(comparison, level, rate, groups, counts, reference)
        ]
    return claims + _against_best_selected(comparison, level, groups, counts, reference)


def _against_best_selected(
    comparison: Comparison, level: float, groups: list[Conditions], counts: Counts, reference: int
) -> list[Claim]:
    """Selection against the known group that surely fares best, unless that is the reference.

    The very best rate may be a tiny group's luck, so groups go by the worse end of their interval.
    """
    share_flagged = rates_of(METRICS["selection_rate"], counts, z_value(level))
    surely_favoured = share_flagged.low if comparison.state.favorable else 1 - share_flagged.high
    is_known = np.array([not is_unknown(comparison.study, group) for group in groups])
    is_eligible = is_known & ~np.isnan(surely_favoured)
    # Rounded, so that this code's twin in the browser breaks a tie in the same way.
    best = int(np.where(is_eligible, surely_favoured.round(9), -1).argmax())
    if best == reference:
        return []
    return [
        claim for _, claim in _on_rate(comparison, level, "selection_rate", groups, counts, best)
    ]


def _on_rate(
    comparison: Comparison,
    level: float,
    name: str,
    groups: list[Conditions],
    counts: Counts,
    reference: int,
) -> Iterator[GroupClaim]:
    """Each of some groups against one of them. `counts` has each group's confusion table."""
    rates = rates_of(METRICS[name], counts, z_value(level))
    others = np.delete(np.arange(len(groups)), reference)
    sign = worse_sign(comparison, name)  # 1 if a higher rate is worse, and -1 if a lower one is.
    is_reference_worse_off = sign * (rates.value[others] - rates.value[reference]) < 0
    worse = np.where(is_reference_worse_off, reference, others)
    better = np.where(is_reference_worse_off, others, reference)
    pairs = Pairs(
        who=[groups[group] for group in worse],
        against=[groups[group] for group in better],
        own=rates.take(worse),
        other=rates.take(better),
    )
    claims = rate_claims(comparison, rate_kinds(comparison)[name], name, pairs)
    return zip(others.tolist(), claims, strict=True)


def _on_calibration(comparison: Comparison, level: float) -> Iterator[GroupClaim]:
    """Worse off are those whose score overstates a risk, or understates a merit.

    The ratio is Mantel and Haenszel's, of the two groups' outcome rates at equal scores. The gap is
    summed score by score, over the people who are worse off.
    """
    has_scores = not comparison.study.decided  # Otherwise there are only yes-or-no decisions.
    if comparison.study.outcome is None or not has_scores:
        return
    groups, tolerance, z = group_conditions(comparison), comparison.state.tolerance, z_value(level)
    outcome_rates = rates_of(METRICS["prevalence"], comparison.counts, z).sides()
    for group in _large_enough(comparison, outcome=1):
        slices = sliced(comparison, group)
        found = judge_slices(slices, tolerance, z)
        if math.isnan(found.low):
            continue
        ratio = Quantity(found.ratio, found.low, found.high)
        # Above 1, the group has the outcome more often than the reference at the same score. It is
        # then flagged too seldom, which hurts if a flag is a benefit.
        is_group_worse_off = ratio.value > 1 if comparison.state.favorable else ratio.value <= 1
        if is_group_worse_off:
            worse, better = group, comparison.reference
            gap = _around(found.over_group, found.over_group_margin)
        else:
            worse, better = comparison.reference, group
            gap = _around(-found.over_reference, found.over_reference_margin)
            ratio = reciprocal(ratio)
        own = outcome_rates[worse]
        like_others = outcome_rates[better]._replace(
            value=_as_share(own.value - gap.value),
            low=_as_share(own.value - gap.high),
            high=_as_share(own.value - gap.low),
            count=math.nan,
        )
        alone = judge_slices(slices, tolerance, comparison.z).verdict
        claim = Claim(
            kind="criterion",
            metric="calibration",
            is_spared=False,
            who=groups[worse],
            against=groups[better],
            own=own,
            other=like_others,
            gap=gap,
            ratio=ratio,
            verdict=no_surer(found.verdict, alone),
            verdict_alone=alone,
            # Where the ratio changes along the score, the summed gap can run the other way.
            sure_gap=gap.low if comparison.state.favorable else -gap.high,
        )
        yield group, claim


def _on_impact(comparison: Comparison, level: float) -> Iterator[GroupClaim]:
    """The gap in the mean amount that people get, such as months in prison, which is called Δ.

    The user's policy turns each score into such an amount. Δ is taken among those who can be
    wronged: people without the outcome for a penalty, and people with it for a benefit. Under a
    policy of just two amounts it is only a gap in error rates, which has its own claim.
    """
    if not comparison.study.knows_errors or is_two_valued(comparison):
        return
    outcome = 1 if comparison.state.favorable else 0
    groups, reference = group_conditions(comparison), comparison.reference
    large = _large_enough(comparison, outcome)
    # Only these are worked out. The focus is dropped, since it may not be among them.
    compared = [*large, reference]
    few = comparison.at(groups=tuple(comparison.groups[group] for group in compared), focus=None)
    sides = {
        group: _mean_amount(comparison, group, outcome, samples[outcome], level)
        for group, samples in zip(compared, penalty_samples(few), strict=True)
    }
    deltas, deltas_alone = _deltas(few.at(confidence=level), outcome), _deltas(few, outcome)
    least, most = policy_range(comparison)

    def ratio_of(delta: Quantity) -> Quantity:
        # The ratio of the two means, above the least that anyone gets:
        # (group - least) / (reference - least) = 1 + Δ / (reference - least). Only Δ's own interval
        # is carried over, so the divisor is taken as known.
        return Quantity(*(1 + divide(delta, sides[reference].value - least)).tolist())

    def verdict_on(delta: Quantity) -> str:
        _, low, high = floats(ratio_of(delta))
        return str(verdict(low, high, comparison.state.tolerance))

    for at, group in enumerate(large):
        delta, alone = deltas[at], verdict_on(deltas_alone[at])
        harm_to_group = -delta.value if comparison.state.favorable else delta.value
        if harm_to_group < 0:
            worse, better = reference, group
            gap = negated(delta)
            ratio = reciprocal(ratio_of(delta))
        else:
            worse, better = group, reference
            gap, ratio = delta, ratio_of(delta)
        claim = Claim(
            kind="impact",
            metric="delta",
            is_spared=False,
            who=groups[worse],
            against=groups[better],
            own=sides[worse],
            other=sides[better],
            gap=gap,
            ratio=ratio,
            verdict=no_surer(verdict_on(delta), alone),
            verdict_alone=alone,
            # As a share of the policy's range, so that it ranks beside gaps in rates.
            sure_gap=float(divide(distance_from_zero(gap), most - least)),
        )
        yield group, claim


def _deltas(comparison: Comparison, outcome: int) -> list[Quantity]:
    """Each group's Δ among those with one outcome."""
    table = impact(comparison)
    rows = table[table.index.get_level_values("outcome") == outcome]
    return [Quantity(*row) for row in rows[["delta", "low", "high"]].to_numpy().tolist()]


def _mean_amount(
    comparison: Comparison, group: int, outcome: int, sample: Sample, level: float
) -> Side:
    split = comparison.splits[group]
    return Side(
        *mean_penalty(sample, level),
        count=math.nan,
        out_of=float(split[outcome].total.people),
        people=float(split.total.people),
        outcome_rate=float(METRICS["prevalence"].value(comparison.counts.weight[group])),
    )


def _large_enough(comparison: Comparison, outcome: int) -> list[int]:
    """Those `groups_in_depth` that have enough people with an outcome, if the reference has too."""

    def is_large(group: int) -> bool:
        return bool(comparison.splits[group][outcome].total.people >= FEWEST_IN_DEPTH)

    if not is_large(comparison.reference):
        return []
    return [group for group in groups_in_depth(comparison) if is_large(group)]


def _around(value: float, margin: float) -> Quantity:
    return Quantity(value, low=value - margin, high=value + margin)


def _as_share(value: float) -> float:
    return min(max(value, 0), 1)
