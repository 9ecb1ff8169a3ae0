"""The Simulator's population: two normal curves of scores, on a scale of 0 to 100."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import floats
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.trade_off import LEAST_SHARE, TIED

CENTRE, SPREAD, TOP_SCORE = 50, 10, 100
GROUPS = ("A", "B")
# Two rates this close are called equal.
EQUAL = 0.01


def population(prevalence: Sequence[float], separation: Sequence[float], size: int) -> pd.DataFrame:
    """A frequency table with `size` people in each group. Nothing is random."""
    tables = []
    for group, share, apart in zip(GROUPS, prevalence, separation, strict=True):
        positives = round(share * size)
        for outcome, people in enumerate((size - positives, positives)):
            curve = NormalDist(CENTRE + (outcome - 0.5) * apart * SPREAD, SPREAD)
            # Rounding the running total keeps every cutoff within half a person of the curve.
            running = [0, *(round(people * curve.cdf(score)) for score in range(TOP_SCORE)), people]
            columns = {"score": np.arange(TOP_SCORE + 1), "count": np.diff(running)}
            tables.append(pd.DataFrame({"group": group, "outcome": outcome, **columns}))
    return pd.concat(tables, ignore_index=True)


def meets_both_criteria(
    prevalence: Sequence[float], separation: Sequence[float], cutoffs: Sequence[float]
) -> bool:
    """As the page judges it: on the curves themselves, and not on whole people."""
    columns = []
    for share, apart, cutoff in zip(prevalence, separation, cutoffs, strict=True):
        tn, fn = (
            1
            if cutoff >= TOP_SCORE
            else NormalDist().cdf((cutoff - CENTRE) / SPREAD - side * apart)
            for side in (-0.5, 0.5)
        )
        columns.append([share * (1 - fn), (1 - share) * (1 - tn), share * fn, (1 - share) * tn])
    cells = floats(columns).T
    decides = np.abs(METRICS["selection_rate"].value(cells) - 0.5) <= 0.5 - LEAST_SHARE + 1e-3
    return bool(decides.all() and all(np.ptp(METRICS[name].value(cells)) <= EQUAL for name in TIED))
