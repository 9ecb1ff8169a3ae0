"""Two-sided tests."""

import math

import numpy as np

from fairwidgets.core.arrays import Floats


def normal_p(statistic: float) -> float:
    return math.erfc(abs(statistic) / math.sqrt(2))


def proportions_p(p: float, n: float, ref_p: float, ref_n: float, weighted: bool) -> float:
    """Fisher's exact test, or the score test where weights leave no whole counts."""
    if math.isnan(p) or math.isnan(ref_p):
        return math.nan
    if weighted:
        return score_p(p, n, ref_p, ref_n)
    return fisher_p(round(p * n), round(n), round(ref_p * ref_n), round(ref_n))


def score_p(p: float, n: float, ref_p: float, ref_n: float) -> float:
    pooled = (p * n + ref_p * ref_n) / (n + ref_n)
    variance = pooled * (1 - pooled) * (1 / n + 1 / ref_n)
    return normal_p((p - ref_p) / math.sqrt(variance)) if variance > 0 else 1.0


def fisher_p(count: int, size: int, ref_count: int, ref_size: int) -> float:
    """SciPy's figure, without its import and in a small part of its time on large counts."""
    events, total = count + ref_count, size + ref_size
    mean = size * events / total
    spread = math.sqrt(mean * (1 - events / total) * ref_size / total)
    # Beyond this distance from the mean, probabilities underflow or add nothing to the tail.
    reach = min(40 * spread, abs(count - mean) + 12 * spread) + 200
    first = max(0, events - ref_size, math.floor(mean - reach))
    last = min(size, events, math.ceil(mean + reach))
    if not first <= count <= last:
        return 0.0
    k = np.arange(first, last, dtype=np.float64)
    steps = np.log((size - k) * (events - k) / ((k + 1) * (ref_size - events + k + 1)))
    logs = np.concatenate([[0.0], steps.cumsum()])
    logs -= logs.max()
    as_rare = logs[logs <= logs[count - first] + 1e-7]
    return min(1.0, float(_total_chance(as_rare) / _total_chance(logs)))


def _total_chance(logs: Floats) -> float:
    top = logs.max()
    return math.exp(top) * float(np.exp(logs[logs > top - 45] - top).sum())


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment. A NaN is not a test, and stays NaN."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(p_values[tested])]
    adjusted = np.full(len(p_values), np.nan)
    scaled = p_values[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted
