"""Columns of a frame, or given apart as values, read as aligned Series."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.frames import Frame, from_narwhals
from fairwidgets.ingest.missing import without


@dataclass(frozen=True, eq=False)
class Column:
    # The argument that gave it.
    role: str
    # What results call it.
    name: str
    # Its name in the table, or else its values.
    key: Hashable = None
    values: "pd.Series[Any] | None" = None
    # Whether those values came with an index of the user's own.
    has_index: bool = False
    # The values that `missing=` gave for it, if it was named there.
    missing: tuple[Any, ...] | None = None


class Columns:
    """Hands out columns that are sure to describe the same people in the same order."""

    def __init__(self, frame: Frame | None) -> None:
        self.frame = frame
        self.index = None if frame is None else frame.index
        self._length = None if frame is None else len(frame.index)
        self._first = "the frame"
        # Columns that came from outside the frame, by name.
        self.loose: dict[str, pd.Series[Any]] = {}

    def read(self, column: Column) -> "pd.Series[Any]":
        series = self._as_given(column)
        return without(series, column.missing) if column.missing else series

    def _as_given(self, column: Column) -> "pd.Series[Any]":
        if column.values is None:
            assert self.frame is not None
            return self.frame.column(column.key).rename(column.name)
        self._check_alignment(column.role, column.values, column.has_index)
        self.loose[distinct_names([*self.loose, column.name])[-1]] = column.values
        return column.values.rename(column.name)

    def _check_alignment(self, role: str, series: "pd.Series[Any]", has_index: bool) -> None:
        if self._length is None:
            self._length, self._first = len(series), f"{role}="
        if len(series) != self._length:
            raise InputError(
                f"{role}= has {len(series):,} values, but {self._first} has {self._length:,}. "
                "Every column must describe the same people."
            )
        if has_index and self.index is None:
            self.index, self._first = series.index, f"{role}="
        elif has_index and self.index is not None and not series.index.equals(self.index):
            raise InputError(
                f"The index of {role}= differs from that of {self._first}, so rows cannot be "
                "paired safely. Align it with .reindex(), or pass .to_numpy() to pair by position."
            )


def as_series(role: str, values: Any) -> "pd.Series[Any]":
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
    if isinstance(values, list | tuple | range) and not (values and isinstance(values[0], list)):
        whole = all(value is None or isinstance(value, int) for value in values)
        return pd.Series(list(values), dtype=object if whole and None in values else None)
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

        values = pa.chunked_array([values])
    try:
        return from_narwhals(nw.from_native(values, series_only=True))
    except TypeError:
        raise InputError(f"{role}= must be one column, not a {type(values).__name__}.") from None
