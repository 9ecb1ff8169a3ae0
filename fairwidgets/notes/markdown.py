"""Notes as Markdown, in which nothing that a user wrote is read as markup.

The page writes the same, character for character, so the patterns suit both languages.
"""

import math
import re

from fairwidgets.core.counts.factor import NOT_SHOWN, label_of
from fairwidgets.core.counts.study import Study
from fairwidgets.core.schema import Json
from fairwidgets.notes.entries import has_same_rule
from fairwidgets.notes.note import Note
from fairwidgets.text import numbers, sentences, setting

HEADINGS = ("tp", "fp", "fn", "tn", "Δ, outcome 0", "Δ, outcome 1")
HEADINGS_WITHOUT_OUTCOME = ("n", "flagged")
PINNED = "Pinned to {place}."
DATA_CHANGED = "The data has changed since this note was written."
RULE_CHANGED = "Since this note was written, a score right at the cutoff has changed sides."

# Marks that act anywhere; those that begin a list or a quote; the dot of a bare link.
MARKUP = r"[\\`*_\[\]{}|#!]|^[-+>]|(?<=www)\."
NUMBERED = r"^([0-9]+)([.)])(?= |$)"
# Not every dialect lets a backslash escape these.
ENTITIES = r"[&<~$@]|^[=:]|:(?=//)"
SPACES = r"[\s\x1c-\x1f\x85\ufeff]+"
LINE_END = r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"


def to_markdown(study: Study, entries: list[Json]) -> str:
    blocks, has_outcome = ["# Notes"], study.outcome is not None
    for position, entry in enumerate(entries, start=1):
        note = Note(entry, study)
        byline = filter(None, [note.author, f"{note.time:%Y-%m-%d %H:%M} UTC"])
        stated = setting.stated(note.rule, entry["state"], has_outcome)
        blocks += [
            f"## Note {position}",
            _paragraphs(note.text),
            _inline(", ".join(byline)),
            _inline(sentences.joined(stated, _pinned(entry["anchor"]))),
        ]
        if note.data_changed:
            blocks.append(f"**{DATA_CHANGED if has_same_rule(study, entry) else RULE_CHANGED}**")
        if groups := entry["figures"]["groups"]:
            blocks.append(_table(groups, has_outcome))
    return "\n\n".join(blocks) + "\n"


def _pinned(anchor: Json | None) -> str:
    if not anchor:
        return ""
    parts = [anchor["view"], label_of(anchor["group"] or ()), anchor["item"]]
    return PINNED.format(place=", ".join(filter(None, parts)))


def _table(groups: list[Json], has_outcome: bool) -> str:
    headings = HEADINGS if has_outcome else HEADINGS_WITHOUT_OUTCOME
    rows = [["group", *headings], ["---", *["---:"] * len(headings)]]
    for group in groups:
        tp, fp, fn, tn = group["counts"]
        counts = [tp, fp, fn, tn] if has_outcome else [tp + fp + fn + tn, tp + fp]
        deltas = [math.nan if delta is None else delta for delta in group["delta"]] * has_outcome
        figures = [(numbers.thousandths if n % 1 else numbers.count)(n) for n in counts]
        if group.get("withheld"):
            figures = [NOT_SHOWN] * len(counts)
        name = _inline(label_of(group["group"]))
        rows.append([name, *figures, *map(numbers.thousandths, deltas)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _inline(text: str) -> str:
    escaped = re.sub(MARKUP, r"\\\g<0>", re.sub(SPACES, " ", text).strip(" "))
    escaped = re.sub(NUMBERED, r"\1\\\2", escaped)
    return re.sub(ENTITIES, lambda found: f"&#{ord(found[0])};", escaped)


def _paragraphs(text: str) -> str:
    lines = "\n".join(map(_inline, re.split(LINE_END, text))).strip("\n")
    return "\n\n".join(part.replace("\n", "  \n") for part in re.split("\n\n+", lines))
