"""Is the probability right? Each group's score against its own outcomes."""

import math

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT, pool_moments, size_behind
from fairwidgets.core.counts.tally import Split
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.stats.intervals import wilson

SUMMARISED = ("outcome_rate", "observed_expected", "intercept", "slope", "brier")
_NO_ESTIMATE = (math.nan, math.nan)
_MOST_STEPS = 40
# The rarer outcome makes most of the Brier score, and with fewer its spread is unknown.
_FEWEST_FOR_BRIER = 10


def calibration_summary(comparison: Comparison) -> pd.DataFrame:
    """The intercept is fitted with the slope held at 1, so it says whether scores are too high."""
    comparison.need_probability("A summary of calibration")
    rate, size = METRICS["prevalence"].proportion(comparison.counts)
    rates = floats([rate, *wilson(rate, size, comparison.z)])
    means = floats([_mean_score(split) for split in comparison.splits])
    found = {"outcome_rate": rates, "observed_expected": divide(rates, means)}
    fits = floats([_fits(split) for split in comparison.splits])
    for name, (value, error) in zip(SUMMARISED[2:], fits.transpose(1, 2, 0), strict=True):
        found[name] = value + comparison.z * np.outer([0, -1, 1], error)
        found[name][0] = value
    found["brier"] = np.clip(found["brier"], 0, 1)
    columns = {
        name + end: row
        for name in SUMMARISED
        for end, row in zip(("", "_low", "_high"), found[name], strict=True)
    }
    is_rough = comparison.tally.edges is not None
    notes = [
        "no slope: too few outcomes, or scores that separate them"
        if math.isnan(slope)
        else "approximate intercept and slope: scores on a grid" * is_rough
        for slope in columns["slope"]
    ]
    return pd.DataFrame({"mean_score": means, **columns, "note": notes}, index=comparison.index())


def _mean_score(split: Split) -> float:
    weights = floats([split[y].total[WEIGHT] for y in (0, 1)])
    moments = floats([split[y].moments for y in (0, 1)]).T
    return pool_moments(weights, *moments)[0] if weights.any() else math.nan


def _fits(split: Split) -> list[tuple[float, float]]:
    """The intercept, the slope and the Brier score, each with its standard error."""
    if not split.total[PEOPLE]:
        return [_NO_ESTIMATE] * 3
    parts = split.negatives, split.positives
    scores = np.clip(np.concatenate([part.scores for part in parts]), 0, 1)
    events = np.repeat([0.0, 1.0], [len(part.scores) for part in parts])
    amounts = np.concatenate(
        [np.diff(part.before(np.arange(len(part.scores) + 1))) for part in parts], axis=1
    )
    # From the moments, which are exact on a grid too.
    errors = [part.moments[1] + (part.moments[0] - y) ** 2 for y, part in enumerate(parts)]
    brier = float(np.average(errors, weights=[part.total[WEIGHT] for part in parts]))
    squares = (scores - events) ** 2
    spread = np.average((squares - brier) ** 2, weights=amounts[WEIGHT])
    brier_error = math.sqrt(divide(spread, np.maximum(size_behind(squares, amounts) - 1, 0)))
    if min(part.total[PEOPLE] for part in parts) < _FEWEST_FOR_BRIER:
        brier_error = math.nan

    # Exactly 0 or 1 has no log-odds, and is put just beyond the most extreme other score.
    room = np.minimum(scores, 1 - scores)
    margin = max(room[room > 1e-300].min(initial=0.5) / 2, 1e-12)
    scores = np.clip(scores, margin, 1 - margin)
    odds, ones = np.log(scores / (1 - scores)), np.ones(len(scores))
    fits = (
        _last_term(floats([ones]), odds, events, amounts),
        _last_term(floats([ones, odds]), 0 * ones, events, amounts),
    )
    return [*fits, (brier, brier_error)]


def _last_term(
    design: Floats, offset: Floats, events: Floats, amounts: Floats
) -> tuple[float, float]:
    """Newton's method. With two terms at most, it is many times quicker than a general fit."""
    from scipy.special import expit

    shares, estimate = amounts[WEIGHT] / amounts[WEIGHT].sum(), np.zeros(len(design))
    for _ in range(_MOST_STEPS):
        chance = expit(offset + estimate @ design)
        information = design * (shares * chance * (1 - chance)) @ design.T
        if not np.linalg.det(information) > 1e-20:
            break
        inverse = np.linalg.inv(information)
        step = inverse @ design @ (shares * (events - chance))
        if np.abs(step).max() < 1e-10:
            size = size_behind(inverse[-1] @ design * (events - chance), amounts)
            return float(estimate[-1]), math.sqrt(inverse[-1, -1] / size)
        estimate += step / max(np.abs(step).max() / 2, 1)
    return _NO_ESTIMATE
