"""The package's one error and one warning, and the helpers that word them."""

import difflib
import math
import numbers
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

import numpy as np


class Remedy(NamedTuple):
    """One way to settle an error or a warning, which a form can offer as a button."""

    # What the button says, such as "Read the sheet 'Hires'".
    label: str
    # Arguments of `Audit` or of `read_table`. A dict among them adds to one that is already given.
    arguments: Mapping[str, Any]


# The argument that is being read, as `concerning` sets it.
_ARGUMENT: ContextVar[str | None] = ContextVar("argument", default=None)


@contextmanager
def concerning(argument: str) -> Iterator[None]:
    """Errors and warnings that arise within are about this argument, unless they name another."""
    token = _ARGUMENT.set(argument)
    try:
        yield
    finally:
        _ARGUMENT.reset(token)


class _Complaint(Exception):
    """A message about the input, with what a form needs in order to place it and to settle it."""

    def __init__(
        self, *message: object, about: str | None = None, remedies: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(*message)
        # The argument that it concerns, such as "group", or "data" for the file or frame itself.
        self.about = about or _ARGUMENT.get()
        self.remedies = tuple(remedies)


class InputError(_Complaint, ValueError):
    """Input that cannot be used. The message names the cause and the fix.

    Examples
    --------
    >>> try:
    ...     fw.Audit(score=[0.2, 0.7], outcome=["GOOD", "BAD"], group=["a", "b"])
    ... except fw.InputError as error:
    ...     print("positive=" in str(error))
    True
    """


class DataWarning(_Complaint, UserWarning):
    """Input that was used, but deserves a second look.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", fw.DataWarning)
    ...     fw.Audit(score=[0.2, None, 0.9], group=["a", "a", "b"]).excluded
    {'missing score': 1}
    """


def warn(message: str, *, about: str | None = None, remedies: Sequence[Remedy] = ()) -> None:
    """Warn at the first line of the caller's own code."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "fairwidgets":
        level += 1
        frame = frame.f_back
    warnings.warn(DataWarning(message, about=about, remedies=remedies), stacklevel=level)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Collect what is warned of, for a reader who would never see Python's warnings."""
    said: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataWarning)
        yield said
    said += [str(each.message) for each in caught if each.category is DataWarning]


def listing(values: Iterable[object], most: int = 8) -> str:
    """The first few values, quoted. It never reads the rest, of which there may be millions."""
    head = list(islice(values, most + 1))
    return ", ".join(map(repr, head[:most])) + (" and more" if len(head) > most else "")


def unknown(kind: str, given: object, valid: Iterable[object]) -> InputError:
    """An error for a name that does not exist, with the nearest one that does."""
    by_text = {str(value).casefold(): value for value in valid}
    typed = str(given).casefold()
    misspelt = difflib.get_close_matches(typed, by_text, n=1, cutoff=0.6)
    close = misspelt or [text for text in by_text if typed in text]
    hint = f" Did you mean {by_text[close[0]]!r}?" if close else ""
    choices = f" Choose from {listing(by_text.values())}." if by_text else ""
    return InputError(f"There is no {kind} {given!r}.{hint}{choices}")


def one_of(kind: str, given: object, valid: Sequence[str]) -> str:
    if not isinstance(given, str) or given not in valid:
        raise unknown(kind, given, valid)
    return given


def true_or_false(name: str, given: object) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {given!r}.")
    return bool(given)


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Check that `value` is a finite number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    # Through text, so that a float32 0.3 means 0.3.
    result = float(str(value)) if hasattr(value, "dtype") else float(value)
    if not low <= result <= high:
        span = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise InputError(f"{name} must be {span}, not {result:g}.")
    return result


def whole_number(name: str, value: object, low: float, high: float = math.inf) -> int:
    result = number(name, value, low, high)
    if not result.is_integer():
        raise InputError(f"{name} must be a whole number, not {result:g}.")
    return int(result)
