"""Read a group column or covariate as levels in a stable order."""

import math
import numbers
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import MISSING, Bin, Factor
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.counts.unknown import looks_like_a_code, unknown_among
from fairwidgets.core.errors import InputError, listing, number, warn
from fairwidgets.core.parallel import CORES, for_each
from fairwidgets.ingest import limits, values
from fairwidgets.ingest.files.value_labels import value_labels
from fairwidgets.ingest.missing import is_no_value_mark
from fairwidgets.ingest.not_numbers import as_not_known, is_number
from fairwidgets.ingest.periods.days import read_days
from fairwidgets.ingest.spelling import MERGED, ForgivingFactor, fold
from fairwidgets.ingest.stray_codes import MOST_CODES
from fairwidgets.text.numbers import plain

# A column of at least this many rows is worth a look at its start, and worth sharing among cores.
_MANY_ROWS = 100_000
_FIRST_ROWS = 10_000
# The code of a value that is in none of a factor's levels.
UNSEEN = -1


class Coded(NamedTuple):
    factor: Factor
    # Each row's position in the factor's levels. Rows with no value have the level `MISSING`.
    codes: NDArray[Any]


@dataclass(frozen=True, eq=False)
class LabelledFactor(Factor):
    """Levels from Stata or SPSS. A level's code finds it, as its label does."""

    value_labels: Mapping[float, str] = field(default_factory=dict)

    def find(self, value: object) -> int | None:
        own = super().find(value)
        return super().find(as_label(value, self.value_labels)) if own is None else own


def as_label(value: Any, labels: Mapping[float, str]) -> Any:
    """The label of a code. Anything else is kept. The command line gives a code as text."""
    is_code = is_number(value) and not isinstance(value, bool) and value not in labels.values()
    return labels.get(float(value), value) if is_code else value


def as_factor(series: "pd.Series[Any]", is_group: bool) -> Coded:
    """A level for each distinct value, in the column's declared order, or else sorted."""
    name = str(series.name)
    if len(series) > _MANY_ROWS:  # An id column gives itself away before it is all hashed.
        limits.check_levels(name, len(values.factorize(series.iloc[:_FIRST_ROWS])[1]), is_group)
    codes, distinct = _factorize_in_parallel(series)
    limits.check_levels(name, len(distinct), is_group)
    marks = [value for value in distinct if is_no_value_mark(value)]
    if marks:
        return as_factor(series.mask(series.isin(marks)), is_group)

    if isinstance(series.dtype, pd.CategoricalDtype):
        declared = {level: rank for rank, level in enumerate(series.cat.categories.tolist())}
        order = sorted(range(len(distinct)), key=lambda code: declared[distinct[code]])
    else:
        order = natural_order(distinct)
    warn_of_spellings(name, distinct)
    levels = [distinct[code] for code in order]
    coded = _recoded(name, codes, levels, level_of_code=np.argsort(order))
    if labels := value_labels(series):
        return Coded(LabelledFactor(name, coded.factor.levels, value_labels=labels), coded.codes)
    if series.attrs.get(MERGED):
        return Coded(ForgivingFactor(name, coded.factor.levels), coded.codes)
    return coded


