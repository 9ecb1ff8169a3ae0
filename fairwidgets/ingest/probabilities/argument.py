"""What the user hands to `group=`."""

from collections.abc import Hashable, Mapping
from typing import Any

from fairwidgets.core.errors import InputError

# The sums that the regression needs grow with the square of this.
MOST_PROBABILITIES = 30


class Probabilities:
    """For `group=`, where each person's group is estimated, as race often is from name and address.

    Counts are then expected ones. Each gap is estimated twice, by weighting and by regression on
    the probabilities, and its interval and verdict span both. What needs each person's own group,
    such as a cutoff for each group, is refused.

    The probabilities are not worked out here. For BISG, use `surgeo` in Python or `birdie` in R.

    Parameters
    ----------
    columns
        `{label: column}`, with each person's chance of being in that group, from 0 to 1. Rows that
        add up to nearly 1 are rescaled. If they add up to less, the remainder is the group
        `(other)`. A row that is all blank is in the group `(missing)`.

    Examples
    --------
    >>> loans = {"approved": [1, 0, 0, 1, 1, 0] * 50, "p_b": [0.1, 0.9, 0.8, 0.0, 0.6, 0.3] * 50}
    >>> estimated = fw.Audit(loans, prediction="approved", group=fw.Probabilities({"B": "p_b"}))
    >>> gaps = estimated.disparities().loc[("B", "selection_rate")]
    >>> print(gaps["difference"].round(2), gaps["difference_linear"].round(2))
    -0.44 -0.94
    """

    def __init__(self, columns: Mapping[Any, Any]) -> None:
        if not isinstance(columns, Mapping) or not columns:
            raise InputError(
                "Probabilities takes a dict with a column for each group, such as "
                "{'Black': 'p_black', 'White': 'p_white'}.",
                about="group",
            )
        if len(columns) > MOST_PROBABILITIES:
            raise InputError(
                f"There are {len(columns)} probabilities; the limit is {MOST_PROBABILITIES}. Add "
                "the smallest groups' columns together.",
                about="group",
            )
        self.columns: dict[Hashable, Any] = dict(columns)

    def __repr__(self) -> str:
        named = {
            label: column if isinstance(column, Hashable) else ...
            for label, column in self.columns.items()
        }
        return f"Probabilities({named})"
