"""A regression that asks whether the group matters, once the score is known."""

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.names import key_text
from fairwidgets.core.counts.tally import OUTCOMES
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.group_terms import check_groups_vary, group_terms
from fairwidgets.core.stats.log_odds import log_odds
from fairwidgets.core.stats.regression import Terms, check_size, logistic

SLOPE = "{group} × score"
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
    comparison.need_known_groups("The calibration test")
    comparison.study.need_outcome("The calibration test")
    comparison.study.need_score("The calibration test")
    parts = [split[outcome] for split in comparison.splits for outcome in OUTCOMES]
    has_too_many = sum(len(np.unique(part.scores)) for part in parts) > _MOST_SCORES
    is_coarsened = has_too_many and comparison.scale.levels is None
    parts = [
        _between_stops(comparison, part) if is_coarsened else _distinct(part) for part in parts
    ]

    # A row for each group, outcome and score.
    lengths = [len(part.scores) for part in parts]
    check_size(sum(lengths), 2 * len(comparison.groups))
    group_of_row = np.repeat(np.repeat(range(len(comparison.groups)), len(OUTCOMES)), lengths)
    events = np.repeat(np.tile(OUTCOMES, len(comparison.groups)), lengths)
    per_row = Totals.concatenate([part.entries for part in parts])
    groups = group_terms(comparison, group_of_row)
    check_groups_vary(comparison, group_of_row, events)
    score = _centred(comparison, np.concatenate([part.scores for part in parts]))
    slopes: Terms = [
        (SLOPE.format(group=key_text(name)), column * score) for name, column in groups
    ]
    terms: Terms = [("score", score), *groups, *slopes]

    table = logistic(terms, floats(events), per_row, comparison.z)
    notes = ["score as log-odds"] if comparison.scale.is_probability else []
    try:
        curve = _curve(score, events, per_row)
        curved = logistic(terms, floats(events), per_row, comparison.z, controls=curve)
    except InputError:
        notes.append("too few people to tell whether a straight line fits")
    else:
        if not _agree(table, curved, 1 - comparison.state.confidence):
            table, notes = curved, [*notes, "with a curve that all groups share"]
    if is_coarsened or comparison.tally.edges is not None:
        notes.insert(0, "approximate: scores on a grid")
    return table.assign(note="; ".join(notes)) if notes else table


def _agree(line: pd.DataFrame, curve: pd.DataFrame, level: float) -> bool:
    """Whether the groups' terms come out alike under a straight line and under a curve.

    Where the log-odds bend, a line mistakes groups that sit at different scores for unequal ones.
    """
    line, curve = line.iloc[2:], curve.iloc[2:]  # Without the intercept and the score.
    is_near = (curve["estimate"] - line["estimate"]).abs() < line["se"]
    has_same_test = (line["p_value"] < level) == (curve["p_value"] < level)
    return bool((is_near & has_same_test).all())


def _distinct(part: Distribution) -> Distribution:
    """With equal scores as one entry."""
    scores, starts = np.unique(part.scores, return_index=True)
    return Distribution(scores, part.first(np.append(starts, len(part.scores))).differences())


def _between_stops(comparison: Comparison, part: Distribution) -> Distribution:
    """With all the scores between two stops as one entry, halfway between them."""
    stops = comparison.scale.stops
    stop_above = np.clip(stops.searchsorted(part.scores), 1, len(stops) - 1)
    filled, starts = np.unique(stop_above, return_index=True)
    return Distribution((stops[filled - 1] + stops[filled]) / 2, part.entries.pooled_from(starts))


def _centred(comparison: Comparison, scores: Floats) -> Floats:
    """A probability becomes its log-odds, along which a calibrated one is a straight line."""
    with_median = np.append(floats(scores), comparison.scale.median)
    if comparison.scale.is_probability:
        with_median = log_odds(with_median)
    return floats(with_median[:-1] - with_median[-1])


def _curve(score: Floats, events: Ints, per_row: Totals) -> Floats:
    """Columns that let the log-odds bend, whatever the score's units.

    They are a broken line in the score's normal ranks. Whatever a straight line in the score could
    do is taken out of them, so that the score's own term keeps its meaning.
    """
    from scipy.special import ndtri

    weights = per_row.weight
    _, level_of_row = np.unique(score, return_inverse=True)
    shares = np.bincount(level_of_row, weights) / weights.sum()
    percentiles = np.clip(shares.cumsum() - shares / 2, 1e-9, 1 - 1e-9)
    ranks = ndtri(percentiles)[level_of_row]
    hinges = [np.maximum(ranks - knot, 0) for knot in _knots(ranks, events, per_row.people)]
    bends = np.column_stack([ranks, *hinges])

    line = np.column_stack([np.ones(len(score)), score / np.ptp(score)])
    root_weights = np.sqrt(weights / weights.sum())[:, None]
    straight_part, *_ = np.linalg.lstsq(line * root_weights, bends * root_weights, rcond=None)
    bends -= line @ straight_part
    # With few distinct scores some bends repeat others, so keep independent directions only.
    _, strengths, directions = np.linalg.svd(bends * root_weights, full_matrices=False)
    kept = strengths > 1e-7
    return floats(bends @ directions[kept].T / strengths[kept])


def _knots(ranks: Floats, events: Ints, people: Floats) -> Floats:
    """Those of `_KNOTS` that leave enough people with each outcome on both sides."""

    def is_filled(piece: Bools) -> bool:
        return bool(np.bincount(events[piece], people[piece], 2).min() >= _FEWEST_PER_PIECE)

    knots = [-np.inf]
    for knot in _KNOTS:
        if is_filled((ranks > knots[-1]) & (ranks <= knot)) and is_filled(ranks > knot):
            knots.append(knot)
    return floats(knots[1:])
