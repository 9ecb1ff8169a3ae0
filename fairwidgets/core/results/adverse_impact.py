"""Adverse impact: each selection rate against the highest one."""

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.counts.factor import MISSING
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.significance import proportions_p
from fairwidgets.core.tables import amounts, flat_index, stack

FOUR_FIFTHS = 0.8
SMALL_CATEGORY = 0.02


def adverse_impact(
    comparison: Comparison,
    layout: str = "groups",
    median_rule: bool = True,
    exclude_small: bool = False,
) -> pd.DataFrame:
    if one_of("layout", layout, ["groups", "ll144"]) == "ll144":
        return _local_law_144(comparison, median_rule, exclude_small)
    if exclude_small:
        raise InputError("exclude_small belongs to layout='ll144'. Otherwise set audit.groups.")
    return comparison.table(_by_group)


def _by_group(comparison: Comparison) -> pd.DataFrame:
    # People whose group is unknown keep their row, but are no benchmark for anyone.
    known = np.array(
        [MISSING not in comparison.grouping.labels(codes) for codes in comparison.groups]
    )
    return _table(comparison, comparison.counts, known).set_axis(comparison.index())


def categories(comparison: Comparison) -> list[tuple[str, ...]]:
    """Each group column alone, and then their crossing."""
    names = tuple(factor.name for factor in comparison.study.groups)
    return list(dict.fromkeys([*((name,) for name in names), names]))


def _local_law_144(comparison: Comparison, median_rule: bool, exclude_small: bool) -> pd.DataFrame:
    """A table for each category, over everyone whom `where` keeps."""
    study = comparison.study
    by_median = median_rule and not study.decided
    if by_median:
        comparison = comparison.exact_at([comparison.scale.median])
    bucket_counts = _bucket_counts(comparison, by_median)
    tables = {}
    for columns in categories(comparison):
        grouping = study.grouping(columns)
        known = [codes for codes in grouping.buckets if MISSING not in grouping.labels(codes)]
        members = [list(grouping.buckets[codes]) for codes in known]
        members.append(sorted(set(range(len(study.buckets))).difference(*members)))
        counts = np.stack(
            [bucket_counts[..., buckets].sum(axis=-1) for buckets in members], axis=-1
        )
        sizes = counts[WEIGHT].sum(axis=0)
        rated = sizes >= (SMALL_CATEGORY * sizes.sum() if exclude_small else 0)
        notes = np.where(rated, "", "under 2%: left out of the ratios").tolist()
        rated[-1], notes[-1] = False, "unknown: in no category"
        table = _table(comparison, counts, rated).assign(note=notes)
        table.loc[len(known), "selection_rate"] = np.nan
        keys = flat_index([*map(grouping.key, known), MISSING], "group")
        tables[" × ".join(columns)] = table.set_axis(keys)
    return stack(tables, "category")


def _bucket_counts(comparison: Comparison, by_median: bool) -> Floats:
    """Counts with shape (3, 4, buckets), so that any grouping sees the same decisions."""
    counts = np.zeros((3, 4, len(comparison.study.buckets)))
    for codes, buckets in comparison.grouping.buckets.items():
        cutoff = floats([comparison.state.cutoff_of(codes)])
        for bucket in comparison.study.kept(buckets, comparison.state.where):
            split = comparison.tally.buckets[bucket]
            if by_median:  # "Above the median", whether or not the audit's own rule is inclusive.
                median = comparison.scale.exact(comparison.scale.median)
                below = split.negatives.below(median, False) + split.positives.below(median, False)
                counts[:, 1, bucket], counts[:, 3, bucket] = split.total - below, below
            else:
                counts[..., bucket] = comparison.count(split, cutoff)[..., 0]
    return counts


def _table(comparison: Comparison, counts: Floats, rated: Bools) -> pd.DataFrame:
    weighted = comparison.study.weighted
    rate, size = METRICS["selection_rate"].proportion(counts)
    n, selected = counts[WEIGHT].sum(axis=0), counts[WEIGHT, 0] + counts[WEIGHT, 1]
    compared = np.where(rated, rate, np.nan)
    # Of groups tied for the highest rate, the largest gives the strongest test.
    top = int(np.lexsort((-n, -np.nan_to_num(compared, nan=-1)))[0])
    ratio = divide(compared, compared[top])
    low, high = intervals.katz(compared, size, compared[top], size[top], comparison.z)
    highest = compared[top], size[top], weighted
    tests = floats([proportions_p(*own, *highest) for own in zip(compared, size, strict=True)])
    low[top] = high[top] = tests[top] = np.nan

    def more_needed(share: float) -> Floats:
        missing = np.where(np.isnan(ratio), np.nan, (share * compared[top] - rate) * n)
        return np.maximum(missing if weighted else np.ceil(missing - 1e-7), 0) + 0.0

    columns = {
        "n": amounts(n, weighted),
        "selected": amounts(selected, weighted),
        "selection_rate": rate,
        "impact_ratio": ratio,
        "ratio_low": low,
        "ratio_high": high,
        "p_value": tests,
        "below_four_fifths": pd.arrays.BooleanArray(ratio < FOUR_FIFTHS - 1e-12, np.isnan(ratio)),
        "to_four_fifths": more_needed(FOUR_FIFTHS),
        "to_parity": more_needed(1),
    }
    if weighted:
        columns["people"] = amounts(counts[PEOPLE].sum(axis=0), False)
    return pd.DataFrame(columns)
