"""Containers that refuse edits, since an edit in place would go around every check."""

from collections.abc import Iterable
from typing import Any, NoReturn

from fairwidgets.core.errors import InputError


def _refuse_edit(*_: object, **__: object) -> NoReturn:
    raise InputError("A setting cannot be edited in place. Assign a new value to it.")


class ReadOnlyDict(dict[Any, Any]):
    __setitem__ = __delitem__ = update = pop = popitem = clear = setdefault = _refuse_edit

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return {**self, **dict(other)}

    def __reduce__(self) -> Any:
        return dict, (dict(self),)  # A copy is the user's own, to edit.


class ReadOnlyList(list[Any]):
    __setitem__ = __delitem__ = __imul__ = append = extend = insert = remove = _refuse_edit
    pop = clear = sort = reverse = _refuse_edit

    def __iadd__(self, other: Iterable[Any]) -> Any:  # type: ignore[misc]
        return [*self, *other]

    def __reduce__(self) -> Any:
        return list, (list(self),)
