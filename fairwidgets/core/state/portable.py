"""A state as plain JSON, with groups named by their labels.

Pages, notes and saved audits all use this one form; docs/formats.md describes it.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fairwidgets.core import schema
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json
from fairwidgets.core.state.changes import initial_state, with_fields
from fairwidgets.core.state.context import Context
from fairwidgets.core.state.fields import FIELDS, State
from fairwidgets.core.state.policies import ScoreFunction

Functions = Mapping[str, ScoreFunction]

_SHAPES = {name: field.kind.shape for name, field in FIELDS.items()}
STATE = schema.named("State", schema.record(_SHAPES))
# A change, as a page sends it: only the fields that differ.
PATCH = schema.named("Patch", schema.record({}, optional=_SHAPES))
# A field that a file lacks gets its default. Only the cutoffs must be there: under a default
# cutoff, a note would stand beside figures that its author never saw.
STORED_STATE = schema.record({"cutoffs": _SHAPES["cutoffs"]}, optional=_SHAPES)


def encode(study: Study, state: State) -> Json:
    return {
        name: field.kind.to_portable(Context(study, state, name), getattr(state, name))
        for name, field in FIELDS.items()
    }


def decode(study: Study, portable: Mapping[str, Any], functions: Functions) -> State:
    """Rebuild a state, with every check that an assignment gets."""
    return with_patch(study, initial_state(study), portable, functions)


def with_patch(study: Study, state: State, patch: Mapping[str, Any], functions: Functions) -> State:
    """A state with some of its fields given in portable form."""

    def read(context: Context, portable: Any) -> Any:
        kind = FIELDS[context.name].kind
        held = getattr(context.state, context.name)
        # The portable form can say less than the value: a function is only a name there. So if
        # the patch repeats what the state holds, keep the value as the user gave it.
        if kind.to_portable(context, held) == portable:
            return held
        return kind.from_portable(context._replace(functions=functions), portable)

    try:
        return with_fields(study, state, patch, read)
    except InputError:
        raise
    except (AttributeError, KeyError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"The stored state is damaged ({error!r}).") from error


def with_defaults(study: Study, stored: Json) -> Json:
    """A stored state, with the default for each field that it lacks."""
    if stored.keys() >= FIELDS.keys():
        return stored
    # Some defaults depend on the groups, as the reference does, so take them under the stored ones.
    grouping: Json = {name: stored[name] for name in ("group_by", "groups") if name in stored}
    try:
        defaults = decode(study, grouping, functions={})
    except InputError:  # It was written on other data, and will say so when it is restored.
        defaults = initial_state(study)
    return encode(study, defaults) | with_earlier_choices(study, stored)


def with_earlier_choices(study: Study, stored: Json) -> Json:
    """A stored state. One from before views followed the findings gets what its author saw.

    That was the stored metric, and with no focus the largest group. Nor does it say whether
    its cutoffs were given, so nothing is said against them.
    """
    if "cutoffs_chosen" not in stored:
        stored = stored | {"cutoffs_chosen": list(study.tallies)}
    if "metric_chosen" in stored:
        return stored
    pinned = stored | {"metric_chosen": True}
    if stored.get("focus") is None:
        compared: Json = {
            name: stored[name] for name in ("group_by", "groups", "reference") if name in stored
        }
        with suppress(InputError):  # It was written on other data.
            state = decode(study, compared, functions={})
            largest = state.focused(study)
            if largest != state.reference:
                pinned["focus"] = study.grouping(state.group_by).labels(largest)
    return pinned
