"""Each metric against the reference group: difference, ratio, their intervals and a test."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core import metrics as rates
from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.intervals import Interval
from fairwidgets.core.stats.resampling import percentiles, resample
from fairwidgets.core.stats.significance import holm, normal_p, proportions_p

Columns = dict[str, Floats]
_COMPLEMENTS = {"fnr": "tpr", "tnr": "fpr", "fdr": "ppv", "for": "npv"}


def disparities(c: Comparison, names: Sequence[str]) -> pd.DataFrame:
    found: dict[str, Columns] = {}
    for name in names:
        # A rate and its complement share one test.
        twin = found.get(_COMPLEMENTS.get(name, ""))
        found[name] = gaps(c, name, None if twin is None else twin["p_value"])
    columns = {
        column: np.stack([found[name][column] for name in names], axis=1).ravel()
        for column in found[names[0]]
    }
    verdicts = intervals.verdict(columns["ratio_low"], columns["ratio_high"], c.state.tolerance)
    is_reference = np.repeat(np.arange(len(c.groups)) == c.reference, len(names))
    notes = [_note(c, name, found[name], group) for group in range(len(c.groups)) for name in names]
    text = {"verdict": np.where(is_reference, "reference", verdicts), "note": notes}
    return pd.DataFrame({**columns, **text}, index=c.index(metric=names))


def with_holm(table: pd.DataFrame) -> pd.DataFrame:
    """Adjust the p-values, each metric's comparisons being one family."""
    families = table["p_value"].groupby(table.index.get_level_values(-1).to_numpy())
    return table.assign(p_value=families.transform(lambda p: holm(p.to_numpy())).to_numpy())


def gaps(c: Comparison, name: str, p_values: Floats | None = None) -> Columns:
    """One metric for every group. The reference is not tested against itself."""
    if name in rates.RATES:
        columns = rate_gaps(*rates.proportion(name, c.counts), c.reference, c.z)
        columns["p_value"] = _rate_tests(c, name) if p_values is None else p_values.copy()
    else:
        columns = _auc_gaps(c) if name == "auc" else _resampled_gaps(c, name)
    for column in ("difference_low", "difference_high", "ratio_low", "ratio_high", "p_value"):
        columns[column][c.reference] = np.nan
    return columns


def rate_gaps(p: Floats, n: Floats, reference: int, z: float) -> Columns:
    both = p, n, p[reference], n[reference], z
    bounds = intervals.wilson(p, n, z), intervals.newcombe(*both), intervals.katz(*both)
    return _columns(p, reference, *bounds)


def _columns(
    value: Floats, reference: int, own: Interval, difference: Interval, ratio: Interval
) -> Columns:
    return {
        "value": value,
        "low": own[0],
        "high": own[1],
        "difference": value - value[reference],
        "difference_low": difference[0],
        "difference_high": difference[1],
        "ratio": divide(value, value[reference]),
        "ratio_low": ratio[0],
        "ratio_high": ratio[1],
    }


def _rate_tests(c: Comparison, name: str) -> Floats:
    p, n = rates.proportion(name, c.counts)
    reference = p[c.reference], n[c.reference], c.study.weighted
    tests = np.full(len(p), np.nan)
    tests[c.others] = [proportions_p(p[group], n[group], *reference) for group in c.others]
    return tests


def _resampled_gaps(c: Comparison, name: str) -> Columns:
    value, confidence = rates.value(name, c.counts[WEIGHT]), c.state.confidence
    draws = rates.value(name, resample(c.counts))
    base = rates.value(name, resample(c.counts[..., [c.reference]], as_reference=True))
    draws[c.reference] = base[0]
    own = percentiles(draws, value, confidence)
    difference = value - value[c.reference]
    # A ratio has no finite interval while its denominator could be zero.
    ratio = divide(value, value[c.reference] if own[0][c.reference] > 0 else 0)
    columns = _columns(
        value,
        c.reference,
        own,
        percentiles(draws - base, difference, confidence),
        percentiles(divide(draws, base), ratio, confidence),
    )
    return columns | {"p_value": _normal_tests(difference, (draws - base).std(axis=1))}


def _auc_gaps(c: Comparison) -> Columns:
    value, variance, _ = floats([split.auc for split in c.splits]).T
    base, base_variance = value[c.reference], variance[c.reference]
    half, error = c.z * np.sqrt(variance), np.sqrt(variance + base_variance)
    spread = np.exp(c.z * np.sqrt(divide(variance, value**2) + divide(base_variance, base**2)))
    difference, ratio = value - base, divide(value, base)
    columns = _columns(
        value,
        c.reference,
        (np.maximum(value - half, 0), np.minimum(value + half, 1)),
        (difference - c.z * error, difference + c.z * error),
        (ratio / spread, ratio * spread),
    )
    return columns | {"p_value": _normal_tests(difference, error)}


def _normal_tests(difference: Floats, error: Floats) -> Floats:
    return floats([normal_p(statistic) for statistic in divide(difference, error)])


def _note(c: Comparison, name: str, columns: Columns, group: int) -> str:
    if np.isnan(columns["value"][group]):
        cells = c.counts[WEIGHT, :, group]
        return f"undefined: {rates.why_undefined(name, cells, c.study.words.phrases())}"
    if np.isnan(columns["ratio"][group]):
        is_zero = columns["value"][c.reference] == 0
        return f"no ratio: the reference's value is {'zero' if is_zero else 'undefined'}"
    if name == "auc" and c.tally.edges is not None:
        return f"approximate: within {c.splits[group].auc.grid_error:.2g} of the exact value"
    return ""
