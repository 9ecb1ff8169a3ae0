"""Each group's confusion table in each period, and its gap to the reference in any of them."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fairwidgets.core.arrays import Bools, Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.factor import MISSING, WITHHELD, Factor
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.timeline import NO_PERIOD, POOLED, Timeline
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import Metric


class ByPeriod(NamedTuple):
    # For each group that is compared, and then for each period.
    counts: Counts
    # For each group: its people who have no period, and those whom `min_group_size` pooled.
    undated: Floats
    pooled: Floats


# A timeline's latest counts, and what they rest on. Findings and views ask for the same ones.
_LATEST: WeakKeyDictionary[Timeline, tuple[object, ByPeriod]] = WeakKeyDictionary()


def timeline_of(study: Study) -> Timeline:
    if study.timeline is None:
        raise InputError("A trend needs dates. Build the audit with period=.")
    return study.timeline


def by_period(comparison: Comparison) -> ByPeriod:
    timeline = timeline_of(comparison.study)
    rests_on = (comparison.state.model, comparison.buckets, comparison.cutoffs.tolist())
    known = _LATEST.get(timeline)
    if known is None or known[0] != rests_on:
        known = _LATEST[timeline] = (rests_on, _count(comparison, timeline))
    return known[1]


def _count(comparison: Comparison, timeline: Timeline) -> ByPeriod:
    tally = timeline.count_at(comparison.state.model, comparison.cutoffs.tolist())
    groups = len(comparison.groups)
    groups_of_bucket: dict[int, list[int]] = {}
    for group, buckets in enumerate(comparison.buckets):
        for bucket in buckets:
            groups_of_bucket.setdefault(bucket, []).append(group)
    # Slices of nobody who is compared go to one more group, which is then dropped.
    pairs = [
        (at, group)
        for at, bucket in enumerate(timeline.bucket_of_slice.tolist())
        for group in groups_of_bucket.get(bucket, [groups])
    ]
    slices, group_of_slice = np.array(pairs).T
    cutoffs = np.append(comparison.cutoffs, np.inf)[group_of_slice]
    by_slice = comparison.count_each([tally.buckets[at] for at in slices], cutoffs)

    # The codes that stand for no period are negative, so they get the last two places of each row.
    periods = len(timeline.periods.levels)
    width = periods + len([NO_PERIOD, POOLED])
    place = group_of_slice * width + timeline.period_of_slice[slices] % width
    table = by_slice.map(
        lambda cell: cell.pooled_by(place, (groups + 1) * width).map(
            lambda sums: sums.reshape(groups + 1, width, *sums.shape[1:])[:groups]
        )
    )
    people = table.people.total()
    return ByPeriod(table[:, :periods], undated=people[:, NO_PERIOD], pooled=people[:, POOLED])


def must_wait(study: Study, metric: Metric) -> Bools:
    """For each period, whether it is too early to give this metric."""
    return timeline_of(study).awaits_outcomes & metric.needs_outcome


def is_period(study: Study, column: object) -> bool:
    """Whether `by=` means the periods. A covariate of the same name comes first."""
    if study.timeline is None or column is None:
        return False
    is_factor = str(column) in (factor.name for factor in study.factors)
    return str(column) == study.timeline.periods.name and not is_factor


def with_period_as_covariate(study: Study) -> Study:
    """For the results that take `by=`. It has no amounts."""
    timeline = timeline_of(study)
    levels = (*timeline.periods.levels, WITHHELD, MISSING)  # As `POOLED` and `NO_PERIOD` index.
    used, codes = np.unique(timeline.period_of_slice % len(levels), return_inverse=True)
    strata = Factor(timeline.periods.name, tuple(levels[code] for code in used))
    return replace(
        study,
        covariates=(*study.covariates, strata),
        buckets=np.column_stack([study.buckets[timeline.bucket_of_slice], codes]),
        tallies={
            model: replace(tally, scale=study.tallies[model].scale)
            for model, tally in timeline.tallies.items()
        },
        amounts={},
        timeline=replace(timeline, bucket_of_slice=np.arange(len(codes))),
    )
