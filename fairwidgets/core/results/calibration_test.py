"""A regression that asks whether the group matters, once the score is known."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.results.group_terms import check_groups_vary, group_terms
from fairwidgets.core.stats.regression import Terms, check_size, logistic


def calibration_test(comparison: Comparison) -> pd.DataFrame:
    """Outcome on score, group and their interaction, with the score centred at its median."""
    comparison.study.need_outcome("The calibration test")
    comparison.study.need_score("The calibration test")
    parts = [
        (group, outcome, *_distinct(split[outcome]))
        for group, split in enumerate(comparison.splits)
        for outcome in (0, 1)
    ]
    lengths = [len(scores) for _, _, scores, _ in parts]
    check_size(sum(lengths), 2 * len(comparison.groups))
    score = np.concatenate([part[2] for part in parts]) - comparison.scale.median
    group_of_row = np.repeat([part[0] for part in parts], lengths)
    groups = group_terms(comparison, group_of_row)
    slopes: Terms = [(f"{_text(name)} × score", column * score) for name, column in groups]
    events = floats(np.repeat([part[1] for part in parts], lengths))
    amounts = np.concatenate([part[3] for part in parts], axis=1)
    check_groups_vary(comparison, group_of_row, events)
    table = logistic([("score", score), *groups, *slopes], events, amounts, comparison.z)
    return (
        table
        if comparison.tally.edges is None
        else table.assign(note="approximate: scores on a grid")
    )


def _distinct(part: Distribution) -> tuple[Floats, Floats]:
    scores, starts = np.unique(part.scores, return_index=True)
    return scores, np.diff(part.before(np.append(starts, len(part.scores))), axis=1)


def _text(key: Hashable) -> str:
    return " · ".join(map(str, key)) if isinstance(key, tuple) else str(key)
