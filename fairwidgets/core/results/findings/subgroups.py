"""Search every conjunction of a few levels for those who are worse off than everyone else."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, listing, whole_number
from fairwidgets.core.metrics import Metric, add_cells
from fairwidgets.core.results.gaps.direction import leading_metric, worse_sign
from fairwidgets.core.stats.intervals import (
    Estimate,
    clopper_pearson,
    difference_of,
    newcombe,
    ratio_of,
    shared_confidence,
    z_value,
)
from fairwidgets.core.stats.significance import proportions_p
from fairwidgets.core.tables import amounts

# Pairs of a column's position among the study's factors, and the code of a level; by position.
Conditions = tuple[tuple[int, int], ...]

USUAL_DEPTH, USUAL_MIN_SIZE = 3, 30
MOST_DEPTH = 6
MOST_SUBGROUPS = 50_000
# A page searches again at each release, so it stops at a lesser depth.
MOST_SUBGROUPS_LIVE = 5_000


@dataclass(frozen=True, eq=False)
class Search:
    """Subgroups with the surest harm first. Each array has one entry for each."""

    metric: Metric
    # 1 where a higher rate is worse, and -1 where a lower one is.
    sign: int
    z: float
    conditions: list[Conditions]
    # With shape (3, 4, subgroups).
    counts: Floats
    rest_counts: Floats
    own: Estimate
    rest: Estimate
    low: Floats
    high: Floats
    # The counts of every conjunction, the small ones too.
    counts_of: dict[Conditions, Floats]

    @cached_property
    def sure_gaps(self) -> Floats:
        """The least that each is worse off by; above zero, it surely is."""
        return self.low if self.sign > 0 else -self.high

    @cached_property
    def sizes(self) -> Floats:
        return add_cells(self.counts[WEIGHT], self.metric.denominator)

    @cached_property
    def excess(self) -> Floats:
        return floats(self.sign * (self.own.value - self.rest.value) * self.sizes + 0.0)

    @cached_property
    def ratios(self) -> tuple[Floats, Floats]:
        return ratio_of(self.own, self.rest)

    def stands_out(self, narrow: Conditions, broad: Conditions, z: float) -> bool:
        """Whether a subgroup is clearly worse off than the others in one that holds it."""
        own = self.counts_of[narrow]
        others = _without(self.counts_of[broad], own)
        low, high = newcombe(*self.metric.proportion(own), *self.metric.proportion(others), z)
        return bool((low if self.sign > 0 else -high) > 0)


def parts_of(conditions: Conditions) -> list[Conditions]:
    """Every conjunction of some of these conditions, ending with all of them."""
    sizes = range(1, len(conditions) + 1)
    return [part for size in sizes for part in combinations(conditions, size)]


def size_of_search(study: Study, depth: int) -> int:
    """The most subgroups that there can be, known before any is counted."""
    widths = [len(factor.levels) for factor in study.factors]
    total = 0
    for columns in _column_sets(len(widths), depth):
        total += min(math.prod(widths[column] for column in columns), len(study.buckets))
        if total > MOST_SUBGROUPS:
            break
    return total


def live_depth(study: Study, depth: int) -> int:
    """The greatest depth, up to this one, that is quick enough for a page."""
    quick = (
        each for each in range(depth, 1, -1) if size_of_search(study, each) <= MOST_SUBGROUPS_LIVE
    )
    return next(quick, 1)


def searched_metric(comparison: Comparison, given: str | None) -> Metric:
    metric = comparison.study.metric(leading_metric(comparison) if given is None else given)
    if not metric.is_rate:
        rates = [name for name, each in comparison.study.metrics.items() if each.is_rate]
        raise InputError(f"A scan needs a rate, and {given!r} is none. Use {listing(rates, 12)}.")
    return metric


def crossed(study: Study, by_bucket: Floats, columns: tuple[int, ...]) -> tuple[Ints, Floats]:
    """The combinations of some columns' levels that have anyone, and their counts."""
    filled = np.flatnonzero(by_bucket[PEOPLE].any(axis=0))
    codes = study.buckets[filled][:, list(columns)]
    keys = np.ravel_multi_index(tuple(codes.T), [len(study.factors[c].levels) for c in columns])
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return codes[order[starts]], np.add.reduceat(by_bucket[..., filled[order]], starts, axis=-1)


