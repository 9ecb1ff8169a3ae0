"""Read an engine's totals as memory reads rows: the same meanings, levels and exclusions."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.errors import InputError, listing
from fairwidgets.ingest import factors, limits, values, yes_no
from fairwidgets.ingest.engines.count_queries import CountQueries, as_lines
from fairwidgets.ingest.engines.slot_totals import SlotTotals, SourceChangedError
from fairwidgets.ingest.engines.table import PreparedTable
from fairwidgets.ingest.memory.counting import NO_ROWS, cross, nothing_left

_MOST_SPELLINGS = 20  # "Yes", "yes" and "YES" may be three values, but only so many are.


class Codebook:
    """Settled by the first full pass. Later passes must fit it, or the source has changed."""

    def __init__(self, scan: CountQueries, totals: pd.DataFrame) -> None:
        self._table = table = scan.table
        if not len(totals):
            raise InputError(NO_ROWS)
        self._outcomes: list[Any] | None = None
        self._is_positive: dict[Hashable, int] = {}
        if "outcome" in totals:
            found = self._outcomes = _sorted_values(totals["outcome"])
            meanings = yes_no.outcome_meanings(
                table.names["outcome"], found, table.roles.arguments.positive
            )
            self._is_positive = dict(zip(found, meanings, strict=True))
        _refuse_invalid_amounts(table, totals)
        self.excluded = _excluded(table, totals)
        kept = totals[_is_kept(totals)]
        if not len(kept):
            raise nothing_left(self.excluded)
        coded = [_as_factor(scan, kept, column) for column in table.factors]
        self.factors = tuple(factor for factor, _ in coded)
        self.buckets = cross(coded, len(table.groups), len(table.models))[1]
        self._codes = [
            _lookup(kept[column], codes)
            for column, (_, codes) in zip(table.factors, coded, strict=True)
        ]

    def lines(self, model: str, totals: pd.DataFrame, centre: float) -> SlotTotals:
        if self._table.decided:
            flagged = floats(self._decisions(model, totals["slot"]))
            totals = totals.assign(low=flagged, high=flagged)
        kept = totals[_is_kept(totals)]
        codes = list(map(_looked_up, (kept[column] for column in self._table.factors), self._codes))
        known = pd.MultiIndex.from_arrays(list(self.buckets.T))
        bucket = known.get_indexer(pd.MultiIndex.from_arrays(codes))
        if not len(bucket) or (bucket < 0).any():
            raise SourceChangedError
        positive = _looked_up(kept["outcome"], self._is_positive) if "outcome" in kept else 0
        return as_lines(kept, 2 * bucket + positive, centre)

    def check_exclusions(self, totals: pd.DataFrame) -> None:
        if _excluded(self._table, totals) != self.excluded:
            raise SourceChangedError

    def _decisions(self, model: str, series: "pd.Series[Any]") -> Bools:
        codes, found = values.factorize(series)
        name, positive = self._table.names[model], self._table.roles.arguments.positive
        meanings = yes_no.decision_meanings(name, found, self._outcomes, positive)
        return yes_no.apply_meanings(codes, meanings)


def check_limits(table: PreparedTable, combinations: pd.DataFrame) -> int:
    """Refuse what even part of the data shows to be too much. Returns the buckets seen."""
    for column in ("outcome", *(table.models if table.decided else ())):
        found = _sorted_values(combinations[column]) if column in combinations else []
        if column != "outcome":
            yes_no.check_two(
                "prediction", table.names[column], found, table.roles.arguments.positive
            )
        elif len(found) > _MOST_SPELLINGS:
            raise InputError(
                f"The outcome {table.names[column]!r} has many values ({listing(found)}), and an "
                "audit needs two. Recode it, setting unknown outcomes to missing."
            )
    kept = combinations[_is_kept(combinations)]
    codes = pd.DataFrame({column: values.factorize(kept[column])[0] for column in table.factors})
    if not len(codes):
        return 0
    for column in table.factors:
        if column not in table.bins:
            levels = int(codes[column].max()) + 1
            limits.check_levels(table.names[column], levels, column in table.groups)
    if len(table.groups) > 1:
        limits.check_groups(len(codes[table.groups].drop_duplicates()))
    buckets = len(codes.drop_duplicates())
    limits.check_buckets(buckets, len(table.models))
    return buckets


def _sorted_values(series: "pd.Series[Any]") -> list[Any]:
    found = values.factorize(series)[1]
    return [found[position] for position in factors.natural_order(found)]


def _faults(totals: pd.DataFrame) -> Ints:
    """Each line's position among the table's reasons, or -1 for a missing outcome."""
    fault = totals["fault"].to_numpy(dtype=np.intp)
    if "outcome" not in totals:
        return fault
    return np.where(values.factorize(totals["outcome"])[0] < 0, -1, fault)


def _is_kept(totals: pd.DataFrame) -> Bools:
    kept: Bools = _faults(totals) == 0
    return kept


def _refuse_invalid_amounts(table: PreparedTable, totals: pd.DataFrame) -> None:
    for code, reason in enumerate(table.reasons):
        if reason.startswith("invalid") and (rows := totals["rows"][totals["fault"] == code].sum()):
            role = reason.split()[-1]
            whole = "whole numbers of 0 or more; for fractions use weight="
            raise InputError(
                f"The {role} {table.names[role]!r} is wrong in {rows:,} of the rows. It must hold "
                f"{whole if role == 'count' else 'finite numbers of 0 or more'}."
            )


def _excluded(table: PreparedTable, totals: pd.DataFrame) -> dict[str, int]:
    people = floats(totals["people" if "people" in totals else "rows"])
    reasons = ["missing outcome", *table.reasons]
    lost = np.bincount(_faults(totals) + 1, people, len(reasons)).tolist()
    return {reason: int(n) for reason, n in zip(reasons, lost, strict=True) if reason and n}


def _as_factor(scan: CountQueries, kept: pd.DataFrame, column: str) -> factors.Coded:
    table = scan.table
    name, is_group = table.names[column], column in table.groups
    if column not in scan.edges:
        return factors.as_factor(kept[column].rename(name), is_group)
    # Each line's least value stands for it. One value with a fraction, if any, sets the labels.
    examples: Floats = floats(values.numbers(name, kept[f"raw_{column}"]))
    odd = floats(kept[f"odd_{column}"])
    examples = np.append(examples, odd[np.isfinite(odd)][:1])
    series = pd.Series(examples.astype(table.precision(column)), name=name)
    edges = np.append(scan.edges[column], np.inf)  # Still a list of edges, when there are none.
    factor, codes = factors.as_bins(series, edges, None, is_group)
    return factor, codes[: len(kept)]


def _lookup(series: "pd.Series[Any]", codes: NDArray[Any]) -> dict[Hashable, int]:
    """The code that each of the engine's values was given; None stands for missing."""
    own, found = values.factorize(series)
    present, firsts = np.unique(own, return_index=True)
    keys = [*found, None]
    return {keys[code]: int(codes[first]) for code, first in zip(present, firsts, strict=True)}


def _looked_up(series: "pd.Series[Any]", lookup: dict[Hashable, int]) -> Ints:
    own, found = values.factorize(series)
    codes: Ints = np.array([lookup.get(value, -1) for value in (*found, None)], dtype=np.intp)[own]
    if (codes < 0).any():
        raise SourceChangedError
    return codes
