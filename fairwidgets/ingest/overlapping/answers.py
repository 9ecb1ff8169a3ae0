"""Read each row's groups: from text, from lists, or from several yes-or-no columns."""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.counts.factor import MISSING, NONE
from fairwidgets.core.counts.unknown import looks_like_a_code
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest import limits, values
from fairwidgets.ingest.files.numerals import is_missing
from fairwidgets.ingest.missing import are_listed, is_no_value_mark, warn_of_unmatched
from fairwidgets.ingest.spelling import fold, tidy

# One person's groups, in no order.
Answer = frozenset[Hashable]

# How survey tools write a box that is not ticked, and one that is. A blank is never ticked.
_UNTICKED = {"0", "no", "n", "unchecked", "not selected", "off"}
_TICKED = {"1", "yes", "y", "checked", "selected", "on", "x"}


def from_one_column(
    series: "pd.Series[Any]", separator: str, missing: Sequence[Any]
) -> "pd.Series[Any]":
    """An `Answer` for each row. `missing` lists the groups that mean "not known"."""
    name = str(series.name)
    if series.dtype == object or isinstance(series.dtype, pd.ArrowDtype):
        series = series.astype(object).map(_hashable)
    codes, cells = values.factorize(series)
    limits.check_combinations(name, len(cells))
    named = [_groups_in(name, cell, separator) for cell in cells]
    rows = np.bincount(codes[codes != values.MISSING_CODE], minlength=len(cells))
    spelled = _commonest_spellings(name, named, rows.tolist())
    groups = list(dict.fromkeys(spelled.values()))
    warn_of_unmatched(name, missing, [*groups, NONE])
    answers = [{spelled[group] for group in each} for each in named]
    # A blank has the code -1, and so looks up the last.
    return _as_series(series, codes, [*answers, set()], missing)


def from_ticks(
    name: str, columns: "Sequence[pd.Series[Any]]", missing: Sequence[Any]
) -> "pd.Series[Any]":
    """The same from a column for each group. `missing` lists the cells that mean "not known"."""
    codes = np.zeros(len(columns[0]), dtype=np.intp)
    answers: list[set[Hashable]] = [set()]
    seen = [NONE]
    for column in columns:
        of_cell, cells = values.factorize(column)
        seen += cells
        adds = [*_what_each_adds(name, column, cells, missing), set()]
        # Each pair of an answer so far and a cell of this column is a new answer.
        codes, pairs = pd.factorize(codes * len(adds) + of_cell % len(adds))
        answers = [answers[pair // len(adds)] | adds[pair % len(adds)] for pair in pairs.tolist()]
        limits.check_combinations(name, len(answers))
    warn_of_unmatched(name, missing, seen)
    return _as_series(
        columns[0].rename(name), codes, answers, [each for each in missing if each == NONE]
    )


def _hashable(cell: Any) -> Any:
    return tuple(cell) if isinstance(cell, list | set | frozenset | np.ndarray) else cell


def _groups_in(name: str, cell: Any, separator: str) -> list[Hashable]:
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        with suppress(ValueError, SyntaxError):  # A list, as a CSV file keeps one: "['A', 'B']".
            cell = _hashable(ast.literal_eval(cell.strip()))
    if isinstance(cell, str):
        return [MISSING] if is_no_value_mark(cell) else list(parts_of(cell, separator))
    if isinstance(cell, float) and not cell.is_integer():
        raise InputError(
            f"Column {name!r} has the number {cell}. If that was a list such as '1,2', read the "
            "column as text, or give the file's path in place of a frame."
        )
    items: Sequence[Any] = cell if isinstance(cell, tuple) else [cell]
    # As text, so that the code 1 is the same group alone and in "1,2". NaN is unequal to itself.
    texts = [
        tidy(item) if isinstance(item, str) else values.plain_spelling(item)
        for item in items
        if item is not None and item is not pd.NA and item == item
    ]
    return [text for text in texts if text]


def parts_of(text: str, separator: str) -> list[str]:
    """The separator parts nothing within brackets or quotes, as in "Asian (Chinese, Indian)"."""
    whole = r'"[^"]*"|\([^()]*\)'
    parts = re.findall(
        rf"(?:{whole}|(?!{re.escape(separator)}).)+|{re.escape(separator)}", text, re.S
    )
    stripped = [tidy(tidy(part).strip('"')) for part in parts if part != separator]
    return [part for part in stripped if part]


def _commonest_spellings(
    name: str, named: Sequence[Sequence[Hashable]], rows: Sequence[int]
) -> dict[Hashable, Hashable]:
    """For each spelling of a group, the one that most rows have."""
    uses: Counter[Hashable] = Counter()
    for groups, count in zip(named, rows, strict=True):
        uses.update(dict.fromkeys(groups, count))
    commonest: dict[str, Hashable] = {}
    for spelling in sorted(uses, key=lambda spelling: (-uses[spelling], str(spelling))):
        commonest.setdefault(fold(spelling), spelling)
    spelled = {spelling: commonest[fold(spelling)] for spelling in uses}
    if merged := [spelling for spelling in spelled if spelled[spelling] != spelling]:
        warn(
            f"In {name!r}, {listing(merged)} counted with the commonest spelling, such as "
            f"{spelled[merged[0]]!r}."
        )
    return spelled


def _what_each_adds(
    name: str, column: "pd.Series[Any]", cells: Sequence[Any], missing: Sequence[Any]
) -> list[set[Hashable]]:
    """For each distinct cell of a yes-or-no column: its group, nothing, or that it is not known."""
    group, filled = str(column.name), [cell for cell in cells if not is_missing(cell)]
    # Some tools write the choice's own words or code where it is ticked, and nothing elsewhere.
    has_one_mark = len(filled) == 1 and (len(cells) > 1 or column.hasnans)
    adds: list[set[Hashable]] = []
    for cell, is_listed in zip(cells, are_listed(cells, missing), strict=True):
        spelling = values.plain_spelling(cell)
        if is_listed:
            adds.append({MISSING})
        elif spelling in _UNTICKED or is_missing(cell):
            adds.append(set())
        elif spelling in _TICKED or (has_one_mark and not looks_like_a_code(spelling)):
            adds.append({group})
        else:
            raise InputError(
                f"Column {group!r} has {listing(cells)}, and must say yes or no. Recode it as 1 "
                f"and 0. If {cell!r} means not known, give missing={ {name: [cell]} }."
            )
    return adds


def _as_series(
    like: "pd.Series[Any]",
    codes: NDArray[Any],
    answers: Sequence[set[Hashable]],
    missing: Sequence[Any],
) -> "pd.Series[Any]":
    settled = [_settled(list(groups) or [NONE], missing) for groups in answers]
    code_of = {answer: code for code, answer in enumerate(dict.fromkeys(settled))}
    categories = pd.Index(list(code_of), dtype=object)
    new_codes = np.array([code_of[answer] for answer in settled])[codes]
    return pd.Series(pd.Categorical.from_codes(new_codes, categories), like.index, name=like.name)


def _settled(groups: list[Hashable], missing: Sequence[Any]) -> Answer:
    """Only someone who has no known group is among the missing."""
    is_unknown = are_listed(groups, [*missing, MISSING])
    known = [group for group, is_one in zip(groups, is_unknown, strict=True) if not is_one]
    return frozenset(known or [MISSING])
