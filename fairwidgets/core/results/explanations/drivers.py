"""Each group's gap from the reference, as a part for each covariate and what is left."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import NOISE, Bools, Floats, Ints, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.results.amounts.gaps import warn_of_limits
from fairwidgets.core.results.explanations.covariates import RowSource, distinct_covariates
from fairwidgets.core.results.explanations.disclosure import Protection
from fairwidgets.core.results.explanations.quantity import MeanAmount, Quantity
from fairwidgets.core.results.explanations.terms import Covariate, Terms, read_covariate
from fairwidgets.core.stats import means
from fairwidgets.core.stats.decomposition import (
    Decomposition,
    Regression,
    coefficients_of_parts,
    decompose,
)
from fairwidgets.core.stats.intervals import Estimate
from fairwidgets.core.tables import flat_index, stack

_UNEXPLAINED, _TOTAL = "(unexplained)", "(total)"
# A level that only one side has is worth a warning once it holds this share of that side.
_MANY_UNMATCHED = 0.1


class Split(NamedTuple):
    """One group's gap from the reference."""

    # The columns `gap low high share`. The last two rows are what is unexplained, and the total.
    table: pd.DataFrame
    cautions: Sequence[str] = ()
    # Whether all but the total are kept back, since they would give someone's amount away.
    is_withheld: bool = False


def explain(
    comparison: Comparison, rows: RowSource, covariates: str | Sequence[str], quantity: Quantity
) -> pd.DataFrame:
    comparison.need_known_groups("Explaining a gap")
    if not comparison.others:
        raise InputError("There is no gap to explain with one group. Add another to audit.groups.")
    people = People(comparison, rows, covariates, quantity, comparison.others)
    splits = {comparison.keys[group]: people.split(group) for group in comparison.others}
    groups_by_caution = defaultdict(list)
    for key, split in splits.items():
        for caution in split.cautions:
            groups_by_caution[caution].append(key)
    for caution, keys in groups_by_caution.items():
        warn(f"For {listing(keys)}: {caution}")
    if isinstance(quantity, MeanAmount):
        warn_of_limits(quantity.name, [(comparison, quantity.gaps(comparison))])
    return stack({key: split.table for key, split in splits.items()}, "group")


def no_split(covariates: Sequence[str]) -> Split:
    nothing = np.full(len(covariates) + 2, np.nan)
    return Split(_table(covariates, Estimate(nothing, nothing, nothing)))


class People:
    """Those of some groups, and of the reference, who count in a quantity. They are read once."""

    def __init__(
        self,
        comparison: Comparison,
        rows: RowSource,
        covariates: str | Sequence[str],
        quantity: Quantity,
        groups: Sequence[int],
    ) -> None:
        comparison.grouping.need_separate("Splitting a gap")
        group_of_row, cells = rows.classify(comparison)
        results = quantity.of_rows(comparison, rows, cells)
        chosen = np.isin(group_of_row, [*groups, comparison.reference]) & ~np.isnan(results)
        self._comparison = comparison
        self._group: Ints = group_of_row[chosen]
        self._buckets: Ints = rows.bucket[chosen]
        self._results = results[chosen]
        self._per_row = rows.totals(chosen)
        self._covariates = [
            read_covariate(comparison.study, rows, name, chosen)
            for name in distinct_covariates(covariates)
        ]
        self._stated_gaps = quantity.stated_gaps(comparison)

    def split(self, group: int, protection: Protection | None = None) -> Split:
        """The group is fitted with the reference alone, so no other group moves its figures."""
        pair = np.flatnonzero((self._group == group) | (self._group == self._comparison.reference))
        is_own = self._group[pair] == group
        if is_own.all() or not is_own.any():
            return no_split([covariate.name for covariate in self._covariates])

        covariates = [covariate.take(pair) for covariate in self._covariates]
        per_row, results = self._per_row[pair], self._results[pair]
        terms = Terms(covariates, per_row)
        regression = Regression(
            terms_of=terms.of,
            membership=terms.membership,
            # From one of their own values, so that equal results give a gap of exactly zero.
            results=results - results[0],
            per_row=per_row,
            group=np.flatnonzero(is_own),
            reference=np.flatnonzero(~is_own),
        )
        found = decompose(regression)
        estimate = self._with_intervals(found, group)
        if protection is not None and terms.parts:
            coefficients = coefficients_of_parts(regression, found)
            if not protection.is_enough(coefficients, self._buckets[pair], per_row):
                nothing = _with_parts(estimate, lambda parts: np.full_like(parts, np.nan))
                return Split(_table(terms.parts, nothing), is_withheld=True)
            estimate = _with_parts(estimate, protection.cut)
        cautions = [
            _of_entangled(terms.parts, found),
            *(
                _of_unmatched(covariate, is_own, per_row)
                for covariate, part in zip(covariates, found.gaps, strict=False)
                if not np.isnan(part)
            ),
        ]
        return Split(_table(terms.parts, estimate), cautions=list(filter(None, cautions)))

    def _with_intervals(self, found: Decomposition, group: int) -> Estimate:
        confidence = self._comparison.state.confidence
        if self._stated_gaps is None:
            return _estimate(found, found.third_moments, confidence)
        # The last two figures take their skew from the stated interval, and not from these moments.
        plain = _estimate(found, floats([*found.third_moments[:-2], 0, 0]), confidence)
        low, high = self._stated_gaps.low[group], self._stated_gaps.high[group]
        return _ending_as_stated(plain, found.errors, total_low=low, total_high=high)


