"""The user's lazy frame, cut down to the columns that have a role, with its exclusions marked."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import narwhals as nw
import numpy as np

from fairwidgets.core.errors import InputError, unknown
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.columns import Column
from fairwidgets.ingest.engines.adapters import Engine
from fairwidgets.ingest.engines.expressions import LARGEST_WITH_FRACTION, all_of, any_of, is_missing
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.missing import numbers_among
from fairwidgets.ingest.roles import Roles

# The `exclusion` of a row that has no reason to be left out. The reasons are numbered from 1.
NO_EXCLUSION = 0
_NO_DECISION = "no_decision"


class PreparedTable:
    """What every query starts from. Making one reads the columns' types, and no rows.

    Columns are named by role: `outcome`, `count`, `weight`, `score0`, `group0`, `covariates0` and
    so on. So the user's own names, which could hold anything, never reach a query.

    One more column, `exclusion`, has the code of the first reason to leave the row out.
    """

    def __init__(self, engine: Engine, roles: Roles) -> None:
        self.engine = engine
        self.roles = roles
        self.decided = roles.decided
        columns = _by_our_names(roles)
        # The name that results and messages use, for each of ours.
        self.names = {ours: column.name for ours, column in columns.items()}
        self.models = [ours for ours, column in columns.items() if column in roles.models]
        self.factors = [ours for ours, column in columns.items() if column in roles.factors]
        self.groups = self.factors[: len(roles.columns["group"])]
        # What `bins=` gave, for each factor that it names.
        self.bins = {
            ours: roles.arguments.bins[self.names[ours]]
            for ours in self.factors
            if self.names[ours] in roles.arguments.bins
        }
        self.amounts = [ours for ours, column in columns.items() if column.role == "amount"]
        self._multipliers = [role for role in ("count", "weight") if role in columns]

        query = _select(engine, columns)
        self.schema = query.schema
        query = self._cleaned(query, columns)
        if not self.models:  # People are then counted as under a decision that flags nobody.
            self.models = [_NO_DECISION]
            self.names[_NO_DECISION] = self.names[self.amounts[0]]
            self.schema[_NO_DECISION] = nw.Int8()
            query = query.with_columns(nw.lit(0, nw.Int8).alias(_NO_DECISION))
        tests = self._exclusion_tests()
        # The reason for each code in the column `exclusion`.
        self.reasons = dict(enumerate(tests, start=NO_EXCLUSION + 1))
        self.query = query.with_columns(exclusion=self._exclusion_code(list(tests.values())))

    def precision(self, column: str) -> str:
        """The NumPy type that a cutoff or a bin's edge is rounded to, to be compared with it."""
        is_decision = self.decided and column in self.models
        return "float32" if self.schema[column] == nw.Float32 and not is_decision else "float64"

    def _cleaned(self, query: Query, columns: dict[str, Column]) -> Query:
        """With every number as a float, and the values in `missing=` as nulls."""
        scores = [] if self.decided else self.models
        numeric = [*scores, *self.amounts, *self._multipliers, *self.bins]
        self._check_types(numeric)
        if numeric:
            query = query.with_columns(nw.col(*numeric).cast(nw.Float64))
        for ours, column in columns.items():
            if column.missing:
                query = query.with_columns(self._without(ours, column.missing, ours in numeric))
        return query

    def _check_types(self, numeric: list[str]) -> None:
        for column, dtype in self.schema.items():
            name = self.names[column]
            if dtype.is_nested():
                raise InputError(f"Column {name!r} must hold single values, not lists.")
            if column in numeric and not (dtype.is_numeric() or dtype == nw.Boolean):
                fix = "Cast it in the frame."
                if column in self.models:
                    fix += " For decisions already made, use prediction=."
                raise InputError(f"Column {name!r} must hold numbers, not {dtype}. {fix}")

    def _without(self, column: str, missing: Sequence[Any], is_numeric: bool) -> nw.Expr:
        """The column, with null in place of these values."""
        value = nw.col(column)
        if is_numeric or self.schema[column].is_numeric():
            codes = np.array(numbers_among(missing), dtype=self.precision(column)).tolist()
            tests = [value.cast(nw.Float64) == code for code in codes]
        else:
            text = value.cast(nw.String).str.strip_chars().str.to_lowercase()
            tests = [text == str(code).strip().lower() for code in missing]
        if not tests:
            return value
        return nw.when(~any_of(tests)).then(value).alias(column)

    def _exclusion_tests(self) -> dict[str, nw.Expr]:
        """A test for each reason to leave a row out, in the order that memory applies them."""
        # An invalid count or weight is refused, and not left out. It comes first so that no other
        # reason can hide it.
        tests = {f"invalid {role}": _is_invalid(role) for role in self._multipliers}
        if self.decided:
            tests["missing prediction"] = any_of(
                [is_missing(model, self.schema[model].is_float()) for model in self.models]
            )
        else:
            tests["missing score"] = any_of([is_missing(model) for model in self.models])
            tests["infinite score"] = any_of(
                [nw.col(model).abs() == math.inf for model in self.models]
            )
        for role in self._multipliers:
            tests[f"missing {role}"] = is_missing(role)
            tests[f"zero {role}"] = nw.col(role) == 0
        return tests

    def _exclusion_code(self, tests: list[nw.Expr]) -> nw.Expr:
        """The code of the first test that holds."""
        none = nw.lit(NO_EXCLUSION, nw.Int8)
        first = none
        # Built from the last test outwards, so that the first is tried first.
        for code, test in reversed(list(zip(self.reasons, tests, strict=True))):
            first = nw.when(test).then(nw.lit(code, nw.Int8)).otherwise(first)
        if self._multipliers or self.decided:
            return first
        # Only the scores can be at fault here, so one quick test clears nearly every row.
        has_scores = all_of([nw.col(model).is_finite() for model in self.models])
        return nw.when(has_scores).then(none).otherwise(first)


def _by_our_names(roles: Roles) -> dict[str, Column]:
    named = {}
    for role, columns in roles.columns.items():
        for position, column in enumerate(columns):
            named[f"{role}{position}" if ROLES[role].several else role] = column
    return named


def _select(engine: Engine, columns: dict[str, Column]) -> Query:
    """Open the source, and take these columns under our names."""
    with engine.reporting_failures():
        native = engine.open()
        available = engine.names_in(native)
    positions = {ours: _position(column, available) for ours, column in columns.items()}
    with engine.reporting_failures():
        return Query(engine, engine.select(native, positions))


def _position(column: Column, available: list[Hashable]) -> int:
    if column.key not in available:  # A recount can find that a column has gone.
        raise unknown("column", column.key, available)
    if available.count(column.key) > 1:
        raise InputError(f"Column {column.key!r} appears more than once. Rename or drop a copy.")
    return available.index(column.key)


def _is_invalid(role: str) -> nw.Expr:
    """Whether a count or weight is negative or infinite, or a count has a fraction."""
    amount = nw.col(role)
    is_wrong = (amount < 0) | (amount == math.inf)
    if role == "count":
        is_wrong = is_wrong | (amount.clip(0.0, LARGEST_WITH_FRACTION).floor() < amount)
    return ~is_missing(role) & is_wrong
