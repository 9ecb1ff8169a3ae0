"""Read the main columns, and leave out the rows that cannot be counted."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.errors import InputError, concerning
from fairwidgets.ingest import factors, values, yes_no
from fairwidgets.ingest.columns import Column, Columns, unlabelled
from fairwidgets.ingest.exclusions import NEEDS_OUTCOME, NO_ROWS, Exclusions
from fairwidgets.ingest.files.value_labels import value_labels
from fairwidgets.ingest.memory import summary_table
from fairwidgets.ingest.memory.estimators import scores_from
from fairwidgets.ingest.memory.margins import other_labels, rows_of_totals
from fairwidgets.ingest.memory.scores import Scores, read_scores
from fairwidgets.ingest.parts import NOT_KNOWN
from fairwidgets.ingest.roles import Roles


class Given(NamedTuple):
    """The main columns as the user gave them, with every row."""

    models: "list[pd.Series[Any]]"
    outcome: "pd.Series[Any] | None"
    groups: "list[pd.Series[Any]]"
    covariates: "list[pd.Series[Any]]"
    # The column that count= gave.
    people: "pd.Series[Any] | None"

    @property
    def keys(self) -> summary_table.Keys:
        outcome = [] if self.outcome is None else [self.outcome]
        return summary_table.Keys(self.groups, [*self.groups, *self.covariates, *outcome])

    def blanked(self, rows: Bools) -> "Given":
        """Without the scores and outcomes of some rows, so that "All" is not taken for one."""
        return self._replace(
            models=[series.mask(rows) for series in self.models],
            outcome=None if self.outcome is None else self.outcome.mask(rows),
        )


@dataclass(frozen=True, eq=False)
class Counted:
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

    def take(self, rows: Ints | None) -> "Counted":
        if rows is None:
            return self
        return Counted(
            scores={model: column.take(rows) for model, column in self.scores.items()},
            outcome=self.outcome.take(rows),
            people=None if self.people is None else self.people.take(rows),
            weight=None if self.weight is None else self.weight.take(rows),
            positions=rows if self.positions is None else self.positions.take(rows),
        )

    def rows_of(self, series: "pd.Series[Any]") -> "pd.Series[Any]":
        """The same rows, of a column of the source."""
        return series if self.positions is None else series.take(self.positions)


class Read(NamedTuple):
    counted: Counted
    # The people left out, by reason.
    excluded: dict[str, int]
    # By model, unless the models are decisions.
    scores: dict[str, Scores]
    # For each row of a summary table, its people if its number selected is blank, and otherwise 0.
    undecided_people: Floats | None


def read_rows(columns: Columns, roles: Roles) -> tuple[Given, Read]:
    given = _read_columns(columns, roles)
    roles = _with_positive_by_label(roles, given)
    is_total = _rows_of_totals(given, columns, roles)
    if is_total is not None:
        given = given.blanked(is_total)
    return given, _read_given(given, is_total, columns, roles)


def _read_columns(columns: Columns, roles: Roles) -> Given:
    outcome_column, count_column = roles.single("outcome"), roles.single("count")
    given = Given(
        models=[_read_model(column, columns, roles) for column in roles.models],
        outcome=None if outcome_column is None else columns.read(outcome_column),
        groups=[columns.read(column) for column in roles.columns["group"]],
        covariates=[columns.read(column) for column in roles.columns["covariates"]],
        people=None if count_column is None else columns.read_numbers(count_column),
    )
    if not len(given.groups[0]):
        raise InputError(NO_ROWS, about="data")
    return given


def _read_model(column: Column, columns: Columns, roles: Roles) -> "pd.Series[Any]":
    if column.estimator is None:
        return columns.read(column)
    assert columns.frame is not None
    outcome_column = roles.single("outcome")
    outcome = None if outcome_column is None else columns.read(outcome_column)
    positive = _positive_by_label(roles.arguments.positive, outcome)
    with concerning("score"):
        return scores_from(column.estimator, column.name, columns.frame, outcome, positive)


def _positive_by_label(positive: Any, series: "pd.Series[Any] | None") -> Any:
    """A column from Stata or SPSS holds labels, and `positive=` may give their codes."""
    labels = {} if series is None else value_labels(series)
    if not labels:
        return positive
    if pd.api.types.is_list_like(positive):
        return [factors.as_label(value, labels) for value in positive]
    return factors.as_label(positive, labels)


def _with_positive_by_label(roles: Roles, given: Given) -> Roles:
    described = given.outcome
    if described is None and roles.columns["prediction"]:
        described = given.models[0]
    positive = _positive_by_label(roles.arguments.positive, described)
    return replace(roles, arguments=replace(roles.arguments, positive=positive))


def _rows_of_totals(given: Given, columns: Columns, roles: Roles) -> Bools | None:
    """The rows of a table of counts that add up others, or None if there are none."""
    if given.people is None:
        return None
    with concerning("count"):
        people = values.multipliers("count", given.people)
    used = [
        *given.keys.everything,
        *map(columns.read, roles.columns["period"]),
        *(series for series in given.models if series.dtype.kind == "O"),
    ]
    in_use = {column.key for each in roles.columns.values() for column in each}
    all_real = [
        column.name for column in roles.factors if roles.arguments.has_no_codes(column.name)
    ]
    with concerning("group"):
        is_total = rows_of_totals(people, used, other_labels(columns.frame, in_use), all_real)
    return is_total if is_total.any() else None


def _read_given(given: Given, is_total: Bools | None, columns: Columns, roles: Roles) -> Read:
    # The order of reading is the order of the reasons: models, count, weight. A row that
    # one model cannot score is left out for all, so that the models meet the same people.
    exclusions = Exclusions(is_total)
    with concerning("outcome"):
        outcome, outcomes = _read_outcome(given, roles)
    if given.outcome is not None and given.outcome.attrs.get(NEEDS_OUTCOME):
        exclusions.add("missing outcome", outcome == NOT_KNOWN)

    role = roles.models[0].role if roles.models else "amount"
    with concerning(role):
        selected = _read_numbers_selected(given, is_total, roles)
        by_model: dict[str, Scores] = {}
        if selected is not None:
            reason = "no number selected" if role == "selected" else "missing prediction"
            exclusions.add(reason, np.isnan(selected))
            scores = {str(given.models[0].name): selected}
        elif roles.decided:
            scores = _read_decisions(given, outcomes, roles, exclusions)
        else:
            by_model = _read_scores(given, exclusions)
            scores = {model: read.of_rows for model, read in by_model.items()}
    people = _read_multiplier("count", columns, roles, exclusions)
    weight = _read_multiplier("weight", columns, roles, exclusions)

    kept, excluded = exclusions.settle(people)
    counted = Counted(scores=scores, outcome=outcome, people=people, weight=weight).take(kept)
    undecided_people = None
    if selected is not None:
        counted = _one_row_per_decision(counted)
        if people is not None and weight is None:
            is_undecided = (
                np.isnan(selected) if is_total is None else np.isnan(selected) & ~is_total
            )
            undecided_people = np.where(is_undecided, np.nan_to_num(people), 0)
    return Read(counted, excluded, scores=by_model, undecided_people=undecided_people)


def _read_outcome(given: Given, roles: Roles) -> tuple[NDArray[Any], list[Any] | None]:
    """Each row's outcome as a code, and the distinct outcomes. With no column, none is positive."""
    if given.outcome is None:
        return np.zeros(len(given.groups[0]), dtype=bool), None
    codes, outcomes = yes_no.binary(given.outcome)
    meanings = yes_no.outcome_meanings(str(given.outcome.name), outcomes, roles.arguments.positive)
    is_positive = yes_no.apply_meanings(codes, meanings)
    if codes.min() == values.MISSING_CODE:
        return np.where(codes == values.MISSING_CODE, np.int8(NOT_KNOWN), is_positive), outcomes
    return is_positive, outcomes


