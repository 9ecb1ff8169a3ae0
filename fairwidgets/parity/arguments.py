"""Read the R package's arguments as R would, and build the audit that they describe."""

import numbers
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.factor import MISSING, Factor
from fairwidgets.core.errors import InputError, listing, number, warn
from fairwidgets.ingest import factors, limits, values
from fairwidgets.ingest.columns import Columns
from fairwidgets.ingest.exclusions import NEEDS_OUTCOME
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.roles import header_of, one_column

Breaks = int | Sequence[float] | None


def audit_of(
    data: Any,
    outcome: Any,
    group: Any,
    probs: Any,
    preds: Any,
    outcome_base: Any,
    cutoff: float | None,
    base: Any,
    group_breaks: Breaks,
) -> Audit:
    """An audit whose groups are in R's order, the base first."""
    if probs is None and preds is None:
        raise InputError("Give probs= (probabilities or other scores) or preds= (decisions).")
    if probs is not None and preds is not None:
        warn("Both probs= and preds= were given. As in R, preds= is not used.")
    frame = None if data is None else Frame(data)
    columns, header = Columns(frame), header_of(frame)

    def column(role: str, given: Any) -> "pd.Series[Any]":
        return columns.read(one_column(role, given, header))

    outcomes, groups = column("outcome", outcome), column("group", group)
    if group_breaks is not None:
        groups = _cut(groups, group_breaks)
        base = base.replace(" ", "") if isinstance(base, str) else base
    if probs is None:
        model: dict[str, Any] = {"prediction": column("preds", preds)}
    else:
        model = {"score": column("probs", probs), "cutoff": cutoff}
    positive = _other_level(outcomes, outcome_base)
    # As in R, a level called "Unknown" is a group like any other.
    as_in_r: dict[str, Any] = {"missing": {groups.name: []}}
    outcomes = outcomes.copy(deep=False)
    outcomes.attrs = outcomes.attrs | {NEEDS_OUTCOME: True}
    audit = Audit(data, outcome=outcomes, positive=positive, group=groups, **as_in_r | model)
    ordered = _in_level_order(audit.groups, groups)
    audit.reference = ordered[0] if base is None else base
    audit.groups = [audit.reference, *ordered]
    return audit


def _in_level_order(found: Sequence[Hashable], column: "pd.Series[Any]") -> list[Hashable]:
    """As R orders a factor: declared order, or else rising, with capitals among small letters."""
    known = [level for level in found if level != MISSING]
    if isinstance(column.dtype, pd.CategoricalDtype):
        known.sort(key=column.cat.categories.tolist().index)
    elif all(isinstance(level, str) for level in known):
        known.sort(key=lambda level: (str(level).casefold(), str(level).swapcase()))
    else:
        known = [known[position] for position in factors.natural_order(known)]
    return [*known, MISSING] if len(known) < len(found) else known


def _other_level(outcomes: "pd.Series[Any]", outcome_base: Any) -> Hashable:
    found = values.factorize(outcomes)[1]
    if len(found) != 2:
        raise InputError(
            f"The outcome {outcomes.name!r} must have two values, and has {len(found):,} "
            f"({listing(found)}). Recode it, setting unknown outcomes to missing."
        )
    factor = Factor(str(outcomes.name), tuple(_in_level_order(found, outcomes)))
    return factor.levels[1 if outcome_base is None else 1 - factor.code(outcome_base)]


def _cut(groups: "pd.Series[Any]", breaks: int | Sequence[float]) -> "pd.Series[Any]":
    """R's `cut`, except that people beyond the outer edges get a group and are not lost."""
    column = values.numbers("group to cut", groups)
    known = floats(column[np.isfinite(column)])
    if not len(known) or known.min() == known.max():
        raise InputError(
            f"group_breaks needs a group with several numbers; {groups.name!r} is not."
        )
    if isinstance(breaks, numbers.Real):
        edges = _equal_widths(known, number("group_breaks", breaks, 2, limits.MOST_GROUPS))
    else:
        edges = _given_edges(breaks)
    # Edges take the column's precision, so that a float32 0.3 is not above 0.3.
    first, last = edges[[0, -1]].astype(column.dtype)
    beyond = int(((column <= first) | (column > last)).sum())
    if beyond:
        warn(
            f"{beyond:,} values of {groups.name!r} lie outside group_breaks, whose intervals "
            "leave out their left edge. They form open-ended groups."
        )
    edges = np.union1d(edges, [-np.inf, np.inf])
    codes = np.where(np.isnan(column), -1, edges[1:-1].astype(column.dtype).searchsorted(column))
    levels = pd.Categorical.from_codes(codes, pd.Index(_interval_names(edges)), ordered=True)
    return pd.Series(levels, index=groups.index, name=groups.name)


def _equal_widths(known: Floats, parts: float) -> Floats:
    if not parts.is_integer():
        raise InputError(f"group_breaks must be a whole number or a list of edges, not {parts}.")
    edges = np.linspace(known.min(), known.max(), int(parts) + 1)
    edges[[0, -1]] += np.ptp(known) * floats([-0.001, 0.001])
    return edges


def _given_edges(breaks: Any) -> Floats:
    edges = list(breaks) if pd.api.types.is_list_like(breaks) else []
    are_numbers = all(isinstance(edge, numbers.Real) and edge == edge for edge in edges)
    if not are_numbers or len(edges) < 2 or len(set(edges)) < len(edges):
        raise InputError(
            f"group_breaks must be a count, or two or more distinct edges, not {breaks!r}."
        )
    return np.sort(floats(edges))


def _interval_names(edges: Floats) -> list[str]:
    for digits in range(3, 18):
        texts = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in edges]
        if len(set(texts)) == len(texts):
            break
    return [f"({start},{end}]" for start, end in pairwise(texts)]
