"""An audit's notes, and the file that keeps them.

The file is the truth. Each change reads it afresh under a lock, so writers never undo each other.
"""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.schema import Json
from fairwidgets.notes.entries import checked_text
from fairwidgets.notes.redaction import presenter
from fairwidgets.notes.schema import check_notes
from fairwidgets.storage import abilities, disk, json_formats


class NoteStore:
    """The notes as JSON, in memory or in a file. `changed` is called after each change."""

    def __init__(self, study: Study, changed: Callable[[], None] = lambda: None) -> None:
        self.study = study
        self.path: Path | None = None
        # Why the file could not be read at the last attempt; empty if it could.
        self.problem = ""
        self._changed = changed
        self._present = presenter(study)
        # The file's whole JSON object, with any fields that this release does not know.
        self._document: Json = json_formats.heading(json_formats.NOTES, requires=[]) | {"notes": []}
        # The bytes that it was parsed from, so that an unchanged file is not parsed again.
        self._raw = b""
        # The notes as this audit may show them, and the document that they were made from.
        self._presented: list[Json] = []
        self._presented_from: Json | None = None
        # Deleted notes, as stored. Undo sends a note back as it was shown, which may be redacted.
        self._deleted: dict[str, Json] = {}
        self._lock = threading.RLock()

    def entries(self) -> list[Json]:
        """The notes, which nobody may alter.

        If the file turns unreadable: the last ones read, and `problem` says why.
        """
        with self._lock:
            try:
                self._refresh()
                self.problem = ""
            except (InputError, OSError) as error:
                self.problem = str(error)
            if self._presented_from is not self._document:
                self._presented = [self._present(note) for note in self._document["notes"]]
                self._presented_from = self._document
            return list(self._presented)

    def readable_entries(self) -> list[Json]:
        """As `entries`, but an unreadable file is an error."""
        entries = self.entries()
        if self.problem:
            raise InputError(self.problem)
        return entries

    def apply(self, op: Mapping[str, Any]) -> None:
        """Add, edit, delete or move one note. If this raises, nothing has changed."""
        if not isinstance(op, Mapping):
            raise InputError(f"A change to the notes must be a dict, not {op!r}.")
        kind = one_of("change to the notes", op.get("op"), ["add", "edit", "delete", "move"])
        if kind == "add":
            self._add(_checked_note(op.get("note")), op.get("index"))
        elif kind == "edit":
            self._edit(op.get("id"), checked_text(op.get("text")))
        elif kind == "move":
            self._move(op.get("id"), op.get("index"))
        else:
            self._delete(op.get("id"))

    def merge(self, incoming: list[Json], rewordings: bool = True) -> int:
        """Add the notes that are new here, and say how many there were.

        With `rewordings`, a note that is here with another text is added too, right after it.
        """
        with self._editing() as notes:
            return _merge(notes, incoming, rewordings)

    def unheard_of(self, others: list[Json]) -> list[Json]:
        """Those of some other notes that are not here, and were not deleted here."""
        known = {note["id"] for note in self.readable_entries()} | self._deleted.keys()
        return [note for note in others if note["id"] not in known]

    def keep_in(self, given: object) -> None:
        """Keep the notes in this file from now on, along with those that it holds."""
        other = NoteStore(self.study)
        other.path = disk.as_path(given)
        with self._lock:
            self.entries()  # Catch up with the present file, if there is one and it can be read.
            other._refresh()
            if self._document["notes"]:
                other.merge(self._document["notes"])
            self.path = other.path
            self._document = other._document
            self._raw = other._raw
        self._changed()

    def _add(self, note: Json, index: object) -> None:
        with self._editing(note["text"]) as notes:
            if _position(notes, note["id"]) is not None:
                return  # A page may send a change twice.
            at = len(notes) if index is None else _checked_index(index)
            stored = self._deleted.get(note["id"], note)
            notes.insert(at, stored | {"text": note["text"]})

    def _edit(self, note_id: object, text: str) -> None:
        with self._editing(text) as notes:
            at = _position_or_error(notes, note_id)
            notes[at] = notes[at] | {"text": text}

    def _move(self, note_id: object, index: object) -> None:
        with self._editing() as notes:
            at = _position_or_error(notes, note_id)
            to = _checked_index(index)
            if to < 0:  # Counted from the end, before the note is taken out: -1 makes it the last.
                to = max(to + len(notes), 0)
            notes.insert(to, notes.pop(at))

    def _delete(self, note_id: object) -> None:
        with self._editing() as notes:
            at = _position(notes, note_id)
            if at is not None:
                note = notes.pop(at)
                self._deleted[note["id"]] = note

    @contextmanager
    def _editing(self, text: str | None = None) -> Iterator[list[Json]]:
        """Give the latest notes as a list to change in place, and then write it back.

        On failure the error quotes `text`, so that what the user typed is not lost.
        """
        try:
            with self._lock, disk.locked(self.path) if self.path else nullcontext():
                self._refresh()
                notes = list(self._document["notes"])
                yield notes
                if notes != self._document["notes"]:
                    self._write(notes)
        except OSError as error:
            cause = f"The notes could not be written to {self.path} ({error})."
            raise OSError(f"{cause} Nothing was changed.{_unsaved(text)}") from error
        except InputError as error:
            raise InputError(f"{error}{_unsaved(text)}") from None
        self._changed()

    def _refresh(self) -> None:
        # If the file has vanished, the notes in memory stay, and the next change rewrites it.
        raw = disk.contents(self.path) if self.path else b""
        if self.path and raw and raw != self._raw:
            document = json_formats.parse(raw, self.path, json_formats.NOTES)
            notes_of(document, self.path, known=self._document["notes"])  # Raises if damaged.
            self._document = document
            self._raw = raw

    def _write(self, notes: list[Json]) -> None:
        document = self._document | {"notes": notes}
        if self.path:
            # Worked out afresh, so that the file needs no more than its present notes do.
            requires = abilities.needed_by_states(self.study, [note["state"] for note in notes])
            document |= json_formats.heading(json_formats.NOTES, requires)
            disk.write_atomically(self.path, _one_note_to_a_line(document))
        self._document = document
        self._raw = b""


