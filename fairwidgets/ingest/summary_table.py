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
    """The prediction column, if it counts people and does not name a decision."""
    found = values.factorize(prediction)[1]
    are_counts = all(type(each) in (int, float) and each >= 0 and each % 1 == 0 for each in found)
    if not found or not are_counts or max(found) <= 1:
        return None
    # A frequency table has a row for each decision, and so repeats its groups.
    repeats = pd.DataFrame(dict(enumerate(key.to_numpy() for key in keys))).duplicated().any()
    if repeats and (len(found) <= 2 or max(found) <= _HIGHEST_CODE):
        return None
    selected = values.amounts("count", prediction)
    if positive is not None:
        if not repeats and not (selected > people).any():
            warn(
                f"{prediction.name!r} was read as each row's decision, since positive= is given. "
                "If it is the number of people selected, leave out positive=."
            )
        return None
    if (excess := np.flatnonzero(selected > people)).size:
        raise InputError(
            f"{prediction.name!r} seems to count the people selected, but one row has "
            f"{selected[excess[0]]:g} of {people[excess[0]]:g}. Check count=, or, if these are "
            "the codes of decisions, name the one that selects with positive=."
        )
    if repeats:
        warn(f"{prediction.name!r} was read as the number selected of each row's people.")
    return selected
