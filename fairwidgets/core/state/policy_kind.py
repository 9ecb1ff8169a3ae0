"""The kind of field that holds a policy."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fairwidgets.core import schema
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.schema import NUMBER, TEXT, Json
from fairwidgets.core.state import policies
from fairwidgets.core.state.context import Context, Remaining
from fairwidgets.core.state.kinds import Kept, Kind
from fairwidgets.core.state.policies import (
    Interpolation,
    MinMax,
    Policy,
    RangePolicy,
    ScoreFunction,
)

# The two portable forms. A function is stored by its name alone.
_RANGE_FIELDS = {
    "kind": schema.among("minmax", "interpolation"),
    "by": schema.nullable(TEXT),
    "ranges": schema.many(schema.row(TEXT, NUMBER, NUMBER)),
    "unit": TEXT,
    "scale": schema.nullable(schema.row(NUMBER, NUMBER)),
}
_FUNCTION_FIELDS = {"kind": schema.among("function"), "name": TEXT}


class PolicyChoice(Kind):
    shape = schema.named(
        "Policy",
        schema.either(
            schema.named("RangePolicy", schema.record(_RANGE_FIELDS)),
            schema.record(_FUNCTION_FIELDS),
        ),
    )

    def default(self, context: Context) -> Policy:
        return MinMax(0, 1)

    def from_user(self, context: Context, given: object) -> Policy:
        if isinstance(given, MinMax | Interpolation | ScoreFunction):
            return given
        # A class is callable too, but here it is a slip such as `fw.MinMax` without its range.
        if not callable(given) or isinstance(given, type):
            raise InputError(
                "policy must be fw.MinMax(t_min, t_max), fw.Interpolation(t_min, t_max) or a "
                f"function of the score, not {given!r}."
            )
        name = getattr(given, "__name__", type(given).__name__)
        return ScoreFunction(name, penalties={}, function=given)  # `reconciled` evaluates it.

    def to_user(self, context: Context, value: Policy) -> Any:
        if isinstance(value, ScoreFunction) and value.function:
            return value.function
        return value

    def from_portable(self, context: Context, portable: Mapping[str, Any]) -> Policy:
        kind = one_of("policy", portable["kind"], ("minmax", "interpolation", "function"))
        if kind == "function":
            return _function_named(portable["name"], context.functions)
        by, ranges, unit = portable["by"], portable["ranges"], portable["unit"]
        if by is None:
            _, t_min, t_max = ranges[0]
        else:
            factor = context.study.covariate(by)
            level_of = dict(zip(factor.labels, factor.levels, strict=True))
            t_min = {level_of.get(label, label): low for label, low, _ in ranges}
            t_max = {level_of.get(label, label): high for label, _, high in ranges}
        if kind == "minmax":
            return MinMax(t_min, t_max, by=by, unit=unit)
        return Interpolation(t_min, t_max, by=by, unit=unit, scale=portable["scale"])

    def to_portable(self, context: Context, value: Policy) -> Json:
        if isinstance(value, ScoreFunction):
            return {"kind": "function", "name": value.name}
        scale = value.scale if isinstance(value, Interpolation) else None
        return {
            "kind": "minmax" if isinstance(value, MinMax) else "interpolation",
            "by": value.by,
            "ranges": _portable_ranges(value, context.study),
            "unit": value.unit,
            "scale": None if scale is None else list(scale),
        }

    def reconciled(self, context: Context, value: Policy) -> Policy:
        """The policy, ready for the model in view. Raises if it cannot serve that model."""
        study, model = context.study, context.state.model
        if isinstance(value, ScoreFunction):
            return _evaluated_for(value, study, model)
        if value.by is not None:
            policies.stratum_ranges(value, study)  # Raises if a stratum has no range.
        if isinstance(value, Interpolation) and value.scale:
            _check_scale_covers_scores(value.scale, study, model)
        return value

    def redacted(self, remaining: Remaining, portable: Json) -> Kept | None:
        """Without the ranges of withheld strata. A policy with no range left is reset."""
        # Only the known fields are copied, since a file's other fields could hold anything.
        if portable["kind"] == "function":
            return Kept({key: portable[key] for key in _FUNCTION_FIELDS})
        policy = {key: portable[key] for key in _RANGE_FIELDS}
        if policy["by"] is not None:
            policy["ranges"] = [
                [label, t_min, t_max]
                for label, t_min, t_max in policy["ranges"]
                if remaining.has_stratum(policy["by"], label)
            ]
        return Kept(policy) if policy["ranges"] else None


def _portable_ranges(policy: RangePolicy, study: Study) -> list[list[Any]]:
    """`[label, t_min, t_max]` for each stratum that has a range, or one row labelled ""."""
    if policy.by is None:
        return [["", policy.t_min, policy.t_max]]
    labels = study.covariate(policy.by).labels
    ranges = policies.stratum_ranges(policy, study).tolist()
    return [
        [label, t_min, t_max]
        for label, (t_min, t_max) in zip(labels, ranges, strict=True)
        if not math.isnan(t_min)
    ]


def _function_named(name: str, functions: Mapping[str, ScoreFunction]) -> ScoreFunction:
    if name not in functions:
        raise InputError(
            f"This state uses the function {name} as its policy, and code is "
            "never stored. Set audit.policy to that function first."
        )
    return functions[name]


def _check_scale_covers_scores(scale: tuple[float, float], study: Study, model: str) -> None:
    low, high = scale
    scores = study.tallies[model].scale
    if scores.low < low or scores.high > high:
        raise InputError(
            f"The policy's scale is {low:g} to {high:g}, but {model!r} runs from "
            f"{scores.low:g} to {scores.high:g}. Widen the scale, or leave it out."
        )


def _evaluated_for(policy: ScoreFunction, study: Study, model: str) -> ScoreFunction:
    """The policy with results for this model, besides those that it has for others."""
    if model in policy.penalties:
        return policy
    if policy.function is None:
        raise InputError(
            f"The policy {policy.name} was saved without its code, and was never applied to "
            f"{model!r}. Set another policy first."
        )
    penalties = policies.penalties_of(policy.function, study, model, policy.name)
    return replace(policy, penalties=policy.penalties | {model: penalties})
