"""What `Audit.decide` does: apply the cutoffs in force to new rows."""

import math
import os
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import MISSING, Factor
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest import values
from fairwidgets.ingest.files.tables import read_table
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.missing import without
from fairwidgets.ingest.spelling import fold

_EDGE = r"(-?[0-9.]+(?:e[-+]?[0-9]+)?)"
# The forms of a bin's label, and the ends that each stands for: above the first, up to the second.
_BINS: dict[str, Any] = {
    f"<={_EDGE}": lambda end: (-math.inf, end),
    f">{_EDGE}": lambda start: (start, math.inf),
    rf"\({_EDGE}, {_EDGE}\]": lambda start, end: (start, end),
    f"{_EDGE}(?:-| to ){_EDGE}": lambda first, end: (first - 1, end),
    _EDGE: lambda only: (only - 1, only),
}


def decide(comparison: Comparison, data: Any) -> "pd.Series[Any]":
    study, state = comparison.study, comparison.state
    study.need_score("Deciding")
    frame = Frame(read_table(data) if isinstance(data, str | os.PathLike) else data)
    scores = _scores(comparison, frame.column(state.model))
    cutoffs = np.full(len(scores), state.cutoffs[state.model])
    if state.group_cutoffs.get(state.model) or all(name in frame for name in state.group_by):
        cutoffs = _cutoffs(comparison, frame)
    cutoffs = cutoffs.astype(scores.dtype)
    flagged = scores >= cutoffs if study.inclusive else scores > cutoffs
    decisions = pd.Series(flagged, index=frame.index, name="flagged")
    if unscored := int((~np.isfinite(scores)).sum()):
        warn(
            f"{unscored:,} of the rows have no {state.model!r}. "
            "Their decision is missing, not a no."
        )
        return decisions.astype("boolean").mask(~np.isfinite(scores))
    return decisions


def _scores(comparison: Comparison, column: "pd.Series[Any]") -> Any:
    study, model = comparison.study, comparison.state.model
    if not_scored := dict(study.not_scored).get(model):
        column = without(column, not_scored)
    if model in dict(study.band_names):
        codes, found = values.factorize(column)
        return floats([*(study.cutoff_of(model, str(name)) for name in found), math.nan])[codes]
    scores = values.numbers("score", column)
    low, high = comparison.scale.span
    if strays := int(((scores < 2 * low - high) | (scores > 2 * high - low)).sum()):
        warn(
            f"{strays:,} scores lie far outside {low:g} to {high:g}. Check the scale of {model!r}."
        )
    return scores


def _cutoffs(comparison: Comparison, frame: Frame) -> Floats:
    grouping, state = comparison.grouping, comparison.state
    if absent := [factor.name for factor in grouping.factors if factor.name not in frame]:
        raise InputError(f"Groups have cutoffs of their own, so the data needs {listing(absent)}.")
    columns = [frame.column(factor.name) for factor in grouping.factors]
    codes = np.column_stack(list(map(_codes, grouping.factors, columns)))
    groups, first, group_of_row = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    is_unseen = np.array(
        [tuple(group) not in grouping.buckets for group in groups.tolist()], dtype=bool
    )
    if is_unseen.any():
        example = " · ".join(str(column.iloc[first[is_unseen][0]]) for column in columns)
        warn(
            f"{is_unseen[group_of_row].sum():,} of the rows are in groups that the audit has not "
            f"seen, such as {example!r}. They get the shared cutoff."
        )
    by_group = floats([state.cutoff_of(tuple(group)) for group in groups.tolist()])
    return by_group[group_of_row.ravel()]


def _codes(factor: Factor, column: "pd.Series[Any]") -> Ints:
    """Each row's level, or -1. A saved audit knows its bins only by their labels."""
    codes, found = values.factorize(column)
    by_spelling = {values.plain_spelling(label): code for code, label in enumerate(factor.labels)}
    bins = {code: ends for code, level in enumerate(factor.levels) if (ends := _ends(level))}

    def code_of(value: Any) -> int:
        if bins and isinstance(value, int | float):
            return next((code for code, (start, end) in bins.items() if start < value <= end), -1)
        try:
            return factor.code(value)
        except InputError:
            return by_spelling.get(values.plain_spelling(value), -1)

    known = [*map(code_of, found), by_spelling.get(fold(MISSING), -1)]
    levels: Ints = np.array(known, dtype=np.intp)[codes]
    return levels


def _ends(level: object) -> Any:
    for form, ends in _BINS.items() if isinstance(level, str) else ():
        if found := re.fullmatch(form, str(level)):
            with suppress(ValueError):
                return ends(*map(float, found.groups()))
    return None
