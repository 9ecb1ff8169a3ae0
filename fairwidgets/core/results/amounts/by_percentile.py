"""Each group's mean amount in bands of the score's percentile, as in Obermeyer and others (2019).

Under two filters a band can differ by one person, whose amount two exact means would give away. So
a band's figures are rounded to a step near their standard error. That moves a mean by at most half
of that error, and blurs such a subtraction by more than the amounts themselves vary.
"""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import AmountRows, Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN, Amount
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.amounts.histogram import round_step, runs_of_at_least
from fairwidgets.core.results.amounts.people import People, people_with
from fairwidgets.core.results.amounts.same_score import FEWEST_IN_BAND
from fairwidgets.core.stats import means

# From so many people in the smaller of the pair, the percentiles are cut into so many slices.
_SLICES_FROM = {0: 10, 1000: 20, 10_000: 50}


class Band(NamedTuple):
    # Where it starts and ends among everyone's scores, and where its people's mean score lies.
    start: float
    end: float
    percentile: float
    people: float
    mean: float
    low: float
    high: float
    # What the three figures above are rounded to. Zero if everyone in the band has the same amount.
    step: float


def fewest_in_band(comparison: Comparison) -> int:
    return max(FEWEST_IN_BAND, minimum_of(comparison.study))


def by_percentile(comparison: Comparison, rows: AmountRows, name: str) -> list[list[Band]]:
    """For each compared group. Percentiles are among everyone in the audit, whatever the filter."""
    people = people_with(comparison, rows, name, FEWEST_SHOWN)
    ranks = _Ranks.among(comparison, rows)
    sizes = np.bincount(people.group, people.who.people, len(comparison.groups))
    smaller = sizes[comparison.pair].min()
    slices = max(slices for size, slices in _SLICES_FROM.items() if smaller >= size)
    return [
        _bands(comparison, people.take(people.group == group), ranks, slices)
        for group in range(len(comparison.groups))
    ]


def percentiles_of_cutoffs(comparison: Comparison, groups: list[int]) -> list[float]:
    """The share of everyone, from 0 to 100, whom each of these groups' cutoffs would not flag."""
    everyone = comparison.tally.pooled(tuple(range(len(comparison.study.buckets))))
    cutoffs = floats(list(dict.fromkeys(comparison.cutoffs[groups].tolist())))
    flagged = METRICS["selection_rate"].value(comparison.count(everyone, cutoffs).weight)
    return [100 * (1 - share) for share in flagged.tolist()]


class _Ranks(NamedTuple):
    """Everyone's distinct scores, and the middle of the percentiles that each one's people take."""

    scores: Floats
    percentiles: Floats

    @classmethod
    def among(cls, comparison: Comparison, rows: AmountRows) -> "_Ranks":
        is_counted = rows.bucket >= 0
        everyone = floats(rows.scores[comparison.state.model][is_counted])
        scores, level = np.unique(everyone, return_inverse=True)
        weights = np.bincount(level, rows.totals(is_counted).weight)
        return cls(scores, floats(100 * (weights.cumsum() - weights / 2) / weights.sum()))

    def percentile_of(self, scores: Floats) -> Floats:
        return floats(np.interp(scores, self.scores, self.percentiles))


def _bands(comparison: Comparison, own: People, ranks: _Ranks, slices: int) -> list[Band]:
    """One group's. Where a slice has too few of its people, the next slices join it."""
    width = 100 / slices
    slice_of = np.minimum(ranks.percentile_of(own.score) // width, slices - 1).astype(np.intp)
    in_slices = floats(np.bincount(slice_of, own.who.people, slices))
    runs = runs_of_at_least(in_slices, fewest_in_band(comparison), start=0, stop=slices)
    if not runs:
        return []
    band = np.searchsorted([run.stop for run in runs], slice_of, side="right")
    amount = Amount.of_rows(own.amount, band, len(runs), own.who)
    figures = means.mean_of(amount.sums, amount.centre)
    estimate = means.estimate_of(figures, comparison.state.confidence)
    # Not the mean percentile: in a long tail, two groups can share that and differ much in score.
    weight = own.who.weight
    places = ranks.percentile_of(
        divide(np.bincount(band, weight * own.score), np.bincount(band, weight))
    )
    # Within one cluster a mean has no error, and it must be rounded all the same.
    spread = means.spread_of(amount.sums)
    errors = np.sqrt(spread.variance / spread.size)

    bands = []
    for at, run in enumerate(runs):
        step = round_step(errors[at]) if errors[at] > 0 else 0.0
        mean, low, high = (_rounded(part[at], step) for part in estimate)
        bands.append(
            Band(
                start=run.start * width,
                end=run.stop * width,
                percentile=round(float(places[at]), 1),
                people=float(amount.people[at]),
                mean=mean,
                low=low,
                high=high,
                step=step,
            )
        )
    return bands


def _rounded(value: float, step: float) -> float:
    return float(f"{np.round(value / step) * step if step else value:.12g}")
