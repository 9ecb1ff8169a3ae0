"""A claim as a page is sent it: one of a report's, or one that only Python has."""

import json
import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.claim import SEVERITY, Claim, Quantity, Side
from fairwidgets.core.results.findings.estimated_claims import EstimatedPair
from fairwidgets.core.results.findings.ranking import judged_in_python
from fairwidgets.core.schema import (
    COUNT,
    FLAG,
    NUMBER,
    TEXT,
    Json,
    among,
    either,
    many,
    named,
    nullable,
    record,
    row,
)
from fairwidgets.core.state.portable import PATCH
from fairwidgets.notes.schema import CHOICES
from fairwidgets.text import written_claims
from fairwidgets.text.written_claims.parts import Row

# JSON has no NaN or Infinity, so these go as text.
_FIGURE = either(NUMBER, TEXT)
_SIDE = named("SentSide", record(dict.fromkeys(Side._fields, _FIGURE)))
_QUANTITY = named("SentQuantity", record(dict.fromkeys(Quantity._fields, _FIGURE)))
_CONDITIONS = many(row(COUNT, COUNT))
_ROW = dict.fromkeys(Row._fields, TEXT)
_SIDE_ROW = record(
    _ROW | {"counted": TEXT, "is_small": FLAG, "places": row(NUMBER, NUMBER, NUMBER)}
)
_WORDS = ("name", "measure", "headline", "size", "certainty", "cautions", "heading")
_WRITTEN = record(
    {
        **dict.fromkeys(_WORDS, TEXT),
        "verdict": among(*SEVERITY, "real"),
        "own": _SIDE_ROW,
        "other": _SIDE_ROW,
        "gap": record(_ROW),
        "relative": record(_ROW),
        "link": record({"view": TEXT, "invitation": TEXT, "patch": PATCH, "choices": CHOICES}),
    }
)
CLAIM = named(
    "SentClaim",
    record(
        {
            "kind": TEXT,
            "metric": TEXT,
            "is_spared": FLAG,
            "who": _CONDITIONS,
            "against": nullable(_CONDITIONS),
            "own": _SIDE,
            "other": _SIDE,
            "gap": _QUANTITY,
            "ratio": _QUANTITY,
            "verdict": among(*SEVERITY),
            "verdict_alone": among(*SEVERITY),
            "sure_gap": _FIGURE,
        },
        # For a claim that only Python has.
        optional={"has_direction": FLAG, "written": named("WrittenClaim", _WRITTEN)},
    ),
)
PYTHON_CLAIMS = record(
    {
        "claims": many(CLAIM),
        "comparisons": COUNT,
        "remarks": many(record({"kind": TEXT, "sentence": TEXT})),
    }
)


def for_page(comparison: Comparison) -> Json:
    """The real ones among the claims that only Python has, and what it says of the others.

    The Overview gives both estimates of a gap even where it may be none, so those are all sent.
    """
    judged = judged_in_python(comparison)
    return {
        "claims": [encode(claim) for claim in judged if claim.is_real or _is_estimated(claim)],
        "comparisons": len(judged),
        "remarks": [
            {"kind": remark.kind, "sentence": remark.sentence}
            for remark in written_claims.remarks(comparison, judged)
        ],
    }


def _is_estimated(claim: Claim) -> bool:
    return isinstance(claim.basis, EstimatedPair)


def encode(claim: Claim) -> Json:
    sent = {
        "kind": claim.kind,
        "metric": claim.metric,
        "is_spared": claim.is_spared,
        "who": [[int(column), int(code)] for column, code in claim.who],
        "against": claim.against and [[int(column), int(code)] for column, code in claim.against],
        "own": _figures(claim.own),
        "other": _figures(claim.other),
        "gap": _figures(claim.gap),
        "ratio": _figures(claim.ratio),
        "verdict": claim.verdict,
        "verdict_alone": claim.verdict_alone,
        "sure_gap": _figure(claim.sure_gap),
    }
    if claim.basis is None:
        return sent
    return sent | {"has_direction": claim.has_direction, "written": _written(claim)}


def _written(claim: Claim) -> Json:
    written = written_claims.written(claim)
    return written._asdict() | {
        "own": written.own._asdict() | {"places": list(written.own.places)},
        "other": written.other._asdict() | {"places": list(written.other.places)},
        "gap": written.gap._asdict(),
        "relative": written.relative._asdict(),
        "link": written.link._asdict(),
    }


def _figures(figures: Side | Quantity) -> Json:
    return {name: _figure(value) for name, value in figures._asdict().items()}


def _figure(value: float) -> float | str:
    return float(value) if math.isfinite(value) else json.dumps(float(value))
