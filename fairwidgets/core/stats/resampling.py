"""Seeded resampling of a group's four cells, for metrics that are not proportions.

This is the Bayesian bootstrap with half a person added to each cell, so that an empty cell still
varies. The generator is simple enough for the browser to repeat draw for draw.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.cells import Cells, Counts
from fairwidgets.core.formula import CELLS
from fairwidgets.core.stats.correlation import error_of_gap
from fairwidgets.core.stats.effective_size import effective_size, effective_size_of_mean
from fairwidgets.core.stats.intervals import Estimate

DRAWS = 1000
SEED = 2017
# The draws are too sparse beyond this many standard errors, so limits there follow a straight line.
TRUSTED_Z = 2.4


@cache
def _normal_quantiles() -> Floats:
    return floats([NormalDist().inv_cdf((draw + 0.5) / DRAWS) for draw in range(DRAWS)])


@cache
def _normal_draws() -> dict[tuple[bool, str], Floats]:
    """A shuffle of the normal quantiles for each cell: of a group, and then of its reference."""
    quantiles = _normal_quantiles().tolist()
    seed, shuffles = SEED, {}
    for as_reference in (False, True):
        for cell in CELLS:
            # Fisher and Yates's shuffle, on Park and Miller's random numbers.
            for last in range(DRAWS - 1, 0, -1):
                seed = seed * 48271 % 2147483647
                other = seed % (last + 1)
                quantiles[last], quantiles[other] = quantiles[other], quantiles[last]
            shuffles[as_reference, cell] = floats(quantiles)
    return shuffles


def resample(counts: Counts, as_reference: bool = False) -> Cells:
    """From each group's counts, `DRAWS` tables for each group.

    Those drawn `as_reference` are independent of the others, so the two can be subtracted.
    """
    counts = counts.known
    group = counts.total()
    inflation = _inflation_by_clusters(counts) if group.has_clusters else 1.0
    drawn = {}
    for name, cell in counts.by_name.items():
        # A cell's people vary as if each had its typical weight, and at least the group's, since
        # a cell can lack heavy people by chance. An empty cell takes the group's.
        of_cell = np.where(cell.people > 0, divide(cell.squared_weight, cell.weight), 0)
        typical_weight = inflation * np.maximum(of_cell, divide(group.squared_weight, group.weight))
        people = cell.weight / typical_weight + 0.5
        drawn_people = _gamma_draws(people[..., None], _normal_draws()[as_reference, name])
        drawn[name] = typical_weight[..., None] * drawn_people
    return Cells(**drawn)


def draws_of_gap(own: Floats, base: Floats, correlation: float) -> Floats:
    """`own - base` for independent draws, spread as wide as figures with this correlation are."""
    gaps = own - base
    if not correlation:
        return gaps
    error = error_of_gap(own.std(), base.std(), correlation)
    stretch = error / np.hypot(own.std(), base.std())
    return floats(gaps.mean() + (gaps - gaps.mean()) * stretch)


def _inflation_by_clusters(counts: Counts) -> Floats:
    """How many times the clusters raise the variance, in the cell where they raise it most."""
    classes = counts.as_classes()
    sizes = [effective_size_of_mean(is_in_cell, classes) for is_in_cell in np.eye(len(CELLS))]
    return divide(effective_size(counts.total()), np.min(sizes, axis=0))


def _gamma_draws(shape: Floats, normals: Floats) -> Floats:
    """Wilson and Hilferty's cube, which turns a normal draw into a gamma draw."""
    root = np.maximum(1 - 1 / (9 * shape) + normals / (3 * np.sqrt(shape)), 0.01)
    return floats(shape * root * root * root)


def percentiles(
    ordered: Floats, observed: float, domain: tuple[float, float], z: Floats
) -> Estimate:
    """The central interval of sorted draws at each `z`, stretched to hold the observed value."""

    def limit_at(z: Floats) -> Floats:
        trusted_z = np.clip(z, -TRUSTED_Z, TRUSTED_Z)
        at_trusted = np.interp(trusted_z, _normal_quantiles(), ordered)
        at_half = np.interp(trusted_z / 2, _normal_quantiles(), ordered)
        # Further out, go on at the slope between those two.
        beyond = (at_trusted - at_half) * 2 * (abs(z) - abs(trusted_z)) / TRUSTED_Z
        return floats(np.clip(at_trusted + beyond, *domain))

    return Estimate(
        value=floats(observed),
        low=np.minimum(limit_at(-z), observed),
        high=np.maximum(limit_at(z), observed),
    )
