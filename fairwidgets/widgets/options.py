"""A view's own choices: traits that are checked, and kept in step with the page."""

from collections.abc import Callable
from typing import Any

from fairwidgets.audit.traits import AnyTrait
from fairwidgets.core import schema
from fairwidgets.core.errors import number, one_of, true_or_false


class Option(AnyTrait):
    """`check` takes the view, the option's name and a value, and returns it clean or raises."""

    def __init__(
        self, default: Any, shape: schema.Json, check: Callable[[Any, str, Any], Any], **tags: Any
    ) -> None:
        super().__init__(default, allow_none=default is None)
        self.shape, self.check = shape, check
        self.tag(sync=True, option=True, **tags)

    def validate(self, view: Any, value: Any) -> Any:
        return self.check(view, str(self.name), value)


def choice(*valid: str) -> Option:
    return Option(valid[0], schema.among(*valid), lambda _, name, value: one_of(name, value, valid))


def switch(default: bool = False) -> Option:
    return Option(default, schema.FLAG, lambda _, name, value: true_or_false(name, value))


def switch_for_known_groups(*, may_overlap: bool = False) -> Option:
    """For something that needs each person's group, and not only their chances of being in each."""

    def check(view: Any, name: str, value: object) -> bool:
        is_on = true_or_false(name, value)
        study = view._coordinator.study
        if is_on:
            study.need_known_groups(f"{name}=True")
        if is_on and not may_overlap:
            study.grouping(tuple(each.name for each in study.groups)).need_separate(f"{name}=True")
        return is_on

    return Option(False, schema.FLAG, check)


def amount(default: float, least: float) -> Option:
    return Option(default, schema.NUMBER, lambda _, name, value: number(name, value, least))
