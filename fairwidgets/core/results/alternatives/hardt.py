"""The randomised optimum of Hardt, Price and Srebro (2016), as a linear program."""

import math
from collections.abc import Sequence

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.sweep import expected_cost, total_cost


def randomised_optimum(
    comparison: Comparison, equal: Sequence[str], cost_ratio: float
) -> dict[str, float]:
    """The cheapest lottery over each group's stops that makes the named rates exactly equal.

    Returns its cost per person, its accuracy and the shared rates. They are NaN for PPV, which
    does not average over a lottery, and where a group has no such rate.
    """
    from scipy import optimize, sparse

    result = dict.fromkeys(["cost", "accuracy", *equal], math.nan)
    across = comparison.counts_across(comparison.scale.stops)[WEIGHT]
    present = [
        across[:, group] for group in range(len(comparison.groups)) if across[:, group].any()
    ]
    if "ppv" in equal or comparison.study.outcome is None or not present:
        return result
    corners = [_corners(cells) for cells in present]
    cells = np.concatenate(corners, axis=1)
    if any(np.isnan(METRICS[name].value(cells)).any() for name in equal):
        return result

    # Unknowns: a chance for each corner, then the shared value of each rate.
    chances = sparse.block_diag([np.ones((1, part.shape[1])) for part in corners], format="csr")
    by_rate = [chances @ sparse.diags(METRICS[name].value(cells)) for name in equal]
    shared = sparse.kron(np.eye(len(equal) + 1, len(equal), -1), -np.ones((len(corners), 1)))
    costs = total_cost(cells, cost_ratio) / across[..., 0].sum()
    solution = optimize.linprog(
        np.concatenate([costs, np.zeros(len(equal))]),
        A_eq=sparse.hstack([sparse.vstack([chances, *by_rate]), shared]),
        b_eq=np.repeat([1.0] + [0.0] * len(equal), len(corners)),
    ).x
    mixed = cells @ solution[: -len(equal)]
    figures = [expected_cost(mixed, cost_ratio), METRICS["accuracy"].value(mixed)]
    return dict(zip(result, map(float, [*figures, *solution[-len(equal) :]]), strict=True))


def _corners(cells: Floats) -> Floats:
    """The stops on a group's ROC hull. A lottery over these reaches all that any other can."""
    from scipy import spatial

    cells = np.unique(cells, axis=1)
    try:
        return cells[:, spatial.ConvexHull(cells[:2].T).vertices]
    except spatial.QhullError:  # Too few points, or all on one line.
        return cells
