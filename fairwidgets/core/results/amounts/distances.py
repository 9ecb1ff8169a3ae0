"""The gap between two groups' mean amounts, in standard deviations."""

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.results.amounts.gaps import amount_gaps, by_group_and_amount
from fairwidgets.core.results.amounts.people import protected_amount
from fairwidgets.core.stats.means import spread_of


def amount_distances(comparison: Comparison, least: int = 0) -> pd.DataFrame:
    """The columns of `Audit.distances` that need no more than an amount's sums."""
    least = max(least, minimum_of(comparison.study))
    by_name = {name: _columns(comparison, name, least) for name in comparison.study.amounts}
    return by_group_and_amount(comparison, by_name)


def _columns(comparison: Comparison, name: str, least: int) -> dict[str, Floats]:
    gaps = amount_gaps(comparison, name, least=least)
    amount, sizes = protected_amount(comparison.study, name, least), gaps.spread.size
    sums = amount.over(comparison.once_each.buckets).sums
    everyone = spread_of(sums.only_where(gaps.people > 0).pooled())

    def standardised(name: str, deviation: Floats, size: Floats) -> dict[str, Floats]:
        """The gap in units of a deviation that is itself estimated from `size` people."""
        value, low, high = (divide(part, deviation) for part in gaps.gap)
        from_deviation = comparison.z * divide(value, np.sqrt(2 * size))
        return {
            name: value,
            f"{name}_low": value - np.hypot(value - low, from_deviation),
            f"{name}_high": value + np.hypot(high - value, from_deviation),
        }

    # Cohen's d is in the deviation within the two groups, and `smd` in that of everyone compared.
    cohens_d = standardised("cohens_d", gaps.deviation, sizes + sizes[comparison.reference])
    smd = standardised("smd", floats(np.sqrt(everyone.variance)), everyone.size)
    return {"cohens_d": cohens_d["cohens_d"], "mean": gaps.mean.value} | cohens_d | smd
