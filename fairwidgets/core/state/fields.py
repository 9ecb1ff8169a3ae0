"""What the user has chosen. A state is immutable, so a result never sees half a change."""

from collections.abc import Mapping
from dataclasses import dataclass

from fairwidgets.core.counts.study import Codes, Study, Where
from fairwidgets.core.state.policies import MinMax, Policy


@dataclass(frozen=True)
class State:
    model: str
    # Both by model: scores on different scales cannot share a cutoff.
    cutoffs: Mapping[str, float]
    group_cutoffs: Mapping[str, Mapping[Codes, float]]
    group_by: tuple[str, ...]
    # None compares every group.
    groups: tuple[Codes, ...] | None
    reference: Codes
    # The group that sentences speak of. None means the largest besides the reference.
    focus: Codes | None
    where: Where
    metric: str
    policy: Policy
    tolerance: float
    confidence: float
    # The view that is open in the Explorer, and the confusion cell that was last clicked.
    tab: str
    selection: tuple[Codes, str] | None

    def cutoff_of(self, group: Codes) -> float:
        return self.group_cutoffs.get(self.model, {}).get(group, self.cutoffs[self.model])

    def cutoffs_in_force(self, model: str) -> list[float]:
        return [self.cutoffs[model], *self.group_cutoffs.get(model, {}).values()]

    def compared(self, study: Study) -> tuple[Codes, ...]:
        return self.groups or tuple(study.grouping(self.group_by).cells)

    def focused(self, study: Study) -> Codes:
        others = set(self.compared(study)) - {self.reference}
        by_size = study.grouping(self.group_by).by_size
        return self.focus or next((codes for codes in by_size if codes in others), self.reference)


def initial_state(study: Study) -> State:
    group_by = tuple(factor.name for factor in study.groups)
    return State(
        model=next(iter(study.tallies)),
        cutoffs={name: tally.scale.default_cutoff for name, tally in study.tallies.items()},
        group_cutoffs={},
        group_by=group_by,
        groups=None,
        reference=study.grouping(group_by).by_size[0],
        focus=None,
        where=(),
        metric="selection_rate" if study.outcome is None else "fpr",
        policy=MinMax(0, 1),
        tolerance=0.8,
        confidence=0.95,
        tab="",
        selection=None,
    )
