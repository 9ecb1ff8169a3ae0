"""Take what `min_group_size` withholds out of states and notes."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import minimum_of, same_data
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.findings.shown import UNCHOSEN
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import initial_state
from fairwidgets.core.state.context import Remaining
from fairwidgets.core.state.fields import FIELDS
from fairwidgets.core.state.kinds import Kept
from fairwidgets.notes.choices import without_withheld
from fairwidgets.notes.entries import (
    figures_of,
    filters_on_absent_pool,
    fingerprint_of,
    has_same_rule,
)

# Stands in place of a note's rule, whose words could name a withheld group's own cutoff.
_NO_FIGURES = "Figures withheld"


class RedactedState(NamedTuple):
    state: Json
    # The settings that had to be replaced, as a warning calls them.
    replaced: list[str]


def redacted_state(study: Study, state: Json) -> RedactedState:
    """A portable state with only the names that `study` has.

    Each field's kind says what may stay. A field that is not in the table is dropped.
    """
    remaining = Remaining(study)
    replaced = []
    for name, field in FIELDS.items():
        kept = field.kind.redacted(remaining, state[name])
        if kept is None and name == "group_by":
            # The state is about a column that this study lacks, so none of it applies here.
            return RedactedState(_default_state(study), replaced=[field.kind.title])
        if kept is None:
            default = portable.with_defaults(study, remaining.state)[name]
            kept = Kept(default, is_replaced=state[name] != default)
        remaining.state[name] = kept.portable
        if kept.is_replaced:
            replaced.append(field.kind.title or name)
    return RedactedState(remaining.state, replaced)


def presenter(study: Study) -> Callable[[Json], Json]:
    """A function that gives a stored note as an audit of `study` may show it.

    The note gains any state field that it lacks, and loses whatever the study withholds.
    """

    @cache  # Each answer may take a withholding, and most notes share a fingerprint.
    def is_same_data(fingerprint: str) -> bool:
        return same_data(study, fingerprint)

    def present(stored: Json) -> Json:
        note: Json = stored | {"state": portable.with_defaults(study, stored["state"])}
        same_rule = has_same_rule(study, note)
        if not same_rule:
            # An older note says this only in the words of its rule, which redaction may remove.
            note["inclusive"] = not study.inclusive
        if fingerprint_of(note) == study.full_fingerprint:
            return note
        on_same_data = is_same_data(fingerprint_of(note))
        if minimum_of(study):
            return _redacted_note(study, note, is_current=on_same_data and same_rule)
        # The figures of a note on a copy with small groups withheld hold here too, unless they
        # count that copy's pool.
        is_from_copy = on_same_data and minimum_of(note["fingerprint"])
        if is_from_copy and not filters_on_absent_pool(study, note):
            return note | study.fingerprints
        return note

    return present


def _redacted_note(study: Study, note: Json, is_current: bool) -> Json:
    """Built from known fields alone, since an unknown one could hold anything.

    `is_current` says that the note was written on this study's data and under its rule.
    """
    state, replaced = redacted_state(study, note["state"])
    remaining = Remaining(study, state)
    minimum_then = minimum_of(note["fingerprint"])
    met_the_minimum = minimum_then >= minimum_of(study)

    figures = None
    if not replaced:  # Otherwise the state is no longer the one that the note speaks of.
        if is_current:
            figures = _recounted_figures(study, state, note["figures"])
        elif met_the_minimum:
            figures = _written_figures(remaining, note)

    if is_current:
        fingerprints = study.fingerprints
    elif met_the_minimum:
        fingerprints = {"fingerprint": f"earlier-{minimum_then}"}
    else:
        # Guesses at withheld counts could be tried against the hash.
        fingerprints = {"fingerprint": "earlier"}

    redacted = _only(note, "id", "text", "author", "time", "inclusive")
    if "unchosen" in note:
        redacted["unchosen"] = [name for name in note["unchosen"] if name in UNCHOSEN]
    if is_current and "choices" in note:
        redacted["choices"] = without_withheld(study, note["choices"])
    return redacted | {
        "state": state,
        "anchor": _redacted_anchor(remaining, note["anchor"]),
        "figures": figures or {"rule": _NO_FIGURES, "groups": []},
        **fingerprints,
    }


def _redacted_anchor(remaining: Remaining, anchor: Json | None) -> Json | None:
    if anchor is None:
        return None
    if anchor["group"] is not None and not remaining.has_group(anchor["group"]):
        return None
    return _only(anchor, "view", "group", "item")


def _written_figures(remaining: Remaining, note: Json) -> Json:
    """For a note on older data, which cannot be counted again but met the minimum at the time."""
    groups = [
        _only(entry, "group", "counts", "unknown", "delta", "withheld", "means")
        for entry in note["figures"]["groups"]
        if remaining.has_group(entry["group"])
    ]
    # The rule names each group that has its own cutoff, so it stays only if they all do.
    has_every_cutoff = remaining.state["group_cutoffs"] == note["state"]["group_cutoffs"]
    rule = note["figures"]["rule"] if has_every_cutoff else _NO_FIGURES
    return {"rule": rule, "groups": groups} | _only(note["figures"], "amounts")


def _recounted_figures(study: Study, state: Json, written: Json) -> Json | None:
    """The note's figures, counted again from what remains. None if that cannot be done.

    The written figures may include withheld people. A reader could subtract the remaining counts
    from them, and so learn the withheld ones.
    """
    has_function = state["policy"]["kind"] == "function"
    if has_function:  # The function may be gone, and the counts do not depend on it.
        state = state | {"policy": _default_state(study)["policy"]}
    try:
        figures = figures_of(Comparison(study, portable.decode(study, state, functions={})))
    except InputError:
        return None
    if has_function:
        # The written Δ may stay only if withholding took nobody out of a remaining group. It can
        # take people out under a filter, and where groups are formed by only some of the columns.
        same_people = not state["where"] and len(state["group_by"]) == len(study.groups)
        reusable = written["groups"] if same_people else []
        deltas = {tuple(entry["group"]): entry["delta"] for entry in reusable}
        for entry in figures["groups"]:
            entry["delta"] = deltas.get(tuple(entry["group"]), [None, None])
    return figures


def _default_state(study: Study) -> Json:
    return portable.encode(study, initial_state(study))


def _only(record: Json, *keys: str) -> Json:
    return {key: record[key] for key in keys if key in record}
