"""Read scores, counts and weights as numbers, and outcomes and decisions as yes or no."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats
from fairwidgets.core.errors import InputError, listing

_VOCABULARIES = (
    {"0": False, "1": True},
    {"-1": False, "1": True},
    {"no": False, "yes": True},
)


def numbers(role: str, series: "pd.Series[Any]") -> NDArray[np.floating[Any]]:
    """Floats, with NaN for what is missing. Single and half precision are kept."""
    dtype = getattr(series.dtype, "numpy_dtype", series.dtype)
    kind = getattr(dtype, "kind", "O")
    if kind in "mMc":
        raise InputError(f"The {role} {series.name!r} must hold plain numbers, not {series.dtype}.")
    if kind not in "fiub":
        text = series.astype(object)
        series = pd.to_numeric(text, errors="coerce")
        wrong = text[series.isna().to_numpy() & text.notna().to_numpy()]
        if len(wrong):
            fix = " For decisions already made, use prediction=." if role == "score" else ""
            raise InputError(
                f"The {role} {series.name!r} must hold numbers, but row {wrong.index[0]!r} has "
                f"{wrong.iloc[0]!r}. Convert the column, or set such values to missing.{fix}"
            )
    precision = dtype if kind == "f" and dtype.itemsize < 8 else np.dtype(np.float64)
    result: NDArray[np.floating[Any]] = series.to_numpy(dtype=precision, na_value=np.nan)
    return result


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
            f"The {role} {series.name!r} is {values[row]:g} in row {series.index[row]!r}. "
            f"It must hold {fix or 'finite numbers of 0 or more'}."
        )
    return values


def binary(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """Each row's code, with -1 for missing, and the distinct values."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biu" and len(series):
        array = series.to_numpy()
        ends = [array.min().item(), array.max().item()]
        if ends[1] - ends[0] == 1:  # The usual 0/1 column needs no hashing.
            return (array == ends[1]).view(np.int8), ends
    return factorize(series)


def factorize(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    try:
        codes, uniques = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise InputError(f"Column {series.name!r} must hold single values, not lists.") from None
    found = [value.item() if isinstance(value, np.generic) else value for value in uniques.tolist()]
    # Arrow keeps NaN apart from null; to us both are missing.
    absent = np.array([value != value for value in found], dtype=bool)
    if absent.any():
        codes = np.append(np.where(absent, -1, np.cumsum(~absent) - 1), -1)[codes]
    return codes, [value for value in found if value == value]


def outcome_meanings(name: str, values: Sequence[Any], positive: Any) -> list[bool]:
    """Whether each distinct outcome value is the one that the score predicts."""
    known = _conventional(values)
    if len(values) > 2 and known is None:
        raise InputError(
            f"The outcome {name!r} has {len(values):,} values ({listing(values)}), and an audit "
            "needs two. Recode it, setting unknown outcomes to missing."
        )
    if positive is None:
        if known is None:
            raise InputError(
                f"The outcome {name!r} has the values {listing(values)}. Say which one the score "
                f"predicts, for example positive={values[-1]!r}."
            )
        return known
    matches = [_spelling(value) == _spelling(positive) for value in values]
    if known is None and all(matches) and len(values) == 2:
        matches = [value == positive for value in values]
    if any(matches):
        return matches
    # A sample may hold negatives only, but then `positive` must be their natural opposite.
    if _conventional([*values, positive]) is None and values:
        raise InputError(
            f"positive={positive!r} is not in the outcome {name!r}, which has {listing(values)}. "
            "Use one of those; if nobody has the outcome, recode the column as 0."
        )
    return matches


def decision_meanings(
    name: str, values: Sequence[Any], outcomes: Sequence[Any] | None, positive: Any
) -> list[bool]:
    """Whether each distinct decision flags. Decisions may use the outcome's own words."""
    spellings, known = [_spelling(value) for value in values], _conventional(values)
    if known is None and (
        len(values) > 2 or any(isinstance(value, float) and value % 1 for value in values)
    ):
        raise InputError(
            f"The prediction {name!r} has the values {listing(values)}, but a decision has two. "
            "For probabilities or other scores, use score= in place of prediction=."
        )
    if positive is not None:
        if outcomes is None:
            return outcome_meanings(name, values, positive)
        vocabulary = {_spelling(value) for value in (*outcomes, positive)}
        if len(vocabulary | set(spellings)) <= 2:
            return [spelling == _spelling(positive) for spelling in spellings]
    # With positive="no", a 1 could mean "yes" or "predicts the positive": that is not guessed.
    if known is not None and _conventional([positive]) != [False]:
        return known
    fix = "Recode it with the outcome's values, or as 1 for flagged and 0 for not."
    if outcomes is None:
        fix = f"Say which one is the decision of interest, for example positive={values[-1]!r}."
    elif known is not None:
        fix = "Recode it with the outcome's values."
    raise InputError(f"It is unclear which of {listing(values)} in {name!r} flags. {fix}")


def apply_meanings(codes: NDArray[Any], meanings: list[bool]) -> Bools:
    if meanings.count(True) == 1:
        flags: Bools = codes == meanings.index(True)
        return flags
    return np.array([*meanings, False])[codes]


def _spelling(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool | int | float) and value == value and value % 1 == 0:
        return str(int(value))
    text = str(value).strip().casefold()
    return {"true": "1", "false": "0"}.get(text, text)


def _conventional(values: Sequence[Any]) -> list[bool] | None:
    if len(values) > 20:
        return None
    spellings = [_spelling(value) for value in values]
    for vocabulary in _VOCABULARIES:
        if set(spellings) <= set(vocabulary):
            return [vocabulary[spelling] for spelling in spellings]
    return None
