"""Find where a gap changed: before against after, at every split, allowing for their number.

Comparing each period with the last would raise a false alarm in most years.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.over_time.series import by_period, must_wait
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.correlation import correlation_of
from fairwidgets.core.stats.intervals import Estimate, shared_confidence, z_value


class Series(NamedTuple):
    """One group and the reference, in the periods where both have a value of the metric."""

    metric: Metric
    # The codes of those periods.
    periods: Ints
    own: Counts
    base: Counts

    def take(self, places: slice) -> "Series":
        return Series(self.metric, self.periods[places], self.own[places], self.base[places])

    def reversed(self) -> "Series":
        return self._replace(own=self.base, base=self.own)

    def rates(self) -> tuple[float, float]:
        """The group's and the reference's, over all these periods."""
        own, base = self.pooled()
        return float(self.metric.value(own.weight)), float(self.metric.value(base.weight))

    def pooled(self) -> tuple[Counts, Counts]:
        """The group's table and the reference's, over all these periods."""
        return self.own.pooled(), self.base.pooled()


class History(NamedTuple):
    series: Series
    # The places in the series at which a new stretch starts, in order.
    changes: list[int]
    # What the intervals of its changes must reach, to allow for every split that was tried.
    z: float

    @property
    def stretches(self) -> list[Series]:
        starts, ends = [0, *self.changes], [*self.changes, len(self.series.periods)]
        return [self.series.take(slice(*both)) for both in zip(starts, ends, strict=True)]


def histories(comparison: Comparison, metric: Metric, confidence: float) -> dict[int, History]:
    """For each group but the reference. If no gap changes, none is marked with this confidence."""
    counts, reference = by_period(comparison).counts, comparison.reference
    has_value: Bools = np.isfinite(metric.value(counts.weight))
    has_value &= ~must_wait(comparison.study, metric)
    every = {}
    for group in comparison.others:
        periods = np.flatnonzero(has_value[group] & has_value[reference])
        every[group] = Series(metric, periods, counts[group][periods], counts[reference][periods])
    splits = sum(max(len(series.periods) - 1, 0) for series in every.values())
    z = z_value(shared_confidence(confidence, splits))
    return {group: History(series, _changes(series, z), z) for group, series in every.items()}


def _changes(series: Series, z: float) -> list[int]:
    """The clearest change, if it stands out, and then any on either side of it."""
    if len(series.periods) < 2:
        return []
    own_before, own_after = _on_each_side(series.own)
    base_before, base_after = _on_each_side(series.base)
    shift = shift_of(series.metric, (own_before, base_before), (own_after, base_after), z)
    within_periods = _shift_within_periods(series)
    has_risen = (shift.low > 0) & (within_periods > z)
    has_fallen = (shift.high < 0) & (within_periods < -z)
    stands_out = has_risen | has_fallen
    if not stands_out.any():
        return []
    # Rounded, so that the last bit of a sum cannot choose between two splits.
    start = int(np.where(stands_out, abs(within_periods), 0).round(9).argmax()) + 1
    earlier = _changes(series.take(slice(None, start)), z)
    later = _changes(series.take(slice(start, None)), z)
    return [*earlier, start, *(start + place for place in later)]


def _on_each_side(counts: Counts) -> tuple[Counts, Counts]:
    """The tables before, and from, the second period, the third and so on."""

    def before(cell: Totals) -> Totals:
        return cell.map(_up_to_each_split)

    def after(cell: Totals) -> Totals:
        return cell.map(_from_each_split)

    return counts.map(before), counts.map(after)


def _up_to_each_split(values: Floats) -> Floats:
    return values.cumsum(axis=0)[:-1]


def _from_each_split(values: Floats) -> Floats:
    return np.flip(np.flip(values, axis=0).cumsum(axis=0), axis=0)[1:]


def shift_of(
    metric: Metric, before: tuple[Counts, Counts], after: tuple[Counts, Counts], z: float
) -> Estimate:
    """The gap after, less the gap before. Each side is a group's table and the reference's."""

    def gap_and_pulls(own: Counts, base: Counts) -> tuple[Estimate, Floats]:
        first, second = (_exact(metric, counts, z) for counts in (own, base))
        limits = intervals.difference_of(first, second, metric.correlation(own, base))
        return Estimate(first.value - second.value, *limits), metric.pulls(own) - metric.pulls(base)

    (earlier, earlier_pulls), (later, later_pulls) = gap_and_pulls(*before), gap_and_pulls(*after)
    limits = intervals.difference_of(later, earlier, correlation_of(later_pulls, earlier_pulls))
    return Estimate(later.value - earlier.value, *limits)


def _exact(metric: Metric, counts: Counts, z: float) -> Estimate:
    rate, size = metric.proportion(counts)
    return Estimate(rate, *intervals.clopper_pearson(rate, size, z))


def _shift_within_periods(series: Series) -> Floats:
    """At each split, the shift in the mean of the periods' own gaps, in standard errors.

    A pooled gap also moves if one group grows in the periods when everyone's rate is high. That
    is no change in how people are treated, so a change must stand out in this way too.
    """
    own, base = series.metric.proportion(series.own), series.metric.proportion(series.base)
    # Mantel and Haenszel's weights.
    weights = own.size * base.size / (own.size + base.size)
    gaps = own.rate - base.rate
    variances = own.rate * (1 - own.rate) / own.size + base.rate * (1 - base.rate) / base.size
    means, variance = [], np.zeros(len(gaps) - 1)
    for added_up in (_up_to_each_split, _from_each_split):
        total = added_up(weights)
        means.append(added_up(weights * gaps) / total)
        variance += added_up(weights**2 * variances) / total**2
    before, after = means
    # Where every rate is 0 or 1 there is no variance, and any shift at all stands out.
    return (after - before) / np.sqrt(np.maximum(variance, np.finfo(float).eps))
