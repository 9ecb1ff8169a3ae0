"""One question of the form, and how a reply to it changes the answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError

# "menus" has a menu for each of several choices. "buttons" takes one choice, and "ticks" any.
Control = Literal["menu", "menus", "buttons", "ticks", "number", "text"]


class Choice(NamedTuple):
    label: str
    value: Any
    # The heading that it stands under in a menu.
    section: str = ""


@dataclass(frozen=True, kw_only=True)
class Question:
    # The answer that it gives: an argument of `Audit`, as a rule.
    name: str
    text: str
    control: Control
    choices: Sequence[Choice] = ()
    # The values that are chosen now, or the one that was typed.
    chosen: Sequence[Any] = ()
    # What stands in the control while nothing is chosen. A menu without it always has a choice.
    blank: str = ""
    hint: str = ""
    # Whether there can be no audit until it is answered.
    is_needed: bool = False
    # Other arguments whose errors and warnings belong beside it.
    covers: Sequence[str] = ()
    # The changes to the answers, from the values chosen. By default `name` takes the first.
    changes: Callable[[list[Any]], dict[str, Any]] | None = None

    @property
    def is_typed(self) -> bool:
        return self.control in ("number", "text")

    @property
    def keyed(self) -> dict[str, Choice]:
        """The choices, under the text by which the page knows them. It gets no other value."""
        keys = distinct_names([f"{choice.section}: {choice.label}" for choice in self.choices])
        return dict(zip(keys, self.choices, strict=True))

    @property
    def chosen_keys(self) -> list[str]:
        if self.is_typed:
            return [str(value) for value in self.chosen]
        keyed = self.keyed
        return [key for value in self.chosen for key in keyed if keyed[key].value == value]

    def changes_for(self, reply: list[str]) -> dict[str, Any]:
        values = [self._value_of(text) for text in dict.fromkeys(reply) if text.strip()]
        if self.changes:
            return self.changes(values)
        if self.control in ("menus", "ticks") and len(values) > 1:
            return {self.name: values}
        return {self.name: values[0] if values else None}

    def _value_of(self, text: str) -> Any:
        if self.control == "text":
            return text.strip()
        if self.control == "number":
            try:
                return as_typed(float(text))
            except ValueError:
                raise InputError(f"{text!r} is not a number.") from None
        if text not in self.keyed:
            raise InputError("That choice is no longer offered. Choose again.")
        return self.keyed[text].value


def as_typed(cutoff: Any) -> Any:
    """4, and not 4.0."""
    return int(cutoff) if isinstance(cutoff, float) and cutoff.is_integer() else cutoff
