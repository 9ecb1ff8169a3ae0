"""Does a score mean the same in a group as in the reference?

The score is cut into thin slices, and the two groups' outcome rates are compared within each.
Mantel and Haenszel's method pools those comparisons into one ratio. The ten or so wider *bands* of
the chart then show whether that ratio holds all along the score.

The ratio rests most on the scores where both groups are many, so it does not say how many people
are affected. For that, the gap in each slice is summed over one group's own people.
"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide, floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.correlation import correlation_of, error_of_gap
from fairwidgets.core.stats.effective_size import (
    batch_pulls,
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
    # The group's outcome rate less the reference's at the same score, averaged over the group's
    # people and over the reference's. Each has the half-width of its interval.
    over_group: float
    over_group_margin: float
    over_reference: float
    over_reference_margin: float


class Slices(NamedTuple):
    """One group's people, with an entry for each slice of the score."""

    weight: Floats
    # Their outcome rate, and the effective size behind it.
    rate: Floats
    size: Floats


class SlicedPair(NamedTuple):
    group: Slices
    reference: Slices
    # Where each band begins among the slices.
    first_slices: Ints
    # The gap's variance, over what it would be if the two groups shared no clusters.
    inflation: float

    def by_band(self, by_slice: Floats) -> Floats:
        return floats(np.add.reduceat(by_slice, self.first_slices))

    def band_total(self, by_slice: Floats) -> Floats:
        """For each slice, the sum over its whole band."""
        slices_in_band = np.diff(self.first_slices, append=len(by_slice))
        return np.repeat(self.by_band(by_slice), slices_in_band)


class RatioSums(NamedTuple):
    """What Mantel and Haenszel's ratio is made of. Each adds up over slices."""

    top: Floats
    bottom: Floats
    # The numerator of Greenland and Robins's (1985) variance of the ratio's logarithm.
    spread: Floats

    def pooled(self) -> "RatioSums":
        return RatioSums(*(part.sum() for part in self))


def calibration_gap(comparison: Comparison, group: int) -> CalibrationGap:
    return judge_slices(sliced(comparison, group), comparison.state.tolerance, comparison.z)


def judge_slices(pair: SlicedPair, tolerance: float, z: float) -> CalibrationGap:
    own, base = pair.group, pair.reference
    by_slice = mantel_haenszel(own.rate, own.size, base.rate, base.size)
    by_slice = by_slice._replace(spread=by_slice.spread * pair.inflation)
    by_band = RatioSums(*(pair.by_band(part) for part in by_slice))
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
    over_group, group_error = _mean_gap(pair, own.weight)
    over_reference, reference_error = _mean_gap(pair, base.weight)
    return CalibrationGap(
        verdict=verdict,
        ratio=float(overall.value),
        low=float(overall.low),
        high=float(overall.high),
        is_uneven=bool(is_uneven),
        over_group=over_group,
        over_group_margin=z * group_error,
        over_reference=over_reference,
        over_reference_margin=z * reference_error,
    )


def _mean_gap(pair: SlicedPair, weight: Floats) -> tuple[float, float]:
    """The gap in outcome rates, averaged over people of these weights, and its standard error.

    People whose slice lacks either group get the mean gap of their band. If the whole band lacks
    one, no gap is counted for them.
    """
    has_both = (pair.group.size > 0) & (pair.reference.size > 0)
    matched = np.where(has_both, weight, 0)
    stands_for = matched * divide(pair.band_total(weight), pair.band_total(matched))
    share = divide(stands_for, weight.sum())[has_both]
    gap = (pair.group.rate - pair.reference.rate)[has_both]

    def variance_of_rate(side: Slices) -> Floats:
        # A slice is too small to show its own variance, so its band's rate is used. With one
        # person added on each side, a band where nobody has the outcome does not look certain.
        events = np.nan_to_num(side.rate * side.size)
        rate = (pair.band_total(events) + 1) / (pair.band_total(side.size) + 2)
        return divide(rate * (1 - rate), side.size)[has_both]

    variance = variance_of_rate(pair.group) + variance_of_rate(pair.reference)
    return float(share @ gap), math.sqrt(share**2 @ variance * pair.inflation)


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


def sliced(comparison: Comparison, group: int) -> SlicedPair:
    edges = _slice_edges(comparison, group)
    first_slices = edges.searchsorted(comparison.scale.bands[:-1])
    return SlicedPair(
        group=_slice_rates(comparison, group, edges, first_slices),
        reference=_slice_rates(comparison, comparison.reference, edges, first_slices),
        first_slices=first_slices,
        inflation=_inflation_by_sharing(comparison, group),
    )


def _inflation_by_sharing(comparison: Comparison, group: int) -> float:
    if comparison.study.cluster is None:
        return 1.0
    own, base = (_residuals(comparison, side) for side in (group, comparison.reference))
    correlation = correlation_of(batch_pulls(*own), batch_pulls(*base))
    if not correlation:  # One of the groups may have nobody.
        return 1.0
    error, base_error = (1 / np.sqrt(effective_size_of_mean(*side)) for side in (own, base))
    return float(error_of_gap(error, base_error, correlation) ** 2 / (error**2 + base_error**2))


def _residuals(comparison: Comparison, group: int) -> tuple[Floats, Totals]:
    """The outcome less its band's rate, and the people who have each such value."""
    bands = comparison.bands(comparison.splits[group], comparison.scale.bands)
    rates = divide(bands.positives.weight, bands.positives.weight + bands.negatives.weight)
    residuals = np.nan_to_num(np.append(1 - rates, -rates))
    return residuals, Totals.concatenate([bands.positives, bands.negatives])


def _slice_edges(comparison: Comparison, group: int) -> Floats:
    """As many as the larger group can fill. The bands' edges are among them."""
    pair = comparison.splits[group], comparison.splits[comparison.reference]
    size = max(float(effective_size(split.known.total)) for split in pair)
    per_slice = WEIGHTED_PER_SLICE if comparison.study.weighted else PEOPLE_PER_SLICE
    slices = max(math.floor(size / per_slice + 1e-9), FEWEST_SLICES)
    return np.union1d(comparison.scale.bands, thin(comparison.scale.stops, slices + 1))


def _slice_rates(comparison: Comparison, group: int, edges: Floats, first_slices: Ints) -> Slices:
    """Each slice's outcome rate and effective size. `first_slices` are where the bands begin.

    A slice has too few people to tell its own effective size, so it gets a share of its band's.
    """
    slices = comparison.bands(comparison.splits[group], edges)
    weights = slices.positives.weight + slices.negatives.weight
    if slices.positives.has_clusters:
        # One cluster reaches across the bands, so a single size is found for all of them.
        size = effective_size_of_mean(*_residuals(comparison, group))
        size_per_weight = divide(size, weights.sum())
    else:
        bands = proportion_of(
            hits=slices.positives.pooled_from(first_slices),
            misses=slices.negatives.pooled_from(first_slices),
        )
        by_band = divide(bands.size, np.add.reduceat(weights, first_slices))
        slices_in_band = np.diff(first_slices, append=len(weights))
        size_per_weight = np.repeat(by_band, slices_in_band)
    rate = divide(slices.positives.weight, weights)
    return Slices(weight=weights, rate=rate, size=weights * size_per_weight)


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
