"""Turn a user's assignments into a new state, or refuse them all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from fairwidgets.core.counts.study import Codes, Study
from fairwidgets.core.errors import InputError, number, one_of, unknown, warn
from fairwidgets.core.metrics import METRICS, metric_names
from fairwidgets.core.state import policies
from fairwidgets.core.state.fields import State
from fairwidgets.core.state.policies import Interpolation, MinMax, ScoreFunction

_OTHER_NAMES = {"recall": "tpr", "sensitivity": "tpr", "specificity": "tnr", "precision": "ppv"}


def change(study: Study, state: State, changes: Mapping[str, object]) -> State:
    for name in changes:
        if name not in _SETTERS:
            raise unknown("keyword", name, _SETTERS)
    for name, setter in _SETTERS.items():
        if name in changes:
            state = setter(study, state, changes[name])
    return settle(study, state)


def settle(study: Study, state: State) -> State:
    """Check what spans several settings, and count whatever the state needs that is not counted."""
    policy, scale = state.policy, study.tallies[state.model].scale
    if isinstance(policy, ScoreFunction):
        state = replace(state, policy=_evaluated_for(policy, study, state.model))
    elif policy.by is not None:
        policies.stratum_ranges(policy, study)
    if isinstance(policy, Interpolation) and policy.scale:
        low, high = policy.scale
        if scale.low < low or scale.high > high:
            raise InputError(
                f"The policy's scale is {low:g} to {high:g}, but {state.model!r} runs from "
                f"{scale.low:g} to {scale.high:g}. Widen the scale, or leave it out."
            )
    for model, tally in study.tallies.items():
        study.tallies[model] = tally.exact_at(state.cutoffs_in_force(model))
    return state


def warn_of_surprises(study: Study, before: State, after: State) -> None:
    """For assignments that are allowed, but are seldom what was meant."""
    if before.group_cutoffs and not after.group_cutoffs and before.group_by != after.group_by:
        warn("The per-group cutoffs were for another grouping, and no longer apply.")
    for model, tally in study.tallies.items():
        scale = tally.scale
        low, high = scale.span
        fresh = set(after.cutoffs_in_force(model)) - set(before.cutoffs_in_force(model))
        if strays := sorted(cut for cut in fresh if not (low <= cut <= high or cut in scale.stops)):
            warn(
                f"A cutoff of {strays[0]:g} flags {'everyone' if strays[0] < low else 'nobody'}: "
                f"{model!r} runs from {scale.low:g} to {scale.high:g}. Check the cutoff's scale."
            )


def _evaluated_for(policy: ScoreFunction, study: Study, model: str) -> ScoreFunction:
    if model in policy.penalties:
        return policy
    if policy.function is None:
        raise InputError(
            f"The policy {policy.name} was saved without its code, and was never applied to "
            f"{model!r}. Set another policy first."
        )
    fresh = policies.evaluate(policy.function, study, model, policy.name)
    return replace(fresh, penalties=policy.penalties | fresh.penalties)


def _many(value: Any) -> list[Any]:
    single = isinstance(value, str | bytes) or not isinstance(value, Iterable)
    return [value] if single else list(value)


def _pairs(name: str, value: object, example: str) -> list[tuple[Any, Any]]:
    if value is not None and not isinstance(value, Mapping | pd.Series):
        raise InputError(f"{name} must be a dict such as {example}, not {value!r}.")
    return [] if value is None else list(value.items())


def _model(study: Study, state: State, value: object) -> State:
    return replace(state, model=one_of("model", str(value), list(study.tallies)))


def _cutoff(study: Study, state: State, value: object) -> State:
    given = value if isinstance(value, Mapping) else {state.model: value}
    cutoffs = {
        one_of("model", str(model), list(study.tallies)): number("cutoff", cutoff)
        for model, cutoff in given.items()
    }
    if any(cutoff != state.cutoffs[model] for model, cutoff in cutoffs.items()):
        study.need_score("A cutoff")
    return replace(state, cutoffs={**state.cutoffs, **cutoffs})


def _group_by(study: Study, state: State, value: object) -> State:
    columns = tuple(dict.fromkeys(map(str, _many(value))))
    if not columns:
        raise InputError("group_by must name at least one of the audit's group columns.")
    if columns == state.group_by:
        return state
    largest = study.grouping(columns).by_size[0]
    state = replace(state, group_by=columns, groups=None, reference=largest, group_cutoffs={})
    return replace(state, focus=None, selection=None)


def _groups(study: Study, state: State, value: object) -> State:
    if value is None:
        return replace(state, groups=None)
    grouping = study.grouping(state.group_by)
    groups = tuple(dict.fromkeys(map(grouping.find, _many(value))))
    if not groups:
        raise InputError("groups must hold at least one group. Use None to compare them all.")
    largest = next(codes for codes in grouping.by_size if codes in groups)
    return replace(
        state,
        groups=groups,
        reference=state.reference if state.reference in groups else largest,
        focus=state.focus if state.focus in groups else None,
        selection=state.selection if state.selection and state.selection[0] in groups else None,
    )


def _compared_group(study: Study, state: State, value: object) -> Codes:
    codes = study.grouping(state.group_by).find(value)
    if codes not in state.compared(study):
        raise InputError(f"{value!r} is not among the groups compared. Add it to groups first.")
    return codes


def _reference(study: Study, state: State, value: object) -> State:
    if value is None:
        compared = set(state.compared(study))
        codes = next(
            comparison
            for comparison in study.grouping(state.group_by).by_size
            if comparison in compared
        )
    else:
        codes = _compared_group(study, state, value)
    return replace(state, reference=codes, focus=None if state.focus == codes else state.focus)


def _focus(study: Study, state: State, value: object) -> State:
    codes = None if value is None else _compared_group(study, state, value)
    if codes == state.reference and len(state.compared(study)) > 1:
        raise InputError(f"{value!r} is the reference. The focus must be another group.")
    return replace(state, focus=None if codes == state.reference else codes)


def _group_cutoffs(study: Study, state: State, value: object) -> State:
    grouping = study.grouping(state.group_by)
    overrides = {
        grouping.find(group): number(f"The cutoff for {group!r}", cutoff)
        for group, cutoff in _pairs("group_cutoffs", value, "{group: cutoff}")
    }
    if overrides:
        study.need_score("A cutoff")
    others = {model: own for model, own in state.group_cutoffs.items() if model != state.model}
    return replace(state, group_cutoffs=others | ({state.model: overrides} if overrides else {}))


def _where(study: Study, state: State, value: object) -> State:
    where = []
    for name, levels in _pairs("where", value, "{covariate: [values]}"):
        factor = study.covariate(name)[0]
        codes = tuple(sorted({factor.code(level) for level in _many(levels)}))
        if not codes:
            raise InputError(f"where[{name!r}] keeps nobody. List a value, or leave it out.")
        where.append((factor.name, codes))
    return replace(state, where=tuple(where))


def checked_metric(study: Study, value: object) -> str:
    if ours := _OTHER_NAMES.get(str(value).casefold()):
        raise InputError(f"There is no metric {value!r}. Here it is called {ours!r}.")
    metric = one_of("metric", value, list(METRICS))
    if metric not in metric_names(study.outcome is not None):
        study.need_outcome(f"The metric {metric!r}")
    return metric


def _policy(study: Study, state: State, value: object) -> State:
    if isinstance(value, MinMax | Interpolation | ScoreFunction):
        return replace(state, policy=value)
    if not callable(value) or isinstance(value, type):
        raise InputError(
            "policy must be fw.MinMax(t_min, t_max), fw.Interpolation(t_min, t_max) or a "
            f"function of the score, not {value!r}."
        )
    name = getattr(value, "__name__", type(value).__name__)
    return replace(state, policy=ScoreFunction(name, {}, value))


# In the order in which they are applied: later settings are read in the light of earlier ones.
_SETTERS: dict[str, Callable[[Study, State, object], State]] = {
    "model": _model,
    "cutoff": _cutoff,
    "group_by": _group_by,
    "groups": _groups,
    "reference": _reference,
    "focus": _focus,
    "group_cutoffs": _group_cutoffs,
    "where": _where,
    "metric": lambda study, state, value: replace(state, metric=checked_metric(study, value)),
    "policy": _policy,
    "tolerance": lambda _, state, v: replace(state, tolerance=number("tolerance", v, 0.01, 1)),
    "confidence": lambda _, state, v: replace(
        state, confidence=number("confidence", v, 0.5, 0.9999)
    ),
}
SETTINGS = tuple(_SETTERS)
