"""A rate regressed on the group and on covariates. It needs the rows, and not only counts."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of, warn
from fairwidgets.core.formula import CELLS
from fairwidgets.core.results.group_terms import check_groups_vary, group_terms
from fairwidgets.core.stats.regression import check_size, logistic

ADJUSTABLE = ("fpr", "fnr", "selection_rate")


class RowSource(Protocol):
    """What the regression asks of the rows."""

    @property
    def amounts(self) -> Floats | None: ...

    @property
    def bucket(self) -> NDArray[Any]: ...

    def classify(self, comparison: Comparison) -> tuple[Ints, Ints]: ...

    def column(self, name: Any, chosen: Bools) -> "pd.Series[Any]": ...


def adjusted(
    comparison: Comparison, rows: RowSource, metric: str, covariates: str | Sequence[str]
) -> pd.DataFrame:
    rate = comparison.study.metric(one_of("metric to adjust named", metric, ADJUSTABLE))
    names = [covariates] if isinstance(covariates, str) else list(dict.fromkeys(covariates))
    groups, cells = rows.classify(comparison)
    chosen = (groups >= 0) & np.isin(CELLS, rate.denominator)[cells]
    complete = np.ones(chosen.sum(), dtype=bool)
    for name in names:
        values = _column(comparison.study, rows, name, chosen)
        complete &= ~(values.isna() | values.isin([np.inf, -np.inf])).to_numpy(dtype=bool)
    if not complete.all():
        warn(f"The regression leaves out {(~complete).sum():,} rows with a missing covariate.")
        chosen[chosen] = complete
    if not chosen.any():
        raise InputError("Nobody is left for the regression. Widen the groups or the filter.")
    events = np.isin(CELLS, rate.numerator)[cells[chosen]]
    amounts = np.ones((3, len(events))) if rows.amounts is None else rows.amounts[:, chosen]
    columns = [(str(name), _column(comparison.study, rows, name, chosen)) for name in names]
    pooled = comparison.study.pooled[rows.bucket[chosen]]
    if pooled.any() and not pooled.all() and any(_is_stratum(comparison.study, n) for n in names):
        columns.append((WITHHELD, pd.Series(pooled)))
    return _fit(comparison, groups[chosen], events, amounts, columns)


def _is_stratum(study: Study, name: Any) -> bool:
    return any(factor.name == str(name) for factor in study.covariates)


def _column(study: Study, rows: RowSource, name: Any, chosen: Bools) -> "pd.Series[Any]":
    """Those in a pool of small strata all get the lowest value of the rest, and a term of theirs.

    Their own values would name a withheld stratum, whose standard error gives its counts away.
    """
    values, pooled = rows.column(name, chosen), study.pooled[rows.bucket[chosen]]
    if not pooled.any() or not _is_stratum(study, name):
        return values
    shown = values[~pooled].astype("category").cat.remove_unused_categories().cat.categories
    return values.mask(pooled, shown[0]) if len(shown) else pd.Series(WITHHELD, values.index)


def _fit(
    comparison: Comparison,
    group_of_row: Ints,
    events: Bools,
    amounts: Floats,
    covariates: Sequence[tuple[str, "pd.Series[Any]"]],
) -> pd.DataFrame:
    """Regress an event on group and covariates: numbers as they are, other columns as levels."""
    columns = {position: values.array for position, (_, values) in enumerate(covariates)}
    rows = pd.DataFrame(columns, index=range(len(events))).assign(group=group_of_row, event=events)
    distinct = rows.groupby(list(rows), observed=True, sort=False).ngroup().to_numpy()
    totals = floats([np.bincount(distinct, amount) for amount in amounts])
    rows = rows.iloc[np.unique(distinct, return_index=True)[1]]
    levels = {
        position: rows[position].astype("category").cat.remove_unused_categories()
        for position in columns
        if not pd.api.types.is_numeric_dtype(rows[position])
    }
    extra = sum(len(values.cat.categories) - 2 for values in levels.values())
    check_size(len(rows), len(comparison.groups) + len(columns) + extra)
    terms = group_terms(comparison, rows["group"].to_numpy())
    check_groups_vary(comparison, group_of_row, events)
    indicators = [range(len(terms))]
    for position, (name, _) in enumerate(covariates):
        if position not in levels:
            term = f"{name} (covariate)" if name in comparison.keys else name
            if rows[position].isin([0, 1]).all():
                indicators.append(range(len(terms), len(terms) + 1))
            terms.append((term, rows[position].to_numpy(dtype=np.float64)))
            continue
        indicators.append(range(len(terms), len(terms) + len(levels[position].cat.categories) - 1))
        for level in levels[position].cat.categories[1:]:
            terms.append((f"{name}[{level}]", floats(levels[position] == level)))
    return logistic(
        terms, rows["event"].to_numpy(dtype=np.float64), totals, comparison.z, levels=indicators
    )
