"""Count rows that are in memory again, by bucket and period."""

from dataclasses import replace

import numpy as np

from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.timeline import NO_PERIOD, Timeline
from fairwidgets.core.errors import concerning
from fairwidgets.ingest import limits
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.tallies import tallies_of
from fairwidgets.ingest.periods.cutting import as_periods
from fairwidgets.ingest.roles import Roles


def with_timeline(study: Study, rows: Rows, roles: Roles) -> Study:
    column = roles.single("period")
    if column is None:
        return study
    series = rows.columns.read(column)
    if rows.kept is not None:
        series = series.take(rows.kept)
    with concerning("period"):
        periods = as_periods(series, roles.arguments.bins.get(column.name))

        # Number every possible pair of a bucket and a period. Those that occur are the slices.
        width = len(periods.factor.levels) - NO_PERIOD
        pair = rows.bucket.astype(np.intp) * width + (periods.codes - NO_PERIOD)
        occurs = np.bincount(pair) > 0
        slices = np.flatnonzero(occurs)
        limits.check_buckets(len(slices), len(study.tallies))
    slice_of_pair = (occurs.cumsum() - 1).astype(np.uint16)
    tallies = tallies_of(
        rows.scores,
        bucket=slice_of_pair[pair],
        outcome=rows.outcome,
        per_row=rows.per_row,
        buckets=len(slices),
        inclusive=study.inclusive,
    )
    timeline = Timeline(
        periods=periods.factor,
        calendar=periods.calendar,
        bucket_of_slice=slices // width,
        period_of_slice=slices % width + NO_PERIOD,
        tallies=tallies,
    )
    return replace(study, timeline=timeline)
