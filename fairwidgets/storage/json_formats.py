"""Our JSON files: which format a file has, and whether this release may read it."""

import json
import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

from fairwidgets.core.errors import InputError, listing
from fairwidgets.core.schema import Json
from fairwidgets.storage import abilities

# What each kind of file has in its `format` field.
NOTES = "fairwidgets-notes"
AUDIT = "fairwidgets-audit"
ANSWERS = "fairwidgets-answers"

# A file gets the lowest version that keeps out every release that would misread it.
VERSION = 1
# Of a saved audit alone. Release 0.1.0 would ignore the clusters, and give intervals too narrow.
WITH_CLUSTERS = 2
# Release 0.2.0 ignores `requires`, so a file that needs more than it can do gets a version that it
# refuses. Every later release reads `requires`, so these versions need never rise again.
LAST_VERSIONS = {NOTES: 2, AUDIT: 3}

_KINDS = {NOTES: "a notes file", AUDIT: "a saved audit", ANSWERS: "an answers file"}
_OPENERS = {
    NOTES: "Pass it as notes=, or to audit.notes.merge()",
    AUDIT: "Open it with fw.load()",
    ANSWERS: "Mark it with fw.grade()",
}


def heading(kind: str, requires: Collection[str]) -> Json:
    """The fields that open a notes file or a saved audit, and say who may read it."""
    if abilities.are_beyond_0_2_0(requires):
        version = LAST_VERSIONS[kind]
    elif "clusters" in requires:
        version = WITH_CLUSTERS
    else:
        version = VERSION
    return {"format": kind, "version": version, "requires": sorted(requires)}


def read(path: Path, kind: str) -> Json:
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    return parse(path.read_bytes(), path, kind)


def parse(raw: bytes, path: Path, kind: str) -> Json:
    """The file's JSON object, if it is of this kind and this release can do all that it needs."""
    try:
        document = strict_json(raw)
    except UnicodeError:
        raise damaged(path, kind, "it is not saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise damaged(path, kind, str(error)) from None
    _check_format(document, path, kind)
    _check_version(document, path, kind)
    _check_requires(document, path, kind)
    return dict(document)


def strict_json(raw: bytes) -> Any:
    """Parse JSON, but refuse `NaN`, `Infinity` and repeated fields, which Python would accept."""
    return json.loads(
        raw, parse_float=_finite, parse_constant=_finite, object_pairs_hook=_without_repeats
    )


def damaged(path: Path, kind: str, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged or is not {_KINDS[kind]} ({cause}), and was left as it is. "
        "Repair it, or choose another path."
    )


def _check_format(document: Any, path: Path, kind: str) -> None:
    found = document.get("format") if isinstance(document, dict) else None
    if found == kind:
        return
    hint = "Choose another path"
    if isinstance(found, str) and found in _KINDS:
        hint = f"It is {_KINDS[found]}. {_OPENERS[found]}"
    raise InputError(f"{path} is not {_KINDS[kind]}, and was left as it is. {hint}.")


def _check_version(document: Json, path: Path, kind: str) -> None:
    version: Any = document.get("version")
    if type(version) not in (int, float) or version < VERSION:  # isinstance() would let True in.
        raise damaged(path, kind, f"its version is {version!r}")
    if version > LAST_VERSIONS[kind]:
        raise InputError(
            f"{path} has format version {version}, newer than this fairwidgets reads "
            f"({LAST_VERSIONS[kind]}), and was left as it is. Upgrade fairwidgets."
        )


def _check_requires(document: Json, path: Path, kind: str) -> None:
    requires = document.get("requires", [])  # Releases up to 0.2.0 wrote none.
    if not isinstance(requires, list) or not all(isinstance(name, str) for name in requires):
        raise damaged(path, kind, "'requires' must be a list of names")
    if lacking := abilities.lacking(requires):
        raise InputError(
            f"{path} requires {listing(lacking)}, which this fairwidgets lacks, "
            "and was left as it is. Upgrade fairwidgets."
        )
    is_too_new_for_0_2_0 = document["version"] > LAST_VERSIONS[kind] - 1
    if is_too_new_for_0_2_0 and not abilities.are_beyond_0_2_0(requires):
        raise InputError(
            f"{path} has format version {document['version']}, but does not say what it requires, "
            "and was left as it is. Upgrade fairwidgets, or repair the file."
        )


def _finite(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(f"{text} is not a finite number")
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the field {key!r} appears twice")
        members[key] = value
    return members
