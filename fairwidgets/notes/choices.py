"""The views' own choices, such as the covariate in Strata, which a note keeps beside the state."""

import re
from typing import Any, Protocol, runtime_checkable

from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import withheld_labels
from fairwidgets.core.schema import Json

# A choice whose name starts so, such as an open menu, is no part of what was seen.
TRANSIENT_PREFIX = "_"


@runtime_checkable
class Chooser(Protocol):
    """A view that is open."""

    def _choices_made(self) -> Json: ...

    def _choose(self, choices: Json) -> None: ...


def without_withheld(study: Study, choices: Json) -> Json:
    """Only what is made of numbers, keywords and the names that `study` still has."""
    names = {text for factor in study.factors for text in (factor.name, *factor.labels)}
    withheld = withheld_labels(study)

    def is_safe(value: Any) -> bool:
        if isinstance(value, str):
            is_keyword = bool(re.fullmatch("[a-z0-9_]+", value)) and value not in withheld
            return value in names or is_keyword
        if isinstance(value, list | tuple):
            return all(map(is_safe, value))
        return not isinstance(value, dict)

    def pruned(value: Any) -> Any:
        is_by_group = isinstance(value, list) and all(isinstance(row, list) for row in value)
        return list(filter(is_safe, value)) if is_by_group else value

    kept = {name: pruned(value) for name, value in choices.items()}
    return {name: value for name, value in kept.items() if is_safe([name, value])}
