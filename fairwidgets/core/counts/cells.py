"""The four cells of a confusion table by name, and beside them the people with no known outcome."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, NamedTuple, Self, TypeVar

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.formula import CELLS

Content = TypeVar("Content", Floats, Totals)

# People with no known outcome are in no cell. They are counted beside the table, by their decision.
UNKNOWN = ("unknown_flagged", "unknown_not_flagged")
EVERYONE = (*CELLS, *UNKNOWN)
FLAGGED = ("tp", "fp", "unknown_flagged")
NOT_FLAGGED = ("fn", "tn", "unknown_not_flagged")


@dataclass(frozen=True, eq=False)
class _FourCells(Generic[Content]):
    """One table, or an array of them: by group, say, or by group and then by cutoff."""

    tp: Content
    fp: Content
    fn: Content
    tn: Content
    # None in an audit where every outcome is known.
    unknown_flagged: Content | None = None
    unknown_not_flagged: Content | None = None

    @property
    def by_name(self) -> dict[str, Content]:
        """The four cells."""
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}

    @property
    def held(self) -> dict[str, Content]:
        """The four cells, and the two counts beside them if the audit has those."""
        if self.unknown_flagged is None or self.unknown_not_flagged is None:
            return self.by_name
        return self.by_name | {
            "unknown_flagged": self.unknown_flagged,
            "unknown_not_flagged": self.unknown_not_flagged,
        }

    def total(self, names: Sequence[str] = EVERYONE) -> Content:
        """The named counts added up; by default, everyone, with a known outcome or not."""
        held = self.held
        added: Content = reduce(operator.add, [held[name] for name in names if name in held])
        return added

    @property
    def known(self) -> Self:
        """The confusion table alone: those whose outcome is known."""
        return type(self)(**self.by_name)

    @property
    def by_decision(self) -> Self:
        """Everyone in four cells, as if there were no outcome: each unknown one as a negative."""
        if self.unknown_flagged is None or self.unknown_not_flagged is None:
            return self
        fp, tn = self.fp + self.unknown_flagged, self.tn + self.unknown_not_flagged
        return type(self)(tp=self.tp, fp=fp, fn=self.fn, tn=tn)

    @property
    def flagged(self) -> Content:
        return self.total(FLAGGED)

    @property
    def not_flagged(self) -> Content:
        return self.total(NOT_FLAGGED)

    @property
    def positives(self) -> Content:
        return self.tp + self.fn

    @property
    def negatives(self) -> Content:
        return self.fp + self.tn

    def map(self, change: Callable[[Content], Content]) -> Self:
        return type(self)(**{name: change(cell) for name, cell in self.held.items()})

    def __getitem__(self, index: Any) -> Self:
        """Some of the tables, such as one group's."""
        return self.map(lambda cell: cell[index])


class Cells(_FourCells[Floats]):
    """A plain number in each cell. Metrics are formulas on these."""

    def pooled(self) -> "Cells":
        """All the tables along the first axis, such as every group's, taken as one."""
        return self.map(lambda cell: cell.sum(axis=0))

    def as_array(self) -> Floats:
        """With a first axis in the order of `CELLS`, for linear algebra and for tables."""
        return floats(list(self.by_name.values()))


class Counts(_FourCells[Totals]):
    """Every sum in each cell, as intervals need."""

    @property
    def weight(self) -> Cells:
        return Cells(**{name: cell.weight for name, cell in self.held.items()})

    @property
    def people(self) -> Cells:
        return Cells(**{name: cell.people for name, cell in self.held.items()})

    def pooled(self) -> "Counts":
        """All the tables along the first axis, such as every group's, taken as one."""
        return self.map(Totals.pooled)

    def as_classes(self, names: Sequence[str] = CELLS) -> Totals:
        """The named cells along a new first axis, as `effective_size_of_mean` takes people."""
        held = self.held
        return Totals.stack([held[name] for name in names])

    @staticmethod
    def combine(parts: Sequence["Counts"], join: Callable[[list[Totals]], Totals]) -> "Counts":
        """Join the parts cell by cell, as with `Totals.stack`."""
        tables = [part.held for part in parts]
        return Counts(**{name: join([table[name] for table in tables]) for name in tables[0]})


class ByOutcome(NamedTuple):
    """Totals of those without the outcome, with it, and whose outcome is not known."""

    negatives: Totals
    positives: Totals
    unknown: Totals | None = None

    def among(self, outcome: int | None) -> Totals:
        """Those with one outcome or, for None, everyone."""
        if outcome is not None:
            return self.positives if outcome else self.negatives
        known = self.negatives + self.positives
        return known if self.unknown is None else known + self.unknown
