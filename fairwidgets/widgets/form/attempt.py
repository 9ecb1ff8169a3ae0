"""Try a step, and keep its error and its warnings for the form to show."""

import re
import warnings
from collections.abc import Callable
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from fairwidgets.core.errors import DataWarning, InputError

Result = TypeVar("Result")
Complaint = InputError | DataWarning


class Attempt(NamedTuple, Generic[Result]):
    # None if it failed, or was not yet made.
    result: Result | None = None
    complaints: tuple[Complaint, ...] = ()


def as_shown(complaint: Complaint) -> str:
    """The message, less its closing advice on what to type, where buttons do that instead."""
    if not complaint.remedies:
        return str(complaint)
    first, *later = re.split(r"(?<=[.?]) (?=[A-Z])", str(complaint))
    plain = takewhile(lambda sentence: not re.search(r"\w=| --\w", sentence), later)
    return " ".join([first, *plain])


def attempt(step: Callable[[], Result]) -> Attempt[Result]:
    result, errors = None, []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataWarning)
        try:
            result = step()
        except InputError as error:
            errors.append(error)
    warned = [each.message for each in caught if isinstance(each.message, DataWarning)]
    return Attempt(result, (*errors, *warned))
