"""Rows that cannot be counted are left out, and the audit says how many went for each reason."""

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.errors import InputError

NO_ROWS = "The data has no rows. Check the file, or the filter that made it."
# In an outcome column's `attrs`: rows that lack one are left out, as the R package leaves them.
NEEDS_OUTCOME = "fairwidgets: leave out rows with no outcome"


def nothing_left(excluded: dict[str, int]) -> InputError:
    return InputError(f"No rows are left to audit: {excluded}. Check those columns.")


class Exclusions:
    """Gathers the reasons to leave rows out, as columns in memory are read."""

    def __init__(self, is_total: Bools | None = None) -> None:
        """A row of totals is left out too, but nobody is lost with it."""
        self._is_total = is_total
        self._rows_by_reason: dict[str, Bools] = {}

    def add(self, reason: str, applies: Bools) -> None:
        if reason in self._rows_by_reason:
            applies = applies | self._rows_by_reason[reason]
        self._rows_by_reason[reason] = applies

    def settle(self, people: Floats | None) -> tuple[Ints | None, dict[str, int]]:
        """The positions of the rows to keep (None for all), and the people lost for each reason.

        `people` is the count column, if any. A row goes under the first reason that applies to it.
        """
        reasons = {reason: rows for reason, rows in self._rows_by_reason.items() if rows.any()}
        if self._is_total is not None:
            is_kept = ~self._is_total
        elif reasons:
            is_kept = np.ones_like(next(iter(reasons.values())))
        else:
            return None, {}
        excluded = {}
        for reason, applies in reasons.items():
            excluded[reason] = _people_in(applies & is_kept, people)
            is_kept &= ~applies
        if not is_kept.any():
            raise nothing_left(excluded)
        return np.flatnonzero(is_kept), {reason: lost for reason, lost in excluded.items() if lost}


def _people_in(rows: Bools, people: Floats | None) -> int:
    if people is None:
        return int(rows.sum())
    # A row with no count stands for one person.
    return int(np.nan_to_num(people[rows], nan=1).sum())
