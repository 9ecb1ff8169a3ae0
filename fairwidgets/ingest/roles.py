"""Which column plays which part. This is settled once, for memory and for every engine."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError, unknown
from fairwidgets.core.state.kinds import as_list
from fairwidgets.core.words import words_from
from fairwidgets.ingest import limits
from fairwidgets.ingest.arguments import ROLES, Arguments
from fairwidgets.ingest.columns import Column, as_series
from fairwidgets.ingest.frames import Frame


class Header(NamedTuple):
    """What is known of a table before any of its rows is read."""

    names: Sequence[Hashable]
    # None for lazy data, whose rows cannot be paired with values that are given apart.
    length: int | None

    def has(self, name: object) -> bool:
        return isinstance(name, Hashable) and name in self.names


def header_of(frame: Frame | None) -> Header | None:
    return None if frame is None else Header(frame.names, len(frame.index))


@dataclass(frozen=True, eq=False)
class Roles:
    arguments: Arguments
    # By the name of the argument. One that was left out has no columns.
    columns: dict[str, list[Column]]

    @property
    def decided(self) -> bool:
        return not self.columns["score"]

    @property
    def models(self) -> list[Column]:
        return self.columns["score"] or self.columns["prediction"]

    @property
    def factors(self) -> list[Column]:
        return [*self.columns["group"], *self.columns["covariates"]]

    def single(self, role: str) -> Column | None:
        return next(iter(self.columns[role]), None)

    def study_fields(self) -> dict[str, Any]:
        """The part of a `Study` that does not depend on the rows."""
        outcome, cluster = self.single("outcome"), self.single("cluster")
        return {
            "outcome": outcome and outcome.name,
            "decided": self.decided,
            "inclusive": self.arguments.inclusive,
            "weighted": self.single("weight") is not None,
            "words": words_from(self.arguments.labels, bool(self.arguments.favorable)),
            "harmful": self.arguments.favorable is False,
            "cluster": cluster and cluster.name,
            "formulas": list(map(list, self.arguments.formulas.items())),
            "not_scored": [[c.name, list(map(str, c.missing))] for c in self.models if c.missing],
            "missing_stated": [c.name for c in self.columns["group"] if c.missing is not None],
        }


def resolve(arguments: Arguments, header: Header | None) -> Roles:
    """`header` is None where there is no table, and every column is given as values."""
    missing = {name: tuple(as_list(given)) for name, given in arguments.missing.items()}
    columns = {
        role: [
            replace(column, missing=missing.get(column.name, missing.get(str(column.key))))
            for column in _of(role, getattr(arguments, role), header)
        ]
        for role in ROLES
    }
    used = [name for each in columns.values() for c in each for name in (c.name, c.key or c.name)]
    for name in missing.keys() - map(str, used):
        raise unknown("column in this audit for missing= named", name, used)
    roles = Roles(arguments, columns)
    limits.check_models(len(roles.models))
    factors = [column.name for column in roles.factors]
    for name in arguments.bins:
        if name not in factors:
            raise unknown("group column or covariate to bin named", name, factors)
    return roles


def one_column(role: str, given: Any, header: Header | None) -> Column:
    if header is not None and header.has(given):
        return Column(role, str(given), key=given)
    if _is_name(given):
        if header is None:
            raise InputError(f"{role}={given!r} is a column name, but no data was given.")
        raise unknown("column", given, header.names)
    if header is not None and header.length is None:
        raise InputError(
            f"With lazy data, {role}= must name columns, not give {type(given).__name__} "
            "values. Add the column to the frame, and give its name."
        )
    values = as_series(role, given)
    name = role if values.name is None or values.name == "" else str(values.name)
    return Column(role, name, values=values, has_index=isinstance(given, pd.Series | pd.DataFrame))


def _of(role: str, given: Any, header: Header | None) -> list[Column]:
    if given is None:
        return []
    if not ROLES[role].several:
        return [one_column(role, given, header)]
    if ROLES[role].holds == "levels":
        given = _side_by_side(given)
    if isinstance(given, Mapping):
        each = list(given.values())
    elif isinstance(given, pd.DataFrame) and role != "score":
        each = [column for _, column in given.items()]
    else:
        each = list(given) if _lists_columns(given, header) else [given]
    if not each and role != "covariates":
        raise InputError(f"{role}= is empty. Give at least one column.")
    columns = [one_column(role, one, header) for one in each]
    names = list(map(str, given)) if isinstance(given, Mapping) else [one.name for one in columns]
    pairs = zip(columns, distinct_names(names), strict=True)
    return [replace(column, name=name) for column, name in pairs]


def _side_by_side(given: Any) -> Any:
    """The levels of a MultiIndex, or the columns of an array, each on its own."""
    if isinstance(given, pd.MultiIndex):
        return [given.get_level_values(level) for level in range(given.nlevels)]
    return list(given.T) if isinstance(given, np.ndarray) and given.ndim == 2 else given


def _lists_columns(given: Any, header: Header | None) -> bool:
    """Whether a list holds several columns, and not the values of one."""
    if not isinstance(given, list | tuple):
        return False
    if any(hasattr(item, "__array__") and np.ndim(item) for item in given[:2]):
        return header is not None or not any(map(_is_name, given))
    if header is None or header.has(given):
        return False
    if header.length is None or not given:
        return True
    if len(given) != header.length:
        return all(isinstance(item, str) or header.has(item) for item in given)
    return any(isinstance(item, str) and header.has(item) for item in given)


def _is_name(given: Any) -> bool:
    return isinstance(given, str) or (isinstance(given, Hashable) and not hasattr(given, "__len__"))
