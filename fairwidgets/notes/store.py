"""An audit's notes, and the file that keeps them.

The file is the truth. Each change reads it afresh under a lock, so writers never undo each other.
"""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.schema import Json
from fairwidgets.notes.entries import checked_text
from fairwidgets.notes.redaction import presenter
from fairwidgets.notes.schema import check_notes
from fairwidgets.storage import disk, json_formats

_LOCK_SECONDS = 20


class NoteStore:
    def __init__(self, study: Study, changed: Callable[[], None] = lambda: None) -> None:
        self.study = study
        self.path: Path | None = None
        # Why the file could not be read at the last attempt; empty if it could.
        self.problem = ""
        self._changed, self._present = changed, presenter(study)
        self._document: Json = {
            "format": json_formats.NOTES,
            "version": json_formats.VERSION,
            "notes": [],
        }
        self._raw = b""
        self._presented: tuple[Json | None, list[Json]] = None, []
        # Undo sends back a note as it was presented, which may be less than was stored.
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
            if self._presented[0] is not self._document:
                self._presented = self._document, list(map(self._present, self._document["notes"]))
            return list(self._presented[1])

    def readable_entries(self) -> list[Json]:
        entries = self.entries()
        if self.problem:
            raise InputError(self.problem)
        return entries

    def apply(self, op: Mapping[str, Any]) -> None:
        """Add, edit, delete or move one note. If this raises, nothing has changed."""
        if not isinstance(op, Mapping):
            raise InputError(f"A change to the notes must be a dict, not {op!r}.")
        kind = one_of("change to the notes", op.get("op"), ["add", "edit", "delete", "move"])
        added = _checked_note(op.get("note")) if kind == "add" else None
        text = checked_text(op.get("text")) if kind == "edit" else (added or {}).get("text")
        with self._editing(text) as notes:
            at = _position(notes, added["id"] if added else op.get("id"))
            if added:
                if at is None:
                    index = len(notes) if op.get("index") is None else _checked_index(op["index"])
                    notes.insert(index, self._deleted.get(added["id"], added) | {"text": text})
            elif at is None:
                if kind != "delete":
                    raise InputError("That note is no longer there. It may have been deleted.")
            elif kind == "edit":
                notes[at] = notes[at] | {"text": text}
            elif kind == "move":
                index = _checked_index(op.get("index"))
                notes.insert(max(index + len(notes), 0) if index < 0 else index, notes.pop(at))
            else:
                self._deleted[op["id"]] = notes.pop(at)

    def merge(self, incoming: list[Json], rewordings: bool = True) -> int:
        """Add the notes that are new here, and say how many there were."""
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
            self.entries()
            other._refresh()
            if self._document["notes"]:
                other.merge(self._document["notes"])
            self.path, self._document, self._raw = other.path, other._document, other._raw
        self._changed()

    @contextmanager
    def _editing(self, text: str | None = None) -> Iterator[list[Json]]:
        """Lend the latest notes, and write them back. A failure hands back the unsaved `text`."""
        try:
            with self._lock, _locked(self.path):
                self._refresh()
                notes = list(self._document["notes"])
                yield notes
                if notes != self._document["notes"]:
                    self._write(self._document | {"notes": notes})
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
            notes_of(document, self.path, self._document["notes"])
            self._document, self._raw = document, raw

    def _write(self, document: Json) -> None:
        if self.path:
            disk.write_atomically(self.path, _laid_out(document))
        self._document, self._raw = document, b""


def notes_of(document: Json, path: Path, known: list[Json] | None = None) -> list[Json]:
    try:
        check_notes(document.get("notes"), known)
    except ValueError as error:
        raise json_formats.damaged(path, document["format"], str(error)) from None
    return list(document["notes"])


@contextmanager
def _locked(path: Path | None) -> Iterator[None]:
    if path is None:
        yield
        return
    from filelock import FileLock

    with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS):
        yield


def _laid_out(document: Json) -> str:
    """One note to a line, which suits version control."""
    head = {key: value for key, value in document.items() if key != "notes"}
    lines = ",\n".join(json.dumps(note, ensure_ascii=False) for note in document["notes"])
    return f'{json.dumps(head, ensure_ascii=False)[:-1]}, "notes": [\n{lines}\n]}}\n'


def _merge(notes: list[Json], incoming: list[Json], rewordings: bool) -> int:
    before, known = len(notes), {note["id"] for note in notes}
    for note in incoming:
        at = _position(notes, note["id"]) if note["id"] in known else None
        if at is None:
            notes.append(note)
        elif rewordings and notes[at]["text"] != note["text"]:
            # Both wordings stay. The id follows from the text, so merging twice adds nothing.
            digest = hashlib.sha256(ascii(note["text"]).encode()).hexdigest()[:8]
            twin = note | {"id": f"{note['id']}-{digest}"}
            if _position(notes, twin["id"]) is None:
                notes.insert(at + 1, twin)
    return len(notes) - before


def _position(notes: list[Json], name: object) -> int | None:
    return next((at for at, note in enumerate(notes) if note["id"] == name), None)


def _checked_note(given: object) -> Json:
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
