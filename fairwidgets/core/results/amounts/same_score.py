"""The gap in an amount between people who have the same score.

It is the group's coefficient in a regression of the amount on the group and the score, fitted to
one group and the reference. The score enters as a straight line of its own within each band, so
that a curved relation leaves no false gap behind. Errors are robust to unequal variances.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints, divide, floats
from fairwidgets.core.counts.amount import FEWEST_SHOWN, sums_by_class
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.results.amounts.people import People
from fairwidgets.core.stats.means import Figure, gap_between, mean_of

FEWEST_IN_BAND = 20
_MOST_BANDS = 200


def bands_of(scores: Floats, people: Floats, wanted: int, least: int = FEWEST_IN_BAND) -> Ints:
    """Each row's band of scores, of about `wanted` equal ones, each with `least` people or more.

    Equal scores share a band. If there are not `least` people in all, there is one band.
    """
    _, level = np.unique(scores, return_inverse=True)
    up_to_level = np.bincount(level, people).cumsum()
    everyone = up_to_level[-1]
    shares = everyone * np.arange(1, wanted) / wanted
    # A band ends at the level that reaches a share, or at the one before if many people share it.
    reaching = up_to_level.searchsorted(shares)
    is_crowded = np.diff(up_to_level, prepend=0)[reaching] >= everyone / wanted
    before_crowded = reaching[is_crowded & (reaching > 0)] - 1

    last_levels, so_far = [], 0.0
    for candidate in np.union1d(reaching, before_crowded).tolist():
        up_to_here = up_to_level[candidate]
        if up_to_here - so_far >= least and everyone - up_to_here >= least:
            last_levels.append(candidate)
            so_far = up_to_here
    band: Ints = np.searchsorted(last_levels, level)
    return band


def fitted_bands(people: People) -> Ints:
    """More people show finer bends, and so get more bands."""
    count = people.who.people
    wanted = min(int(2 * count.sum() ** (1 / 3)), _MOST_BANDS)
    return bands_of(people.score, count, max(wanted, 1))


class _Lines(NamedTuple):
    """A least-squares line in the score, for each band."""

    band: Ints
    weight: Floats
    # Each row's score less its band's mean, or zero in a band with one score.
    score: Floats

    @classmethod
    def through(cls, people: People) -> "_Lines":
        band, weight = fitted_bands(people), people.who.weight
        lowest = np.full(band.max() + 1, np.inf)
        np.minimum.at(lowest, band, people.score)
        # From the lowest score first, so that equal scores give exactly zero.
        above_lowest = people.score - lowest[band]
        return cls(band, weight, score=_less_band_mean(above_lowest, band, weight))

    @property
    def terms(self) -> int:
        """How many intercepts and slopes are fitted."""
        has_slope = np.bincount(self.band, self.score**2) > 0
        return len(has_slope) + int(has_slope.sum())

    def residuals(self, values: Floats) -> Floats:
        centred = _less_band_mean(values, self.band, self.weight)
        slopes = divide(
            np.bincount(self.band, self.weight * self.score * centred),
            np.bincount(self.band, self.weight * self.score**2),
        )
        return floats(centred - np.nan_to_num(slopes)[self.band] * self.score)


def _less_band_mean(values: Floats, band: Ints, weight: Floats) -> Floats:
    return floats(values - (np.bincount(band, weight * values) / np.bincount(band, weight))[band])


def gap_at_same_score(people: People, is_own: Bools) -> Figure | None:
    """`people` are those of two groups. None if too few of them have scores in common."""
    if is_own.all() or not is_own.any():
        return None
    # By the Frisch-Waugh-Lovell theorem: take the score out of both, and regress what is left.
    lines = _Lines.through(people)
    membership = lines.residuals(floats(is_own))
    amount = lines.residuals(people.amount)
    side = np.where(is_own, 0, 1)
    compared = _people_compared(membership, side, people.who)
    count = people.who.people.sum()
    spare = count - lines.terms - 1
    if not compared.min() >= FEWEST_SHOWN or spare <= 0:
        return None
    information = (lines.weight * membership**2).sum()
    gap = (lines.weight * membership * amount).sum() / information

    # Each person moves the gap by weight × membership × residual / information. Scaled as here,
    # that is how they would move a difference between two groups' means.
    residuals = (amount - gap * membership) * np.sqrt(count / spare)
    weight_of_side = np.bincount(side, lines.weight)[side]
    moves = np.where(is_own, 1, -1) * membership * residuals * weight_of_side / information
    sides = mean_of(sums_by_class(moves, side, 2, people.who), centre=0.0)
    sides = sides._replace(freedom=np.minimum(sides.freedom, compared - 1))
    return gap_between(sides.take(0), sides.take(1))._replace(value=floats(gap))


def _people_compared(membership: Floats, side: Ints, who: Totals) -> Floats:
    """Each side's effective number. A person with nobody of the other nearby counts for nothing."""
    closeness = np.where(abs(membership) < 1e-9, 0.0, abs(membership))
    total = np.bincount(side, who.weight * closeness)
    return divide(total**2, np.bincount(side, who.squared_weight * closeness**2))
