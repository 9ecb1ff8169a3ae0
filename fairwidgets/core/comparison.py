"""A study seen through a state: the groups being compared, ready to be counted."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.counts.cells import ByOutcome, Counts
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.grouping import Codes, Grouping
from fairwidgets.core.counts.percentile_axis import PercentileAxis
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import Metric
from fairwidgets.core.parallel import for_each
from fairwidgets.core.state.fields import State
from fairwidgets.core.stats.intervals import z_value
from fairwidgets.core.tables import coded_level, flat_index, multi_index, stack


class AmountRows(Protocol):
    """What a result on amounts asks of the rows."""

    @property
    def bucket(self) -> NDArray[Any]: ...

    @property
    def amounts(self) -> Mapping[str, Floats]: ...

    @property
    def scores(self) -> Mapping[str, NDArray[Any]]: ...

    def totals(self, chosen: Bools | Ints) -> Totals: ...

    def members(self, comparison: "Comparison") -> tuple[Ints, Ints]: ...

    def classify(self, comparison: "Comparison") -> tuple[Ints, Ints]: ...


@dataclass(frozen=True, eq=False)
class Comparison:
    """A group is known here by its position in `groups`, which is also its place in `counts`."""

    study: Study
    state: State
    # In a comparison as it is shown, the fields of the state that the user did not choose.
    filled_in: tuple[str, ...] = ()
    # The study's rows, where the audit holds them. Some findings need them.
    rows: AmountRows | None = None
    # See `once_each`.
    counts_people_once: bool = False

    def at(self, **settings: Any) -> "Comparison":
        """The same study with some fields of the state replaced. They are not checked."""
        return replace(self, state=replace(self.state, **settings))

    @property
    def tally(self) -> Tally:
        return self.study.tallies[self.state.model]

    @property
    def scale(self) -> Scale:
        return self.tally.scale

    @property
    def percentile_axis(self) -> PercentileAxis | None:
        return self.tally.percentile_axis(self.study.inclusive)

    @property
    def grouping(self) -> Grouping:
        return self.study.grouping(self.state.group_by)

    @property
    def _divided_by(self) -> list[str]:
        return [*self.state.group_by, *(name for name, _ in self.state.where)]

    @property
    def is_estimated(self) -> bool:
        """Whether the groups are known only as probabilities, so that counts are expected ones."""
        return self.study.estimated in self._divided_by

    @property
    def has_fractions(self) -> bool:
        """Whether counts are sums of weights or of chances, and not whole people."""
        return self.study.weighted or self.is_estimated

    def need_known_groups(self, what: str) -> None:
        self.study.need_known_groups(what, self._divided_by)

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
        """Each group's buckets that the filter keeps."""
        where = self.state.where
        kept = [self.study.kept(self.grouping.buckets[codes], where) for codes in self.groups]
        if not self.counts_people_once:
            return kept
        taken: set[int] = set()
        for group, buckets in enumerate(kept):
            kept[group] = tuple(bucket for bucket in buckets if bucket not in taken)
            taken.update(buckets)
        return kept

    def buckets_of(self, groups: Iterable[int]) -> list[int]:
        """Those of any of these groups, each only once."""
        return sorted({bucket for group in groups for bucket in self.buckets[group]})

    @property
    def once_each(self) -> "Comparison":
        """For totals over the groups. Where they overlap, a person stays only in their first."""
        # Only the copy is kept: a comparison that held itself would be slow to free its counts.
        return self._without_overlap if self.grouping.overlaps else self

    @cached_property
    def _without_overlap(self) -> "Comparison":
        return replace(self, counts_people_once=True)

    def is_withheld(self, group: int) -> bool:
        return self.study.is_withheld(self.grouping.buckets[self.groups[group]], self.state.where)

    @cached_property
    def splits(self) -> list[Split]:
        """Each group's scores."""
        return [self.tally.pooled(buckets) for buckets in self.buckets]

    @cached_property
    def totals(self) -> Totals:
        """Of everyone in each group. Unlike a confusion table, they need no decision."""
        return Totals.stack([split.total for split in self.splits])

    def count(self, split: Split, cutoffs: Floats) -> Counts:
        """Some people's confusion table at each of the cutoffs."""
        return self.count_each([split], [cutoffs])[0]

    def count_each(self, splits: Sequence[Split], cutoffs: Floats | Sequence[Floats]) -> Counts:
        """A table for each split at its own cutoff, or a row of tables at its own row of them."""
        self.study.need_decision("This result")
        exact = self.scale.exact(cutoffs)

        def flagged_and_not(parts: Sequence[Distribution]) -> tuple[Totals, Totals]:
            below = [
                part.below(own, self.study.inclusive)
                for part, own in zip(parts, exact, strict=True)
            ]
            everyone = Totals.stack([part.total for part in parts])
            if exact.ndim > 1:
                everyone = everyone[:, np.newaxis]
            not_flagged = Totals.stack(below)
            return everyone - not_flagged, not_flagged

        tp, fn = flagged_and_not([split.positives for split in splits])
        fp, tn = flagged_and_not([split.negatives for split in splits])
        unknown = [split.unknown for split in splits if split.unknown is not None]
        flagged, not_flagged = flagged_and_not(unknown) if unknown else (None, None)
        return Counts(
            tp=tp, fp=fp, fn=fn, tn=tn, unknown_flagged=flagged, unknown_not_flagged=not_flagged
        )

    @cached_property
    def counts(self) -> Counts:
        """A table for each group, at its own cutoff."""
        return self.count_each(self.splits, self.cutoffs)

    def counts_across(self, cutoffs: Floats) -> Counts:
        """A table for each group and then for each of the cutoffs."""
        return self.count_each(self.splits, [cutoffs] * len(self.splits))

    def by_bucket(self, groups: Iterable[Codes]) -> Counts:
        """A table for each bucket at its group's cutoff, from which any other grouping is summed.

        A bucket's is empty unless it is in one of these groups, and the filter keeps it.
        """
        splits = [self.tally.nobody] * len(self.study.buckets)
        cutoffs = np.zeros(len(splits))
        for codes in groups:
            for bucket in self.study.kept(self.grouping.buckets[codes], self.state.where):
                splits[bucket] = self.tally.buckets[bucket]
                cutoffs[bucket] = self.state.cutoff_of(codes)
        return self.count_each(splits, cutoffs)

    @cached_property
    def bucket_counts(self) -> Counts:
        return self.by_bucket(self.groups)

    def values(self, metric: str) -> Floats:
        """A metric for each group, at its own cutoff."""
        if not self.study.can_know(metric):
            return np.full(len(self.groups), np.nan)
        if metric == "auc":
            sizes = [sum(len(part.scores) for part in split.parts) for split in self.splits]
            return floats(for_each(lambda split: split.auc.value, self.splits, sizes))
        return self.study.metrics[metric].value(self.counts.weight)

    def bands(self, split: Split, edges: Floats) -> ByOutcome:
        """Some people's totals in each band between neighbouring edges."""
        exact = self.scale.exact(edges)
        return ByOutcome(*(part.between(exact, self.study.inclusive) for part in split.parts))

    def bands_across(self, edges: Floats) -> ByOutcome:
        """As `bands`, for each group and then for each band."""
        by_group = [self.bands(split, edges) for split in self.splits]
        unknown = [bands.unknown for bands in by_group if bands.unknown is not None]
        return ByOutcome(
            negatives=Totals.stack([bands.negatives for bands in by_group]),
            positives=Totals.stack([bands.positives for bands in by_group]),
            unknown=Totals.stack(unknown) if unknown else None,
        )

    def exact_at(self, cutoffs: Sequence[float]) -> "Comparison":
        """The same comparison, on counts that are exact at these cutoffs too."""
        self.study.count_at(self.state.model, cutoffs)
        return self.at()

    def index(self, groups: Sequence[int] | None = None, **inner: Sequence[Any]) -> pd.Index:
        """An index of groups, crossed with an inner level if one is given."""
        keys = self.keys if groups is None else [self.keys[group] for group in groups]
        outer = flat_index(keys, "group")
        if not inner:
            return outer
        [(name, values)] = inner.items()
        outer_codes = np.repeat(np.arange(len(outer)), len(values))
        inner_codes = np.tile(np.arange(len(values)), len(outer))
        return multi_index([outer, flat_index(values, name)], [outer_codes, inner_codes])

    def strata(self, by: str) -> dict[Hashable, "Comparison"]:
        """A comparison within each level of a covariate, or of a group column."""
        group_columns = {factor.name: factor for factor in self.study.groups}
        is_covariate = any(factor.name == str(by) for factor in self.study.covariates)
        if str(by) in group_columns and not is_covariate:
            return self._within_group_column(group_columns[str(by)])
        factor = self.study.covariate(by)
        where = dict(self.state.where)
        kept_levels = where.get(factor.name, range(len(factor.levels)))
        return {
            factor.levels[code]: self.at(where=tuple((where | {factor.name: (code,)}).items()))
            for code in kept_levels
        }

    def _within_group_column(self, factor: Factor) -> dict[Hashable, "Comparison"]:
        """In each level, the groups that the other columns form. Nobody's cutoff changes."""
        state = self.state
        if state.group_by == (factor.name,):
            raise InputError(
                f"The groups are formed by {factor.name!r} alone. Split by another column."
            )
        if state.group_cutoffs:
            self.study.need_known_groups("A split of groups with their own cutoffs", [factor.name])
        strata = {}
        for code, level in enumerate(factor.levels):
            within = self.at(where=(*state.where, (factor.name, (code,))))
            if factor.name not in state.group_by:
                strata[level] = within
                continue
            column = state.group_by.index(factor.name)
            if any(group[column] == code for group in self.groups):
                strata[level] = within._without_column(column, code)
        return strata

    def _without_column(self, column: int, code: int) -> "Comparison":
        """The groups that have this level in one of the crossed columns, named by the others."""
        state = self.state

        def without(crossed: tuple[Any, ...]) -> tuple[Any, ...]:
            return crossed[:column] + crossed[column + 1 :]

        reference = without(state.reference)
        groups = {without(group) for group in self.groups if group[column] == code}
        group_cutoffs = {
            model: {without(group): own[group] for group in own if group[column] == code}
            for model, own in state.group_cutoffs.items()
        }
        return self.at(
            group_by=without(state.group_by),
            groups=tuple(sorted(groups | {reference})),
            reference=reference,
            focus=None,
            selection=None,
            group_cutoffs=group_cutoffs,
        )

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
            self.study.stratum_named(by, factor.labels[factor.code(level)]): part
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
        levels, codes = [], []
        for column, name in enumerate(self.state.group_by):
            level, positions = coded_level([key[column] for key in table.index], name)
            levels.append(level)
            codes.append(positions)
        return table.set_axis(multi_index(levels, codes))
