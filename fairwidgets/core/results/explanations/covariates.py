"""What the regressions on covariates share: the rows, and how a column of them is read."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.metrics import Metric

# Whole numbers are suspected of being codes if there are few, and if either their column's name
# says so or they jump: by several times their smallest step, with more than a thin tail beyond.
_MOST_CODES = 30
_NAME_OF_CODES = re.compile(r"(^|[\W_])(code|id|type|category)$", re.IGNORECASE)
_STEPS_IN_A_JUMP = 3
_THIN_TAIL = 0.01
# Most columns of numbers show in their first rows that they have too many values to be codes.
_FIRST_ROWS = 1000


class RowSource(Protocol):
    """What a regression asks of the rows."""

    def totals(self, chosen: Bools | Ints) -> Totals: ...

    def members(self, comparison: Comparison) -> tuple[Ints, Ints]: ...

    @property
    def bucket(self) -> NDArray[Any]: ...

    @property
    def scores(self) -> Mapping[str, NDArray[Any]]: ...

    @property
    def amounts(self) -> Mapping[str, Floats]: ...

    def classify(self, comparison: Comparison) -> tuple[Ints, Ints]: ...

    def column(self, name: Any, chosen: Bools) -> "pd.Series[Any]": ...


def distinct_covariates(covariates: str | Sequence[str]) -> list[str]:
    names: list[Any] = list(covariates) if pd.api.types.is_list_like(covariates) else [covariates]
    if not all(map(pd.api.types.is_hashable, names)):
        raise InputError("Give covariates as a column's name, or as a list of names.")
    return list(dict.fromkeys(names))


def counted_in(rate: Metric, cells: Ints) -> tuple[Bools, Bools]:
    """Given each row's cell: whether it is in the rate's numerator, and in its denominator."""
    return np.isin(EVERYONE, rate.numerator)[cells], np.isin(EVERYONE, rate.denominator)[cells]


def is_stratum(study: Study, name: Any) -> bool:
    return any(factor.name == str(name) for factor in study.covariates)


def warn_of_codes(name: str, values: "pd.Series[Any]", people: Floats) -> None:
    """None of the values may be missing."""
    if not pd.api.types.is_numeric_dtype(values):
        return
    if values.iloc[:_FIRST_ROWS].nunique() > _MOST_CODES:
        return
    level_of_row, distinct = pd.factorize(values.to_numpy(dtype=np.float64), sort=True)
    # With two values, a slope is the same as levels.
    if not 2 < len(distinct) <= _MOST_CODES or (distinct % 1).any():
        return
    steps = np.diff(distinct)
    share_below = np.bincount(level_of_row, people).cumsum()[:-1] / people.sum()
    has_both_sides = np.minimum(share_below, 1 - share_below) > _THIN_TAIL
    jumps = (steps >= _STEPS_IN_A_JUMP * steps.min()) & has_both_sides
    if jumps.any() or _NAME_OF_CODES.search(name):
        warn(
            f"{name!r} ({listing(map(int, distinct))}) was taken as an amount, with one slope. "
            "If these are codes, make them levels before you build the audit: "
            f"data[{name!r}] = data[{name!r}].astype('category')."
        )
