"""Make a new state from the user's assignments, or refuse them all."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import concerning, number, unknown
from fairwidgets.core.state.context import Context
from fairwidgets.core.state.cutoff_warnings import warn_of_odd_cutoffs, warn_of_unchosen_cutoffs
from fairwidgets.core.state.fields import FIELDS, SETTINGS, TRAITS, State


def initial_state(study: Study) -> State:
    """The state with every field at its default."""
    # A default may depend on the fields above it, so a blank state is filled from the top.
    blank: dict[str, Any] = dict.fromkeys(FIELDS)
    state = State(**blank)
    for name in FIELDS:
        state = _with_default(study, state, name)
    return state


def starting_state(study: Study, settings: Mapping[str, Any]) -> State:
    """The state that a new audit's keywords ask for. A keyword that is None was not given."""
    given = {name: value for name, value in settings.items() if value is not None}
    defaults = initial_state(study)
    in_view = str(given.get("model", defaults.model))

    if study.stages:
        given.setdefault("cutoff", study.stages[-1])
    cutoff = given.get("cutoff")
    if isinstance(cutoff, str):  # The name of a band, which means nothing to another model.
        cutoff = {in_view: cutoff}
        given["cutoff"] = cutoff
    elif cutoff is not None and not isinstance(cutoff, Mapping) and len(study.tallies) > 1:
        with concerning("cutoff"):
            given["cutoff"] = _for_each_model_it_suits(study, number("cutoff", cutoff), in_view)

    state = with_settings(study, defaults, given)
    warn_of_odd_cutoffs(study, defaults, state)
    if not study.decided:
        warn_of_unchosen_cutoffs(study, state, cutoff)
    return state


def with_settings(study: Study, state: State, settings: Mapping[str, object]) -> State:
    """The state after some assignments: values as the user gives them, by their traits' names."""
    for setting in settings:
        if setting not in SETTINGS:
            raise unknown("keyword", setting, SETTINGS)
    given = {SETTINGS[setting]: value for setting, value in settings.items()}
    if "cutoffs" in given:  # To give a cutoff is to choose it, though it be our default.
        by_model = given["cutoffs"]
        named = by_model if isinstance(by_model, Mapping) else [given.get("model", state.model)]
        given["cutoffs_chosen"] = [*state.cutoffs_chosen, *map(str, named)]

    def from_user(context: Context, value: Any) -> Any:
        field = FIELDS[context.name]
        with concerning(field.trait or context.name):
            return field.kind.from_user(context, value)

    return with_fields(study, state, given, from_user)


def with_fields(
    study: Study, before: State, given: Mapping[str, Any], read: Callable[[Context, Any], Any]
) -> State:
    """The state with the `given` fields, which `read` checks and converts, and all that follows.

    This goes down the table once. Every field, given or not, is made to agree with those above it:
    a reference that is no longer among the groups, for example, gives way to one that is.
    """
    if "metric" in given:  # To give a metric is to choose it, unless the change says otherwise.
        given = {"metric_chosen": given["metric"] is not None, **given}
    state = before
    for name, field in FIELDS.items():
        if field.kind.per_grouping and state.group_by != before.group_by:
            state = _with_default(study, state, name)
        context = Context(study, state, name)
        held = getattr(state, name)
        value = read(context, given[name]) if name in given else held
        value = field.kind.reconciled(context, value)
        if value is not held:
            state = replace(state, **{name: value})
    # A page sends every model's cutoff, and chose those that it moved.
    if "cutoffs_chosen" not in given:
        moved = [model for model in study.tallies if state.cutoffs[model] != before.cutoffs[model]]
        chosen = [model for model in study.tallies if model in (*state.cutoffs_chosen, *moved)]
        state = replace(state, cutoffs_chosen=tuple(chosen))
    # Count now, so that a cutoff which cannot be counted is refused with the rest of the change.
    for model in study.tallies:
        study.count_at(model, state.cutoffs_in_force(model))
    return state


def trait_value(study: Study, state: State, trait: str) -> Any:
    """What the user reads from a trait, such as `audit.reference`."""
    name = TRAITS[trait]
    return FIELDS[name].kind.to_user(Context(study, state, name), getattr(state, name))


def _with_default(study: Study, state: State, name: str) -> State:
    default = FIELDS[name].kind.default(Context(study, state, name))
    return replace(state, **{name: default})


def _for_each_model_it_suits(study: Study, cutoff: float, in_view: str) -> dict[str, float]:
    """One cutoff serves the model in view, and any other in whose range of scores it lies."""
    cutoffs = {}
    for model, tally in study.tallies.items():
        low, high = tally.scale.span
        if model == in_view or low <= cutoff < high:
            cutoffs[model] = cutoff
    return cutoffs
