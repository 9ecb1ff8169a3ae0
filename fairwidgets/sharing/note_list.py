"""What `Audit.notes` returns."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json
from fairwidgets.notes.markdown import to_markdown
from fairwidgets.notes.note import Note
from fairwidgets.notes.store import notes_of
from fairwidgets.storage import disk, json_formats


class NoteList(Sequence[Note]):
    """An audit's notes, in order. Methods take a note or its position.

    Examples
    --------
    >>> note = audit.annotate("First.")
    >>> audit.notes
    [<Note 'First.'>]
    """

    def __init__(self, coordinator: Coordinator) -> None:
        self._coordinator = coordinator

    def __iter__(self) -> Iterator[Note]:
        return iter(self[:])

    def __len__(self) -> int:
        return len(self._coordinator.notes.readable_entries())

    @overload
    def __getitem__(self, index: int) -> Note: ...
    @overload
    def __getitem__(self, index: slice) -> list[Note]: ...
    def __getitem__(self, index: int | slice) -> Note | list[Note]:
        found, study = self._coordinator.notes.readable_entries()[index], self._coordinator.study
        if isinstance(found, list):
            return [Note(entry, study) for entry in found]
        return Note(found, study)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def edit(self, note: Note | int, text: str) -> None:
        """Replace a note's words with `text`. Its state, figures and time stay.

        Examples
        --------
        >>> audit.notes.edit(audit.annotate("Draft."), "Final.")
        >>> audit.notes[0].text
        'Final.'
        """
        self._apply("edit", note, text=text)

    def move(self, note: Note | int, index: int) -> None:
        """Put a note at position `index` in the list, which is the order of the tour.

        Examples
        --------
        >>> first, second = audit.annotate("One."), audit.annotate("Two.")
        >>> audit.notes.move(second, 0)
        >>> audit.notes
        [<Note 'Two.'>, <Note 'One.'>]
        """
        self._apply("move", note, index=index)

    def delete(self, note: Note | int) -> None:
        """Remove a note, from the file as well.

        Examples
        --------
        >>> audit.notes.delete(audit.annotate("A slip."))
        >>> len(audit.notes)
        0
        """
        self._apply("delete", note)

    def keep_in(self, path: str | os.PathLike[str]) -> None:
        """Keep the notes in a file from now on, as `Audit(notes=path)` does from the start.

        Examples
        --------
        >>> note = audit.annotate("Worth keeping.")
        >>> audit.notes.keep_in("notes.json")
        >>> fw.Audit(score=[0.2, 0.7], group=["a", "b"], notes="notes.json").notes
        [<Note 'Worth keeping.' (the data has changed since)>]
        """
        self._coordinator.notes.keep_in(path)

    def merge(self, path: str | os.PathLike[str]) -> int:
        """Add the notes in the file `path`, such as a reader's. Returns how many were new.

        Where both sides have a note and its text differs, both wordings are kept.

        Examples
        --------
        >>> reader = fw.load(audit.save("audit.json"), notes="reply.json")
        >>> note = reader.annotate("Why this cutoff?")
        >>> audit.notes.merge("reply.json")
        1
        """
        source = disk.as_path(path)
        return self._coordinator.notes.merge(
            notes_of(json_formats.read(source, json_formats.NOTES), source)
        )

    def to_markdown(self) -> str:
        """Every note, with its rule, filter, reference, policy and figures.

        Markup in users' text is escaped.

        Examples
        --------
        >>> note = audit.annotate("Compare the false positives.")
        >>> "| African-American | 1,369 | 805 |" in audit.notes.to_markdown()
        True
        """
        return to_markdown(self._coordinator.study, self._coordinator.notes.readable_entries())

    def _apply(self, op: str, note: Note | int, **details: Any) -> None:
        self._coordinator.notes.apply(
            {"op": op, "id": entry_of(self._coordinator, note)["id"], **details}
        )


def entry_of(coordinator: Coordinator, note: object) -> Json:
    """The stored form of a note, or of the note at a position."""
    if isinstance(note, Note):
        return note._entry
    entries = coordinator.notes.readable_entries()
    if not isinstance(note, int | np.integer) or not -len(entries) <= note < len(entries):
        raise InputError(
            f"Expected one of audit.notes or its position, not {note!r}. "
            f"The audit has {len(entries)} note{'s' * (len(entries) != 1)}."
        )
    return entries[int(note)]
