"""A column that splits people: its values, and the text that stands for each."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property

from fairwidgets.core.errors import unknown

MISSING = "(missing)"
WITHHELD = "(withheld)"
# Shown in place of a figure for people who are, or may be, in the level `WITHHELD`.
NOT_SHOWN = "withheld"


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    levels: tuple[Hashable, ...]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Distinct text for each level. Browsers and files know a level by this."""
        return distinct_names([_label(level) for level in self.levels])

    @cached_property
    def _codes(self) -> dict[Hashable, int]:
        by_label: dict[Hashable, int] = {label: code for code, label in enumerate(self.labels)}
        return by_label | {level: code for code, level in enumerate(self.levels)}

    def code(self, value: object) -> int:
        """The position of a level, given as its value or else as its label."""
        if isinstance(value, Hashable):
            for candidate in (value, _label(value)):
                if candidate in self._codes:
                    return self._codes[candidate]
        raise unknown(f"{self.name!r} value", value, self.levels)

    def code_of_label(self, label: str) -> int:
        if label not in self.labels:
            raise unknown(f"{self.name!r} value", label, self.labels)
        return self.labels.index(label)


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Number the repeats, so that the integer 1 and the text "1" stay apart."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, repeat = name, 1
        while candidate in taken:
            repeat += 1
            candidate = f"{name} ({repeat})"
        taken[candidate] = None
    return tuple(taken)


def _label(level: object) -> str:
    if isinstance(level, float) and level.is_integer():
        return str(int(level))
    if isinstance(level, datetime) and level.tzinfo is None and level.time() == time():
        return level.date().isoformat()
    return str(level) if str(level).strip() else "(blank)"
