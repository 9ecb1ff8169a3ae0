"""A set of people, described by their level in some columns: "women, with no priors"."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.grouping import Memberships, memberships
from fairwidgets.core.counts.study import Study


class Condition(NamedTuple):
    # A position in `Study.factors`: the group columns, and then the covariates.
    column: int
    # A position among that column's levels.
    code: int


# All of these hold. They are in order of column, so that equal sets are equal tuples.
Conditions = tuple[Condition, ...]


def parts_of(conditions: Conditions) -> list[Conditions]:
    """Every set that holds these people, by dropping conditions. The last is the set itself."""
    sizes = range(1, len(conditions) + 1)
    return [part for size in sizes for part in combinations(conditions, size)]


def group_conditions(comparison: Comparison) -> list[Conditions]:
    """Each group that is compared, as conditions."""
    columns = [comparison.study.groups.index(factor) for factor in comparison.grouping.factors]
    return [tuple(sorted(map(Condition, columns, codes))) for codes in comparison.groups]


def is_unknown(study: Study, who: Conditions) -> bool:
    """Whether their level in a group column means "not known"."""
    return any(
        column < len(study.groups) and code in study.unknown_codes[column] for column, code in who
    )


def crossed(comparison: Comparison, columns: tuple[int, ...]) -> tuple[list[Conditions], Counts]:
    """Every combination of these columns' levels that has anyone, and a table for each."""
    by_bucket, found = comparison.bucket_counts, _in_view(comparison, columns)
    is_filled = by_bucket.people.total()[found.bucket] > 0
    filled, codes = found.bucket[is_filled], found.codes[is_filled]
    widths = [len(comparison.study.factors[column].levels) for column in columns]
    # One number for each combination, so that sorting brings its buckets together.
    combination = np.ravel_multi_index(tuple(codes.T), widths)
    order = np.argsort(combination, kind="stable")
    starts = np.flatnonzero(np.diff(combination[order], prepend=-1))
    who = [tuple(map(Condition, columns, row)) for row in codes[order[starts]].tolist()]
    return who, by_bucket[filled[order]].map(lambda cell: cell.pooled_from(starts))


def _in_view(comparison: Comparison, columns: tuple[int, ...]) -> Memberships:
    """Someone who is in a compared group must not bring in another of theirs that is not."""
    study = comparison.study
    found = memberships([study.factors[at] for at in columns], study.buckets[:, list(columns)])
    if not comparison.grouping.overlaps or comparison.state.groups is None:
        return found
    is_in_view = np.zeros(len(found.bucket), dtype=bool)
    for group, buckets in zip(group_conditions(comparison), comparison.buckets, strict=True):
        fits = np.isin(found.bucket, buckets)
        for column, code in group:
            if column in columns:
                fits &= found.codes[:, columns.index(column)] == code
        is_in_view |= fits
    return Memberships(found.bucket[is_in_view], found.codes[is_in_view])
