"""Read scores, counts and weights as numbers, and outcomes and decisions as yes or no."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.spelling import fold

_SYNONYMS = {"true": "1", "1.0": "1", "false": "0", "0.0": "0"}


def numbers(role: str, series: "pd.Series[Any]") -> NDArray[np.floating[Any]]:
    """Floats, with NaN for what is missing. Single and half precision are kept."""
    dtype: Any = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        dtype = dtype.categories.dtype
    dtype = dtype.subtype if isinstance(dtype, pd.SparseDtype) else dtype
    dtype = getattr(dtype, "numpy_dtype", dtype)
    if dtype.kind in "mMc":
        raise InputError(f"The {role} {series.name!r} must hold plain numbers, not {series.dtype}.")
    if dtype.kind not in "fiub":
        return _numbers_from_objects(role, series)
    precision = dtype if dtype.kind == "f" and dtype.itemsize < 8 else np.dtype(np.float64)
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(np.float64)
    result: NDArray[np.floating[Any]] = series.to_numpy(dtype=precision, na_value=np.nan)
    return result


def _numbers_from_objects(role: str, series: "pd.Series[Any]") -> NDArray[np.floating[Any]]:
    """Uses `float`: `pd.to_numeric` can miss the last digit, which moves a score off its cutoff."""
    objects, present = series.to_numpy(dtype=object), series.notna().to_numpy()
    result = np.full(len(objects), np.nan)
    for position in np.flatnonzero(present).tolist():
        value = objects[position]
        try:
            # Through text, so that a float32 0.3 means 0.3.
            result[position] = float(str(value) if isinstance(value, np.floating) else value)
        except (TypeError, ValueError, OverflowError):
            fix = "Convert the column, or set such values to missing."
            if np.ndim(value):
                fix = "Pass one column; from predict_proba, that is probabilities[:, 1]."
            elif role == "score":
                fix += " For decisions already made, use prediction=."
            raise InputError(
                f"The {role} {series.name!r} must hold numbers, but row "
                f"{_row(series, position)} has {value!r}. {fix}"
            ) from None
    return result


def _row(series: "pd.Series[Any]", position: int) -> str:
    return repr(series.index[[position]].tolist()[0])


def amounts(role: str, series: "pd.Series[Any]") -> Floats:
    """Counts or weights: never negative or infinite, and counts are whole."""
    values = numbers(role, series).astype(np.float64)
    wrong = (values < 0) | np.isinf(values)
    if role == "count":
        wrong |= np.floor(values) < values
    if wrong.any():
        row = int(wrong.argmax())
        fix = "whole numbers of 0 or more; for fractions use weight=" if role == "count" else ""
        raise InputError(
            f"The {role} {series.name!r} is {values[row]:g} in row {_row(series, row)}. "
            f"It must hold {fix or 'finite numbers of 0 or more'}."
        )
    return values


def factorize(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    try:
        codes, uniques = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise InputError(f"Column {series.name!r} must hold single values, not lists.") from None
    found = uniques.tolist()
    if uniques.dtype == object:
        found = [v.item() if isinstance(v, np.number | np.bool_ | np.str_) else v for v in found]
    # Arrow keeps NaN apart from null; to us both are missing.
    absent = np.array([value != value for value in found], dtype=bool)
    if absent.any():
        codes = np.append(np.where(absent, -1, np.cumsum(~absent) - 1), -1)[codes]
    return codes, [value for value in found if value == value]


def plain_spelling(value: Any) -> str:
    """Equal for 1, 1.0, "1" and True, and for text that differs only in case or spacing."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool | int | float) and value == value and value % 1 == 0:
        return str(int(value))
    text = fold(value)
    return _SYNONYMS.get(text, text)
