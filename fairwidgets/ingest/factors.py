"""Read a group column or covariate as levels in a stable order."""

import math
import numbers
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import MISSING, Factor
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, listing, number, warn
from fairwidgets.core.parallel import CORES, for_each
from fairwidgets.ingest import limits, values
from fairwidgets.ingest.missing import is_no_value_mark
from fairwidgets.ingest.spelling import MERGED, ForgivingFactor, fold
from fairwidgets.text.numbers import plain

Coded = tuple[Factor, NDArray[Any]]

_FIRST_ROWS = 10_000


def as_factor(series: "pd.Series[Any]", is_group: bool) -> Coded:
    name = str(series.name)
    if len(series) > 10 * _FIRST_ROWS:  # An id column gives itself away before it is all hashed.
        limits.check_levels(name, len(values.factorize(series.iloc[:_FIRST_ROWS])[1]), is_group)
    codes, found = _factorized(series)
    limits.check_levels(name, len(found), is_group)
    if marks := list(filter(is_no_value_mark, found)):
        return as_factor(series.mask(series.isin(marks)), is_group)
    if isinstance(series.dtype, pd.CategoricalDtype):
        declared = {level: rank for rank, level in enumerate(series.cat.categories.tolist())}
        order = sorted(range(len(found)), key=lambda code: declared[found[code]])
    else:
        order = natural_order(found)
    warn_of_spellings(name, found)
    factor, codes = _coded(name, codes, [found[code] for code in order], np.argsort(order))
    return ForgivingFactor(name, factor.levels) if series.attrs.get(MERGED) else factor, codes


def _factorized(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """Arrow hashes text without the interpreter lock, so each core can take a part."""
    if getattr(series.dtype, "storage", None) != "pyarrow" or len(series) < 10 * _FIRST_ROWS:
        return values.factorize(series)
    step, known = -(-len(series) // CORES), dict[Any, int]()
    parts = [series.iloc[start : start + step] for start in range(0, len(series), step)]
    coded = []
    for codes, found in for_each(values.factorize, parts, list(map(len, parts))):
        places = [*(known.setdefault(value, len(known)) for value in found), -1]
        coded.append(np.array(places, dtype=np.min_scalar_type(-len(known) - 1)).take(codes))
    return np.concatenate(coded), list(known)


def as_bins(series: "pd.Series[Any]", bins: Any, people: Floats | None, is_group: bool) -> Coded:
    """Right-closed bins. Values past the outer edges get open bins, so nobody is dropped."""
    name = str(series.name)
    column = values.numbers("binned column", series)
    known = np.isfinite(column)
    if isinstance(bins, numbers.Integral):
        parts = int(number(f"bins[{name!r}]", bins, 1, limits.MOST_STRATA))
        order = np.argsort(column[known])
        per_score = None if people is None else Totals(people=people[known][order])
        everyone = Distribution(floats(column[known][order]), per_score)
        cuts = everyone.quantiles(np.arange(1, parts) / parts) if known.any() else floats([])
        edges = np.unique(floats([number(name, cut) for cut in cuts.astype(column.dtype)]))
    else:
        edges = given_edges(name, bins)
    limits.check_levels(name, len(edges) + 1, is_group)
    codes = np.where(np.isnan(column), -1, edges.astype(column.dtype).searchsorted(column))
    whole = bool((column[known] % 1 == 0).all())
    labels = bin_labels(edges, whole, float(column[known].min(initial=math.inf)))
    used = np.flatnonzero(np.bincount(codes + 1, minlength=len(labels) + 1)[1:])
    ranks = used.searchsorted(np.arange(len(labels)))
    return _coded(name, codes, [labels[code] for code in used], ranks)


def given_edges(name: str, bins: Any) -> Floats:
    try:
        edges = floats(bins)
    except (TypeError, ValueError):
        edges = floats([])
    if edges.ndim != 1 or not len(edges) or np.isnan(edges).any() or (np.diff(edges) <= 0).any():
        raise InputError(
            f"bins[{name!r}] must be a number of quantile bins or a list of rising edges, "
            f"not {bins!r}."
        )
    return edges[np.isfinite(edges)]


def bin_labels(edges: Floats, whole: bool, lowest: float) -> list[str]:
    """Names for the bins below, between and above the edges."""
    if not len(edges):
        return ["all"]
    cuts = (np.floor(edges) if whole else edges).tolist()
    labels = [plain(lowest) if lowest == cuts[0] else f"<={plain(cuts[0])}"]
    for start, end in pairwise(cuts):
        if not whole:
            labels.append(f"({plain(start)}, {plain(end)}]")
        elif start + 1 >= end:
            labels.append(plain(end))
        else:
            labels.append(f"{plain(start + 1)}{'-' if start >= -1 else ' to '}{plain(end)}")
    return [*labels, f">{plain(cuts[-1])}"]


def natural_order(found: Sequence[Any]) -> list[int]:
    try:
        return sorted(range(len(found)), key=found.__getitem__)
    except TypeError:
        return sorted(range(len(found)), key=lambda i: (type(found[i]).__name__, str(found[i])))


def warn_of_spellings(name: str, found: Sequence[Any]) -> None:
    alike: dict[str, list[Any]] = {}
    for value in found:
        alike.setdefault(fold(value), []).append(value)
    repeats = next((spellings for spellings in alike.values() if len(spellings) > 1), None)
    if repeats:
        warn(
            f"Column {name!r} has values that differ only in case, spaces or type "
            f"({listing(repeats)}). They count as separate; if they are one, clean the column."
        )


def _coded(name: str, codes: NDArray[Any], levels: list[Hashable], ranks: NDArray[Any]) -> Coded:
    if MISSING not in levels and codes.min() < 0:
        levels = [*levels, MISSING]
    # A code of -1 picks the last entry.
    table = np.append(ranks, levels.index(MISSING) if MISSING in levels else 0)
    return Factor(name, tuple(levels)), table.astype(np.min_scalar_type(len(levels))).take(codes)
