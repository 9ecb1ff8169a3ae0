"""Homework as one page that needs nothing installed."""

import hashlib
import json
from collections.abc import Sequence
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.sharing.report import standalone, write_page
from fairwidgets.teaching.tasks import task_from


class Assignment:
    """Tasks that students do in a browser, and that `fw.grade` marks.

    Parameters
    ----------
    exercises
        A list of tasks. Each is an `Exercise`; a `Simulator`, on which both criteria must hold; a
        question as text; `{"question": ..., "answer": 0.45, "tolerance": 0.01}` for a number; or
        `{"question": ..., "choices": [...], "answer": ...}`.
    title
        The page's heading.

    Examples
    --------
    >>> task = fw.Exercise(audit, "Bring the FPR gap under 2 points.")
    >>> fw.Assignment([task, "Who should choose the cutoff?"], title="Week 3")
    <Assignment 'Week 3': 2 tasks>
    """

    def __init__(self, exercises: Sequence[Any], *, title: str) -> None:
        if not isinstance(exercises, list | tuple) or not exercises:
            raise InputError("An assignment takes a list of tasks, such as [exercise, 'Why?'].")
        if not isinstance(title, str) or not title.strip():
            raise InputError(f"title must be some text, not {title!r}.")
        self._title, self._tasks = title, [task_from(each) for each in exercises]
        identity = json.dumps([title, *(task.identity() for task in self._tasks)], sort_keys=True)
        self._id = hashlib.sha256(identity.encode()).hexdigest()[:16]

    def to_html(self, path: str | PathLike[str]) -> Path:
        """Write the students' page to `path`. It holds the counts, and no answer key or note.

        Examples
        --------
        >>> fw.Assignment(["Why?"], title="Week 3").to_html("week3.html").name
        'week3.html'
        """
        tasks = [task.for_page() for task in self._tasks]
        payload = {
            "view": "Assignment",
            "assignment": {"id": self._id, "title": self._title, "tasks": tasks},
        }
        prompts = "".join(f"<li>{escape(task.prompt)}</li>" for task in self._tasks)
        preview = f"<ol>{prompts}</ol><p>To answer, open this file in a web browser.</p>"
        return write_page(path, standalone(self._title, payload, preview))

    def __repr__(self) -> str:
        return (
            f"<Assignment {self._title!r}: {len(self._tasks)} task{'s' * (len(self._tasks) > 1)}>"
        )
