"""Notes as Markdown, in which nothing that a user wrote is read as markup."""

import math
import re
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.schema import Json
from fairwidgets.notes.note import Note

_HEADINGS = {"delta_0": "Δ, outcome 0", "delta_1": "Δ, outcome 1"}
# Marks that act anywhere; those that begin a list or a quote; the dot of a bare link.
_MARKUP = re.compile(r"[\\`*_\[\]{}|#!]|^[-+>]|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
# Not every dialect lets a backslash escape these.
_ENTITIES = re.compile(r"[&<~$@]|^[=:]|:(?=//)")


def to_markdown(study: Study, entries: list[Json]) -> str:
    blocks = ["# Notes"]
    for position, entry in enumerate(entries, start=1):
        note = Note(entry, study)
        byline = filter(None, [note.author, f"{note.time:%Y-%m-%d %H:%M} UTC"])
        blocks += [f"## Note {position}", _paragraphs(note.text), _inline(", ".join(byline))]
        blocks.append(_inline(" ".join([f"{note.rule}.", *_context(entry)])))
        if note.data_changed:
            blocks.append("**The data has changed since this note was written.**")
        if len(figures := note.figures):
            head = ["group", *(_HEADINGS.get(name, name) for name in figures.columns)]
            rows = [head, ["---", *["---:"] * figures.shape[1]]]
            groups = entry["figures"]["groups"]
            for group, values in zip(groups, figures.itertuples(index=False), strict=True):
                rows.append([_inline(" · ".join(group["group"])), *map(_figure, values)])
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(blocks) + "\n"


def _context(entry: Json) -> list[str]:
    state, anchor = entry["state"], entry["anchor"]
    sentences = [f"Only where {name} is {' or '.join(kept)}." for name, kept in state["where"]]
    sentences.append(f"Reference: {' · '.join(state['reference'])}.")
    sentences.append(f"Policy: {_policy(state['policy'])}.")
    if anchor:
        parts = [anchor["view"], " · ".join(anchor["group"] or ()), anchor["item"]]
        sentences.append(f"Pinned to {', '.join(filter(None, parts))}.")
    return sentences


def _policy(policy: Json) -> str:
    if policy["kind"] == "function":
        return f"the function {policy['name']}"
    ranges = "; ".join(
        f"{low:g} to {high:g} {policy['unit']}".strip()
        + (f" where {policy['by']} is {label}" if policy["by"] else "")
        for label, low, high in policy["ranges"]
    )
    return f"{'MinMax' if policy['kind'] == 'minmax' else 'Interpolation'}, {ranges}"


def _figure(value: Any) -> str:
    if isinstance(value, float):
        return "–" if math.isnan(value) else f"{value:,.3f}"
    return f"{value:,}"


def _inline(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    escaped = _NUMBERED.sub(r"\1\\\2", escaped)
    return _ENTITIES.sub(lambda found: f"&#{ord(found[0])};", escaped)


def _paragraphs(text: str) -> str:
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return "\n\n".join("  \n".join(map(_inline, part.splitlines())) for part in paragraphs)
