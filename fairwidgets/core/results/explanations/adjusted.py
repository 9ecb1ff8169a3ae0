"""A rate regressed on the group and on covariates. It needs the rows, and not only counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, one_of, warn
from fairwidgets.core.results.explanations.covariates import RowSource as RowSource
from fairwidgets.core.results.explanations.covariates import (
    counted_in,
    distinct_covariates,
    is_stratum,
    warn_of_codes,
)
from fairwidgets.core.results.group_terms import check_groups_vary, group_terms
from fairwidgets.core.stats.regression import Terms, check_size, logistic

ADJUSTABLE = ("fpr", "fnr", "selection_rate")


def adjusted(
    comparison: Comparison, rows: RowSource, metric: str, covariates: str | Sequence[str]
) -> pd.DataFrame:
    comparison.need_known_groups("An adjusted gap")
    rate = comparison.study.knowable_metric(one_of("metric to adjust named", metric, ADJUSTABLE))
    comparison.grouping.need_separate("A regression on the group")
    names = distinct_covariates(covariates)
    study = comparison.study
    groups, cells = rows.classify(comparison)
    is_in_numerator, is_in_denominator = counted_in(rate, cells)
    chosen = _with_every_covariate(study, rows, names, (groups >= 0) & is_in_denominator)
    if not chosen.any():
        raise InputError("Nobody is left for the regression. Widen the groups or the filter.")
    events = is_in_numerator[chosen]
    columns = [(str(name), _column(study, rows, name, chosen)) for name in names]
    for name, values in columns:
        warn_of_codes(name, values, rows.totals(chosen).people)
    pooled = study.pooled[rows.bucket[chosen]]
    if pooled.any() and not pooled.all() and any(is_stratum(study, name) for name in names):
        columns.append((WITHHELD, pd.Series(pooled)))
    return _fit(comparison, groups[chosen], events, rows.totals(chosen), columns)


def _with_every_covariate(study: Study, rows: RowSource, names: list[str], chosen: Bools) -> Bools:
    complete = np.ones(chosen.sum(), dtype=bool)
    for name in names:
        values = _column(study, rows, name, chosen)
        complete &= ~(values.isna() | values.isin([np.inf, -np.inf])).to_numpy(dtype=bool)
    if not complete.all():
        warn(f"The regression leaves out {(~complete).sum():,} rows with a missing covariate.")
    kept = chosen.copy()
    kept[chosen] = complete
    return kept


def _column(study: Study, rows: RowSource, name: Any, chosen: Bools) -> "pd.Series[Any]":
    """A covariate's values, hiding those of people whose strata `min_group_size` has pooled.

    Their own values would name a withheld stratum, and its standard error would reveal its counts.
    So they all get the lowest value of the others, and a term of their own absorbs the difference.
    """
    values, pooled = rows.column(name, chosen), study.pooled[rows.bucket[chosen]]
    if not pooled.any() or not is_stratum(study, name):
        return values
    shown = _as_levels(values[~pooled]).cat.categories
    return values.mask(pooled, shown[0]) if len(shown) else pd.Series(WITHHELD, values.index)


def _as_levels(values: "pd.Series[Any]") -> "pd.Series[Any]":
    return values.astype("category").cat.remove_unused_categories()


def _fit(
    comparison: Comparison,
    group_of_row: Ints,
    events: Bools,
    per_row: Totals,
    covariates: Sequence[tuple[str, "pd.Series[Any]"]],
) -> pd.DataFrame:
    """Regress an event on group and covariates: numbers as they are, other columns as levels."""
    # Covariates go by position, so that none of their names can clash with "group" or "event".
    columns = {position: values.array for position, (_, values) in enumerate(covariates)}
    rows = pd.DataFrame(columns, index=range(len(events))).assign(group=group_of_row, event=events)
    # Identical rows are fitted as one, with their weights added.
    kind_of_row = rows.groupby(list(rows), observed=True, sort=False).ngroup().to_numpy()
    _, first_of_kind = np.unique(kind_of_row, return_index=True)
    rows, totals = rows.iloc[first_of_kind], per_row.pooled_by(kind_of_row)

    levels = {
        position: _as_levels(rows[position])
        for position in columns
        if not pd.api.types.is_numeric_dtype(rows[position])
    }
    numbers = len(columns) - len(levels)
    indicators = sum(len(values.cat.categories) - 1 for values in levels.values())
    check_size(len(rows), len(comparison.groups) + numbers + indicators)
    terms = group_terms(comparison, rows["group"].to_numpy())
    check_groups_vary(comparison, group_of_row, events)

    # The positions of each set of terms that are levels of one column, for the marginal effects.
    sets_of_levels = [range(len(terms))]
    for position, (name, _) in enumerate(covariates):
        first = len(terms)
        if position in levels:
            terms += _indicators(name, levels[position])
        else:
            term = f"{name} (covariate)" if name in comparison.keys else name
            terms.append((term, rows[position].to_numpy(dtype=np.float64)))
        if position in levels or rows[position].isin([0, 1]).all():
            sets_of_levels.append(range(first, len(terms)))
    distinct_events = rows["event"].to_numpy(dtype=np.float64)
    return logistic(terms, distinct_events, totals, comparison.z, levels=sets_of_levels)


def _indicators(name: str, values: "pd.Series[Any]") -> Terms:
    """One for each level but the first, which is the baseline."""
    return [(f"{name}[{level}]", floats(values == level)) for level in values.cat.categories[1:]]
