"""Saved audits: counts, state and notes in one JSON file, with no rows and no code."""

import json
import os
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from fairwidgets import documents as files
from fairwidgets._version import __version__
from fairwidgets.audit import Audit
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.withholding import SharedStudy, minimums_of
from fairwidgets.core.state import portable
from fairwidgets.core.state.portable import Json
from fairwidgets.core.words import Words
from fairwidgets.notes.schema import (
    COUNT,
    FLAG,
    NUMBER,
    STATE,
    TEXT,
    check,
    many,
    optional,
    record,
    row,
)
from fairwidgets.notes.store import notes_of
from fairwidgets.sharing import counts
from fairwidgets.sharing.export import for_file, functions_in_use, readable_notes
from fairwidgets.sharing.levels import decode_factor, encode_factor

# Long lists of numbers are checked as arrays when they are read, which is far quicker.
_LIST = {"type": "array"}
_FACTOR = record(name=TEXT, levels=_LIST)
_PRECISION = {"enum": ["float16", "float32", "float64"]}
_WORDS = {field.name: FLAG if field.name == "favorable" else TEXT for field in fields(Words)}
_RESULT = record(model=TEXT, low=NUMBER, high=NUMBER, moments=_LIST)
_SAVED = record(
    fingerprint=TEXT,
    outcome=optional(TEXT),
    decided=FLAG,
    inclusive=FLAG,
    weighted=FLAG,
    words=record(**_WORDS),
    excluded=many(row(TEXT, COUNT)),
    withheld=TEXT,
    groups=many(_FACTOR, 1),
    covariates=many(_FACTOR),
    buckets=_LIST,
    models=many(record(name=TEXT, precision=_PRECISION, low=NUMBER, high=NUMBER, median=NUMBER), 1),
    functions=many(record(name=TEXT, results=many(_RESULT))),
    state=STATE,
)


def load(path: str | os.PathLike[str], *, notes: str | os.PathLike[str] | None = None) -> Audit:
    """Open an audit that `Audit.save` wrote. It drives every view, but it has no rows.

    Parameters
    ----------
    path
        The saved audit. It is only read.
    notes
        A file in which to keep notes from now on. Saved notes that it lacks are added to it.

    Examples
    --------
    >>> loaded = fw.load(audit.save("audit.json"))
    >>> loaded.cutoff = 7
    >>> print(loaded.confusion().loc["African-American", "fp"])
    284
    """
    source = files.as_path(path)
    audit, saved_notes = _opened(source)
    if notes is not None:
        audit._notebook.keep_in(notes)
    if saved_notes:
        audit._notebook.merge(saved_notes, rewordings=False)
    return audit


def save(audit: Audit, given: object, least: int | None) -> Path:
    path = files.as_path(given)
    if files.contents(path):
        _opened(path)  # Only a sound saved audit, of a version known here, may be replaced.
    document = _encode(for_file(audit, path, least))
    lines = (
        f'"{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))}'
        for key, value in document.items()
    )
    files.write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")
    return path


def _encode(audit: Audit) -> Json:
    now, notes = audit._now, readable_notes(audit)
    study, state = now.study, portable.encode(now.study, now.state)
    states = [state, *(note["state"] for note in notes)]
    return {
        "format": files.AUDIT,
        "version": files.VERSION,
        "written_by": f"fairwidgets {__version__}",
        "fingerprint": study.fingerprint,
        "outcome": study.outcome,
        "decided": study.decided,
        "inclusive": study.inclusive,
        "weighted": study.weighted,
        "words": asdict(study.words),
        "excluded": [[reason, int(rows)] for reason, rows in study.excluded.items()],
        "withheld": study.withheld,
        "groups": list(map(encode_factor, study.groups)),
        "covariates": list(map(encode_factor, study.covariates)),
        "cells": study.buckets.tolist(),
        "models": [
            counts.encode_model(name, _as_counts(name, tally, states), study.weighted)
            for name, tally in study.tallies.items()
        ],
        "functions": list(map(counts.encode_function, functions_in_use(audit, notes).values())),
        "state": state,
        "notes": notes,
    }


def _as_counts(model: str, tally: Tally, states: list[Json]) -> Tally:
    if tally.edges is not None and tally.recount is None:
        return tally  # Already counts, and no further cutoff can be counted.
    entries = [entry for state in states for entry in (*state["cutoffs"], *state["group_cutoffs"])]
    cutoffs = [float(entry[-1]) for entry in entries if entry[0] == model]
    return tally.as_counts([*cutoffs, tally.scale.median])


def _opened(path: Path) -> tuple[Audit, list[Json]]:
    document = files.read(path, files.AUDIT)
    notes = notes_of(document, path)
    try:
        check(document, _SAVED)
        study = _decode_study(document)
        policies = [
            counts.decode_function(own, len(study.buckets)) for own in document["functions"]
        ]
        functions = {policy.name: policy for policy in policies}
        audit = Audit._of(study, portable.decode(study, document["state"], functions))
    except KeyError as error:
        raise files.damaged(path, files.AUDIT, f"{error} is missing or unknown") from None
    except (ArithmeticError, TypeError, ValueError) as error:
        raise files.damaged(path, files.AUDIT, str(error)) from None
    audit._functions = functions | audit._functions
    return audit, notes


def _decode_study(document: Json) -> Study:
    groups, covariates = (tuple(map(decode_factor, document[k])) for k in ("groups", "covariates"))
    sizes = [len(factor.levels) for factor in (*groups, *covariates)]
    buckets = counts.indices(document["cells"], (len(document["cells"]), len(sizes)), sizes)
    tallies = {
        model["name"]: counts.decode_model(model, len(buckets), document["weighted"])
        for model in document["models"]
    }
    people = [tally.people for tally in tallies.values()]
    if len(np.unique(buckets, axis=0)) < len(buckets) or np.ptp(people, axis=0).any():
        raise ValueError("a bucket is repeated, or the models count different people")
    return SharedStudy(
        groups=groups,
        covariates=covariates,
        buckets=buckets,
        tallies=tallies,
        excluded=dict(document["excluded"]),
        words=Words(**{key: document["words"][key] for key in _WORDS}),
        minimums=minimums_of(document["fingerprint"]),
        saved_fingerprint=document["fingerprint"],
        **{
            key: document[key]
            for key in ("outcome", "decided", "inclusive", "weighted", "withheld")
        },
    )
