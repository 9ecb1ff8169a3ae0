"""Adverse impact: each selection rate against the highest one."""

import numpy as np
import pandas as pd

from fairwidgets.core import metrics as rates
from fairwidgets.core.arrays import Bools, Floats, divide, floats
from fairwidgets.core.comparison import Comparison, flat_index, stack
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.counts.factor import MISSING
from fairwidgets.core.results.metric_table import amounts
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.significance import proportions_p

FOUR_FIFTHS = 0.8
SMALL_CATEGORY = 0.02


def adverse_impact(c: Comparison) -> pd.DataFrame:
    # People whose group is unknown keep their row, but are no benchmark for anyone.
    known = np.array([MISSING not in c.grouping.labels(codes) for codes in c.groups])
    return _table(c, c.counts, known).set_axis(c.index())


def categories(c: Comparison) -> list[tuple[str, ...]]:
    """Each group column alone, and then their crossing."""
    names = tuple(factor.name for factor in c.study.groups)
    return list(dict.fromkeys([*((name,) for name in names), names]))


def local_law_144(c: Comparison, median_rule: bool, exclude_small: bool) -> pd.DataFrame:
    """A table for each category, over everyone whom `where` keeps."""
    study = c.study
    by_median = median_rule and not study.decided
    if by_median:
        c = c.exact_at([c.scale.median])
    cell_counts = _cell_counts(c, by_median)
    tables = {}
    for columns in categories(c):
        grouping = study.grouping(columns)
        known = [codes for codes in grouping.cells if MISSING not in grouping.labels(codes)]
        members = [list(grouping.cells[codes]) for codes in known]
        members.append(sorted(set(range(len(study.cells))).difference(*members)))
        counts = np.stack([cell_counts[..., cells].sum(axis=-1) for cells in members], axis=-1)
        sizes = counts[WEIGHT].sum(axis=0)
        rated = sizes >= (SMALL_CATEGORY * sizes.sum() if exclude_small else 0)
        notes = np.where(rated, "", "under 2%: left out of the ratios").tolist()
        rated[-1], notes[-1] = False, "unknown: in no category"
        table = _table(c, counts, rated).assign(note=notes)
        table.loc[len(known), "selection_rate"] = np.nan
        keys = flat_index([*map(grouping.key, known), MISSING], "group")
        tables[" × ".join(columns)] = table.set_axis(keys)
    return stack(tables, "category")


def _cell_counts(c: Comparison, by_median: bool) -> Floats:
    """Counts with shape (3, 4, cells), so that any grouping sees the same decisions."""
    counts = np.zeros((3, 4, len(c.study.cells)))
    for codes, cells in c.grouping.cells.items():
        cutoff = floats([c.state.cutoff_of(codes)])
        for cell in c.study.kept(cells, c.state.where):
            split = c.tally.cells[cell]
            if by_median:  # "Above the median", whether or not the audit's own rule is inclusive.
                median = c.scale.exact(c.scale.median)
                below = split.negatives.below(median, False) + split.positives.below(median, False)
                counts[:, 1, cell], counts[:, 3, cell] = split.total - below, below
            else:
                counts[..., cell] = c.count(split, cutoff)[..., 0]
    return counts


def _table(c: Comparison, counts: Floats, rated: Bools) -> pd.DataFrame:
    weighted = c.study.weighted
    rate, size = rates.proportion("selection_rate", counts)
    n, selected = counts[WEIGHT].sum(axis=0), counts[WEIGHT, 0] + counts[WEIGHT, 1]
    compared = np.where(rated, rate, np.nan)
    # Of groups tied for the highest rate, the largest gives the strongest test.
    top = int(np.lexsort((-n, -np.nan_to_num(compared, nan=-1)))[0])
    ratio = divide(compared, compared[top])
    low, high = intervals.katz(compared, size, compared[top], size[top], c.z)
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
