"""Disparate impact: Δ, the gap in expected penalty between a group and the reference.

It is taken among people with the same outcome, as in section 3 of Chouldechova (2017).
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import OUTCOMES
from fairwidgets.core.counts.totals import BATCHES, Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.gaps.distances import comparable_edges, total_variation
from fairwidgets.core.state.policies import Interpolation, MinMax, ScoreFunction, bucket_ranges
from fairwidgets.core.stats.correlation import correlation_of, error_of_gap
from fairwidgets.core.stats.effective_size import (
    batch_pulls,
    effective_size_of_mean,
)
from fairwidgets.core.stats.intervals import newcombe
from fairwidgets.core.stats.moments import pool_moments
from fairwidgets.core.stats.significance import score_p

_NO_PULLS = np.zeros(BATCHES)


class Sample(NamedTuple):
    """The penalties of one group's people with one outcome."""

    mean: float
    variance: float
    size: float
    # The policy's range, which is NaN where these people face several.
    t_min: float
    t_max: float
    # The mean's `batch_pulls`.
    pulls: Floats


class _Test(NamedTuple):
    """The interval of Δ, and its p-value."""

    low: float = math.nan
    high: float = math.nan
    p_value: float = math.nan


def impact(comparison: Comparison, reference_outcome: int | None = None) -> pd.DataFrame:
    comparison.need_known_groups("Impact")
    comparison.study.need_outcome("Impact")
    if reference_outcome not in (None, 0, 1):
        raise InputError(f"reference_outcome must be 0, 1 or None, not {reference_outcome!r}.")
    samples = penalty_samples(comparison)
    edges = comparable_edges(comparison)
    if comparison.scale.levels is None and isinstance(comparison.state.policy, MinMax):
        edges = np.union1d(edges, comparison.cutoffs[comparison.reference])
    classes = comparison.bands_across(edges)

    rows, reference = [], comparison.reference
    for group, outcome in np.ndindex(len(comparison.groups), len(OUTCOMES)):
        against = outcome if reference_outcome is None else int(reference_outcome)
        own, base = samples[group][outcome], samples[reference][against]
        is_itself = (group, outcome) == (reference, against)
        test = _Test() if is_itself else _test(comparison, own, base)
        distance = total_variation(
            classes.among(outcome).weight[group], classes.among(against).weight[reference]
        )
        rows.append(
            {
                "mean": own.mean,
                "reference_mean": base.mean,
                "delta": own.mean - base.mean,
                **test._asdict(),
                "bound": _bound(comparison, group, own, base, float(distance)),
                "ratio": float(divide(own.mean, base.mean)),
                "n": own.size,
            }
        )
    return pd.DataFrame(rows, index=comparison.index(outcome=OUTCOMES))


def penalty_samples(comparison: Comparison) -> list[list[Sample]]:
    """By group, and then by outcome."""
    ranges = _ranges(comparison)
    return [
        [_sample(comparison, list(buckets), outcome, cutoff, ranges) for outcome in OUTCOMES]
        for buckets, cutoff in zip(comparison.buckets, comparison.cutoffs, strict=True)
    ]


def _sample(
    comparison: Comparison, buckets: list[int], outcome: int, cutoff: float, ranges: Floats
) -> Sample:
    """Worked out bucket by bucket, since the policy's range may differ between strata."""
    splits = comparison.tally.buckets
    buckets = [bucket for bucket in buckets if len(splits[bucket][outcome].scores)]
    if not buckets:
        return Sample(
            mean=math.nan,
            variance=math.nan,
            size=0,
            t_min=math.nan,
            t_max=math.nan,
            pulls=_NO_PULLS,
        )
    parts, ranges = [splits[bucket][outcome] for bucket in buckets], ranges[buckets]
    t_min, t_max = ranges.T

    policy = comparison.state.policy
    if isinstance(policy, ScoreFunction):
        means, variances = policy.penalties[comparison.state.model].moments[buckets, outcome].T
    else:
        shares, variances = _shares_of_range(comparison, parts, cutoff)
        means = t_min + shares * (t_max - t_min)
        variances = variances * (t_max - t_min) ** 2
    totals = Totals.stack([part.total for part in parts])
    mean, variance = pool_moments(totals.weight, means, variances)

    size, pulls = float(totals.people.sum()), _NO_PULLS
    if comparison.study.has_effective_sizes:
        penalties, classes = _by_penalty(comparison, parts, cutoff, ranges)
        size = float(effective_size_of_mean(penalties, classes))
        if classes.has_clusters:
            pulls = batch_pulls(penalties, classes)
    if (ranges == ranges[0]).all():
        return Sample(mean, variance, size, t_min=t_min[0], t_max=t_max[0], pulls=pulls)
    return Sample(mean, variance, size, t_min=math.nan, t_max=math.nan, pulls=pulls)


