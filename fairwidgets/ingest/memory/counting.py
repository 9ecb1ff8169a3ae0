"""Build a Study from rows that are in memory."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import concerning
from fairwidgets.ingest import factors, values
from fairwidgets.ingest.arguments import Arguments
from fairwidgets.ingest.buckets import Buckets, cross
from fairwidgets.ingest.columns import Column, Columns, unlabelled
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.amounts import count_amount
from fairwidgets.ingest.memory.clusters import with_clusters
from fairwidgets.ingest.memory.reading import Counted, read_rows
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.scores import Scores
from fairwidgets.ingest.memory.tallies import tallies_of, tally_of_people
from fairwidgets.ingest.memory.timeline import with_timeline
from fairwidgets.ingest.memory.undecided import undecided_rows
from fairwidgets.ingest.overlapping.levels import as_overlapping
from fairwidgets.ingest.parts import NOT_KNOWN
from fairwidgets.ingest.periods.cutting import as_periods, is_by_date
from fairwidgets.ingest.probabilities.reading import read_chances
from fairwidgets.ingest.roles import Roles


def count_in_memory(frame: Frame | None, roles: Roles) -> tuple[Study, Rows]:
    """The counts, and what is remembered of the rows. With no frame, columns come as values."""
    columns = Columns(frame)
    given, read = read_rows(columns, roles)
    counted = read.counted

    arguments = roles.arguments
    groups = [
        _read_group(series, column, counted, arguments)
        for series, column in zip(given.groups, roles.columns["group"], strict=True)
    ]
    covariates = [
        _read_factor(series, counted, arguments, is_group=False) for series in given.covariates
    ]
    buckets = cross([*groups, *covariates], len(groups), max(len(given.models), 1))

    per_row = _per_row(counted.people, counted.weight)
    cluster = roles.single("cluster")
    if cluster is not None:
        ids = counted.rows_of(columns.read(cluster))
        per_row = with_clusters(per_row, ids, _group_of_row(buckets, len(groups)))

    amounts = {
        column.name: count_amount(
            columns.read_numbers(column),
            positions=counted.positions,
            bucket=buckets.of_row,
            buckets=len(buckets.levels),
            per_row=per_row,
            is_frequency_table=counted.people is not None,
        )
        for column in roles.columns["amount"]
    }
    scores = counted.scores
    if roles.models:
        tallies = tallies_of(
            scores,
            bucket=buckets.of_row,
            outcome=counted.outcome,
            per_row=per_row,
            buckets=len(buckets.levels),
            inclusive=roles.arguments.inclusive,
        )
    else:
        name = next(iter(amounts))
        tallies = {name: tally_of_people(buckets.of_row, per_row, len(buckets.levels))}
        scores = {name: np.zeros(len(buckets.of_row), dtype=np.int8)}
    study = Study(
        groups=tuple(coded.factor for coded in groups),
        covariates=tuple(coded.factor for coded in covariates),
        buckets=buckets.levels,
        tallies=tallies,
        amounts={name: each.amount for name, each in amounts.items()},
        excluded=read.excluded,
        **_names_of_scores(read.scores),
        **roles.study_fields(),
    )
    if read.undecided_people is not None and read.undecided_people.any():
        undecided = undecided_rows(study, [*given.groups, *given.covariates], read.undecided_people)
        study = replace(study, undecided=undecided)
    rows = Rows(
        columns=columns,
        kept=counted.positions,
        bucket=buckets.of_row,
        outcome=counted.outcome,
        scores=scores,
        amounts={name: each.of_rows for name, each in amounts.items()},
        per_row=per_row,
        raw={str(series.name): series for series in (*given.groups, *given.covariates)},
        chances=read_chances(roles.estimated, columns, counted.positions),
    )
    return with_timeline(study, rows, roles), rows


def _names_of_scores(by_model: dict[str, Scores]) -> dict[str, Any]:
    return {
        "band_names": [[model, each.bands] for model, each in by_model.items() if each.bands],
        "value_labels": [
            [model, [[float(code), label] for code, label in each.labels.items()]]
            for model, each in by_model.items()
            if each.labels
        ],
    }


def _read_group(
    series: "pd.Series[Any]", column: Column, counted: Counted, arguments: Arguments
) -> factors.Coded:
    if not column.answers:
        return _read_factor(series, counted, arguments, is_group=True)
    with concerning("group"):
        return as_overlapping(counted.rows_of(series), column.ticks)


def _read_factor(
    series: "pd.Series[Any]", counted: Counted, arguments: Arguments, is_group: bool
) -> factors.Coded:
    bins = arguments.bins
    series = counted.rows_of(series)
    with concerning("group" if is_group else "covariates"):
        if series.name not in bins:
            return factors.as_factor(series, is_group)
        name, series = str(series.name), unlabelled(series)
        if is_by_date(series, bins[name]):
            return as_periods(series, bins[name]).as_strata()
        if not arguments.has_no_codes(name):
            factors.warn_of_binned_codes(name, values.numbers("binned column", series))
        is_known = counted.outcome != NOT_KNOWN
        return factors.as_bins(series, bins[name], counted.people, is_group, is_known)


def _group_of_row(buckets: Buckets, group_columns: int) -> NDArray[Any]:
    """A number for each row's combination of the group columns, whatever its covariates."""
    _, group_of_bucket = np.unique(buckets.levels[:, :group_columns], axis=0, return_inverse=True)
    group: NDArray[Any] = group_of_bucket.ravel().astype(buckets.of_row.dtype)[buckets.of_row]
    return group


def _per_row(people: Floats | None, weight: Floats | None) -> Totals | None:
    """What each row adds to each sum, or None where each is one person with a weight of 1."""
    if weight is None:
        return None if people is None else Totals(people=people)
    if people is None:
        people = np.ones(len(weight))
    return Totals(people=people, weight=weight * people, squared_weight=weight * weight * people)
