"""A study seen through a state: the groups being compared, ready to be counted."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.counts.factor import Factor, label_of
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.study import Codes, Grouping, Study
from fairwidgets.core.counts.tally import Split, Tally
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import Metric
from fairwidgets.core.parallel import for_each
from fairwidgets.core.state.fields import State
from fairwidgets.core.stats.intervals import z_value
from fairwidgets.core.tables import coded_level, flat_index, multi_index, stack


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study
    state: State

    def at(self, **settings: Any) -> "Comparison":
        return Comparison(self.study, replace(self.state, **settings))

    @property
    def tally(self) -> Tally:
        return self.study.tallies[self.state.model]

    @property
    def scale(self) -> Scale:
        return self.tally.scale

    @property
    def grouping(self) -> Grouping:
        return self.study.grouping(self.state.group_by)

    @property
    def z(self) -> float:
        return z_value(self.state.confidence)

    @cached_property
    def groups(self) -> tuple[Codes, ...]:
        return self.state.compared(self.study)

    @cached_property
    def keys(self) -> list[Hashable]:
        return [self.grouping.key(codes) for codes in self.groups]

    @cached_property
    def labels(self) -> list[str]:
        return [self.grouping.label(codes) for codes in self.groups]

    @cached_property
    def reference(self) -> int:
        """Like `focus`, `pair` and `others`, a position in `groups`."""
        return self.groups.index(self.state.reference)

    @cached_property
    def focus(self) -> int:
        return self.groups.index(self.state.focused(self.study))

    @property
    def pair(self) -> list[int]:
        """The focus and the reference; one group, where they are the same."""
        return list(dict.fromkeys([self.focus, self.reference]))

    @cached_property
    def ranks(self) -> list[int]:
        """Each group's place by size in the whole audit, which fixes its colour."""
        rank_of = {codes: rank for rank, codes in enumerate(self.grouping.by_size)}
        return [rank_of[codes] for codes in self.groups]

    @property
    def ranked(self) -> list[int]:
        """The pair, then the rest by size, unknowns last: the order in which views spend room."""
        by_size = sorted(
            range(len(self.groups)),
            key=lambda at: (self.groups[at] in self.grouping.unknown, self.ranks[at]),
        )
        return list(dict.fromkeys([*self.pair, *by_size]))

    @property
    def metric(self) -> Metric:
        return self.study.metrics[self.state.metric]

    @property
    def others(self) -> list[int]:
        return [group for group in range(len(self.groups)) if group != self.reference]

    @cached_property
    def cutoffs(self) -> Floats:
        return floats([self.state.cutoff_of(codes) for codes in self.groups])

    @cached_property
    def buckets(self) -> list[tuple[int, ...]]:
        where = self.state.where
        return [self.study.kept(self.grouping.buckets[codes], where) for codes in self.groups]

    def is_withheld(self, group: int) -> bool:
        return self.study.is_withheld(self.grouping.buckets[self.groups[group]], self.state.where)

    @cached_property
    def splits(self) -> list[Split]:
        return [self.tally.pooled(buckets) for buckets in self.buckets]

    def count(self, split: Split, cutoffs: Floats) -> Floats:
        """The confusion counts at each cutoff, with shape (3, 4, cutoffs)."""
        exact = self.scale.exact(cutoffs)
        tn, fn = (split[outcome].below(exact, self.study.inclusive) for outcome in (0, 1))
        tp, fp = split.positives.total[:, None] - fn, split.negatives.total[:, None] - tn
        return np.stack([tp, fp, fn, tn], axis=1)

    @cached_property
    def counts(self) -> Floats:
        """Each group at its own cutoff, with shape (3, 4, groups)."""
        each = map(self.count, self.splits, self.cutoffs[:, None])
        return np.concatenate(list(each), axis=2)

    def by_bucket(self, groups: Iterable[Codes]) -> Floats:
        """Counts with shape (3, 4, buckets), so that any other grouping sees the same decisions.

        A bucket is empty unless it is in one of these groups, and the filter keeps it.
        """
        counts = np.zeros((self.study.measures, 4, len(self.study.buckets)))
        for codes in groups:
            cutoff = floats([self.state.cutoff_of(codes)])
            for bucket in self.study.kept(self.grouping.buckets[codes], self.state.where):
                counts[..., bucket] = self.count(self.tally.buckets[bucket], cutoff)[..., 0]
        return counts

    @cached_property
    def bucket_counts(self) -> Floats:
        return self.by_bucket(self.groups)

    def values(self, metric: str) -> Floats:
        """A metric for each group, at its own cutoff."""
        if metric == "auc":
            sizes = [len(split[0].scores) + len(split[1].scores) for split in self.splits]
            return floats(for_each(lambda split: split.auc.value, self.splits, sizes))
        return self.study.metrics[metric].value(self.counts[WEIGHT])

    def counts_across(self, cutoffs: Floats) -> Floats:
        """Every group at every cutoff, with shape (3, 4, groups, cutoffs)."""
        return np.stack([self.count(split, cutoffs) for split in self.splits], axis=2)

    def bands_across(self, edges: Floats) -> Floats:
        """Totals between neighbouring edges, with shape (3, outcomes, groups, bands)."""
        return np.diff(self.counts_across(edges)[:, [3, 2]], axis=-1)

    def exact_at(self, cutoffs: Sequence[float]) -> "Comparison":
        self.study.count_at(self.state.model, cutoffs)
        return self.at()

    def index(self, groups: Sequence[int] | None = None, **inner: Sequence[Any]) -> pd.Index:
        """An index of groups, crossed with an inner level if one is given."""
        keys = self.keys if groups is None else [self.keys[group] for group in groups]
        outer = flat_index(keys, "group")
        if not inner:
            return outer
        ((name, values),) = inner.items()
        codes = np.divmod(np.arange(len(outer) * len(values)), max(len(values), 1))
        return multi_index([outer, flat_index(values, name)], list(codes))

    def strata(self, by: str) -> dict[Hashable, "Comparison"]:
        names = [
            [factor.name for factor in each] for each in (self.study.groups, self.study.covariates)
        ]
        if str(by) in names[0] and str(by) not in names[1]:
            return self._within_group_column(self.study.groups[names[0].index(str(by))])
        factor = self.study.covariate(by)
        where = dict(self.state.where)
        return {
            factor.levels[code]: self.at(where=tuple((where | {factor.name: (code,)}).items()))
            for code in where.get(factor.name, range(len(factor.levels)))
        }

    def _within_group_column(self, factor: Factor) -> dict[Hashable, "Comparison"]:
        """In each level, the groups that the other columns form. Nobody's cutoff changes."""
        state = self.state
        if state.group_by == (factor.name,):
            raise InputError(
                f"The groups are formed by {factor.name!r} alone. Split by another column."
            )
        parts = {
            code: self.at(where=(*state.where, (factor.name, (code,))))
            for code in range(len(factor.levels))
        }
        if factor.name not in state.group_by:
            return {factor.levels[code]: part for code, part in parts.items()}
        at = state.group_by.index(factor.name)

        def rest(codes: tuple[Any, ...]) -> tuple[Any, ...]:
            return codes[:at] + codes[at + 1 :]

        return {
            factor.levels[code]: part.at(
                group_by=rest(state.group_by),
                groups=tuple(
                    sorted(
                        {rest(state.reference), *(rest(g) for g in self.groups if g[at] == code)}
                    )
                ),
                reference=rest(state.reference),
                focus=None,
                selection=None,
                group_cutoffs={
                    model: {rest(g): cutoff for g, cutoff in own.items() if g[at] == code}
                    for model, own in state.group_cutoffs.items()
                },
            )
            for code, part in parts.items()
            if any(group[at] == code for group in self.groups)
        }

    def need_probability(self, what: str) -> None:
        self.study.need_outcome(what)
        self.study.need_score(what)
        if not self.scale.is_probability:
            raise InputError(
                f"{what} needs a probability, and {self.state.model!r} runs from "
                f"{self.scale.low:g} to {self.scale.high:g}. Give a score from 0 to 1."
            )

    def labelled_strata(self, by: str) -> dict[str, "Comparison"]:
        factor = self.study.covariate(by)
        return {
            label_of([factor.labels[factor.code(level)]]): part
            for level, part in self.strata(by).items()
        }

    def table(
        self, build: Callable[["Comparison"], pd.DataFrame], by: str | None = None
    ) -> pd.DataFrame:
        """One table, or one per stratum under a first index level."""
        if by is None:
            return self.addressable(build(self))
        return stack({level: build(part) for level, part in self.strata(by).items()}, str(by))

    def addressable(self, table: pd.DataFrame) -> pd.DataFrame:
        """Give a table of crossed groups a level per column: `.loc` cannot take a lone tuple."""
        if table.index.nlevels > 1 or len(self.state.group_by) == 1:
            return table
        columns = zip(self.state.group_by, zip(*table.index, strict=True), strict=True)
        levels, codes = zip(*(coded_level(values, name) for name, values in columns), strict=True)
        return table.set_axis(multi_index(list(levels), list(codes)))
