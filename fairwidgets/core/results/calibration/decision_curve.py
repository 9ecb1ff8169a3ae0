"""Is the probability worth acting on? Net benefit, after Vickers and Elkin (2006)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells, Counts
from fairwidgets.core.errors import InputError, number
from fairwidgets.core.stats.effective_size import (
    effective_size_of_mean,
)


def decision_curve(comparison: Comparison, cutoffs: Sequence[float] | None) -> pd.DataFrame:
    comparison.need_known_groups("A decision curve")
    comparison.need_probability("A decision curve")
    if cutoffs is not None and (not pd.api.types.is_list_like(cutoffs) or not len(cutoffs)):
        raise InputError(f"cutoffs must be a list of numbers, not {cutoffs!r}.")
    given = np.arange(1, 100) / 100 if cutoffs is None else cutoffs
    stops = np.unique(floats([number("cutoff", cutoff, 0, 1) for cutoff in given]))
    found = net_benefit(comparison, comparison.exact_at(stops.tolist()).counts_across(stops), stops)
    return pd.DataFrame(
        {name: found[name].ravel() for name in found}, index=comparison.index(cutoff=stops.tolist())
    )


def net_benefit(comparison: Comparison, counts: Counts, cutoffs: Floats) -> dict[str, Floats]:
    """True positives per person, less false positives at the odds of the cutoff.

    `cutoffs` are those of the last axis of `counts`.
    """
    counts = counts.known
    everyone = counts.weight.total()
    shares = counts.weight.map(lambda cell: divide(cell, everyone))
    odds = np.broadcast_to(divide(cutoffs, 1 - cutoffs), everyone.shape)
    value = shares.tp - odds * shares.fp

    # It is the mean of what each person is worth.
    nothing = np.zeros_like(odds)
    worth = Cells(tp=np.ones_like(odds), fp=-odds, fn=nothing, tn=nothing)
    size = effective_size_of_mean(worth.as_array(), counts.as_classes())
    # As Agresti and Coull do, add a few people, so that an empty cell still gives an interval.
    # They go to three classes: true positives, false positives, and those not flagged.
    added = comparison.z**2 / 2
    padded_size = size + 3 * added
    tp, fp = ((share * size + added) / padded_size for share in (shares.tp, shares.fp))
    centre = tp - odds * fp
    half = comparison.z * np.sqrt((tp + odds**2 * fp - centre**2) / padded_size)
    return {
        "net_benefit": value,
        "treat_all": shares.positives - odds * shares.negatives,
        "low": np.minimum(centre - half, value),
        "high": np.maximum(centre + half, value),
    }
