"""What has been set in the Explorer since the form was answered, as code for the call."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.state.fields import SETTINGS, State
from fairwidgets.core.state.policies import RangePolicy
from fairwidgets.ingest.suggestions.call import has_literal, keywords, literal

# These have a question on the form, whose answer follows the audit.
_ASKED = ("cutoff", "reference", "favorable")


def later_settings(audit: Audit, first: State) -> dict[str, str | None]:
    """The code for each setting that is no longer as in `first`, or None if it has no code."""
    state = coordinator_of(audit).state
    changed = [
        setting
        for setting, field in SETTINGS.items()
        if setting not in _ASKED and getattr(state, field) != getattr(first, field)
    ]
    if state.metric_chosen:  # It may be the default, and yet views no longer follow the findings.
        changed.append("metric")
    if "group_by" in changed:  # The form's reference is a group of the first grouping.
        changed.append("reference")
    code = {setting: _code_of(getattr(audit, setting)) for setting in changed}
    if path := coordinator_of(audit).notes.path:
        code["notes"] = literal(path.name if path.parent == Path.cwd() else str(path))
    return code


def _code_of(value: object) -> str | None:
    if not isinstance(value, RangePolicy):
        return literal(value) if _is_plain(value) else None
    given = {each.name: getattr(value, each.name) for each in fields(value)}
    given = {name: each for name, each in given.items() if each not in (None, "")}
    return f"fw.{type(value).__name__}({', '.join(keywords(given))})" if _is_plain(given) else None


def _is_plain(value: object) -> bool:
    if isinstance(value, Mapping):
        return _is_plain([*value.keys(), *value.values()])
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or has_literal(value)
