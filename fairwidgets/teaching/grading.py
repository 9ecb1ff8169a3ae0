"""Mark a folder of answers files. Nothing in a file is trusted but what the student chose."""

import json
import re
from os import PathLike
from pathlib import Path

import pandas as pd

from fairwidgets.core import schema
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import TEXT, Json
from fairwidgets.ingest.files.archives import SYSTEM_FILES
from fairwidgets.ingest.spelling import fold
from fairwidgets.storage import json_formats
from fairwidgets.teaching.assignment import Assignment
from fairwidgets.teaching.marks import DUPLICATE, MARKED, Marks, at_a_glance

_MOST_BYTES = 1_000_000
_HEAD = schema.record({"assignment": TEXT, "title": TEXT, "name": TEXT, "time": TEXT})
# A workbook cannot hold these, and a terminal would obey some.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def grade(assignment: Assignment, folder: str | PathLike[str]) -> pd.DataFrame:
    """A row for each file in `folder` and its subfolders, marked against `assignment`.

    Every goal is judged again from the cutoffs in the file. `status` is "marked", "duplicate",
    "another assignment" or "damaged", and `note` says more. `passed` counts the right tasks;
    free text is left to you. The table shows the class at a glance, which is also in
    `attrs["class"]`. Its `to_csv` and `to_excel` never let a student's text run as a formula.

    Examples
    --------
    >>> import pathlib
    >>> pathlib.Path("handed-in").mkdir()
    >>> _ = pathlib.Path("handed-in/late.json").write_text("{")
    >>> fw.grade(fw.Assignment(["Why?"], title="Week 3"), "handed-in")["status"].tolist()
    ['damaged']
    """
    if not isinstance(assignment, Assignment):
        raise InputError("grade takes the Assignment itself, made as it was for the students.")
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise InputError(
            f"{root} is not a folder. Put the answers files in one, and give its path."
        )
    names = sorted(path.relative_to(root) for path in root.rglob("*") if path.is_file())
    rows = [
        _cleaned({"file": name.as_posix()} | _row(assignment, root / name))
        for name in names
        if not any(part.startswith((".", "__MACOSX", *SYSTEM_FILES)) for part in name.parts)
    ]
    if not rows:
        raise InputError(f"{root} holds no files. Put the answers files there.")
    _mark_duplicates(rows)
    columns = dict.fromkeys(
        [
            "file",
            "name",
            "status",
            "passed",
            *(key for row in rows for key in row if key.startswith("task_")),
            "time",
            "note",
        ]
    )
    marks = Marks(rows, columns=list(columns)).set_index("file")
    marks = marks.astype(
        {"passed": "Int64"} | dict.fromkeys(marks.filter(like="_passed"), "boolean")
    )
    marks.attrs["class"] = at_a_glance(assignment._tasks, marks)
    return marks


def _row(assignment: Assignment, path: Path) -> Json:
    who: Json = {}
    try:
        answers = _read(path)
        who = {"name": " ".join(answers["name"].split()), "time": answers["time"]}
        if answers["assignment"] != assignment._id:
            is_renamed = answers["title"] != assignment._title
            cause = (
                f"It answers {answers['title']!r}."
                if is_renamed
                else "Its title is the same, but its tasks or data differ."
            )
            return who | {"status": "another assignment", "note": cause}
        tasks = assignment._tasks
        schema.check(answers, schema.record({"tasks": schema.row(*(task.shape for task in tasks))}))
        results = {
            f"task_{place}_{name}": value
            for place, (task, work) in enumerate(zip(tasks, answers["tasks"], strict=True), start=1)
            for name, value in task.marks(work).items()
        }
    except (ValueError, OSError, RecursionError, OverflowError) as error:
        return who | {"status": "damaged", "note": f"It cannot be marked: {error}"}
    passed = sum(value for name, value in results.items() if name.endswith("_passed"))
    return who | {"status": MARKED, "passed": passed, "note": ""} | results


def _read(path: Path) -> Json:
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError("it is over 1 MB, and so no answers file. Unpack it if it is an archive")
    try:
        answers = json_formats.strict_json(path.read_bytes())
    except (json.JSONDecodeError, UnicodeError):
        raise ValueError(
            "it is no answers file, or is cut short. Unpack it if it is an archive"
        ) from None
    if not isinstance(answers, dict) or answers.get("format") != json_formats.ANSWERS:
        raise ValueError("it is no answers file")
    if answers.get("version") != json_formats.VERSION:
        raise ValueError(
            f"its version is {answers.get('version')!r}. A newer fairwidgets may read it"
        )
    schema.check(answers, _HEAD)
    return answers


def _cleaned(row: Json) -> Json:
    return {
        name: _CONTROL.sub("\ufffd", value) if isinstance(value, str) else value
        for name, value in row.items()
    }


def _mark_duplicates(rows: list[Json]) -> None:
    """The latest file under a name stands. Others keep their marks, as names can be shared."""
    latest: dict[str, str] = {}
    marked = [row for row in rows if row["status"] == MARKED]
    for row in sorted(marked, key=lambda row: row["time"], reverse=True):
        stands = latest.setdefault(fold(row["name"]), row["file"])
        if stands != row["file"]:
            row.update(status=DUPLICATE, note=f"{stands} has the same name, and is no older.")
