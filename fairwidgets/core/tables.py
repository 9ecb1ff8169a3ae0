"""The indexes and columns that every result's pandas table is built from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats
from fairwidgets.core.schema import Json


def count_column(values: Floats, has_fractions: bool = False) -> Any:
    """Whole numbers of people, unless they are sums of weights or of chances."""
    return values if has_fractions else np.rint(values).astype(np.int64)


def flat_index(values: Sequence[Any], name: str | None) -> pd.Index:
    # A crossed group stays one tuple, so that `(group, metric)` is a key however it is grouped.
    index: pd.Index = pd.Index(values, name=name, tupleize_cols=False)
    return index


def interleaved(parts: Sequence[Mapping[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    """From parts that each have a row for every group: a row for each group, then for each part."""
    return {name: np.stack([part[name] for part in parts], axis=1).ravel() for name in parts[0]}


def with_band_names(table: pd.DataFrame, level: str, names: Mapping[float, str]) -> pd.DataFrame:
    """With a last column, `band`, that names the scores in a level of the index, if any can be."""
    if not names or "band" in table:
        return table
    return table.assign(
        band=[names.get(score, "") for score in table.index.get_level_values(level)]
    )


def stack(tables: dict[Any, pd.DataFrame], name: str) -> pd.DataFrame:
    """Concatenate tables under a new first index level."""
    frames = list(tables.values())
    outer = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
    levels, codes = [flat_index(list(tables), name)], [outer]
    for depth, inner_name in enumerate(frames[0].index.names):
        values = [value for frame in frames for value in frame.index.get_level_values(depth)]
        level, inner = coded_level(values, str(inner_name))
        levels.append(level)
        codes.append(inner)
    return pd.concat(frames, ignore_index=True).set_axis(multi_index(levels, codes))


def coded_level(values: Sequence[Any], name: str) -> tuple[pd.Index, Any]:
    """The distinct values in order of appearance, and each value's position among them."""
    codes, uniques = flat_index(values, None).factorize()
    return flat_index(list(uniques), name), codes


def multi_index(levels: list[pd.Index], codes: list[Any]) -> pd.MultiIndex:
    # Codes that follow the rows keep `.loc[group, metric]` free of pandas' lexsort warning.
    names = [level.name for level in levels]
    return pd.MultiIndex(levels=levels, codes=codes, names=names, verify_integrity=False)  # type: ignore[arg-type]


def records(rows: Iterable[Mapping[Any, Any]]) -> list[Json]:
    """Rows that JSON can hold: plain numbers, and None for what is not finite."""
    return [{str(key): _plain(value) for key, value in row.items()} for row in rows]


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
