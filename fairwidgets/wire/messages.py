"""What a page is told about an audit: once, and after each change."""

import contextlib
from collections.abc import Sequence

from fairwidgets._version import __version__
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.counts.cells import EVERYONE
from fairwidgets.core.counts.facts import FACT_SHAPES
from fairwidgets.core.counts.withholding import has_withheld_groups, minimum_of
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import MARGINS, Metric
from fairwidgets.core.results.findings.python_claims import analyses_of, follow_cutoffs
from fairwidgets.core.schema import (
    COUNT,
    FLAG,
    NUMBER,
    OBJECT,
    TEXT,
    Json,
    among,
    many,
    named,
    nullable,
    record,
    row,
)
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import initial_state
from fairwidgets.core.words import Words
from fairwidgets.notes.schema import NOTE
from fairwidgets.wire import catalogue, counts
from fairwidgets.wire.stored_answers import STORED_ANSWER, stored_answers

_COUNTED = named("CountName", among(*EVERYONE))
# The attributes of a `Metric` that the page gets.
_METRIC_FIELDS = {
    "name": TEXT,
    "title": TEXT,
    "short_title": TEXT,
    "name_in_sentence": TEXT,
    "tree": {},
    "domain": row(NUMBER, NUMBER),
    "numerator": many(_COUNTED),
    "denominator": many(_COUNTED),
    "rests_on": many(many(_COUNTED)),
    "is_rate": FLAG,
    "is_bounded": FLAG,
    "follows_cutoff": FLAG,
    "given": among("", *MARGINS),
    "event": among("", *MARGINS),
}
# Each is sent only where it holds.
_RARE_METRIC_FIELDS = {"counts_everyone": FLAG, "why_unknowable": TEXT}
ABOUT = named(
    "About",
    record(
        {
            "version": TEXT,
            "fingerprint": TEXT,
            **FACT_SHAPES,
            "has_rows": FLAG,
            "groups_withheld": FLAG,
            "min_group_size": COUNT,
            "excluded": many(row(TEXT, COUNT)),
            "unsupported": many(row(TEXT, TEXT)),
            "phrases": named("Phrases", record(dict.fromkeys(Words().phrases, TEXT))),
            "metrics": many(named("Metric", record(_METRIC_FIELDS, _RARE_METRIC_FIELDS))),
            "defaults": portable.STATE,
        },
        # Each only where it holds.
        optional={
            "amounts": many(TEXT),
            "full_fingerprint": TEXT,
            "outcomes_unknown": COUNT,
            "has_python_claims": FLAG,
            "python_claims_follow_cutoffs": FLAG,
            "why_errors_unknowable": TEXT,
        },
    ),
)
CURRENT = named(
    "Current",
    record(
        {
            "state": portable.STATE,
            "extra_counts": many(counts.EXTRA_COUNT),
            "penalties": many(counts.PENALTIES),
        }
    ),
)
NOTES = named("NoteFile", record({"file": nullable(TEXT), "entries": many(NOTE), "error": TEXT}))
STORED_AUDIT = named(
    "StoredAudit",
    record(
        {
            "about": ABOUT,
            "layout": counts.LAYOUT,
            "counts": TEXT,
            "current": CURRENT,
            "notes": NOTES,
            "answers": many(STORED_ANSWER),
        }
    ),
)
TASK = named(
    "Task",
    record(
        {
            "kind": among("Exercise", "Simulator", "number", "choice", "text"),
            "prompt": TEXT,
            "choices": many(TEXT),
            "options": OBJECT,
            "audit": nullable(STORED_AUDIT),
        }
    ),
)


def about(coordinator: Coordinator) -> Json:
    """What never changes, apart from the counts."""
    study = coordinator.study
    reasons = {view: catalogue.why_not(coordinator, view) for view in catalogue.LISTINGS}
    return {
        "version": __version__,
        **study.fingerprints,
        **_those_that_hold(
            {
                "amounts": list(study.amounts),
                "outcomes_unknown": study.outcomes_unknown,
                "has_python_claims": bool(analyses_of(study)),
                "python_claims_follow_cutoffs": follow_cutoffs(study),
                "why_errors_unknowable": study.why_errors_unknowable,
            }
        ),
        **study.facts,
        "groups_withheld": has_withheld_groups(study),
        "min_group_size": minimum_of(study),
        "has_rows": coordinator.rows is not None,
        "excluded": [[reason, rows] for reason, rows in study.excluded.items()],
        "unsupported": [[view, reason] for view, reason in reasons.items() if reason],
        "phrases": study.words.phrases,
        "metrics": [_metric(metric) for metric in study.metrics.values()],
        "defaults": portable.encode(study, initial_state(study)),
    }


def current(coordinator: Coordinator, for_notes_too: bool = False) -> Json:
    """The state, with the extra counts that it (and, with no kernel, each note) needs."""
    study, states = coordinator.study, [coordinator.state]
    if for_notes_too:
        for note in coordinator.notes.entries():
            with contextlib.suppress(InputError):  # A note on other data; the view says so.
                states.append(portable.decode(study, note["state"], coordinator.functions))
    return {
        "state": portable.encode(study, states[0]),
        "extra_counts": counts.extra_counts(study, states),
        "penalties": counts.penalties(coordinator.functions.values()),
    }


def notes(coordinator: Coordinator) -> Json:
    entries, path = coordinator.notes.entries(), coordinator.notes.path
    return {"file": path and path.name, "entries": entries, "error": coordinator.notes.problem}


def stored_audit(
    coordinator: Coordinator, choices: Sequence[Json] = (), with_answers: bool = True
) -> Json:
    """All that a page with no kernel needs. `choices` are those that its views open with."""
    packed = counts.pack(coordinator.study)
    return {
        "about": about(coordinator),
        "layout": packed.layout,
        "counts": packed.as_base64(),
        "current": current(coordinator, for_notes_too=True),
        "notes": {"file": None, "entries": coordinator.notes.entries(), "error": ""},
        "answers": stored_answers(coordinator, choices) if with_answers else [],
    }


def _metric(metric: Metric) -> Json:
    rare = {"counts_everyone": not metric.needs_outcome, "why_unknowable": metric.why_unknowable}
    return {name: getattr(metric, name) for name in _METRIC_FIELDS} | _those_that_hold(rare)


def _those_that_hold(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
