"""Make a new state from the user's assignments, or refuse them all."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import number, unknown
from fairwidgets.core.state.cutoff_warnings import warn_of_odd_cutoffs, warn_of_unchosen_cutoffs
from fairwidgets.core.state.fields import FIELDS, PER_GROUPING, SETTINGS, TRAITS, State
from fairwidgets.core.state.kinds import Context


def initial_state(study: Study) -> State:
    blank: dict[str, Any] = dict.fromkeys(FIELDS)
    state = State(**blank)
    for name, field in FIELDS.items():
        state = replace(state, **{name: field.kind.default(Context(study, state, name))})
    return state


def starting_state(study: Study, settings: Mapping[str, Any]) -> State:
    """The state that a new audit's keywords ask for."""
    given = {name: value for name, value in settings.items() if value is not None}
    usual = initial_state(study)
    in_view = str(given.get("model", usual.model))
    if isinstance(given.get("cutoff"), str):
        given["cutoff"] = {in_view: given["cutoff"]}
    chosen = given.get("cutoff")
    if "cutoff" in given and not isinstance(given["cutoff"], Mapping) and len(study.tallies) > 1:
        # One number serves the model in view, and any other on a scale where it makes sense.
        cutoff = number("cutoff", given["cutoff"])
        given["cutoff"] = {
            name: cutoff
            for name, tally in study.tallies.items()
            if name == in_view or tally.scale.span[0] <= cutoff < tally.scale.span[1]
        }
    state = with_settings(study, usual, given)
    warn_of_odd_cutoffs(study, usual, state)
    if not study.decided:
        warn_of_unchosen_cutoffs(study, state, chosen)
    return state


def with_settings(study: Study, state: State, settings: Mapping[str, object]) -> State:
    """`settings` are values as the user gives them, by the name of their trait."""
    for setting in settings:
        if setting not in SETTINGS:
            raise unknown("keyword", setting, SETTINGS)
    given = {SETTINGS[setting]: value for setting, value in settings.items()}
    return with_fields(
        study,
        state,
        given,
        lambda context, value: FIELDS[context.name].kind.from_user(context, value),
    )


def with_fields(
    study: Study, before: State, given: Mapping[str, Any], read: Callable[[Context, Any], Any]
) -> State:
    """Go down the table once: `read` each field that is given, and fit each to those above it."""
    state = before
    for name, field in FIELDS.items():
        if name in PER_GROUPING and state.group_by != before.group_by:
            state = replace(state, **{name: field.kind.default(Context(study, state, name))})
        context, held = Context(study, state, name), getattr(state, name)
        value = field.kind.reconciled(
            context, read(context, given[name]) if name in given else held
        )
        if value is not held:
            state = replace(state, **{name: value})
    for model in study.tallies:
        study.count_at(model, state.cutoffs_in_force(model))
    return state


def trait_value(study: Study, state: State, trait: str) -> Any:
    """A trait's value, as the user sees it."""
    name = TRAITS[trait]
    return FIELDS[name].kind.to_user(Context(study, state, name), getattr(state, name))
