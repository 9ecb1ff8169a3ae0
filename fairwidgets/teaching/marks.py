"""The table that `grade` returns, and the class at a glance."""

import csv
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from fairwidgets.teaching.tasks import UNREADABLE, ChoiceTask, ExerciseTask, NumberTask, Task
from fairwidgets.text import cells, sentences

MARKED, DUPLICATE = "marked", "duplicate"
_MOST_LISTED = 5


class Marks(pd.DataFrame):
    @property
    def _constructor(self) -> type["Marks"]:
        return Marks

    def _inert(self) -> pd.DataFrame:
        return pd.DataFrame(self).astype(object).map(cells.inert).rename(index=cells.inert)

    def to_csv(self, *given: Any, **options: Any) -> Any:
        # Quoted, a text cannot split into a new cell where the spreadsheet expects semicolons.
        options.setdefault("quoting", csv.QUOTE_NONNUMERIC)
        return self._inert().to_csv(*given, **options)

    def to_excel(self, *given: Any, **options: Any) -> None:  # type: ignore[misc]
        self._inert().to_excel(*given, **options)

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in self.attrs.get("class", ()))
        table = pd.DataFrame(self).to_html(border=0, na_rep="–", max_rows=200)
        return f'<div class="tex2jax_ignore mathjax_ignore">{lines}{table}</div>'

    def __repr__(self) -> str:
        return "\n".join([*self.attrs.get("class", ()), repr(pd.DataFrame(self))])


def at_a_glance(tasks: Sequence[Task], marks: pd.DataFrame) -> list[str]:
    """Of those who were marked, each counted once."""
    marked, lines = marks[marks["status"] == MARKED], [f"Files: {_tally(marks['status'])}."]
    for place, task in enumerate(tasks if len(marked) else (), start=1):
        prefix = f"task_{place}_"
        own = {
            str(name).removeprefix(prefix): column
            for name, column in marked.items()
            if str(name).startswith(prefix)
        }
        parts = [
            f"{own['passed'].sum()} of {len(marked)} passed."
            if "passed" in own
            else f"{own['answer'].str.strip().astype(bool).sum()} of {len(marked)} answered."
        ]
        if isinstance(task, NumberTask):
            names = marked.loc[own["read_as"] == UNREADABLE, "name"].tolist()
            if names:
                parts.append(f"Unreadable, so mark by hand: {', '.join(names)}.")
        if isinstance(task, ChoiceTask):
            parts.append(f"Chosen: {_tally(own['answer'].replace('', 'nothing'))}.")
        if isinstance(task, ExerciseTask):
            parts += _of_exercise(task, own)
        lines.append(sentences.joined(f"Task {place}:", *parts))
    return lines


def _of_exercise(task: ExerciseTask, own: dict[str, Any]) -> list[str]:
    start = task.exercise._start
    watched = start.study.metric(task.exercise._goal["watch"]).name_in_sentence
    pairs = pd.Series(
        [
            f"{a:g} and {b:g}"
            for a, b in zip(own["focus_cutoff"], own["reference_cutoff"], strict=True)
        ]
    )
    spans = (
        f"{own[side].min():g} to {own[side].max():g}"
        for side in ("focus_cutoff", "reference_cutoff")
    )
    where = (
        _tally(pairs)
        if pairs.nunique() <= _MOST_LISTED
        else f"{', and '.join(spans)}; most often {_tally(pairs, 3)}"
    )
    return [
        f"Predicted for the {watched} gap: {_tally(own['prediction'].replace('', 'nothing'))}.",
        f"Cutoffs for {sentences.first_few(start.labels)}: {where}.",
    ]


def _tally(values: "pd.Series[Any]", most: int | None = None) -> str:
    return ", ".join(
        f"{value} ({count})" for value, count in values.value_counts().iloc[:most].items()
    )
