"""How far apart two groups' score distributions are."""

import math

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import (
    WEIGHT,
    Distribution,
    effective_size,
    pool_moments,
    size_behind,
)
from fairwidgets.core.counts.tally import Split
from fairwidgets.core.errors import InputError


def comparable_edges(comparison: Comparison) -> Floats:
    """Edges of the classes that distributions are compared on.

    Continuous scores never coincide, so comparing them value by value would always give 1.
    """
    return comparison.scale.bands if comparison.scale.levels is None else comparison.scale.stops


def total_variation(classes: Floats, reference: Floats) -> Floats:
    """Half the absolute difference of two sets of shares, along the last axis."""
    shares = [divide(part, part.sum(axis=-1, keepdims=True)) for part in (classes, reference)]
    distance: Floats = np.abs(shares[0] - shares[1]).sum(axis=-1) / 2
    return distance


def distances(comparison: Comparison, outcome: int | None) -> pd.DataFrame:
    comparison.study.need_score("A distance between score distributions")
    if outcome not in (None, 0, 1):
        raise InputError(f"outcome must be 0, 1 or None, not {outcome!r}.")
    if outcome is not None:
        comparison.study.need_outcome("A distance within one outcome")
    outcomes = [0, 1] if outcome is None else [int(outcome)]
    classes = comparison.bands_across(comparable_edges(comparison))[WEIGHT, outcomes].sum(axis=0)
    mean, variance, n = floats(
        [_summary([split[y] for y in outcomes]) for split in comparison.splits]
    ).T
    ref = comparison.reference
    freedom = np.maximum(n + n[ref] - 2, 0)
    pooled_sd = np.sqrt(divide(variance * n + variance[ref] * n[ref], freedom))
    columns = {
        "cohens_d": divide(mean - mean[ref], pooled_sd),
        "total_variation": total_variation(classes, classes[ref]),
        "mean": mean,
    }
    if comparison.study.outcome is not None:
        for y, name in enumerate(("mean_negative", "mean_positive")):
            columns[name] = floats([_summary([split[y]])[0] for split in comparison.splits])
    sizes = floats([_size(comparison, split, outcomes) for split in comparison.splits])
    error = np.sqrt(divide(variance, sizes - 1) + divide(variance[ref], sizes[ref] - 1))
    error[ref] = np.nan
    everyone = _summary([split[y] for split in comparison.splits for y in outcomes])
    spreads: dict[str, tuple[Floats, Floats]] = {
        "cohens_d": (pooled_sd, sizes + sizes[ref]),
        "smd": (np.sqrt(floats(everyone[1])), floats(sizes.sum())),
    }
    for name, (deviation, size) in spreads.items():
        value = divide(mean - mean[ref], deviation)
        half = comparison.z * np.sqrt(divide(error, deviation) ** 2 + divide(value**2, 2 * size))
        columns |= {name: value, f"{name}_low": value - half, f"{name}_high": value + half}
    return pd.DataFrame(columns, index=comparison.index())


def _size(comparison: Comparison, split: Split, outcomes: list[int]) -> float:
    """The effective size behind a mean score, as far as the histogram's bars tell. At least 1."""
    bars = comparison.scale.bars
    totals = np.diff(comparison.count(split, bars)[:, [3, 2]])[:, outcomes].sum(axis=1)
    return max(float(size_behind(bars[1:], totals)), 1)


def _summary(parts: list[Distribution]) -> tuple[float, float, float]:
    totals = floats([part.total for part in parts]).T
    if not totals[WEIGHT].any():
        return math.nan, math.nan, 0.0
    mean, variance = pool_moments(totals[WEIGHT], *floats([part.moments for part in parts]).T)
    return mean, variance, float(effective_size(totals.sum(axis=1)))
