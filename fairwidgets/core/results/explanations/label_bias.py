"""What the rates would be if some recorded negatives were really positives."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.errors import number
from fairwidgets.core.metrics import METRICS

AFFECTED = ("fpr", "fnr", "ppv", "prevalence")
SHARE_STEPS = 1000


def scenarios(name: str, cells: Floats, share: Floats) -> tuple[Floats, Floats, Floats]:
    """A rate if the hidden positives are unrelated to the score, and at its lowest and highest."""
    tp, fp, fn, tn = cells
    hidden = share * (fp + tn)

    def rate(flagged: Floats) -> Floats:
        missed = hidden - flagged
        moved = np.maximum([tp + flagged, fp - flagged, fn + missed, tn - missed], 0)
        return METRICS[name].value(moved)

    fewest, most = rate(np.maximum(hidden - tn, 0)), rate(np.minimum(hidden, fp))
    return rate(share * fp), np.minimum(fewest, most), np.maximum(fewest, most)


def label_bias(comparison: Comparison, hidden: float | Mapping[Any, float]) -> pd.DataFrame:
    comparison.study.need_outcome("Label bias")
    if isinstance(hidden, Mapping | pd.Series):
        given = {comparison.grouping.find(group): share for group, share in hidden.items()}
    else:
        given = dict.fromkeys(comparison.groups, hidden)
    shares = floats(
        [number("A hidden share", given.get(codes, 0), 0, 0.99) for codes in comparison.groups]
    )
    cells, ref = comparison.counts[WEIGHT], comparison.reference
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


def _vanishing_share(name: str, cells: Floats, reference: int) -> Floats:
    """The least share such that, with up to that much hidden in each group, the gap could be 0."""
    shares = np.arange(SHARE_STEPS) / SHARE_STEPS
    _, low, high = scenarios(name, cells[..., None], shares)
    low, high = np.minimum.accumulate(low, axis=1), np.maximum.accumulate(high, axis=1)
    meets = (low <= high[reference] + 1e-12) & (high >= low[reference] - 1e-12)
    return np.where(meets.any(axis=1), shares[meets.argmax(axis=1)], np.nan)
