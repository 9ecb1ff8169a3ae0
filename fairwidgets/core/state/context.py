"""What a kind of field may look at, besides the value itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from fairwidgets.core.counts.grouping import Codes, Grouping
from fairwidgets.core.counts.study import Study
from fairwidgets.core.read_only import ReadOnlyDict
from fairwidgets.core.schema import Json
from fairwidgets.core.state.policies import ScoreFunction

# For each model, the cutoffs of the groups that have their own.
CutoffsByModel = Mapping[str, Mapping[Codes, float]]


class ConsultedFields(Protocol):
    """The parts of `State` that other fields depend on.

    `State` is built from the kinds, so the kinds cannot import it.
    """

    @property
    def model(self) -> str: ...
    @property
    def cutoffs(self) -> Mapping[str, float]: ...
    @property
    def group_by(self) -> tuple[str, ...]: ...
    @property
    def groups(self) -> tuple[Codes, ...] | None: ...
    @property
    def reference(self) -> Codes: ...
    @property
    def group_cutoffs(self) -> CutoffsByModel: ...
    @property
    def metric_chosen(self) -> bool: ...

    def compared(self, study: Study) -> tuple[Codes, ...]: ...
    def focused(self, study: Study) -> Codes: ...


class Context(NamedTuple):
    """For checking or converting one field's value."""

    study: Study
    # During a change, the fields above this one in the table are new, and the rest still old.
    state: ConsultedFields
    # The field's name, for errors.
    name: str
    # The functions that a portable policy may name.
    functions: Mapping[str, ScoreFunction] = ReadOnlyDict()

    @property
    def grouping(self) -> Grouping:
        return self.study.grouping(self.state.group_by)


@dataclass
class Remaining:
    """For redacting one field's value: what may still be named, once small groups are withheld.

    Groups are lists of labels here. A note may have been written on other data, so its state
    cannot always be turned into this study's codes.
    """

    # The study after withholding. Any name that it lacks must go.
    study: Study
    # The fields that have been redacted so far, in portable form.
    state: Json = field(default_factory=dict)

    @cached_property
    def groups(self) -> list[list[str]]:
        """Every group under the state's grouping, the largest first and the unknown last."""
        grouping = self.study.grouping(tuple(self.state["group_by"]))
        in_order = sorted(grouping.by_size, key=lambda codes: codes in grouping.unknown)
        return [grouping.labels(codes) for codes in in_order]

    @cached_property
    def compared(self) -> list[list[str]]:
        """The groups that the state compares, in the same order."""
        chosen = self.state["groups"]
        return [group for group in self.groups if chosen is None or group in chosen]

    def has_group(self, labels: list[str]) -> bool:
        return tuple(labels) in self._group_set

    def has_stratum(self, covariate: str, label: str) -> bool:
        covariates = self.study.covariates
        return any(factor.name == covariate and label in factor.labels for factor in covariates)

    @cached_property
    def _group_set(self) -> set[tuple[str, ...]]:
        return {tuple(group) for group in self.groups}
