"""The comparisons of two groups that a finding can come from.

Each is a `Claim`, whether or not its gap turns out to be real. `ranking.py` adds claims about
subgroups and chooses among them all. It calls this module with the confidence already raised to
allow for their number, and with `state.favorable` settled: true if being flagged is a benefit.

A `Comparison` has the groups in force, each known by its position, and one of them is the
reference. Its `counts` are a confusion table for each, and its `splits` each one's scores by
outcome. Its study's `groups` are the columns, such as race and sex, that groups are formed from.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.core.results.findings.conditions import (
    Conditions,
    crossed,
    group_conditions,
    is_unknown,
)
from fairwidgets.core.results.gaps.direction import worse_sign
from fairwidgets.core.results.gaps.disparities import exact_rate_gaps
from fairwidgets.core.results.gaps.impact import impact, is_two_valued, policy_range
from fairwidgets.core.stats.effective_size import Proportion
from fairwidgets.core.stats.intervals import clopper_pearson, verdict, worst_verdict

# Calibration and Δ are costly, and their intervals are approximate. So only this many groups get
# them, and only with this many people who have the outcome in question.
MOST_GROUPS_IN_DEPTH = 12
FEWEST_IN_DEPTH = 50


class Claim(NamedTuple):
    """That some people are worse off than some others, on one measure."""

    # "gap" for the error that hurts the person, and "adverse_impact" for the share selected.
    # "criterion" for the paper's other measures, and "impact" for the penalty that people get.
    # "subgroup" for people in several levels at once.
    kind: str
    # A rate, or "calibration" or "delta".
    metric: str
    # "within", "outside" or "inconclusive": where the interval of the two sides' ratio lies against
    # the tolerated range, by default 0.8 to 1.25. It is the same whichever side is on top.
    verdict: str
    # The side that is worse off in the sample, such as (race is Black, sex is female).
    who: Conditions
    # The other side. For a subgroup it is None, which means everyone else.
    against: Conditions | None
    # The measure for `who`, and for the other side.
    value: float
    base: float
    # How far the gap's interval stays from zero, where 0.1 is ten points. Above zero, it is real.
    sure_gap: float
    # The weight of those in `who` who would fare differently at the other side's rate.
    excess: float
    # The number of people on the other side.
    size_against: float

    @property
    def stands_out(self) -> bool:
        """Whether it is worth reporting: the gap is real, and not known to be tolerable."""
        return self.sure_gap > 0 and self.verdict != "within"


# A position among some groups, and that group's claim against their reference.
GroupClaim = tuple[int, Claim]


def against_reference(comparison: Comparison) -> list[GroupClaim]:
    """Each group that is compared against the reference, on every measure."""
    groups = group_conditions(comparison)
    claims: list[GroupClaim] = []
    for rate in rate_kinds(comparison):
        claims += _on_rate(comparison, rate, groups, comparison.counts, comparison.reference)
    return [*claims, *_on_calibration(comparison), *_on_impact(comparison)]


def against_others(comparison: Comparison) -> list[Claim]:
    """Claims against the best-selected group, and within each group column alone.

    They show what the user's own choice of reference and of grouping could hide.
    """
    groups = group_conditions(comparison)
    claims = _against_best_selected(comparison, groups, comparison.counts, comparison.reference)
    for column in other_group_columns(comparison):
        claims += _by_one_column(comparison, column)
    return claims


def rate_kinds(comparison: Comparison) -> dict[str, str]:
    """The rates that are compared, and the kind of claim that each makes.

    Their complements are left out, since TPR would only say again what FNR does.
    """
    if comparison.study.outcome is None:
        return {"selection_rate": "adverse_impact"}
    harmful_error, other_error = ("fnr", "fpr") if comparison.state.favorable else ("fpr", "fnr")
    return {
        harmful_error: "gap",
        "selection_rate": "adverse_impact",
        other_error: "criterion",
        "ppv": "criterion",
    }


def other_group_columns(comparison: Comparison) -> list[int]:
    """The group columns that would each, alone, form other groups than those being compared."""
    in_force = comparison.grouping.factors
    return [
        column for column, factor in enumerate(comparison.study.groups) if (factor,) != in_force
    ]


def groups_in_depth(comparison: Comparison) -> list[int]:
    """The largest groups besides the reference, which get claims on calibration and Δ too."""
    largest_first = sorted(comparison.others, key=lambda group: comparison.ranks[group])
    return largest_first[:MOST_GROUPS_IN_DEPTH]


def _by_one_column(comparison: Comparison, column: int) -> list[Claim]:
    """The rates of one column's groups: men and women, say, where race and sex are crossed."""
    groups, counts = crossed(comparison.study, comparison.bucket_counts, (column,))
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
        claims += [claim for _, claim in _on_rate(comparison, rate, groups, counts, reference)]
    return claims + _against_best_selected(comparison, groups, counts, reference)


