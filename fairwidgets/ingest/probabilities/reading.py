"""Read and check the columns of probabilities, and make every row add up to 1."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.counts.factor import MISSING, Factor
from fairwidgets.core.errors import InputError, concerning, listing, warn
from fairwidgets.ingest import values
from fairwidgets.ingest.columns import Column, Columns
from fairwidgets.ingest.missing import are_listed

# The group of whatever a row's probabilities leave over.
REMAINDER = "(other)"
# A row's sum may be this far from 1, or further if rounding each column to 0.01 could take it so.
_NEARLY = 0.02
_ROUNDING = 0.005
# Rows that fall short are taken for exceptions while they are no more than this share of all.
_RARE = 0.01
# What single precision can add to a number near 1.
_FLOAT_NOISE = 1e-6
_PERCENTAGES = " The values look like percentages: divide them by 100."

# From a position among the counted rows, the words with which a message points to that row.
RowName = Callable[[int], str]


class Chances(NamedTuple):
    factor: Factor
    # Shape (levels, rows). Each person's add up to 1.
    of_rows: Floats


@concerning("group")
def read_chances(column: Column | None, columns: Columns, positions: Ints | None) -> Chances | None:
    """`positions` are those of the counted rows in the source, or None for all of them."""
    if column is None:
        return None
    series = [columns.read_numbers(part) for part in column.parts.values()]
    given = np.array([values.numbers("probability", each) for each in series], dtype=np.float64)
    if positions is not None:
        given = given.take(positions, axis=1)

    def row_name(counted: int) -> str:
        position = counted if positions is None else int(positions[counted])
        if columns.frame is not None:
            return columns.frame.row_name(position)
        return f"The row with the index {series[0].index[[position]].tolist()[0]!r}"

    names = [part.name for part in column.parts.values()]
    is_blank = _blank_rows(given, names, row_name)
    given[:, is_blank] = 0
    total = given.sum(axis=0)
    slack = max(_NEARLY, _ROUNDING * len(given)) + _FLOAT_NOISE
    _check_range(given, total, slack, names, row_name)

    remainder = _remainder(np.where(is_blank, 1, total), slack, len(given), row_name)
    given /= np.where(is_blank, 1, total + remainder)
    by_label = dict(zip(column.parts, given, strict=True))
    if empty := [label for label, chances in by_label.items() if not chances.any()]:
        warn(f"Nobody has any chance of being in {listing(empty)}, so there is no such group.")
    _add(by_label, REMAINDER, remainder)
    _add(by_label, MISSING, is_blank.astype(np.float64))
    _set_apart(by_label, column)
    levels = tuple(label for label, chances in by_label.items() if chances.any())
    return Chances(Factor(column.name, levels), np.array([by_label[label] for label in levels]))


def _blank_rows(given: Floats, names: list[str], row_name: RowName) -> Bools:
    """Those with no probability at all. A row that lacks only some is an error."""
    is_nan = np.isnan(given)
    is_blank: Bools = np.logical_and.reduce(is_nan, axis=0)
    is_partial = is_nan.any(axis=0) & ~is_blank
    if is_partial.any():
        row = int(is_partial.argmax())
        raise InputError(
            f"{row_name(row)} has no value in {names[is_nan[:, row].argmax()]!r}, but has other "
            "probabilities. If a blank means no chance, fill it with 0. If the group is not known, "
            "leave all the row's probabilities blank."
        )
    return is_blank


def _check_range(
    given: Floats, total: Floats, slack: float, names: list[str], row_name: RowName
) -> None:
    is_negative = given < 0
    if is_negative.any():
        row = int(is_negative.any(axis=0).argmax())
        column = int(is_negative[:, row].argmax())
        raise InputError(
            f"{row_name(row)} has {given[column, row]:g} in {names[column]!r}, and a probability "
            "runs from 0 to 1. If that means not known, list it in missing=."
        )
    is_over = total > 1 + slack
    if not is_over.any():
        return
    row = int(is_over.argmax())
    are_percentages = is_over.mean() > _RARE and 2 < given.max() <= total.max() <= 100 * (1 + slack)
    advice = _PERCENTAGES if are_percentages else " Give each group's column once, from 0 to 1."
    raise InputError(
        f"{row_name(row)} has probabilities that add up to {total[row]:.4g}, which is more than 1."
        + advice
    )


def _remainder(total: Floats, slack: float, columns: int, row_name: RowName) -> Floats:
    """Each row's chance of being in none of the groups. Where it is zero, the row is rescaled.

    If a group was left out, a sum of 0.99 is no rounding: it is a small chance of that group.
    """
    is_short = total < 1 - slack
    if columns == 1 or is_short.mean() > _RARE:
        return np.where(total < 1 - _FLOAT_NOISE, 1 - total, 0.0)
    if is_short.any():
        row = int(is_short.argmax())
        warn(
            f"{row_name(row)} has probabilities that add up to only {total[row]:.4g}. What is left "
            f"over in such rows ({is_short.sum():,} in all) is counted as the group {REMAINDER}."
        )
    return np.where(is_short, 1 - total, 0.0)


def _add(by_label: dict[Hashable, Floats], label: str, chances: Floats) -> None:
    by_label[label] = by_label[label] + chances if label in by_label else chances


def _set_apart(by_label: dict[Hashable, Floats], column: Column) -> None:
    """The groups that `missing=` lists become one, as they do in an ordinary column."""
    labels = list(column.parts)
    for label, is_listed in zip(labels, are_listed(labels, column.missing or ()), strict=True):
        if is_listed:
            _add(by_label, MISSING, by_label.pop(label))
