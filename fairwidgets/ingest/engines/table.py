"""The user's lazy frame, cut down to the columns that have a role, with each row's fault marked."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import narwhals as nw
import numpy as np

from fairwidgets.core.errors import InputError, unknown
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.columns import Column
from fairwidgets.ingest.engines.adapters import Engine
from fairwidgets.ingest.engines.expressions import all_of, any_of, is_missing
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.missing import numbers_among
from fairwidgets.ingest.roles import Roles


class PreparedTable:
    """Columns are `outcome`, `count`, `weight`, `score0`..., `group0`... and `covariates0`..."""

    def __init__(self, engine: Engine, roles: Roles) -> None:
        self.engine, self.roles, self.decided = engine, roles, roles.decided
        # The engine's queries know a column by its role, and never by the user's name for it.
        columns = {
            f"{role}{position}" if ROLES[role].several else role: column
            for role, found in roles.columns.items()
            for position, column in enumerate(found)
        }
        self.names = {ours: column.name for ours, column in columns.items()}
        self.models = [ours for ours, column in columns.items() if column in roles.models]
        self.factors = [ours for ours, column in columns.items() if column in roles.factors]
        self.groups = self.factors[: len(roles.columns["group"])]
        bins = roles.arguments.bins
        self.bins = {
            ours: bins[self.names[ours]] for ours in self.factors if self.names[ours] in bins
        }

        with engine.reporting_failures():
            native = engine.open()
            available = engine.names_in(native)
        positions = {ours: _position(column, available) for ours, column in columns.items()}
        with engine.reporting_failures():
            frame = Query(engine, engine.select(native, positions))
        self.schema = frame.schema
        amounts = [role for role in ("count", "weight") if role in self.names]
        numeric = [*(() if self.decided else self.models), *amounts, *self.bins]
        self._check_types(numeric)
        if numeric:
            frame = frame.with_columns(nw.col(*numeric).cast(nw.Float64))
        for ours, column in columns.items():
            if column.missing:
                frame = frame.with_columns(self._without(ours, column.missing, ours in numeric))
        faults = self._faults(amounts)
        # A row's fault is its position here; 0 is none. Missing outcomes show in their own column.
        self.reasons = ["", *faults]
        self.frame = frame.with_columns(fault=self._fault(faults, amounts))

    def precision(self, column: str) -> str:
        is_decision = self.decided and column in self.models
        return "float32" if self.schema[column] == nw.Float32 and not is_decision else "float64"

    def _without(self, column: str, missing: Sequence[Any], is_numeric: bool) -> nw.Expr:
        value = nw.col(column)
        if is_numeric or self.schema[column].is_numeric():
            codes = np.array(numbers_among(missing), dtype=self.precision(column)).tolist()
            tests = [value.cast(nw.Float64) == code for code in codes]
        else:
            text = value.cast(nw.String).str.strip_chars().str.to_lowercase()
            tests = [text == str(code).strip().lower() for code in missing]
        return nw.when(~any_of(tests)).then(value).alias(column) if tests else value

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
            faults["missing prediction"] = any_of(absent)
        else:
            faults["missing score"] = any_of([*map(is_missing, self.models)])
            endless = [nw.col(model).abs() == math.inf for model in self.models]
            faults["infinite score"] = any_of(endless)
        for role in amounts:
            faults[f"missing {role}"], faults[f"zero {role}"] = is_missing(role), nw.col(role) == 0
        return faults

    def _fault(self, faults: dict[str, nw.Expr], amounts: Sequence[str]) -> nw.Expr:
        if amounts or self.decided:
            return _first_of(faults)
        # One quick test clears nearly every row.
        is_sound = all_of([nw.col(model).is_finite() for model in self.models])
        return nw.when(is_sound).then(nw.lit(0, nw.Int8)).otherwise(_first_of(faults))


def _position(column: Column, available: list[Hashable]) -> int:
    if column.key not in available:  # It was there at the first count.
        raise unknown("column", column.key, available)
    if available.count(column.key) > 1:
        raise InputError(f"Column {column.key!r} appears more than once. Rename or drop a copy.")
    return available.index(column.key)


def _first_of(faults: dict[str, nw.Expr]) -> nw.Expr:
    fault = nw.lit(0, nw.Int8)
    for code, test in reversed(list(enumerate(faults.values(), start=1))):
        fault = nw.when(test).then(nw.lit(code, nw.Int8)).otherwise(fault)
    return fault
