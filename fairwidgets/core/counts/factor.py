"""A column that splits people: its values, and the text that stands for each."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property
from typing import NamedTuple

from fairwidgets.core.errors import unknown

MISSING = "(missing)"
WITHHELD = "(withheld)"
# With `fw.Overlapping`, the level of those who have no other.
NONE = "(none)"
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
    # With `fw.Overlapping`, each set of levels that someone has. A bucket's code in this column is
    # then a position among these sets, and not among the levels.
    combinations: tuple[tuple[int, ...], ...] = ()

    @property
    def bucket_codes(self) -> int:
        """How many codes a bucket can have in this column."""
        return len(self.combinations or self.levels)

    def levels_at(self, bucket_code: int) -> tuple[int, ...]:
        """The codes of the levels that a bucket's people have."""
        return self.combinations[bucket_code] if self.combinations else (bucket_code,)

    def bucket_codes_with(self, codes: Collection[int]) -> Collection[int]:
        """The codes of the buckets whose people have any of these levels."""
        if not self.combinations:
            return codes
        return {at for at, each in enumerate(self.combinations) if not set(each).isdisjoint(codes)}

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
        """With only what buckets of these codes have, and no trace of the other levels."""
        if self.combinations:
            kept = [self.combinations[code] for code in codes]
            return overlapping_factor(self.name, self.levels, kept)
        levels = tuple(self.levels[code] for code in codes)
        bins = {label: edges for label, edges in self.bins.items() if label in levels}
        return Factor(self.name, levels, bins)

    def code_of_label(self, label: str) -> int:
        if label not in self.labels:
            raise unknown(f"{self.name!r} value", label, self.labels)
        return self.labels.index(label)


def overlapping_factor(
    name: str, levels: Sequence[Hashable], combinations: Sequence[Sequence[int]]
) -> Factor:
    """With only the levels that are in some combination, numbered anew."""
    used = sorted({code for combination in combinations for code in combination})
    new_code = {old: new for new, old in enumerate(used)}
    return Factor(
        name,
        levels=tuple(levels[code] for code in used),
        combinations=tuple(tuple(new_code[code] for code in each) for each in combinations),
    )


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
