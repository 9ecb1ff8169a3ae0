"""Search every conjunction of a few levels for those who are worse off than everyone else."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, listing, one_of, whole_number
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.findings.conditions import Conditions, crossed, parts_of
from fairwidgets.core.results.gaps.direction import harm_metric, shown_rate, worse_sign
from fairwidgets.core.results.unknowable import blanked
from fairwidgets.core.stats.intervals import (
    Estimate,
    Interval,
    clopper_pearson,
    difference_of,
    newcombe,
    shared_confidence,
    z_value,
)
from fairwidgets.core.stats.significance import proportions_p
from fairwidgets.core.tables import count_column

USUAL_DEPTH, USUAL_MIN_SIZE = 3, 30
MOST_DEPTH = 6
MOST_SUBGROUPS = 50_000
# A page searches again at each release, so it stops at a lesser depth.
MOST_SUBGROUPS_LIVE = 5_000
# The side of a rate that a search can take as worse, and its sign.
WORSE_SIGNS = {"higher": 1, "lower": -1}


@dataclass(frozen=True, eq=False)
class Search:
    """Subgroups with the surest harm first. Each array has one entry for each."""

    metric: Metric
    # 1 where a higher rate is worse, and -1 where a lower one is.
    sign: int
    z: float
    # For asking whether a part of a subgroup is worse off than the rest of it. Some part is always
    # the worst by chance, so this too allows for the whole search. The question is one-sided.
    z_of_part: float
    conditions: list[Conditions]
    counts: Counts
    # Of everyone else.
    rest_counts: Counts
    own: Estimate
    rest: Estimate
    # How `own` and `rest` move together, where they share clusters.
    correlation: Floats
    # Of `own` less `rest`.
    gap: Interval
    # Every conjunction that has anyone, the small ones too: its place in `every_count`.
    places: dict[Conditions, int]
    every_count: Counts

    @cached_property
    def sure_gaps(self) -> Floats:
        """The least that each is worse off by; above zero, it surely is."""
        return _least_harm(self.gap, self.sign)

    @cached_property
    def sizes(self) -> Floats:
        return self.counts.weight.total(self.metric.denominator)

    @cached_property
    def excess(self) -> Floats:
        """How many would fare better at the rate of the rest. Adding zero turns -0.0 into 0.0."""
        return floats(self.sign * (self.own.value - self.rest.value) * self.sizes + 0.0)

    def stands_out(self, narrow: Conditions, broad: Conditions, z: float) -> bool:
        """Whether a subgroup is clearly worse off than the others in one that holds it."""
        own = self.every_count[self.places[narrow]]
        others = _without(self.every_count[self.places[broad]], own)
        correlation = self.metric.correlation(own, others)
        gap = newcombe(
            *self.metric.proportion(own), *self.metric.proportion(others), z, correlation
        )
        return bool(_least_harm(gap, self.sign) > 0)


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
    while depth > 1 and size_of_search(study, depth) > MOST_SUBGROUPS_LIVE:
        depth -= 1
    return depth


def searched_metric(comparison: Comparison, given: str | None) -> Metric:
    if given is None:  # As `Audit.scan` promises, "fpr" then stands for the harmful error.
        rate = shown_rate(comparison)
        given = harm_metric(comparison) if rate == "fpr" else rate
    metric = comparison.study.metric(given)
    if not metric.is_rate:
        rates = [name for name, each in comparison.study.metrics.items() if each.is_rate]
        raise InputError(f"A scan needs a rate, and {given!r} is none. Use {listing(rates, 12)}.")
    return metric


def checked_side(worse: object) -> str | None:
    return None if worse is None else one_of("value of worse", worse, list(WORSE_SIGNS))


def search(
    comparison: Comparison,
    metric: Metric,
    depth: int,
    min_size: int,
    confidence: float,
    worse: str | None = None,
) -> Search:
    """Each subgroup against everyone else. Intervals hold over the whole search.

    `worse` is the side to search for. By default it follows from whether a flag is a harm.
    """
    every, every_count = _conjunctions(comparison, depth)
    every_rest = _without(comparison.bucket_counts.pooled(), every_count)
    is_large = every_count.people.total(metric.denominator) >= min_size
    leaves_others = every_rest.people.total(metric.denominator) > 0
    tested = np.flatnonzero(is_large & leaves_others)
    z = z_value(shared_confidence(confidence, len(tested)))

    def estimate(counts: Counts) -> Estimate:
        rate, size = metric.proportion(counts[tested])
        return Estimate(rate, *clopper_pearson(rate, size, z))

    own, rest = estimate(every_count), estimate(every_rest)
    correlation = metric.correlation(every_count, every_rest)[tested]
    gap = difference_of(own, rest, correlation)
    sign = worse_sign(comparison, metric.name) if worse is None else WORSE_SIGNS[worse]
    # Rounded, so that the page's arithmetic breaks a tie in the same way.
    order = np.argsort(-_least_harm(gap, sign).round(9), kind="stable")
    return Search(
        metric=metric,
        sign=sign,
        z=z,
        z_of_part=z_value(1 - 2 * (1 - comparison.state.confidence) / max(len(tested), 2)),
        conditions=[every[place] for place in tested[order]],
        counts=every_count[tested[order]],
        rest_counts=every_rest[tested[order]],
        own=own.take(order),
        rest=rest.take(order),
        correlation=correlation[order],
        gap=Interval(gap.low[order], gap.high[order]),
        places={who: place for place, who in enumerate(every)},
        every_count=every_count,
    )


def _conjunctions(comparison: Comparison, depth: int) -> tuple[list[Conditions], Counts]:
    """Every set of up to `depth` conditions that has anyone, and a table for each."""
    study = comparison.study
    every: list[Conditions] = []
    tables = []
    for columns in _column_sets(len(study.factors), depth):
        who, counts = crossed(comparison, columns)
        every += who
        tables.append(counts)
    # The pool of small strata is no subgroup: it means other people in each group.
    named = [
        place
        for place, who in enumerate(every)
        if all(study.factors[column].labels[code] != WITHHELD for column, code in who)
    ]
    return [every[place] for place in named], Counts.combine(tables, Totals.concatenate)[named]


def explanations(found: Search) -> dict[int, int | None]:
    """For each subgroup that is surely worse off: the broader one that explains it, if any.

    That is one which ranks higher, or from whose other people it does not stand out. The very
    worst off stay in sight as long as they stand out.
    """
    rank = {found.conditions[index]: int(index) for index in np.flatnonzero(found.sure_gaps > 0)}
    explained: dict[int, int | None] = {}
    for narrow in sorted(rank, key=len):  # The broadest first, so that theirs are known.
        causes = []
        for broad in parts_of(narrow)[:-1]:
            if broad not in rank:
                continue
            if rank[broad] < rank[narrow] or not found.stands_out(narrow, broad, found.z_of_part):
                its_own_cause = explained[rank[broad]]
                causes.append(rank[broad] if its_own_cause is None else its_own_cause)
        explained[rank[narrow]] = min(causes, default=None)

    worst = worst_off(found, list(rank.values()))
    if worst is not None:
        cause = explained[worst]
        who = found.conditions[worst]
        if cause is not None and found.stands_out(who, found.conditions[cause], found.z_of_part):
            explained[worst] = None
    return dict(sorted(explained.items()))


def worst_off(found: Search, among: list[int]) -> int | None:
    """The one with the worst rate."""
    return max(
        among, key=lambda at: round(found.sign * float(found.own.value[at]), 9), default=None
    )


def scan(
    comparison: Comparison, name: str | None, depth: int, min_size: int, worse: str | None = None
) -> pd.DataFrame:
    study, metric = comparison.study, searched_metric(comparison, name)
    study.need_known_groups("A search of subgroups")
    depth = whole_number("depth", depth, 1, MOST_DEPTH)
    min_size = whole_number("min_size", min_size, 1)
    if size_of_search(study, depth) > MOST_SUBGROUPS:
        raise InputError(
            f"At depth {depth} there can be more than {MOST_SUBGROUPS:,} subgroups, which is the "
            "limit. Lower depth=, use fewer columns, or merge levels with bins=."
        )
    found = search(
        comparison, metric, depth, min_size, comparison.state.confidence, checked_side(worse)
    )
    own, rest = metric.proportion(found.counts), metric.proportion(found.rest_counts)
    pairs = np.column_stack([own.rate, own.size, rest.rate, rest.size, found.correlation]).tolist()
    weighted = study.has_effective_sizes
    tests = floats(
        [proportions_p(p, n, ref_p, ref_n, weighted, r) for p, n, ref_p, ref_n, r in pairs]
    )
    where = [
        {study.factors[column].name: study.factors[column].levels[code] for column, code in each}
        for each in found.conditions
    ]
    columns = {
        "where": pd.Series(where, dtype=object),
        "n": count_column(found.sizes, study.weighted),
        "value": found.own.value,
        "rest": found.rest.value,
        "difference": found.own.value - found.rest.value,
        "low": found.gap.low,
        "high": found.gap.high,
        "p_value": np.minimum(tests * len(tests), 1),
        "excess": found.excess,
    }
    table = pd.DataFrame(columns)
    return blanked(study, f"The metric {metric.name!r}", table) if metric.why_unknowable else table


def _column_sets(columns: int, depth: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, depth + 1):
        yield from combinations(range(columns), size)


def _least_harm(gap: Interval, sign: int) -> Floats:
    return gap.low if sign > 0 else -gap.high


def _without(whole: Counts, part: Counts) -> Counts:
    def remainder(cells: list[Totals]) -> Totals:
        everyone, some = cells
        left = everyone - some
        # Where nobody is left, subtracting sums of weights leaves rounding, which must be zero.
        return left.only_where(left.people > 0)

    return Counts.combine([whole, part], remainder)