def _against_best_selected(
    comparison: Comparison, groups: list[Conditions], counts: Counts, reference: int
) -> list[Claim]:
    """Selection against the known group that surely fares best, unless that is the reference.

    The very best rate may be a tiny group's luck, so groups go by the worse end of their interval.
    """
    share_flagged = clopper_pearson(*METRICS["selection_rate"].proportion(counts), comparison.z)
    surely_favoured = share_flagged.low if comparison.state.favorable else 1 - share_flagged.high
    is_known = np.array([not is_unknown(comparison.study, group) for group in groups])
    is_eligible = is_known & ~np.isnan(surely_favoured)
    # Rounded, so that this code's twin in the browser breaks a tie in the same way.
    best = int(np.where(is_eligible, surely_favoured.round(9), -1).argmax())
    if best == reference:
        return []
    return [claim for _, claim in _on_rate(comparison, "selection_rate", groups, counts, best)]


def _on_rate(
    comparison: Comparison, name: str, groups: list[Conditions], counts: Counts, reference: int
) -> Iterator[GroupClaim]:
    """Each of some groups against one of them. `counts` has each group's confusion table.

    The intervals rest on Clopper and Pearson's exact limits, which hold at a very high confidence.
    """
    metric, tolerance = METRICS[name], comparison.state.tolerance
    rates = metric.proportion(counts)
    gaps = exact_rate_gaps(rates, reference, comparison.z)
    verdicts = verdict(gaps["ratio_low"], gaps["ratio_high"], tolerance)
    if name == "selection_rate" and not comparison.state.favorable:
        # Statistical parity judges the share flagged, and adverse impact the share spared.
        # Either ratio can fail where the other passes, so the worse verdict stands.
        spared = exact_rate_gaps(Proportion(1 - rates.rate, rates.size), reference, comparison.z)
        spared_verdicts = verdict(spared["ratio_low"], spared["ratio_high"], tolerance)
        verdicts = worst_verdict([verdicts, spared_verdicts])

    kind = rate_kinds(comparison)[name]
    sign = worse_sign(comparison, name)  # 1 if a higher rate is worse, and -1 if a lower one is.
    denominators = counts.weight.total(metric.denominator)
    people = counts.people.total()
    for group in range(len(groups)):
        if group == reference:
            continue
        gap = gaps["difference"][group]
        worse, better = _order_by_harm(group, reference, harm_to_group=sign * gap)
        claim = Claim(
            kind=kind,
            metric=name,
            verdict=str(verdicts[group]),
            who=groups[worse],
            against=groups[better],
            value=rates.rate[worse],
            base=rates.rate[better],
            sure_gap=_sure_gap(gaps["difference_low"][group], gaps["difference_high"][group]),
            excess=abs(gap) * denominators[worse],
            size_against=people[better],
        )
        yield group, claim


