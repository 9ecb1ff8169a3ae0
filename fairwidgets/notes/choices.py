"""The views' own choices, such as the covariate in Strata, which a note keeps beside the state."""

import re
from typing import Any, Protocol, runtime_checkable

from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import withheld_labels
from fairwidgets.core.schema import Json

# Notes do not keep a choice whose name starts with this, such as whether a menu is open.
TRANSIENT_PREFIX = "_"


@runtime_checkable
class Chooser(Protocol):
    """An open view, which can report its choices and be set to a note's."""

    def _choices_made(self) -> Json: ...

    def _choose(self, choices: Json) -> None: ...

    def _tab_shown(self) -> str | None: ...


def without_withheld(study: Study, choices: Json) -> Json:
    """The choices that cannot name anything withheld.

    A view may store anything, so this keeps only what it can vouch for: numbers, flags, keywords
    such as "error_rates", the names and labels that `study` still has, and lists of those.
    """
    names_left = set(study.amounts)
    for factor in study.factors:
        names_left.update([factor.name, *factor.labels])
    withheld = withheld_labels(study)

    def is_safe(value: Any) -> bool:
        if isinstance(value, str):
            is_keyword = bool(re.fullmatch("[a-z0-9_]+", value)) and value not in withheld
            return value in names_left or is_keyword
        if isinstance(value, list | tuple):
            return all(map(is_safe, value))
        return not isinstance(value, dict)

    kept = {}
    for name, value in choices.items():
        has_row_per_group = isinstance(value, list) and all(isinstance(row, list) for row in value)
        if has_row_per_group:  # The other groups' rows can stay.
            value = [row for row in value if is_safe(row)]
        if is_safe(name) and is_safe(value):
            kept[name] = value
    return kept
