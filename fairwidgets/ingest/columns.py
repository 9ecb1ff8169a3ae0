"""Resolve column arguments (names, arrays, Series, lists of them) into aligned Series."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.frames import Frame, from_narwhals


class Columns:
    """Hands out columns that are sure to describe the same people in the same order."""

    def __init__(self, frame: Frame | None) -> None:
        self.frame = frame
        self.index = None if frame is None else frame.index
        self._length = None if frame is None else len(frame.index)
        self._first = "the frame"
        # Columns that came from outside the frame, by name.
        self.loose: dict[str, pd.Series[Any]] = {}

    def one(self, role: str, argument: Any) -> "pd.Series[Any]":
        """One column, named with text."""
        if _is_name(argument) or (self.frame is not None and argument in self.frame):
            if self.frame is None:
                raise InputError(f"{role}={argument!r} is a column name, but no data was given.")
            return self.frame.column(argument).rename(str(argument))
        series = _as_series(role, argument)
        self._check_alignment(role, series, isinstance(argument, pd.Series | pd.DataFrame))
        name = role if series.name is None or series.name == "" else str(series.name)
        self.loose[distinct_names([*self.loose, name])[-1]] = series
        return series.rename(name)

    def many(self, role: str, argument: Any) -> "list[pd.Series[Any]]":
        """One column or several, with distinct names."""
        if argument is None:
            return []
        if isinstance(argument, Mapping):
            found = [self.one(role, column).rename(str(name)) for name, column in argument.items()]
        elif isinstance(argument, pd.DataFrame) and role != "score":
            found = [self.one(role, column) for _, column in argument.items()]
        elif self._lists_columns(argument):
            found = [self.one(role, column) for column in argument]
        else:
            found = [self.one(role, argument)]
        if not found and role != "covariates":
            raise InputError(f"{role}= is empty. Give at least one column.")
        names = distinct_names([str(series.name) for series in found])
        return [series.rename(name) for series, name in zip(found, names, strict=True)]

    def _lists_columns(self, argument: Any) -> bool:
        if not isinstance(argument, list | tuple):
            return False
        if not argument:
            return self.frame is not None
        if any(hasattr(item, "__array__") and np.ndim(item) for item in argument[:2]):
            return all(not _is_name(item) or self.frame is not None for item in argument)
        if self.frame is None or argument in self.frame:
            return False
        if len(argument) != self._length:
            return all(isinstance(item, str) or item in self.frame for item in argument)
        return any(isinstance(item, str) and item in self.frame for item in argument)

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


def _is_name(argument: Any) -> bool:
    return isinstance(argument, str) or (
        isinstance(argument, Hashable) and not hasattr(argument, "__len__")
    )


def _as_series(role: str, values: Any) -> "pd.Series[Any]":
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
