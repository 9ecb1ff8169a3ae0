"""Disparate impact: the gap in expected penalty between a group and the reference."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import (
    PEOPLE,
    WEIGHT,
    Distribution,
    pool_moments,
    size_behind,
)
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.gaps.distances import comparable_edges, total_variation
from fairwidgets.core.state.policies import Interpolation, MinMax, ScoreFunction, bucket_ranges
from fairwidgets.core.stats.intervals import newcombe
from fairwidgets.core.stats.significance import score_p

_COLUMNS = ["mean", "reference_mean", "delta", "low", "high", "p_value", "bound", "ratio", "n"]


class Sample(NamedTuple):
    """The penalties of one group's people with one outcome."""

    mean: float
    variance: float
    size: float
    # The policy's range, which is NaN where these people face several.
    t_min: float
    t_max: float


def impact(comparison: Comparison, reference_outcome: int | None = None) -> pd.DataFrame:
    comparison.study.need_outcome("Impact")
    if reference_outcome not in (None, 0, 1):
        raise InputError(f"reference_outcome must be 0, 1 or None, not {reference_outcome!r}.")
    samples = penalty_samples(comparison)
    edges = comparable_edges(comparison)
    if comparison.scale.levels is None and isinstance(comparison.state.policy, MinMax):
        edges = np.union1d(edges, comparison.cutoffs[comparison.reference])
    classes = comparison.bands_across(edges)[WEIGHT]

    rows = []
    for group, outcome in np.ndindex(len(comparison.groups), 2):
        against = outcome if reference_outcome is None else int(reference_outcome)
        own, base = samples[group][outcome], samples[comparison.reference][against]
        itself = (group, outcome) == (comparison.reference, against)
        test = (math.nan,) * 3 if itself else _test(comparison, own, base)
        distance = float(
            total_variation(classes[outcome, group], classes[against, comparison.reference])
        )
        bound = _bound(comparison, group, own, base, distance)
        ratio = float(divide(own.mean, base.mean))
        rows.append((own.mean, base.mean, own.mean - base.mean, *test, bound, ratio, own.size))
    return pd.DataFrame(rows, index=comparison.index(outcome=[0, 1]), columns=_COLUMNS)


def penalty_samples(comparison: Comparison) -> list[list[Sample]]:
    """By group, and then by outcome."""
    ranges = _ranges(comparison)
    return [
        [_sample(comparison, list(buckets), outcome, cutoff, ranges) for outcome in (0, 1)]
        for buckets, cutoff in zip(comparison.buckets, comparison.cutoffs, strict=True)
    ]


def _sample(
    comparison: Comparison, buckets: list[int], outcome: int, cutoff: float, ranges: Floats
) -> Sample:
    buckets = [
        bucket for bucket in buckets if len(comparison.tally.buckets[bucket][outcome].scores)
    ]
    if not buckets:
        return Sample(math.nan, math.nan, 0, math.nan, math.nan)
    policy, parts = (
        comparison.state.policy,
        [comparison.tally.buckets[bucket][outcome] for bucket in buckets],
    )
    totals = floats([part.total for part in parts]).T
    t_min, t_max = ranges[buckets].T
    if isinstance(policy, ScoreFunction):
        means, variances = policy.penalties[comparison.state.model].moments[buckets, outcome].T
    else:
        if isinstance(policy, Interpolation):
            low, high = policy.scale or comparison.scale.span
            means, variances = floats([part.moments for part in parts]).T
            share, spread = divide(means - low, high - low), divide(variances, (high - low) ** 2)
        else:
            exact = comparison.scale.exact(cutoff)
            spared = floats(
                [part.below(exact, comparison.study.inclusive)[WEIGHT] for part in parts]
            )
            share = 1 - spared / totals[WEIGHT]
            spread = share * (1 - share)
        means, variances = t_min + share * (t_max - t_min), spread * (t_max - t_min) ** 2
    mean, variance = pool_moments(totals[WEIGHT], means, variances)
    one_range = (ranges[buckets] == ranges[buckets[0]]).all()
    t_range = (t_min[0], t_max[0]) if one_range else (math.nan, math.nan)
    size = float(totals[PEOPLE].sum())
    if comparison.study.has_effective_sizes:
        size = _size(comparison, parts, cutoff, ranges[buckets])
    return Sample(mean, variance, size, *t_range)