def _on_calibration(comparison: Comparison) -> Iterator[GroupClaim]:
    """Worse off are those whose score overstates a risk, or understates a merit.

    The gap is Mantel and Haenszel's ratio of the two groups' outcome rates at equal scores.
    """
    has_scores = not comparison.study.decided  # Otherwise there are only yes-or-no decisions.
    if comparison.study.outcome is None or not has_scores:
        return
    groups, prevalences = group_conditions(comparison), comparison.values("prevalence")
    for group in _large_enough(comparison, outcome=1):
        gap = calibration_gap(comparison, group)
        if math.isnan(gap.low):
            continue
        # Above 1, the group has the outcome more often than the reference at the same score. It is
        # then flagged too seldom, which hurts if a flag is a benefit.
        is_group_worse_off = gap.ratio > 1 if comparison.state.favorable else gap.ratio <= 1
        if is_group_worse_off:
            worse, better = group, comparison.reference
            ratio, low, high = gap.ratio, gap.low, gap.high
        else:
            worse, better = comparison.reference, group
            ratio, low, high = 1 / gap.ratio, 1 / gap.high, 1 / gap.low
        rate = prevalences[worse]
        # The outcome rate that the worse off would have, were they like the others at each score.
        like_others = min(rate / ratio, 1)
        claim = Claim(
            kind="criterion",
            metric="calibration",
            verdict=gap.verdict,
            who=groups[worse],
            against=groups[better],
            value=rate,
            base=like_others,
            sure_gap=_sure_gap(low=rate - rate / low, high=rate - rate / high),
            excess=abs(rate - like_others) * float(comparison.splits[worse].total.weight),
            size_against=float(comparison.splits[better].total.people),
        )
        yield group, claim


def _on_impact(comparison: Comparison) -> Iterator[GroupClaim]:
    """The gap in the mean amount that people get, such as months in prison, which is called Δ.

    The user's policy turns each score into such an amount. Δ is taken among those who can be
    wronged: people without the outcome for a penalty, and people with it for a benefit. Under a
    policy of just two amounts it is only a gap in error rates, which has its own claim.
    """
    if comparison.study.outcome is None or is_two_valued(comparison):
        return
    outcome = 1 if comparison.state.favorable else 0
    groups, reference = group_conditions(comparison), comparison.reference
    large = _large_enough(comparison, outcome)
    # Only these are worked out. The focus is dropped, since it may not be among them.
    compared = tuple(comparison.groups[group] for group in (*large, reference))
    table = impact(comparison.at(groups=compared, focus=None))
    rows = table[table.index.get_level_values("outcome") == outcome].to_dict("records")
    least, most = policy_range(comparison)
    for group, row in zip(large, rows[:-1], strict=True):  # The last row is the reference's own.
        harm = -row["delta"] if comparison.state.favorable else row["delta"]
        worse, better = _order_by_harm(group, reference, harm_to_group=harm)
        means = {group: row["mean"], reference: row["reference_mean"]}
        # The verdict is on the ratio of the two means, above the least that anyone gets:
        # (group - least) / (reference - least) = 1 + Δ / (reference - least). Only Δ's own interval
        # is carried over, so the divisor is taken as known.
        ratio_low, ratio_high = 1 + divide([row["low"], row["high"]], means[reference] - least)
        claim = Claim(
            kind="impact",
            metric="delta",
            verdict=verdict(ratio_low, ratio_high, comparison.state.tolerance).item(),
            who=groups[worse],
            against=groups[better],
            value=means[worse],
            base=means[better],
            # As a share of the policy's range, so that it ranks beside gaps in rates.
            sure_gap=float(divide(_sure_gap(row["low"], row["high"]), most - least)),
            excess=math.nan,  # An amount is no count of people.
            size_against=float(comparison.splits[better].total.people),
        )
        yield group, claim


def _large_enough(comparison: Comparison, outcome: int) -> list[int]:
    """Those `groups_in_depth` that have enough people with an outcome, if the reference has too."""

    def is_large(group: int) -> bool:
        return bool(comparison.splits[group][outcome].total.people >= FEWEST_IN_DEPTH)

    if not is_large(comparison.reference):
        return []
    return [group for group in groups_in_depth(comparison) if is_large(group)]


def _order_by_harm(group: int, reference: int, harm_to_group: float) -> tuple[int, int]:
    """The one that is worse off, and then the other."""
    return (reference, group) if harm_to_group < 0 else (group, reference)


def _sure_gap(low: float, high: float) -> float:
    """How far an interval stays from zero. It is negative if the interval holds zero."""
    return max(low, -high)
