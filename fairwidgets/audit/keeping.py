"""Annotate an audit, save it and hand it on: thin methods that call the sharing package."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fairwidgets.audit.row_results import RowResults

if TYPE_CHECKING:
    from fairwidgets.sharing import Note, Notebook, NoteList


def _sharing() -> Any:
    # Sharing builds audits and reports, so it sits above this package and is imported late.
    from fairwidgets import sharing

    return sharing


class Keeping(RowResults):
    def _open_notebook(self) -> None:
        sharing = _sharing()
        presenter = sharing.presenter(self._now.study)
        self._notebook: Notebook = sharing.Notebook(self._tell_listeners, presenter)

    @property
    def notes(self) -> "NoteList":
        """The notes, in order: a sequence that can also edit, move, delete, merge and export.

        Examples
        --------
        >>> note = audit.annotate("The paper's cutoff.")
        >>> [note.text for note in audit.notes]
        ["The paper's cutoff."]
        """
        notes: NoteList = _sharing().NoteList(self)
        return notes

    def annotate(
        self,
        text: str,
        *,
        author: str | None = None,
        view: Any = None,
        group: Any = None,
        cell: str | None = None,
        metric: str | None = None,
    ) -> "Note":
        """Write a note, pinned to the present state and keeping the present figures.

        Parameters
        ----------
        text, author
            Plain text. Markup in it is never interpreted.
        view
            Where to show a marker: a view, its class, or its name, such as "Calibration".
        group, cell, metric
            What the marker points at: a group's "tp", "fp", "fn" or "tn", or else a metric.

        Examples
        --------
        >>> audit.annotate("Not rearrested.", group="African-American", cell="fp")
        <Note 'Not rearrested.'>
        """
        sharing, now = _sharing(), self._now
        anchor = sharing.anchor_of(now, view, group, cell, metric)
        entry = sharing.new_note(now, text, author, anchor)
        self._notebook.apply({"op": "add", "note": entry})
        note: Note = sharing.Note(entry, now.study)
        return note

    def restore(self, note: "Note | int") -> None:
        """Bring back the state in which a note was written. Takes the note or its position.

        Examples
        --------
        >>> note = audit.annotate("The paper's cutoff.")
        >>> audit.cutoff = 7
        >>> audit.restore(note)
        >>> audit.cutoff
        4.0
        """
        _sharing().restore(self, note)

    def save(self, path: str | PathLike[str], *, min_group_size: int | None = None) -> Path:
        """Write the counts, state and notes, but no rows, to a JSON file that `fw.load` opens.

        Parameters
        ----------
        path
            Where to write; it is returned. No existing file but a saved audit is replaced.
        min_group_size
            Leave smaller groups out of the file, and pool smaller strata.

        Examples
        --------
        >>> fw.load(audit.save("audit.json", min_group_size=50)).groups
        ['African-American', 'Caucasian', 'Hispanic', 'Other']
        """
        return Path(_sharing().save(self, path, min_group_size))

    def to_html(self, path: str | PathLike[str], *, min_group_size: int | None = None) -> Path:
        """Write a report: one page with live views and the notes, needing no Python or network.

        Parameters
        ----------
        path
            Where to write; it is returned. No existing file but a web page is replaced.
        min_group_size
            Leave smaller groups out of the file, and pool smaller strata.

        Examples
        --------
        >>> audit.to_html("report.html", min_group_size=50).name
        'report.html'
        """
        return Path(_sharing().write_report(self, path, min_group_size))

    def _shareable(self, min_group_size: int | None) -> Self:
        """This audit for export: nothing in its counts, state or notes tells of the withheld."""
        shared: Self = _sharing().shareable(self, min_group_size)
        return shared
