"""The cutoff that meets a target, such as flagging 5% of people. Ties are never split."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import NOISE, Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.counts.tally import Split, merge_splits
from fairwidgets.core.errors import InputError, number, one_of, warn


class _Target(NamedTuple):
    is_ceiling: bool
    rises_with_flags: bool


_TARGETS = {
    "selection_rate": _Target(is_ceiling=True, rises_with_flags=True),
    "flagged": _Target(is_ceiling=True, rises_with_flags=True),
    "fpr": _Target(is_ceiling=True, rises_with_flags=True),
    "tpr": _Target(is_ceiling=False, rises_with_flags=True),
    "fnr": _Target(is_ceiling=True, rises_with_flags=False),
    "tnr": _Target(is_ceiling=False, rises_with_flags=False),
}


class Reached(NamedTuple):
    cutoff: float
    # Why the target was not met to the person, or nothing.
    remark: str


def cutoff_for(comparison: Comparison, target: Mapping[str, float]) -> Reached:
    comparison.study.need_score("A cutoff")
    if len(target) != 1:
        raise InputError("Give one target, such as selection_rate=0.05, flagged=200 or tpr=0.9.")
    [(given, amount)] = target.items()
    spelled_out = given if given in _TARGETS else comparison.study.metric(given).name
    name = one_of("target", spelled_out, list(_TARGETS))
    is_ceiling, rises_with_flags = _TARGETS[name]
    wanted = number(given, amount, 0, np.inf if name == "flagged" else 1)

    everyone = merge_splits(comparison.once_each.splits)
    cutoffs = _candidates(comparison, everyone)
    cells = comparison.count(everyone, cutoffs).weight
    values = cells.flagged if name == "flagged" else _among_known(comparison, name, cells)
    meeting = np.flatnonzero(values <= wanted + NOISE if is_ceiling else values >= wanted - NOISE)
    if not len(meeting):
        raise InputError(f"{given} is undefined for the people in view, so no cutoff meets it.")
    # A target that limits flags is used up. One that calls for them is met with the fewest.
    limits_flags = is_ceiling == rises_with_flags
    best = int(meeting[0] if limits_flags else meeting[-1])
    cutoff = _roundest(comparison, cutoffs, best)

    if abs(values[best] - wanted) < _worth_of_one_person(comparison, name) - NOISE:
        return Reached(cutoff, remark="")
    if name == "flagged" and best == 0:
        cause = "There are no more people"
    elif comparison.tally.edges is None:
        cause = "Equal scores are never split"
    else:
        cause = "This audit is counted on a grid"
    return Reached(
        cutoff,
        remark=f"{cause}, so a cutoff of {cutoff:g} gives {given}={values[best]:.6g}, where "
        f"{'at most' if is_ceiling else 'at least'} {wanted:g} was asked for.",
    )


def _among_known(comparison: Comparison, name: str, cells: Cells) -> Floats:
    """A rate as it is counted. If it cannot be known for everyone, the caller is warned."""
    metric = comparison.study.metric(name)
    if metric.why_unknowable:
        warn(
            f"{comparison.study.unknowable(f'The metric {name!r}')} "
            "This cutoff meets the target only among those with a known outcome."
        )
    return replace(metric, why_unknowable="").value(cells)


def _worth_of_one_person(comparison: Comparison, target: str) -> float:
    """How far flagging one more person of average weight moves a target."""
    everyone = comparison.once_each.counts.pooled()
    mean_weight = everyone.weight.total() / everyone.people.total()
    if target == "flagged":
        return float(mean_weight)
    return float(mean_weight / everyone.weight.total(comparison.study.metric(target).denominator))


def each_model(comparison: Comparison, match: bool) -> list[Comparison]:
    """Each model, at its own cutoff or at one that matches the model in view."""
    names = comparison.study.tallies
    return [matching(comparison, name) if match else comparison.at(model=name) for name in names]


def matching(comparison: Comparison, model: str) -> Comparison:
    """A model, cut to flag as nearly as it can the share that the one in view flags."""
    other = comparison.at(model=model)
    if model == comparison.state.model or comparison.study.decided:
        return other
    everyone = merge_splits(other.once_each.splits)
    cutoffs = _candidates(other, everyone)
    flagged = comparison.once_each.counts.weight.flagged.sum()
    misses = other.count(everyone, cutoffs).weight.flagged - flagged
    nearest = int(np.abs(misses).round(6).argmin())  # Rounded, so that a tie goes to the first.
    cutoff = _roundest(other, cutoffs, nearest)
    return other.at(cutoffs={**other.state.cutoffs, model: cutoff}, group_cutoffs={})


def _candidates(comparison: Comparison, everyone: Split) -> Floats:
    """Ascending cutoffs that each flag different people, from everybody to nobody."""
    stops, edges = comparison.scale.stops, comparison.tally.edges
    if edges is not None:
        return np.union1d(stops, edges)
    if comparison.scale.levels is not None:
        return stops
    scores = np.unique(np.concatenate([part.scores for part in everyone.parts]))
    if comparison.study.inclusive:
        return np.append(scores, stops[-1])
    return np.append(stops[0], scores)


def _roundest(comparison: Comparison, candidates: Floats, at: int) -> float:
    """A short number that flags the same people, and so is not one person's own score."""
    scale = comparison.scale
    are_peoples_scores = comparison.tally.edges is None and scale.levels is None
    # Any cutoff between the candidate and this neighbour has the same effect.
    neighbour = at - 1 if comparison.study.inclusive else at + 1
    if are_peoples_scores and 0 <= neighbour < len(candidates):
        low, high = sorted(candidates[[at, neighbour]])
        for digits in range(1, 17):
            short = float(f"{(low + high) / 2:.{digits}g}")
            if low < scale.exact(short) < high:
                return short
    return scale.as_typed(candidates[at])
