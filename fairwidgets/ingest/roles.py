"""Which column plays which part. This is settled once, for memory and for every engine."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError, concerning, listing, unknown
from fairwidgets.core.state.kinds import as_list
from fairwidgets.core.words import with_outcome_column, words_from
from fairwidgets.ingest import limits
from fairwidgets.ingest.arguments import ROLES, Arguments
from fairwidgets.ingest.columns import Column, as_series
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.estimators import has_estimator, is_estimator, name_of
from fairwidgets.ingest.overlapping.argument import Overlapping
from fairwidgets.ingest.probabilities.argument import Probabilities
from fairwidgets.ingest.probabilities.checks import check_usable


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
    """The columns of an audit, by the part that they play. No row has been read yet."""

    arguments: Arguments
    # By the name of the argument. One that was left out has no columns.
    columns: dict[str, list[Column]]

    @property
    def decided(self) -> bool:
        """Whether the models are decisions already made, and not scores."""
        return not self.columns["score"]

    @property
    def models(self) -> list[Column]:
        return self.columns["score"] or self.columns["prediction"] or self.columns["selected"]

    @property
    def factors(self) -> list[Column]:
        """The columns that divide people into buckets: the group columns, then the covariates."""
        return [*self.columns["group"], *self.columns["covariates"]]

    @property
    def estimated(self) -> Column | None:
        """The group column that was given as probabilities, if one was."""
        return next((column for column in self.columns["group"] if column.parts), None)

    def single(self, role: str) -> Column | None:
        """The column of a role that takes only one, or None if it was left out."""
        columns = self.columns[role]
        return columns[0] if columns else None

    def study_fields(self) -> dict[str, Any]:
        """The part of a `Study` that does not depend on the rows."""
        outcome, cluster = self.single("outcome"), self.single("cluster")
        words = words_from(self.arguments.labels, bool(self.arguments.favorable))
        if outcome:
            positive = [] if self.arguments.positive is None else as_list(self.arguments.positive)
            words = with_outcome_column(words, outcome.name, positive)
        return {
            "outcome": outcome.name if outcome else None,
            "decided": self.decided,
            "has_decision": bool(self.models),
            "inclusive": self.arguments.inclusive,
            "weighted": self.single("weight") is not None,
            "words": words,
            "harmful": self.arguments.favorable is False,
            "cluster": cluster.name if cluster else None,
            "estimated": self.estimated and self.estimated.name,
            "formulas": [[name, formula] for name, formula in self.arguments.formulas.items()],
            "not_scored": [
                [model.name, list(map(str, model.missing))]
                for model in self.models
                if model.missing
            ],
            "not_known": [
                [group.name, list(map(str, group.missing))]
                for group in self.columns["group"]
                if group.missing
            ],
            "renamed": [
                [column.role, column.name, str(column.key)]
                for column in (*self.columns["score"], *self.columns["group"])
                if column.key is not None and str(column.key) != column.name
            ],
            "missing_stated": [
                group.name for group in self.columns["group"] if group.missing is not None
            ],
        }


def resolve(arguments: Arguments, header: Header | None) -> Roles:
    """Find each argument's columns. `header` is None if there is no table, but only values."""
    missing = {name: tuple(as_list(given)) for name, given in arguments.missing.items()}
    columns = {}
    for role in ROLES:
        with concerning(role):
            given = _columns_of(role, getattr(arguments, role), header)
        columns[role] = [_with_missing(column, missing) for column in given]
    roles = Roles(arguments, columns)
    _check_names_in_missing(roles)
    limits.check_models(len(roles.models))
    limits.check_amounts(len(columns["amount"]))
    _check_names_in_bins(roles)
    _check_overlapping(roles)
    check_usable(columns, arguments.bins, is_lazy=header is not None and header.length is None)
    return roles


def _with_missing(column: Column, missing: dict[str, tuple[Any, ...]]) -> Column:
    """`missing=` may know a column by its name in results, or by its name in the table."""
    name = column.name if column.name in missing else str(column.key)
    parts = {label: _with_missing(part, missing) for label, part in column.parts.items()}
    return replace(column, missing=missing.get(name), parts=parts)


def _check_names_in_missing(roles: Roles) -> None:
    used: list[Hashable] = []
    for columns in roles.columns.values():
        for column in columns:
            used += [column.name, column.key or column.name]
            used += [part.name for part in column.parts.values()]
    for name in roles.arguments.missing:
        if name not in map(str, used):
            raise unknown("column in this audit for missing= named", name, used)


def _check_names_in_bins(roles: Roles) -> None:
    factors = [column.name for column in (*roles.factors, *roles.columns["period"])]
    for name in roles.arguments.bins:
        if name not in factors:
            raise unknown("group column or covariate to bin named", name, factors)


def one_column(role: str, given: Any, header: Header | None) -> Column:
    """A column that was given by its name in the table, or as its values."""
    if header is not None and header.has(given):
        return Column(role, str(given), key=given)
    if isinstance(given, Probabilities):
        return _of_probabilities(role, given, header)
    if isinstance(given, Overlapping):
        return _of_overlapping(role, given, header)
    if is_estimator(given):
        return _scored_by(role, given, header)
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


def _of_probabilities(role: str, given: Probabilities, header: Header | None) -> Column:
    parts = {}
    for label, item in given.columns.items():
        part = one_column(role, item, header)
        parts[label] = part if part.values is None else replace(part, name=str(label))
    return Column(role, role, parts=parts)


