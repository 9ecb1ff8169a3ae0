"""Disparate impact: the gap in expected penalty between a group and the reference."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT, effective_size, pool_moments
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.distances import comparable_edges, total_variation
from fairwidgets.core.state.policies import Interpolation, MinMax, ScoreFunction, cell_ranges
from fairwidgets.core.stats.intervals import newcombe
from fairwidgets.core.stats.significance import score_p

_COLUMNS = ["mean", "reference_mean", "delta", "low", "high", "p_value", "bound", "ratio", "n"]


class _Sample(NamedTuple):
    """The penalties of one group's people with one outcome."""

    mean: float
    variance: float
    size: float
    # The policy's range, which is NaN where these people face several.
    t_min: float
    t_max: float


def impact(c: Comparison, reference_outcome: int | None = None) -> pd.DataFrame:
    c.study.need_outcome("Impact")
    if reference_outcome not in (None, 0, 1):
        raise InputError(f"reference_outcome must be 0, 1 or None, not {reference_outcome!r}.")
    samples = _samples(c)
    edges = comparable_edges(c)
    if c.scale.levels is None and isinstance(c.state.policy, MinMax):
        edges = np.union1d(edges, c.cutoffs[c.reference])
    classes = c.bands_across(edges)[WEIGHT]

    rows = []
    for group, outcome in np.ndindex(len(c.groups), 2):
        against = outcome if reference_outcome is None else int(reference_outcome)
        own, base = samples[group][outcome], samples[c.reference][against]
        itself = (group, outcome) == (c.reference, against)
        test = (math.nan,) * 3 if itself else _test(c, own, base)
        distance = float(total_variation(classes[outcome, group], classes[against, c.reference]))
        bound = _bound(c, group, own, base, distance)
        ratio = float(divide(own.mean, base.mean))
        rows.append((own.mean, base.mean, own.mean - base.mean, *test, bound, ratio, own.size))
    return pd.DataFrame(rows, index=c.index(outcome=[0, 1]), columns=_COLUMNS)


def _samples(c: Comparison) -> list[list[_Sample]]:
    policy = c.state.policy
    if isinstance(policy, ScoreFunction):
        penalties = policy.penalties[c.state.model]
        ranges = np.broadcast_to([penalties.low, penalties.high], (len(c.study.cells), 2))
    else:
        ranges = cell_ranges(policy, c.study)
    return [
        [_sample(c, list(cells), outcome, cutoff, ranges) for outcome in (0, 1)]
        for cells, cutoff in zip(c.cells, c.cutoffs, strict=True)
    ]


def _sample(
    c: Comparison, cells: list[int], outcome: int, cutoff: float, ranges: Floats
) -> _Sample:
    cells = [cell for cell in cells if len(c.tally.cells[cell][outcome].scores)]
    if not cells:
        return _Sample(math.nan, math.nan, 0, math.nan, math.nan)
    policy, parts = c.state.policy, [c.tally.cells[cell][outcome] for cell in cells]
    totals = floats([part.total for part in parts]).T
    t_min, t_max = ranges[cells].T
    if isinstance(policy, ScoreFunction):
        means, variances = policy.penalties[c.state.model].moments[cells, outcome].T
    else:
        if isinstance(policy, Interpolation):
            low, high = policy.scale or c.scale.span
            means, variances = floats([part.moments for part in parts]).T
            share, spread = divide(means - low, high - low), divide(variances, (high - low) ** 2)
        else:
            exact = c.scale.exact(cutoff)
            spared = floats([part.below(exact, c.study.inclusive)[WEIGHT] for part in parts])
            share = 1 - spared / totals[WEIGHT]
            spread = share * (1 - share)
        means, variances = t_min + share * (t_max - t_min), spread * (t_max - t_min) ** 2
    mean, variance = pool_moments(totals[WEIGHT], means, variances)
    one_range = (ranges[cells] == ranges[cells[0]]).all()
    t_range = (t_min[0], t_max[0]) if one_range else (math.nan, math.nan)
    return _Sample(mean, variance, float(effective_size(totals.sum(axis=1))), *t_range)


def _shared_width(own: _Sample, base: _Sample) -> float:
    same = own.t_min == base.t_min and own.t_max == base.t_max
    return own.t_max - own.t_min if same else math.nan


def _test(c: Comparison, own: _Sample, base: _Sample) -> tuple[float, float, float]:
    """The interval of Δ, and its p-value."""
    width = _shared_width(own, base)
    if isinstance(c.state.policy, MinMax) and width > 0 and 0 in (own.variance, base.variance):
        # Welch would take "nobody of two was flagged" for certainty. Δ is a gap in rates here.
        p, ref_p = (min(max((side.mean - side.t_min) / width, 0), 1) for side in (own, base))
        sides = floats([p, own.size, ref_p, base.size])
        low, high = newcombe(sides[0], sides[1], sides[2], sides[3], c.z)
        return float(low) * width, float(high) * width, score_p(p, own.size, ref_p, base.size)
    return _welch(own, base, c.state.confidence)


def _welch(own: _Sample, base: _Sample, confidence: float) -> tuple[float, float, float]:
    from scipy import special

    if not (min(own.size, base.size) > 1 + 1e-9 and own.variance + base.variance > 0):
        return math.nan, math.nan, math.nan
    first, second = (side.variance / (side.size - 1) for side in (own, base))
    freedom = (first + second) ** 2 / (first**2 / (own.size - 1) + second**2 / (base.size - 1))
    delta, error = own.mean - base.mean, math.sqrt(first + second)
    half = float(special.stdtrit(freedom, 0.5 + confidence / 2)) * error
    return delta - half, delta + half, 2 * float(special.stdtr(freedom, -abs(delta) / error))


def _bound(c: Comparison, group: int, own: _Sample, base: _Sample, distance: float) -> float:
    """Proposition 3.2, which holds only while both groups face the same policy."""
    is_min_max = isinstance(c.state.policy, MinMax)
    if is_min_max and c.cutoffs[group] != c.cutoffs[c.reference]:
        return math.nan
    bound = _shared_width(own, base) * distance
    if c.scale.levels is None and not is_min_max:
        # Bands can hide a shift within them, which a graded policy then reveals.
        return float(np.maximum(bound, abs(own.mean - base.mean)))
    return bound
