"""One note, as Python sees it."""

import math
from collections.abc import Hashable
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError
from fairwidgets.core.formula import CELLS
from fairwidgets.core.schema import Json
from fairwidgets.core.tables import flat_index
from fairwidgets.notes.entries import is_current, means_kept


class Note:
    """One note, as it stood when it was read from `audit.notes`.

    Attributes
    ----------
    text, author, time
        What was written, by whom (or None), and when, as a datetime in UTC.
    rule
        The decision rule at the time, in words.
    figures
        Each group's cells and Δ at the time. With no outcome: `n` and `flagged`. Each amount adds
        a column of means, such as `mean_rate`.
    data_changed
        Whether the audit's data, or its `inclusive`, differs from what the note was written on.

    Examples
    --------
    >>> note = audit.annotate("Twice the false positive rate.")
    >>> audit.cutoff = 7
    >>> print(note.figures.loc["African-American", "fp"], note.data_changed)
    805 False
    """

    __slots__ = ("_entry", "_study")

    def __init__(self, entry: Json, study: Study) -> None:
        self._entry = entry
        self._study = study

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
        return not is_current(self._study, self._entry)

    @property
    def figures(self) -> pd.DataFrame:
        figures = self._entry["figures"]
        table = self._counted()
        by_group = [means_kept(figures, group) for group in figures["groups"]]
        for amount in figures.get("amounts", ()):
            table[f"mean_{amount['name']}"] = [means[amount["name"]] for means in by_group]
        return table

    def _counted(self) -> pd.DataFrame:
        groups = self._entry["figures"]["groups"]
        counts = [entry["counts"] for entry in groups]
        table = pd.DataFrame(counts, index=self._index(groups), columns=list(CELLS))
        if (table % 1 == 0).all(axis=None) and not self._study.weighted:
            table = table.astype(np.int64)  # JSON does not tell 20 from 20.0.
        if not self._study.has_decision:
            return pd.DataFrame({"n": table.sum(axis=1)})
        if self._study.outcome is None:
            return pd.DataFrame({"n": table.sum(axis=1), "flagged": table["tp"] + table["fp"]})
        if any("unknown" in entry for entry in groups):
            table["outcome_unknown"] = [sum(entry.get("unknown", ())) for entry in groups]
        for outcome in (0, 1):
            deltas = [entry["delta"][outcome] for entry in groups]
            table[f"delta_{outcome}"] = [math.nan if d is None else float(d) for d in deltas]
        return table

    def _index(self, groups: list[Json]) -> pd.Index:
        keys: list[Any] = [self._key(entry["group"]) for entry in groups]
        group_by = self._entry["state"]["group_by"]
        if len(group_by) > 1:
            return pd.MultiIndex.from_tuples(keys, names=group_by)
        return flat_index(keys, "group")

    def _key(self, labels: list[str]) -> Hashable:
        """The group as the audit's tables show it: the number 2020, say, for the label "2020"."""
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
        remark = " (the data has changed since)" if self.data_changed else ""
        return f"<Note {self.text!r}{remark}>"
