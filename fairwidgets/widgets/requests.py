"""Everything that a page may ask of the kernel, as one table. The page's types are made from it."""

import base64
import logging
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fairwidgets.coordinator import Coordinator
from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, collect_warnings, one_of
from fairwidgets.core.schema import TEXT, Json, many, record
from fairwidgets.core.state import portable
from fairwidgets.notes.schema import CHOICES, NOTE_CHANGE
from fairwidgets.sharing.document import Outline
from fairwidgets.sharing.report import report
from fairwidgets.wire.questions import QUESTIONS, Question, answer


class Request(NamedTuple):
    # Called with the coordinator or the form, and the arguments by name. It may return nothing.
    serve: Callable[..., Json | None]
    arguments: dict[str, Json]
    reply: Json = record({})


def respond(coordinator: Coordinator, message: Json) -> Json:
    return respond_from(REQUESTS, coordinator, message)


def respond_from(requests: Mapping[str, Request], subject: object, message: Json) -> Json:
    """Every request gets a response, so that the page shows a fault and never waits for ever."""
    response: Json = {"id": message.get("id")}
    try:
        response["reply"] = _served(requests, subject, message) or {}
    except (InputError, OSError) as error:
        response["error"] = str(error)
    except Exception as error:
        response["error"] = f"Python raised {type(error).__name__}: {error}"
        logging.getLogger(__name__).exception("A request from a view failed.")
    return response


def _served(requests: Mapping[str, Request], subject: object, message: Json) -> Json | None:
    request = requests[one_of("request", message.get("type"), list(requests))]
    try:
        schema.check(message, record(request.arguments))
    except ValueError as error:
        raise InputError(f"The page's request is malformed ({error}). Reload the page.") from None
    return request.serve(subject, **{name: message[name] for name in request.arguments})


def _restore(coordinator: Coordinator, note: str) -> None:
    entries = {entry["id"]: entry for entry in coordinator.notes.entries()}
    if note not in entries:
        raise InputError("That note is no longer there. It may have been deleted.")
    coordinator.restore(entries[note])


def _report(
    coordinator: Coordinator, title: str, author: str, min_group_size: int, choices: Json
) -> Json:
    with collect_warnings() as said:
        html = report(coordinator, Outline(title, author, choices=choices), min_group_size or None)
    return {"html": html, "warning": " ".join(said)}


def _save(_: Coordinator, file: str, content: str) -> Json:
    """Write into the working folder, under a plain name that no file has yet."""
    if not re.fullmatch(r"[a-z-]+\.(csv|svg|png|html|json|md)", file):
        raise InputError(f"A view cannot save a file named {file!r}.")
    decoded = base64.b64decode(content)
    path = unused(Path(file))
    with path.open("xb") as opened:
        opened.write(decoded)
    return {"path": str(path.resolve())}


def _keep_notes(coordinator: Coordinator) -> Json:
    """Give the notes a new file in the working folder. One that exists may be another audit's."""
    path = coordinator.notes.path
    if path is None:
        path = unused(Path("notes.json"))
        path.touch()  # So that the name is taken, even before the first note.
        coordinator.notes.keep_in(path)
    return {"file": path.name}


def unused(wanted: Path) -> Path:
    """The first of table.csv, table-2.csv, table-3.csv and so on that does not exist."""
    path, number = wanted, 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path


def _asking(name: str, question: Question) -> Request:
    """A question is about the state that the page shows, which Python may not have yet."""

    def serve(coordinator: Coordinator, state: Json, **arguments: Any) -> Json:
        seen = portable.decode(coordinator.study, state, coordinator.functions)
        return answer(coordinator, Comparison(coordinator.study, seen), name, arguments)

    reply = record({"rows": many(question.row), "warning": TEXT})
    return Request(serve, {"state": portable.STATE, **question.arguments}, reply)


REQUESTS = {
    "set": Request(lambda coordinator, patch: coordinator.patch(patch), {"patch": portable.PATCH}),
    "note": Request(
        lambda coordinator, change: coordinator.change_notes(change), {"change": NOTE_CHANGE}
    ),
    "keep_notes": Request(_keep_notes, {}, record({"file": TEXT})),
    "restore": Request(_restore, {"note": TEXT}),
    "report": Request(
        _report,
        {"title": TEXT, "author": TEXT, "min_group_size": schema.COUNT, "choices": CHOICES},
        record({"html": TEXT, "warning": TEXT}),
    ),
    "save": Request(_save, {"file": TEXT, "content": TEXT}, record({"path": TEXT})),
    **{name: _asking(name, question) for name, question in QUESTIONS.items()},
}
