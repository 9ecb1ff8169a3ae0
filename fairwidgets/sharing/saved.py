"""Saved audits: counts, state and notes in one JSON file, with no rows and no code."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from fairwidgets._version import __version__
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.counts.facts import FACT_SHAPES, REQUIRED_FACTS
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.withholding import SharedStudy, minimums_of, notice_tells_of_groups
from fairwidgets.core.schema import COUNT, FLAG, NUMBER, TEXT, Json, among, check, many, record, row
from fairwidgets.core.state import portable
from fairwidgets.core.words import LABELS, Words
from fairwidgets.notes.store import notes_of
from fairwidgets.sharing import counts
from fairwidgets.sharing.amounts import AMOUNT, amounts_to_save, decode_amount, encode_amount
from fairwidgets.sharing.export import cutoffs_in, destination, for_readers, functions_in_use
from fairwidgets.sharing.levels import decode_factor, encode_factor
from fairwidgets.sharing.products import PRODUCTS, decode_products, encode_products
from fairwidgets.sharing.timeline import TIMELINE, decode_timeline, encode_timeline
from fairwidgets.storage import abilities, disk, json_formats

# The table of buckets. Released files know it by this name, though a cell is something else.
_BUCKETS = "cells"
# Long lists of numbers are checked as arrays when they are read, which is far quicker.
_LIST = {"type": "array"}
_FACTOR = record({"name": TEXT, "levels": _LIST}, optional={"bins": many(row(TEXT, TEXT, TEXT))})
_WORDS = dict.fromkeys(LABELS, TEXT) | {"favorable": FLAG}
_NEWER_WORDS = {"outcome_column": TEXT, "positive": TEXT}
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
        "words": record(_WORDS, optional=_NEWER_WORDS),
        "excluded": many(row(TEXT, COUNT)),
        "groups": many(_FACTOR, least=1),
        "covariates": many(_FACTOR),
        _BUCKETS: _LIST,
        "models": many(_MODEL, least=1),
        "functions": many(record({"name": TEXT, "results": many(_RESULT)})),
        "state": portable.STORED_STATE,
    },
    optional=FACT_SHAPES
    | {
        "full_fingerprint": TEXT,
        "amounts": many(AMOUNT),
        "timeline": TIMELINE,
        "products": PRODUCTS,
    },
)


def open_saved(path: object, notes_path: object) -> Coordinator:
    coordinator, saved_notes = _opened(disk.as_path(path))
    if notes_path is not None:
        coordinator.notes.keep_in(notes_path)
    if saved_notes:
        coordinator.notes.merge(saved_notes, rewordings=False)
    return coordinator


def save(coordinator: Coordinator, given: object, least: int | None) -> Path:
    """Write the audit to the path `given`, withholding groups of fewer than `least` people."""
    path = destination(coordinator, given)
    # Made first, so that a refusal leaves no trace and other processes do not wait for a count.
    document = _encode(for_readers(coordinator, least))
    with disk.locked(path):
        if disk.contents(path):
            # Only a sound saved audit, which this release can read, may be replaced.
            earlier, earlier_notes = _opened(path)
            together = _with_notes_of(coordinator, earlier, earlier_notes)
            if together is not coordinator:
                document = _encode(for_readers(together, least))
        disk.write_atomically(path, _one_field_to_a_line(document))
    return path


def _one_field_to_a_line(document: Json) -> str:
    lines = []
    for key, value in document.items():
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        lines.append(f'"{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _with_notes_of(
    coordinator: Coordinator, earlier: Coordinator, notes: list[Json]
) -> Coordinator:
    """The audit, with the notes that only the file has, and the functions that they name."""
    extra = coordinator.notes.unheard_of(notes)
    if not extra:
        return coordinator
    study = coordinator.study
    # A function's results are stored by bucket, so they carry over only to the very same buckets.
    is_same = study.fingerprints == earlier.study.fingerprints and np.array_equal(
        study.buckets, earlier.study.buckets
    )
    functions = (earlier.functions if is_same else {}) | coordinator.functions
    together = [*coordinator.notes.readable_entries(), *extra]
    return Coordinator(study, coordinator.state, functions=functions, notes=together)


def _encode(coordinator: Coordinator) -> Json:
    study = coordinator.study
    notes = coordinator.notes.readable_entries()
    state = portable.encode(study, coordinator.state)
    states = [state, *(note["state"] for note in notes)]
    requires = abilities.needed_by_study(study) | abilities.needed_by_states(study, states)
    functions = functions_in_use(coordinator, notes)
    tallies = {name: _as_counts(name, tally, states) for name, tally in study.tallies.items()}
    timeline = study.timeline and encode_timeline(study.timeline, tallies, study.weighted)
    amounts = amounts_to_save(study)
    products = study.products and encode_products(study.products, tallies, amounts, study.weighted)
    return {
        **json_formats.heading(json_formats.AUDIT, requires),
        "written_by": f"fairwidgets {__version__}",
        **study.fingerprints,
        **study.facts,
        "words": asdict(study.words),
        "excluded": [[reason, int(rows)] for reason, rows in study.excluded.items()],
        "groups": list(map(encode_factor, study.groups)),
        "covariates": list(map(encode_factor, study.covariates)),
        _BUCKETS: study.buckets.tolist(),
        "models": [
            counts.encode_model(name, tally, study.weighted, whole=study.estimated is None)
            for name, tally in tallies.items()
        ],
        **({"timeline": timeline} if timeline else {}),
        **({"amounts": [encode_amount(*each) for each in amounts.items()]} if amounts else {}),
        **({"products": products} if products else {}),
        "functions": [counts.encode_function(policy) for policy in functions.values()],
        "state": state,
        "notes": notes,
    }


def _as_counts(model: str, tally: Tally, states: list[Json]) -> Tally:
    """The tally as counts on a grid, exact at every cutoff that these states use for the model."""
    if tally.edges is not None and tally.recount is None:
        return tally  # Already counts, and no further cutoff can be counted.
    return tally.as_counts([*cutoffs_in(states, model), tally.scale.median])


def _opened(path: Path) -> tuple[Coordinator, list[Json]]:
    """The audit in a file, and apart from it the file's notes."""
    document = json_formats.read(path, json_formats.AUDIT)
    notes = notes_of(document, path)
    try:
        check(document, _SAVED)
        study = _decode_study(document)
        policies = [
            counts.decode_function(own, len(study.buckets)) for own in document["functions"]
        ]
        functions = {policy.name: policy for policy in policies}
        stored_state = portable.with_earlier_choices(study, document["state"])
        state = portable.decode(study, stored_state, functions)
    except KeyError as error:
        raise json_formats.damaged(
            path, json_formats.AUDIT, f"{error} is missing or unknown"
        ) from None
    except (ArithmeticError, TypeError, ValueError) as error:
        raise json_formats.damaged(path, json_formats.AUDIT, str(error)) from None
    return Coordinator(study, state, functions=functions), notes


