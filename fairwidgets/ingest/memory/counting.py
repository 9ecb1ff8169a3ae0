"""Count rows that fit in memory. Scores are sorted within each bucket, so any cutoff is exact."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import scale_of_parts
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.parallel import for_each
from fairwidgets.ingest import factors, limits, values, yes_no
from fairwidgets.ingest.bands import as_bands
from fairwidgets.ingest.clusters import with_clusters
from fairwidgets.ingest.columns import Column, Columns
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.summary_table import numbers_selected
from fairwidgets.ingest.roles import Roles

NO_ROWS = "The data has no rows. Check the file, or the filter that made it."


def count_in_memory(frame: Frame | None, roles: Roles) -> tuple[Study, Rows]:
    columns, arguments = Columns(frame), roles.arguments
    models = [columns.read(column) for column in roles.models]
    outcome = next(map(columns.read, roles.columns["outcome"]), None)
    groups = [columns.read(column) for column in roles.columns["group"]]
    covariates = [columns.read(column) for column in roles.columns["covariates"]]
    if not len(groups[0]):
        raise InputError(NO_ROWS)

    faults: dict[str, Bools] = {}
    positive, outcomes = _read_outcome(outcome, arguments.positive, len(groups[0]), faults)
    selected = _read_selected(columns, roles, models, [*groups, *covariates, outcome])
    bands = {str(model.name): as_bands(model) for model in models if not roles.decided}
    scores = {
        str(model.name): _read_model(model, bands.get(str(model.name)), roles, outcomes, faults)
        for model in (models if selected is None else ())
    }
    if selected is not None:
        faults["missing prediction"] = np.isnan(selected)
    people, weight = (
        _read_amount(columns, roles.single(role), faults) for role in ("count", "weight")
    )
    kept, excluded = _exclude(faults, people)

    def counted(column: Any) -> Any:
        return column if kept is None or column is None else column.take(kept)

    if selected is None or people is None:
        people = counted(people)
        scores = {name: counted(column) for name, column in scores.items()}
    else:  # Each row stands for two: those selected, and the rest.
        sides = np.column_stack([counted(selected), counted(people - selected)])
        rows, is_spared = np.nonzero(sides)
        kept, people = counted(np.arange(len(people)))[rows], sides[rows, is_spared]
        scores = {str(models[0].name): floats(1 - is_spared)}
    positive, weight = counted(positive), counted(weight)
    coded = _read_factors(
        [*map(counted, groups)], [*map(counted, covariates)], arguments.bins, people
    )
    bucket, table = cross(coded, len(groups), len(scores))
    per_row = _per_row(people, weight)
    if (cluster := roles.single("cluster")) is not None:
        group = np.unique(table[:, : len(groups)], axis=0, return_inverse=True)[1].ravel()[bucket]
        per_row = with_clusters(per_row, counted(columns.read(cluster)), group)
    study = Study(
        groups=tuple(factor for factor, _ in coded[: len(groups)]),
        covariates=tuple(factor for factor, _ in coded[len(groups) :]),
        buckets=table,
        tallies=tallies_of(scores, bucket, positive, len(table), per_row, arguments.inclusive),
        excluded=excluded,
        band_names=[[name, found[1]] for name, found in bands.items() if found],
        **roles.study_fields(),
    )
    raw = {str(series.name): series for series in (*groups, *covariates)}
    return study, Rows(columns, kept, bucket, positive, scores, per_row, raw)


def _read_outcome(
    series: "pd.Series[Any] | None", positive: Any, length: int, faults: dict[str, Bools]
) -> tuple[Bools, list[Any] | None]:
    if series is None:
        return np.zeros(length, dtype=bool), None
    codes, found = yes_no.binary(series)
    faults["missing outcome"] = codes < 0
    meanings = yes_no.outcome_meanings(str(series.name), found, positive)
    return yes_no.apply_meanings(codes, meanings), found


def _read_selected(
    columns: Columns,
    roles: Roles,
    models: "list[pd.Series[Any]]",
    keys: "list[pd.Series[Any] | None]",
) -> Floats | None:
    if not roles.decided or len(models) > 1 or (count := roles.single("count")) is None:
        return None
    positive = roles.arguments.positive
    people = values.amounts("count", columns.read(count))
    return numbers_selected(models[0], people, [key for key in keys if key is not None], positive)


def _read_model(
    series: "pd.Series[Any]",
    bands: tuple[Floats, list[str]] | None,
    roles: Roles,
    outcomes: list[Any] | None,
    faults: dict[str, Bools],
) -> NDArray[Any]:
    if roles.decided:
        codes, found = yes_no.binary(series)
        meanings = yes_no.decision_meanings(
            str(series.name), found, outcomes, roles.arguments.positive
        )
        scores: NDArray[Any] = floats(yes_no.apply_meanings(codes, meanings))
        flawed = {"missing prediction": codes < 0}
    else:
        scores = bands[0] if bands else values.numbers("score", series)
        flawed = {"missing score": np.isnan(scores), "infinite score": np.isinf(scores)}
    # A row that one model cannot score leaves them all, so that models meet the same people.
    for reason, rows in flawed.items():
        faults[reason] = faults[reason] | rows if reason in faults else rows
    return scores


def _read_amount(
    columns: Columns, column: Column | None, faults: dict[str, Bools]
) -> Floats | None:
    if column is None:
        return None
    role, amounts = column.role, values.amounts(column.role, columns.read(column))
    faults[f"missing {role}"], faults[f"zero {role}"] = np.isnan(amounts), amounts == 0
    return amounts


def _exclude(faults: dict[str, Bools], people: Floats | None) -> tuple[Ints | None, dict[str, int]]:
    """The rows to keep, and how many people go for each reason. Each goes under its first."""
    gone: Bools | None = None
    excluded = {}
    for reason, rows in faults.items():
        if rows.any():
            fresh = rows if gone is None else rows & ~gone
            lost = fresh.sum() if people is None else np.nan_to_num(people[fresh], nan=1).sum()
            excluded[reason], gone = int(lost), rows if gone is None else gone | rows
    if gone is not None and gone.all():
        raise nothing_left(excluded)
    kept = None if gone is None else np.flatnonzero(~gone)
    return kept, {reason: lost for reason, lost in excluded.items() if lost}


def nothing_left(excluded: dict[str, int]) -> InputError:
    return InputError(f"No rows are left to audit: {excluded}. Check those columns.")


def _read_factors(
    groups: "list[pd.Series[Any]]",
    covariates: "list[pd.Series[Any]]",
    bins: Mapping[str, Any],
    people: Floats | None,
) -> list[factors.Coded]:
    return [
        factors.as_bins(series, bins[str(series.name)], people, is_group)
        if series.name in bins
        else factors.as_factor(series, is_group)
        for is_group, columns in ((True, groups), (False, covariates))
        for series in columns
    ]


def cross(coded: Sequence[factors.Coded], groups: int, models: int) -> tuple[NDArray[Any], Ints]:
    """Each row's bucket, and each bucket's level codes. Only combinations that occur get one."""
    bucket = coded[0][1]
    table = np.arange(len(coded[0][0].levels))[:, None]
    for position, (factor, codes) in enumerate(coded[1:], start=1):
        width = len(factor.levels)
        pairs = bucket.astype(np.int32) * width + codes
        occurs = np.zeros(len(table) * width, dtype=bool)
        occurs[pairs] = True
        present = np.flatnonzero(occurs)
        if position < groups:
            limits.check_groups(len(present))
        limits.check_buckets(len(present), models)
        bucket = (occurs.cumsum(dtype=np.int32) - 1).astype(np.uint16)[pairs]
        table = np.column_stack([table[present // width], present % width])
    return bucket, table


def _per_row(people: Floats | None, weight: Floats | None) -> Totals | None:
    """None where each row is one person with a weight of 1."""
    if weight is None:
        return None if people is None else Totals(people=people)
    each = np.ones(len(weight)) if people is None else people
    return Totals(people=each, weight=weight * each, squared_weight=weight * weight * each)


def tallies_of(
    scores: dict[str, NDArray[Any]],
    bucket: NDArray[Any],
    positive: Bools,
    buckets: int,
    per_row: Totals | None,
    inclusive: bool,
) -> dict[str, Tally]:
    # Each bucket has two parts: its negatives, and its positives.
    part_of_row = (bucket.astype(np.min_scalar_type(2 * buckets)) << 1) | positive
    order = np.argsort(part_of_row, kind="stable")  # A radix sort, for keys this small.
    starts = np.arange(1, 2 * buckets, dtype=part_of_row.dtype)
    members = np.split(order, part_of_row.searchsorted(starts, sorter=order))
    tallies = {}
    for name, column in scores.items():
        parts = for_each(partial(_sorted_part, column, per_row), members, list(map(len, members)))
        splits = tuple(map(Split, parts[::2], parts[1::2]))
        tallies[name] = Tally(scale_of_parts(parts, column.dtype.name, inclusive), splits)
    return tallies


def _sorted_part(column: NDArray[Any], per_row: Totals | None, rows: Ints) -> Distribution:
    run = floats(column.take(rows))
    if per_row is None:
        run.sort()
        return Distribution(run)
    rank = run.argsort()
    return Distribution(run[rank], per_row[rows[rank]])
