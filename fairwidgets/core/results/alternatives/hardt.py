"""The randomised optimum of Hardt, Price and Srebro (2016), as a linear program."""

import math
from collections.abc import Sequence

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.sweep import expected_cost, total_cost


def randomised_optimum(
    comparison: Comparison, equal: Sequence[str], cost_ratio: float
) -> dict[str, float]:
    """The cheapest lottery over each group's stops that makes the named rates exactly equal.

    Returns its cost per person, its accuracy and the shared rates. They are NaN for PPV, which
    does not average over a lottery, and where a group has no such rate.
    """
    undefined = dict.fromkeys(["cost", "accuracy", *equal], math.nan)
    across = comparison.counts_across(comparison.scale.stops).weight
    sizes = comparison.counts.weight.known.total()
    if "ppv" in equal or not comparison.study.knows_errors or not sizes.any():
        return undefined
    if "selection_rate" in equal and comparison.study.outcomes_unknown:
        return undefined  # The rate and the cost are then of different people.
    by_group = [_corners(across[group]) for group in np.flatnonzero(sizes)]
    corners = Cells(*np.concatenate([each.as_array() for each in by_group], axis=1))
    rates = [METRICS[name].value(corners) for name in equal]
    if np.isnan(rates).any():
        return undefined

    chances, shared_rates = _cheapest_lottery(
        costs=total_cost(corners, cost_ratio) / sizes.sum(),
        rates=rates,
        corners_by_group=[len(each.tp) for each in by_group],
    )
    expected = corners.map(lambda cell: cell @ chances)
    return {
        "cost": float(expected_cost(expected, cost_ratio)),
        "accuracy": float(METRICS["accuracy"].value(expected)),
        **dict(zip(equal, shared_rates.tolist(), strict=True)),
    }


def _cheapest_lottery(
    costs: Floats, rates: list[Floats], corners_by_group: list[int]
) -> tuple[Floats, Floats]:
    """The program's unknowns: a chance for each corner, and the shared value of each rate."""
    from scipy import optimize, sparse

    groups = len(corners_by_group)
    ones = [sparse.csr_array(np.ones((1, corners))) for corners in corners_by_group]
    sum_in_group = sparse.block_diag(ones, format="csr")
    # In each group, the chances add up to 1.
    equations = [sparse.hstack([sum_in_group, sparse.csr_array((groups, len(rates)))])]
    totals = [np.ones(groups)]
    # In each group, the lottery's rate less the shared one is 0.
    for position, rate in enumerate(rates):
        less_shared = np.zeros((groups, len(rates)))
        less_shared[:, position] = -1
        rate_in_group = sum_in_group @ sparse.diags_array(rate)
        equations.append(sparse.hstack([rate_in_group, sparse.csr_array(less_shared)]))
        totals.append(np.zeros(groups))
    solution = optimize.linprog(
        np.concatenate([costs, np.zeros(len(rates))]),
        A_eq=sparse.vstack(equations),
        b_eq=np.concatenate(totals),
    ).x
    return solution[: len(costs)], solution[len(costs) :]


def _corners(by_stop: Cells) -> Cells:
    """The stops on a group's ROC hull. A lottery over these reaches all that any other can."""
    from scipy import spatial

    distinct = Cells(*np.unique(by_stop.as_array(), axis=1))
    try:
        return distinct[spatial.ConvexHull(np.column_stack([distinct.tp, distinct.fp])).vertices]
    except spatial.QhullError:  # Too few points, or all on one line.
        return distinct
