"""Two-sided tests."""

import math

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.stats.correlation import error_of_gap


def normal_p(statistic: float) -> float:
    return math.erfc(abs(statistic) / math.sqrt(2))


def proportions_p(
    p: float, n: float, ref_p: float, ref_n: float, weighted: bool, correlation: float
) -> float:
    """Fisher's exact test, or the score test where weights or clusters leave no whole counts."""
    if math.isnan(p) or math.isnan(ref_p):
        return math.nan
    if weighted or min(n, ref_n) < 0.5:  # An expected count can be less than a person.
        return score_p(p, n, ref_p, ref_n, correlation)
    return fisher_p(
        count=round(p * n), size=round(n), ref_count=round(ref_p * ref_n), ref_size=round(ref_n)
    )


def score_p(p: float, n: float, ref_p: float, ref_n: float, correlation: float) -> float:
    """The z test of two proportions, with their pooled variance."""
    pooled = (p * n + ref_p * ref_n) / (n + ref_n)
    variance = pooled * (1 - pooled)
    if not variance > 0:
        return 1.0
    error = error_of_gap(math.sqrt(variance / n), math.sqrt(variance / ref_n), correlation)
    return normal_p(float((p - ref_p) / error))


def fisher_p(count: int, size: int, ref_count: int, ref_size: int) -> float:
    """The chance, with the table's margins fixed, of a count that is no likelier than this one.

    It is SciPy's figure, without its import and in a small part of its time on large counts.
    """
    events, total = count + ref_count, size + ref_size
    mean = size * events / total
    deviation = math.sqrt(mean * (1 - events / total) * ref_size / total)
    # Only counts near the mean are summed. Chances underflow beyond 40 deviations, and add nothing
    # to the tail from 12 beyond the count. The 200 more are for small tables, which are skewed.
    reach = min(40 * deviation, abs(count - mean) + 12 * deviation) + 200
    first = max(0, events - ref_size, math.floor(mean - reach))
    last = min(size, events, math.ceil(mean + reach))
    if not first <= count <= last:
        return 0.0

    # The hypergeometric chance of k + 1 over that of k, which needs no factorials.
    k = np.arange(first, last, dtype=np.float64)
    ratios = (size - k) * (events - k) / ((k + 1) * (ref_size - events + k + 1))
    log_chances = np.concatenate([[0.0], np.log(ratios).cumsum()])
    log_chances -= log_chances.max()
    # The allowance takes in a count on the other side that is equally likely but for rounding.
    no_likelier = log_chances[log_chances <= log_chances[count - first] + 1e-7]
    return min(1.0, float(_total_chance(no_likelier) / _total_chance(log_chances)))


def _total_chance(log_chances: Floats) -> float:
    """The sum of the chances, skipping those too small to change it."""
    top = log_chances.max()
    large_enough = log_chances[log_chances > top - 45]
    return math.exp(top) * float(np.exp(large_enough - top).sum())


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment. A NaN is not a test, and stays NaN."""
    tested = np.flatnonzero(~np.isnan(p_values))
    smallest_first = tested[np.argsort(p_values[tested])]
    tests_remaining = np.arange(len(tested), 0, -1)
    scaled = p_values[smallest_first] * tests_remaining
    adjusted = np.full(len(p_values), np.nan)
    adjusted[smallest_first] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted
