"""Is the probability worth acting on? Net benefit, after Vickers and Elkin (2006)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT, size_behind
from fairwidgets.core.errors import InputError, number


def decision_curve(comparison: Comparison, cutoffs: Sequence[float] | None) -> pd.DataFrame:
    comparison.need_probability("A decision curve")
    if cutoffs is not None and (not pd.api.types.is_list_like(cutoffs) or not len(cutoffs)):
        raise InputError(f"cutoffs must be a list of numbers, not {cutoffs!r}.")
    given = np.arange(1, 100) / 100 if cutoffs is None else cutoffs
    stops = np.unique(floats([number("cutoff", cutoff, 0, 1) for cutoff in given]))
    found = net_benefit(comparison, comparison.exact_at(stops.tolist()).counts_across(stops), stops)
    return pd.DataFrame(
        {name: found[name].ravel() for name in found}, index=comparison.index(cutoff=stops.tolist())
    )


def net_benefit(comparison: Comparison, counts: Floats, cutoffs: Floats) -> dict[str, Floats]:
    """From counts with shape (3, 4, ...). A false positive costs the odds of the cutoff."""
    odds = np.broadcast_to(divide(cutoffs, 1 - cutoffs), counts.shape[2:])
    tp, fp, fn, tn = divide(counts[WEIGHT], counts[WEIGHT].sum(axis=0))
    value = tp - odds * fp
    size = size_behind(floats([np.ones_like(odds), -odds, 0 * odds, 0 * odds]), counts)
    # As Agresti and Coull do, add a few people, so that an empty cell still leaves doubt.
    added = comparison.z**2 / 2
    true, false = ((share * size + added) / (size + 3 * added) for share in (tp, fp))
    centre = true - odds * false
    half = comparison.z * np.sqrt((true + odds**2 * false - centre**2) / (size + 3 * added))
    return {
        "net_benefit": value,
        "treat_all": tp + fn - odds * (fp + tn),
        "low": np.minimum(centre - half, value),
        "high": np.maximum(centre + half, value),
    }
