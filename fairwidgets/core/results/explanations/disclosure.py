"""Keeping one person's amount from being worked out from the parts of a gap.

A reader can have the sum of the amounts over some sets of people, by filtering. Each part is one
more weighted sum, and with all its digits it could be the last equation that is needed. So parts
leave Python with few digits, and not at all where even those would tell too much.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import NOISE, Floats, Ints
from fairwidgets.core.counts.totals import Totals

# The share of a person's variance that the figures may account for. A mean of two people has 0.5.
_MOST_TOLD = 0.9


class Protection(NamedTuple):
    # Figures are cut to a multiple of this.
    step: float
    # The standard deviation of the amounts.
    deviation: float
    # For each bucket, a number for the smallest set around it whose sum a reader can have.
    known_sets: Ints

    def cut(self, figures: Floats) -> Floats:
        """Towards zero, so that rounding to fewer digits gives what it would have given."""
        return np.round(np.trunc(figures / self.step) * self.step, 12) + 0.0

    def is_enough(self, coefficients: Floats, buckets: Ints, per_row: Totals) -> bool:
        """`coefficients` multiply the weighted amounts. They are by figure, and then by row."""
        sets, squared_weight = self.known_sets[buckets], per_row.squared_weight
        set_sizes = np.bincount(sets, squared_weight)[sets]
        # What each figure says beyond the known sums, for amounts that vary as these do.
        news = self.deviation * np.array(
            [
                own - np.bincount(sets, own * squared_weight)[sets] / set_sizes
                for own in coefficients
            ]
        )
        # An error that is spread evenly over a step has a twelfth of its square as variance.
        covariance = news * squared_weight @ news.T + np.eye(len(news)) * self.step**2 / 12
        own_squared_weight = squared_weight / per_row.people
        told = (news * np.linalg.solve(covariance, news)).sum(axis=0) * own_squared_weight
        untold_before = 1 - own_squared_weight / set_sizes
        return not (told > _MOST_TOLD * untold_before + NOISE).any()
