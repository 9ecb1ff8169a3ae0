"""Each metric against the reference group: difference, ratio, their intervals and a test."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.errors import one_of
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.intervals import Interval
from fairwidgets.core.stats.resampling import percentiles, resample
from fairwidgets.core.stats.significance import holm, normal_p, proportions_p

Columns = dict[str, Floats]
REFERENCE_IS_ZERO = "the reference's value is zero"
REFERENCE_IS_UNDEFINED = "the reference's value is undefined"
_COMPLEMENTS = {"fnr": "tpr", "tnr": "fpr", "fdr": "ppv", "for": "npv"}


def disparities(
    comparison: Comparison,
    metrics: str | Sequence[str] | None = None,
    by: str | None = None,
    correction: str | None = None,
) -> pd.DataFrame:
    given = [metrics] if isinstance(metrics, str) else metrics or comparison.study.metrics
    names = [comparison.study.metric(name).name for name in dict.fromkeys(given)]
    if correction is not None:
        one_of("correction", correction, ["holm"])
    table = comparison.table(lambda stratum: _table(stratum, names), by)
    return _with_holm(table) if correction else table


def _table(comparison: Comparison, names: Sequence[str]) -> pd.DataFrame:
    found: dict[str, Columns] = {}
    for name in names:
        # A rate and its complement share one test.
        twin = found.get(_COMPLEMENTS.get(name, ""))
        found[name] = gaps(comparison, name, None if twin is None else twin["p_value"])
    columns = {
        column: np.stack([found[name][column] for name in names], axis=1).ravel()
        for column in found[names[0]]
    }
    verdicts = intervals.verdict(
        columns["ratio_low"], columns["ratio_high"], comparison.state.tolerance
    )
    is_reference = np.repeat(np.arange(len(comparison.groups)) == comparison.reference, len(names))
    notes = [
        _note(comparison, name, found[name], group)
        for group in range(len(comparison.groups))
        for name in names
    ]
    text = {"verdict": np.where(is_reference, "reference", verdicts), "note": notes}
    return pd.DataFrame({**columns, **text}, index=comparison.index(metric=names))


def _with_holm(table: pd.DataFrame) -> pd.DataFrame:
    """Adjust the p-values, each metric's comparisons being one family."""
    families = table["p_value"].groupby(table.index.get_level_values(-1).to_numpy())
    return table.assign(p_value=families.transform(lambda p: holm(p.to_numpy())).to_numpy())


def gaps(comparison: Comparison, name: str, p_values: Floats | None = None) -> Columns:
    """One metric for every group. The reference is not tested against itself."""
    if comparison.study.metrics[name].is_rate:
        columns = rate_gaps(
            *comparison.study.metrics[name].proportion(comparison.counts),
            comparison.reference,
            comparison.z,
        )
        columns["p_value"] = _rate_tests(comparison, name) if p_values is None else p_values.copy()
    else:
        columns = _auc_gaps(comparison) if name == "auc" else _resampled_gaps(comparison, name)
    for column in ("difference_low", "difference_high", "ratio_low", "ratio_high", "p_value"):
        columns[column][comparison.reference] = np.nan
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


def _rate_tests(comparison: Comparison, name: str) -> Floats:
    p, n = comparison.study.metrics[name].proportion(comparison.counts)
    reference = p[comparison.reference], n[comparison.reference], comparison.study.weighted
    tests = np.full(len(p), np.nan)
    tests[comparison.others] = [
        proportions_p(p[group], n[group], *reference) for group in comparison.others
    ]
    return tests


def _resampled_gaps(comparison: Comparison, name: str) -> Columns:
    metric, confidence = comparison.study.metrics[name], comparison.state.confidence
    value, draws = comparison.values(name), metric.value(resample(comparison.counts))
    base = metric.value(resample(comparison.counts[..., [comparison.reference]], as_reference=True))
    draws[comparison.reference] = base[0]
    own = percentiles(draws, value, confidence)
    difference = value - value[comparison.reference]
    # A ratio has no finite interval while its denominator could be zero.
    ratio = divide(value, value[comparison.reference] if own[0][comparison.reference] > 0 else 0)
    columns = _columns(
        value,
        comparison.reference,
        own,
        percentiles(draws - base, difference, confidence),
        percentiles(divide(draws, base), ratio, confidence),
    )
    return columns | {"p_value": _normal_tests(difference, (draws - base).std(axis=1))}


def _auc_gaps(comparison: Comparison) -> Columns:
    value, variance, _ = floats([split.auc for split in comparison.splits]).T
    base, base_variance = value[comparison.reference], variance[comparison.reference]
    half, error = comparison.z * np.sqrt(variance), np.sqrt(variance + base_variance)
    spread = np.exp(
        comparison.z * np.sqrt(divide(variance, value**2) + divide(base_variance, base**2))
    )
    difference, ratio = value - base, divide(value, base)
    columns = _columns(
        value,
        comparison.reference,
        (np.maximum(value - half, 0), np.minimum(value + half, 1)),
        (difference - comparison.z * error, difference + comparison.z * error),
        (ratio / spread, ratio * spread),
    )
    return columns | {"p_value": _normal_tests(difference, error)}


def _normal_tests(difference: Floats, error: Floats) -> Floats:
    return floats([normal_p(statistic) for statistic in divide(difference, error)])


def why_undefined(comparison: Comparison, name: str, group: int) -> str:
    cells = comparison.counts[WEIGHT, :, group]
    return comparison.study.metrics[name].why_undefined(cells, comparison.study.words.phrases)


def _note(comparison: Comparison, name: str, columns: Columns, group: int) -> str:
    if np.isnan(columns["value"][group]):
        return f"undefined: {why_undefined(comparison, name, group)}"
    if np.isnan(columns["ratio"][group]):
        is_zero = columns["value"][comparison.reference] == 0
        return f"no ratio: {REFERENCE_IS_ZERO if is_zero else REFERENCE_IS_UNDEFINED}"
    if name == "auc" and comparison.tally.edges is not None:
        error = comparison.splits[group].auc.grid_error
        return f"approximate: within {error:.2g} of the exact value"
    return ""
