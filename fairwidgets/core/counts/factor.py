"""A column that splits people: its values, and the text that stands for each."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property
from typing import NamedTuple

from fairwidgets.core.errors import unknown

MISSING = "(missing)"
WITHHELD = "(withheld)"
# Shown in place of a figure for people who are, or may be, in the level `WITHHELD`.
NOT_SHOWN = "withheld"


class Bin(NamedTuple):
    """The numbers above one edge, and up to another. An outer bin has an infinite edge."""

    above: float
    up_to: float


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    levels: tuple[Hashable, ...]
    # For a group column that `bins=` cut, each level's edges. Its label may have rounded them.
    bins: Mapping[str, Bin] = field(default_factory=dict)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Distinct text for each level. Browsers and files know a level by this."""
        return distinct_names([_label(level) for level in self.levels])

    @cached_property
    def _codes(self) -> dict[Hashable, int]:
        by_label: dict[Hashable, int] = {label: code for code, label in enumerate(self.labels)}
        return by_label | {level: code for code, level in enumerate(self.levels)}

    def find(self, value: object) -> int | None:
        """The position of a level, given as its value or else as its label."""
        if isinstance(value, Hashable):
            for candidate in (value, _label(value)):
                if candidate in self._codes:
                    return self._codes[candidate]
        return None

    def code(self, value: object) -> int:
        """As `find`, but a value that is no level is an error."""
        code = self.find(value)
        if code is None:
            raise unknown(f"{self.name!r} value", value, self.levels)
        return code

    def narrowed(self, codes: Iterable[int]) -> "Factor":
        """With only these levels, and no trace of the others."""
        levels = tuple(self.levels[code] for code in codes)
        bins = {label: edges for label, edges in self.bins.items() if label in levels}
        return Factor(self.name, levels, bins)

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
