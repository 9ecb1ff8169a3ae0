"""Per-group cutoffs that bring a criterion as close to equal as the score allows."""

import numpy as np

from fairwidgets.core.arrays import NOISE, Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.errors import InputError, number, one_of, warn
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.sweep import total_cost
from fairwidgets.core.state.group_kinds import with_group_cutoffs
from fairwidgets.core.stats.intervals import Estimate
from fairwidgets.core.stats.resampling import draws_of_gap, percentiles, resample

USUAL_GAP = 0.02
# The rates that each criterion makes equal.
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
    """A cutoff for each group.

    With no `within`, the reference keeps its cutoff and the others come as close as they can. With
    it, all may move: to the least cost, or the most of a metric, that keeps every gap so small.
    """
    comparison.need_known_groups("A cutoff for each group")
    number("cost_ratio", cost_ratio, 0)
    if maximize is not None and within is None:
        within = USUAL_GAP
    comparison.study.need_score("Equalizing")
    comparison.grouping.need_separate("A cutoff for each group")
    if criterion != "selection_rate" or within is not None:
        comparison.study.need_outcome("This way of equalizing")
    if why := why_no_proposal(comparison, criterion, within, maximize):
        warn(why)
        return comparison.cutoffs
    stops = np.union1d(comparison.scale.stops, comparison.cutoffs[comparison.reference])
    cells = comparison.counts_across(stops).weight
    rates = _rates(criterion, cells)
    if within is None:
        return _holding_reference(comparison, criterion, stops, rates)
    within = number("within", within, 0, 1)
    if maximize is None:
        costs = total_cost(cells, cost_ratio)
    else:
        costs = -_gains(comparison, maximize, cells)
    return _cheapest(comparison, stops, rates, costs, within)


def why_no_proposal(
    comparison: Comparison, criterion: str, within: float | None, maximize: str | None
) -> str:
    """Empty unless the criterion, or the choice among cutoffs, needs rates that cannot be known."""
    study, weighs_errors = comparison.study, within is not None or maximize is not None
    if all(map(study.can_know, EQUALIZED[criterion])) and (study.knows_errors or not weighs_errors):
        return ""
    why = study.unknowable("This way of equalizing rests on error rates, which")
    return f"{why} The cutoffs are left as they are."


def _gains(comparison: Comparison, name: str, cells: Cells) -> Floats:
    """What each group adds to a metric of everyone, at each cutoff.

    That has a meaning only if the metric is a straight line in TPR and FPR, so it is tried at the
    four corners of the ROC square and at two points inside.
    """
    metric, everyone = comparison.study.metric(name), comparison.counts.weight.pooled()
    positives, negatives = everyone.positives, everyone.negatives

    def value_at(tpr: float, fpr: float) -> Floats:
        return metric.value(
            Cells(
                tp=tpr * positives,
                fp=fpr * negatives,
                fn=(1 - tpr) * positives,
                tn=(1 - fpr) * negatives,
            )
        )

    if metric.follows_cutoff:
        origin = value_at(tpr=0, fpr=0)
        per_tpr, per_fpr = value_at(tpr=1, fpr=0) - origin, value_at(tpr=0, fpr=1) - origin
        if all(
            np.isclose(value_at(tpr, fpr), origin + per_tpr * tpr + per_fpr * fpr)
            for tpr, fpr in [(1, 1), (0.3, 0.1), (0.8, 0.55)]
        ):
            return floats(per_tpr * cells.tp / positives + per_fpr * cells.fp / negatives)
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
    rates = np.column_stack([comparison.values(name) for name in EQUALIZED[criterion]])
    return floats(np.abs(rates - rates[comparison.reference]).max(axis=-1))


