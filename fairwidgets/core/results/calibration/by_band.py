"""The outcome rate along the score, in each group."""

import numbers
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import (
    PEOPLE,
    WEIGHT,
    merge,
    pool_moments,
    proportion_of,
)
from fairwidgets.core.counts.scale import rounded_quantiles
from fairwidgets.core.errors import number
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.stats import intervals
from fairwidgets.core.tables import amounts


def band_rates(comparison: Comparison, edges: Floats) -> tuple[Floats, Floats, Floats]:
    """The outcome rate, effective size and people, each with shape (groups, bands)."""
    bands = comparison.bands_across(edges)
    return *proportion_of(bands[:, 1], bands[:, 0]), bands[PEOPLE].sum(axis=0)


def _mean_scores(comparison: Comparison, edges: Floats) -> Floats:
    """With shape (groups, bands)."""
    exact, inclusive = comparison.scale.exact(edges), comparison.study.inclusive
    sums = [
        split[0].score_sums(exact, inclusive) + split[1].score_sums(exact, inclusive)
        for split in comparison.splits
    ]
    return divide(floats(sums), comparison.bands_across(edges)[WEIGHT].sum(axis=0))


def calibration(comparison: Comparison, bins: int | Sequence[float] | None) -> pd.DataFrame:
    comparison.study.need_outcome("Calibration")
    edges = comparison.scale.bands if bins is None else _edges(comparison, bins)
    comparison = comparison.exact_at(edges.tolist())
    rate, size, people = band_rates(comparison, edges)
    low, high = intervals.wilson(rate, size, comparison.z)
    levels = comparison.scale.band_levels if bins is None else None
    ends = np.clip(edges, comparison.scale.low, comparison.scale.high)
    starts, stops = (ends[:-1], ends[1:]) if levels is None else (levels, levels)
    columns = {
        "n": amounts(people.ravel(), False),
        "rate": rate.ravel(),
        "low": low.ravel(),
        "high": high.ravel(),
        "score_low": np.tile(starts, len(comparison.groups)),
        "score_high": np.tile(stops, len(comparison.groups)),
        # Sums of equal scores, and a grid's stand-ins, can stray just outside the band.
        "mean_score": np.clip(_mean_scores(comparison, edges), starts, stops).ravel(),
    }
    return pd.DataFrame(columns, index=comparison.index(score=((starts + stops) / 2).tolist()))


def _edges(comparison: Comparison, bins: int | Sequence[float]) -> Floats:
    if isinstance(bins, numbers.Integral):
        everyone = merge(
            [bucket[outcome] for bucket in comparison.tally.buckets for outcome in (0, 1)]
        )
        inner = rounded_quantiles(everyone, int(number("bins", bins, 1, 1000)))
    else:
        inner = floats([number("Each of bins", edge) for edge in np.atleast_1d(bins)])
    first, last = comparison.scale.stops[[0, -1]]
    # An edge is kept when it has somebody on each side.
    if comparison.study.inclusive:
        splits = (inner > comparison.scale.low) & (inner <= comparison.scale.high)
    else:
        splits = (inner >= comparison.scale.low) & (inner < comparison.scale.high)
    return np.union1d([first, last], inner[splits])


def misstated_probability(comparison: Comparison) -> tuple[float, float] | None:
    """The mean score and the outcome rate of all who are compared, if they clearly disagree."""
    if comparison.study.decided or not comparison.scale.is_probability:
        return None
    parts = [split[outcome] for split in comparison.splits for outcome in (0, 1)]
    weights = floats([part.total[WEIGHT] for part in parts])
    mean, _ = pool_moments(weights, *floats([part.moments for part in parts]).T)
    rate, size = METRICS["prevalence"].proportion(comparison.counts.sum(axis=2))
    low, high = intervals.wilson(rate, size, comparison.z)
    tolerance = comparison.state.tolerance
    return (mean, float(rate)) if mean < low * tolerance or mean > high / tolerance else None
