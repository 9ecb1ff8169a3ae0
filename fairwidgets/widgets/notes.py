"""The notes, and the way to write one."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.text import setting
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing


class Notes(View):
    """Writes notes pinned to the state, and restores, edits, compares and tours them.

    Examples
    --------
    >>> note = audit.annotate("The false positive rates are far apart.")
    >>> fw.Notes(audit)
    <Notes>
    """

    _listing = Listing("Notes", kind="page")

    def _lead(self, comparison: Comparison) -> str:
        return "Notes" if self._coordinator.notes.readable_entries() else "There are no notes yet."

    def _table(self, comparison: Comparison) -> pd.DataFrame | None:
        rows = [
            (
                note["text"],
                setting.stated(comparison.study, note["figures"]["rule"], note["state"]),
                note["author"] or "",
                note["time"],
            )
            for note in self._coordinator.notes.entries()
        ]
        table = pd.DataFrame(rows, columns=["note", "rule", "author", "time"])
        return table.set_axis(table.index + 1) if rows else None