def gaps_to_expect(comparison: Comparison, criterion: str) -> Estimate:
    """What `remaining_gaps` would be on new people: its mean and interval, for each group.

    Cutoffs that were fitted to a sample also cancel its chance errors, which new people lack.
    """
    reference, z = comparison.reference, floats(comparison.z)
    counts = METRICS[EQUALIZED[criterion][0]].table(comparison.counts)
    own = _rates(criterion, resample(counts))
    base = _rates(criterion, resample(counts[[reference]], as_reference=True))
    correlations = [
        METRICS[name].correlation(counts, counts[reference]) for name in EQUALIZED[criterion]
    ]
    held = comparison.cutoffs[reference]
    is_beyond_every_score = held in comparison.scale.stops[[0, -1]]
    found = []
    for group, gap_now in enumerate(remaining_gaps(comparison, criterion)):
        if group == reference:
            found.append([0.0, 0.0, 0.0])
        elif np.isnan(gap_now):
            found.append([np.nan, np.nan, np.nan])
        elif is_beyond_every_score and comparison.cutoffs[group] == held:
            found.append([0.0, 0.0, 0.0])  # Both flag all or none, whoever comes.
        else:
            differences = [
                draws_of_gap(own[group, :, rate], base[0, :, rate], correlation[group])
                for rate, correlation in enumerate(correlations)
            ]
            found.append(_size_of_gap(np.column_stack(differences), z))
    return Estimate(*floats(found).T)


def _size_of_gap(differences: Floats, z: Floats) -> list[float]:
    """The mean, low and high of the larger absolute gap, from draws of each rate's signed one."""
    sizes = np.sort(np.abs(differences).max(axis=-1))
    size = percentiles(sizes, sizes.mean(), (0, 1), z)
    # No draw is exactly zero, but the gap may be, wherever each rate's own interval allows it.
    least = 0.0
    for draws in np.sort(differences.T):
        signed = percentiles(draws, draws.mean(), (-1, 1), z)
        least = max(least, float(signed.low), -float(signed.high))
    return [float(size.value), least, float(size.high)]


def _rates(criterion: str, cells: Cells) -> Floats:
    """The criterion's one or two rates, along a new last axis."""
    return np.stack([METRICS[name].value(cells) for name in EQUALIZED[criterion]], axis=-1)


def _holding_reference(
    comparison: Comparison, criterion: str, stops: Floats, rates: Floats
) -> Floats:
    """Each group's stop that comes closest to the reference. `rates` are by group and by stop."""
    held = comparison.cutoffs[comparison.reference]
    target = rates[comparison.reference, stops.searchsorted(held)]
    if np.isnan(target).any():
        raise InputError(
            f"{criterion} is undefined for the reference group at its cutoff, so there is nothing "
            "to match. Choose another cutoff or reference."
        )
    gaps = np.abs(rates - target).max(axis=-1).round(12)
    gaps[np.isnan(gaps)] = np.inf
    # Of equally good cutoffs take the nearest; a group with no such rate then keeps the shared one.
    nearest_first = np.argsort(np.abs(stops - held), kind="stable")
    best = gaps[:, nearest_first].argmin(axis=1)
    return floats(stops[nearest_first[best]])


def _cheapest(
    comparison: Comparison, stops: Floats, rates: Floats, costs: Floats, within: float
) -> Floats:
    """For every stop of the reference, each group's cheapest match; then the cheapest of all."""
    reference = comparison.reference
    total = costs[reference].copy()
    # For each group and each stop of the reference, the group's own stop. It starts as the same.
    picks = np.tile(np.arange(len(stops)), (len(comparison.groups), 1))
    # A row for each stop of the reference, and a column for each of a group's. It is filled again
    # for each group, since making so large an array takes longer than the arithmetic.
    pairs = np.empty((len(stops), len(stops)))
    for group in comparison.others:
        is_never_defined = np.isnan(rates[group]).any(axis=-1).all()
        if is_never_defined:  # There is nothing to match, so it shares the reference's cutoff.
            total += costs[group]
            continue
        is_close = np.ones(pairs.shape, dtype=bool)
        for base, own in zip(rates[reference].T, rates[group].T, strict=True):
            np.subtract.outer(base, own, out=pairs)
            is_close &= np.abs(pairs, out=pairs) <= within + NOISE
        # It now holds the group's cost for each pair of stops that is close enough.
        pairs.fill(np.inf)
        np.copyto(pairs, costs[group], where=is_close)
        picks[group] = pairs.argmin(axis=1)
        total += pairs.min(axis=1)
    if np.isinf(total).all():
        raise InputError(
            f"No cutoffs bring every group within {within:g} of the reference. "
            "Allow a wider gap, or compare fewer groups."
        )
    return stops[picks[:, total.argmin()]]
