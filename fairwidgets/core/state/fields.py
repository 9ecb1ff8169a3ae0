"""What the user has chosen, as one table.

A row is all that a field needs. From it come the attribute here, the trait and keyword of `Audit`,
its place in notes and saved audits, its default in older files, its type on the page, and whether
an earlier release may open a file that uses it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from fairwidgets.core.counts.grouping import Codes
from fairwidgets.core.counts.study import Study, Where
from fairwidgets.core.state import group_kinds, kinds
from fairwidgets.core.state.context import CutoffsByModel
from fairwidgets.core.state.policies import Policy
from fairwidgets.core.state.policy_kind import PolicyChoice


class Field(NamedTuple):
    kind: kinds.Kind
    # What the trait means. A field with no meaning here has no trait, and belongs to the page.
    meaning: str = ""
    # The trait's name, where it is not the field's.
    trait: str = ""
    read_only: bool = False
    # A release that does not know the field refuses a file in which it is not the default. True
    # lifts that, for a field without which that release would still be right in all that it shows.
    ignorable: bool = False


def _row(kind: kinds.Kind, meaning: str = "", **details: Any) -> Any:
    return field(metadata={"row": Field(kind, meaning, **details)})


@dataclass(frozen=True)
class State:
    """Immutable, so that no result sees half a change. A field may depend on those above it."""

    model: str = _row(kinds.Model(), "The score column in view.")
    cutoffs: Mapping[str, float] = _row(
        kinds.Cutoffs(), "The present model's cutoff.", trait="cutoff"
    )
    # The models whose cutoff the user has given. The others' is only our default.
    cutoffs_chosen: tuple[str, ...] = _row(kinds.SomeModels(), ignorable=True)
    group_by: tuple[str, ...] = _row(group_kinds.GroupBy(), "The columns that form groups.")
    groups: tuple[Codes, ...] | None = _row(group_kinds.Groups(), "The groups compared.")
    reference: Codes = _row(group_kinds.Reference(), "The group that others are compared with.")
    focus: Codes | None = _row(
        group_kinds.Focus(),
        "The group that sentences speak of. Until it is set, they follow the findings.",
    )
    group_cutoffs: CutoffsByModel = _row(
        group_kinds.GroupCutoffs(), "Groups that have a cutoff of their own."
    )
    where: Where = _row(kinds.Filter(), "The filter: {covariate: [values]}.")
    # While this is false, `metric` is at its default, and views follow the leading finding.
    metric_chosen: bool = _row(kinds.Switch(), ignorable=True)
    metric: str = _row(
        kinds.MetricChoice(),
        "The metric that views show. Until it is set, they follow the findings.",
    )
    policy: Policy = _row(PolicyChoice(), "How a score becomes a penalty.")
    tolerance: float = _row(
        kinds.Number(0.8, least=0.01, most=1), "Ratios from this to its reciprocal pass."
    )
    confidence: float = _row(
        kinds.Number(0.95, least=0.5, most=0.9999), "The level of every interval."
    )
    favorable: bool | None = _row(
        kinds.Direction(), "Being flagged is a benefit (True), a harm (False), or not stated."
    )
    tab: str = _row(kinds.ViewName())  # The view that is open in the Explorer.
    selection: group_kinds.SelectedCell | None = _row(
        group_kinds.Selection(), "The (group, cell) last clicked in a table.", read_only=True
    )

    def cutoff_of(self, group: Codes) -> float:
        """Under the model in view: the group's own cutoff, or else the shared one."""
        own_cutoffs = self.group_cutoffs.get(self.model, {})
        return own_cutoffs.get(group, self.cutoffs[self.model])

    def cutoffs_in_force(self, model: str) -> list[float]:
        """A model's shared cutoff, and then those of the groups that have their own."""
        return [self.cutoffs[model], *self.group_cutoffs.get(model, {}).values()]

    def compared(self, study: Study) -> tuple[Codes, ...]:
        """The groups that were chosen, or else all of them."""
        return self.groups or tuple(study.grouping(self.group_by).buckets)

    def focused(self, study: Study) -> Codes:
        """The chosen focus, or else the largest other group, or else the reference itself."""
        others = set(self.compared(study)) - {self.reference}
        return self.focus or study.grouping(self.group_by).largest(others or {self.reference})


FIELDS: dict[str, Field] = {each.name: each.metadata["row"] for each in fields(State)}
# The field behind each trait of `Audit`.
TRAITS = {row.trait or name: name for name, row in FIELDS.items() if row.meaning}
# The same, for the traits that can be assigned.
SETTINGS = {trait: name for trait, name in TRAITS.items() if not FIELDS[name].read_only}
# The fields that name groups, and so start afresh when the groups are formed another way.
PER_GROUPING = [name for name, row in FIELDS.items() if row.kind.per_grouping]
