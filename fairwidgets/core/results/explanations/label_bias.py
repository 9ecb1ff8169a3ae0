"""What the rates would be if some recorded negatives were really positives."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import NOISE, Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.errors import number
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.stats.intervals import Estimate

AFFECTED = ("fpr", "fnr", "ppv", "prevalence")
SHARE_STEPS = 1000


def scenarios(name: str, cells: Cells, share: Floats) -> Estimate:
    """A rate, if this share of the recorded negatives were really positives.

    Its value supposes that they are unrelated to the score. Its limits are not a confidence
    interval: they are the extremes, where as few or as many of them as possible are flagged.
    """
    hidden = share * cells.negatives

    def rate_if(flagged: Floats) -> Floats:
        missed = hidden - flagged
        corrected = Cells(
            tp=cells.tp + flagged, fp=cells.fp - flagged, fn=cells.fn + missed, tn=cells.tn - missed
        )
        # Rounding can leave a cell just below zero.
        return METRICS[name].value(corrected.map(lambda cell: np.maximum(cell, 0)))

    fewest = rate_if(flagged=np.maximum(hidden - cells.tn, 0))
    most = rate_if(flagged=np.minimum(hidden, cells.fp))
    return Estimate(
        value=rate_if(flagged=share * cells.fp),
        low=np.minimum(fewest, most),
        high=np.maximum(fewest, most),
    )


def label_bias(comparison: Comparison, hidden: float | Mapping[Any, float]) -> pd.DataFrame:
    comparison.need_known_groups("Label bias")
    comparison.study.need_outcome("Label bias")
    if isinstance(hidden, Mapping | pd.Series):
        given = {comparison.grouping.find(group): share for group, share in hidden.items()}
    else:
        given = dict.fromkeys(comparison.groups, hidden)
    shares = floats(
        [number("A hidden share", given.get(codes, 0), 0, 0.99) for codes in comparison.groups]
    )
    cells, ref = comparison.counts.weight, comparison.reference
    is_other = np.arange(len(comparison.groups)) != ref
    tables = []
    for name in AFFECTED:
        observed = METRICS[name].value(cells)
        corrected, low, high = scenarios(name, cells, shares)
        tables.append(
            {
                "hidden": shares,
                "observed": observed,
                "corrected": corrected,
                "low": low,
                "high": high,
                "observed_gap": observed - observed[ref],
                "gap": corrected - corrected[ref],
                "gap_low": np.where(is_other, low - high[ref], np.nan),
                "gap_high": np.where(is_other, high - low[ref], np.nan),
                "vanishes_at": np.where(is_other, _vanishing_share(name, cells, ref), np.nan),
            }
        )
    columns = {key: floats([table[key] for table in tables]).T.ravel() for key in tables[0]}
    return pd.DataFrame(columns, index=comparison.index(metric=AFFECTED))


def _vanishing_share(name: str, cells: Cells, reference: int) -> Floats:
    """The least share such that, with up to that much hidden in each group, the gap could be 0."""
    shares = np.arange(SHARE_STEPS) / SHARE_STEPS
    _, low, high = scenarios(name, cells[:, np.newaxis], shares)
    # Each group's widest range over all shares up to each one.
    low = np.minimum.accumulate(low, axis=1)
    high = np.maximum.accumulate(high, axis=1)
    meets = (low <= high[reference] + NOISE) & (high >= low[reference] - NOISE)
    return np.where(meets.any(axis=1), shares[meets.argmax(axis=1)], np.nan)
