"""Adverse impact in the layout of New York City's Local Law 144."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT, merge
from fairwidgets.core.counts.factor import MISSING, NOT_SHOWN
from fairwidgets.core.errors import InputError, true_or_false
from fairwidgets.core.results.selection.adverse_impact import benefit, described, selections
from fairwidgets.core.tables import flat_index, stack

MedianRule = bool | Literal["filtered"]

SMALL_CATEGORY = 0.02
TOO_SMALL = "under 2%: left out of the ratios"
IN_NO_CATEGORY = "unknown: in no category"
ABOVE, NOT_ABOVE = "above the median", "at or below the median"
OF_EVERYONE, OF_THOSE_KEPT = "everyone before the filter", "those that the filter keeps"
_NOBODY_ABOVE = "nobody is above the median: half or more share the top score"


class Median(NamedTuple):
    value: float
    # Whose it is; empty where there is no filter to make that a question.
    whose: str
    # False where the scores are on a grid, and it is the nearest cutoff of that.
    is_exact: bool = True


def checked_median_rule(given: object) -> MedianRule:
    if given == "filtered":
        return "filtered"
    if isinstance(given, str):
        raise InputError(f"median_rule must be True, False or 'filtered', not {given!r}.")
    return true_or_false("median_rule", given)


def median_for(comparison: Comparison, rule: MedianRule) -> Median | None:
    """None where the audit's own cutoffs decide."""
    study, tally, where = comparison.study, comparison.tally, comparison.state.where
    if not checked_median_rule(rule) or study.decided:
        return None
    buckets = study.kept(tuple(range(len(study.buckets))), where)
    if rule != "filtered" or not where or not buckets:
        return Median(tally.scale.median, OF_EVERYONE if where else "")
    median = merge([tally.buckets[bucket][y] for bucket in buckets for y in (0, 1)]).median
    if tally.edges is None:
        return Median(median, OF_THOSE_KEPT)
    return Median(float(tally.edges[abs(tally.edges - median).argmin()]), OF_THOSE_KEPT, False)


def categories(comparison: Comparison) -> list[tuple[str, ...]]:
    """Each group column alone, and then their crossing."""
    names = tuple(factor.name for factor in comparison.study.groups)
    return list(dict.fromkeys([*((name,) for name in names), names]))


def local_law_144(comparison: Comparison, rule: MedianRule, exclude_small: bool) -> pd.DataFrame:
    """A table for each category, over everyone whom `where` keeps."""
    study, median = comparison.study, median_for(comparison, rule)
    if median:
        comparison = comparison.exact_at([median.value])
    bucket_counts, tables = _bucket_counts(comparison, median), {}
    for columns in categories(comparison):
        grouping = study.grouping(columns)
        known = [codes for codes in grouping.buckets if codes not in grouping.unknown]
        members = [list(grouping.buckets[codes]) for codes in known]
        members.append(sorted(set(range(len(study.buckets))).difference(*members)))
        counts = np.stack([bucket_counts[..., each].sum(axis=-1) for each in members], axis=-1)
        sizes = counts[WEIGHT].sum(axis=0)
        least = SMALL_CATEGORY * sizes.sum() if exclude_small else 0
        notes = [TOO_SMALL if size < least else "" for size in sizes[:-1]]
        for at, buckets in enumerate(members[:-1]):
            if study.is_withheld(buckets, comparison.state.where):
                notes[at] = NOT_SHOWN
        table = selections(comparison, counts, [*notes, IN_NO_CATEGORY])
        table.loc[len(known), "selection_rate"] = np.nan
        keys = flat_index([*map(grouping.key, known), MISSING], "group")
        tables[" × ".join(columns)] = table.set_axis(keys)
    remarks = _remarks(median, bucket_counts) if median else []
    return described(
        comparison, stack(tables, "category"), selected_as(comparison, median), remarks
    )


def selected_as(comparison: Comparison, median: Median | None) -> str:
    if median is None:
        return benefit(comparison)
    return NOT_ABOVE if comparison.state.favorable is False else ABOVE


def _remarks(median: Median, counts: Floats) -> list[str]:
    value = f"{'' if median.is_exact else 'about '}{median.value:.6g}"
    remarks = [f"the median, {value}, is that of {median.whose}"] if median.whose else []
    if counts[PEOPLE].any() and not counts[PEOPLE, 1].any():
        remarks.append(
            "nobody is above the median" if median.whose == OF_EVERYONE else _NOBODY_ABOVE
        )
    return remarks


def _bucket_counts(comparison: Comparison, median: Median | None) -> Floats:
    if median is None:
        return comparison.by_bucket(comparison.grouping.buckets)
    study, exact = comparison.study, comparison.scale.exact(median.value)
    counts = np.zeros((study.measures, 4, len(study.buckets)))
    for bucket in study.kept(tuple(range(len(study.buckets))), comparison.state.where):
        split = comparison.tally.buckets[bucket]
        # "Above the median", whether or not the audit's own rule is inclusive.
        below = split.negatives.below(exact, False) + split.positives.below(exact, False)
        counts[:, 1, bucket], counts[:, 3, bucket] = split.total - below, below
    return counts
