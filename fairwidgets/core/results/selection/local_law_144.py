"""Adverse impact in the layout of New York City's Local Law 144."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.distribution import merge
from fairwidgets.core.counts.factor import MISSING, NOT_SHOWN
from fairwidgets.core.counts.tally import parts_of_all
from fairwidgets.core.counts.withholding import has_withheld_groups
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
    if not checked_median_rule(rule) or study.decided or study.stages:
        return None
    buckets = study.kept(tuple(range(len(study.buckets))), where)
    if rule != "filtered" or not where or not buckets:
        return Median(tally.scale.median, OF_EVERYONE if where else "")
    median = merge(parts_of_all([tally.buckets[bucket] for bucket in buckets])).median
    if tally.edges is None:
        return Median(median, OF_THOSE_KEPT)
    nearest_edge = float(tally.edges[abs(tally.edges - median).argmin()])
    return Median(nearest_edge, OF_THOSE_KEPT, is_exact=False)


def categories(comparison: Comparison) -> list[tuple[str, ...]]:
    """Each group column alone, and then their crossing."""
    names = tuple(factor.name for factor in comparison.study.groups)
    comparison.study.grouping(names).need_separate("Local Law 144's table")
    return list(dict.fromkeys([*((name,) for name in names), names]))


def local_law_144(comparison: Comparison, rule: MedianRule, exclude_small: bool) -> pd.DataFrame:
    """A table for each category, over everyone whom `where` keeps."""
    comparison.study.need_known_groups("Local Law 144")
    median = median_for(comparison, rule)
    by_bucket = _decisions(comparison, median)
    tables = _category_tables(comparison, by_bucket, exclude_small)
    remarks = _remarks(median, by_bucket.pooled()) if median else []
    return described(
        comparison, stack(tables, "category"), selected_as(comparison, median), remarks
    )


def category_tables(
    comparison: Comparison, median: Median | None, exclude_small: bool
) -> dict[str, pd.DataFrame]:
    """The `selections` of each category, under its title."""
    return _category_tables(comparison, _decisions(comparison, median), exclude_small)


def _decisions(comparison: Comparison, median: Median | None) -> Counts:
    """A table for each bucket."""
    if median is None:
        return comparison.by_bucket(comparison.grouping.buckets)
    return _above_the_median(comparison.exact_at([median.value]), median.value)


def _category_tables(
    comparison: Comparison, by_bucket: Counts, exclude_small: bool
) -> dict[str, pd.DataFrame]:
    return {
        " × ".join(columns): _category_table(comparison, by_bucket, columns, exclude_small)
        for columns in categories(comparison)
    }


def _category_table(
    comparison: Comparison, by_bucket: Counts, columns: tuple[str, ...], exclude_small: bool
) -> pd.DataFrame:
    """A row for each known group, and a last one for all whose group is not known."""
    study, grouping = comparison.study, comparison.study.grouping(columns)
    known = [codes for codes in grouping.buckets if codes not in grouping.unknown]
    row_of_bucket = np.full(len(study.buckets), len(known))
    for row, codes in enumerate(known):
        row_of_bucket[list(grouping.buckets[codes])] = row
    counts = by_bucket.map(lambda cell: cell.pooled_by(row_of_bucket, len(known) + 1))

    sizes = counts.weight.total()
    everyone = sizes.sum() + _undecided(comparison, [factor.name for factor in study.groups])
    uncounted = _undecided(comparison, columns)
    least = SMALL_CATEGORY * everyone if exclude_small else 0
    notes = []
    for row, codes in enumerate(known):
        if study.is_withheld(grouping.buckets[codes], comparison.state.where):
            notes.append(NOT_SHOWN)
        else:
            notes.append(TOO_SMALL if sizes[row] < least else "")
    unknown = [bucket for codes in grouping.unknown for bucket in grouping.buckets[codes]]
    # Those of no known group may themselves be a group that was too small.
    may_hide_some = has_withheld_groups(study) or study.is_withheld(unknown, comparison.state.where)
    # `min_group_size` takes their levels from the undecided, so a filter cannot find them.
    if comparison.state.where and any(not levels for _, levels, _ in study.undecided):
        may_hide_some = True
    shows_nobody = not sizes[len(known)] and not uncounted
    notes.append(NOT_SHOWN if may_hide_some and shows_nobody else IN_NO_CATEGORY)
    table = selections(comparison, counts, notes)
    table.loc[len(known), "selection_rate"] = np.nan
    if uncounted:
        table.loc[len(known), "n"] = round(sizes[len(known)] + uncounted)
        table["selected"] = table["selected"].mask(table.index == len(known))
    return table.set_axis(flat_index([*map(grouping.key, known), MISSING], "group"))


def _undecided(comparison: Comparison, columns: Sequence[str]) -> float:
    """The people with no decision whom the filter keeps, and who are unknown in these columns."""
    study = comparison.study
    labels_of = {factor.name: factor.labels for factor in study.factors}
    filters = [
        (name, [labels_of[name][code] for code in codes]) for name, codes in comparison.state.where
    ]
    total = 0.0
    for unknown_in, levels, people in study.undecided:
        is_kept = all(dict(levels).get(name) in kept for name, kept in filters)
        if is_kept and any(name in columns for name in unknown_in):
            total += people
    return total


def selected_as(comparison: Comparison, median: Median | None) -> str:
    if median is None:
        return benefit(comparison)
    return NOT_ABOVE if comparison.state.favorable is False else ABOVE


def _remarks(median: Median, everyone: Counts) -> list[str]:
    value = f"{'' if median.is_exact else 'about '}{median.value:.6g}"
    remarks = [f"the median, {value}, is that of {median.whose}"] if median.whose else []
    if everyone.people.total() and not everyone.people.flagged:
        remarks.append(
            "nobody is above the median" if median.whose == OF_EVERYONE else _NOBODY_ABOVE
        )
    return remarks


def _above_the_median(comparison: Comparison, median: float) -> Counts:
    """A table for each bucket, in which to be above the median is to be flagged.

    Strictly above, as the law has it, whether or not the audit's own rule is inclusive.
    """
    strict = replace(comparison.study, inclusive=False)
    at_median = Comparison(strict, comparison.state).at(
        cutoffs={comparison.state.model: median}, group_cutoffs={}
    )
    return at_median.by_bucket(comparison.grouping.buckets)
