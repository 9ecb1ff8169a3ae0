"""The user's lazy frame, cut down to the columns of a request, with each row's fault marked."""

import math
import operator
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import narwhals as nw

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError, unknown
from fairwidgets.ingest import limits
from fairwidgets.ingest.arguments import Request
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.engines.slots import paired
from fairwidgets.ingest.engines.sources import Source


class Table:
    """Columns are `outcome`, `count`, `weight`, `score0`..., `group0`... and `covariates0`..."""

    def __init__(self, source: Source, request: Request) -> None:
        self.request, self.decided = request, request.score is None
        native = source.open()
        self._available = source.names(native)
        self._positions: dict[str, int] = {}
        # The user's name for each of our columns.
        self.names: dict[str, str] = {}
        self.models = self._many("prediction" if self.decided else "score")
        limits.check_models(len(self.models))
        self.groups, self.covariates = self._many("group"), self._many("covariates")
        self.factors = [*self.groups, *self.covariates]
        for role in ("outcome", "count", "weight"):
            if getattr(request, role) is not None:
                self._take(role, role, getattr(request, role))
        self.bins = self._binned()

        frame = Query(source, source.select(native, self._positions))
        self.schema = frame.schema
        amounts = [role for role in ("count", "weight") if role in self.names]
        numeric = [*(() if self.decided else self.models), *amounts, *self.bins]
        self._check_types(numeric)
        if numeric:
            frame = frame.with_columns(nw.col(*numeric).cast(nw.Float64))
        faults = self._faults(amounts)
        # A row's fault is its position here; 0 is none. Missing outcomes show in their own column.
        self.reasons = ["", *faults]
        self.frame = frame.with_columns(fault=self._fault(faults, amounts))

    def precision(self, column: str) -> str:
        is_decision = self.decided and column in self.models
        return "float32" if self.schema[column] == nw.Float32 and not is_decision else "float64"

    def _many(self, role: str) -> list[str]:
        argument = getattr(self.request, role)
        if argument is None:
            return []
        if isinstance(argument, Mapping):
            labels, given = [str(label) for label in argument], list(argument.values())
        else:
            given = list(argument) if isinstance(argument, list | tuple) else [argument]
            labels = [str(name) for name in given]
        if not given and role != "covariates":
            raise InputError(f"{role}= is empty. Give at least one column.")
        columns = [f"{role}{at}" for at in range(len(given))]
        for column, name in zip(columns, given, strict=True):
            self._take(role, column, name)
        self.names.update(zip(columns, distinct_names(labels), strict=True))
        return columns

    def _take(self, role: str, column: str, name: Any) -> None:
        if not isinstance(name, str) and not (
            isinstance(name, int) and name in self._available  # Dask allows numbers as names.
        ):
            raise InputError(
                f"With lazy data, {role}= must name columns, not give {type(name).__name__} "
                "values. Add the column to the frame, and give its name."
            )
        if name not in self._available:
            raise unknown("column", name, self._available)
        if self._available.count(name) > 1:
            raise InputError(f"Column {name!r} appears more than once. Rename or drop a copy.")
        self._positions[column], self.names[column] = self._available.index(name), str(name)

    def _binned(self) -> dict[str, Any]:
        bins: dict[Hashable, Any] = {str(name): cuts for name, cuts in self.request.bins.items()}
        names = [self.names[column] for column in self.factors]
        for name in bins:
            if name not in names:
                raise unknown("group column or covariate to bin named", name, names)
        return {
            comparison: bins[self.names[comparison]]
            for comparison in self.factors
            if self.names[comparison] in bins
        }

    def _check_types(self, numeric: list[str]) -> None:
        for column, dtype in self.schema.items():
            name = self.names[column]
            if dtype.is_nested():
                raise InputError(f"Column {name!r} must hold single values, not lists.")
            if column in numeric and not (dtype.is_numeric() or dtype == nw.Boolean):
                fix = " For decisions already made, use prediction=." * (column in self.models)
                raise InputError(
                    f"Column {name!r} must hold numbers, not {dtype}. Cast it in the frame.{fix}"
                )

    def _faults(self, amounts: Sequence[str]) -> dict[str, nw.Expr]:
        """Tests for each reason to leave a row out, in the order that memory applies them."""
        faults = {}
        for role in amounts:
            amount = nw.col(role)
            wrong = (amount < 0) | (amount == math.inf)
            if role == "count":
                wrong = wrong | (amount.clip(0.0, 2.0**53).floor() < amount)
            faults[f"invalid {role}"] = ~is_missing(role) & wrong
        if self.decided:
            absent = [is_missing(m, self.schema[m].is_float()) for m in self.models]
            faults["missing prediction"] = paired(absent, operator.or_)
        else:
            faults["missing score"] = paired([*map(is_missing, self.models)], operator.or_)
            endless = [nw.col(model).abs() == math.inf for model in self.models]
            faults["infinite score"] = paired(endless, operator.or_)
        for role in amounts:
            faults[f"missing {role}"], faults[f"zero {role}"] = is_missing(role), nw.col(role) == 0
        return faults

    def _fault(self, faults: dict[str, nw.Expr], amounts: Sequence[str]) -> nw.Expr:
        if amounts or self.decided:
            return _first_of(faults)
        # One quick test clears nearly every row.
        is_sound = paired([nw.col(model).is_finite() for model in self.models], operator.and_)
        return nw.when(is_sound).then(nw.lit(0, nw.Int8)).otherwise(_first_of(faults))


def _first_of(faults: dict[str, nw.Expr]) -> nw.Expr:
    fault = nw.lit(0, nw.Int8)
    for code, test in reversed(list(enumerate(faults.values(), start=1))):
        fault = nw.when(test).then(nw.lit(code, nw.Int8)).otherwise(fault)
    return fault


def is_missing(column: str, is_float: bool = True) -> nw.Expr:
    value = nw.col(column)
    if not is_float:
        return value.is_null()
    # Not `is_nan`: DuckDB answers that from Parquet's statistics, which leave NaN out.
    return value.is_null() | (~value.is_finite() & (value.abs() != math.inf))
