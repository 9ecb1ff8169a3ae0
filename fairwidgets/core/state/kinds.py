"""The kinds of field in the state: each one's default, check and portable form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from fairwidgets.core import schema
from fairwidgets.core.counts.study import Grouping, Study, Where
from fairwidgets.core.errors import InputError, number, true_or_false
from fairwidgets.core.read_only import ReadOnlyDict, ReadOnlyList
from fairwidgets.core.state.policies import ScoreFunction

if TYPE_CHECKING:
    from fairwidgets.core.state.fields import State


class Context(NamedTuple):
    """What a field is read in the light of. In `state`, the fields above it are up to date."""

    study: Study
    state: "State"
    # The field's name, for errors.
    name: str
    # The functions that a portable policy may name.
    functions: Mapping[str, ScoreFunction] = ReadOnlyDict()

    @property
    def grouping(self) -> Grouping:
        return self.study.grouping(self.state.group_by)


class Kind:
    """A value has three forms: as the user gives and sees it, as the state holds it, and portable
    (JSON that names groups by their labels). By default the three are the same."""

    # Of the portable form.
    shape: schema.Json
    per_grouping = False

    def default(self, context: Context) -> Any:
        return None

    def from_user(self, context: Context, given: Any) -> Any:
        """What the state holds for a value that the user gives, or an `InputError`."""
        raise NotImplementedError

    def reconciled(self, context: Context, value: Any) -> Any:
        """The value, made to fit the fields above it. This follows every change."""
        return value

    def to_user(self, context: Context, value: Any) -> Any:
        return value

    def to_portable(self, context: Context, value: Any) -> Any:
        return value

    def from_portable(self, context: Context, portable: Any) -> Any:
        return self.from_user(context, portable)


@dataclass
class Number(Kind):
    usual: float
    least: float
    most: float
    shape = schema.NUMBER

    def default(self, context: Context) -> float:
        return self.usual

    def from_user(self, context: Context, given: object) -> float:
        return number(context.name, given, self.least, self.most)


class Text(Kind):
    shape = schema.TEXT

    def default(self, context: Context) -> str:
        return ""

    def from_user(self, context: Context, given: object) -> str:
        return str(given)


class Direction(Kind):
    """Whether being flagged is a benefit. None leaves it at what the audit was built with."""

    shape = schema.nullable(schema.FLAG)

    def default(self, context: Context) -> bool | None:
        study = context.study
        return study.words.favorable if study.words.favorable or study.harmful else None

    def from_user(self, context: Context, given: object) -> bool | None:
        return self.default(context) if given is None else true_or_false(context.name, given)


class Model(Kind):
    shape = schema.TEXT

    def default(self, context: Context) -> str:
        return next(iter(context.study.tallies))

    def from_user(self, context: Context, given: object) -> str:
        return context.study.model_named(given)


class Cutoffs(Kind):
    """One for each model, since scores on different scales cannot share a cutoff."""

    # Lists of pairs, not objects: users' names never become keys in JavaScript.
    shape = schema.many(schema.row(schema.TEXT, schema.NUMBER))

    def default(self, context: Context) -> dict[str, float]:
        return {name: tally.scale.default_cutoff for name, tally in context.study.tallies.items()}

    def from_user(self, context: Context, given: object) -> dict[str, float]:
        study, state = context.study, context.state
        by_model = given if isinstance(given, Mapping) else {state.model: given}
        cutoffs = {
            study.model_named(model): study.cutoff_of(str(model), cutoff)
            for model, cutoff in by_model.items()
        }
        if any(cutoff != state.cutoffs[model] for model, cutoff in cutoffs.items()):
            study.need_score("A cutoff")
        return {**state.cutoffs, **cutoffs}

    def to_user(self, context: Context, value: Mapping[str, float]) -> float | str:
        model = context.state.model
        return context.study.band_at(model, value[model]) or value[model]

    def to_portable(self, context: Context, value: Mapping[str, float]) -> list[Any]:
        return [[model, cutoff] for model, cutoff in value.items()]

    def from_portable(self, context: Context, portable: list[Any]) -> dict[str, float]:
        return self.from_user(context, dict(portable))


class Filter(Kind):
    shape = schema.named("Where", schema.many(schema.row(schema.TEXT, schema.many(schema.TEXT))))

    def default(self, context: Context) -> Where:
        return ()

    def from_user(self, context: Context, given: object) -> Where:
        where = []
        for name, levels in as_pairs("where", given, "{covariate: [values]}"):
            factor = context.study.covariate(name)
            codes = tuple(sorted({factor.code(level) for level in as_list(levels)}))
            if not codes:
                raise InputError(f"where[{name!r}] keeps nobody. List a value, or leave it out.")
            where.append((factor.name, codes))
        return tuple(where)

    def to_user(self, context: Context, value: Where) -> dict[str, list[Any]]:
        return ReadOnlyDict(
            (name, ReadOnlyList(context.study.covariate(name).levels[code] for code in codes))
            for name, codes in value
        )

    def to_portable(self, context: Context, value: Where) -> list[Any]:
        return [
            [name, [context.study.covariate(name).labels[code] for code in codes]]
            for name, codes in value
        ]

    def from_portable(self, context: Context, portable: list[Any]) -> Where:
        where = {}
        for name, labels in portable:
            factor = context.study.covariate(name)
            where[name] = [factor.levels[factor.code_of_label(label)] for label in labels]
        return self.from_user(context, where)


class MetricChoice(Kind):
    shape = schema.TEXT

    def default(self, context: Context) -> str:
        return "selection_rate" if context.study.outcome is None else "fpr"

    def from_user(self, context: Context, given: object) -> str:
        return context.study.metric(given).name


def as_list(value: Any) -> list[Any]:
    is_single = isinstance(value, str | bytes) or not isinstance(value, Iterable)
    return [value] if is_single else list(value)


def as_pairs(name: str, value: object, example: str) -> list[tuple[Any, Any]]:
    if value is not None and not isinstance(value, Mapping | pd.Series):
        raise InputError(f"{name} must be a dict such as {example}, not {value!r}.")
    return [] if value is None else list(value.items())
