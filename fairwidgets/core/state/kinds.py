"""The kinds of field in the state. A kind gives a field its default, check and conversions.

Those that name groups are in `group_kinds.py`, and the policy's is in `policy_kind.py`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from fairwidgets.core import schema
from fairwidgets.core.counts.study import Where
from fairwidgets.core.errors import InputError, number, true_or_false
from fairwidgets.core.read_only import ReadOnlyDict, ReadOnlyList
from fairwidgets.core.state.context import Context, Remaining


class Kept(NamedTuple):
    """What is left of a field's portable value after redaction."""

    portable: Any
    # True if the setting now asks another question than the user did, as with a new reference.
    # The user is then warned, and the figures of a note with this state are withheld.
    is_replaced: bool = False


class Kind:
    """How one sort of value is checked, converted and redacted.

    A value has three forms. A group, for example, is "Asian" to the user, `(1,)` in the state, and
    `["Asian"]` in portable form, which is the JSON of pages and files. Unless a kind says
    otherwise, the three are the same.
    """

    # The JSON Schema of the portable form.
    shape: schema.Json
    # Whether the value goes back to its default when the groups are formed by other columns.
    per_grouping = False
    # What a warning calls the setting, where the field's name would not do.
    title = ""

    def default(self, context: Context) -> Any:
        return None

    def from_user(self, context: Context, given: Any) -> Any:
        """What the state holds for a value that the user gives. Raises `InputError` to refuse."""
        raise NotImplementedError

    def to_user(self, context: Context, value: Any) -> Any:
        return value

    def from_portable(self, context: Context, portable: Any) -> Any:
        return self.from_user(context, portable)

    def to_portable(self, context: Context, value: Any) -> Any:
        return value

    def reconciled(self, context: Context, value: Any) -> Any:
        """The value, made to agree with the fields above it. Called after a change to any field."""
        return value

    def redacted(self, remaining: Remaining, portable: Any) -> Kept | None:
        """The portable value without any withheld name, or None to reset it to its default.

        A kind that does not override this is always reset, and so cannot leak a name.
        """
        return None


class NamesNobody(Kind):
    """A kind whose values cannot name a group or a stratum, and so are shared as they are."""

    def redacted(self, remaining: Remaining, portable: Any) -> Kept:
        return Kept(portable)


@dataclass
class Number(NamesNobody):
    usual: float
    least: float
    most: float
    shape = schema.NUMBER

    def default(self, context: Context) -> float:
        return self.usual

    def from_user(self, context: Context, given: object) -> float:
        return number(context.name, given, self.least, self.most)


class Switch(NamesNobody):
    shape = schema.FLAG

    def default(self, context: Context) -> bool:
        return False

    def from_user(self, context: Context, given: object) -> bool:
        return true_or_false(context.name, given)


class Text(Kind):
    """Free text. It could name anyone, so redaction resets it."""

    shape = schema.TEXT

    def default(self, context: Context) -> str:
        return ""

    def from_user(self, context: Context, given: object) -> str:
        return str(given)


class ViewName(Text, NamesNobody):
    """The name of a view's class, or "" for none."""


class Direction(NamesNobody):
    """Whether being flagged is a benefit. None leaves it at what the audit was built with."""

    shape = schema.nullable(schema.FLAG)

    def default(self, context: Context) -> bool | None:
        if context.study.words.favorable:
            return True
        if context.study.harmful:
            return False
        return None

    def from_user(self, context: Context, given: object) -> bool | None:
        return self.default(context) if given is None else true_or_false(context.name, given)


class Model(NamesNobody):
    shape = schema.TEXT

    def default(self, context: Context) -> str:
        return next(iter(context.study.tallies))

    def from_user(self, context: Context, given: object) -> str:
        return context.study.model_named(given)


