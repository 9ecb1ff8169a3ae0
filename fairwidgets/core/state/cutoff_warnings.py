"""Warnings for settings that are allowed, but are seldom what was meant."""

from collections.abc import Mapping

from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import concerning, number, warn
from fairwidgets.core.state.fields import State

# A cutoff is extreme if it flags, or leaves unflagged, fewer than one person in this many.
_ONE_IN = 100
# Among fewer people, a sound cutoff may well flag nobody.
_FEWEST_PEOPLE = 10


@concerning("cutoff")
def warn_of_odd_cutoffs(study: Study, before: State, after: State) -> None:
    """Warn if a change drops the groups' own cutoffs, or sets a cutoff far from the scores."""
    if before.group_cutoffs and not after.group_cutoffs and before.group_by != after.group_by:
        warn("The per-group cutoffs were for another grouping, and no longer apply.")
    for model, tally in study.tallies.items():
        scale = tally.scale
        new_cutoffs = set(after.cutoffs_in_force(model)) - set(before.cutoffs_in_force(model))
        # The slider has a stop that flags everyone, which may lie below the scores. That is meant.
        off_scale = [
            cutoff
            for cutoff in new_cutoffs
            if not _is_on_scale(cutoff, scale) and cutoff not in scale.stops
        ]
        if off_scale:
            cutoff = min(off_scale)
            bottom, _ = scale.span
            warn(
                f"A cutoff of {cutoff:g} flags {'everyone' if cutoff < bottom else 'nobody'}: "
                f"{model!r} runs from {scale.low:g} to {scale.high:g}. Check the cutoff's scale."
            )


@concerning("cutoff")
def warn_of_unchosen_cutoffs(study: Study, state: State, given: object) -> None:
    """Warn of a new audit's doubtful cutoffs, where the user did not choose one for that model.

    `given` is the `cutoff` argument: None, one number for all the models, or a dict by model.
    """
    is_one_number = given is not None and not isinstance(given, Mapping)
    if is_one_number and len(study.tallies) == 1:
        return
    chosen_for = {str(model) for model in given} if isinstance(given, Mapping) else set()
    for model, tally in study.tallies.items():
        if model in chosen_for:
            continue
        cutoff = state.cutoffs[model]
        scale = tally.scale
        if is_one_number and cutoff != number("cutoff", given):
            warn(
                f"A cutoff of {given} does not suit {model!r}, which runs from {scale.low:g} to "
                f"{scale.high:g}. Its cutoff is the default, {cutoff:g}. Give each model its own, "
                "with cutoff={model: number}."
            )
        elif _is_on_scale(cutoff, scale):  # Otherwise `warn_of_odd_cutoffs` has warned already.
            _warn_if_extreme(study, model, cutoff, is_default=not is_one_number)


def _warn_if_extreme(study: Study, model: str, cutoff: float, is_default: bool) -> None:
    tally = study.tallies[model]
    people = round(tally.people.sum())
    exact_cutoff = tally.scale.exact(cutoff)
    parts = [part for bucket in tally.buckets for part in bucket.parts]
    unflagged = sum(part.below(exact_cutoff, study.inclusive).people for part in parts)
    flagged = people - unflagged
    if people >= _FEWEST_PEOPLE and min(flagged, unflagged) < people / _ONE_IN:
        warn(
            f"The {'default ' if is_default else ''}cutoff of {cutoff:g} flags "
            f"{flagged:,.0f} of {people:,} people by {model!r}. Give the cutoff that "
            "is really used for it, with cutoff=."
        )


def _is_on_scale(cutoff: float, scale: Scale) -> bool:
    bottom, top = scale.span
    return bottom <= cutoff <= top
