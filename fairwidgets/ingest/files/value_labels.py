"""Columns that Stata and SPSS store as codes, with a label for some or all of them.

Such a column is read as a categorical of its labels. Each label carries its code, so the codes are
still there after the user has renamed, filtered or joined the frame. `attrs` would be lost.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.ingest.values import plain_spelling


class ValueLabel(str):
    """A label, which is text in every way, and knows the number that it stands for."""

    code: float

    @classmethod
    def of(cls, code: float, text: str) -> "ValueLabel":
        label = cls(text)
        label.code = code
        return label


def labelled(
    codes: "pd.Series[Any]", labels: Mapping[Any, str], ordered: bool = True
) -> "pd.Series[Any]":
    """The column with labels in place of its codes. A code that has no label stays as it is.

    The categories are in the order of the codes if `ordered`, and otherwise in the alphabet's.
    """
    positions, used = pd.factorize(codes, sort=True)
    used_codes = used.tolist()
    if not any(labels.get(code) for code in used_codes):
        return codes
    times_used = Counter(labels.get(code) for code in used_codes)
    categories = []
    for code in used_codes:
        text = labels.get(code)
        if not text:
            categories.append(code)
            continue
        if times_used[text] > 1:  # Two codes with one label are still two values.
            text = f"{text} ({plain_spelling(code)})"
        categories.append(text if isinstance(code, str) else ValueLabel.of(code, text))
    # As objects, since pandas's own type for text would keep only the letters.
    dtype = pd.CategoricalDtype(pd.Index(categories, dtype=object), ordered=ordered)
    column = pd.Categorical.from_codes(positions, dtype=dtype)
    if not ordered:
        column = column.reorder_categories(pd.Index(sorted(categories, key=str), dtype=object))
    return pd.Series(column, index=codes.index, name=codes.name)


def value_labels(series: "pd.Series[Any]") -> dict[float, str]:
    """The label of each code that has one. It is empty for any other kind of column."""
    if not isinstance(series.dtype, pd.CategoricalDtype):
        return {}
    categories = series.cat.categories.tolist()
    labels = {each.code: str(each) for each in categories if isinstance(each, ValueLabel)}
    # Text with no code has been put there since, so the codes no longer describe the column.
    was_recoded = any(type(each) is str for each in categories)
    return {} if was_recoded else labels


def as_codes(series: "pd.Series[Any]") -> "pd.Series[Any]":
    """The numbers behind a column that has `value_labels`, with NaN for what is missing."""
    codes = [getattr(each, "code", each) for each in series.cat.categories]
    numbers = np.array([*codes, np.nan], dtype=np.float64)[series.cat.codes]
    return pd.Series(numbers, index=series.index, name=series.name)