class Cutoffs(NamesNobody):
    """One for each model, since scores on different scales cannot share a cutoff.

    The user sees that of the model in view, and gives either that or a dict by model.
    """

    # A list of pairs. As the key of a JavaScript object, a name such as "__proto__" would misfire.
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
        # Decisions already made have a fixed cutoff, which may be given again but not moved.
        if any(cutoff != state.cutoffs[model] for model, cutoff in cutoffs.items()):
            study.need_score("A cutoff")
        return {**state.cutoffs, **cutoffs}

    def to_user(self, context: Context, value: Mapping[str, float]) -> float | str:
        """The cutoff, or the name of its band where the scores are named bands."""
        model = context.state.model
        return context.study.band_at(model, value[model]) or value[model]

    def from_portable(self, context: Context, portable: list[Any]) -> dict[str, float]:
        return self.from_user(context, dict(portable))

    def to_portable(self, context: Context, value: Mapping[str, float]) -> list[Any]:
        return [[model, cutoff] for model, cutoff in value.items()]


class SomeModels(NamesNobody):
    """In the study's order. A name that it lacks, as from a note on other data, is dropped."""

    shape = schema.many(schema.TEXT)

    def default(self, context: Context) -> tuple[str, ...]:
        return ()

    def from_user(self, context: Context, given: object) -> tuple[str, ...]:
        return tuple(model for model in context.study.tallies if model in as_list(given))

    def to_portable(self, context: Context, value: tuple[str, ...]) -> list[str]:
        return list(value)


class Filter(Kind):
    """For each covariate that is filtered on, the levels whose people are kept."""

    shape = schema.named("Where", schema.many(schema.row(schema.TEXT, schema.many(schema.TEXT))))
    title = "filter"

    def default(self, context: Context) -> Where:
        return ()

    def from_user(self, context: Context, given: object) -> Where:
        where = []
        for name, levels in as_pairs("where", given, "{covariate: [values]}"):
            factor = context.study.covariate(name)
            codes = {factor.code(level) for level in as_list(levels)}
            if not codes:
                raise InputError(f"where[{name!r}] keeps nobody. List a value, or leave it out.")
            where.append((factor.name, tuple(sorted(codes))))
        return tuple(where)

    def to_user(self, context: Context, value: Where) -> dict[str, list[Any]]:
        where = {}
        for name, codes in value:
            levels = context.study.covariate(name).levels
            where[name] = ReadOnlyList(levels[code] for code in codes)
        return ReadOnlyDict(where)

    def from_portable(self, context: Context, portable: list[Any]) -> Where:
        where = {}
        for name, labels in portable:
            factor = context.study.covariate(name)
            where[name] = [factor.levels[factor.code_of_label(label)] for label in labels]
        return self.from_user(context, where)

    def to_portable(self, context: Context, value: Where) -> list[Any]:
        where = []
        for name, codes in value:
            labels = context.study.covariate(name).labels
            where.append([name, [labels[code] for code in codes]])
        return where

    def redacted(self, remaining: Remaining, portable: list[Any]) -> Kept:
        """A covariate with none of its kept levels left is no longer filtered on."""
        where = []
        for name, labels in portable:
            labels_left = [label for label in labels if remaining.has_stratum(name, label)]
            if labels_left:
                where.append([name, labels_left])
        return Kept(where, is_replaced=len(where) < len(portable))


class MetricChoice(NamesNobody):
    shape = schema.TEXT

    def default(self, context: Context) -> str:
        return "selection_rate" if context.study.outcome is None else "fpr"

    def from_user(self, context: Context, given: object) -> str:
        if given is None:
            return self.default(context)
        context.study.need_decision(f"The metric {given!r}")
        return context.study.metric(given).name

    def to_user(self, context: Context, value: str) -> str | None:
        return value if context.study.has_decision else None

    def from_portable(self, context: Context, portable: object) -> str:
        return self.default(context) if portable is None else context.study.metric(portable).name

    def reconciled(self, context: Context, value: str) -> str:
        return value if context.state.metric_chosen else self.default(context)


def as_list(value: Any) -> list[Any]:
    """For an argument that takes one value or several. Text counts as one."""
    is_single = isinstance(value, str | bytes) or not isinstance(value, Iterable)
    return [value] if is_single else list(value)


def as_pairs(name: str, value: object, example: str) -> list[tuple[Any, Any]]:
    """The items of the argument `name`, which may be a dict, a Series or None."""
    if value is None:
        return []
    if not isinstance(value, Mapping | pd.Series):
        raise InputError(f"{name} must be a dict such as {example}, not {value!r}.")
    return list(value.items())
