"""Answers to "Who is compared?" that give a person chances of groups, or several groups at once.

Each stands among the group columns of the answers, where a plain column has only its key.
"""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from fairwidgets.ingest.overlapping.argument import Overlapping
from fairwidgets.ingest.probabilities.argument import Probabilities
from fairwidgets.ingest.suggestions.call import literal

USUAL_SEPARATOR = ","


@dataclass(frozen=True)
class Chances:
    """A column for each group, with each person's chance of being in it."""

    keys: tuple[Any, ...]

    def argument(self) -> Probabilities:
        return Probabilities(self._by_label)

    def code(self) -> str:
        """With a line for each group, indented as it stands in the call."""
        pairs = [f"{literal(label)}: {literal(key)}," for label, key in self._by_label.items()]
        return "\n        ".join(["fw.Probabilities({", *pairs]) + "\n    })"

    @property
    def _by_label(self) -> dict[str, Any]:
        labels = _without_shared_words([str(key) for key in self.keys])
        return dict(zip(labels, self.keys, strict=True))


@dataclass(frozen=True)
class Ticked:
    """A yes/no column for each group."""

    keys: tuple[Any, ...]

    def argument(self) -> Overlapping:
        return Overlapping(list(self.keys))

    def code(self) -> str:
        return f"fw.Overlapping({literal(list(self.keys))})"


@dataclass(frozen=True)
class Listed:
    """One column that lists each person's groups."""

    key: Any
    separator: str = USUAL_SEPARATOR

    @property
    def keys(self) -> tuple[Any, ...]:
        return (self.key,)

    def argument(self) -> Overlapping:
        return Overlapping(self.key, separator=self.separator)

    def code(self) -> str:
        if self.separator == USUAL_SEPARATOR:
            return f"fw.Overlapping({literal(self.key)})"
        return f"fw.Overlapping({literal(self.key)}, separator={literal(self.separator)})"


Membership = Chances | Ticked | Listed


def group_argument(given: Any) -> Any:
    """`group=` as `Audit` takes it, from one answer or a list of them."""
    if isinstance(given, list):
        return [group_argument(each) for each in given]
    return given.argument() if isinstance(given, Membership) else given


def group_code(given: Any) -> str:
    if isinstance(given, list):
        return f"[{', '.join(map(group_code, given))}]"
    return given.code() if isinstance(given, Membership) else literal(given)


def _without_shared_words(names: list[str]) -> list[str]:
    """Labels such as "white" and "black", from the names "p_white" and "p_black"."""
    pieces = [re.findall(r"[^\W_]+|[\W_]+", name) for name in names]
    at_start = _alike_at_start(pieces)
    at_end = _alike_at_start([list(reversed(each)) for each in pieces])
    labels = ["".join(each[at_start : len(each) - at_end]) for each in pieces]
    are_words = all(re.search(r"[^\W\d_]", label) for label in labels)
    return labels if are_words else names


def _alike_at_start(lists: list[list[str]]) -> int:
    by_place = zip(*lists, strict=False)
    return len(list(takewhile(lambda pieces: len(set(pieces)) == 1, by_place)))
