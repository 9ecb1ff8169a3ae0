"""Does a score mean the same in a group as in the reference?"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT, effective_size, proportion_of, size_behind
from fairwidgets.core.stats import intervals

# People are compared within slices of the score. In a wide one, the riskier group sits higher and
# so seems misjudged. In a narrow one, nobody has a counterpart. Weighted rates need more people.
PEOPLE_PER_SLICE, WEIGHTED_PER_SLICE = 4, 25
FEWEST_SLICES = 10


class CalibrationGap(NamedTuple):
    verdict: str
    # Of outcome rates at equal scores, pooled over all scores.
    ratio: float
    low: float
    high: float
    # The ratio differs along the score, so that the pooled one can hide a gap.
    is_uneven: bool


def calibration_gap(comparison: Comparison, group: int) -> CalibrationGap:
    pair, tolerance, z = (group, comparison.reference), comparison.state.tolerance, comparison.z
    edges = _slice_edges(comparison, pair)
    starts = edges.searchsorted(comparison.scale.bands[:-1])
    own, base = (_slice_rates(comparison, side, edges, starts) for side in pair)
    by_band = np.add.reduceat(mantel_haenszel(*own, *base), starts, axis=1)
    ratio, low, high = pooled_ratio(by_band.sum(axis=1), z)
    band_ratios, band_lows, band_highs = pooled_ratio(by_band, z)
    strays = (band_ratios < tolerance) | (band_ratios > 1 / tolerance)
    verdict = intervals.verdict(low, high, tolerance).item()
    one_outside = verdict == "within" and "outside" in intervals.verdict(
        band_lows, band_highs, tolerance
    )
    is_uneven = bool(one_outside or (strays.any() and _has_trend(by_band, float(ratio), z)))
    if verdict == "within" and is_uneven:
        verdict = "inconclusive"
    return CalibrationGap(verdict, float(ratio), float(low), float(high), is_uneven)


def mantel_haenszel(p: Floats, n: Floats, ref_p: Floats, ref_n: Floats) -> Floats:
    """Each slice's part in the ratio's top and bottom, and in Greenland and Robins's variance."""
    with np.errstate(invalid="ignore"):
        total, events, ref_events = n + ref_n, p * n, ref_p * ref_n
        spread = (n * ref_n * (events + ref_events) - events * ref_events * total) / total**2
        parts = [events * ref_n / total, ref_events * n / total, spread]
    return np.where((n > 0) & (ref_n > 0), parts, 0)


def pooled_ratio(sums: Floats, z: float) -> intervals.Estimate:
    """From sums of the three parts."""
    top, bottom, spread = sums
    ratio = divide(top, bottom)
    variance = np.where(spread > 1e-9, divide(spread, top * bottom), np.nan)
    factor = np.exp(np.minimum(z * np.sqrt(variance), 700))
    return intervals.Estimate(ratio, ratio / factor, ratio * factor)


def _slice_edges(comparison: Comparison, pair: tuple[int, int]) -> Floats:
    scale = comparison.scale
    size = max(float(effective_size(comparison.splits[side].total)) for side in pair)
    each = WEIGHTED_PER_SLICE if comparison.study.weighted else PEOPLE_PER_SLICE
    slices = max(math.floor(size / each + 1e-9), FEWEST_SLICES)
    return np.union1d(scale.bands, thin(scale.stops, slices + 1))


def _slice_rates(
    comparison: Comparison, group: int, edges: Floats, starts: Ints
) -> tuple[Floats, Floats]:
    """Each slice's outcome rate, and its share of its band's effective size."""
    _, _, positives, negatives = np.diff(
        comparison.count(comparison.splits[group], edges)
    ).swapaxes(0, 1)
    weights = positives[WEIGHT] + negatives[WEIGHT]
    bands = np.add.reduceat([positives, negatives], starts, axis=-1)
    rates, sizes = proportion_of(*bands)
    per_weight = divide(sizes, np.add.reduceat(weights, starts))
    if comparison.study.cluster is not None:  # One cluster reaches across the bands.
        residuals = np.nan_to_num(np.append(1 - rates, -rates))
        per_weight[:] = divide(size_behind(residuals, np.concatenate(bands, axis=1)), weights.sum())
    per_weight = np.repeat(per_weight, np.diff(starts, append=len(weights)))
    return divide(positives[WEIGHT], weights), weights * per_weight


def _has_trend(by_band: Floats, ratio: float, z: float) -> bool:
    """Whether the ratio rises, falls or bends along the bands by more than chance would make it."""
    top, bottom, spread = by_band
    if not (ratio > 0 and spread.sum() > 1e-9):
        return False
    along = np.arange(len(top)) - np.average(np.arange(len(top)), weights=spread)
    for shape in (along, along**2 - np.average(along**2, weights=spread)):
        variance = ratio * (shape**2 @ spread)
        if variance > 1e-9 and (shape @ (top - ratio * bottom)) ** 2 > z**2 * variance:
            return True
    return False
