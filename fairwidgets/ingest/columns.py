"""Columns of a frame, or given apart as values, read as aligned Series."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError, concerning
from fairwidgets.ingest.files.value_labels import as_codes, value_labels
from fairwidgets.ingest.frames import Frame, from_narwhals
from fairwidgets.ingest.missing import check_missing, without
from fairwidgets.ingest.overlapping.answers import from_one_column, from_ticks


@dataclass(frozen=True, eq=False)
class Column:
    """Where to find one column of the audit. `Columns.read` fetches its values."""

    # The argument that gave it.
    role: str
    # What results call it.
    name: str
    # Its name in the table, or else its values.
    key: Hashable = None
    values: "pd.Series[Any] | None" = None
    # Whether those values came with an index of the user's own.
    has_index: bool = False
    # Or else a fitted model, which will score the table's rows.
    estimator: Any = None
    # The values that `missing=` gave for it, if it was named there.
    missing: tuple[Any, ...] | None = None
    # For `fw.Probabilities`, in place of values of its own: each group's column, by its label.
    parts: "Mapping[Hashable, Column]" = field(default_factory=dict)
    # For `fw.Overlapping`, likewise: a yes-or-no column for each group, or one with a `separator`.
    answers: "tuple[Column, ...]" = ()
    separator: str | None = None

    @property
    def ticks(self) -> list[str]:
        """The names of those yes-or-no columns."""
        return [] if self.separator else [column.name for column in self.answers]


class Columns:
    """Hands out columns that are sure to describe the same people in the same order."""

    def __init__(self, frame: Frame | None) -> None:
        self.frame = frame
        self.index = None if frame is None else frame.index
        self._length = None if frame is None else len(frame.index)
        # What set the length or the index that later columns must match, for error messages.
        self._matched_to = "the frame"
        # Columns that came from outside the frame, by name.
        self.loose: dict[str, pd.Series[Any]] = {}
        # The columns that `missing=` has been checked against. One may be read several times.
        self._checked: set[str] = set()

    def read(self, column: Column) -> "pd.Series[Any]":
        """The column under its name in results, with the values in `missing=` made missing."""
        with concerning(column.role):
            if column.parts:
                return self._as_one_group(column)
            if column.answers:
                return self._as_answers(column)
            series = self._as_given(column)
            if not column.missing:
                return series
            if column.name not in self._checked:
                self._checked.add(column.name)
                check_missing(series, column.missing)
            return without(series, column.missing)

    def read_numbers(self, column: Column) -> "pd.Series[Any]":
        """As `read`, but a column whose codes have labels gives the codes."""
        return unlabelled(self.read(column))

    def _as_one_group(self, column: Column) -> "pd.Series[Any]":
        """People are counted whole at first, and only then shared among estimated groups."""
        index = self._as_given(next(iter(column.parts.values()))).index
        codes = np.zeros(len(index), dtype=np.int8)
        one_group = pd.Categorical.from_codes(codes, pd.Index(["(estimated)"]))
        return pd.Series(one_group, index=index, name=column.name)

    def _as_answers(self, column: Column) -> "pd.Series[Any]":
        given, missing = [self._as_given(each) for each in column.answers], column.missing or ()
        if column.separator:
            return from_one_column(given[0].rename(column.name), column.separator, missing)
        return from_ticks(column.name, given, missing)

    def _as_given(self, column: Column) -> "pd.Series[Any]":
        if column.values is None:
            assert self.frame is not None
            return self.frame.column(column.key).rename(column.name)
        self._check_alignment(column.role, column.values, column.has_index)
        was_read_before = any(values is column.values for values in self.loose.values())
        if not was_read_before:
            unused_name = distinct_names([*self.loose, column.name])[-1]
            self.loose[unused_name] = column.values
        return column.values.rename(column.name)

    def _check_alignment(self, role: str, series: "pd.Series[Any]", has_index: bool) -> None:
        if self._length is None:
            self._length = len(series)
            self._matched_to = f"{role}="
        if len(series) != self._length:
            raise InputError(
                f"{role}= has {len(series):,} values, but {self._matched_to} has "
                f"{self._length:,}. Every column must describe the same people."
            )
        if not has_index:
            return
        if self.index is None:
            self.index = series.index
            self._matched_to = f"{role}="
        elif not series.index.equals(self.index):
            raise InputError(
                f"The index of {role}= differs from that of {self._matched_to}, so rows cannot "
                "be paired safely. Align it with .reindex(), or pass .to_numpy() to pair by "
                "position."
            )


def unlabelled(series: "pd.Series[Any]") -> "pd.Series[Any]":
    return as_codes(series) if value_labels(series) else series


def as_series(role: str, values: Any) -> "pd.Series[Any]":
    """A copy of one column's values, from whichever library or container holds them."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series):
        return values.copy()
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values, copy=True)
    if type(values).__module__.partition(".")[0] in ("polars", "pyarrow"):
        return _from_other_library(role, values)
    if isinstance(values, set | frozenset | Mapping):
        raise InputError(f"{role}= must be a column name or a sequence, in the order of the rows.")
    if isinstance(values, list | tuple | range):
        is_nested = len(values) > 0 and isinstance(values[0], list)
        if not is_nested:
            return _from_list(list(values))
    return _from_array(role, values)


def _from_list(values: list[Any]) -> "pd.Series[Any]":
    are_whole = all(value is None or isinstance(value, int) for value in values)
    if are_whole and None in values:
        # pandas would make floats of these, and the group 1 would become 1.0.
        return pd.Series(values, dtype=object)
    return pd.Series(values)


def _from_array(role: str, values: Any) -> "pd.Series[Any]":
    array = values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            f"{role}= has shape {array.shape}. Pass one column; from predict_proba, that is "
            "probabilities[:, 1]."
        )
    return pd.Series(array, copy=True).infer_objects()


def _from_other_library(role: str, values: Any) -> "pd.Series[Any]":
    import narwhals as nw

    if type(values).__module__.startswith("pyarrow") and hasattr(values, "offset"):
        import pyarrow as pa

        # Only a plain Arrow array has an offset, and narwhals reads only chunked ones.
        values = pa.chunked_array([values])
    try:
        return from_narwhals(nw.from_native(values, series_only=True))
    except TypeError:
        raise InputError(f"{role}= must be one column, not a {type(values).__name__}.") from None
