"""Does a score mean the same in every group?"""

import math
import numbers
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT, effective_size, merge
from fairwidgets.core.counts.scale import rounded_quantiles
from fairwidgets.core.errors import number
from fairwidgets.core.stats import intervals
from fairwidgets.core.tables import amounts


def band_rates(comparison: Comparison, edges: Floats) -> tuple[Floats, Floats, Floats]:
    """The outcome rate, effective size and people, each with shape (groups, bands)."""
    bands = comparison.bands_across(edges)
    totals = bands.sum(axis=1)
    return divide(bands[WEIGHT, 1], totals[WEIGHT]), effective_size(totals), totals[PEOPLE]


def calibration(comparison: Comparison, bins: int | Sequence[float] | None) -> pd.DataFrame:
    comparison.study.need_outcome("Calibration")
    edges = comparison.scale.bands if bins is None else _edges(comparison, bins)
    rate, size, people = band_rates(comparison.exact_at(edges.tolist()), edges)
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


def calibration_gaps(comparison: Comparison) -> list[tuple[str, tuple[float, float, float]]]:
    """Each group's verdict, and its ratio of outcome rates to the reference's at equal scores."""
    rate, size, _ = band_rates(comparison, comparison.scale.bands)
    base = rate[comparison.reference], size[comparison.reference], comparison.z
    tolerance = comparison.state.tolerance
    band_verdicts = intervals.verdict(*intervals.katz(rate, size, *base), tolerance)
    found = []
    for group in range(len(comparison.groups)):
        ratio, low, high = pooled_ratio(rate[group], size[group], *base)
        verdict = intervals.verdict(floats(low), floats(high), tolerance).item()
        if verdict == "within" and (band_verdicts[group] == "outside").any():
            verdict = "inconclusive"
        found.append((verdict, (ratio, low, high)))
    return found


def pooled_ratio(
    p: Floats, n: Floats, ref_p: Floats, ref_n: Floats, z: float
) -> tuple[float, float, float]:
    """The Mantel-Haenszel ratio of outcome rates across bands, with its interval.

    The variance is Greenland and Robins's.
    """
    shared = (n > 0) & (ref_n > 0)
    p, n, ref_p, ref_n = p[shared], n[shared], ref_p[shared], ref_n[shared]
    total, events, ref_events = n + ref_n, p * n, ref_p * ref_n
    top, bottom = (events * ref_n / total).sum(), (ref_events * n / total).sum()
    spread = ((n * ref_n * (events + ref_events) - events * ref_events * total) / total**2).sum()
    ratio = float(divide(top, bottom))
    if not (top > 0 and bottom > 0 and spread > 1e-9):
        return ratio, math.nan, math.nan
    factor = math.exp(z * math.sqrt(spread / (top * bottom)))
    return ratio, ratio / factor, ratio * factor
