"""The outcome rate along the score, in each group."""

import numbers
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import merge, pooled_moments
from fairwidgets.core.counts.scale import rounded_quantiles
from fairwidgets.core.counts.tally import parts_of_all
from fairwidgets.core.errors import number
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.effective_size import (
    proportion_of,
)
from fairwidgets.core.tables import count_column, with_band_names


def _mean_scores(comparison: Comparison, edges: Floats, weights: Floats) -> Floats:
    """By group and then by band, as are the `weights` of the people there."""
    exact, inclusive = comparison.scale.exact(edges), comparison.study.inclusive
    sums = [
        split.negatives.score_sums_between(exact, inclusive)
        + split.positives.score_sums_between(exact, inclusive)
        for split in comparison.splits
    ]
    return divide(floats(sums), weights)


def calibration(comparison: Comparison, bins: int | Sequence[float] | None) -> pd.DataFrame:
    comparison.need_known_groups("Calibration")
    comparison.study.need_outcome("Calibration")
    edges = comparison.scale.bands if bins is None else _edges(comparison, bins)
    comparison = comparison.exact_at(edges.tolist())
    bands = comparison.bands_across(edges)
    everyone = bands.negatives + bands.positives
    rate, size = proportion_of(hits=bands.positives, misses=bands.negatives)
    low, high = intervals.wilson(rate, size, comparison.z)
    if bins is None and comparison.scale.band_levels is not None:
        starts = stops = comparison.scale.band_levels
    else:
        ends = np.clip(edges, comparison.scale.low, comparison.scale.high)
        starts, stops = ends[:-1], ends[1:]
    mean_scores = _mean_scores(comparison, edges, everyone.weight)
    columns = {
        "n": count_column(everyone.people.ravel()),
        "rate": rate.ravel(),
        "low": low.ravel(),
        "high": high.ravel(),
        "score_low": np.tile(starts, len(comparison.groups)),
        "score_high": np.tile(stops, len(comparison.groups)),
        # Sums of equal scores, and a grid's stand-ins, can stray just outside the band.
        "mean_score": np.clip(mean_scores, starts, stops).ravel(),
    }
    table = pd.DataFrame(columns, index=comparison.index(score=((starts + stops) / 2).tolist()))
    if bins is not None:  # The middle of a bin may be a band's number, and yet it holds others.
        return table
    return with_band_names(table, "score", comparison.study.bands_of(comparison.state.model))


def _edges(comparison: Comparison, bins: int | Sequence[float]) -> Floats:
    if isinstance(bins, numbers.Integral):
        everyone = merge(parts_of_all(comparison.tally.buckets))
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
    everyone = comparison.once_each
    mean = pooled_moments(parts_of_all([split.known for split in everyone.splits])).mean
    rate, size = METRICS["prevalence"].proportion(everyone.counts.pooled())
    low, high = intervals.wilson(rate, size, comparison.z)
    tolerance = comparison.state.tolerance
    return (mean, float(rate)) if mean < low * tolerance or mean > high / tolerance else None
