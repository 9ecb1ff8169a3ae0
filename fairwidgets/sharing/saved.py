"""Saved audits: counts, state and notes in one JSON file, with no rows and no code."""

import json
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from fairwidgets._version import __version__
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.counts.study import FACT_SHAPES, REQUIRED_FACTS, Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.withholding import SharedStudy, minimums_of, notice_tells_of_groups
from fairwidgets.core.schema import COUNT, FLAG, NUMBER, TEXT, Json, among, check, many, record, row
from fairwidgets.core.state import portable
from fairwidgets.core.words import Words
from fairwidgets.notes.store import notes_of
from fairwidgets.sharing import counts
from fairwidgets.sharing.export import destination, for_readers, functions_in_use
from fairwidgets.sharing.levels import decode_factor, encode_factor
from fairwidgets.storage import disk, json_formats

# Long lists of numbers are checked as arrays when they are read, which is far quicker.
_LIST = {"type": "array"}
_FACTOR = record({"name": TEXT, "levels": _LIST})
_WORDS = {field.name: FLAG if field.name == "favorable" else TEXT for field in fields(Words)}
_MODEL = record(
    {
        "name": TEXT,
        "precision": among("float16", "float32", "float64"),
        "low": NUMBER,
        "high": NUMBER,
        "median": NUMBER,
    }
)
_RESULT = record({"model": TEXT, "low": NUMBER, "high": NUMBER, "moments": _LIST})
_SAVED = record(
    {
        "fingerprint": TEXT,
        **{name: FACT_SHAPES[name] for name in REQUIRED_FACTS},
        "words": record(_WORDS),
        "excluded": many(row(TEXT, COUNT)),
        "groups": many(_FACTOR, least=1),
        "covariates": many(_FACTOR),
        "cells": _LIST,
        "models": many(_MODEL, least=1),
        "functions": many(record({"name": TEXT, "results": many(_RESULT)})),
        "state": portable.STORED_STATE,
    },
    optional=FACT_SHAPES,
)


def open_saved(path: object, notes_path: object) -> Coordinator:
    coordinator, saved_notes = _opened(disk.as_path(path))
    if notes_path is not None:
        coordinator.notes.keep_in(notes_path)
    if saved_notes:
        coordinator.notes.merge(saved_notes, rewordings=False)
    return coordinator


def save(coordinator: Coordinator, given: object, least: int | None) -> Path:
    path = destination(coordinator, given)
    if disk.contents(path):
        # Only a sound saved audit, of a version known here, may be replaced.
        coordinator = _with_notes_of(coordinator, *_opened(path))
    document = _encode(for_readers(coordinator, least))
    lines = (
        f'"{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))}'
        for key, value in document.items()
    )
    disk.write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")
    return path


def _with_notes_of(
    coordinator: Coordinator, earlier: Coordinator, notes: list[Json]
) -> Coordinator:
    """The audit, with the notes that only the file has, and the functions that they name."""
    if not (extra := coordinator.notes.unheard_of(notes)):
        return coordinator
    study = coordinator.study
    is_same = study.fingerprint == earlier.study.fingerprint and np.array_equal(
        study.buckets, earlier.study.buckets
    )
    functions = (earlier.functions if is_same else {}) | coordinator.functions
    together = [*coordinator.notes.readable_entries(), *extra]
    return Coordinator(study, coordinator.state, None, functions, together)


def _encode(coordinator: Coordinator) -> Json:
    study, notes = coordinator.study, coordinator.notes.readable_entries()
    state = portable.encode(study, coordinator.state)
    states = [state, *(note["state"] for note in notes)]
    return {
        "format": json_formats.AUDIT,
        "version": json_formats.VERSION if study.cluster is None else json_formats.WITH_CLUSTERS,
        "written_by": f"fairwidgets {__version__}",
        "fingerprint": study.fingerprint,
        **study.facts,
        "words": asdict(study.words),
        "excluded": [[reason, int(rows)] for reason, rows in study.excluded.items()],
        "groups": list(map(encode_factor, study.groups)),
        "covariates": list(map(encode_factor, study.covariates)),
        "cells": study.buckets.tolist(),
        "models": [
            counts.encode_model(name, _as_counts(name, tally, states), study.weighted)
            for name, tally in study.tallies.items()
        ],
        "functions": list(
            map(counts.encode_function, functions_in_use(coordinator, notes).values())
        ),
        "state": state,
        "notes": notes,
    }


def _as_counts(model: str, tally: Tally, states: list[Json]) -> Tally:
    if tally.edges is not None and tally.recount is None:
        return tally  # Already counts, and no further cutoff can be counted.
    entries = [entry for state in states for entry in (*state["cutoffs"], *state["group_cutoffs"])]
    cutoffs = [float(entry[-1]) for entry in entries if entry[0] == model]
    return tally.as_counts([*cutoffs, tally.scale.median])


def _opened(path: Path) -> tuple[Coordinator, list[Json]]:
    document = json_formats.read(path, json_formats.AUDIT)
    notes = notes_of(document, path)
    try:
        check(document, _SAVED)
        study = _decode_study(document)
        policies = [
            counts.decode_function(own, len(study.buckets)) for own in document["functions"]
        ]
        functions = {policy.name: policy for policy in policies}
        state = portable.decode(study, document["state"], functions)
    except KeyError as error:
        raise json_formats.damaged(
            path, json_formats.AUDIT, f"{error} is missing or unknown"
        ) from None
    except (ArithmeticError, TypeError, ValueError) as error:
        raise json_formats.damaged(path, json_formats.AUDIT, str(error)) from None
    return Coordinator(study, state, functions=functions), notes


def _decode_study(document: Json) -> Study:
    groups, covariates = (tuple(map(decode_factor, document[k])) for k in ("groups", "covariates"))
    clustered = document.get("cluster") is not None
    if clustered != (document["version"] == json_formats.WITH_CLUSTERS):
        raise ValueError("version 2, and no other, has clusters. A newer fairwidgets may read it")
    sizes = [len(factor.levels) for factor in (*groups, *covariates)]
    buckets = counts.indices(document["cells"], (len(document["cells"]), len(sizes)), sizes)
    tallies = {
        model["name"]: counts.decode_model(model, len(buckets), document["weighted"], clustered)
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
        lacks_groups=notice_tells_of_groups(document.get("withheld", "")),
        **{name: document[name] for name in FACT_SHAPES if name in document},
    )
