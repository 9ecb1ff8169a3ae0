"""The impossibility result: prevalence ties PPV, FPR and FNR together (equation 2.6)."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.metrics import METRICS

# Each strategy gives up one rate to match the reference in the other two.
STRATEGIES = {"i": "fnr", "ii": "fpr", "iii": "ppv"}
TIED = ("fpr", "fnr", "ppv")
# Cutoffs reach a strategy when both kept rates are this close to the reference's.
REACH = 0.02
# Flagging almost nobody, or almost everybody, equalises rates without deciding anything.
LEAST_SHARE = 0.05
SEARCHED_STOPS = 200


class _Pair(NamedTuple):
    cutoff: float = math.nan
    reference_cutoff: float = math.nan
    # In the worse of the two rates that are to be kept equal.
    remaining_gap: float = math.nan


def slope(prevalence: float, ppv: float) -> float:
    """Equation 2.6 as a line: FPR = slope * (1 - FNR)."""
    return float(divide(prevalence * (1 - ppv), (1 - prevalence) * ppv))


def forced(rate: str, prevalence: float, fpr: float, fnr: float, ppv: float) -> float:
    """The value that `rate` must take, given the prevalence and the other two."""
    if rate == "fpr":
        return slope(prevalence, ppv) * (1 - fnr)
    if rate == "fnr":
        return 1 - float(divide(fpr, slope(prevalence, ppv)))
    hits = prevalence * (1 - fnr)
    return float(divide(hits, hits + (1 - prevalence) * fpr))


def trade_off(comparison: Comparison) -> pd.DataFrame:
    comparison.need_known_groups("The trade-off")
    comparison.study.need_outcome("The trade-off")
    prevalences = comparison.values("prevalence")
    base = {name: float(comparison.values(name)[comparison.reference]) for name in TIED}
    stops = thin(comparison.scale.stops, SEARCHED_STOPS)
    across = comparison.counts_across(stops).weight
    rows = []
    for group in comparison.others:
        for given_up in STRATEGIES.values():
            needed = forced(given_up, float(prevalences[group]), **base)
            pair = _closest_pair(comparison, group, given_up, stops, across)
            rows.append(
                {
                    "gives_up": given_up,
                    **(base | {given_up: needed}),
                    "gap": needed - base[given_up],
                    "possible": 0 <= needed <= 1,
                    "reached": pair.remaining_gap <= REACH,
                    **pair._asdict(),
                }
            )
    columns = ["gives_up", *TIED, "gap", "possible", "reached", *_Pair._fields]
    index = comparison.index(comparison.others, strategy=list(STRATEGIES))
    return pd.DataFrame(rows, index=index, columns=columns)


def _closest_pair(
    comparison: Comparison, group: int, given_up: str, stops: Floats, across: Cells
) -> _Pair:
    """The cutoffs that best match the kept rates, holding the reference's if that is enough."""
    if comparison.study.decided:
        return _Pair()
    own_rates = _kept_rates(across[group], given_up)

    def closest(reference_cutoffs: Floats, reference_cells: Cells) -> _Pair:
        base_rates = _kept_rates(reference_cells, given_up)
        # A row for each of the group's stops, and a column for each of the reference's cutoffs.
        gaps = np.abs(own_rates[:, :, None] - base_rates[:, None, :]).max(axis=0)
        if np.isnan(gaps).all():
            return _Pair()
        row, column = np.unravel_index(np.nanargmin(gaps.round(12)), gaps.shape)
        return _Pair(float(stops[row]), float(reference_cutoffs[column]), float(gaps[row, column]))

    reference = comparison.reference
    held = closest(comparison.cutoffs[[reference]], comparison.counts.weight[[reference]])
    if held.remaining_gap <= REACH:
        return held
    moved = closest(stops, across[reference])
    if math.isnan(held.remaining_gap) or moved.remaining_gap < held.remaining_gap:
        return moved
    return held


def _kept_rates(cells: Cells, given_up: str) -> Floats:
    """The two other rates at each cutoff. They are NaN where a cutoff decides next to nothing."""
    selected = METRICS["selection_rate"].value(cells)
    decides = (selected >= LEAST_SHARE) & (selected <= 1 - LEAST_SHARE)
    kept = floats([METRICS[name].value(cells) for name in TIED if name != given_up])
    return np.where(decides, kept, np.nan)