def _factorize_in_parallel(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """As `factorize`. Arrow hashes without the interpreter lock, so each core can take a chunk."""
    if getattr(series.dtype, "storage", None) != "pyarrow" or len(series) < _MANY_ROWS:
        return values.factorize(series)
    size = math.ceil(len(series) / CORES)
    chunks = [series.iloc[start : start + size] for start in range(0, len(series), size)]
    # Each chunk numbers its values in its own way, so its codes are translated to shared ones.
    shared_codes: dict[Any, int] = {}
    translated = []
    for codes, distinct in for_each(values.factorize, chunks, [len(chunk) for chunk in chunks]):
        for value in distinct:
            shared_codes.setdefault(value, len(shared_codes))
        translation = [*(shared_codes[value] for value in distinct), values.MISSING_CODE]
        smallest_signed_type = np.min_scalar_type(-len(shared_codes) - 1)
        translated.append(np.array(translation, dtype=smallest_signed_type).take(codes))
    return np.concatenate(translated), list(shared_codes)


def as_bins(
    series: "pd.Series[Any]",
    bins: Any,
    people: Floats | None,
    is_group: bool,
    has_outcome: Bools | None = None,
) -> Coded:
    """Right-closed bins. Values past the outer edges get open bins, so nobody is dropped.

    `bins` is a list of edges, or a number of bins that are to hold equally many people. `people`
    is the count column, if there is one.
    """
    name = str(series.name)
    column = values.numbers("binned column", series)
    if isinstance(bins, numbers.Integral):
        edges = _quantile_edges(name, column, bins, people, has_outcome)
    else:
        edges = given_edges(name, bins)
    limits.check_levels(name, len(edges) + 1, is_group)
    codes = _bin_of_each(column, edges)

    finite = column[np.isfinite(column)]
    labels = bin_labels(
        edges, whole=bool((finite % 1 == 0).all()), lowest=float(finite.min(initial=math.inf))
    )
    # Only bins with someone in them become levels. The extra entry takes the missing.
    is_used = np.zeros(len(labels) + 1, dtype=bool)
    is_used[codes] = True
    used = np.flatnonzero(is_used[:-1])
    level_of_code = used.searchsorted(np.arange(len(labels)))
    coded = _recoded(name, codes, [labels[code] for code in used], level_of_code)
    if not is_group:
        return coded
    every_bin = _bins_between(edges)
    used_bins = {labels[code]: every_bin[code] for code in used}
    return coded._replace(factor=replace(coded.factor, bins=used_bins))


def warn_of_binned_codes(name: str, column: NDArray[Any]) -> None:
    """An age of 8888 would go into the highest bin, and nobody would see it there."""
    ends = (np.fmin.reduce(column, initial=np.inf), np.fmax.reduce(column, initial=-np.inf))
    if not any(looks_like_a_code(f"{end:.12g}") for end in ends):
        return
    distinct = np.unique(column[np.isfinite(column)])
    outermost = np.union1d(distinct[: MOST_CODES + 1], distinct[-MOST_CODES - 1 :])
    if codes := [int(code) for code in unknown_among([f"{value:.12g}" for value in outermost])]:
        warn(
            f"{name!r} has {listing(codes)}, far from its other values, which may mean "
            f'"not known". Those people are in an outer bin. To set them apart, give '
            f"missing={ {name: codes} } (--missing on the command line).",
            remedies=[as_not_known(name, codes)],
        )


def _bin_of_each(column: NDArray[Any], edges: Floats) -> Ints:
    """A position among `_bins_between` the edges, or the code of a missing value."""
    # Edges take the column's precision, so that a float32 0.3 is not above an edge of 0.3.
    bin_of_row = edges.astype(column.dtype).searchsorted(column)
    return np.where(np.isnan(column), values.MISSING_CODE, bin_of_row)


def _bins_between(edges: Floats) -> list[Bin]:
    return [Bin(*pair) for pair in pairwise([-math.inf, *edges.tolist(), math.inf])]


def codes_among(factor: Factor, series: "pd.Series[Any]") -> Ints:
    """Each row's position among the levels that an audit already has, or `UNSEEN`."""
    missing = factor.levels.index(MISSING) if MISSING in factor.levels else UNSEEN
    holds_labels = series.dtype.kind == "O" and series.dropna().isin(factor.labels).all()
    if factor.bins and not holds_labels:
        edges = np.unique(floats(list(factor.bins.values())))
        edges = edges[np.isfinite(edges)]
        codes = _bin_of_each(values.numbers("binned column", series), edges)
        level_of = {each: factor.code(label) for label, each in factor.bins.items()}
        levels = [level_of.get(each, UNSEEN) for each in _bins_between(edges)]
    elif isinstance(first := factor.levels[0], pd.Period) and (days := read_days(series)):
        codes = days.codes
        levels = _levels_of(factor, [pd.Period(day, first.freqstr) for day in days.days.tolist()])
    else:
        codes, distinct = values.factorize(series)
        levels = [
            missing if is_no_value_mark(value) else level
            for value, level in zip(distinct, _levels_of(factor, distinct), strict=True)
        ]
    found: Ints = np.array([*levels, missing], dtype=np.intp)[codes]
    return found


def _levels_of(factor: Factor, distinct: Sequence[Any]) -> list[int]:
    """Each value's own level, or else the only one that is the same word in another spelling."""
    by_spelling: dict[str, int] = {}
    for code, label in enumerate(factor.labels):
        spelling = values.plain_spelling(label)
        by_spelling[spelling] = UNSEEN if spelling in by_spelling else code
    levels = []
    for value in distinct:
        own = factor.find(value)
        levels.append(by_spelling.get(values.plain_spelling(value), UNSEEN) if own is None else own)
    return levels


def _quantile_edges(
    name: str, column: NDArray[Any], bins: Any, people: Floats | None, has_outcome: Bools | None
) -> Floats:
    shares = quantile_shares(name, bins)
    is_used = np.isfinite(column)
    # Old notes and homework name bins that were cut among the people with a known outcome.
    if has_outcome is not None and (is_used & has_outcome).any():
        is_used &= has_outcome
    finite = column[is_used]
    if not len(finite):
        return floats([])
    order = np.argsort(finite)
    per_score = None if people is None else Totals(people=people[is_used][order])
    everyone = Distribution(floats(finite[order]), per_score)
    return edges_at(name, everyone.quantiles(shares), column.dtype.name)


def quantile_shares(name: str, bins: Any) -> Floats:
    """The share of people below each edge, for this many equal bins: 4 gives 0.25, 0.5 and 0.75."""
    count = int(number(f"bins[{name!r}]", bins, 1, limits.MOST_STRATA))
    return floats(np.arange(1, count) / count)


def edges_at(name: str, quantiles: Floats, precision: str) -> Floats:
    """Quantiles as distinct edges, each the number that a user would type: 0.3 for a float32."""
    return np.unique(floats([number(name, quantile) for quantile in quantiles.astype(precision)]))


def given_edges(name: str, bins: Any) -> Floats:
    """The user's edges, checked. Infinite ones are dropped: the outer bins are open anyway."""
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
    """Names for the bins below, between and above the edges.

    If all the values are `whole`, a bin is named by those that it holds: "26-40" for (25, 40].
    """
    if not len(edges):
        return ["all"]
    cuts = (np.floor(edges) if whole else edges).tolist()
    first = plain(lowest) if lowest == cuts[0] else f"<={plain(cuts[0])}"
    if whole:
        inner = [_whole_numbers_label(start + 1, end) for start, end in pairwise(cuts)]
    else:
        inner = [f"({plain(start)}, {plain(end)}]" for start, end in pairwise(cuts)]
    return [first, *inner, f">{plain(cuts[-1])}"]


def _whole_numbers_label(first: float, last: float) -> str:
    if first >= last:
        return plain(last)
    separator = "-" if first >= 0 else " to "  # "-5--2" would be hard to read.
    return f"{plain(first)}{separator}{plain(last)}"


def natural_order(distinct: Sequence[Any]) -> list[int]:
    """The positions that sort the values. Types that cannot be compared go by type, then text."""
    positions = range(len(distinct))
    try:
        return sorted(positions, key=lambda at: distinct[at])
    except TypeError:
        return sorted(positions, key=lambda at: (type(distinct[at]).__name__, str(distinct[at])))


def warn_of_spellings(name: str, distinct: Sequence[Any]) -> None:
    """Warn once, if some values seem to be one word typed in different ways."""
    by_word: dict[str, list[Any]] = {}
    for value in distinct:
        by_word.setdefault(fold(value), []).append(value)
    repeats = [spellings for spellings in by_word.values() if len(spellings) > 1]
    if repeats:
        warn(
            f"Column {name!r} has values that differ only in case, spaces or type "
            f"({listing(repeats[0])}). They count as separate; if they are one, clean the column."
        )


def _recoded(
    name: str, codes: NDArray[Any], levels: list[Hashable], level_of_code: NDArray[Any]
) -> Coded:
    """Turn codes into positions in `levels`, adding a level for the missing if there are any."""
    if MISSING not in levels and codes.min() == values.MISSING_CODE:
        levels = [*levels, MISSING]
    missing_level = levels.index(MISSING) if MISSING in levels else 0  # The 0 is never looked up.
    lookup = np.append(level_of_code, missing_level).astype(np.min_scalar_type(len(levels)))
    return Coded(Factor(name, tuple(levels)), lookup.take(codes))
