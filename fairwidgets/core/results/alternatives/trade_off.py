"""The impossibility result: prevalence ties PPV, FPR and FNR together (equation 2.6)."""

import math

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.metrics import METRICS

# Each strategy gives up one rate to match the reference in the other two.
STRATEGIES = {"i": "fnr", "ii": "fpr", "iii": "ppv"}
TIED = ("fpr", "fnr", "ppv")
# Cutoffs reach a strategy when both kept rates are this close to the reference's.
REACH = 0.02
# Flagging almost nobody, or almost everybody, equalises rates without deciding anything.
LEAST_SHARE = 0.05
SEARCHED_STOPS = 200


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
    comparison.study.need_outcome("The trade-off")
    now = {name: comparison.values(name) for name in ("prevalence", *TIED)}
    kept = {name: float(now[name][comparison.reference]) for name in TIED}
    stops = thin(comparison.scale.stops, SEARCHED_STOPS)
    across = comparison.counts_across(stops)[WEIGHT]
    rows = []
    for group in comparison.others:
        for given_up in STRATEGIES.values():
            needed = forced(given_up, float(now["prevalence"][group]), **kept)
            target = kept | {given_up: needed}
            pair = _closest_pair(comparison, group, given_up, stops, across)
            flags = 0 <= needed <= 1, pair[2] <= REACH
            rows.append((given_up, *target.values(), needed - kept[given_up], *flags, *pair))
    columns = ["gives_up", *TIED, "gap", "possible", "reached"]
    columns += ["cutoff", "reference_cutoff", "remaining_gap"]
    return pd.DataFrame(
        rows, index=comparison.index(comparison.others, strategy=list(STRATEGIES)), columns=columns
    )


def _closest_pair(
    comparison: Comparison, group: int, given_up: str, stops: Floats, across: Floats
) -> tuple[float, float, float]:
    """The cutoffs that best match the kept rates, holding the reference's if that is enough."""
    best = math.nan, math.nan, math.nan
    if comparison.study.decided:
        return best
    held = (
        comparison.counts[WEIGHT][:, [comparison.reference]],
        comparison.cutoffs[[comparison.reference]],
    )
    for base, base_stops in (held, (across[:, comparison.reference], stops)):
        own, others = _kept_rates(across[:, group], given_up), _kept_rates(base, given_up)
        gaps = np.abs(own[:, :, None] - others[:, None, :]).max(axis=0)
        if np.isnan(gaps).all():
            continue
        row, column = np.unravel_index(np.nanargmin(gaps.round(12)), gaps.shape)
        if not gaps[row, column] >= best[2]:
            best = float(stops[row]), float(base_stops[column]), float(gaps[row, column])
        if best[2] <= REACH:
            break
    return best


def _kept_rates(cells: Floats, given_up: str) -> Floats:
    selected = METRICS["selection_rate"].value(cells)
    decides = (selected >= LEAST_SHARE) & (selected <= 1 - LEAST_SHARE)
    kept = floats([METRICS[name].value(cells) for name in TIED if name != given_up])
    return np.where(decides, kept, np.nan)
