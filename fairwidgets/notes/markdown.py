"""Notes as Markdown, in which nothing that a user wrote is read as markup.

The page writes the same, character for character, so the patterns suit both languages.
"""

import math
import re

from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.counts.names import quoted
from fairwidgets.core.counts.study import Study
from fairwidgets.core.schema import Json
from fairwidgets.notes.entries import has_same_rule, means_kept
from fairwidgets.notes.note import Note
from fairwidgets.text import numbers, sentences, setting

HEADINGS = ("tp", "fp", "fn", "tn", "Δ, outcome 0", "Δ, outcome 1")
HEADING_OF_UNKNOWN = "outcome not known"
HEADINGS_WITHOUT_OUTCOME = ("n", "flagged")
HEADINGS_WITHOUT_DECISION = ("n",)
MEAN = "mean {name}"
PINNED = "Pinned to {place}."
DATA_CHANGED = "The data has changed since this note was written."
RULE_CHANGED = "Since this note was written, a score right at the cutoff has changed sides."

# What a backslash escapes: marks that act anywhere, those that begin a list or a quote, and the dot
# that would make a link of "www.".
MARKUP = r"[\\`*_\[\]{}|#!]|^[-+>]|(?<=www)\."
# The "1." or "1)" that would begin a numbered list.
NUMBERED = r"^([0-9]+)([.)])(?= |$)"
# What is written as an HTML entity, since not every dialect lets a backslash escape it.
ENTITIES = r"[&<~$@]|^[=:]|:(?=//)"
# Python and JavaScript disagree on what is a space or a line's end, so both kinds are listed.
SPACES = r"[\s\x1c-\x1f\x85\ufeff]+"
LINE_END = r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"


def to_markdown(study: Study, entries: list[Json]) -> str:
    blocks = ["# Notes"]
    for position, entry in enumerate(entries, start=1):
        blocks += [f"## Note {position}", *_blocks_of_note(study, entry)]
    return "\n\n".join(blocks) + "\n"


def _blocks_of_note(study: Study, entry: Json) -> list[str]:
    note = Note(entry, study)
    time = f"{note.time:%Y-%m-%d %H:%M} UTC"
    byline = f"{note.author}, {time}" if note.author else time
    stated = setting.stated(study, note.rule, entry["state"], shows_delta=True)
    blocks = [
        _paragraphs(note.text),
        _inline(byline),
        _inline(sentences.joined(stated, _pinned(study, entry))),
    ]
    if note.data_changed:
        blocks.append(f"**{DATA_CHANGED if has_same_rule(study, entry) else RULE_CHANGED}**")
    if entry["figures"]["groups"]:
        blocks.append(_table(study, entry))
    return blocks


def _pinned(study: Study, entry: Json) -> str:
    anchor = entry["anchor"]
    if not anchor:
        return ""
    group = study.group_named(entry["state"]["group_by"], anchor["group"] or ())
    parts = [anchor["view"], quoted(group), anchor["item"]]
    return PINNED.format(place=", ".join(filter(None, parts)))


def _table(study: Study, entry: Json) -> str:
    has_outcome, amounts = study.outcome is not None, entry["figures"].get("amounts", ())
    of_counts: tuple[str, ...] = HEADINGS if has_outcome else HEADINGS_WITHOUT_OUTCOME
    if has_outcome and any("unknown" in group for group in entry["figures"]["groups"]):
        of_counts = (*HEADINGS, HEADING_OF_UNKNOWN)
    if not study.has_decision:
        of_counts = HEADINGS_WITHOUT_DECISION
    headings = [*of_counts, *(_inline(MEAN.format(name=amount["name"])) for amount in amounts)]
    rows = [
        ["group", *headings],
        ["---", *["---:"] * len(headings)],  # Figures are aligned to the right.
    ]
    for group in entry["figures"]["groups"]:
        name = study.group_named(entry["state"]["group_by"], group["group"])
        means = means_kept(entry["figures"], group)
        of_amounts = [numbers.fixed(each["decimals"])(means[each["name"]]) for each in amounts]
        rows.append([_inline(name), *_figures(group, has_outcome)[: len(of_counts)], *of_amounts])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _figures(group: Json, has_outcome: bool) -> list[str]:
    tp, fp, fn, tn = group["counts"]
    counts = [tp, fp, fn, tn] if has_outcome else [tp + fp + fn + tn, tp + fp]
    row = [NOT_SHOWN if group.get("withheld") else _count(count) for count in counts]
    if has_outcome:
        row += [numbers.thousandths(math.nan if gap is None else gap) for gap in group["delta"]]
        row.append(NOT_SHOWN if group.get("withheld") else _count(sum(group.get("unknown", ()))))
    return row


def _count(count: float) -> str:
    """A number of people, or a sum of weights, which need not be whole."""
    return numbers.count(count) if count % 1 == 0 else numbers.thousandths(count)


def _inline(text: str) -> str:
    """The text on one line, with all that Markdown would act on escaped."""
    line = re.sub(SPACES, " ", text).strip(" ")
    line = re.sub(MARKUP, r"\\\g<0>", line)
    line = re.sub(NUMBERED, r"\1\\\2", line)
    return re.sub(ENTITIES, lambda found: f"&#{ord(found[0])};", line)


def _paragraphs(text: str) -> str:
    """The text escaped, with its paragraphs and line breaks kept."""
    lines = [_inline(line) for line in re.split(LINE_END, text)]
    paragraphs = re.split("\n\n+", "\n".join(lines).strip("\n"))
    # Markdown keeps a line break only after two spaces.
    return "\n\n".join(paragraph.replace("\n", "  \n") for paragraph in paragraphs)
