"""Each metric against the reference group: difference, ratio, their intervals and a test."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.errors import one_of
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.gaps.estimated import CANNOT_SEPARATE, ONLY_RATES, rate_span
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.auc import auc_limits, auc_pulls
from fairwidgets.core.stats.correlation import correlation_of
from fairwidgets.core.stats.effective_size import (
    Proportion,
)
from fairwidgets.core.stats.gaps import p_from_intervals, z_grid
from fairwidgets.core.stats.intervals import Estimate, Interval, shared_confidence, z_value
from fairwidgets.core.stats.resampling import percentiles, resample
from fairwidgets.core.stats.significance import holm, proportions_p
from fairwidgets.core.stats.span import Gaps, Span
from fairwidgets.core.tables import interleaved

# Figures with an entry for each group, under the names of the table's columns.
Columns = dict[str, Floats]
REFERENCE_IS_ZERO = "the reference's value is zero"
REFERENCE_IS_UNDEFINED = "the reference's value is undefined"
UNKNOWABLE = "cannot be known: {reason}"
CORRECTIONS = ("holm", "simultaneous")
_COMPLEMENTS = {"fnr": "tpr", "tnr": "fpr", "fdr": "ppv", "for": "npv"}


def disparities(
    comparison: Comparison,
    metrics: str | Sequence[str] | None = None,
    by: str | None = None,
    correction: str | None = None,
) -> pd.DataFrame:
    names = metric_names(comparison, metrics or list(comparison.study.metrics))
    if correction is not None:
        one_of("correction", correction, CORRECTIONS)
    together = 0
    if correction == "simultaneous":
        parts = [comparison] if by is None else comparison.strata(by).values()
        together = sum(comparisons(part, names) for part in parts)
    table = comparison.table(lambda stratum: gap_table(stratum, names, together), by)
    return _with_holm(table) if correction == "holm" else table


def metric_names(comparison: Comparison, given: str | Sequence[str]) -> list[str]:
    each = [given] if isinstance(given, str) else given
    return list(dict.fromkeys(comparison.study.metric(name).name for name in each))


def comparisons(comparison: Comparison, names: Sequence[str]) -> int:
    """How many gaps these metrics have. An undefined one is not a comparison."""
    defined = 0
    for name in names:
        values = comparison.values(name)
        defined += int(np.isfinite(values[comparison.others] - values[comparison.reference]).sum())
    return defined


def gap_table(comparison: Comparison, names: Sequence[str], together: int = 0) -> pd.DataFrame:
    """With `together`, intervals and tests hold for that many comparisons at once."""
    found: dict[str, Columns] = {}
    for name in names:
        # A rate and its complement share one test.
        complement = _COMPLEMENTS.get(name)
        known_tests = found[complement]["p_value"] if complement in found else None
        found[name] = gaps(comparison, name, together, known_tests)
    columns = interleaved([found[name] for name in names])
    columns["p_value"] = np.minimum(columns["p_value"] * max(together, 1), 1)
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


def gaps(
    comparison: Comparison, name: str, together: int = 0, p_values: Floats | None = None
) -> Columns:
    """One metric for every group. The reference is not tested against itself."""
    metric, reference = comparison.study.metrics[name], comparison.reference
    z = z_value(shared_confidence(comparison.state.confidence, together))
    correlation = _correlations(comparison, metric)
    if comparison.is_estimated:
        columns = _estimated_gaps(comparison, metric, z, exact=together > 1)
    elif metric.why_unknowable:
        nothing = np.full(len(comparison.groups), np.nan)
        columns = _from_own_intervals(Estimate(nothing, nothing, nothing), reference, correlation)
        columns["p_value"] = nothing.copy()
    elif metric.is_rate:
        rates = metric.proportion(comparison.counts)
        compare = exact_rate_gaps if together > 1 else rate_gaps
        columns = compare(rates, reference, z, correlation)
        if p_values is None:
            p_values = rate_tests(comparison, rates, correlation)
        columns["p_value"] = p_values.copy()
    else:
        columns = _other_gaps(comparison, metric, z, correlation)
    for column in ("difference_low", "difference_high", "ratio_low", "ratio_high", "p_value"):
        columns[column][reference] = np.nan
    return columns


def _estimated_gaps(comparison: Comparison, metric: Metric, z: float, exact: bool) -> Columns:
    if metric.is_rate and not metric.why_unknowable:
        return _span_columns(rate_span(comparison, metric, z, exact=exact))
    nothing = np.full(len(comparison.groups), np.nan)
    no_estimate = Estimate(nothing, nothing, nothing)
    no_gaps = Gaps(own=no_estimate, gap=no_estimate, ratio=no_estimate, p_value=nothing)
    return _span_columns(Span(no_gaps, no_gaps)) | {"value": comparison.values(metric.name)}


def _span_columns(span: Span) -> Columns:
    """The usual columns, which have the weighted estimate, and then the regression's."""
    both = span.both
    return {
        **dict(zip(("value", "low", "high"), both.own, strict=True)),
        **dict(zip(("difference", "difference_low", "difference_high"), both.gap, strict=True)),
        **dict(zip(("ratio", "ratio_low", "ratio_high"), both.ratio, strict=True)),
        "p_value": both.p_value,
        **linear_columns(span),
    }


