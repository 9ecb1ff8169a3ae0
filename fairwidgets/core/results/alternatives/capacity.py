"""The cutoff that meets a target, such as flagging 5% of people. Ties are never split."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import NOISE, Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.counts.tally import Split, merge_splits
from fairwidgets.core.errors import InputError, number, one_of
from fairwidgets.core.metrics import add_cells

# Whether a target is a ceiling or a floor, and whether it rises as more are flagged.
_TARGETS = {
    "selection_rate": ("at most", True),
    "flagged": ("at most", True),
    "fpr": ("at most", True),
    "tpr": ("at least", True),
    "fnr": ("at most", False),
    "tnr": ("at least", False),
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
    name = one_of(
        "target",
        given if given in _TARGETS else comparison.study.metric(given).name,
        list(_TARGETS),
    )
    wanted = number(given, amount, 0, np.inf if name == "flagged" else 1)
    everyone = merge_splits(comparison.splits)
    cutoffs = _candidates(comparison, everyone)
    cells = comparison.count(everyone, cutoffs)[WEIGHT]
    metric = comparison.study.metric("selection_rate" if name == "flagged" else name)
    values = cells[0] + cells[1] if name == "flagged" else metric.value(cells)
    bound, rises = _TARGETS[name]
    allowed = np.flatnonzero(
        values <= wanted + NOISE if bound == "at most" else values >= wanted - NOISE
    )
    if not len(allowed):
        raise InputError(f"{given} is undefined for the people in view, so no cutoff meets it.")
    # A ceiling on flags is used up, and a floor is met with the fewest.
    best = allowed[0 if (bound == "at most") == rises else -1]
    counts = comparison.counts.sum(axis=2)
    one = np.divide(*(counts[measure].sum() for measure in (WEIGHT, PEOPLE)))
    step = one if name == "flagged" else one / add_cells(counts[WEIGHT], metric.denominator)
    cutoff, remark = _roundest(comparison, cutoffs, int(best)), ""
    if abs(values[best] - wanted) >= step - NOISE:
        cause = (
            "Equal scores are never split"
            if comparison.tally.edges is None
            else "This audit is counted on a grid"
        )
        cause = "There are no more people" if name == "flagged" and best == 0 else cause
        remark = (
            f"{cause}, so a cutoff of {cutoff:g} gives {given}={values[best]:.6g}, where "
            f"{bound} {wanted:g} was asked for."
        )
    return Reached(cutoff, remark)


def matching(comparison: Comparison, model: str, among: Floats | None = None) -> Comparison:
    """A model, cut to flag as nearly as it can the share that the one in view flags."""
    other = comparison.at(model=model)
    if model == comparison.state.model or comparison.study.decided:
        return other
    everyone = merge_splits(other.splits)
    cutoffs = _candidates(other, everyone) if among is None else among
    flagged = other.count(everyone, cutoffs)[WEIGHT, :2].sum(axis=0)
    nearest = np.abs(flagged - comparison.counts[WEIGHT, :2].sum()).round(6).argmin()
    cutoff = _roundest(other, cutoffs, int(nearest)) if among is None else float(cutoffs[nearest])
    shared = {**other.state.cutoffs, model: cutoff}
    return other.at(cutoffs=shared, group_cutoffs={})


def _candidates(comparison: Comparison, everyone: Split) -> Floats:
    """Every cutoff that flags other people, from everybody to nobody."""
    stops, edges = comparison.scale.stops, comparison.tally.edges
    if edges is not None or comparison.scale.levels is not None:
        return stops if edges is None else np.union1d(stops, edges)
    scores = np.union1d(everyone.negatives.scores, everyone.positives.scores)
    return floats(
        np.append(scores, stops[-1]) if comparison.study.inclusive else np.append(stops[0], scores)
    )


def _roundest(comparison: Comparison, candidates: Floats, at: int) -> float:
    """A short number that flags the same people, and so is not one person's own score."""
    scale, beside = comparison.scale, at + (-1 if comparison.study.inclusive else 1)
    if comparison.tally.edges is None and scale.levels is None and 0 <= beside < len(candidates):
        low, high = sorted(candidates[[at, beside]])
        for digits in range(1, 17):
            short = float(f"{(low + high) / 2:.{digits}g}")
            if low < scale.exact(short) < high:
                return short
    return scale.as_typed(candidates[at])
