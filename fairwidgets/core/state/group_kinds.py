"""The kinds of field that say how people are grouped, and which groups are compared."""

from collections.abc import Hashable, Mapping
from typing import Any

from fairwidgets.core import schema
from fairwidgets.core.counts.grouping import Codes
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.formula import CELLS
from fairwidgets.core.read_only import ReadOnlyDict, ReadOnlyList
from fairwidgets.core.state.context import Context, CutoffsByModel, Remaining
from fairwidgets.core.state.kinds import Kept, Kind, as_list, as_pairs

# A group in portable form: the label of its level in each column that is grouped by.
LABELS = schema.named("Labels", schema.many(schema.TEXT, least=1))
CELL = schema.named("CellName", schema.among(*CELLS))


class GroupBy(Kind):
    """The columns whose levels, crossed, form the groups."""

    shape = schema.many(schema.TEXT, least=1)
    title = "grouping"

    def default(self, context: Context) -> tuple[str, ...]:
        return tuple(factor.name for factor in context.study.groups)

    def from_user(self, context: Context, given: object) -> tuple[str, ...]:
        columns = tuple(dict.fromkeys(map(str, as_list(given))))
        if not columns:
            raise InputError("group_by must name at least one of the audit's group columns.")
        grouping = context.study.grouping(columns)  # Raises if one is no group column.
        return tuple(factor.name for factor in grouping.factors)

    def to_user(self, context: Context, value: tuple[str, ...]) -> str | list[str]:
        return value[0] if len(value) == 1 else ReadOnlyList(value)

    def to_portable(self, context: Context, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def redacted(self, remaining: Remaining, portable: list[str]) -> Kept | None:
        columns = {factor.name for factor in remaining.study.groups}
        return Kept(portable) if columns.issuperset(portable) else None


class Groups(Kind):
    """The groups that are compared. None compares every group."""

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

    def from_portable(self, context: Context, portable: list[list[str]] | None) -> Any:
        if not portable:
            return self.from_user(context, portable)  # None stands, and an empty list is refused.
        return self.from_user(context, [_key_of(context, labels) for labels in portable])

    def to_portable(self, context: Context, value: tuple[Codes, ...] | None) -> Any:
        return None if value is None else [context.grouping.labels(codes) for codes in value]

    def redacted(self, remaining: Remaining, portable: list[list[str]] | None) -> Kept:
        """If every chosen group is withheld, all those that remain are compared."""
        groups = [labels for labels in portable or [] if remaining.has_group(labels)]
        return Kept(groups or None)


class _OneGroup(Kind):
    per_grouping = True

    def from_portable(self, context: Context, portable: list[str] | None) -> Any:
        return self.from_user(context, None if portable is None else _key_of(context, portable))

    def to_portable(self, context: Context, value: Codes | None) -> list[str] | None:
        return None if value is None else context.grouping.labels(value)


class DefaultGroup(Codes):
    """A group that holds its place because nobody has chosen one. It equals the group's codes."""


class Reference(_OneGroup):
    """The group that the others are compared with. It is always among those compared."""

    shape = LABELS

    def default(self, context: Context) -> Codes:
        return DefaultGroup(context.grouping.largest(set(context.state.compared(context.study))))

    def from_user(self, context: Context, given: object) -> Codes:
        return self.default(context) if given is None else _compared_group(context, given)

    def to_user(self, context: Context, value: Codes) -> Hashable:
        return context.grouping.key(value)

    def reconciled(self, context: Context, value: Codes) -> Codes:
        return value if _is_compared(context, value) else self.default(context)

    def redacted(self, remaining: Remaining, portable: list[str]) -> Kept:
        if portable in remaining.compared:
            return Kept(portable)
        largest_known = remaining.compared[0]
        return Kept(largest_known, is_replaced=True)


class Focus(_OneGroup):
    """The group that sentences speak of, or None if it is not chosen.

    Views then follow the findings, and a program reads the largest known one but the reference.
    """

    shape = schema.nullable(LABELS)

    def from_user(self, context: Context, given: object) -> Codes | None:
        if given is None:
            return None
        codes = _compared_group(context, given)
        has_other_groups = len(context.state.compared(context.study)) > 1
        if codes == context.state.reference and has_other_groups:
            raise InputError(f"{given!r} is the reference. The focus must be another group.")
        return codes

    def to_user(self, context: Context, value: object) -> Hashable:
        return context.grouping.key(context.state.focused(context.study))

    def reconciled(self, context: Context, value: Codes | None) -> Codes | None:
        if value is None or value == context.state.reference or not _is_compared(context, value):
            return None
        return value

    def redacted(self, remaining: Remaining, portable: list[str] | None) -> Kept:
        # The focus may just have become the reference, in place of a withheld one.
        can_stay = portable in remaining.compared and portable != remaining.state["reference"]
        return Kept(portable if can_stay else None)


class GroupCutoffs(Kind):
    """Groups' own cutoffs, for every model. The user gives and sees those of the model in view."""

    shape = schema.many(schema.row(schema.TEXT, LABELS, schema.NUMBER))
    per_grouping = True

    def default(self, context: Context) -> CutoffsByModel:
        return {}

    def from_user(self, context: Context, given: object) -> CutoffsByModel:
        pairs = as_pairs("group_cutoffs", given, "{group: cutoff}")
        own = dict(_checked_group_cutoff(context, group, cutoff) for group, cutoff in pairs)
        return with_group_cutoffs(context.state.group_cutoffs, context.state.model, own)

    def to_user(self, context: Context, value: CutoffsByModel) -> dict[Hashable, float]:
        own = value.get(context.state.model, {})
        return ReadOnlyDict((context.grouping.key(codes), cutoff) for codes, cutoff in own.items())

    def from_portable(self, context: Context, portable: list[Any]) -> CutoffsByModel:
        by_model: dict[str, dict[Codes, float]] = {}
        for model, labels, given in portable:
            codes, cutoff = _checked_group_cutoff(context, _key_of(context, labels), given)
            by_model.setdefault(context.study.model_named(model), {})[codes] = cutoff
        return by_model

    def to_portable(self, context: Context, value: CutoffsByModel) -> list[Any]:
        return [
            [model, context.grouping.labels(codes), cutoff]
            for model, own in value.items()
            for codes, cutoff in sorted(own.items())
        ]

    def redacted(self, remaining: Remaining, portable: list[Any]) -> Kept:
        cutoffs = [
            [model, labels, cutoff]
            for model, labels, cutoff in portable
            if remaining.has_group(labels)
        ]
        return Kept(cutoffs)


# A group, and one cell of its confusion table.
SelectedCell = tuple[Codes, str]


class Selection(Kind):
    """The cell that was last clicked, or None. Only a page sets it."""

    shape = schema.nullable(schema.row(LABELS, CELL))
    per_grouping = True

    def to_user(self, context: Context, value: SelectedCell | None) -> tuple[Hashable, str] | None:
        if value is None:
            return None
        codes, cell = value
        return context.grouping.key(codes), cell

    def from_portable(self, context: Context, portable: list[Any] | None) -> SelectedCell | None:
        if not portable:
            return None
        labels, cell = portable
        context.study.need_known_groups("Listing rows", context.state.group_by)
        return context.grouping.find_labels(labels), one_of("cell", cell, CELLS)

    def to_portable(self, context: Context, value: SelectedCell | None) -> list[Any] | None:
        if value is None:
            return None
        codes, cell = value
        return [context.grouping.labels(codes), cell]

    def reconciled(self, context: Context, value: SelectedCell | None) -> SelectedCell | None:
        if value is None:
            return None
        codes, _ = value
        return value if _is_compared(context, codes) else None

    def redacted(self, remaining: Remaining, portable: list[Any] | None) -> Kept:
        if not portable:
            return Kept(None)
        labels, _ = portable
        return Kept(portable if labels in remaining.compared else None)


def with_group_cutoffs(
    by_model: CutoffsByModel, model: str, own: Mapping[Codes, float]
) -> CutoffsByModel:
    """`by_model`, with `own` in place of one model's cutoffs. A model with none has no entry."""
    result = {name: cutoffs for name, cutoffs in by_model.items() if name != model}
    if own:
        result[model] = own
    return result


def _checked_group_cutoff(context: Context, group: object, given: object) -> tuple[Codes, float]:
    codes = context.grouping.find(group)
    cutoff = context.study.cutoff_of(context.state.model, given, f"The cutoff for {group!r}")
    context.study.need_score("A cutoff")
    context.grouping.need_separate("A cutoff for each group")
    context.study.need_known_groups("A cutoff for each group", context.state.group_by)
    return codes, cutoff


def _key_of(context: Context, labels: list[str]) -> Hashable:
    """A portable group as the user would give it, so that it can pass the same checks."""
    return context.grouping.key(context.grouping.find_labels(labels))


def _is_compared(context: Context, codes: Codes) -> bool:
    return context.state.groups is None or codes in context.state.groups


def _compared_group(context: Context, given: object) -> Codes:
    codes = context.grouping.find(given)
    if not _is_compared(context, codes):
        raise InputError(f"{given!r} is not among the groups compared. Add it to groups first.")
    return codes