def _of_overlapping(role: str, given: Overlapping, header: Header | None) -> Column:
    if role != "group":
        raise InputError(f"Only group= takes Overlapping, not {role}=.")
    if header is not None and header.length is None:
        raise InputError(
            "Overlapping groups are counted only in memory, and this data is lazy. Collect the "
            "frame. Or have the engine count the rows for each answer, and give that with count=."
        )
    if isinstance(given.column, pd.DataFrame) or _lists_columns(given.column, header):
        return Column(role, role, answers=tuple(_columns_of(role, given.column, header)))
    # As objects, since lists of one length would otherwise be taken for a table.
    is_list = isinstance(given.column, list)
    whole = one_column(
        role, pd.Series(given.column, dtype=object) if is_list else given.column, header
    )
    whole = replace(whole, has_index=whole.has_index and not is_list)
    return Column(role, whole.name, key=whole.key, answers=(whole,), separator=given.separator)


def _check_overlapping(roles: Roles) -> None:
    for column in roles.columns["group"]:
        if column.answers and (roles.estimated or column.name in roles.arguments.bins):
            raise InputError(
                "Overlapping groups cannot be cut by bins=, or crossed with Probabilities.",
                about="group",
            )


def _scored_by(role: str, estimator: Any, header: Header | None) -> Column:
    if role != "score":
        raise InputError(
            "Only score= takes a fitted model. For its own decisions, give "
            "prediction=model.predict(X)."
        )
    if header is None or header.length is None:
        raise InputError(
            "A fitted model needs its features, in memory: fw.Audit(X, score=model, ...)."
        )
    return Column(role, name_of(estimator), estimator=estimator)


def _refuse_several(role: str, given: Any, header: Header | None) -> None:
    """For a role that takes one column. A list of names would be taken for that column's values."""
    if header is None or not isinstance(given, list | tuple) or not given or header.has(given):
        return
    are_names = all(isinstance(item, str) and header.has(item) for item in given)
    # An outcome's values can be the names of columns too, but then they repeat.
    if are_names and len(set(given)) == len(given):
        each = " For several, build an audit for each." if len(given) > 1 else ""
        raise InputError(
            f"{role}= takes one column, and not a list ({listing(given)}). Give "
            f"{role}={given[0]!r}.{each}"
        )
    if role == "outcome" and len(given) != header.length and isinstance(given[0], str):
        raise InputError(
            f"outcome= takes one column's name, or a value for each row, and {listing(given)} is "
            "neither. To say which of its values the score predicts, add positive=."
        )


def _columns_of(role: str, given: Any, header: Header | None) -> list[Column]:
    """The columns that one argument gives, each under a name of its own."""
    if given is None:
        return []
    if not ROLES[role].several:
        _refuse_several(role, given, header)
        return [one_column(role, given, header)]
    items = _one_by_one(role, given, header)
    if not items and role != "covariates":
        raise InputError(f"{role}= is empty. Give at least one column.")
    columns = [one_column(role, item, header) for item in items]
    if isinstance(given, Mapping):
        names = [str(name) for name in given]
    else:
        names = [column.name for column in columns]
    return [
        replace(column, name=name)
        for column, name in zip(columns, distinct_names(names), strict=True)
    ]


def _one_by_one(role: str, given: Any, header: Header | None) -> list[Any]:
    """An argument that may give several columns, as a list with one item for each."""
    if isinstance(given, Mapping):
        return list(given.values())
    # A frame of scores is likely the output of predict_proba, so it is not read as several models.
    if isinstance(given, pd.DataFrame) and role != "score":
        return [column for _, column in given.items()]
    if ROLES[role].holds == "levels":
        given = _taken_apart(given)
    return list(given) if _lists_columns(given, header) else [given]


def _taken_apart(given: Any) -> Any:
    """A list of the levels of a MultiIndex, or of an array's columns. Anything else is kept."""
    if isinstance(given, pd.MultiIndex):
        return [given.get_level_values(level) for level in range(given.nlevels)]
    if isinstance(given, np.ndarray) and given.ndim == 2:
        return list(given.T)
    return given


def _lists_columns(given: Any, header: Header | None) -> bool:
    """Whether a list holds several columns, and not the values of one."""
    if not isinstance(given, list | tuple):
        return False
    if any(isinstance(item, Probabilities | Overlapping) for item in given[: limits.MOST_MODELS]):
        return True
    # The first two items are enough to tell, and a list of values may have millions.
    holds_arrays = any(hasattr(item, "__array__") and np.ndim(item) > 0 for item in given[:2])
    if header is None:  # With no table, nothing can be the name of a column.
        return holds_arrays and not any(_is_name(item) for item in given)
    if holds_arrays or has_estimator(given):
        return True
    if header.has(given):  # A tuple can be the name of one column.
        return False
    if header.length is None or not given:  # Lazy data takes names alone.
        return True
    if len(given) != header.length:
        # It cannot be a value for each row. Unknown text is then a misspelt name.
        return all(isinstance(item, str) or header.has(item) for item in given)
    # There are as many items as rows, so it takes a column's name among them to tell.
    return any(isinstance(item, str) and header.has(item) for item in given)


def _is_name(given: Any) -> bool:
    """Whether this could only be meant as a column's name: text, or one value such as 3."""
    return isinstance(given, str) or (isinstance(given, Hashable) and not hasattr(given, "__len__"))
