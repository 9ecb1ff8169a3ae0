"""The four cells of a confusion table, by name."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, NamedTuple, Self, TypeVar

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.formula import CELLS

Content = TypeVar("Content", Floats, Totals)


@dataclass(frozen=True, eq=False)
class _FourCells(Generic[Content]):
    """One table, or an array of them: by group, say, or by group and then by cutoff."""

    tp: Content
    fp: Content
    fn: Content
    tn: Content

    @property
    def by_name(self) -> dict[str, Content]:
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}

    def total(self, names: Sequence[str] = CELLS) -> Content:
        """The named cells added up; by default, everyone."""
        by_name = self.by_name
        added: Content = reduce(operator.add, [by_name[name] for name in names])
        return added

    @property
    def flagged(self) -> Content:
        return self.tp + self.fp

    @property
    def not_flagged(self) -> Content:
        return self.fn + self.tn

    @property
    def positives(self) -> Content:
        return self.tp + self.fn

    @property
    def negatives(self) -> Content:
        return self.fp + self.tn

    def map(self, change: Callable[[Content], Content]) -> Self:
        return type(self)(**{name: change(cell) for name, cell in self.by_name.items()})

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
        return Cells(tp=self.tp.weight, fp=self.fp.weight, fn=self.fn.weight, tn=self.tn.weight)

    @property
    def people(self) -> Cells:
        return Cells(tp=self.tp.people, fp=self.fp.people, fn=self.fn.people, tn=self.tn.people)

    def pooled(self) -> "Counts":
        """All the tables along the first axis, such as every group's, taken as one."""
        return self.map(Totals.pooled)

    def as_classes(self, names: Sequence[str] = CELLS) -> Totals:
        """The named cells along a new first axis, as `effective_size_of_mean` takes people."""
        by_name = self.by_name
        return Totals.stack([by_name[name] for name in names])

    @staticmethod
    def combine(parts: Sequence["Counts"], join: Callable[[list[Totals]], Totals]) -> "Counts":
        """Join the parts cell by cell, as with `Totals.stack`."""
        tables = [part.by_name for part in parts]
        return Counts(**{name: join([table[name] for table in tables]) for name in tables[0]})


class ByOutcome(NamedTuple):
    """Totals of those without the outcome and with it. The outcome, 0 or 1, is their index."""

    negatives: Totals
    positives: Totals

    def among(self, outcome: int | None) -> Totals:
        """Those with one outcome or, for None, everyone."""
        return self.negatives + self.positives if outcome is None else self[outcome]
