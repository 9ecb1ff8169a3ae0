"""What a note records besides its text: the state, the figures and the place it points at."""

import json
import math
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.formula import CELLS
from fairwidgets.core.results.gaps.impact import deltas
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.tables import count_column
from fairwidgets.text import sentences


def new_note(
    comparison: Comparison, text: str, author: str | None, anchor: Json | None, choices: Json
) -> Json:
    if author is not None and not isinstance(author, str):
        raise InputError(f"author must be text, not {author!r}.")
    return {
        "id": uuid.uuid4().hex,
        "text": checked_text(text),
        "author": author,
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "state": portable.encode(comparison.study, comparison.state),
        "anchor": anchor,
        "figures": figures_of(comparison),
        "fingerprint": comparison.study.fingerprint,
        "inclusive": comparison.study.inclusive,
        "choices": json.loads(json.dumps(choices)),
    }


def has_same_rule(study: Study, note: Json) -> bool:
    """Whether a score at the cutoff is treated as it was when the note was written."""
    stated = note.get("inclusive")
    if stated is None:  # An older note says so only in the words of its rule.
        other_sign = ">" if study.inclusive else "≥"
        return f"when {note['state'].get('model')} {other_sign} " not in note["figures"]["rule"]
    return study.decided or bool(stated == study.inclusive)


def is_current(study: Study, note: Json) -> bool:
    """Whether the note's state still gives the figures that it was written on."""
    return note["fingerprint"] == study.fingerprint and has_same_rule(study, note)


def state_to_restore(note: Json) -> Json:
    """The note's state, open at the view that it is pinned to."""
    state: Json = note["state"]
    return state | {"tab": note["anchor"]["view"]} if note["anchor"] else state


def checked_text(text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"A note needs some text, not {text!r}.")
    return text


def figures_of(comparison: Comparison) -> Json:
    counts = count_column(comparison.counts.weight.as_array(), comparison.study.weighted).T.tolist()
    gaps = (
        np.full((len(counts), 2), np.nan)
        if comparison.study.outcome is None
        else deltas(comparison)
    )
    groups: list[Json] = [
        {
            "group": comparison.grouping.labels(codes),
            "counts": cells,
            "delta": [delta if math.isfinite(delta) else None for delta in by_outcome],
        }
        for codes, cells, by_outcome in zip(comparison.groups, counts, gaps.tolist(), strict=True)
    ]
    for position, group in enumerate(groups):
        if comparison.is_withheld(position):
            group["withheld"] = True
    return {"rule": sentences.rule(comparison), "groups": groups}


def anchor_of(
    comparison: Comparison, views: Sequence[str], view: Any, group: Any, cell: Any, metric: Any
) -> Json | None:
    """The place that a note points at. `views` are those that can show a marker."""
    if all(part is None for part in (view, group, cell, metric)):
        return None
    item = labels = None
    if cell is not None:
        if metric is not None:
            raise InputError("A note points at one thing. Give cell= or metric=, not both.")
        if group is None:
            raise InputError("Say whose cell the note points at, with group=.")
        item = one_of("cell", cell, CELLS)
        comparison.study.need_outcome(f"The cell {cell!r}")
    elif metric is not None:
        item = comparison.study.metric(metric).name
    if group is not None:
        if (codes := comparison.grouping.find(group)) not in comparison.groups:
            raise InputError(f"{group!r} is not among the groups compared. Add it to groups first.")
        labels = comparison.grouping.labels(codes)
    if view is None:
        view = "ConfusionTables" if metric is None else "Disparities"
    return {
        "view": one_of("view to pin a note to named", name_of_view(view), views),
        "group": labels,
        "item": item,
    }


def name_of_view(view: object) -> str:
    """From a view, its class or its name."""
    declared = getattr(view, "_declared_as", type(view).__name__)
    return view if isinstance(view, str) else str(declared)


def same_deltas(written: Json, now: Json) -> bool:
    """Whether two sets of figures, taken at one state, agree on every Δ that both have."""
    present = {tuple(entry["group"]): entry["delta"] for entry in now["groups"]}
    return all(
        old is None or new is None or math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9)
        for entry in written["groups"]
        for old, new in zip(entry["delta"], present.get(tuple(entry["group"]), ()), strict=False)
    )
