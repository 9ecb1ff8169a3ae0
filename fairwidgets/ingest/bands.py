"""Scores that are ordered names, such as Low, Medium and High. They count as 1, 2, 3."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.scale import MOST_BANDS
from fairwidgets.ingest.missing import numbers_among
from fairwidgets.ingest.spelling import fold_name
from fairwidgets.ingest.values import factorize

_RANKS = {
    "verylow": 0,
    "low": 1,
    "lowmedium": 2,
    "mediumlow": 2,
    "lowmoderate": 2,
    "medium": 3,
    "moderate": 3,
    "med": 3,
    "mid": 3,
    "mediumhigh": 4,
    "moderatehigh": 4,
    "high": 5,
    "veryhigh": 6,
}


def band_order(names: Sequence[Any]) -> list[Any]:
    """From lowest to highest, if the words themselves tell."""
    if len(names) > MOST_BANDS:
        return []
    ranks = {name: _RANKS.get(fold_name(name).removesuffix("risk"), -1) for name in names}
    return [] if -1 in ranks.values() else sorted(names, key=ranks.__getitem__)


def as_bands(series: "pd.Series[Any]") -> tuple[Floats, list[str]] | None:
    """Each row's place in the order, and the names; None for any other column."""
    if series.dtype.kind != "O":
        return None
    codes, found = factorize(series)
    names = band_order(found)
    # A declared order stands, but not one that is merely the alphabet's: High, Low, Medium.
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered:
        declared = series.cat.categories.tolist()
        if not names or declared != sorted(declared, key=str):
            names = declared
    if not names or numbers_among(names):
        return None
    # Spellings of one band, such as "Low" and "low", are one.
    keys = list(dict.fromkeys(map(fold_name, names)))
    places = floats([*(keys.index(fold_name(name)) + 1 for name in found), np.nan])
    return places[codes], [next(str(n) for n in names if fold_name(n) == key) for key in keys]
