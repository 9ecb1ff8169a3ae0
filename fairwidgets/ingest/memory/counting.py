"""Read the columns, leave out the rows that cannot be counted, and build a Study from the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.ingest import factors, values, yes_no
from fairwidgets.ingest.bands import as_bands
from fairwidgets.ingest.buckets import Buckets, cross
from fairwidgets.ingest.columns import Columns
from fairwidgets.ingest.exclusions import NEEDS_OUTCOME, NO_ROWS, Exclusions
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.amounts import count_amount
from fairwidgets.ingest.memory.clusters import with_clusters
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.summary_table import numbers_selected
from fairwidgets.ingest.memory.tallies import tallies_of, tally_of_people
from fairwidgets.ingest.parts import NOT_KNOWN
from fairwidgets.ingest.roles import Roles


class _Given(NamedTuple):
    """The main columns as the user gave them, with every row."""

    models: "list[pd.Series[Any]]"
    outcome: "pd.Series[Any] | None"
    groups: "list[pd.Series[Any]]"
    covariates: "list[pd.Series[Any]]"


@dataclass(frozen=True, eq=False)
class _Counted:
    """The rows to be counted, as arrays with an entry for each."""

    # By model. A decision is a score of 1 if it flags, and 0 if not.
    scores: dict[str, NDArray[Any]]
    # Each row's outcome, as `ingest.parts` codes it.
    outcome: NDArray[Any]
    # The columns that count= and weight= gave.
    people: Floats | None
    weight: Floats | None
    # The rows' positions in the source; None when they are all its rows, in order.
    positions: Ints | None = None

    def take(self, rows: Ints | None) -> "_Counted":
        if rows is None:
            return self
        return _Counted(
            scores={model: column.take(rows) for model, column in self.scores.items()},
            outcome=self.outcome.take(rows),
            people=None if self.people is None else self.people.take(rows),
            weight=None if self.weight is None else self.weight.take(rows),
            positions=rows if self.positions is None else self.positions.take(rows),
        )

    def rows_of(self, series: "pd.Series[Any]") -> "pd.Series[Any]":
        """The same rows, of a column of the source."""
        return series if self.positions is None else series.take(self.positions)


def count_in_memory(frame: Frame | None, roles: Roles) -> tuple[Study, Rows]:
    """The counts, and what is remembered of the rows. With no frame, columns come as values."""
    columns = Columns(frame)
    given = _read_columns(columns, roles)
    counted, excluded, band_names = _read_rows(given, columns, roles)

    bins = roles.arguments.bins
    groups = [_read_factor(series, counted, bins, is_group=True) for series in given.groups]
    covariates = [
        _read_factor(series, counted, bins, is_group=False) for series in given.covariates
    ]
    buckets = cross([*groups, *covariates], len(groups), max(len(given.models), 1))

    per_row = _per_row(counted.people, counted.weight)
    cluster = roles.single("cluster")
    if cluster is not None:
        ids = counted.rows_of(columns.read(cluster))
        per_row = with_clusters(per_row, ids, _group_of_row(buckets, len(groups)))

    amounts = {
        column.name: count_amount(
            columns.read(column),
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
        amounts={name: counted.amount for name, counted in amounts.items()},
        excluded=excluded,
        band_names=[[model, names] for model, names in band_names.items()],
        **roles.study_fields(),
    )
    rows = Rows(
        columns=columns,
        kept=counted.positions,
        bucket=buckets.of_row,
        outcome=counted.outcome,
        scores=scores,
        amounts={name: counted.of_rows for name, counted in amounts.items()},
        per_row=per_row,
        raw={str(series.name): series for series in (*given.groups, *given.covariates)},
    )
    return study, rows


def _read_columns(columns: Columns, roles: Roles) -> _Given:
    outcome = roles.single("outcome")
    given = _Given(
        models=[columns.read(column) for column in roles.models],
        outcome=None if outcome is None else columns.read(outcome),
        groups=[columns.read(column) for column in roles.columns["group"]],
        covariates=[columns.read(column) for column in roles.columns["covariates"]],
    )
    if not len(given.groups[0]):
        raise InputError(NO_ROWS)
    return given


def _read_rows(
    given: _Given, columns: Columns, roles: Roles
) -> tuple[_Counted, dict[str, int], dict[str, list[str]]]:
    """The rows to count, the people left out by reason, and the names of any model's bands."""
    # The order of reading is the order of the reasons: models, count, weight. A row that
    # one model cannot score is left out for all, so that the models meet the same people.
    exclusions = Exclusions()
    outcome, outcomes = _read_outcome(given, roles)
    if given.outcome is not None and given.outcome.attrs.get(NEEDS_OUTCOME):
        exclusions.add("missing outcome", outcome == NOT_KNOWN)
    selected = _read_numbers_selected(given, columns, roles)
    band_names: dict[str, list[str]] = {}
    if selected is not None:
        exclusions.add("missing prediction", np.isnan(selected))
        scores = {str(given.models[0].name): selected}
    elif roles.decided:
        scores = _read_decisions(given, outcomes, roles, exclusions)
    else:
        scores, band_names = _read_scores(given, exclusions)
    people = _read_amount("count", columns, roles, exclusions)
    weight = _read_amount("weight", columns, roles, exclusions)

    kept, excluded = exclusions.settle(people)
    counted = _Counted(scores=scores, outcome=outcome, people=people, weight=weight).take(kept)
    if selected is not None:
        counted = _one_row_per_decision(counted)
    return counted, excluded, band_names


