"""A claim as a page is sent it, so that a report shows the very claims that Python wrote of."""

import json
import math

from fairwidgets.core.results.findings.claim import SEVERITY, Claim, Quantity, Side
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

# JSON has no NaN or Infinity, so these go as text.
_FIGURE = either(NUMBER, TEXT)
_SIDE = named("SentSide", record(dict.fromkeys(Side._fields, _FIGURE)))
_QUANTITY = named("SentQuantity", record(dict.fromkeys(Quantity._fields, _FIGURE)))
_CONDITIONS = many(row(COUNT, COUNT))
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
        }
    ),
)


def encode(claim: Claim) -> Json:
    return {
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


def _figures(figures: Side | Quantity) -> Json:
    return {name: _figure(value) for name, value in figures._asdict().items()}


def _figure(value: float) -> float | str:
    return float(value) if math.isfinite(value) else json.dumps(float(value))