def _with_parts(estimate: Estimate, change: Callable[[Floats], Floats]) -> Estimate:
    """The same change made to every figure but the total."""
    return Estimate(*(floats([*change(figures[:-1]), figures[-1]]) for figures in estimate))


def _estimate(found: Decomposition, third_moments: Floats, confidence: float) -> Estimate:
    freedom = found.degrees_of_freedom if found.degrees_of_freedom > NOISE else np.nan
    figures = means.Figure(
        value=found.gaps,
        error=found.errors,
        third_moment=third_moments,
        freedom=floats(freedom),
        pulls=np.zeros((len(found.gaps), 0)),
    )
    return means.estimate_of(figures, confidence)


def _ending_as_stated(
    plain: Estimate, errors: Floats, total_low: float, total_high: float
) -> Estimate:
    """The total gets the interval that it has everywhere else in the audit.

    That one allows for a rate near 0 or 1, or for a long tail. What is unexplained is a gap between
    the same people, so its ends move the same way: as far, or less if its error is less.
    """
    *_, unexplained_error, total_error = errors
    share = unexplained_error / total_error if unexplained_error < total_error else 1

    def moved(ends: Floats, stated: float) -> Floats:
        *parts, unexplained, total = ends
        return floats([*parts, unexplained + share * (stated - total), stated])

    return Estimate(
        plain.value, low=moved(plain.low, total_low), high=moved(plain.high, total_high)
    )


def _table(parts: Sequence[str], estimate: Estimate) -> pd.DataFrame:
    total = estimate.value[-1]
    columns = {
        "gap": estimate.value,
        "low": estimate.low,
        "high": estimate.high,
        "share": divide(estimate.value, total if abs(total) > NOISE else 0),
    }
    return pd.DataFrame(columns, index=flat_index([*parts, _UNEXPLAINED, _TOTAL], "part"))


def _of_entangled(parts: Sequence[str], found: Decomposition) -> str:
    *of_parts, unexplained, _ = found.gaps
    names = listing(name for name, gap in zip(parts, of_parts, strict=True) if np.isnan(gap))
    if not names:
        return ""
    if np.isnan(unexplained):
        return (
            f"The group can be told from {names} alone, so no data can say how much of the gap "
            "goes with which. Leave out what gives the group away."
        )
    return (
        f"Some of {names} follow from each other, so their parts cannot be told apart. "
        "Leave one of them out."
    )


def _of_unmatched(covariate: Covariate, is_own: Bools, per_row: Totals) -> str:
    if covariate.is_number or not covariate.is_known.any():
        return ""
    levels = covariate.values.max() + 1
    own, base = (
        np.bincount(covariate.values[side], per_row.weight[side], levels)
        for side in (is_own & covariate.is_known, ~is_own & covariate.is_known)
    )
    # A small group lacks many levels by chance, and those bear on no comparison with its people.
    if own[base == 0].sum() <= _MANY_UNMATCHED * own.sum():
        return ""
    return (
        f"Over {_MANY_UNMATCHED:.0%} of the group have a level of {covariate.name!r} that nobody "
        "in the reference has. Whatever sets them apart counts in that covariate's part, and none "
        "of it as unexplained."
    )
