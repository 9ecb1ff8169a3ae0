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
from fairwidgets.core.state.kinds import Context, Kind
from fairwidgets.core.state.policies import Interpolation, MinMax, Policy, ScoreFunction

_WITH_RANGES = schema.record(
    {
        "kind": schema.among("minmax", "interpolation"),
        "by": schema.nullable(TEXT),
        "ranges": schema.many(schema.row(TEXT, NUMBER, NUMBER)),
        "unit": TEXT,
        "scale": schema.nullable(schema.row(NUMBER, NUMBER)),
    }
)
_WITH_FUNCTION = schema.record({"kind": schema.among("function"), "name": TEXT})


class PolicyChoice(Kind):
    shape = schema.named(
        "Policy", schema.either(schema.named("RangePolicy", _WITH_RANGES), _WITH_FUNCTION)
    )

    def default(self, context: Context) -> Policy:
        return MinMax(0, 1)

    def from_user(self, context: Context, given: object) -> Policy:
        if isinstance(given, MinMax | Interpolation | ScoreFunction):
            return given
        if not callable(given) or isinstance(given, type):
            raise InputError(
                "policy must be fw.MinMax(t_min, t_max), fw.Interpolation(t_min, t_max) or a "
                f"function of the score, not {given!r}."
            )
        return ScoreFunction(getattr(given, "__name__", type(given).__name__), {}, given)

    def reconciled(self, context: Context, value: Policy) -> Policy:
        study, model = context.study, context.state.model
        if isinstance(value, ScoreFunction):
            return _evaluated_for(value, study, model)
        if value.by is not None:
            policies.stratum_ranges(value, study)  # Raises if a stratum has no range.
        if isinstance(value, Interpolation) and value.scale:
            (low, high), scores = value.scale, study.tallies[model].scale
            if scores.low < low or scores.high > high:
                raise InputError(
                    f"The policy's scale is {low:g} to {high:g}, but {model!r} runs from "
                    f"{scores.low:g} to {scores.high:g}. Widen the scale, or leave it out."
                )
        return value

    def to_user(self, context: Context, value: Policy) -> Any:
        return (value.function or value) if isinstance(value, ScoreFunction) else value

    def to_portable(self, context: Context, value: Policy) -> Json:
        if isinstance(value, ScoreFunction):
            return {"kind": "function", "name": value.name}
        ranges: list[list[Any]] = [["", value.t_min, value.t_max]]
        if value.by is not None:
            labels = context.study.covariate(value.by).labels
            ends = policies.stratum_ranges(value, context.study).tolist()
            ranges = [
                [label, low, high]
                for label, (low, high) in zip(labels, ends, strict=True)
                if not math.isnan(low)
            ]
        scale = value.scale if isinstance(value, Interpolation) else None
        return {
            "kind": "minmax" if isinstance(value, MinMax) else "interpolation",
            "by": value.by,
            "ranges": ranges,
            "unit": value.unit,
            "scale": scale and list(scale),
        }

    def from_portable(self, context: Context, portable: Mapping[str, Any]) -> Policy:
        kind = one_of("policy", portable["kind"], ("minmax", "interpolation", "function"))
        if kind == "function":
            if portable["name"] not in context.functions:
                raise InputError(
                    f"This state uses the function {portable['name']} as its policy, and code is "
                    "never stored. Set audit.policy to that function first."
                )
            return context.functions[portable["name"]]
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