def search(
    comparison: Comparison, metric: Metric, depth: int, min_size: int, confidence: float
) -> Search:
    """Intervals hold over the whole search, at `confidence`."""
    study, by_bucket = comparison.study, comparison.bucket_counts
    counts_of: dict[Conditions, Floats] = {}
    for columns in _column_sets(len(study.factors), depth):
        codes, counts = crossed(study, by_bucket, columns)
        for row, own in zip(codes.tolist(), np.moveaxis(counts, -1, 0), strict=True):
            conditions = tuple(zip(columns, row, strict=True))
            if all(study.factors[column].labels[code] != WITHHELD for column, code in conditions):
                counts_of[conditions] = own
    counts = np.moveaxis(floats(list(counts_of.values())).reshape(-1, study.measures, 4), 0, -1)
    rest_counts = _without(by_bucket.sum(axis=-1, keepdims=True), counts)
    sizes = [add_cells(side[PEOPLE], metric.denominator) for side in (counts, rest_counts)]
    kept = np.flatnonzero((sizes[0] >= min_size) & (sizes[1] > 0))
    z, sign = z_value(shared_confidence(confidence, len(kept))), worse_sign(comparison, metric.name)
    rates = [metric.proportion(side[..., kept]) for side in (counts, rest_counts)]
    own, rest = (Estimate(p, *clopper_pearson(p, n, z)) for p, n in rates)
    low, high = difference_of(own, rest)
    order = np.argsort(-(low if sign > 0 else -high).round(9), kind="stable")
    every, kept = list(counts_of), kept[order]
    own, rest = (Estimate(*(part[order] for part in side)) for side in (own, rest))
    found = [every[index] for index in kept], counts[..., kept], rest_counts[..., kept]
    return Search(metric, sign, z, *found, own, rest, low[order], high[order], counts_of)


def explanations(found: Search, z: float) -> dict[int, int | None]:
    """For each subgroup that is surely worse off: the broader one that explains it, if any.

    That is one which ranks higher, or from whose other people it does not stand out. The very
    worst off stay in sight as long as they stand out.
    """
    place = {found.conditions[index]: int(index) for index in np.flatnonzero(found.sure_gaps > 0)}
    explained: dict[int, int | None] = {}
    for narrow in sorted(place, key=len):
        causes = [
            place[broad]
            for broad in parts_of(narrow)[:-1]
            if broad in place
            and (place[broad] < place[narrow] or not found.stands_out(narrow, broad, z))
        ]
        roots = (cause if (root := explained[cause]) is None else root for cause in causes)
        explained[place[narrow]] = min(roots, default=None)
    if (worst := worst_off(found, list(place.values()))) is not None and (
        root := explained[worst]
    ) is not None:
        stands_out = found.stands_out(found.conditions[worst], found.conditions[root], z)
        explained[worst] = None if stands_out else root
    return dict(sorted(explained.items()))


def worst_off(found: Search, among: list[int]) -> int | None:
    """The one with the worst rate."""
    return max(
        among, key=lambda at: round(found.sign * float(found.own.value[at]), 9), default=None
    )


def scan(comparison: Comparison, name: str | None, depth: int, min_size: int) -> pd.DataFrame:
    study, metric = comparison.study, searched_metric(comparison, name)
    depth, min_size = (
        whole_number("depth", depth, 1, MOST_DEPTH),
        whole_number("min_size", min_size, 1),
    )
    if size_of_search(study, depth) > MOST_SUBGROUPS:
        raise InputError(
            f"At depth {depth} there can be more than {MOST_SUBGROUPS:,} subgroups, which is the "
            "limit. Lower depth=, use fewer columns, or merge levels with bins=."
        )
    found = search(comparison, metric, depth, min_size, comparison.state.confidence)
    sides = [*metric.proportion(found.counts), *metric.proportion(found.rest_counts)]
    rates = zip(*(side.tolist() for side in sides), strict=True)
    tests = floats(
        [proportions_p(p, n, base, size, study.has_effective_sizes) for p, n, base, size in rates]
    )
    where = [
        {study.factors[column].name: study.factors[column].levels[code] for column, code in each}
        for each in found.conditions
    ]
    columns = {
        "where": pd.Series(where, dtype=object),
        "n": amounts(found.sizes, study.weighted),
        "value": found.own.value,
        "rest": found.rest.value,
        "difference": found.own.value - found.rest.value,
        "low": found.low,
        "high": found.high,
        "p_value": np.minimum(tests * len(tests), 1),
        "excess": found.excess,
    }
    return pd.DataFrame(columns)


def _column_sets(columns: int, depth: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, depth + 1):
        yield from combinations(range(columns), size)


def _without(whole: Floats, part: Floats) -> Floats:
    """Weights leave rounding behind where nobody is left."""
    return floats((whole - part) * (whole[PEOPLE] > part[PEOPLE]))
