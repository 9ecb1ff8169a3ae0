"""The comparison as it is shown: with a direction, a focus and a metric, chosen or not.

Every view, note, report, workbook and summary starts from `as_shown`, so that none picks its own.
What a program reads from an audit does not: its defaults never depend on what is found.
"""

from dataclasses import replace

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.amount_claims import AmountPair
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.conditions import Conditions, group_conditions
from fairwidgets.core.results.findings.ranking import Findings, find
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit
from fairwidgets.core.schema import Json

# The fields that can follow the findings, each with the change that has it do so.
UNCHOSEN: dict[str, Json] = {"focus": {"focus": None}, "metric": {"metric_chosen": False}}


def as_shown(chosen: Comparison) -> Comparison:
    """The comparison with whatever the user has left open filled in, and named in `filled_in`."""
    state, filled_in = chosen.state, list(chosen.filled_in)
    # With amounts alone nothing is assumed: more months are a harm, and more pay is a benefit.
    if state.favorable is None and chosen.study.has_decision:
        state = replace(state, favorable=is_benefit(chosen))
        filled_in.append("favorable")

    lacks_focus = state.focus is None and len(chosen.groups) > 1
    if lacks_focus or not state.metric_chosen:
        focus, metric = _leading(chosen, find(chosen))
        if lacks_focus:
            state = replace(state, focus=chosen.groups[focus])
            filled_in.append("focus")
        if not state.metric_chosen:
            state = replace(state, metric=metric, metric_chosen=True)
            filled_in.append("metric")
    return replace(chosen, state=state, filled_in=tuple(filled_in))


def leading_amount(comparison: Comparison) -> str:
    """The amount of the first finding on one, or else the audit's first."""
    for claim in find(comparison).claims:
        if isinstance(claim.basis, AmountPair):
            return claim.basis.name
    return next(iter(comparison.study.amounts))


def _leading(comparison: Comparison, found: Findings) -> tuple[int, str]:
    """The group and the metric of the first finding that a group and the reference can show.

    With no such finding they are the largest group and the harmful error. The widest gap would
    then be noise, and would move from group to group with each cutoff.
    """
    for claim in found.claims:
        group = _group_showing(comparison, found, claim)
        if group is not None:
            is_metric = claim.metric in comparison.study.metrics  # Calibration is not one.
            return group, claim.metric if is_metric else harm_metric(comparison)
    return comparison.focus, harm_metric(comparison)


def _group_showing(comparison: Comparison, found: Findings, claim: Claim) -> int | None:
    """The group to set against the reference, if the claim is about any that are compared.

    A claim can span several groups, as one about women does where race and sex are crossed. The
    group is then the one with the widest sure gap in the claim's direction, or else the largest.
    """
    groups = group_conditions(comparison)
    is_reference_worse_off = _overlap(groups[comparison.reference], claim.who)
    side = claim.against if is_reference_worse_off else claim.who
    if side is None:  # A part of the reference, against everyone else.
        return None

    sure_gaps = {}
    for group, own in found.judged:
        is_same_way = (own.who != groups[group]) == is_reference_worse_off
        if own.metric == claim.metric and is_same_way and own.sure_gap > 0:
            # Rounded, so that the page's arithmetic breaks a tie in the same way.
            sure_gaps[group] = round(own.sure_gap, 9)

    def preference(group: int) -> tuple[float, int]:
        return -sure_gaps.get(group, 0), comparison.ranks[group]

    on_that_side = [group for group in comparison.others if _overlap(groups[group], side)]
    return min(on_that_side, key=preference, default=None)


def _overlap(group: Conditions, people: Conditions) -> bool:
    """Whether the two have a column in common, and the same level in every such column."""
    columns = {column for column, _ in group}
    in_common = [condition for condition in people if condition.column in columns]
    return bool(in_common) and all(condition in group for condition in in_common)
