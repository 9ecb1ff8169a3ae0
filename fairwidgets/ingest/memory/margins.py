"""Find the rows of a table of counts that add up other rows: its totals and its margins.

A name alone is not enough, since "Total" can be a kind of loss, and "All" a choice of shifts. The
numbers have to agree.
"""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.counts.unknown import means_unknown
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest import values
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.spelling import may_mean_total, means_total

# A longer table is no printed one, and a file's unused columns are not worth reading for it.
_MOST_ROWS_SEARCHED = 10_000
_INDEX = "the index"


class _Labels(NamedTuple):
    """One column that says whom each row is about."""

    name: str
    codes: Ints
    # Those of its values that are named like totals, and the rows that have one.
    totals: list[str]
    is_total: Bools
    is_unknown: Bools
    # False for a column that the audit does not use.
    is_used: bool

    @property
    def cited(self) -> str:
        return f"{listing(self.totals)} in {self.name if self.name == _INDEX else repr(self.name)}"


class _Margin(NamedTuple):
    """The rows that are sums over the same columns."""

    over: list[str]
    # How many more people they have than the cells.
    beyond_cells: float


def other_labels(frame: Frame | None, in_use: Collection[Hashable]) -> "list[pd.Series[Any]]":
    """The columns of text that the audit does not use, and the index if it is text."""
    if frame is None or len(frame.index) > _MOST_ROWS_SEARCHED:
        return []
    found = []
    for name in dict.fromkeys(frame.names):
        with suppress(InputError):  # Two columns under one name.
            found += [] if name in in_use else [frame.column(name)]
    if frame.index.names == [None]:  # As after `table.loc["Total"] = table.sum()`.
        found.append(pd.Series(frame.index, name=_INDEX))
    return [series for series in found if _holds_text(series)]


def _holds_text(series: "pd.Series[Any]") -> bool:
    return series.dtype.kind == "O" and all(isinstance(value, Hashable) for value in series)


def rows_of_totals(
    people: Floats,
    used: "Sequence[pd.Series[Any]]",
    unused: "Sequence[pd.Series[Any]]",
    all_real: Sequence[str],
) -> Bools:
    """Which rows only add up others. `all_real` names columns in which no label can be a total.

    A margin counts people twice even if its column is `unused`, so those are searched too.
    """
    if not any(map(_names_a_total, (*used, *unused))):  # The usual case, settled quickly.
        return np.zeros(len(people), dtype=bool)
    columns = [_labels(series, is_used=True, is_real=series.name in all_real) for series in used]
    others = (_labels(series, is_used=False, is_real=False) for series in unused)
    columns += [column for column in others if column.totals]
    named = [column for column in columns if column.totals]
    if not named:
        return np.zeros(len(people), dtype=bool)

    people = np.nan_to_num(people)
    is_cell = ~np.any([column.is_total for column in named], axis=0)
    if not is_cell.any():
        _refuse_margins_alone(named)
        return np.zeros(len(people), dtype=bool)
    margins = _margins(columns, people, is_cell)
    with_margins = {name for margin in margins for name in margin.over}
    for column in named:
        if not column.is_used and column.name not in with_margins:
            _warn_if_doubtful(column, people)
    found = [column for column in named if column.name in with_margins]
    is_left_out: Bools = np.any([np.zeros_like(is_cell), *(c.is_total for c in found)], axis=0)
    if found:
        _warn_of_totals(found, is_left_out, people, max(each.beyond_cells for each in margins))
    return is_left_out


def _names_a_total(series: "pd.Series[Any]") -> bool:
    return series.dtype.kind == "O" and any(map(may_mean_total, values.factorize(series)[1]))


def _labels(series: "pd.Series[Any]", is_used: bool, is_real: bool) -> _Labels:
    codes, distinct = values.factorize(series)
    is_total = [not is_real and may_mean_total(value) for value in distinct]
    if is_total == [True]:  # A column that says "All" throughout sets no rows apart.
        is_total = [bool((codes == values.MISSING_CODE).any())]
    return _Labels(
        name=str(series.name),
        codes=codes,
        totals=[value for value, is_one in zip(distinct, is_total, strict=True) if is_one],
        is_total=np.array([*is_total, False])[codes],
        is_unknown=np.array([*(means_unknown(str(value)) for value in distinct), True])[codes],
        is_used=is_used,
    )


