"""Our JSON files: which format a file has, and whether this release may read it."""

import json
import math
from pathlib import Path
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json

VERSION = 1
# Of a saved audit alone. Release 0.1.0 would ignore the clusters, and give intervals too narrow.
WITH_CLUSTERS = 2
NOTES, AUDIT, ANSWERS = "fairwidgets-notes", "fairwidgets-audit", "fairwidgets-answers"
_KINDS = {NOTES: "a notes file", AUDIT: "a saved audit", ANSWERS: "an answers file"}
_OPENERS = {
    NOTES: "Pass it as notes=, or to audit.notes.merge()",
    AUDIT: "Open it with fw.load()",
    ANSWERS: "Mark it with fw.grade()",
}


def read(path: Path, kind: str) -> Json:
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    return parse(path.read_bytes(), path, kind)


def parse(raw: bytes, path: Path, kind: str) -> Json:
    """The document, if it is of this kind and of a version that this release knows."""
    try:
        document = strict_json(raw)
    except (ValueError, RecursionError) as error:
        raise damaged(path, kind, str(error)) from None
    found = document.get("format") if isinstance(document, dict) else None
    if found != kind:
        other = next((name for name in _KINDS if name == found), None)
        hint = f"It is {_KINDS[other]}. {_OPENERS[other]}" if other else "Choose another path"
        raise InputError(f"{path} is not {_KINDS[kind]}, and was left as it is. {hint}.")
    version = document.get("version")
    if type(version) not in (int, float) or version < VERSION:
        raise damaged(path, kind, f"its version is {version!r}")
    if version > (newest := WITH_CLUSTERS if kind == AUDIT else VERSION):
        raise InputError(
            f"{path} has format version {version}, newer than this fairwidgets reads "
            f"({newest}), and was left as it is. Upgrade fairwidgets."
        )
    return dict(document)


def strict_json(raw: bytes) -> Any:
    return json.loads(
        raw, parse_float=_finite, parse_constant=_finite, object_pairs_hook=_without_repeats
    )


def damaged(path: Path, kind: str, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged or is not {_KINDS[kind]} ({cause}), and was left as it is. "
        "Repair it, or choose another path."
    )


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the field {key!r} appears twice")
        members[key] = value
    return members
