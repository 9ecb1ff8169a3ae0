"""A regression that asks whether the group matters, once the score is known."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT, Distribution
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.group_terms import check_groups_vary, group_terms
from fairwidgets.core.stats.regression import Terms, check_size, logistic

# With more groups a regression takes seconds, so an export does not run one unasked.
MOST_GROUPS_UNASKED = 12
# With more scores than this, those between two stops are taken as one.
_MOST_SCORES = 20_000
# Where the shared curve may bend, in standard deviations of the scores' ranks.
_KNOTS = np.arange(-2, 2.5, 0.5)
# Each piece of the curve needs this many people with each outcome, or it could run to infinity.
_FEWEST_PER_PIECE = 5


def calibration_test(comparison: Comparison) -> pd.DataFrame:
    """Outcome on score, group and their interaction, with the score centred at its median."""
    comparison.study.need_outcome("The calibration test")
    comparison.study.need_score("The calibration test")
    parts = [_distinct(split[outcome]) for split in comparison.splits for outcome in (0, 1)]
    is_coarsened = sum(len(scores) for scores, _ in parts) > _MOST_SCORES
    is_coarsened &= comparison.scale.levels is None
    if is_coarsened:
        parts = [_between_stops(comparison, *part) for part in parts]
    part_of_row = np.repeat(np.arange(len(parts)), [len(scores) for scores, _ in parts])
    check_size(len(part_of_row), 2 * len(comparison.groups))
    group_of_row, events = np.divmod(part_of_row, 2)
    scores, amounts = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    groups = group_terms(comparison, group_of_row)
    check_groups_vary(comparison, group_of_row, events)
    score = _centred(comparison, scores)
    slopes: Terms = [(f"{_text(name)} × score", column * score) for name, column in groups]
    fitting = [("score", score), *groups, *slopes], floats(events), amounts, comparison.z

    table = logistic(*fitting)
    notes = ["score as log-odds"] if comparison.scale.is_probability else []
    try:
        curved = logistic(*fitting, controls=_curve(score, events, amounts))
    except InputError:
        notes.append("too few people to tell whether a straight line fits")
    else:
        if not _agree(table.iloc[2:], curved.iloc[2:], 1 - comparison.state.confidence):
            table, notes = curved, [*notes, "with a curve that all groups share"]
    if is_coarsened or comparison.tally.edges is not None:
        notes.insert(0, "approximate: scores on a grid")
    return table.assign(note="; ".join(notes)) if notes else table


def _agree(line: pd.DataFrame, curve: pd.DataFrame, level: float) -> bool:
    """Where log-odds bend, a line takes groups that sit at different scores for unequal ones."""
    is_near = (curve["estimate"] - line["estimate"]).abs() < line["se"]
    return bool((is_near & ((line["p_value"] < level) == (curve["p_value"] < level))).all())


def _distinct(part: Distribution) -> tuple[Floats, Floats]:
    scores, starts = np.unique(part.scores, return_index=True)
    return scores, np.diff(part.before(np.append(starts, len(part.scores))), axis=1)


def _between_stops(
    comparison: Comparison, scores: Floats, amounts: Floats
) -> tuple[Floats, Floats]:
    stops = comparison.scale.stops
    slots = np.clip(stops.searchsorted(scores), 1, len(stops) - 1)
    filled, starts = np.unique(slots, return_index=True)
    return (stops[filled - 1] + stops[filled]) / 2, np.add.reduceat(amounts, starts, axis=1)


def _centred(comparison: Comparison, scores: Floats) -> Floats:
    """A probability becomes its log-odds, along which a calibrated one is a straight line."""
    values = np.append(floats(scores), comparison.scale.median)
    if comparison.scale.is_probability:
        # Exactly 0 or 1 has no log-odds, and is put just beyond the most extreme other score.
        distances = np.minimum(values, 1 - values)
        margin = max(distances[distances > 0].min(initial=0.5) / 2, 1e-12)
        values = np.clip(values, margin, 1 - margin)
        values = np.log(values / (1 - values))
    return floats(values[:-1] - values[-1])


def _curve(score: Floats, events: Ints, amounts: Floats) -> Floats:
    """Columns that let the log-odds bend, in any units of score. They hold no straight part."""
    from scipy.special import ndtri

    weights = amounts[WEIGHT]
    _, level_of_row = np.unique(score, return_inverse=True)
    shares = np.bincount(level_of_row, weights) / weights.sum()
    ranks = ndtri(np.clip(shares.cumsum() - shares / 2, 1e-9, 1 - 1e-9))[level_of_row, None]
    bends = np.column_stack(
        [ranks, np.maximum(ranks - _knots(ranks[:, 0], events, amounts[PEOPLE]), 0)]
    )
    line, root = (
        np.column_stack([np.ones(len(score)), score / np.ptp(score)]),
        np.sqrt(weights / weights.sum())[:, None],
    )
    bends -= line @ np.linalg.lstsq(line * root, bends * root, rcond=None)[0]
    _, strengths, directions = np.linalg.svd(bends * root, full_matrices=False)
    kept = strengths > 1e-7
    return floats(bends @ directions[kept].T / strengths[kept])


def _knots(ranks: Floats, events: Ints, people: Floats) -> Floats:
    def is_filled(piece: Bools) -> bool:
        return bool(np.bincount(events[piece], people[piece], 2).min() >= _FEWEST_PER_PIECE)

    knots = [-np.inf]
    for knot in _KNOTS:
        if is_filled((ranks > knots[-1]) & (ranks <= knot)) and is_filled(ranks > knot):
            knots.append(knot)
    return floats(knots[1:])


def _text(key: Hashable) -> str:
    return " · ".join(map(str, key)) if isinstance(key, tuple) else str(key)
