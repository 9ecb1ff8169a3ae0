"""Read and check the columns of probabilities, and make every row add up to 1."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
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
# A column that was given twice cannot take a sum past this, but percentages would.
_FEWEST_PERCENT = 5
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
    parts = column.parts.values()
    series = [columns.read_numbers(part) for part in parts]
    given = [floats(values.numbers("probability", each)) for each in series]
    if positions is not None:
        given = [each.take(positions) for each in given]

    def row_name(counted: int) -> str:
        position = counted if positions is None else int(positions[counted])
        if columns.frame is not None:
            return columns.frame.row_name(position)
        return f"The row with the index {series[0].index[[position]].tolist()[0]!r}"

    is_blank = np.isnan(given[0])
    for part, chances in zip(parts, given, strict=True):
        _check_column(part.name, chances, given, row_name)
    if is_blank.any():
        given = [np.where(is_blank, 0.0, each) for each in given]
    total = np.where(is_blank, 1.0, sum(given))
    slack = max(_NEARLY, _ROUNDING * len(given)) + _FLOAT_NOISE
    _check_not_over(total, slack, row_name)
    remainder = _remainder(total, slack, len(given), row_name)

    by_label = dict(zip(column.parts, given, strict=True))
    if empty := [label for label, chances in by_label.items() if not chances.any()]:
        warn(f"Nobody has any chance of being in {listing(empty)}, so there is no such group.")
    _add(by_label, REMAINDER, remainder)
    _add(by_label, MISSING, floats(is_blank))
    _set_apart(by_label, column)
    levels = tuple(label for label, chances in by_label.items() if chances.any())
    of_rows = np.array([by_label[label] for label in levels])
    of_rows /= total + remainder
    return Chances(Factor(column.name, levels), of_rows)


def _check_column(name: str, chances: Floats, every: list[Floats], row_name: RowName) -> None:
    """It may be blank only where `every` column is, and is never negative."""
    if chances.min() >= 0:  # With a blank, the least is NaN.
        return
    is_negative = chances < 0
    if is_negative.any():
        row = int(is_negative.argmax())
        raise InputError(
            f"{row_name(row)} has {chances[row]:g} in {name!r}, and a probability runs from 0 to "
            "1. If that means not known, list it in missing=."
        )
    lacks_only_some = np.isnan(chances) & ~np.isnan(every).all(axis=0)
    if lacks_only_some.any():
        raise InputError(
            f"{row_name(int(lacks_only_some.argmax()))} has no value in {name!r}, but has other "
            "probabilities. If a blank means no chance, fill it with 0. If the group is not known, "
            "leave all the row's probabilities blank."
        )


def _check_not_over(total: Floats, slack: float, row_name: RowName) -> None:
    is_over = total > 1 + slack
    if not is_over.any():
        return
    row = int(is_over.argmax())
    are_percentages = is_over.mean() > _RARE and _FEWEST_PERCENT < total.max() <= 100 * (1 + slack)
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
