"""Seeded resampling of a group's four cells, for metrics that are not proportions.

This is the Bayesian bootstrap with half a person added to each cell, so that an empty cell still
varies. The generator is simple enough for the browser to repeat draw for draw.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.distribution import WEIGHT, effective_size

DRAWS = 1000
SEED = 2017


@cache
def _normals() -> Floats:
    """Eight shuffles of the same normal quantiles: four cells, for a group and its reference."""
    quantiles = [NormalDist().inv_cdf((draw + 0.5) / DRAWS) for draw in range(DRAWS)]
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
    totals = counts.sum(axis=1)
    shape = (divide(counts[WEIGHT], totals[WEIGHT]) * effective_size(totals) + 0.5)[..., None]
    normals = _normals()[int(as_reference)][:, None, :]
    # Wilson and Hilferty's cube turns a normal draw into a gamma draw.
    root = np.maximum(1 - 1 / (9 * shape) + normals / (3 * np.sqrt(shape)), 0.01)
    cells: Floats = shape * root * root * root
    return cells


def percentiles(draws: Floats, observed: Floats, confidence: float) -> tuple[Floats, Floats]:
    """The central interval of each row of draws, stretched to hold the observed value."""
    tail = int((1 - confidence) / 2 * DRAWS + 1e-9)
    ordered = np.sort(draws, axis=-1)
    return np.minimum(ordered[..., tail], observed), np.maximum(ordered[..., -1 - tail], observed)
