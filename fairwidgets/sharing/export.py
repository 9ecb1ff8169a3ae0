"""Prepare an audit to leave Python."""

import re
from contextlib import suppress
from pathlib import Path

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.counts.remaining_scale import with_remaining_scales
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import withheld_labels, withhold
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.policies import ScoreFunction, pooled_function, with_remaining_range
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
    if (moved < 0).any():
        states = [state, *(redacted_state(study, note["state"]).state for note in notes)]
        cutoffs = {model: cutoffs_in(states, model) for model in study.tallies}
        study = with_remaining_scales(study, cutoffs)
        functions = {name: with_remaining_range(each, study) for name, each in functions.items()}
        _warn_of_new_spans(whole, study, states)
    if replaced:
        warn(
            f"min_group_size={least} withholds what the {' and the '.join(replaced)} named, so "
            "the shared audit opens with the default there. Choose larger groups or strata."
        )
    rows = coordinator.rows and coordinator.rows.regrouped(moved)
    return Coordinator(study, portable.decode(study, state, functions), rows, functions, notes)


def cutoffs_in(states: list[Json], model: str) -> list[float]:
    """Every cutoff that these portable states have for a model."""
    cutoffs = []
    for state in states:
        cutoffs += [float(cutoff) for name, cutoff in state["cutoffs"] if name == model]
        cutoffs += [float(cutoff) for name, _, cutoff in state["group_cutoffs"] if name == model]
    return cutoffs


def _warn_of_new_spans(whole: Study, shared: Study, states: list[Json]) -> None:
    """An interpolating policy with no scale of its own stretches over the range of the scores."""
    for model, tally in shared.tallies.items():
        policies = [state["policy"] for state in states if state["model"] == model]
        follows_range = any(
            policy["kind"] == "interpolation" and not policy["scale"] for policy in policies
        )
        before, after = whole.tallies[model].scale.span, tally.scale.span
        if follows_range and before != after:
            warn(
                f"In the shared audit {model!r} runs from {after[0]:g} to {after[1]:g}, and not "
                f"from {before[0]:g} to {before[1]:g}, so Δ under fw.Interpolation differs from "
                "yours. To keep it, give the policy the instrument's own scale=(lowest, highest)."
            )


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
