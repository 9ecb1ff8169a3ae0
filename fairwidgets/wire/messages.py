"""What a page is told about an audit: once, and after each change."""

import contextlib
from dataclasses import asdict

from fairwidgets._version import __version__
from fairwidgets.audit import Audit
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import METRICS, metric_names
from fairwidgets.core.results.criteria import CRITERIA
from fairwidgets.core.results.equalize import EQUALIZED
from fairwidgets.core.state import portable
from fairwidgets.core.state.portable import Json
from fairwidgets.wire import counts
from fairwidgets.wire.support import unsupported


def description(audit: Audit) -> Json:
    """What never changes, apart from the counts."""
    study = audit._now.study
    names = metric_names(study.outcome is not None)
    return {
        "version": __version__,
        "fingerprint": study.fingerprint,
        "outcome": study.outcome,
        "decided": study.decided,
        "inclusive": study.inclusive,
        "weighted": study.weighted,
        "favorable": study.words.favorable,
        "has_rows": audit._rows is not None,
        "excluded": [[reason, rows] for reason, rows in study.excluded.items()],
        "withheld": study.withheld,
        "unsupported": [[view, reason] for view, reason in unsupported(study).items()],
        "phrases": study.words.phrases(),
        "metrics": [{"name": name, **asdict(METRICS[name])} for name in names],
        "criteria": CRITERIA,
        "equalized": EQUALIZED,
    }


def moment(audit: Audit, with_notes: bool = False) -> Json:
    """The state, with the extra counts that it (and, with no kernel, each note) needs."""
    study, state = audit._now.study, audit._now.state
    states = [state]
    for note in audit._notebook.entries() if with_notes else ():
        with contextlib.suppress(InputError):  # A note on other data; the view says so.
            states.append(portable.decode(study, note["state"], audit._functions))
    return {
        "state": portable.encode(study, state),
        "pins": counts.pins(study, states),
        "penalties": counts.penalties(audit._functions.values()),
    }


def notes(audit: Audit) -> Json:
    path = audit._notebook.path
    entries = audit._notebook.entries()
    return {"file": path and path.name, "entries": entries, "error": audit._notebook.problem}