def _decode_study(document: Json) -> Study:
    groups = tuple(map(decode_factor, document["groups"]))
    covariates = tuple(map(decode_factor, document["covariates"]))
    clustered = document.get("cluster") is not None
    _check_version_suits_clusters(document["version"], clustered)
    sizes = [factor.bucket_codes for factor in (*groups, *covariates)]
    buckets = counts.indices(document[_BUCKETS], (len(document[_BUCKETS]), len(sizes)), sizes)
    weighted, is_estimated = document["weighted"], document.get("estimated") is not None
    tallies = {
        model["name"]: counts.decode_model(
            model, len(buckets), weighted, clustered, whole=not is_estimated
        )
        for model in document["models"]
    }
    people = [(tally.people, tally.people_unknown) for tally in tallies.values()]
    has_repeats = len(np.unique(buckets, axis=0)) < len(buckets)
    models_differ = (np.ptp(people, axis=0) > 1e-3).any()  # Expected counts differ by rounding.
    if has_repeats or models_differ:
        raise ValueError("a bucket is repeated, or the models count different people")
    timeline = None
    if "timeline" in document:
        timeline = decode_timeline(document["timeline"], tallies, weighted, clustered)
    amounts = {
        own["name"]: decode_amount(own, len(buckets), weighted, clustered)
        for own in document.get("amounts", [])
    }
    products = None
    if is_estimated:
        if document["estimated"] not in (factor.name for factor in groups):
            raise ValueError("the estimated column is no group column")
        products = decode_products(document["products"], tallies, amounts, weighted)
    return SharedStudy(
        timeline=timeline,
        products=products,
        groups=groups,
        covariates=covariates,
        buckets=buckets,
        tallies=tallies,
        amounts=amounts,
        excluded=dict(document["excluded"]),
        words=Words(**{key: document["words"].get(key, "") for key in _WORDS | _NEWER_WORDS}),
        minimums=minimums_of(document["fingerprint"]),
        saved_fingerprint=document["fingerprint"],
        saved_full_fingerprint=document.get("full_fingerprint", ""),
        lacks_groups=notice_tells_of_groups(document.get("withheld", "")),
        **{name: document[name] for name in FACT_SHAPES if name in document},
    )


def _check_version_suits_clusters(version: float, clustered: bool) -> None:
    """Before the last version, which may or may not have clusters, the number itself says so."""
    if version == json_formats.LAST_VERSIONS[json_formats.AUDIT]:
        return
    if clustered != (version == json_formats.WITH_CLUSTERS):
        raise ValueError("version 2, and no other, has clusters. A newer fairwidgets may read it")
