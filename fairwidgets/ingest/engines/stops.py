"""Judge a grid that has been counted, and put the slider's stops where its counts are exact."""

from dataclasses import replace

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.scale import Scale, continuous_scale, nearest_points
from fairwidgets.ingest.engines.slot_totals import SlotTotals
from fairwidgets.ingest.engines.slots import RoundSlots

# A slot of several values that has more than this share of everyone calls for a better grid.
_CROWDED_SHARE = 0.02


def is_fine_enough(counted: SlotTotals, precision: str, inclusive: bool) -> bool:
    """Whether the counts are exact at the edges of the histogram's bars, and no slot is crowded."""
    scale = continuous_scale(counted.everyone, precision, inclusive)
    ranges = counted.ranges
    weights = ranges.totals.weight
    is_crowded = (ranges.low < ranges.high) & (weights > _CROWDED_SHARE * weights.sum())
    return bool(counted.exact_at(scale.exact(scale.bars)).all() and not is_crowded.any())


def fit_to_grid(scale: Scale, grid: RoundSlots, counted: SlotTotals) -> tuple[Scale, Floats]:
    """Move the scale's stops and bands to the nearest cutoffs at which the counts are exact.

    Also gives the edges of the tally: every cutoff at which it is to be exact. Those include the
    bars, the median and the default cutoff, which do not move, and so may need another pass.
    """
    candidates = np.union1d(grid.points_around(counted.ranges.low), scale.stops)
    is_inside = (candidates > scale.stops[0]) & (candidates < scale.stops[-1])
    is_exact = counted.exact_at(scale.exact(candidates))
    points = np.union1d(candidates[is_inside & is_exact], scale.bars)

    bands = nearest_points(points, scale.bands)
    stops = np.unique(np.concatenate([nearest_points(points, scale.stops), scale.bars, bands]))
    edges = np.union1d(points, [scale.median, scale.default_cutoff])
    return replace(scale, stops=stops, bands=bands), edges
