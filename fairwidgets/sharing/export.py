"""Prepare an audit to leave Python, and write its report."""

import re
from contextlib import suppress
from pathlib import Path

from fairwidgets import documents as files
from fairwidgets.audit import Audit
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import pooled_function, whole_of, withhold
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.state import portable
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.core.state.portable import Json
from fairwidgets.notes.redaction import narrowed
from fairwidgets.sharing.report import page


def shareable(audit: Audit, least: int | None) -> Audit:
    if least is None:
        return audit
    now, notes = audit._now, readable_notes(audit)
    study, moved = withhold(now.study, least)
    functions = {
        name: pooled_function(policy, now.study, moved)
        for name, policy in functions_in_use(audit, notes).items()
    }
    state, replaced = narrowed(study, portable.encode(now.study, now.state))
    if replaced:
        warn(
            f"min_group_size={least} withholds what the {' and the '.join(replaced)} named, so "
            "the shared audit opens with the default there. Choose larger groups or strata."
        )
    shared = audit._of(study, portable.decode(study, state, functions))
    shared._functions = functions | shared._functions
    shared._notebook.merge(notes)
    return shared


def readable_notes(audit: Audit) -> list[Json]:
    notes = audit._notebook.entries()
    if audit._notebook.problem:
        raise InputError(audit._notebook.problem)
    return notes


def functions_in_use(audit: Audit, notes: list[Json]) -> dict[str, ScoreFunction]:
    """The function policies of the state and the notes, with results for each model they meet."""
    now, functions = audit._now, dict(audit._functions)
    used = [now.state.policy.name] if isinstance(now.state.policy, ScoreFunction) else []
    for state in (note["state"] for note in notes):
        if state["policy"]["kind"] == "function" and state["policy"]["name"] in functions:
            used.append(state["policy"]["name"])
            with suppress(InputError):  # Such a note says what it lacks when it is restored.
                policy = portable.decode(now.study, state, functions).policy
                assert isinstance(policy, ScoreFunction)
                functions[policy.name] = policy
    return {name: functions[name] for name in used}


def for_file(audit: Audit, path: Path, least: int | None) -> Audit:
    if path == audit._notebook.path:
        raise InputError(f"{path} is this audit's notes file. Choose another path.")
    shared = shareable(audit, least)
    _warn_of_mentions(shared._now.study, readable_notes(shared))
    return shared


def write_report(audit: Audit, given: object, least: int | None) -> Path:
    path = files.as_path(given)
    return write_page(path, page(for_file(audit, path, least)))


def write_page(given: object, html: str) -> Path:
    path = files.as_path(given)
    if path.suffix.lower() == ".pdf":
        raise InputError("A report is a web page. Save it as .html, then print it to PDF.")
    start = files.contents(path)[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    is_page = start == b"<" or (path.suffix.lower() in (".html", ".htm") and start != b"{")
    if files.contents(path) and not is_page:
        raise InputError(f"{path} is not a web page, and was left as it is. Choose another path.")
    files.write_atomically(path, html)
    return path


def _warn_of_mentions(study: Study, notes: list[Json]) -> None:
    def labels(source: Study) -> set[str]:
        return {text for factor in (*source.groups, *source.covariates) for text in factor.labels}

    text = "\n".join(note["text"] for note in notes)
    named = [
        label
        for label in sorted(labels(whole_of(study)) - labels(study))
        # Numbers and initials would match almost any text.
        if re.search(r"[^\W\d]{2}", label) and re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text)
    ]
    if named:
        warn(f"A note's text names {listing(named)}, which is withheld. Text is shared as written.")