def _read_outcome(given: _Given, roles: Roles) -> tuple[NDArray[Any], list[Any] | None]:
    """Each row's outcome as a code, and the distinct outcomes. With no column, none is positive."""
    if given.outcome is None:
        return np.zeros(len(given.groups[0]), dtype=bool), None
    codes, outcomes = yes_no.binary(given.outcome)
    meanings = yes_no.outcome_meanings(str(given.outcome.name), outcomes, roles.arguments.positive)
    is_positive = yes_no.apply_meanings(codes, meanings)
    if codes.min() == values.MISSING_CODE:
        return np.where(codes == values.MISSING_CODE, np.int8(NOT_KNOWN), is_positive), outcomes
    return is_positive, outcomes


def _read_numbers_selected(given: _Given, columns: Columns, roles: Roles) -> Floats | None:
    """How many of each row's people were selected, if the data is a summary table."""
    count = roles.single("count")
    if not roles.decided or len(given.models) != 1 or count is None:
        return None
    people = values.amounts("count", columns.read(count))
    keys = [*given.groups, *given.covariates]
    if given.outcome is not None:
        keys.append(given.outcome)
    return numbers_selected(given.models[0], people, keys, roles.arguments.positive)


def _read_decisions(
    given: _Given, outcomes: list[Any] | None, roles: Roles, exclusions: Exclusions
) -> dict[str, NDArray[Any]]:
    scores = {}
    for series in given.models:
        model = str(series.name)
        codes, decisions = yes_no.binary(series)
        meanings = yes_no.decision_meanings(model, decisions, outcomes, roles.arguments.positive)
        scores[model] = floats(yes_no.apply_meanings(codes, meanings))
        exclusions.add("missing prediction", codes == values.MISSING_CODE)
    return scores


def _read_scores(
    given: _Given, exclusions: Exclusions
) -> tuple[dict[str, NDArray[Any]], dict[str, list[str]]]:
    """Each model's scores, and the names of the bands for each model that has them."""
    all_bands = [as_bands(series) for series in given.models]
    scores: dict[str, NDArray[Any]] = {}
    band_names = {}
    for series, bands in zip(given.models, all_bands, strict=True):
        model = str(series.name)
        if bands is None:
            scores[model] = values.numbers("score", series)
        else:
            scores[model] = bands.scores
            band_names[model] = bands.names
        exclusions.add("missing score", np.isnan(scores[model]))
        exclusions.add("infinite score", np.isinf(scores[model]))
    return scores, band_names


def _read_amount(
    role: str, columns: Columns, roles: Roles, exclusions: Exclusions
) -> Floats | None:
    column = roles.single(role)
    if column is None:
        return None
    amounts = values.amounts(role, columns.read(column))
    exclusions.add(f"missing {role}", np.isnan(amounts))
    exclusions.add(f"zero {role}", amounts == 0)
    return amounts


def _one_row_per_decision(summary: _Counted) -> _Counted:
    """Make two rows of each in a summary table: the people selected, and the rest.

    In `summary`, the one model's "scores" are still the numbers selected.
    """
    assert summary.people is not None
    [(model, selected)] = summary.scores.items()
    people_by_side = np.column_stack([selected, summary.people - selected])
    rows, side = np.nonzero(people_by_side)  # A side with nobody on it gets no row.
    is_selected = side == 0
    return replace(
        summary.take(rows), scores={model: floats(is_selected)}, people=people_by_side[rows, side]
    )


def _read_factor(
    series: "pd.Series[Any]", counted: _Counted, bins: Mapping[str, Any], is_group: bool
) -> factors.Coded:
    series = counted.rows_of(series)
    if series.name not in bins:
        return factors.as_factor(series, is_group)
    is_known = counted.outcome != NOT_KNOWN
    return factors.as_bins(series, bins[str(series.name)], counted.people, is_group, is_known)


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
