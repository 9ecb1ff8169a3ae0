"""An axis by percentile, for a score that crowds most people into a sliver of its range.

It is worked out from the counts at the stops. So a saved audit has the same one, no file needs to
hold it, and it tells nothing of people whose counts were withheld.
"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, floats

# A score is skewed if the middle half of people take less than this share of its range. A bell
# curve takes more, even with a billion people in its tails.
_LEAST_SPREAD = 0.1
MOST_BARS = 25
# Where labels are wanted, as shares of the axis, and how far one may move to be a round number.
_TICK_PLACES = np.linspace(0, 1, 9)
_TICK_LEEWAY = 0.03


class PercentileAxis(NamedTuple):
    # Stops with about as many people between each and the next. They are drawn evenly spaced.
    edges: Floats
    # The scores to label.
    ticks: Floats


def percentile_axis(stops: Floats, weights: Floats) -> PercentileAxis | None:
    """From the weight between each stop and the next. None if the score is not skewed."""
    if not weights.sum() > 0:
        return None
    shares = weights / weights.sum()
    lower_quartile, upper_quartile = _stops_reaching(stops, shares, floats([0.25, 0.75]))
    if upper_quartile - lower_quartile >= _LEAST_SPREAD * (stops[-1] - stops[0]):
        return None
    # No cutoff can part people with one score, so however many they are, they get one bar.
    room = np.minimum(shares, 1 / MOST_BARS)
    inner = _stops_reaching(stops, room / room.sum(), np.arange(1, MOST_BARS) / MOST_BARS)
    edges = np.union1d(inner, stops[[0, -1]])
    return PercentileAxis(edges, _ticks(edges))


def _stops_reaching(stops: Floats, shares: Floats, wanted: Floats) -> Floats:
    """For each wanted share, the first stop with that much below it."""
    # Rounded, so that weights added in another order give the same stops.
    below = np.append(0, shares.cumsum()).round(9)
    return stops[below.searchsorted(wanted.round(9))]


def _ticks(edges: Floats) -> Floats:
    places = np.linspace(0, 1, len(edges))
    lows = np.interp(_TICK_PLACES - _TICK_LEEWAY, places, edges)
    highs = np.interp(_TICK_PLACES + _TICK_LEEWAY, places, edges)
    wanted = np.interp(_TICK_PLACES, places, edges)
    return np.unique(list(map(_roundest, wanted.tolist(), lows.tolist(), highs.tolist())))


def _roundest(score: float, low: float, high: float) -> float:
    """A number from `low` to `high` with as few digits as can be, and then near the score."""
    if low <= 0 <= high:
        return 0.0
    fewest = -math.floor(math.log10(max(abs(low), abs(high))))
    for decimals in range(fewest, fewest + 15):
        nearest, step = round(score, decimals), 10.0**-decimals
        for candidate in (
            nearest,
            round(nearest + step, decimals),
            round(nearest - step, decimals),
        ):
            if low <= candidate <= high:
                return candidate
    return score
