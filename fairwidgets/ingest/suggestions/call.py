"""Write a call of `Audit` as Python that can be pasted."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from fairwidgets.ingest.arguments import ARGUMENTS
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.suggestions.guesses import guess_roles, usual_bins
from fairwidgets.ingest.suggestions.profiles import profiles_of


def suggested_call(frame: Frame, data: str = "data") -> str:
    """A whole call for this table, on one line. `data` is the code that stands for the table.

    A column that every audit needs, and that cannot be guessed, is written as `...`.
    """
    profiles = [profile for profile in profiles_of(frame) if has_literal(profile.key)]
    guessed: dict[str, Any] = guess_roles(profiles)
    if bins := usual_bins(p for p in profiles if p.key == guessed.get("group")):
        guessed["bins"] = bins
    if not guessed.keys() & {"score", "prediction", "selected", "amount"}:
        guessed["score"] = ...
    guessed.setdefault("group", ...)
    in_order = {name: guessed[name] for name in ARGUMENTS if name in guessed}
    return f"fw.Audit({', '.join([data, *keywords(in_order)])})"


def keywords(arguments: Mapping[str, Any]) -> list[str]:
    return [f"{name}={literal(value)}" for name, value in arguments.items()]


def has_literal(value: object) -> bool:
    """Whether Python can spell this name or level with no import. A date, for one, needs one."""
    if isinstance(value, tuple):
        return all(map(has_literal, value))
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, str | int | np.integer | np.bool_)


def literal(value: object) -> str:
    """As `repr`, but with the manual's double quotes, and NumPy's values as plain ones."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        pairs = [f"{literal(key)}: {literal(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, str):
        quoted = str.__repr__(value)  # A subclass, such as an enum, has a repr of its own.
        return quoted if '"' in value else f'"{quoted[1:-1]}"'
    return "..." if value is ... else repr(value)
