"""What makes a report a document: its first page, its evidence, its method and its appendix."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.findings.ranking import Findings, find
from fairwidgets.core.schema import FLAG, TEXT, Json, many, named, nullable, record, row
from fairwidgets.notes.choices import without_withheld
from fairwidgets.notes.schema import CHOICES
from fairwidgets.sharing import appendix
from fairwidgets.text import brief, findings, method, numbers, sentences
from fairwidgets.wire import catalogue, claims

_ENTRIES = many(row(TEXT, TEXT))
_BRIEF = record(
    {
        **dict.fromkeys(("verdict", "headline", "detail", "caveat"), TEXT),
        "audited": _ENTRIES,
        "claim": nullable(claims.CLAIM),
        "others": many(TEXT),
        "untold": many(TEXT),
    }
)
_FINDING = record({"heading": TEXT, "headline": TEXT, "detail": TEXT, "claim": claims.CLAIM})
_EVIDENCE = record({"findings": many(_FINDING), "rest": TEXT, "remarks": many(TEXT)})
_SECTION = record({"view": TEXT, "heading": TEXT, "preface": TEXT, "choices": CHOICES})
_APPENDIX = record({"sections": many(_SECTION), "is_printed": FLAG, "terms": _ENTRIES})
DOCUMENT = named(
    "ReportDocument",
    record(
        {
            **dict.fromkeys(("title", "author", "date"), TEXT),
            "choices": CHOICES,
            "brief": named("ReportBrief", _BRIEF),
            "evidence": named("ReportEvidence", _EVIDENCE),
            "method": _ENTRIES,
            "terms": _ENTRIES,
            "appendix": named("ReportAppendix", _APPENDIX),
        }
    ),
)
# With more, the report could run past four pages.
_MOST_FINDINGS = 6
_HEADING = "Finding {number}, to the disadvantage of {who}"
_HEADING_EITHER_WAY = "Finding {number}, between {who} and {others}"
_REST = "These are {shown} of the {count} findings. The report's file has them all."
# The headings of the table under each note.
_IN_NOTES = "FPR FNR PPV Δ Reference"


class Outline(NamedTuple):
    """What the author asks for. `choices` are those of a view on a page, which prevail."""

    title: str | None = None
    author: str | None = None
    sections: Sequence[Any] | None = None
    choices: Json | None = None


def document(own: Coordinator, shared: Coordinator, outline: Outline) -> Json:
    """`own` is the author's audit, with its open views. `shared` is as readers may see it."""
    comparison, study, today = shared.shown, shared.study, date.today()
    found = find(comparison)

    def choices(view: object = None) -> Json:
        made = own.choices(view) | (outline.choices or {})
        return without_withheld(study, made) if minimum_of(study) else made

    def section(name: str, made: Json) -> Json:
        return {
            "view": name,
            "heading": catalogue.LISTINGS[name].question,
            "preface": appendix.preface(comparison, name, made, has_findings=bool(found.claims)),
            "choices": made,
        }

    evidence = _evidence(comparison, found)
    sections = [
        section(name, choices(view))
        for name, view in appendix.views(shared, outline.sections)
        # The list of findings would only repeat the evidence, unless that left some out.
        if name != "Findings" or evidence["rest"]
    ]
    facts = method.in_short(comparison, found.comparisons)
    in_notes = _IN_NOTES if shared.notes.readable_entries() else ""
    printed = sentences.joined(_wording(comparison, evidence), in_notes)
    terms = method.terms_used(comparison, printed)
    other_terms = [entry for entry in method.terms(comparison) if entry not in terms]

    # The findings are of this model alone.
    subject = comparison.state.model
    if not study.has_decision:
        subject = sentences.first_few_phrases(list(study.amounts))
    elif study.decided or study.stages:
        subject = sentences.say(comparison, "who was {acted}")
    return {
        "title": _text("title", outline.title) or f"A fairness audit of {subject}",
        "author": _text("author", outline.author),
        "date": f"{today.day} {today:%B %Y}",
        "choices": choices(),
        "brief": _brief(comparison, found),
        "evidence": evidence,
        "method": facts,
        "terms": terms,
        "appendix": {
            "sections": sections,
            "is_printed": outline.sections is not None,
            "terms": [*other_terms, ("The views' intervals", method.intervals(comparison))],
        },
    }


def _brief(comparison: Comparison, found: Findings) -> Json:
    conclusion = brief.conclusion(comparison, found)
    return {
        "audited": brief.audited(comparison),
        "verdict": conclusion.verdict,
        "claim": conclusion.claim and claims.encode(conclusion.claim),
        "headline": conclusion.headline,
        "detail": conclusion.detail,
        "others": list(conclusion.others),
        "untold": brief.untold(comparison, found),
        "caveat": brief.caveat(comparison, found),
    }


def _evidence(comparison: Comparison, found: Findings) -> Json:
    """It has every finding of the first page, and as many of the gravest others as fit."""
    every, featured = [*found.claims, *found.further], brief.featured(found)
    others = [claim for claim in every if claim not in featured]
    kept = [*featured, *others][:_MOST_FINDINGS]
    said = findings.in_words(comparison, found)
    said_of_kept = [each for each in said if each.claim in kept]
    shown = [
        {
            "heading": (_HEADING if each.claim.has_direction else _HEADING_EITHER_WAY).format(
                number=number, **brief.sides_of(comparison, each.claim)
            ),
            "headline": each.headline,
            "detail": each.detail,
            "claim": claims.encode(each.claim),
        }
        for number, each in enumerate(said_of_kept, start=1)
        if each.claim
    ]
    rest = _REST.format(shown=len(shown), count=numbers.count(len(every)))
    return {
        "findings": shown,
        "rest": rest if len(every) > len(shown) else "",
        "remarks": [each.headline for each in said if not each.claim],
    }


def _wording(comparison: Comparison, evidence: Json) -> str:
    """The words of the evidence, with the measures that head its tables."""
    words = list(evidence["remarks"])
    for finding in evidence["findings"]:
        words += [finding["headline"], finding["detail"], "interval"]
        if "written" in finding["claim"]:
            continue
        words.append("tolerance")
        if finding["claim"]["metric"] not in ("selection_rate", "calibration", "delta"):
            words.append(comparison.study.metrics[finding["claim"]["metric"]].title)
    return sentences.joined(*words)


def _text(name: str, given: object) -> str:
    if given is not None and not isinstance(given, str):
        raise InputError(f"{name} must be text, not {given!r}.")
    return (given or "").strip()
