"""The shape of notes and saved audits, as JSON Schema. Fields that are not named are allowed."""

from collections import Counter
from datetime import datetime
from typing import Any

from fairwidgets.core.state.portable import Json

TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
COUNT = {"type": "integer", "minimum": 0}


def record(**fields: Json) -> Json:
    return {"type": "object", "properties": fields, "required": list(fields)}


def many(item: Json, least: int = 0) -> Json:
    return {"type": "array", "items": item, "minItems": least}


def row(*items: Json) -> Json:
    return {"type": "array", "prefixItems": list(items), "minItems": len(items), "items": False}


def optional(schema: Json) -> Json:
    return schema | {"type": [schema["type"], "null"]}


_GROUP = many(TEXT, 1)
_RANGE_POLICY = record(
    kind={"enum": ["minmax", "interpolation"]},
    by=optional(TEXT),
    ranges=many(row(TEXT, NUMBER, NUMBER)),
    unit=TEXT,
    scale=optional(row(NUMBER, NUMBER)),
)
STATE = record(
    model=TEXT,
    cutoffs=many(row(TEXT, NUMBER)),
    group_cutoffs=many(row(TEXT, _GROUP, NUMBER)),
    group_by=many(TEXT, 1),
    groups=optional(many(_GROUP)),
    reference=_GROUP,
    focus=optional(_GROUP),
    where=many(row(TEXT, many(TEXT))),
    metric=TEXT,
    policy={"if": record(kind={"const": "function"}), "then": record(name=TEXT)}
    | {"else": _RANGE_POLICY},
    tolerance=NUMBER,
    confidence=NUMBER,
    tab=TEXT,
    selection=optional(row(_GROUP, TEXT)),
)
_FIGURES = record(group=_GROUP, counts=row(*[NUMBER] * 4), delta=row(*[optional(NUMBER)] * 2))
NOTE = record(
    id=TEXT | {"minLength": 1},
    text=TEXT,
    author=optional(TEXT),
    time=TEXT,
    state=STATE,
    anchor=optional(record(view=TEXT, group=optional(_GROUP), item=optional(TEXT))),
    figures=record(rule=TEXT, groups=many(_FIGURES)),
    fingerprint=TEXT,
)


def check(value: Any, schema: Json) -> None:
    """Raise a ValueError that says where the value departs from the schema."""
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(schema).iter_errors(value):
        cause = error.message if len(error.message) < 120 else f"...{error.message[-100:]}"
        raise ValueError(f"{error.json_path}: {cause}")


def check_notes(notes: Any, known: list[Json] | None = None) -> None:
    """Check a list of notes, sparing those that are `known` to be sound."""
    if not isinstance(notes, list):
        raise ValueError("'notes' must be a list")
    sound = {note["id"]: note for note in known or ()}
    for position, note in enumerate(notes, start=1):
        if not isinstance(note, dict) or sound.get(str(note.get("id"))) != note:
            try:
                check(note, NOTE)
                datetime.fromisoformat(note["time"])
            except ValueError as error:
                raise ValueError(f"note {position}, {error}") from None
    for name, uses in Counter(note["id"] for note in notes).items():
        if uses > 1:
            raise ValueError(f"{uses} notes have the id {name!r}")
