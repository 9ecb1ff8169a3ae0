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
from fairwidgets.core.state.fields import FIELDS, State
from fairwidgets.core.state.kinds import Context
from fairwidgets.core.state.policies import ScoreFunction

Functions = Mapping[str, ScoreFunction]

_SHAPES = {name: field.kind.shape for name, field in FIELDS.items()}
STATE = schema.named("State", schema.record(_SHAPES))
PATCH = schema.named("Patch", schema.record({}, optional=_SHAPES))
# A field that a file lacks gets its default. Cutoffs must be there: no default is the one meant.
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
        kind, held = FIELDS[context.name].kind, getattr(context.state, context.name)
        # Two values can share a portable form. The one that the user gave must then stay.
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
    usual = initial_state(study)
    with suppress(InputError):  # It was written on other data, and says so when it is restored.
        grouping: Json = {name: stored[name] for name in ("group_by", "groups") if name in stored}
        usual = decode(study, grouping, {})
    return encode(study, usual) | stored
