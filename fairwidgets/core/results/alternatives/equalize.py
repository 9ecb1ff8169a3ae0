"""Per-group cutoffs that bring a criterion as close to equal as the score allows."""

import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.errors import InputError, number, one_of
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.sweep import total_cost
from fairwidgets.core.state.group_kinds import with_group_cutoffs
from fairwidgets.core.stats.resampling import percentiles, resample

USUAL_GAP = 0.02
EQUALIZED = {
    "selection_rate": ("selection_rate",),
    "fpr": ("fpr",),
    "fnr": ("fnr",),
    "ppv": ("ppv",),
    "error_rates": ("fpr", "fnr"),
}


_OTHER_NAMES = {
    **dict.fromkeys(["tpr", "recall", "sensitivity", "equal_opportunity"], "fnr"),
    **dict.fromkeys(["tnr", "specificity"], "fpr"),
    **dict.fromkeys(["fdr", "precision", "predictive_parity"], "ppv"),
    **dict.fromkeys(["equalized_odds", "error_rate_balance"], "error_rates"),
    **dict.fromkeys(["demographic_parity", "statistical_parity"], "selection_rate"),
}


def criterion_named(given: object) -> str:
    """To equalize a rate is to equalize its complement."""
    return one_of("criterion", _OTHER_NAMES.get(str(given).casefold(), given), list(EQUALIZED))


def choose_cutoffs(
    comparison: Comparison,
    criterion: str,
    within: float | None,
    cost_ratio: float,
    maximize: str | None = None,
) -> Floats:
    number("cost_ratio", cost_ratio, 0)
    within = USUAL_GAP if within is None and maximize is not None else within
    comparison.study.need_score("Equalizing")
    if criterion != "selection_rate" or within is not None:
        comparison.study.need_outcome("This way of equalizing")
    stops = np.union1d(comparison.scale.stops, comparison.cutoffs[comparison.reference])
    cells = comparison.counts_across(stops)[WEIGHT]
    values = _values(criterion, cells)
    if within is None:
        return _holding_reference(comparison, criterion, stops, values)
    within = number("within", within, 0, 1)
    costs = (
        total_cost(cells, cost_ratio) if maximize is None else -_gains(comparison, maximize, cells)
    )
    return _cheapest(comparison, stops, values, costs, within)


def _gains(comparison: Comparison, name: str, cells: Floats) -> Floats:
    """What each group adds to a metric of everyone, at each cutoff."""
    metric, total = comparison.study.metric(name), comparison.counts[WEIGHT].sum(axis=1)
    if metric.follows_cutoff:
        positives, negatives = total[0] + total[2], total[1] + total[3]
        tpr, fpr = floats([[0, 1, 0, 1, 0.3, 0.8], [0, 0, 1, 1, 0.1, 0.55]])
        tried = metric.value(
            floats([tpr, fpr, 1 - tpr, 1 - fpr]) * floats([positives, negatives] * 2)[:, None]
        )
        of_positives, of_negatives = tried[1:3] - tried[0]
        if np.allclose(tried, tried[0] + of_positives * tpr + of_negatives * fpr):
            return floats(of_positives * cells[0] / positives + of_negatives * cells[1] / negatives)
    raise InputError(
        f"{name!r} cannot be maximized, since it is no sum over people. Use one such as "
        "'accuracy', or a formula such as (18 * tp - 82 * fp) / n."
    )


def with_cutoffs(comparison: Comparison, cutoffs: Floats) -> Comparison:
    """A cutoff for each group compared. The reference's becomes the shared one."""
    state, shared = comparison.state, float(cutoffs[comparison.reference])
    # Groups that are not compared keep the cutoff they had.
    every = {codes: state.cutoff_of(codes) for codes in comparison.grouping.buckets}
    every |= dict(zip(comparison.groups, cutoffs.tolist(), strict=True))
    own = {codes: cutoff for codes, cutoff in every.items() if cutoff != shared}
    return comparison.at(
        cutoffs={**state.cutoffs, state.model: shared},
        group_cutoffs=with_group_cutoffs(state.group_cutoffs, state.model, own),
    )


def remaining_gaps(comparison: Comparison, criterion: str) -> Floats:
    """Each group's distance from the reference; for two rates, the larger."""
    values = _values(criterion, comparison.counts[WEIGHT])
    return floats(np.abs(values - values[:, [comparison.reference]]).max(axis=0))


def gaps_to_expect(comparison: Comparison, criterion: str) -> Floats:
    """What `remaining_gaps` would be on new people: its mean and interval, with shape (3, groups).

    Cutoffs that were fitted to a sample also cancel its chance errors, which new people lack.
    """
    own = _values(criterion, resample(comparison.counts))
    base = resample(comparison.counts[..., [comparison.reference]], as_reference=True)
    differences = own - _values(criterion, base)
    sizes, z = np.sort(np.abs(differences).max(axis=0)), floats(comparison.z)
    found = floats([percentiles(row, row.mean(), (0, 1), z) for row in sizes])
    for group in comparison.others:
        # No draw is exactly zero, but the gap may be, wherever a rate's own interval allows it.
        ends = [percentiles(row, row.mean(), (-1, 1), z) for row in np.sort(differences[:, group])]
        found[group, 1] = max(0, *(float(max(each.low, -each.high)) for each in ends))
    held = comparison.cutoffs[comparison.reference]
    if held in comparison.scale.stops[[0, -1]]:  # Beyond every score, nothing is left to chance.
        found[comparison.cutoffs == held] = 0
    found[np.isnan(remaining_gaps(comparison, criterion))] = np.nan
    found[comparison.reference] = 0
    return found.T


def _values(criterion: str, cells: Floats) -> Floats:
    return floats([METRICS[name].value(cells) for name in EQUALIZED[criterion]])


def _holding_reference(
    comparison: Comparison, criterion: str, stops: Floats, values: Floats
) -> Floats:
    held = comparison.cutoffs[comparison.reference]
    target = values[:, comparison.reference, stops.searchsorted(held)]
    if np.isnan(target).any():
        raise InputError(
            f"{criterion} is undefined for the reference group at its cutoff, so there is nothing "
            "to match. Choose another cutoff or reference."
        )
    gaps = np.abs(values - target[:, None, None]).max(axis=0).round(12)
    # Of equally good cutoffs take the nearest; a group with no such rate then keeps the shared one.
    nearest_first = np.argsort(np.abs(stops - held), kind="stable")
    best = np.nan_to_num(gaps[:, nearest_first], nan=2).argmin(axis=1)
    return floats(stops[nearest_first[best]])


def _cheapest(
    comparison: Comparison, stops: Floats, values: Floats, costs: Floats, within: float
) -> Floats:
    """For every cutoff of the reference, each group's cheapest match; then the cheapest of all."""
    total = costs[comparison.reference].copy()
    picks = np.tile(np.arange(len(stops)), (len(comparison.groups), 1))
    for group in comparison.others:
        if not np.isnan(values[:, group]).any(axis=0).all():
            gaps = np.abs(values[:, comparison.reference, :, None] - values[:, group, None, :])
            allowed = np.where((gaps <= within + 1e-12).all(axis=0), costs[group], np.inf)
            picks[group] = allowed.argmin(axis=1)
            total += allowed.min(axis=1)
        else:
            total += costs[group]
    if np.isinf(total).all():
        raise InputError(
            f"No cutoffs bring every group within {within:g} of the reference. "
            "Allow a wider gap, or compare fewer groups."
        )
    return stops[picks[:, total.argmin()]]
