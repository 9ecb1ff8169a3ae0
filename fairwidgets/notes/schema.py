"""The shape of a note, in a file and on the way to a page."""

from collections import Counter
from datetime import datetime
from typing import Any

from fairwidgets.core import schema
from fairwidgets.core.schema import NUMBER, TEXT, Json, many, named, nullable, record, row
from fairwidgets.core.state.group_kinds import LABELS
from fairwidgets.core.state.portable import STATE, STORED_STATE
from fairwidgets.text.numbers import MOST_DECIMALS

_ANCHOR = record({"view": TEXT, "group": nullable(LABELS), "item": nullable(TEXT)})
_GROUP_FIGURES = record(
    {
        "group": LABELS,
        "counts": row(NUMBER, NUMBER, NUMBER, NUMBER),
        "delta": row(nullable(NUMBER), nullable(NUMBER)),
    },
    optional={
        "withheld": schema.FLAG,
        # Those with no known outcome: flagged, and not.
        "unknown": row(NUMBER, NUMBER),
        # One for each of the figures' `amounts`.
        "means": many(nullable(NUMBER)),
    },
)
_DECIMALS = {"type": "integer", "minimum": 0, "maximum": MOST_DECIMALS}
_FIGURES = record(
    {"rule": TEXT, "groups": many(_GROUP_FIGURES)},
    optional={"amounts": many(record({"name": TEXT, "decimals": _DECIMALS}))},
)
_FIELDS = {
    "id": TEXT | {"minLength": 1},
    "text": TEXT,
    "author": nullable(TEXT),
    "time": TEXT,
    "anchor": nullable(named("Anchor", _ANCHOR)),
    "figures": _FIGURES,
    "fingerprint": TEXT,
}
CHOICES = named("Choices", schema.OBJECT)
# Older files lack these. The last is only for data with unknown outcomes.
_NEWER_FIELDS = {
    "choices": CHOICES,
    "inclusive": schema.FLAG,
    "unchosen": many(TEXT),
    "full_fingerprint": TEXT,
}
NOTE = named("Note", record(_FIELDS | {"state": STATE}, _NEWER_FIELDS))
# In a file the state may lack fields. They are filled in before a page gets the note.
_STORED_NOTE = record(_FIELDS | {"state": STORED_STATE}, _NEWER_FIELDS)
_INDEX = {"type": "integer"}
NOTE_CHANGE = named(
    "NoteChange",
    schema.either(
        record({"op": schema.among("add"), "note": NOTE}, optional={"index": _INDEX}),
        record({"op": schema.among("edit"), "id": TEXT, "text": TEXT}),
        record({"op": schema.among("delete"), "id": TEXT}),
        record({"op": schema.among("move"), "id": TEXT, "index": _INDEX}),
    ),
)


def check_notes(notes: Any, known: list[Json] | None = None) -> None:
    """Raise a ValueError at the first fault. Checking is slow, so those `known` are skipped."""
    if not isinstance(notes, list):
        raise ValueError("'notes' must be a list")
    sound = {note["id"]: note for note in known or ()}
    for position, note in enumerate(notes, start=1):
        if isinstance(note, dict) and sound.get(str(note.get("id"))) == note:
            continue
        try:
            schema.check(note, _STORED_NOTE)
            datetime.fromisoformat(note["time"])
        except ValueError as error:
            raise ValueError(f"note {position}, {error}") from None
    for name, uses in Counter(note["id"] for note in notes).items():
        if uses > 1:
            raise ValueError(f"{uses} notes have the id {name!r}")
