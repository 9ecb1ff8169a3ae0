"""The Simulator's population: two normal curves of scores, on a scale of 0 to 100."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

CENTRE, SPREAD, TOP_SCORE = 50, 10, 100
GROUPS = ("A", "B")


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
