"""Seeded resampling of a group's four cells, for metrics that are not proportions.

This is the Bayesian bootstrap with half a person added to each cell, so that an empty cell still
varies. The generator is simple enough for the browser to repeat draw for draw.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.distribution import (
    PEOPLE,
    SHARED,
    SQUARES,
    WEIGHT,
    effective_size,
    size_behind,
)
from fairwidgets.core.stats.intervals import Estimate

DRAWS = 1000
SEED = 2017
# The draws are too sparse beyond this many standard errors, so limits there follow a straight line.
TRUSTED_Z = 2.4


@cache
def _quantiles() -> Floats:
    return floats([NormalDist().inv_cdf((draw + 0.5) / DRAWS) for draw in range(DRAWS)])


@cache
def _normals() -> Floats:
    """Eight shuffles of the same normal quantiles: four cells, for a group and its reference."""
    quantiles = _quantiles().tolist()
    seed, shuffles = SEED, []
    for _ in range(8):
        for last in range(DRAWS - 1, 0, -1):
            seed = seed * 48271 % 2147483647
            other = seed % (last + 1)
            quantiles[last], quantiles[other] = quantiles[other], quantiles[last]
        shuffles.append(list(quantiles))
    return floats(shuffles).reshape(2, 4, DRAWS)


def resample(counts: Floats, as_reference: bool = False) -> Floats:
    """From counts with shape (3, 4, groups), cells with shape (4, groups, DRAWS)."""
    # A cell's people vary as if each had its typical weight. An empty cell takes the group's.
    totals = np.where(counts[PEOPLE] > 0, counts, counts.sum(axis=1, keepdims=True))
    typical = divide(totals[SQUARES], totals[WEIGHT])[..., None]
    if len(counts) > SHARED:
        # In clusters, as if each were as heavy as the least steady cell shows.
        sizes = np.min([size_behind(cell, counts) for cell in np.eye(4)], axis=0)
        typical = typical * divide(effective_size(counts.sum(axis=1)), sizes)[..., None]
    shape = counts[WEIGHT][..., None] / typical + 0.5
    normals = _normals()[int(as_reference)][:, None, :]
    # Wilson and Hilferty's cube turns a normal draw into a gamma draw.
    root = np.maximum(1 - 1 / (9 * shape) + normals / (3 * np.sqrt(shape)), 0.01)
    cells: Floats = typical * shape * root * root * root
    return cells


def percentiles(
    ordered: Floats, observed: float, domain: tuple[float, float], z: Floats
) -> Estimate:
    """The central interval of sorted draws at each `z`, stretched to hold the observed value."""

    def at(z: Floats) -> Floats:
        near = np.clip(z, -TRUSTED_Z, TRUSTED_Z)
        edge, inner = (np.interp(each, _quantiles(), ordered) for each in (near, near / 2))
        return floats(
            np.clip(edge + (edge - inner) * 2 * (abs(z) - abs(near)) / TRUSTED_Z, *domain)
        )

    return Estimate(floats(observed), np.minimum(at(-z), observed), np.maximum(at(z), observed))
