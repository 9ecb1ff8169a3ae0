"""Read an engine's results as memory reads rows: the same meanings, levels and exclusions."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Ints, floats
from fairwidgets.core.errors import InputError, listing
from fairwidgets.ingest import factors, limits, values, yes_no
from fairwidgets.ingest.buckets import cross
from fairwidgets.ingest.engines.count_queries import CountQueries, as_slot_totals
from fairwidgets.ingest.engines.failures import SourceChangedError
from fairwidgets.ingest.engines.slot_totals import SlotTotals
from fairwidgets.ingest.engines.table import NO_EXCLUSION, PreparedTable
from fairwidgets.ingest.exclusions import NO_ROWS, nothing_left
from fairwidgets.ingest.parts import NEGATIVE, NOT_KNOWN, POSITIVE, Parts

# Our code for each of the values that an engine gave for a column. None stands for missing.
Codes = dict[Hashable, int]

_UNSEEN = -1


class Codebook:
    """Which bucket and outcome the values in an engine's results stand for.

    The first full pass settles it. A later result that does not fit means that the source changed.
    """

    def __init__(self, queries: CountQueries, result: pd.DataFrame) -> None:
        self._table = table = queries.table
        if not len(result):
            raise InputError(NO_ROWS)
        self._outcome_codes = _outcome_codes(table, result) if "outcome" in result else None
        _refuse_invalid_multipliers(table, result)
        self.excluded = _excluded(table, result)
        kept = result[_is_kept(result)]
        if not len(kept):
            raise nothing_left(self.excluded)

        coded = [_as_factor(queries, kept, column) for column in table.factors]
        self.factors = tuple(each.factor for each in coded)
        # Each bucket's level codes, as a Study holds them.
        self.buckets = cross(coded, len(table.groups), len(table.models)).levels
        self.parts = Parts(len(self.buckets), has_unknown=bool(_lacks_outcome(kept).any()))
        self._level_codes = {
            column: _codes_given(kept[column], each.codes)
            for column, each in zip(table.factors, coded, strict=True)
        }

    def read(self, model: str, result: pd.DataFrame, centre: float) -> SlotTotals:
        """A result of `CountQueries.by_bucket`, without the rows that are left out."""
        if self._table.decided:  # A decision counts as a score of 1 if it flags, and 0 if not.
            scores = floats(self._are_flagging(model, result["slot"]))
            result = result.assign(low=scores, high=scores)
        kept = result[_is_kept(result)]
        part = self.parts.numbers(self.bucket_of(kept), self._outcome_of(kept))
        return as_slot_totals(kept, part.astype(np.intp), centre)

    def check_exclusions(self, result: pd.DataFrame) -> None:
        if _excluded(self._table, result) != self.excluded:
            raise SourceChangedError

    def bucket_of(self, lines: pd.DataFrame) -> Ints:
        levels = [_encoded(lines[column], codes) for column, codes in self._level_codes.items()]
        known = pd.MultiIndex.from_arrays(list(self.buckets.T))
        bucket = known.get_indexer(pd.MultiIndex.from_arrays(levels))
        if not len(bucket) or (bucket == _UNSEEN).any():
            raise SourceChangedError
        return bucket

    def _outcome_of(self, lines: pd.DataFrame) -> Ints:
        if self._outcome_codes is None:
            return np.full(len(lines), NEGATIVE, dtype=np.intp)
        of_missing: Codes = {None: NOT_KNOWN} if self.parts.has_unknown else {}
        return _encoded(lines["outcome"], self._outcome_codes | of_missing)

    def _are_flagging(self, model: str, decisions: "pd.Series[Any]") -> Bools:
        codes, distinct = values.factorize(decisions)
        outcomes = None if self._outcome_codes is None else list(self._outcome_codes)
        meanings = yes_no.decision_meanings(
            self._table.names[model], distinct, outcomes, self._table.roles.arguments.positive
        )
        return yes_no.apply_meanings(codes, meanings)


def check_limits(table: PreparedTable, combinations: pd.DataFrame) -> None:
    """Refuse what even part of the data shows to have too many values, groups or buckets."""
    _check_yes_no_columns(table, combinations)
    kept = combinations[_is_kept(combinations)]
    codes = pd.DataFrame({column: values.factorize(kept[column])[0] for column in table.factors})
    if not len(codes):
        return
    for column in table.factors:
        if column not in table.bins:
            levels = int(codes[column].max()) + 1
            limits.check_levels(table.names[column], levels, column in table.groups)
    if len(table.groups) > 1:
        limits.check_groups(len(codes[table.groups].drop_duplicates()))
    limits.check_buckets(len(codes.drop_duplicates()), len(table.models))


def _check_yes_no_columns(table: PreparedTable, combinations: pd.DataFrame) -> None:
    positive = table.roles.arguments.positive
    if "outcome" in combinations:
        outcomes = _sorted_values(combinations["outcome"])
        # A few values are judged later, when all are known, so that the message can list them.
        if len(outcomes) > yes_no.MOST_SPELLINGS:
            yes_no.check_two("outcome", table.names["outcome"], outcomes, positive)
    if table.decided:
        for model in table.models:
            decisions = _sorted_values(combinations[model])
            if "count" in table.names and positive is None:
                _refuse_a_summary_table(table, model, decisions, combinations)
            yes_no.check_two("prediction", table.names[model], decisions, positive)


def _refuse_a_summary_table(
    table: PreparedTable, model: str, decisions: list[Any], combinations: pd.DataFrame
) -> None:
    """Numbers that may be how many were selected. An engine would take them for decisions."""
    groups_repeat = (combinations["rows"] > 1).any() or combinations.duplicated(table.groups).any()
    is_doubtful = not groups_repeat or not yes_no.is_conventional(decisions)
    if yes_no.could_be_counts(decisions) and max(decisions) > 0 and is_doubtful:
        name = table.names[model]
        raise InputError(
            f"{name!r} has the values {listing(decisions)}. If it says how many of a row's people "
            f"were selected, collect the frame, and give selected={name!r} in place of "
            "prediction=. If it is the decision for all of them, name what flags with positive=.",
            about="prediction",
        )


def _sorted_values(series: "pd.Series[Any]") -> list[Any]:
    """The distinct values, sorted so that messages do not depend on the engine's order."""
    distinct = values.factorize(series)[1]
    return [distinct[position] for position in factors.natural_order(distinct)]


