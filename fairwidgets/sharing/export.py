"""Prepare an audit to leave Python."""

import re
from contextlib import suppress
from pathlib import Path

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import withheld_labels, withhold
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.policies import ScoreFunction, pooled_function
from fairwidgets.notes.redaction import redacted_state
from fairwidgets.storage import disk


def shareable(coordinator: Coordinator, least: int | None) -> Coordinator:
    """The audit with nothing in its counts, state or notes that tells of the withheld."""
    if least is None:
        return coordinator
    whole = coordinator.study
    notes = [
        _with_its_own_function(coordinator, note) for note in coordinator.notes.readable_entries()
    ]
    study, moved = withhold(whole, least)
    functions = {
        name: pooled_function(policy, whole, moved)
        for name, policy in functions_in_use(coordinator, notes).items()
    }
    state, replaced = redacted_state(study, portable.encode(whole, coordinator.state))
    if replaced:
        warn(
            f"min_group_size={least} withholds what the {' and the '.join(replaced)} named, so "
            "the shared audit opens with the default there. Choose larger groups or strata."
        )
    rows = coordinator.rows and coordinator.rows.regrouped(moved)
    return Coordinator(study, portable.decode(study, state, functions), rows, functions, notes)


def _with_its_own_function(coordinator: Coordinator, note: Json) -> Json:
    """The note, with its function renamed if the audit now has another of the same name.

    The two can be told apart only by the note's Δ, which withholding may remove. Without the new
    name, restoring the note would then apply the wrong function.
    """
    with suppress(InputError):
        if coordinator.has_another_function(note):
            policy = {"kind": "function", "name": f"{note['state']['policy']['name']} (earlier)"}
            return note | {"state": note["state"] | {"policy": policy}}
    return note


def functions_in_use(coordinator: Coordinator, notes: list[Json]) -> dict[str, ScoreFunction]:
    """The function policies of the state and the notes, with results for each model they meet."""
    functions = dict(coordinator.functions)
    in_force = coordinator.state.policy
    used = [in_force.name] if isinstance(in_force, ScoreFunction) else []
    for note in notes:
        state = note["state"]
        if state["policy"]["kind"] == "function" and state["policy"]["name"] in functions:
            used.append(state["policy"]["name"])
            with suppress(InputError):  # Such a note says what it lacks when it is restored.
                # Decoding applies the function to the note's model, if it has not been already.
                policy = portable.decode(coordinator.study, state, functions).policy
                assert isinstance(policy, ScoreFunction)
                functions[policy.name] = policy
    return {name: functions[name] for name in used}


def for_readers(coordinator: Coordinator, least: int | None) -> Coordinator:
    """As `shareable`, with a warning if a note's own text names what is withheld."""
    shared = shareable(coordinator, least)
    _warn_of_mentions(shared.study, shared.notes.readable_entries())
    return shared


def destination(coordinator: Coordinator, given: object) -> Path:
    """The path for an export, which must not overwrite the audit's notes."""
    path = disk.as_path(given)
    if path == coordinator.notes.path:
        raise InputError(f"{path} is this audit's notes file. Choose another path.")
    return path


def _warn_of_mentions(study: Study, notes: list[Json]) -> None:
    text = "\n".join(note["text"] for note in notes)
    named = [label for label in sorted(withheld_labels(study)) if _mentions(text, label)]
    if named:
        warn(f"A note's text names {listing(named)}, which is withheld. Text is shared as written.")


def _mentions(text: str, label: str) -> bool:
    """Whether the label stands in the text as whole words."""
    has_two_letters_in_a_row = re.search(r"[^\W\d]{2}", label)
    if not has_two_letters_in_a_row:  # A number or an initial would match almost any text.
        return False
    return bool(re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text))
