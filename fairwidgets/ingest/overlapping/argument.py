"""What the user hands to `group=`."""

from collections.abc import Hashable
from typing import Any

from fairwidgets.core.errors import InputError


class Overlapping:
    """For `group=`, where a person can be in several groups, as with "select all that apply".

    A person counts in each of their groups, and once in any total. Those who are in none form the
    group `(none)`. What needs one group for each person, such as a cutoff for each, is refused.

    Parameters
    ----------
    column
        A column of text such as "A, B", or of lists. Or a list of yes-or-no columns, each of which
        names a group.
    separator
        What stands between two groups in the text.

    Examples
    --------
    >>> survey = {"race": ["A", "B", "A, B", "B, A"], "hired": [70, 68, 10, 10],
    ...           "applied": [100, 100, 20, 20]}
    >>> hiring = fw.Audit(survey, selected="hired", count="applied", group=fw.Overlapping("race"))
    >>> hiring.metrics()["n"].to_dict()
    {'A': 140, 'B': 140}
    """

    def __init__(self, column: Any, separator: str = ",") -> None:
        if not isinstance(separator, str) or not separator:
            raise InputError(
                f"separator= takes the text between two groups, such as ';', not {separator!r}.",
                about="group",
            )
        self.column = column
        self.separator = separator

    def __repr__(self) -> str:
        items = self.column if isinstance(self.column, list) else [self.column]
        are_names = all(isinstance(item, Hashable) for item in items)
        separator = "" if self.separator == "," else f", separator={self.separator!r}"
        return f"Overlapping({repr(self.column) if are_names else '...'}{separator})"
