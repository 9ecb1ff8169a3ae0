"""Scores that are ordered names, such as Low, Medium and High. They count as 1, 2, 3."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.scale import MOST_BANDS
from fairwidgets.core.errors import unknown
from fairwidgets.ingest.missing import numbers_among
from fairwidgets.ingest.spelling import fold, fold_name
from fairwidgets.ingest.values import factorize

# The words whose order is known, as `fold_name` spells them.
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


class Bands(NamedTuple):
    # Each row's place in the order, from 1, or NaN where it has none.
    scores: Floats
    # From lowest to highest.
    names: list[str]


def band_order(names: Sequence[Any]) -> list[Any]:
    """The names from lowest to highest, or nothing if the words themselves do not tell."""
    if len(names) > MOST_BANDS:
        return []
    words = {name: fold_name(name).removesuffix("risk") for name in names}
    if not all(word in _RANKS for word in words.values()):
        return []
    return sorted(names, key=lambda name: _RANKS[words[name]])


def as_bands(series: "pd.Series[Any]") -> Bands | None:
    """The column as bands, or None if it does not hold names whose order is known."""
    if series.dtype.kind != "O":
        return None
    _, distinct = factorize(series)
    ordered = _in_order(series, distinct)
    if not ordered or numbers_among(ordered):
        return None
    # Spellings of one band, such as "Low" and "low", share a place. The first one names the band.
    name_by_word: dict[str, str] = {}
    for name in ordered:
        name_by_word.setdefault(_word_of(name), str(name))
    names = list(name_by_word.values())
    return Bands(scores=places_among(names, series), names=names)


def places_among(names: Sequence[str], series: "pd.Series[Any]") -> Floats:
    """Each row's place among the bands, from 1 and in any spelling, or NaN where it has none."""
    codes, distinct = factorize(series)
    place_of = {_word_of(name): place for place, name in enumerate(names, start=1)}
    for value in distinct:
        if _word_of(value) not in place_of:
            raise unknown(f"band of {series.name!r} named", value, names)
    places = floats([*(place_of[_word_of(value)] for value in distinct), np.nan])
    return floats(places[codes])


def _word_of(name: object) -> str:
    """Equal for "Very high" and "very_high", but not for the grades "A" and "A-"."""
    return re.sub(r"(?<=[^\W\d])[\s_-]+(?=[^\W\d])|\s+", "", fold(name))


def _in_order(series: "pd.Series[Any]", distinct: list[Any]) -> list[Any]:
    """The order that the column declares, or else the one that its words tell."""
    by_words = band_order(distinct)
    if not (isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered):
        return by_words
    declared: list[Any] = series.cat.categories.tolist()
    # High, Low, Medium is the alphabet's order, and hardly what the user meant to declare.
    is_alphabetical = declared == sorted(declared, key=str)
    return by_words if by_words and is_alphabetical else declared
