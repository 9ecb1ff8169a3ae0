"""The Simulator's population: two normal curves of scores, on a scale of 0 to 100."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.cells import Cells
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
            curve = _curve(outcome, apart)
            # Rounding the running total keeps every cutoff within half a person of the curve.
            running = [0, *(round(people * curve.cdf(score)) for score in range(TOP_SCORE)), people]
            columns = {"score": np.arange(TOP_SCORE + 1), "count": np.diff(running)}
            tables.append(pd.DataFrame({"group": group, "outcome": outcome, **columns}))
    return pd.concat(tables, ignore_index=True)


def meets_both_criteria(
    prevalence: Sequence[float], separation: Sequence[float], cutoffs: Sequence[float]
) -> bool:
    """As the page judges it: on the curves themselves, and not on whole people."""

    def share_not_flagged(outcome: int) -> Floats:
        return floats(
            [
                1 if cutoff >= TOP_SCORE else _curve(outcome, apart).cdf(cutoff)
                for apart, cutoff in zip(separation, cutoffs, strict=True)
            ]
        )

    positives = floats(prevalence)
    fnr, tnr = share_not_flagged(outcome=1), share_not_flagged(outcome=0)
    cells = Cells(
        tp=positives * (1 - fnr),
        fp=(1 - positives) * (1 - tnr),
        fn=positives * fnr,
        tn=(1 - positives) * tnr,
    )
    flagged = METRICS["selection_rate"].value(cells)
    # A share that the page shows as the limit itself must pass.
    decides = np.minimum(flagged, 1 - flagged) >= LEAST_SHARE - 1e-3
    are_equal = [np.ptp(METRICS[name].value(cells)) <= EQUAL for name in TIED]
    return bool(decides.all() and all(are_equal))


def _curve(outcome: int, separation: float) -> NormalDist:
    """The two outcomes' curves lie either side of the centre, `separation` deviations apart."""
    return NormalDist(CENTRE + (outcome - 0.5) * separation * SPREAD, SPREAD)
