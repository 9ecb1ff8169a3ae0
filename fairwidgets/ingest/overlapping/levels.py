"""From each row's groups to a factor, whose codes are the combinations that occur."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.factor import MISSING, NONE, Factor
from fairwidgets.core.errors import listing, warn
from fairwidgets.ingest import limits, values
from fairwidgets.ingest.factors import Coded
from fairwidgets.ingest.overlapping.answers import Answer

# With fewer rows, two groups may well come together by chance.
_FEWEST_TOGETHER = 5


def as_overlapping(series: "pd.Series[Any]", ticks: Sequence[Hashable]) -> Coded:
    """`series` has an `Answer` for each row. `ticks` are the yes-or-no columns, if it had those."""
    name = str(series.name)
    codes, answers = values.factorize(series)
    present = {group for answer in answers for group in answer}
    limits.check_levels(name, len(present), is_group=True)
    named = ticks or sorted(present - {NONE, MISSING}, key=_numbers_by_size)
    levels = tuple(group for group in (*named, NONE, MISSING) if group in present)
    code_of = {group: code for code, group in enumerate(levels)}
    of_answer = [tuple(sorted(code_of[group] for group in answer)) for answer in answers]
    # Sorted, so that nothing depends on the order of the rows.
    position = {combination: at for at, combination in enumerate(sorted(of_answer))}
    new_codes = np.array([position[combination] for combination in of_answer], dtype=np.uint16)
    if not ticks:
        _warn_of_cut_names(name, answers, np.bincount(codes).tolist())
    return Coded(Factor(name, levels, combinations=tuple(position)), new_codes[codes])


def _numbers_by_size(group: Hashable) -> tuple[float, str]:
    """The code 2 comes before 10, and both before any word."""
    text = str(group)
    return int(text) if text.isdecimal() else np.inf, text


def _warn_of_cut_names(name: str, answers: Sequence[Answer], rows: Sequence[int]) -> None:
    """A choice such as "Hispanic, Latino, or Spanish origin" has the separator in its name."""
    found_in: dict[Hashable, list[int]] = {}
    for at, answer in enumerate(answers):
        for group in answer:
            found_in.setdefault(group, []).append(at)
    together: dict[tuple[int, ...], list[str]] = {}
    for group, places in found_in.items():
        together.setdefault(tuple(places), []).append(str(group))
    for shared, groups in together.items():
        if len(groups) > 1 and sum(rows[at] for at in shared) >= _FEWEST_TOGETHER:
            warn(
                f"In {name!r}, {listing(sorted(groups))} always come together, and count as "
                "separate groups. If they are one choice, take the separator out of its name."
            )
