"""The kinds of field that say how people are grouped, and which groups are compared."""

from collections.abc import Hashable, Mapping
from typing import Any

from fairwidgets.core import schema
from fairwidgets.core.counts.study import Codes
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.formula import CELLS
from fairwidgets.core.read_only import ReadOnlyDict, ReadOnlyList
from fairwidgets.core.state.kinds import Context, Kind, as_list, as_pairs

# A group in portable form: the label of its level in each column that is grouped by.
LABELS = schema.named("Labels", schema.many(schema.TEXT, least=1))
CELL = schema.named("CellName", schema.among(*CELLS))

ByModel = Mapping[str, Mapping[Codes, float]]


class GroupBy(Kind):
    shape = schema.many(schema.TEXT, least=1)

    def default(self, context: Context) -> tuple[str, ...]:
        return tuple(factor.name for factor in context.study.groups)

    def from_user(self, context: Context, given: object) -> tuple[str, ...]:
        columns = tuple(dict.fromkeys(map(str, as_list(given))))
        if not columns:
            raise InputError("group_by must name at least one of the audit's group columns.")
        return tuple(factor.name for factor in context.study.grouping(columns).factors)

    def to_user(self, context: Context, value: tuple[str, ...]) -> str | list[str]:
        return value[0] if len(value) == 1 else ReadOnlyList(value)

    def to_portable(self, context: Context, value: tuple[str, ...]) -> list[str]:
        return list(value)


class Groups(Kind):
    """None compares every group."""

    shape = schema.nullable(schema.many(LABELS))
    per_grouping = True

    def from_user(self, context: Context, given: object) -> tuple[Codes, ...] | None:
        if given is None:
            return None
        groups = tuple(dict.fromkeys(map(context.grouping.find, as_list(given))))
        if not groups:
            raise InputError("groups must hold at least one group. Use None to compare them all.")
        return groups

    def to_user(self, context: Context, value: object) -> list[Hashable]:
        return ReadOnlyList(map(context.grouping.key, context.state.compared(context.study)))

    def to_portable(self, context: Context, value: tuple[Codes, ...] | None) -> Any:
        return value and [context.grouping.labels(codes) for codes in value]

    def from_portable(self, context: Context, portable: list[list[str]] | None) -> Any:
        return self.from_user(context, portable and [_key_of(context, group) for group in portable])


class _OneGroup(Kind):
    per_grouping = True

    def to_portable(self, context: Context, value: Codes | None) -> Any:
        return value and context.grouping.labels(value)

    def from_portable(self, context: Context, portable: list[str] | None) -> Any:
        return self.from_user(context, None if portable is None else _key_of(context, portable))


class Reference(_OneGroup):
    shape = LABELS

    def default(self, context: Context) -> Codes:
        return context.grouping.largest(set(context.state.compared(context.study)))

    def from_user(self, context: Context, given: object) -> Codes:
        return self.default(context) if given is None else _compared_group(context, given)

    def reconciled(self, context: Context, value: Codes) -> Codes:
        return value if _is_compared(context, value) else self.default(context)

    def to_user(self, context: Context, value: Codes) -> Hashable:
        return context.grouping.key(value)


class Focus(_OneGroup):
    """None means the largest known group besides the reference."""

    shape = schema.nullable(LABELS)

    def from_user(self, context: Context, given: object) -> Codes | None:
        state = context.state
        codes = None if given is None else _compared_group(context, given)
        if codes == state.reference and len(state.compared(context.study)) > 1:
            raise InputError(f"{given!r} is the reference. The focus must be another group.")
        return codes

    def reconciled(self, context: Context, value: Codes | None) -> Codes | None:
        fits = value and value != context.state.reference and _is_compared(context, value)
        return value if fits else None

    def to_user(self, context: Context, value: object) -> Hashable:
        return context.grouping.key(context.state.focused(context.study))


class GroupCutoffs(Kind):
    """Held for every model. The user gives and sees those of the model in view."""

    shape = schema.many(schema.row(schema.TEXT, LABELS, schema.NUMBER))
    per_grouping = True

    def default(self, context: Context) -> ByModel:
        return {}

    def from_user(self, context: Context, given: object) -> ByModel:
        pairs = as_pairs("group_cutoffs", given, "{group: cutoff}")
        own = dict(self._entry(context, group, cutoff) for group, cutoff in pairs)
        return with_group_cutoffs(context.state.group_cutoffs, context.state.model, own)

    def to_user(self, context: Context, value: ByModel) -> dict[Hashable, float]:
        own = value.get(context.state.model, {})
        return ReadOnlyDict((context.grouping.key(codes), cutoff) for codes, cutoff in own.items())

    def to_portable(self, context: Context, value: ByModel) -> list[Any]:
        return [
            [model, context.grouping.labels(codes), cutoff]
            for model, own in value.items()
            for codes, cutoff in sorted(own.items())
        ]

    def from_portable(self, context: Context, portable: list[Any]) -> ByModel:
        by_model: dict[str, dict[Codes, float]] = {}
        for model, labels, given in portable:
            codes, cutoff = self._entry(context, _key_of(context, labels), given)
            by_model.setdefault(context.study.model_named(model), {})[codes] = cutoff
        return by_model

    def _entry(self, context: Context, group: object, cutoff: object) -> tuple[Codes, float]:
        name = f"The cutoff for {group!r}"
        entry = (
            context.grouping.find(group),
            context.study.cutoff_of(context.state.model, cutoff, name),
        )
        context.study.need_score("A cutoff")
        return entry


class Selection(Kind):
    shape = schema.nullable(schema.row(LABELS, CELL))
    per_grouping = True

    def reconciled(self, context: Context, value: tuple[Codes, str] | None) -> Any:
        return value if value and _is_compared(context, value[0]) else None

    def to_user(self, context: Context, value: tuple[Codes, str] | None) -> Any:
        return value and (context.grouping.key(value[0]), value[1])

    def to_portable(self, context: Context, value: tuple[Codes, str] | None) -> Any:
        return value and [context.grouping.labels(value[0]), value[1]]

    def from_portable(
        self, context: Context, portable: list[Any] | None
    ) -> tuple[Codes, str] | None:
        if not portable:
            return None
        labels, cell = portable
        return context.grouping.find_labels(labels), one_of("cell", cell, CELLS)


def with_group_cutoffs(by_model: ByModel, model: str, own: Mapping[Codes, float]) -> ByModel:
    others = {name: cutoffs for name, cutoffs in by_model.items() if name != model}
    return others | {model: own} if own else others


def _key_of(context: Context, labels: list[str]) -> Hashable:
    return context.grouping.key(context.grouping.find_labels(labels))


def _is_compared(context: Context, codes: Codes) -> bool:
    return context.state.groups is None or codes in context.state.groups


def _compared_group(context: Context, given: object) -> Codes:
    codes = context.grouping.find(given)
    if not _is_compared(context, codes):
        raise InputError(f"{given!r} is not among the groups compared. Add it to groups first.")
    return codes
