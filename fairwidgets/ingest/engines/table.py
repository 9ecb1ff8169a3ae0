"""The user's lazy frame, cut down to the columns that have a role, with its exclusions marked."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import narwhals as nw

from fairwidgets.core.errors import InputError, concerning, unknown
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.columns import Column
from fairwidgets.ingest.engines.adapters import Engine
from fairwidgets.ingest.engines.expressions import LARGEST_WITH_FRACTION, all_of, any_of, is_missing
from fairwidgets.ingest.engines.missing_values import listed_numbers, listed_words
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.roles import Roles

# The `exclusion` of a row that has no reason to be left out. The reasons are numbered from 1.
NO_EXCLUSION = 0
_NO_DECISION = "no_decision"


class PreparedTable:
    """What every query starts from. Making one reads no rows, unless there is `missing=`.

    Columns are named by role: `outcome`, `count`, `weight`, `score0`, `group0`, `covariates0` and
    so on. So the user's own names, which could hold anything, never reach a query.

    One more column, `exclusion`, has the code of the first reason to leave the row out.
    """

    def __init__(
        self, engine: Engine, roles: Roles, unwanted: Mapping[str, Sequence[Any]] | None = None
    ) -> None:
        """`unwanted` is that of an earlier table of the same source, which spares finding it."""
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
            if not isinstance(roles.arguments.bins.get(self.names[ours], ""), str)
        }
        # The other factors that are put into periods.
        self.dated = [
            ours
            for ours in self.factors
            if ours not in self.bins
            and (columns[ours].role == "period" or self.names[ours] in roles.arguments.bins)
        ]
        self.amounts = [ours for ours, column in columns.items() if column.role == "amount"]
        self._multipliers = [role for role in ("count", "weight") if role in columns]

        query = _select(engine, columns)
        self.schema = query.schema
        scores = [] if self.decided else self.models
        numeric = [*scores, *self.amounts, *self._multipliers, *self.bins]
        self._check_types(numeric)
        # For each column that `missing=` names, the values to empty, as the column writes them.
        self.unwanted = self._find_unwanted(query, columns) if unwanted is None else unwanted
        query = self._cleaned(query, numeric)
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

    def _find_unwanted(self, query: Query, columns: dict[str, Column]) -> dict[str, Sequence[Any]]:
        unwanted: dict[str, Sequence[Any]] = {}
        for ours, column in columns.items():
            if not column.missing:
                continue
            with concerning(column.role):
                if self.schema[ours].is_numeric():
                    precision = self.precision(ours)
                    found: Any = listed_numbers(query, ours, column.name, column.missing, precision)
                else:
                    found = listed_words(query, ours, column.name, column.missing)
            unwanted[ours] = found
        return unwanted

    def _cleaned(self, query: Query, numeric: list[str]) -> Query:
        """With the values in `missing=` as nulls, and every number as a float."""
        for column, unwanted in self.unwanted.items():
            if unwanted:
                query = query.with_columns(self._without(column, unwanted))
        return query.with_columns(nw.col(*numeric).cast(nw.Float64)) if numeric else query

    def _check_types(self, numeric: list[str]) -> None:
        for column, dtype in self.schema.items():
            name = self.names[column]
            if dtype.is_nested():
                raise InputError(f"Column {name!r} must hold single values, not lists.")
            if column in numeric and not (dtype.is_numeric() or dtype == nw.Boolean):
                fix = "Cast it in the frame."
                if column in self.models:
                    fix += " For bands, collect the frame. For yes and no, use prediction=."
                raise InputError(f"Column {name!r} must hold numbers, not {dtype}. {fix}")

    def _without(self, column: str, unwanted: Sequence[Any]) -> nw.Expr:
        """The column, with null in place of these values."""
        value = nw.col(column)
        written = value.cast(nw.Float64 if self.schema[column].is_numeric() else nw.String)
        tests = [written == each for each in unwanted]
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
    value = nw.col(role)
    is_wrong = (value < 0) | (value == math.inf)
    if role == "count":
        is_wrong = is_wrong | (value.clip(0.0, LARGEST_WITH_FRACTION).floor() < value)
    return ~is_missing(role) & is_wrong
