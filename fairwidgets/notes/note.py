"""Notes as Python sees them."""

import math
import os
from collections.abc import Hashable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, overload

import numpy as np
import pandas as pd

from fairwidgets import documents as files
from fairwidgets.audit import Audit
from fairwidgets.core.comparison import Comparison, flat_index
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import CELLS
from fairwidgets.core.state import portable
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.core.state.portable import Json
from fairwidgets.notes.entries import figures_of, same_deltas
from fairwidgets.notes.markdown import to_markdown
from fairwidgets.notes.store import notes_of
from fairwidgets.sharing.export import readable_notes


class Note:
    """One note, as it stood when it was read from `audit.notes`.

    Attributes
    ----------
    text, author, time
        What was written, by whom (or None), and when, as a datetime in UTC.
    rule
        The decision rule at the time, in words.
    figures
        Each group's cells and Δ at the time. With no outcome: `n` and `flagged`.
    data_changed
        Whether the audit's data differs from the data that the note was written on.

    Examples
    --------
    >>> note = audit.annotate("Twice the false positive rate.")
    >>> audit.cutoff = 7
    >>> print(note.figures.loc["African-American", "fp"], note.data_changed)
    805 False
    """

    __slots__ = ("_entry", "_study")

    def __init__(self, entry: Json, study: Study) -> None:
        self._entry, self._study = entry, study

    @property
    def text(self) -> str:
        return str(self._entry["text"])

    @property
    def author(self) -> str | None:
        author: str | None = self._entry["author"]
        return author

    @property
    def time(self) -> datetime:
        time = datetime.fromisoformat(self._entry["time"])
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)

    @property
    def rule(self) -> str:
        return str(self._entry["figures"]["rule"])

    @property
    def data_changed(self) -> bool:
        return bool(self._entry["fingerprint"] != self._study.fingerprint)

    @property
    def figures(self) -> pd.DataFrame:
        groups = self._entry["figures"]["groups"]
        keys: list[Any] = [self._key(entry["group"]) for entry in groups]
        columns = self._entry["state"]["group_by"]
        index = flat_index(keys, "group")
        if len(columns) > 1:
            index = pd.MultiIndex.from_tuples(keys, names=columns)
        table = pd.DataFrame([entry["counts"] for entry in groups], index, list(CELLS))
        if (table % 1 == 0).all(axis=None) and not self._study.weighted:
            table = table.astype(np.int64)  # JSON does not tell 20 from 20.0.
        if self._study.outcome is None:
            return pd.DataFrame({"n": table.sum(axis=1), "flagged": table["tp"] + table["fp"]})
        for outcome in (0, 1):
            deltas = [entry["delta"][outcome] for entry in groups]
            table[f"delta_{outcome}"] = [math.nan if d is None else float(d) for d in deltas]
        return table

    def _key(self, labels: list[str]) -> Hashable:
        try:
            grouping = self._study.grouping(tuple(self._entry["state"]["group_by"]))
            return grouping.key(grouping.find_labels(labels))
        except InputError:  # The group has left the data, so only its label is known.
            return tuple(labels) if len(labels) > 1 else labels[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and self._entry["id"] == other._entry["id"]

    def __hash__(self) -> int:
        return hash(self._entry["id"])

    def __repr__(self) -> str:
        return f"<Note {self.text!r}{' (the data has changed since)' * self.data_changed}>"


class NoteList(Sequence[Note]):
    """An audit's notes, in order. Methods take a note or its position.

    Examples
    --------
    >>> note = audit.annotate("First.")
    >>> audit.notes
    [<Note 'First.'>]
    """

    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    def __iter__(self) -> Iterator[Note]:
        return iter([Note(entry, self._audit._now.study) for entry in readable_notes(self._audit)])

    def __len__(self) -> int:
        return len(readable_notes(self._audit))

    @overload
    def __getitem__(self, index: int) -> Note: ...
    @overload
    def __getitem__(self, index: slice) -> list[Note]: ...
    def __getitem__(self, index: int | slice) -> Note | list[Note]:
        return list(iter(self))[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def edit(self, note: Note | int, text: str) -> None:
        """Replace a note's text. Its state, figures and time stay.

        Examples
        --------
        >>> audit.notes.edit(audit.annotate("Draft."), "Final.")
        >>> audit.notes[0].text
        'Final.'
        """
        self._apply("edit", note, text=text)

    def move(self, note: Note | int, index: int) -> None:
        """Put a note at another position in the list, which is the order of the tour.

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
        self._audit._notebook.keep_in(path)

    def merge(self, path: str | os.PathLike[str]) -> int:
        """Add the notes of another file, such as a reader's download. Returns how many were new.

        Where both sides have a note and its text differs, both wordings are kept.

        Examples
        --------
        >>> reader = fw.load(audit.save("audit.json"), notes="reply.json")
        >>> note = reader.annotate("Why this cutoff?")
        >>> audit.notes.merge("reply.json")
        1
        """
        source = files.as_path(path)
        return self._audit._notebook.merge(notes_of(files.read(source, files.NOTES), source))

    def to_markdown(self) -> str:
        """Every note, with its rule and figures. Markup in users' text is escaped.

        Examples
        --------
        >>> note = audit.annotate("Compare the false positives.")
        >>> "| African-American | 1,369 | 805 |" in audit.notes.to_markdown()
        True
        """
        return to_markdown(list(self))

    def _apply(self, op: str, note: Note | int, **details: Any) -> None:
        self._audit._notebook.apply({"op": op, "id": self._find(note)._entry["id"], **details})

    def _find(self, note: object) -> Note:
        if isinstance(note, Note):
            return note
        notes = list(self)
        if not isinstance(note, int | np.integer) or not -len(notes) <= note < len(notes):
            raise InputError(
                f"Expected one of audit.notes or its position, not {note!r}. "
                f"The audit has {len(notes)} note{'s' * (len(notes) != 1)}."
            )
        return notes[int(note)]


def restore(audit: Audit, given: Note | int) -> None:
    entry = NoteList(audit)._find(given)._entry
    with audit._lock:
        study = audit._now.study
        state = portable.decode(study, entry["state"], audit._functions)
        # A function is known by its name alone, and every lambda has the same one.
        if isinstance(state.policy, ScoreFunction) and entry["fingerprint"] == study.fingerprint:
            now = figures_of(Comparison(study, state))
            if not same_deltas(entry["figures"], now):
                raise InputError(
                    f"This note was written with another function named {state.policy.name}, and "
                    "code is never stored. Set audit.policy to that function first."
                )
        audit._adopt(state)
