"""Any frame that is in memory, as pandas columns."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.core.errors import InputError, unknown

# From pandas 3, a shallow copy is safe from edits to the original.
_COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3


class Frame:
    """A snapshot of the user's frame. Later edits to theirs do not reach it."""

    def __init__(self, data: Any) -> None:
        # The data is held in one of these: as pandas, or else as a narwhals frame.
        self._pandas: pd.DataFrame | None = None
        self._other: Any = None
        if isinstance(data, Mapping):
            data = _from_mapping(data)
        elif hasattr(data, "column_names") and type(data).__module__.startswith("pyarrow"):
            data = _from_arrow(data)
        self.names: list[Hashable]
        self.index: pd.Index[Any]
        if isinstance(data, pd.DataFrame):
            self._pandas = data.copy(deep=not _COPIES_ON_WRITE)
            self.index = data.index
            # A named level of the index serves as a column too.
            columns = list(data.columns)
            levels = [name for name in data.index.names if name not in (None, *columns)]
            self.names = [*columns, *levels]
        else:
            self._other = _as_narwhals(data)
            self.index = pd.RangeIndex(len(self._other))
            self.names = list(self._other.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Frame, (self._other.to_native() if self._pandas is None else self._pandas,)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, Hashable) and name in self.names

    def column(self, name: Hashable) -> "pd.Series[Any]":
        """One column. Its name may be repeated, as after a join, if the copies are equal."""
        if name not in self:
            raise unknown("column", name, self.names)
        if self._pandas is None:
            return from_narwhals(self._other.get_column(name))
        if name not in list(self._pandas.columns):
            return pd.Series(self.index.get_level_values(name), index=self.index)  # type: ignore[arg-type]
        first, *repeats = (
            self._pandas.iloc[:, position]
            for position, candidate in enumerate(self._pandas.columns)
            if candidate == name
        )
        if not all(first.equals(repeat) for repeat in repeats):
            raise InputError(
                f"Column {name!r} appears {len(repeats) + 1} times, with different values. "
                "Rename or drop the copy that you do not mean."
            )
        return first

    def row_name(self, position: int) -> str:
        """How a message that starts with a row points to it."""
        [label] = self.index[[position]].tolist()
        return f"The row with the index {label!r}"

    def take(self, positions: Ints) -> pd.DataFrame:
        """The rows at these positions, with every column."""
        if self._pandas is not None:
            return self._pandas.take(positions)
        rows = self._other[positions]
        columns = {name: from_narwhals(rows.get_column(name)) for name in self.names}
        return pd.DataFrame(columns).set_axis(positions)


def _as_narwhals(data: Any) -> Any:
    import narwhals as nw

    try:
        return nw.from_native(data, eager_only=True).clone()
    except TypeError:
        raise InputError(
            f"data must be a data frame or a file path, not {type(data).__name__}. "
            "To use arrays, leave data out and pass them as score=, outcome= and group=."
        ) from None


def from_narwhals(series: Any) -> "pd.Series[Any]":
    """A polars or PyArrow column as pandas, keeping whole numbers, nulls and declared order."""
    import narwhals as nw

    dtype, name = series.dtype, series.name
    if dtype == nw.Categorical and series.implementation.is_pyarrow():
        import pyarrow as pa

        # Older PyArrow cannot convert unsigned codes, which DuckDB gives an enum.
        chunks = series.to_native()
        signed = pa.dictionary(pa.int32(), chunks.type.value_type, chunks.type.ordered)
        # Each chunk may have its own dictionary, and Arrow's conversion unites them.
        return pd.Series(chunks.cast(signed).to_pandas(), name=name, copy=True)
    if dtype == nw.Enum:
        return pd.Series(
            pd.Categorical(series.to_list(), dtype.categories, ordered=True), name=name
        )
    # NumPy has no null for whole numbers or booleans, so with nulls they stay Python objects.
    is_whole = dtype.is_integer() or dtype == nw.Boolean
    if dtype.is_float() or (is_whole and series.null_count() == 0):
        return pd.Series(series.to_numpy(), name=name, copy=True)
    if dtype == nw.String:
        return pd.Series(series.to_numpy(), name=name, dtype=object)
    values = np.fromiter(series.to_list(), dtype=object, count=len(series))
    return pd.Series(values, name=name)


def _from_arrow(data: Any) -> Any:
    """A table as it is, unless it repeats a name, which Arrow allows and narwhals does not."""
    import narwhals as nw
    import pyarrow as pa

    table = pa.table(data)
    if len(set(table.column_names)) == table.num_columns:
        return table
    columns = [from_narwhals(nw.from_native(column, series_only=True)) for column in table.columns]
    return pd.concat(columns, axis=1).set_axis(table.column_names, axis=1)


def _from_mapping(data: Mapping[Any, Any]) -> pd.DataFrame:
    indexes = [column.index for column in data.values() if isinstance(column, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("The Series in data have different indexes. Join them into one frame.")
    try:
        return pd.DataFrame(dict(data))
    except ValueError as error:
        raise InputError(f"The columns in data do not form a table: {error}.") from None