def linear_columns(span: Span) -> Columns:
    return {
        "value_linear": span.linear.own.value,
        "difference_linear": span.linear.gap.value,
        "ratio_linear": span.linear.ratio.value,
    }


def _correlations(comparison: Comparison, metric: Metric) -> Floats:
    """Of each group's value with the reference's."""
    if metric.name != "auc":
        return metric.correlation(comparison.counts, comparison.counts[comparison.reference])
    if comparison.study.cluster is None:
        return np.zeros(len(comparison.groups))
    bars = comparison.scale.bars
    pulls = floats([auc_pulls(comparison.bands(split, bars)) for split in comparison.splits])
    return correlation_of(pulls, pulls[comparison.reference])


def rate_gaps(rates: Proportion, reference: int, z: float, correlation: Floats) -> Columns:
    """The usual intervals: Wilson's for a rate, Newcombe's for a difference, Katz's for a ratio."""
    p, n = rates
    return _columns(
        Estimate(p, *intervals.wilson(p, n, z)),
        reference,
        difference=intervals.newcombe(p, n, p[reference], n[reference], z, correlation),
        ratio=intervals.katz(p, n, p[reference], n[reference], z, correlation),
    )


def exact_rate_gaps(rates: Proportion, reference: int, z: float, correlation: Floats) -> Columns:
    """For the high levels that many comparisons call for, where Katz's interval is too short."""
    limits = intervals.clopper_pearson(rates.rate, rates.size, z)
    return _from_own_intervals(Estimate(rates.rate, *limits), reference, correlation)


def _other_gaps(comparison: Comparison, metric: Metric, z: float, correlation: Floats) -> Columns:
    """For a metric that is no proportion, whose test comes from its intervals at many levels."""
    grid = z_grid(z)
    by_group = _limits(comparison, metric, grid)
    in_use = grid.searchsorted(z)
    estimates = Estimate(
        value=floats([own.value for own in by_group]),
        low=floats([own.low[in_use] for own in by_group]),
        high=floats([own.high[in_use] for own in by_group]),
    )
    base = by_group[comparison.reference]
    tests = floats(
        [
            p_from_intervals(own, base, grid, correlation[group])
            for group, own in enumerate(by_group)
        ]
    )
    return _from_own_intervals(estimates, comparison.reference, correlation) | {"p_value": tests}


def _from_own_intervals(own: Estimate, reference: int, correlation: Floats) -> Columns:
    base = own.take(reference)
    return _columns(
        own,
        reference,
        difference=intervals.difference_of(own, base, correlation),
        ratio=intervals.ratio_of(own, base, correlation),
    )


def _columns(own: Estimate, reference: int, difference: Interval, ratio: Interval) -> Columns:
    return {
        "value": own.value,
        "low": own.low,
        "high": own.high,
        "difference": own.value - own.value[reference],
        "difference_low": difference.low,
        "difference_high": difference.high,
        "ratio": divide(own.value, own.value[reference]),
        "ratio_low": ratio.low,
        "ratio_high": ratio.high,
    }


def rate_tests(comparison: Comparison, rates: Proportion, correlation: Floats) -> Floats:
    p, n = rates
    reference, weighted = comparison.reference, comparison.study.has_effective_sizes
    tests = np.full(len(p), np.nan)
    for group in comparison.others:
        tests[group] = proportions_p(
            p[group], n[group], p[reference], n[reference], weighted, correlation[group]
        )
    return tests


def _limits(comparison: Comparison, metric: Metric, z: Floats) -> list[Estimate]:
    """Each group's interval at each `z`, for a metric that is not a proportion."""
    if metric.name == "auc":
        return [auc_limits(split.auc, z) for split in comparison.splits]
    draws = np.sort(metric.value(resample(comparison.counts)))
    values = comparison.values(metric.name)
    return [
        percentiles(ordered, observed, metric.domain, z)
        for ordered, observed in zip(draws, values, strict=True)
    ]


def why_undefined(comparison: Comparison, name: str, group: int) -> str:
    if comparison.is_withheld(group):
        return NOT_SHOWN
    cells = comparison.counts.weight[group]
    return comparison.study.metrics[name].why_undefined(cells, comparison.study.words.phrases)


def _note(comparison: Comparison, name: str, columns: Columns, group: int) -> str:
    if reason := comparison.study.metrics[name].why_unknowable:
        return UNKNOWABLE.format(reason=reason)
    if np.isnan(columns["value"][group]):
        return f"undefined: {why_undefined(comparison, name, group)}"
    if comparison.is_estimated and not comparison.study.metrics[name].is_rate:
        return ONLY_RATES
    if np.isnan(columns["ratio"][group]):
        is_zero = columns["value"][comparison.reference] == 0
        return f"no ratio: {REFERENCE_IS_ZERO if is_zero else REFERENCE_IS_UNDEFINED}"
    if comparison.is_estimated and np.isnan(columns["difference_linear"][group]):
        return CANNOT_SEPARATE
    if name == "auc" and comparison.tally.edges is not None:
        error = comparison.splits[group].auc.grid_error
        return f"approximate: within {error:.2g} of the exact value"
    return ""
