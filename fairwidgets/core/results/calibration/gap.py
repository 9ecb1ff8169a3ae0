"""Does a score mean the same in a group as in the reference?

The score is cut into thin slices, and the two groups' outcome rates are compared within each.
Mantel and Haenszel's method pools those comparisons into one ratio. The ten or so wider *bands* of
the chart then show whether that ratio holds all along the score.
"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide, floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.effective_size import (
    Proportion,
    effective_size,
    effective_size_of_mean,
    proportion_of,
)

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


class RatioSums(NamedTuple):
    """What Mantel and Haenszel's ratio is made of. Each adds up over slices."""

    top: Floats
    bottom: Floats
    # The numerator of Greenland and Robins's (1985) variance of the ratio's logarithm.
    spread: Floats

    def pooled(self) -> "RatioSums":
        return RatioSums(*(part.sum() for part in self))


def calibration_gap(comparison: Comparison, group: int) -> CalibrationGap:
    tolerance, z = comparison.state.tolerance, comparison.z
    by_band = _sums_by_band(comparison, group)
    overall = pooled_ratio(by_band.pooled(), z)
    verdict = intervals.verdict(overall.low, overall.high, tolerance).item()

    bands = pooled_ratio(by_band, z)
    is_a_band_outside = "outside" in intervals.verdict(bands.low, bands.high, tolerance)
    does_a_band_stray = ((bands.value < tolerance) | (bands.value > 1 / tolerance)).any()
    is_uneven = (verdict == "within" and is_a_band_outside) or (
        does_a_band_stray and _has_trend(by_band, float(overall.value), z)
    )
    if verdict == "within" and is_uneven:
        verdict = "inconclusive"
    return CalibrationGap(
        verdict=verdict,
        ratio=float(overall.value),
        low=float(overall.low),
        high=float(overall.high),
        is_uneven=bool(is_uneven),
    )


def mantel_haenszel(p: Floats, n: Floats, ref_p: Floats, ref_n: Floats) -> RatioSums:
    """Each slice's part. A slice that lacks either group adds nothing."""
    has_both = (n > 0) & (ref_n > 0)
    with np.errstate(invalid="ignore"):
        total, events, ref_events = n + ref_n, p * n, ref_p * ref_n
        spread = (n * ref_n * (events + ref_events) - events * ref_events * total) / total**2
        return RatioSums(
            top=np.where(has_both, events * ref_n / total, 0),
            bottom=np.where(has_both, ref_events * n / total, 0),
            spread=np.where(has_both, spread, 0),
        )


def pooled_ratio(sums: RatioSums, z: float) -> intervals.Estimate:
    ratio = divide(sums.top, sums.bottom)
    log_variance = np.where(sums.spread > 1e-9, divide(sums.spread, sums.top * sums.bottom), np.nan)
    factor = np.exp(np.minimum(z * np.sqrt(log_variance), 700))  # Any more would overflow.
    return intervals.Estimate(ratio, low=ratio / factor, high=ratio * factor)


def _sums_by_band(comparison: Comparison, group: int) -> RatioSums:
    edges = _slice_edges(comparison, group)
    first_slices = edges.searchsorted(comparison.scale.bands[:-1])
    own = _slice_rates(comparison, group, edges, first_slices)
    base = _slice_rates(comparison, comparison.reference, edges, first_slices)
    by_slice = mantel_haenszel(own.rate, own.size, base.rate, base.size)
    return RatioSums(*(np.add.reduceat(part, first_slices) for part in by_slice))


def _slice_edges(comparison: Comparison, group: int) -> Floats:
    """As many as the larger group can fill. The bands' edges are among them."""
    pair = comparison.splits[group], comparison.splits[comparison.reference]
    size = max(float(effective_size(split.total)) for split in pair)
    per_slice = WEIGHTED_PER_SLICE if comparison.study.weighted else PEOPLE_PER_SLICE
    slices = max(math.floor(size / per_slice + 1e-9), FEWEST_SLICES)
    return np.union1d(comparison.scale.bands, thin(comparison.scale.stops, slices + 1))


def _slice_rates(
    comparison: Comparison, group: int, edges: Floats, first_slices: Ints
) -> Proportion:
    """Each slice's outcome rate and effective size. `first_slices` are where the bands begin.

    A slice has too few people to tell its own effective size, so it gets a share of its band's.
    """
    slices = comparison.bands(comparison.splits[group], edges)
    weights = slices.positives.weight + slices.negatives.weight
    positives = slices.positives.pooled_from(first_slices)
    negatives = slices.negatives.pooled_from(first_slices)
    bands = proportion_of(hits=positives, misses=negatives)
    if positives.has_clusters:
        # One cluster reaches across the bands, so a single size is found for all of them: that of
        # the outcome less its band's rate.
        residuals = np.nan_to_num(np.append(1 - bands.rate, -bands.rate))
        size = effective_size_of_mean(residuals, Totals.concatenate([positives, negatives]))
        size_per_weight = divide(size, weights.sum())
    else:
        by_band = divide(bands.size, np.add.reduceat(weights, first_slices))
        slices_in_band = np.diff(first_slices, append=len(weights))
        size_per_weight = np.repeat(by_band, slices_in_band)
    return Proportion(divide(slices.positives.weight, weights), weights * size_per_weight)


def _has_trend(by_band: RatioSums, ratio: float, z: float) -> bool:
    """Whether the ratio rises, falls or bends along the bands by more than chance would make it.

    These are score tests of a straight line, and of a parabola, in the band's position.
    """
    if not (ratio > 0 and by_band.spread.sum() > 1e-9):
        return False

    def centred(values: Floats) -> Floats:
        return values - np.average(values, weights=by_band.spread)

    residuals = by_band.top - ratio * by_band.bottom
    line = centred(floats(range(len(residuals))))
    for shape in (line, centred(line**2)):
        variance = ratio * (shape**2 @ by_band.spread)
        if variance > 1e-9 and (shape @ residuals) ** 2 > z**2 * variance:
            return True
    return False