def _size(
    comparison: Comparison, parts: list[Distribution], cutoff: float, ranges: Floats
) -> float:
    """The effective size. A graded policy is taken to rise evenly across the histogram's bars."""
    scale = comparison.scale
    if isinstance(comparison.state.policy, MinMax):
        edges, shares = floats([-np.inf, cutoff, np.inf]), floats([0, 1])
    else:
        edges, shares = scale.bars, np.linspace(0, 1, len(scale.bars) - 1)
    classes = [
        np.diff(part.below(scale.exact(edges), comparison.study.inclusive)) for part in parts
    ]
    amounts = ranges[:, :1] + shares * np.diff(ranges)
    return float(size_behind(amounts.ravel(), np.concatenate(classes, axis=1)))


def deltas(comparison: Comparison) -> Floats:
    """Δ alone, with shape (groups, outcomes)."""
    means = floats([[sample.mean for sample in own] for own in penalty_samples(comparison)])
    return floats(means - means[comparison.reference])


def mean_penalty(sample: Sample, confidence: float) -> tuple[float, float, float]:
    """A sample's mean, and the ends of its t interval."""
    from scipy import special

    if not (sample.size > 1.5 and sample.variance > 0):
        return sample.mean, math.nan, math.nan
    error = math.sqrt(sample.variance / (sample.size - 1))
    half = float(special.stdtrit(sample.size - 1, 0.5 + confidence / 2)) * error
    return sample.mean, sample.mean - half, sample.mean + half


def is_two_valued(comparison: Comparison) -> bool:
    """Whether the policy gives one amount to all who are flagged, and another to the rest."""
    policy = comparison.state.policy
    return isinstance(policy, MinMax) and policy.by is None


def has_no_range(comparison: Comparison) -> bool:
    """Whether the policy is still the default, under which Δ is only a gap in chances."""
    return comparison.state.policy == MinMax(0, 1)


def policy_range(comparison: Comparison) -> tuple[float, float]:
    """The least and the most that the policy gives anyone."""
    ranges = _ranges(comparison)
    return float(np.nanmin(ranges[:, 0])), float(np.nanmax(ranges[:, 1]))


def _ranges(comparison: Comparison) -> Floats:
    """`t_min` and `t_max` for each bucket."""
    policy = comparison.state.policy
    if not isinstance(policy, ScoreFunction):
        return bucket_ranges(policy, comparison.study)
    penalties = policy.penalties[comparison.state.model]
    return np.broadcast_to([penalties.low, penalties.high], (len(comparison.study.buckets), 2))


def _shared_width(own: Sample, base: Sample) -> float:
    same = own.t_min == base.t_min and own.t_max == base.t_max
    return own.t_max - own.t_min if same else math.nan


def _test(comparison: Comparison, own: Sample, base: Sample) -> tuple[float, float, float]:
    """The interval of Δ, and its p-value."""
    width = _shared_width(own, base)
    if (
        isinstance(comparison.state.policy, MinMax)
        and width > 0
        and 0 in (own.variance, base.variance)
    ):
        # Welch would take "nobody of two was flagged" for certainty. Δ is a gap in rates here.
        p, ref_p = (min(max((side.mean - side.t_min) / width, 0), 1) for side in (own, base))
        sides = floats([p, own.size, ref_p, base.size])
        low, high = newcombe(sides[0], sides[1], sides[2], sides[3], comparison.z)
        return float(low) * width, float(high) * width, score_p(p, own.size, ref_p, base.size)
    return _welch(own, base, comparison.state.confidence)


def _welch(own: Sample, base: Sample, confidence: float) -> tuple[float, float, float]:
    from scipy import special

    if not (min(own.size, base.size) > 1 + 1e-9 and own.variance + base.variance > 0):
        return math.nan, math.nan, math.nan
    first, second = (side.variance / (side.size - 1) for side in (own, base))
    freedom = (first + second) ** 2 / (first**2 / (own.size - 1) + second**2 / (base.size - 1))
    delta, error = own.mean - base.mean, math.sqrt(first + second)
    half = float(special.stdtrit(freedom, 0.5 + confidence / 2)) * error
    return delta - half, delta + half, 2 * float(special.stdtr(freedom, -abs(delta) / error))


def _bound(comparison: Comparison, group: int, own: Sample, base: Sample, distance: float) -> float:
    """Proposition 3.2, which holds only while both groups face the same policy."""
    is_min_max = isinstance(comparison.state.policy, MinMax)
    if is_min_max and comparison.cutoffs[group] != comparison.cutoffs[comparison.reference]:
        return math.nan
    bound = _shared_width(own, base) * distance
    if comparison.scale.levels is None and not is_min_max:
        # Bands can hide a shift within them, which a graded policy then reveals.
        return float(np.maximum(bound, abs(own.mean - base.mean)))
    return bound
