"""What makes a report a document: its first page, its sections and its back matter."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.schema import TEXT, Json, many, named, record, row
from fairwidgets.notes.choices import without_withheld
from fairwidgets.notes.entries import name_of_view
from fairwidgets.notes.schema import CHOICES
from fairwidgets.text import method, sentences, setting
from fairwidgets.wire import catalogue

_ENTRIES = many(row(TEXT, TEXT))
_SECTION = named("Section", record({"view": TEXT, "heading": TEXT, "choices": CHOICES}))
DOCUMENT = named(
    "ReportDocument",
    record(
        {
            **dict.fromkeys(("title", "author", "date", "summary"), TEXT),
            "choices": CHOICES,
            "sections": many(_SECTION),
            "terms": _ENTRIES,
            "method": _ENTRIES,
            "limits": many(TEXT),
        }
    ),
)
# Every report opens with it.
_FINDINGS = "Findings"
_MOST_MODELS_IN_TITLE = 3


class Outline(NamedTuple):
    """What the author asks for. `choices` are those of a view on a page, which prevail."""

    title: str | None = None
    author: str | None = None
    sections: Sequence[Any] | None = None
    choices: Json | None = None


def document(own: Coordinator, shared: Coordinator, outline: Outline) -> Json:
    """`own` is the author's audit, with its open views. `shared` is as readers may see it."""
    comparison, study, today = shared.shown, shared.study, date.today()

    def choices(view: object = None) -> Json:
        made = own.choices(view) | (outline.choices or {})
        return without_withheld(study, made) if minimum_of(study) else made

    subject = sentences.first_few(list(study.tallies), _MOST_MODELS_IN_TITLE)
    if study.decided:
        subject = sentences.say(comparison, "who was {acted}")
    return {
        "title": _text("title", outline.title) or f"A fairness audit of {subject}",
        "author": _text("author", outline.author),
        "date": f"{today.day} {today:%B %Y}",
        "summary": sentences.joined(
            method.who_is_counted(comparison),
            setting.setting(comparison),
            sentences.assumption(comparison),
        ),
        "choices": choices(),
        "sections": [
            {"view": name, "heading": catalogue.LISTINGS[name].question, "choices": choices(view)}
            for view in _views(study, outline.sections)
            if (name := _checked_name(study, view)) != _FINDINGS
        ],
        "terms": method.terms(comparison),
        "method": method.facts(comparison),
        "limits": method.limits(comparison),
    }


def _text(name: str, given: object) -> str:
    if given is not None and not isinstance(given, str):
        raise InputError(f"{name} must be text, not {given!r}.")
    return (given or "").strip()


def _views(study: Study, sections: object) -> Sequence[object]:
    if sections is not None:
        return sections if isinstance(sections, list | tuple) else [sections]
    listings = catalogue.results()
    possible = [name for name in listings if not catalogue.why_not(study, name)]
    # As on the Explorer's first screen, which also holds the views that have no tab.
    opens = [name for name in possible if listings[name].opens_without_outcome]
    first = possible[:1] if study.knows_errors else opens
    return list(
        dict.fromkeys([*first, *(name for name in possible if not listings[name].tab), *possible])
    )


def _checked_name(study: Study, view: object) -> str:
    name = one_of("section", name_of_view(view), list(catalogue.results()))
    if reason := catalogue.why_not(study, name):
        raise InputError(reason)
    return name