def _shares_of_range(
    comparison: Comparison, parts: list[Distribution], cutoff: float
) -> tuple[Floats, Floats]:
    """How far people are from `t_min` (0) to `t_max` (1): the mean and variance in each part."""
    policy = comparison.state.policy
    if isinstance(policy, Interpolation):
        low, high = policy.scale or comparison.scale.span
        means, variances = floats([part.moments for part in parts]).T
        return divide(means - low, high - low), divide(variances, (high - low) ** 2)
    exact, inclusive = comparison.scale.exact(cutoff), comparison.study.inclusive
    spared = floats([part.below(exact, inclusive).weight / part.total.weight for part in parts])
    flagged = 1 - spared
    return flagged, flagged * (1 - flagged)


def _by_penalty(
    comparison: Comparison, parts: list[Distribution], cutoff: float, ranges: Floats
) -> tuple[Floats, Totals]:
    """Penalties, and who gets each. A graded policy is taken to rise evenly across the bars."""
    scale, inclusive = comparison.scale, comparison.study.inclusive
    if isinstance(comparison.state.policy, MinMax):
        edges, shares = floats([-np.inf, cutoff, np.inf]), floats([0, 1])
    else:
        edges, shares = scale.bars, np.linspace(0, 1, len(scale.bars) - 1)
    classes = Totals.concatenate([part.between(scale.exact(edges), inclusive) for part in parts])
    penalties = np.concatenate([t_min + shares * (t_max - t_min) for t_min, t_max in ranges])
    return penalties, classes


def deltas(comparison: Comparison) -> Floats:
    """Δ alone, by group and then by outcome."""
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
    """`t_max - t_min`, or NaN unless both face one and the same range."""
    same = own.t_min == base.t_min and own.t_max == base.t_max
    return own.t_max - own.t_min if same else math.nan


def _test(comparison: Comparison, own: Sample, base: Sample) -> _Test:
    width, correlation = _shared_width(own, base), float(correlation_of(own.pulls, base.pulls))
    is_all_or_nothing = isinstance(comparison.state.policy, MinMax) and width > 0
    if is_all_or_nothing and 0 in (own.variance, base.variance):
        # Welch would take "nobody of two was flagged" for certainty. Δ is a gap in rates here.
        p, ref_p = (min(max((side.mean - side.t_min) / width, 0), 1) for side in (own, base))
        gap = newcombe(
            floats(p), floats(own.size), floats(ref_p), floats(base.size), comparison.z, correlation
        )
        return _Test(
            low=float(gap.low) * width,
            high=float(gap.high) * width,
            p_value=score_p(p, own.size, ref_p, base.size, correlation),
        )
    return _welch(own, base, comparison.state.confidence, correlation)


def _welch(own: Sample, base: Sample, confidence: float, correlation: float) -> _Test:
    from scipy import special

    if not (min(own.size, base.size) > 1 + 1e-9 and own.variance + base.variance > 0):
        return _Test()
    # The variance of each mean, and Satterthwaite's degrees of freedom.
    first, second = (side.variance / (side.size - 1) for side in (own, base))
    freedom = (first + second) ** 2 / (first**2 / (own.size - 1) + second**2 / (base.size - 1))
    delta = own.mean - base.mean
    error = float(error_of_gap(math.sqrt(first), math.sqrt(second), correlation))
    half = float(special.stdtrit(freedom, 0.5 + confidence / 2)) * error
    p_value = 2 * float(special.stdtr(freedom, -abs(delta) / error))
    return _Test(low=delta - half, high=delta + half, p_value=p_value)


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