def notes_of(document: Json, path: Path, known: list[Json] | None = None) -> list[Json]:
    """The notes in a notes file or a saved audit, checked. Those `known` are checked already."""
    try:
        check_notes(document.get("notes"), known)
    except ValueError as error:
        raise json_formats.damaged(path, document["format"], str(error)) from None
    return list(document["notes"])


def _one_note_to_a_line(document: Json) -> str:
    """The file's text, laid out so that version control shows which note changed."""
    other_fields = {key: value for key, value in document.items() if key != "notes"}
    opening = json.dumps(other_fields, ensure_ascii=False).removesuffix("}")
    lines = ",\n".join(json.dumps(note, ensure_ascii=False) for note in document["notes"])
    return opening + ', "notes": [\n' + lines + "\n]}\n"


def _merge(notes: list[Json], incoming: list[Json], rewordings: bool) -> int:
    count_before = len(notes)
    known = {note["id"] for note in notes}
    for note in incoming:
        if note["id"] not in known:
            notes.append(note)
        elif rewordings:
            _add_if_reworded(notes, note)
    return len(notes) - count_before


def _add_if_reworded(notes: list[Json], note: Json) -> None:
    at = _position_or_error(notes, note["id"])
    if notes[at]["text"] == note["text"]:
        return
    # The copy's id follows from its text, so merging the same file twice adds nothing.
    digest = hashlib.sha256(ascii(note["text"]).encode()).hexdigest()[:8]
    reworded = note | {"id": f"{note['id']}-{digest}"}
    if note["author"] and note["author"] == notes[at]["author"]:
        # An edit keeps the name on a note, whoever makes it, so these words may be anyone's.
        reworded["author"] = f"Another wording of a note by {note['author']}"
    if _position(notes, reworded["id"]) is None:
        notes.insert(at + 1, reworded)


def _position(notes: list[Json], note_id: object) -> int | None:
    return next((at for at, note in enumerate(notes) if note["id"] == note_id), None)


def _position_or_error(notes: list[Json], note_id: object) -> int:
    at = _position(notes, note_id)
    if at is None:
        raise InputError("That note is no longer there. It may have been deleted.")
    return at


def _checked_note(given: object) -> Json:
    """A copy of the note as a file would give it back, if it is sound."""
    try:
        note: Json = json.loads(json.dumps(given, allow_nan=False))
        check_notes([note])
    except (TypeError, ValueError) as error:
        raise InputError(f"The note is malformed ({error}).") from None
    checked_text(note["text"])
    return note


def _checked_index(index: Any) -> int:
    if isinstance(index, bool) or not hasattr(index, "__index__"):
        raise InputError(f"A note's position must be a whole number, not {index!r}.")
    return int(index)


def _unsaved(text: str | None) -> str:
    return "" if text is None else f" The text that was not saved: {text}"
