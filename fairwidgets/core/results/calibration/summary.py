"""Is the probability right? Each group's score against its own outcomes."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import pooled_moments
from fairwidgets.core.counts.tally import Split
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.stats.effective_size import (
    effective_size_of_mean,
)
from fairwidgets.core.stats.intervals import Estimate, wilson
from fairwidgets.core.stats.log_odds import log_odds

SUMMARISED = ("outcome_rate", "observed_expected", "intercept", "slope", "brier")
_MOST_STEPS = 40
# The rarer outcome makes most of the Brier score, and with fewer its spread is unknown.
_FEWEST_FOR_BRIER = 10


class _Fit(NamedTuple):
    value: float = math.nan
    error: float = math.nan


def calibration_summary(comparison: Comparison) -> pd.DataFrame:
    """The intercept is fitted with the slope held at 1, so it says whether scores are too high."""
    comparison.need_known_groups("A summary of calibration")
    comparison.need_probability("A summary of calibration")
    splits, z = [split.known for split in comparison.splits], comparison.z
    rate, size = METRICS["prevalence"].proportion(comparison.counts)
    rates = Estimate(rate, *wilson(rate, size, z))
    means = floats([_mean_score(split) for split in splits])
    lines = [_intercept_and_slope(split) for split in splits]
    brier = _with_intervals([_brier(split) for split in splits], z)
    found = {
        "outcome_rate": rates,
        "observed_expected": Estimate(*(divide(part, means) for part in rates)),
        "intercept": _with_intervals([intercept for intercept, _ in lines], z),
        "slope": _with_intervals([slope for _, slope in lines], z),
        "brier": Estimate(*(np.clip(part, 0, 1) for part in brier)),
    }
    columns = {"mean_score": means}
    for name in SUMMARISED:
        value, low, high = found[name]
        columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
    notes = [_note(comparison, slope) for slope in columns["slope"]]
    return pd.DataFrame(columns, index=comparison.index()).assign(note=notes)


def _with_intervals(fits: list[_Fit], z: float) -> Estimate:
    values, errors = floats(fits).T
    return Estimate(values, low=values - z * errors, high=values + z * errors)


def _note(comparison: Comparison, slope: float) -> str:
    if math.isnan(slope):
        return "no slope: too few outcomes, or scores that separate them"
    if comparison.tally.edges is not None:
        return "approximate intercept and slope: scores on a grid"
    return ""


def _mean_score(split: Split) -> float:
    return pooled_moments(split.parts).mean if split.total.people else math.nan


def _as_rows(split: Split) -> tuple[Floats, Floats, Totals]:
    """A score, an outcome and the people who have both, for each entry."""
    parts = split.negatives, split.positives
    # A grid's stand-in can lie just outside the range of a probability.
    scores = np.clip(np.concatenate([part.scores for part in parts]), 0, 1)
    events = np.repeat([0.0, 1.0], [len(part.scores) for part in parts])
    return scores, events, Totals.concatenate([part.entries for part in parts])


def _brier(split: Split) -> _Fit:
    """The mean squared distance between score and outcome."""
    if not split.total.people:
        return _Fit()
    # From the moments, which are exact on a grid too.
    parts = split.negatives, split.positives
    by_outcome = [
        part.moments.variance + (part.moments.mean - outcome) ** 2
        for outcome, part in enumerate(parts)
    ]
    brier = float(np.average(by_outcome, weights=[part.total.weight for part in parts]))
    if min(float(part.total.people) for part in parts) < _FEWEST_FOR_BRIER:
        return _Fit(brier)
    scores, events, per_row = _as_rows(split)
    squares = (scores - events) ** 2
    variance = np.average((squares - brier) ** 2, weights=per_row.weight)
    freedom = np.maximum(effective_size_of_mean(squares, per_row) - 1, 0)
    return _Fit(brier, error=math.sqrt(divide(variance, freedom)))


def _intercept_and_slope(split: Split) -> tuple[_Fit, _Fit]:
    """Of the outcome's log-odds on the score's."""
    if not split.total.people:
        return _Fit(), _Fit()
    scores, events, per_row = _as_rows(split)
    stated, ones = log_odds(scores), np.ones(len(scores))
    return (
        _last_term(floats([ones]), offset=stated, events=events, per_row=per_row),
        _last_term(floats([ones, stated]), offset=0.0, events=events, per_row=per_row),
    )


def _last_term(terms: Floats, offset: Floats | float, events: Floats, per_row: Totals) -> _Fit:
    """The last coefficient of a logistic regression, by Newton's method.

    With two terms at most, that is many times quicker than a general fit.
    """
    from scipy.special import expit

    shares = per_row.weight / per_row.weight.sum()
    estimate = np.zeros(len(terms))
    for _ in range(_MOST_STEPS):
        chance = expit(offset + estimate @ terms)
        information = terms * (shares * chance * (1 - chance)) @ terms.T
        if not np.linalg.det(information) > 1e-20:  # The score separates the outcomes.
            break
        inverse = np.linalg.inv(information)
        step = inverse @ terms @ (shares * (events - chance))
        longest = np.abs(step).max()
        if longest < 1e-10:
            influence = inverse[-1] @ terms * (events - chance)
            size = effective_size_of_mean(influence, per_row)
            return _Fit(float(estimate[-1]), error=math.sqrt(inverse[-1, -1] / size))
        estimate += step / max(longest / 2, 1)  # A step of more than 2 could overshoot.
    return _Fit()