def _outcome_codes(table: PreparedTable, result: pd.DataFrame) -> Codes:
    outcomes = _sorted_values(result["outcome"])
    positive = table.roles.arguments.positive
    meanings = yes_no.outcome_meanings(table.names["outcome"], outcomes, positive)
    return {
        outcome: POSITIVE if is_positive else NEGATIVE
        for outcome, is_positive in zip(outcomes, meanings, strict=True)
    }


def _lacks_outcome(result: pd.DataFrame) -> Bools:
    if "outcome" not in result:
        return np.zeros(len(result), dtype=bool)
    lacks: Bools = values.factorize(result["outcome"])[0] == values.MISSING_CODE
    return lacks


def _exclusion_codes(result: pd.DataFrame) -> Ints:
    return result["exclusion"].to_numpy(dtype=np.intp)


def _is_kept(result: pd.DataFrame) -> Bools:
    is_kept: Bools = _exclusion_codes(result) == NO_EXCLUSION
    return is_kept


def _excluded(table: PreparedTable, result: pd.DataFrame) -> dict[str, int]:
    """How many people are left out for each reason."""
    people = floats(result["people" if "people" in result else "rows"])
    codes = _exclusion_codes(result)
    lost = {reason: people[codes == code].sum() for code, reason in table.reasons.items()}
    return {reason: int(number) for reason, number in lost.items() if number}


def _refuse_invalid_multipliers(table: PreparedTable, result: pd.DataFrame) -> None:
    code_of = {reason: code for code, reason in table.reasons.items()}
    for role, valid in values.VALID_MULTIPLIERS.items():
        if role not in table.names:
            continue
        rows = result["rows"][result["exclusion"] == code_of[f"invalid {role}"]].sum()
        if rows:
            raise InputError(
                f"The {role} {table.names[role]!r} is wrong in {rows:,} of the rows. It must hold "
                f"{valid}."
            )


def _as_factor(queries: CountQueries, lines: pd.DataFrame, column: str) -> factors.Coded:
    """A group column or covariate, read by memory's own code as if each line were a row."""
    table = queries.table
    name = table.names[column]
    is_group = column in table.groups
    if column in queries.periods:
        return queries.periods[column].as_strata(lines[column])
    if column not in queries.bin_edges:
        return factors.as_factor(lines[column].rename(name), is_group)

    # Each line's least value stands for it, since all its values are in one bin. If any value has
    # a fraction, one such is added at the end, so that the bins are not labelled as whole numbers.
    least = floats(values.numbers(name, lines[f"least_{column}"]))
    fractions = floats(lines[f"fraction_{column}"])
    examples = np.append(least, fractions[np.isfinite(fractions)][:1])
    series = pd.Series(examples.astype(table.precision(column)), name=name)
    # An empty list of edges would be refused. An infinite edge is accepted, and then ignored.
    edges = np.append(queries.bin_edges[column], np.inf)
    factor, codes = factors.as_bins(series, edges, None, is_group)
    return factors.Coded(factor, codes[: len(lines)])


def _codes_given(series: "pd.Series[Any]", codes: NDArray[Any]) -> Codes:
    """From each line's value and the code that it was given, the code of each distinct value."""
    positions, distinct = values.factorize(series)
    value_at = [*distinct, None]
    present, first_lines = np.unique(positions, return_index=True)
    return {
        value_at[position]: int(codes[line])
        for position, line in zip(present, first_lines, strict=True)
    }


def _encoded(series: "pd.Series[Any]", codes: Codes) -> Ints:
    """Each line's code. Every value must have been seen in the first pass."""
    positions, distinct = values.factorize(series)
    code_at = np.array([codes.get(value, _UNSEEN) for value in (*distinct, None)], dtype=np.intp)
    encoded: Ints = code_at[positions]
    if (encoded == _UNSEEN).any():
        raise SourceChangedError
    return encoded
