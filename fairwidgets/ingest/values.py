"""Read a column as numbers, or as codes that point into its distinct values."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.not_numbers import Advice, advice_for_text, advice_for_words, is_number
from fairwidgets.ingest.spelling import fold

# The code of a missing value, as in pandas. As an index it picks a table's last entry, so a table
# that is looked up by code ends with an extra entry for the missing.
MISSING_CODE = -1

# The columns that say how much a row counts, and what each must hold, as error messages say it.
VALID_MULTIPLIERS = {
    "count": "whole numbers of 0 or more; for fractions use weight=",
    "selected": "finite numbers of 0 or more",
    "weight": "finite numbers of 0 or more",
}

_SYNONYMS = {"true": "1", "1.0": "1", "false": "0", "0.0": "0"}


def numbers(role: str, series: "pd.Series[Any]") -> NDArray[np.floating[Any]]:
    """Floats, with NaN for what is missing. Single and half precision are kept."""
    dtype = _type_of_values(series)
    if dtype.kind in "mMc":  # Durations, dates and complex numbers.
        raise InputError(f"The {role} {series.name!r} must hold plain numbers, not {series.dtype}.")
    if dtype.kind not in "fiub":  # Floats, signed and unsigned integers, and booleans.
        return _numbers_from_objects(role, series)
    is_narrow_float = dtype.kind == "f" and dtype.itemsize < 8
    precision = dtype if is_narrow_float else np.dtype(np.float64)
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(np.float64)
    result: NDArray[np.floating[Any]] = series.to_numpy(dtype=precision, na_value=np.nan)
    return result


def _type_of_values(series: "pd.Series[Any]") -> Any:
    """The type that lies inside a categorical, sparse or nullable column."""
    dtype: Any = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        dtype = dtype.categories.dtype
    if isinstance(dtype, pd.SparseDtype):
        dtype = dtype.subtype
    return getattr(dtype, "numpy_dtype", dtype)


def _numbers_from_objects(role: str, series: "pd.Series[Any]") -> NDArray[np.floating[Any]]:
    """Uses `float`: `pd.to_numeric` can miss the last digit, which moves a score off its cutoff."""
    objects = series.to_numpy(dtype=object)
    result = np.full(len(objects), np.nan)
    for position in np.flatnonzero(series.notna().to_numpy()).tolist():
        value = objects[position]
        try:
            # Through text, so that a float32 0.3 means 0.3.
            result[position] = float(str(value) if isinstance(value, np.floating) else value)
        except (TypeError, ValueError, OverflowError):
            advice = _advice(role, series, value)
            raise InputError(
                f"{_subject(role, series)} must hold numbers, but row "
                f"{_row_label(series, position)} has {value!r}. {advice.text}",
                remedies=advice.remedies,
            ) from None
    return result


def _advice(role: str, series: "pd.Series[Any]", wrong: Any) -> Advice:
    if np.ndim(wrong) > 0:
        return Advice("Pass one column; from predict_proba, that is probabilities[:, 1].")
    codes, distinct = factorize(series)
    rows = np.bincount(codes[codes != MISSING_CODE]).tolist()
    rows_by_cell = dict(zip(distinct, rows, strict=True))
    if role == "score":
        return advice_for_text(str(series.name), rows_by_cell)
    words = {cell: rows for cell, rows in rows_by_cell.items() if not is_number(cell)}
    return advice_for_words(str(series.name), words)


def _subject(role: str, series: "pd.Series[Any]") -> str:
    return f"The {'number selected' if role == 'selected' else role} {series.name!r}"


def _row_label(series: "pd.Series[Any]", position: int) -> str:
    """The row's label in the index. `tolist` makes it plain: 3, and not np.int64(3)."""
    return repr(series.index[[position]].tolist()[0])


def multipliers(role: str, series: "pd.Series[Any]") -> Floats:
    """Counts or weights: never negative or infinite, and counts are whole. NaN is let through."""
    values = numbers(role, series).astype(np.float64)
    is_wrong = (values < 0) | np.isinf(values)
    if role == "count":
        is_wrong |= np.floor(values) < values
    if is_wrong.any():
        first = int(is_wrong.argmax())
        raise InputError(
            f"{_subject(role, series)} is {values[first]:g} in row {_row_label(series, first)}. "
            f"It must hold {VALID_MULTIPLIERS[role]}."
        )
    return values


def factorize(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """Each row's code, and the distinct values that the codes point to, as plain Python values."""
    try:
        codes, uniques = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise InputError(
            f"Column {series.name!r} must hold single values, not lists. If it lists each person's "
            f"groups, give group=fw.Overlapping({series.name!r})."
        ) from None
    distinct = uniques.tolist()
    if uniques.dtype == object:
        distinct = [
            value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
            for value in distinct
        ]
    # Arrow keeps NaN apart from null, but both are missing here. Only NaN is unequal to itself.
    is_nan = np.array([value != value for value in distinct], dtype=bool)
    if is_nan.any():
        new_codes = np.where(is_nan, MISSING_CODE, np.cumsum(~is_nan) - 1)
        codes = np.append(new_codes, MISSING_CODE)[codes]
        distinct = [value for value in distinct if value == value]
    return codes, distinct


def plain_spelling(value: Any) -> str:
    """Equal for 1, 1.0, "1" and True, and for text that differs only in case or spacing."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool | int | float) and value % 1 == 0:
        return str(int(value))
    text = fold(value)
    return _SYNONYMS.get(text, text)
