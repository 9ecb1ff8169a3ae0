"""A table with a row for each group: how many people there were, and how many were selected."""

from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats
from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest import values

# Up to here, numbers may well be the codes of decisions.
_HIGHEST_CODE = 9


def numbers_selected(
    prediction: "pd.Series[Any]", people: Floats, keys: "list[pd.Series[Any]]", positive: Any
) -> Floats | None:
    """How many of each row's people were selected, or None if `prediction` names decisions.

    `people` is the count column. `keys` are the groups, covariates and outcome: the columns that
    say whom a row is about.
    """
    distinct = values.factorize(prediction)[1]
    if not distinct or not all(map(_could_be_a_count, distinct)) or max(distinct) <= 1:
        return None
    # A frequency table has a row for each decision, and so repeats its keys.
    keys_repeat = _has_repeats(keys)
    if keys_repeat and (len(distinct) <= 2 or max(distinct) <= _HIGHEST_CODE):
        return None

    selected = values.amounts("count", prediction)
    overfull_rows = np.flatnonzero(selected > people)
    if positive is not None:
        if not keys_repeat and not len(overfull_rows):
            warn(
                f"{prediction.name!r} was read as each row's decision, since positive= is given. "
                "If it is the number of people selected, leave out positive=."
            )
        return None
    if len(overfull_rows):
        row = overfull_rows[0]
        raise InputError(
            f"{prediction.name!r} seems to count the people selected, but one row has "
            f"{selected[row]:g} of {people[row]:g}. Check count=, or, if these are "
            "the codes of decisions, name the one that selects with positive=."
        )
    if keys_repeat:
        warn(f"{prediction.name!r} was read as the number selected of each row's people.")
    return selected


def _could_be_a_count(value: Any) -> bool:
    # Not `isinstance`, to which True and the members of an IntEnum are whole numbers.
    return type(value) in (int, float) and value >= 0 and value % 1 == 0


def _has_repeats(keys: "list[pd.Series[Any]]") -> bool:
    """Whether any two rows agree in all of these columns."""
    table = pd.DataFrame({position: key.to_numpy() for position, key in enumerate(keys)})
    return bool(table.duplicated().any())
