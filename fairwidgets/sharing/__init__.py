"""Notes, saved audits and the report. The names here are those that `Audit` calls."""

from fairwidgets.notes.entries import anchor_of, new_note
from fairwidgets.notes.note import Note, NoteList, restore
from fairwidgets.notes.redaction import presenter
from fairwidgets.notes.store import Notebook
from fairwidgets.sharing.export import shareable, write_report
from fairwidgets.sharing.saved import save

__all__ = [
    "Note",
    "NoteList",
    "Notebook",
    "anchor_of",
    "new_note",
    "presenter",
    "restore",
    "save",
    "shareable",
    "write_report",
]
