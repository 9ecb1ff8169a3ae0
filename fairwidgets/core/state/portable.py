"""A state as plain JSON, with groups named by their labels.

Browsers, notes and saved audits all use this one form; docs/formats.md describes it.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.metrics import CELLS
from fairwidgets.core.state.changes import change, settle
from fairwidgets.core.state.fields import State, initial_state
from fairwidgets.core.state.policies import (
    Interpolation,
    MinMax,
    Policy,
    ScoreFunction,
    stratum_ranges,
)

Json = dict[str, Any]


def encode(study: Study, state: State) -> Json:
    labels = study.grouping(state.group_by).labels
    selection = state.selection
    return {
        "model": state.model,
        # Lists of pairs, not objects: users' names never become keys in JavaScript.
        "cutoffs": [[model, cutoff] for model, cutoff in state.cutoffs.items()],
        "group_cutoffs": [
            [model, labels(codes), cutoff]
            for model, own in state.group_cutoffs.items()
            for codes, cutoff in sorted(own.items())
        ],
        "group_by": list(state.group_by),
        "groups": state.groups and [labels(codes) for codes in state.groups],
        "reference": labels(state.reference),
        "focus": state.focus and labels(state.focus),
        "where": [
            [name, [study.covariate(name)[0].labels[code] for code in codes]]
            for name, codes in state.where
        ],
        "metric": state.metric,
        "policy": _encode_policy(study, state.policy),
        "tolerance": state.tolerance,
        "confidence": state.confidence,
        "tab": state.tab,
        "selection": selection and [labels(selection[0]), selection[1]],
    }


def decode(study: Study, data: Mapping[str, Any], functions: Mapping[str, ScoreFunction]) -> State:
    """Rebuild a state, with every check that an assignment gets."""
    try:
        return _decode(study, data, functions)
    except InputError:
        raise
    except (AttributeError, KeyError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"The stored state is damaged ({error!r}).") from error


def _decode(study: Study, data: Mapping[str, Any], functions: Mapping[str, ScoreFunction]) -> State:
    state = change(study, initial_state(study), {"group_by": data["group_by"]})
    grouping = study.grouping(state.group_by)

    def key(labels: list[str] | None) -> object:
        return None if labels is None else grouping.key(grouping.find_labels(labels))

    for model in dict.fromkeys(entry[0] for entry in data["group_cutoffs"]):
        own = {key(labels): cutoff for m, labels, cutoff in data["group_cutoffs"] if m == model}
        state = change(study, state, {"model": model, "group_cutoffs": own})
    where = {}
    for name, labels in data["where"]:
        factor = study.covariate(name)[0]
        where[name] = [factor.levels[factor.code_of_label(label)] for label in labels]
    settings = {name: data[name] for name in ("model", "metric", "tolerance", "confidence")} | {
        "cutoff": dict(data["cutoffs"]),
        "groups": data["groups"] and [key(labels) for labels in data["groups"]],
        "reference": key(data["reference"]),
        "focus": key(data["focus"]),
        "where": where,
        "policy": _decode_policy(study, data["policy"], functions),
    }
    state = replace(change(study, state, settings), tab=str(data["tab"]))
    if data["selection"]:
        labels, cell = data["selection"]
        if grouping.find_labels(labels) in state.compared(study):
            selection = grouping.find_labels(labels), one_of("cell", cell, CELLS)
            state = replace(state, selection=selection)
    return settle(study, state)


def _encode_policy(study: Study, policy: Policy) -> Json:
    if isinstance(policy, ScoreFunction):
        return {"kind": "function", "name": policy.name}
    ranges: list[list[Any]] = [["", policy.t_min, policy.t_max]]
    if policy.by is not None:
        labels, ends = study.covariate(policy.by)[0].labels, stratum_ranges(policy, study).tolist()
        ranges = [[name, *end] for name, end in zip(labels, ends, strict=True)]
    return {
        "kind": "minmax" if isinstance(policy, MinMax) else "interpolation",
        "by": policy.by,
        "ranges": [entry for entry in ranges if not math.isnan(entry[1])],
        "unit": policy.unit,
        "scale": policy.scale and list(policy.scale) if isinstance(policy, Interpolation) else None,
    }


def _decode_policy(
    study: Study, data: Mapping[str, Any], functions: Mapping[str, ScoreFunction]
) -> Policy:
    kind = one_of("policy", data["kind"], ("minmax", "interpolation", "function"))
    if kind == "function":
        if data["name"] not in functions:
            raise InputError(
                f"This state uses the function {data['name']} as its policy, and code is never "
                "stored. Set audit.policy to that function first."
            )
        return functions[data["name"]]
    by, ranges = data["by"], data["ranges"]
    if by is not None:
        factor = study.covariate(by)[0]
        levels = dict(zip(factor.labels, factor.levels, strict=True))
        ranges = [[levels.get(label, label), *ends] for label, *ends in ranges]
    t_min, t_max = (
        ranges[0][end] if by is None else {row[0]: row[end] for row in ranges} for end in (1, 2)
    )
    if kind == "minmax":
        return MinMax(t_min, t_max, by=by, unit=data["unit"])
    return Interpolation(t_min, t_max, by=by, unit=data["unit"], scale=data["scale"])
