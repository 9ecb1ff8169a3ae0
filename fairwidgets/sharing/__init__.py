"""Notes, saved audits and the report. The names here are those that `Audit` calls."""

from fairwidgets.sharing.export import shareable, write_report
from fairwidgets.sharing.figures import anchor_of, new_note
from fairwidgets.sharing.notebook import Notebook
from fairwidgets.sharing.notes import Note, NoteList, restore
from fairwidgets.sharing.redaction import presenter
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
