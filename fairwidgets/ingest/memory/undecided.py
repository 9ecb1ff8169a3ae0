"""The people of unknown group whom a summary table counts, with no number selected.

Published audits print them so. They can be in no rate, but Local Law 144 asks how many they are.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.factor import MISSING, Factor
from fairwidgets.core.counts.study import Study
from fairwidgets.ingest import values
from fairwidgets.ingest.factors import UNSEEN, codes_among
from fairwidgets.ingest.missing import is_no_value_mark


def undecided_rows(study: Study, columns: "Sequence[pd.Series[Any]]", people: Floats) -> list[Any]:
    """`Study.undecided`, from the source's columns for its factors, and each row's undecided."""
    rows = np.flatnonzero(people)
    pairs = list(zip(study.factors, (column.iloc[rows] for column in columns), strict=True))
    is_unknown = {
        factor.name: _are_unknown(study, factor, cells)
        for factor, cells in pairs[: len(study.groups)]
    }
    codes = [(factor, codes_among(factor, cells)) for factor, cells in pairs]
    found = []
    for at, row in enumerate(rows):
        if unknown_in := [name for name in is_unknown if is_unknown[name][at]]:
            levels = [[f.name, f.labels[code[at]]] for f, code in codes if code[at] != UNSEEN]
            found.append([unknown_in, levels, float(people[row])])
    return found


def _are_unknown(study: Study, factor: Factor, cells: "pd.Series[Any]") -> list[bool]:
    """As the study would judge these values, had they been among the column's levels."""
    codes, distinct = values.factorize(cells)
    levels = [MISSING if is_no_value_mark(value) else value for value in distinct]
    widened = Factor(factor.name, tuple(dict.fromkeys([*factor.levels, *levels])))
    unknown = study.unknown_labels(widened)
    is_unknown = [widened.labels[widened.code(level)] in unknown for level in levels]
    by_row: list[bool] = np.array([*is_unknown, True])[codes].tolist()
    return by_row