def _margins(columns: list[_Labels], people: Floats, is_cell: Bools) -> list[_Margin]:
    """Those that are borne out by the cells, which are the rows that name no total."""
    # For each row and column, whether the row is a sum over that column.
    sums_over = np.column_stack([_is_summed_over(column, is_cell) for column in columns])
    is_crossed = sum(bool(column.totals) for column in columns) > 1
    found = []
    for kind in np.unique(sums_over[~is_cell], axis=0):
        is_margin = ~is_cell & (sums_over == kind).all(axis=1)
        kept = [column for column, is_summed in zip(columns, kind, strict=True) if not is_summed]
        named = [column for column in columns if column.is_total[is_margin].any()]
        # Published totals may leave out the people of unknown group, or be all that counts them.
        is_known = ~np.any([column.is_unknown for column in named], axis=0)
        stated, of_cells, of_known = _sums(people, kept, is_margin, [is_cell, is_cell & is_known])
        mostly_agree = ((stated == of_cells) | (stated == of_known)).mean() >= 0.5
        is_clear = is_crossed or all(c.is_used and any(map(means_total, c.totals)) for c in named)
        could_be_sums = (stated >= of_known).all() and (of_cells > 0).mean() >= 0.5
        if could_be_sums and (is_clear or mostly_agree):
            beyond_cells = float(np.maximum(stated - of_cells, 0).sum())
            found.append(_Margin([column.name for column in named], beyond_cells))
    return found


def _is_summed_over(column: _Labels, is_cell: Bools) -> Bools:
    """Beside "Total", other labels are often left blank. That is clear if no cell has a blank."""
    is_blank = column.codes == values.MISSING_CODE
    return column.is_total if is_blank[is_cell].any() else column.is_total | is_blank


def _sums(
    people: Floats, kept: list[_Labels], is_margin: Bools, parts: list[Bools]
) -> list[Floats]:
    """The margin's people, then each part's, by those values of the `kept` columns that it has."""
    codes = np.column_stack([np.zeros(len(people), dtype=np.intp), *(c.codes for c in kept)])
    combination = np.unique(codes, axis=0, return_inverse=True)[1].ravel()
    with_margin = np.unique(combination[is_margin])
    return [
        floats(np.bincount(combination, weights=people * rows))[with_margin]
        for rows in (is_margin, *parts)
    ]


def _refuse_margins_alone(named: list[_Labels]) -> None:
    """As where one table by sex stands above another by race."""
    if len(named) > 1:
        first, second = named[:2]
        raise InputError(
            f"The rows count people by {first.name!r} and again by {second.name!r}, and never by "
            f"both. Audit one at a time: data[data[{second.name!r}].isin({second.totals})] with "
            f"group={first.name!r}, and the other way round."
        )


def _warn_if_doubtful(column: _Labels, people: Floats) -> None:
    if people[column.is_total].sum() >= people[~column.is_total].sum():
        warn(
            f"The rows with {column.cited} were counted. If they add up other rows, people are "
            "counted twice: take those rows out."
        )


def _warn_of_totals(
    columns: list[_Labels], is_left_out: Bools, people: Floats, beyond_cells: float
) -> None:
    where = " or ".join(column.cited for column in columns)
    rows, remaining = int(is_left_out.sum()), people[~is_left_out].sum()
    subject = "The row" if rows == 1 else f"The {rows:,} rows"
    verbs = "adds up others, and was" if rows == 1 else "add up others, and were"
    message = f"{subject} with {where} {verbs} left out. The rest have {remaining:,.0f} people."
    if beyond_cells:
        message += f" The totals have {beyond_cells:,.0f} more, whom the audit cannot count."
    warn(message)
