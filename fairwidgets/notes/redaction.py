"""Take what is withheld out of states and notes."""

from collections.abc import Callable
from functools import cache

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import minimum_of, same_data
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import initial_state
from fairwidgets.notes.choices import without_withheld
from fairwidgets.notes.entries import figures_of, has_same_rule

_NO_FIGURES = "Figures withheld"


def presenter(study: Study) -> Callable[[Json], Json]:
    """A function that gives a stored note as an audit of `study` may show it."""
    is_same_data = cache(lambda fingerprint: same_data(study, fingerprint))

    def present(stored: Json) -> Json:
        note: Json = stored | {"state": portable.with_defaults(study, stored["state"])}
        if not (same_rule := has_same_rule(study, note)):
            note["inclusive"] = not study.inclusive
        if note["fingerprint"] == study.fingerprint:
            return note
        current = is_same_data(note["fingerprint"])
        if minimum_of(study):
            return _redacted(study, note, current and same_rule)
        return note | {"fingerprint": study.fingerprint} if current else note

    return present


def redacted_state(study: Study, state: Json) -> tuple[Json, list[str]]:
    """The state with only the names that `study` has, and which settings had to be replaced."""
    default = portable.encode(study, initial_state(study))
    if not set(state["group_by"]) <= set(default["group_by"]):
        return default, ["grouping"]
    shown = _shown_groups(study, state)
    groups = [group for group in state["groups"] or () if tuple(group) in shown] or None
    compared = [list(group) for group in shown if groups is None or list(group) in groups]
    reference = state["reference"] if state["reference"] in compared else compared[0]
    strata = {factor.name: factor.labels for factor in study.covariates}
    where = [
        [name, [label for label in labels if label in strata.get(name, ())]]
        for name, labels in state["where"]
    ]
    policy = {key: state["policy"][key] for key in _policy_fields(state["policy"], default)}
    if policy.get("by") is not None:
        policy["ranges"] = [
            row for row in policy["ranges"] if row[0] in strata.get(policy["by"], ())
        ]
    replaced = {
        "reference": reference != state["reference"],
        "filter": any(not labels for _, labels in where),
        "policy": policy.get("ranges") == [],
    }
    focus, selection = state["focus"], state["selection"]
    changes = {
        "group_cutoffs": [entry for entry in state["group_cutoffs"] if tuple(entry[1]) in shown],
        "groups": groups,
        "reference": reference,
        "focus": focus if focus in compared and focus != reference else None,
        "where": [entry for entry in where if entry[1]],
        "policy": default["policy"] if replaced["policy"] else policy,
        "selection": selection if selection and selection[0] in compared else None,
    }
    return {key: state[key] for key in default} | changes, [k for k in replaced if replaced[k]]


def _policy_fields(policy: Json, default: Json) -> list[str]:
    return ["kind", "name"] if policy["kind"] == "function" else list(default["policy"])


def _shown_groups(study: Study, state: Json) -> dict[tuple[str, ...], None]:
    """The labels of every group under the state's grouping, largest first."""
    grouping = study.grouping(tuple(state["group_by"]))
    return dict.fromkeys(tuple(grouping.labels(codes)) for codes in grouping.by_size)


def _redacted(study: Study, note: Json, current: bool) -> Json:
    """Built from known fields alone, since an unknown one could hold anything."""
    state, replaced = redacted_state(study, note["state"])
    shown, anchor = _shown_groups(study, state), note["anchor"]
    if anchor is not None:
        visible = anchor["group"] is None or tuple(anchor["group"]) in shown
        anchor = {key: anchor[key] for key in ("view", "group", "item")} if visible else None
    minimum = minimum_of(note["fingerprint"])
    was_withheld = minimum >= minimum_of(study)
    figures: Json = {"rule": _NO_FIGURES, "groups": []}
    if current and not replaced:
        figures = _recounted(study, state, note["figures"]) or figures
    elif was_withheld and not replaced:
        # Older data cannot be counted again, but these figures met the minimum when written.
        figures["groups"] = [
            {key: entry[key] for key in ("group", "counts", "delta", "withheld") if key in entry}
            for entry in note["figures"]["groups"]
            if tuple(entry["group"]) in shown
        ]
        if state["group_cutoffs"] == note["state"]["group_cutoffs"]:
            figures["rule"] = note["figures"]["rule"]
    earlier = f"earlier-{minimum}" if was_withheld else "earlier"
    kept: Json = {
        key: note[key] for key in ("id", "text", "author", "time", "inclusive") if key in note
    }
    if current and "choices" in note:
        kept["choices"] = without_withheld(study, note["choices"])
    return kept | {
        "state": state,
        "anchor": anchor,
        "figures": figures,
        "fingerprint": study.fingerprint if current else earlier,
    }


def _recounted(study: Study, state: Json, written: Json) -> Json | None:
    """Figures from the remaining counts. The written ones, less these, would give the rest away."""
    by_function = state["policy"]["kind"] == "function"
    if by_function:
        state = state | {"policy": portable.encode(study, initial_state(study))["policy"]}
    try:
        figures = figures_of(Comparison(study, portable.decode(study, state, {})))
    except InputError:
        return None
    if by_function:
        # The function may be gone. Its Δ stands where it was taken over exactly the same people.
        same_people = not state["where"] and len(state["group_by"]) == len(study.groups)
        deltas = {tuple(entry["group"]): entry["delta"] for entry in written["groups"]}
        for entry in figures["groups"]:
            entry["delta"] = (same_people and deltas.get(tuple(entry["group"]))) or [None, None]
    return figures
