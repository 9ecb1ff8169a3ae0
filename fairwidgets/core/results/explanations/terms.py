"""Covariates as the terms of a decomposition, in which everyone keeps their place.

Someone whose value is missing or withheld gets the mean of each term, and a further term marks
them. So they say nothing of the covariate's slope, and still count in the gap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, warn
from fairwidgets.core.results.explanations.covariates import RowSource, is_stratum, warn_of_codes
from fairwidgets.core.stats.regression import MOST_TERMS

_NO_LEVEL = -1


@dataclass(frozen=True, eq=False)
class Covariate:
    name: str
    is_number: bool
    # For each row: the number, or the code of its level. It means nothing where it is not known.
    values: NDArray[Any]
    is_missing: Bools
    is_withheld: Bools

    @property
    def is_known(self) -> Bools:
        return ~(self.is_missing | self.is_withheld)

    def take(self, rows: Ints) -> "Covariate":
        return replace(
            self,
            values=self.values[rows],
            is_missing=self.is_missing[rows],
            is_withheld=self.is_withheld[rows],
        )


def read_covariate(study: Study, rows: RowSource, name: Any, chosen: Bools) -> Covariate:
    """Numbers stay numbers, and any other column becomes levels."""
    column = rows.column(name, chosen)
    is_number = pd.api.types.is_numeric_dtype(column)
    values: NDArray[Any]
    if is_number:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
        lacks_value = ~np.isfinite(values)
    else:
        values, _ = pd.factorize(column)
        lacks_value = values == _NO_LEVEL
    # Where `min_group_size` has pooled people's strata, no figure may depend on those strata.
    is_withheld = study.pooled[rows.bucket[chosen]] & is_stratum(study, name)
    covariate = Covariate(
        name=str(name),
        is_number=is_number,
        values=values,
        is_missing=lacks_value & ~is_withheld,
        is_withheld=is_withheld,
    )
    people, is_known = rows.totals(chosen).people, covariate.is_known
    if is_number:
        warn_of_codes(covariate.name, pd.Series(values[is_known]), people[is_known])
    if missing := round(people[covariate.is_missing].sum()):
        warn(
            f"{covariate.name!r} is missing for {missing:,} of {round(people.sum()):,}. They "
            "still count, and having no value is treated as a level of its own."
        )
    return covariate


class _Number(NamedTuple):
    """One term, given for every row."""

    values: Floats

    @property
    def size(self) -> int:
        return 1

    def of(self, rows: Ints) -> Floats:
        return self.values[np.newaxis, rows]


class _Levels(NamedTuple):
    """An indicator for each of some levels."""

    codes: Ints
    # By indicator and then by code. The last column is for rows whose level is not known.
    indicators: Floats

    @property
    def size(self) -> int:
        return len(self.indicators)

    def of(self, rows: Ints) -> Floats:
        return self.indicators.take(self.codes[rows], axis=1)


class Terms:
    """The terms for some rows."""

    def __init__(self, covariates: Sequence[Covariate], per_row: Totals) -> None:
        self._per_row = per_row
        # Each set of terms, with the positions of the parts that it belongs to.
        self._sets: list[tuple[_Number | _Levels, list[int]]] = []
        self.parts = [covariate.name for covariate in covariates]
        for part, covariate in enumerate(covariates):
            if covariate.is_number:
                self._add_number(covariate, part)
            else:
                self._add_levels(covariate, part)
        self._mark_missing(covariates)
        withheld = [each.is_withheld for each in covariates if each.is_withheld.any()]
        if withheld:  # The same people are withheld in every covariate.
            self.parts.append(WITHHELD)
            self._add_mark(withheld[0], [len(self.parts) - 1])

    def of(self, rows: Ints) -> Floats:
        """A line for each term, and a column for each of these rows."""
        return np.vstack([np.empty((0, len(rows))), *(terms.of(rows) for terms, _ in self._sets)])

    @property
    def membership(self) -> Floats:
        """By term and then by part: the share of that term that belongs to that part."""
        lines = []
        for terms, parts in self._sets:
            shares = np.zeros(len(self.parts))
            shares[parts] = 1 / len(parts)
            lines += [shares] * terms.size
        return floats(lines).reshape(len(lines), len(self.parts))

    def _add_number(self, covariate: Covariate, part: int) -> None:
        is_known = covariate.is_known
        known = covariate.values[is_known]
        if len(known) and known.min() < known.max():
            mean = np.average(known, weights=self._per_row.weight[is_known])
            self._sets.append((_Number(np.where(is_known, covariate.values - mean, 0)), [part]))

    def _add_levels(self, covariate: Covariate, part: int) -> None:
        is_known = covariate.is_known
        known = covariate.values[is_known]
        if not len(known):
            return
        people = np.bincount(known, self._per_row.people[is_known])
        weights = np.bincount(known, self._per_row.weight[is_known])
        # The commonest level is the baseline, and has no indicator.
        levels = np.setdiff1d(np.flatnonzero(people), people.argmax())
        if len(levels) >= MOST_TERMS:
            raise InputError(
                f"{covariate.name!r} has {len(levels) + 1:,} levels among these people, and a "
                f"regression takes up to {MOST_TERMS}. Merge some, or leave it out."
            )
        indicators = np.zeros((len(levels), len(people) + 1))
        indicators[np.arange(len(levels)), levels] = 1
        indicators[:, _NO_LEVEL] = weights[levels] / weights.sum()
        codes = np.where(is_known, covariate.values, _NO_LEVEL)
        self._sets.append((_Levels(codes, indicators), [part]))

    def _mark_missing(self, covariates: Sequence[Covariate]) -> None:
        """Covariates that the very same people lack have one term for that, in equal shares."""
        parts_by_people: dict[bytes, list[int]] = {}
        for part, covariate in enumerate(covariates):
            if covariate.is_missing.any():
                parts_by_people.setdefault(covariate.is_missing.tobytes(), []).append(part)
        for parts in parts_by_people.values():
            self._add_mark(covariates[parts[0]].is_missing, parts)

    def _add_mark(self, is_marked: Bools, parts: list[int]) -> None:
        if not is_marked.all():
            self._sets.append((_Number(floats(is_marked)), parts))
