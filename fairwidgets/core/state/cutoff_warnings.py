"""Warnings for settings that are allowed, but are seldom what was meant."""

from collections.abc import Mapping

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import number, warn
from fairwidgets.core.state.fields import State

# A cutoff that flags, or spares, fewer than one in this many is doubted.
_ONE_IN = 100


def warn_of_odd_cutoffs(study: Study, before: State, after: State) -> None:
    if before.group_cutoffs and not after.group_cutoffs and before.group_by != after.group_by:
        warn("The per-group cutoffs were for another grouping, and no longer apply.")
    for model, tally in study.tallies.items():
        scale = tally.scale
        low, high = scale.span
        fresh = set(after.cutoffs_in_force(model)) - set(before.cutoffs_in_force(model))
        if strays := sorted(cut for cut in fresh if not (low <= cut <= high or cut in scale.stops)):
            warn(
                f"A cutoff of {strays[0]:g} flags {'everyone' if strays[0] < low else 'nobody'}: "
                f"{model!r} runs from {scale.low:g} to {scale.high:g}. Check the cutoff's scale."
            )


def warn_of_unchosen_cutoffs(study: Study, state: State, given: object) -> None:
    """For a new audit's cutoffs that are defaults, or were given for several models at once."""
    by_model = given if isinstance(given, Mapping) else {}
    is_one_number = given is not None and not isinstance(given, Mapping)
    if is_one_number and len(study.tallies) == 1:
        return
    for model in (name for name in study.tallies if name not in map(str, by_model)):
        tally, cutoff = study.tallies[model], state.cutoffs[model]
        scale, people = tally.scale, round(tally.people.sum())
        parts = (bucket[outcome] for bucket in tally.buckets for outcome in (0, 1))
        spared = sum(part.below(scale.exact(cutoff), study.inclusive).people for part in parts)
        is_extreme = people >= _ONE_IN and min(spared, people - spared) < people / _ONE_IN
        if is_one_number and cutoff != number("cutoff", given):
            warn(
                f"A cutoff of {given} does not suit {model!r}, which runs from {scale.low:g} to "
                f"{scale.high:g}. Its cutoff is the default, {cutoff:g}. Give each model its own, "
                "with cutoff={model: number}."
            )
        elif is_extreme and scale.span[0] <= cutoff <= scale.span[1]:
            warn(
                f"The {'' if is_one_number else 'default '}cutoff of {cutoff:g} flags "
                f"{people - spared:,.0f} of {people:,} people by {model!r}. Give the cutoff that "
                "is really used for it, with cutoff=."
            )