def _read_numbers_selected(given: Given, is_total: Bools | None, roles: Roles) -> Floats | None:
    """How many of each row's people were selected, if the data is a summary table."""
    if len(given.models) != 1:
        return None
    [model], positive = given.models, roles.arguments.positive
    keys = given.keys if is_total is None else given.keys.only(~is_total)
    if not roles.decided:
        summary_table.warn_if_rates(model, given.people, keys)
        return None
    if given.people is None:
        summary_table.check_not_a_summary(model, keys, positive)
        return None
    if roles.single("selected") or summary_table.counts_the_selected(
        model, given.people, keys, positive
    ):
        return summary_table.numbers_selected(unlabelled(model), given.people)
    return None


def _read_decisions(
    given: Given, outcomes: list[Any] | None, roles: Roles, exclusions: Exclusions
) -> dict[str, NDArray[Any]]:
    scores = {}
    for series in given.models:
        model = str(series.name)
        yes_no.check_not_bands(series, roles.arguments.positive)
        codes, decisions = yes_no.binary(series)
        meanings = yes_no.decision_meanings(model, decisions, outcomes, roles.arguments.positive)
        scores[model] = floats(yes_no.apply_meanings(codes, meanings))
        exclusions.add("missing prediction", codes == values.MISSING_CODE)
    return scores


def _read_scores(given: Given, exclusions: Exclusions) -> dict[str, Scores]:
    by_model = {str(series.name): read_scores(series) for series in given.models}
    for scores in by_model.values():
        exclusions.add("missing score", np.isnan(scores.of_rows))
        exclusions.add("infinite score", np.isinf(scores.of_rows))
    return by_model


def _read_multiplier(
    role: str, columns: Columns, roles: Roles, exclusions: Exclusions
) -> Floats | None:
    """The counts or the weights, if the audit has them."""
    column = roles.single(role)
    if column is None:
        return None
    with concerning(role):
        multipliers = values.multipliers(role, columns.read_numbers(column))
    exclusions.add(f"missing {role}", np.isnan(multipliers))
    exclusions.add(f"zero {role}", multipliers == 0)
    return multipliers


def _one_row_per_decision(summary: Counted) -> Counted:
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
