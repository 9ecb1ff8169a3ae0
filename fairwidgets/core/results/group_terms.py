"""The groups as terms of a regression."""

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, listing
from fairwidgets.core.stats.regression import Terms


def group_terms(comparison: Comparison, group_of_row: Ints) -> Terms:
    """An indicator for each group that is present, other than the reference."""
    present = set(np.unique(group_of_row).tolist())
    if comparison.reference not in present:
        raise InputError(
            "The reference group has nobody in this regression. Choose another reference or filter."
        )
    return [
        (comparison.keys[group], floats(group_of_row == group))
        for group in comparison.others
        if group in present
    ]


def check_groups_vary(comparison: Comparison, group_of_row: Ints, events: Bools | Floats) -> None:
    """The commonest separation. The fit alone would blame every group for the reference's."""
    rows, hits = np.bincount(group_of_row), np.bincount(group_of_row, events)
    uniform = np.flatnonzero((rows > 0) & ((hits == 0) | (hits == rows)))
    if len(uniform) and 0 < hits.sum() < rows.sum():
        names = listing(comparison.keys[group] for group in uniform)
        raise InputError(
            f"The regression has no finite answer: within {names} "
            "everyone has the same result (separation). Leave that out of audit.groups."
        )
