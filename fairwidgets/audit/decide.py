"""What `Audit.decide` does: apply the cutoffs in force to new rows.

A cell becomes a score or a group by the functions of `ingest` that the audit's own cells went
through, so on the audit's own rows the decisions are those that it counted.
"""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import Bin, Factor
from fairwidgets.core.counts.names import key_text
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, listing, unknown, warn
from fairwidgets.ingest import values
from fairwidgets.ingest.bands import places_among
from fairwidgets.ingest.columns import unlabelled
from fairwidgets.ingest.factors import codes_among
from fairwidgets.ingest.files.column_types import ANY, Reading
from fairwidgets.ingest.files.tables import read_for_decisions
from fairwidgets.ingest.files.value_labels import value_labels
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.stages import furthest_of
from fairwidgets.ingest.missing import with_codes_and_labels, without
from fairwidgets.ingest.spelling import column_meant, fold

_EDGE = r"(-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?)"
# The forms of a bin's label, and the bin that each stands for.
_BIN_OF_LABEL: dict[str, Any] = {
    f"<={_EDGE}": lambda end: Bin(-math.inf, end),
    f">{_EDGE}": lambda start: Bin(start, math.inf),
    rf"\({_EDGE}, {_EDGE}\]": Bin,
    f"{_EDGE}(?:-| to ){_EDGE}": lambda first, end: Bin(first - 1, end),
    _EDGE: lambda only: Bin(only - 1, only),
}


class _Wanted(NamedTuple):
    """A column that the rule needs."""

    # Its name in the audit's table, and then in results. The new rows may use either.
    names: tuple[str, ...]
    reading: Reading

    def is_in(self, frame: Frame) -> bool:
        return column_meant(self.names, frame.names) is not None

    def read(self, frame: Frame) -> "pd.Series[Any]":
        found = column_meant(self.names, frame.names)
        if found is None:
            raise unknown("column", self.names[0], frame.names)
        series, missing = frame.column(found), self.reading.missing
        return without(series, missing) if missing else series


def decide(comparison: Comparison, data: Any) -> "pd.Series[Any]":
    study, state = comparison.study, comparison.state
    study.need_score("Deciding")
    sources = _stage_columns(study) or [_score_column(study, state.model)]
    # Estimated groups have no column to read, and all share one cutoff.
    factors = () if comparison.is_estimated else comparison.grouping.factors
    groups = [_group_column(study, factor) for factor in factors]
    if isinstance(data, str | os.PathLike):
        frame = read_for_decisions(data, {each.names: each.reading for each in groups + sources})
    else:
        frame = Frame(data)
    columns = [each.read(frame) for each in sources]
    scores = furthest_of(study, columns, frame) if study.stages else _scores(comparison, *columns)
    cutoffs = _cutoffs(comparison, groups, frame).astype(scores.dtype)
    flagged = scores >= cutoffs if study.inclusive else scores > cutoffs
    decisions = pd.Series(flagged, index=frame.index, name="flagged")
    if unscored := int((~np.isfinite(scores)).sum()):
        warn(
            f"{unscored:,} of the rows have no {state.model!r}. "
            "Their decision is missing, not a no."
        )
        return decisions.astype("boolean").mask(~np.isfinite(scores))
    return decisions


def _score_column(study: Study, model: str) -> _Wanted:
    # A file's score must be numbers, or words whose order is known. The audit may know other bands.
    role = ANY if study.score_names(model) else "score"
    missing = with_codes_and_labels(dict(study.not_scored).get(model, ()), _labels(study, model))
    return _Wanted(_names(study, "score", model), Reading(model, role, missing))


def _stage_columns(study: Study) -> list[_Wanted]:
    return [
        _Wanted((in_table, name), Reading(name, "stages", missing))
        for name, (in_table, _, missing) in zip(study.stages, study.stage_columns, strict=True)
    ]


def _group_column(study: Study, factor: Factor) -> _Wanted:
    role = "bins" if factor.bins else "group"
    missing = dict(study.not_known).get(factor.name, ())
    return _Wanted(_names(study, "group", factor.name), Reading(factor.name, role, missing))


def _names(study: Study, role: str, name: str) -> tuple[str, ...]:
    in_table = [old for its_role, new, old in study.renamed if (its_role, new) == (role, name)]
    return (*in_table, name)


def _scores(comparison: Comparison, column: "pd.Series[Any]") -> NDArray[Any]:
    model = comparison.state.model
    if bands := dict(comparison.study.band_names).get(model):
        return places_among(bands, column)
    if labels := _labels(comparison.study, model):
        column = _codes_for_labels(column, labels)
    scores = values.numbers("score", unlabelled(column))
    low, high = comparison.scale.span
    if strays := int(((scores < 2 * low - high) | (scores > 2 * high - low)).sum()):
        warn(
            f"{strays:,} scores lie far outside {low:g} to {high:g}. Check the scale of {model!r}."
        )
    return scores


def _labels(study: Study, model: str) -> dict[float, str]:
    return dict(dict(study.value_labels).get(model, ()))


def _codes_for_labels(column: "pd.Series[Any]", labels: dict[float, str]) -> "pd.Series[Any]":
    """New rows may have the codes, or the labels as plain text."""
    if column.dtype.kind != "O" or value_labels(column):
        return column
    code_of = {fold(label): code for code, label in labels.items()}
    positions, distinct = values.factorize(column)
    codes = np.array([*(code_of.get(fold(value), value) for value in distinct), None], dtype=object)
    return pd.Series(codes[positions], index=column.index, name=column.name)


def _cutoffs(comparison: Comparison, wanted: Sequence[_Wanted], frame: Frame) -> Floats:
    """Each row's. The groups are needed only if some have cutoffs of their own."""
    grouping, state = comparison.grouping, comparison.state
    absent = [each.names[0] for each in wanted if not each.is_in(frame)]
    if absent or not wanted or grouping.overlaps:
        if not state.group_cutoffs.get(state.model):
            return np.full(len(frame.index), state.cutoffs[state.model])
        raise InputError(f"Groups have cutoffs of their own, so the data needs {listing(absent)}.")
    columns = [each.read(frame) for each in wanted]
    codes = np.column_stack(list(map(_codes, grouping.factors, columns)))
    groups, first, group_of_row = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    is_unseen = np.array(
        [tuple(group) not in grouping.buckets for group in groups.tolist()], dtype=bool
    )
    if is_unseen.any():
        example = key_text(tuple(column.iloc[first[is_unseen][0]] for column in columns))
        warn(
            f"{is_unseen[group_of_row].sum():,} of the rows are in groups that the audit has not "
            f"seen, such as {example!r}. They get the shared cutoff."
        )
    by_group = floats([state.cutoff_of(tuple(group)) for group in groups.tolist()])
    return by_group[group_of_row.ravel()]


def _codes(factor: Factor, column: "pd.Series[Any]") -> Ints:
    has_only_text_levels = all(isinstance(level, str) for level in factor.levels)
    holds_numbers = pd.api.types.is_numeric_dtype(column.infer_objects())
    if not factor.bins and has_only_text_levels and holds_numbers:
        factor = replace(factor, bins=_bins_by_label(factor))
    return codes_among(factor, unlabelled(column) if factor.bins else column)


def _bins_by_label(factor: Factor) -> dict[str, Bin]:
    """An audit that release 0.2.0 saved knows its bins only by their labels."""
    bins = {}
    for label in factor.labels:
        for form, bin_of in _BIN_OF_LABEL.items():
            if found := re.fullmatch(form, label):
                bins[label] = bin_of(*map(float, found.groups()))
    return bins
