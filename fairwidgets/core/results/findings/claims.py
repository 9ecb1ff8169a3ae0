"""Every comparison of two groups that a finding can come from."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.metrics import METRICS, add_cells
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.core.results.findings.subgroups import Conditions, crossed
from fairwidgets.core.results.gaps.direction import is_benefit, worse_sign
from fairwidgets.core.results.gaps.disparities import exact_rate_gaps
from fairwidgets.core.results.gaps.impact import impact, is_two_valued, policy_range
from fairwidgets.core.stats.intervals import verdict, worst_verdict

# Calibration and Δ are costly, and their intervals are approximate, so only large groups get them.
MOST_GROUPS_IN_DEPTH, FEWEST_IN_DEPTH = 12, 50


class Judgement(NamedTuple):
    """One comparison. `who` is the side that is worse off, as far as the sample goes."""

    kind: str
    # A rate, or "calibration" or "delta".
    metric: str
    verdict: str
    who: Conditions
    # None for everyone else.
    against: Conditions | None
    value: float
    base: float
    # The least that `who` is worse off by, as a share. Above zero, the gap is real.
    sure_gap: float
    excess: float
    # People on the other side.
    size_against: float

    @property
    def is_claim(self) -> bool:
        return self.sure_gap > 0 and self.verdict != "within"


def judge_groups(comparison: Comparison) -> tuple[list[tuple[int, Judgement]], list[Judgement]]:
    """Each group compared against the reference; and then all other comparisons."""
    groups, counts = group_conditions(comparison), comparison.counts
    judged = [
        pair
        for name in rate_kinds(comparison)
        for pair in _pairs(comparison, name, groups, counts, comparison.reference)
    ]
    judged += [*_calibration(comparison), *_impact(comparison)]
    others = list(_against_highest(comparison, groups, counts, comparison.reference))
    for column in lone_columns(comparison):
        others += _lone_column(comparison, column)
    return judged, others


def rate_kinds(comparison: Comparison) -> dict[str, str]:
    """The rates that are compared. Their complements would say the same again."""
    if comparison.study.outcome is None:
        return {"selection_rate": "adverse_impact"}
    harm, other = ("fnr", "fpr") if is_benefit(comparison) else ("fpr", "fnr")
    return {harm: "gap", "selection_rate": "adverse_impact", other: "criterion", "ppv": "criterion"}


def is_unknown(comparison: Comparison, who: Conditions) -> bool:
    study = comparison.study
    levels = ((study.groups[column], code) for column, code in who if column < len(study.groups))
    return any(factor.labels[code] in study.unknown_labels(factor) for factor, code in levels)


def group_conditions(comparison: Comparison) -> list[Conditions]:
    columns = [comparison.study.groups.index(factor) for factor in comparison.grouping.factors]
    return [tuple(sorted(zip(columns, codes, strict=True))) for codes in comparison.groups]


def lone_columns(comparison: Comparison) -> list[int]:
    groups, in_force = comparison.study.groups, comparison.grouping.factors
    return [column for column, factor in enumerate(groups) if (factor,) != in_force]


def in_depth(comparison: Comparison) -> list[int]:
    others = sorted(comparison.others, key=comparison.ranks.__getitem__)
    return others[:MOST_GROUPS_IN_DEPTH]


def _lone_column(comparison: Comparison, column: int) -> Iterator[Judgement]:
    codes, counts = crossed(comparison.study, comparison.bucket_counts, (column,))
    groups: list[Conditions] = [((column, code),) for code in codes[:, 0].tolist()]
    if len(groups) < 2:
        return
    reference, sizes = (
        group_conditions(comparison)[comparison.reference],
        counts[PEOPLE].sum(axis=0),
    )
    base = min(
        range(len(groups)),
        key=lambda at: (
            is_unknown(comparison, groups[at]),
            groups[at][0] not in reference,
            -sizes[at],
        ),
    )
    for name in rate_kinds(comparison):
        yield from (found for _, found in _pairs(comparison, name, groups, counts, base))
    yield from _against_highest(comparison, groups, counts, base)


def _against_highest(
    comparison: Comparison, groups: list[Conditions], counts: Floats, reference: int
) -> Iterator[Judgement]:
    """Selection against the group that surely fares best. The very highest may be a tiny one."""
    rates = exact_rate_gaps(*METRICS["selection_rate"].proportion(counts), reference, comparison.z)
    standing = rates["low"] if comparison.state.favorable else 1 - rates["high"]
    known = [not is_unknown(comparison, group) for group in groups]
    best = int(np.where(known, np.nan_to_num(standing.round(9), nan=-1), -1).argmax())
    if best != reference:
        yield from (
            found for _, found in _pairs(comparison, "selection_rate", groups, counts, best)
        )


def _pairs(
    comparison: Comparison, name: str, groups: list[Conditions], counts: Floats, base: int
) -> Iterator[tuple[int, Judgement]]:
    metric, tolerance, sign = (
        METRICS[name],
        comparison.state.tolerance,
        worse_sign(comparison, name),
    )
    rates, sizes = metric.proportion(counts)
    gaps = exact_rate_gaps(rates, sizes, base, comparison.z)
    verdicts = verdict(gaps["ratio_low"], gaps["ratio_high"], tolerance)
    if name == "selection_rate" and not comparison.state.favorable:
        # Statistical parity judges the share flagged, and adverse impact the share spared.
        spared = exact_rate_gaps(1 - rates, sizes, base, comparison.z)
        verdicts = worst_verdict(
            [verdicts, verdict(spared["ratio_low"], spared["ratio_high"], tolerance)]
        )
    people = add_cells(counts[WEIGHT], metric.denominator)
    for group in (group for group in range(len(groups)) if group != base):
        gap = gaps["difference"][group]
        worse, better = (base, group) if sign * gap < 0 else (group, base)
        sure = max(gaps["difference_low"][group], -gaps["difference_high"][group])
        sides = groups[worse], groups[better], rates[worse], rates[better]
        kind = rate_kinds(comparison)[name]
        yield (
            group,
            Judgement(
                kind,
                name,
                str(verdicts[group]),
                *sides,
                sure,
                abs(gap) * people[worse],
                counts[PEOPLE, :, better].sum(),
            ),
        )


def _is_large(comparison: Comparison, group: int, outcome: int) -> bool:
    pair = (
        comparison.splits[side][outcome].total[PEOPLE] for side in (group, comparison.reference)
    )
    return bool(min(pair) >= FEWEST_IN_DEPTH)


def _calibration(comparison: Comparison) -> Iterator[tuple[int, Judgement]]:
    """Worse off are those whose score overstates a risk, or understates a merit."""
    if comparison.study.outcome is None or comparison.study.decided:
        return
    groups, prevalences = group_conditions(comparison), comparison.values("prevalence")
    for group in (group for group in in_depth(comparison) if _is_large(comparison, group, 1)):
        found, ratio, low, high, _ = calibration_gap(comparison, group)
        if math.isnan(low):
            continue
        worse, better = group, comparison.reference
        if (ratio > 1) != comparison.state.favorable:
            worse, better, ratio, low, high = better, worse, 1 / ratio, 1 / high, 1 / low
        # The outcome rate that the worse off would have, were they like the others at each score.
        rate, like_others = prevalences[worse], min(prevalences[worse] / ratio, 1)
        sure = rate * max(1 - 1 / low, 1 / high - 1)
        excess = abs(rate - like_others) * comparison.splits[worse].total[WEIGHT]
        sides = groups[worse], groups[better], rate, like_others
        yield (
            group,
            Judgement(
                "criterion",
                "calibration",
                found,
                *sides,
                sure,
                excess,
                comparison.splits[better].total[PEOPLE],
            ),
        )


def _impact(comparison: Comparison) -> Iterator[tuple[int, Judgement]]:
    """Under a policy of two values Δ is a gap in error rates, which has its own finding."""
    if comparison.study.outcome is None or is_two_valued(comparison):
        return
    outcome, groups = int(is_benefit(comparison)), group_conditions(comparison)
    large = [group for group in in_depth(comparison) if _is_large(comparison, group, outcome)]
    compared = tuple(comparison.groups[group] for group in (*large, comparison.reference))
    table = impact(comparison.at(groups=compared, focus=None)).iloc[outcome::2]
    least, most = policy_range(comparison)
    for group, row in zip(large, table.to_dict("records"), strict=False):
        sides = [(group, row["mean"]), (comparison.reference, row["reference_mean"])]
        (worse, value), (better, base) = sides[:: -1 if (row["delta"] < 0) != bool(outcome) else 1]
        # The ratio of the two means, above the least that anyone gets.
        ends = 1 + divide([row["low"], row["high"]], row["reference_mean"] - least)
        found = verdict(ends[0], ends[1], comparison.state.tolerance).item()
        sure = float(divide(max(row["low"], -row["high"]), most - least))
        figures = value, base, sure, math.nan, comparison.splits[better].total[PEOPLE]
        yield group, Judgement("impact", "delta", found, groups[worse], groups[better], *figures)
