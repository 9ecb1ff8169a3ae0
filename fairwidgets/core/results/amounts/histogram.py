"""How an amount is spread in each group, in bars that tell of no one person.

The axis stops short of the extremes, and every bar holds several people. So neither a minimum, a
maximum nor an outlier can be read.
"""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import AmountRows, Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.results.amounts.people import people_with
from fairwidgets.core.results.amounts.same_score import FEWEST_IN_BAND

# The share of people at each end that the axis does not try to reach.
_SHARE_BEYOND = 0.005
_FEWEST_BINS, _MOST_BINS = 10, 50


class Bar(NamedTuple):
    low: float
    high: float
    people: float
    # Of the group's weight.
    share: float


class Histograms(NamedTuple):
    # The ends of the axis.
    low: float
    high: float
    # Whether the amounts are whole numbers. A bar's ends then lie halfway between two.
    is_whole: bool
    # For each compared group. A group of very few has none.
    bars: list[list[Bar]]


def histograms(comparison: Comparison, rows: AmountRows, name: str) -> Histograms | None:
    """None if too few people have the amount. No filter and no choice of groups moves the bins."""
    least = max(FEWEST_SHOWN, minimum_of(comparison.study))
    everyone = people_with(comparison.at(where=(), groups=None).once_each, rows, name, least)
    if everyone.who.people.sum() < max(FEWEST_IN_BAND, 2 * least):
        return None
    is_whole = not (everyone.amount % 1).any()
    edges = _edges(everyone.amount, everyone.who.people, least, is_whole)

    people = people_with(comparison, rows, name, least)
    # The first place is for those below the axis, and the last for those above it.
    places = len(edges) + 1
    cell = people.group * places + np.searchsorted(edges, people.amount, side="right")
    counts, weights = (
        floats(np.bincount(cell, each, len(comparison.groups) * places)).reshape(-1, places)
        for each in (people.who.people, people.who.weight)
    )
    bars = [
        _bars(edges, count[1:-1], weight[1:-1] / weight.sum(), least)
        if count.sum() >= FEWEST_IN_BAND
        else []
        for count, weight in zip(counts, weights, strict=True)
    ]
    return Histograms(low=float(edges[0]), high=float(edges[-1]), is_whole=is_whole, bars=bars)


def _edges(amounts: Floats, people: Floats, least: int, is_whole: bool) -> Floats:
    """Round numbers, evenly spaced, that cover all but the extremes."""
    order = np.argsort(amounts)
    so_far = people[order].cumsum()
    everyone = float(so_far[-1])
    beyond = max(least, _SHARE_BEYOND * everyone)
    low, high = amounts[order[so_far.searchsorted([beyond, everyone - beyond + 1])]].tolist()
    bins = min(max(math.sqrt(everyone), _FEWEST_BINS), _MOST_BINS)
    # A round step may be under half of what is asked for, so twice the width is asked for.
    step = round_step(2 * (high - low or abs(high) or 1) / bins)
    if is_whole:
        step = max(step, 1)
    multiples = np.arange(math.floor(low / step), math.floor(high / step + 1e-9) + 2)
    # As a person would type them: 3 * 0.1 is above 0.3, which would fall into the bin before.
    edges = floats([float(f"{edge:.12g}") for edge in multiples * step])
    return edges - 0.5 if is_whole else edges


def _bars(edges: Floats, people: Floats, shares: Floats, least: int) -> list[Bar]:
    """Neighbouring thin bins make one wider bar. Where even that is too thin, there is no bar."""
    # A small group gets wider bars, or its outline would be mostly chance.
    together = max(round(len(people) / math.sqrt(max(people.sum(), _FEWEST_BINS**2))), 1)
    starts = np.arange(0, len(people), together)
    edges = np.append(edges[starts], edges[-1])
    people, shares = np.add.reduceat(people, starts), np.add.reduceat(shares, starts)

    spans: list[slice] = []
    for is_thin, neighbours in groupby(range(len(people)), key=lambda at: people[at] < least):
        bins = list(neighbours)
        if is_thin:
            spans += runs_of_at_least(people, least, start=bins[0], stop=bins[-1] + 1)
        else:
            spans += [slice(at, at + 1) for at in bins]
    return [
        Bar(
            low=float(edges[span.start]),
            high=float(edges[span.stop]),
            people=float(people[span].sum()),
            share=float(shares[span].sum()),
        )
        for span in spans
    ]


def runs_of_at_least(people: Floats, least: int, start: int, stop: int) -> list[slice]:
    """The bins from `start` to `stop`, cut into runs that each hold `least` people or more."""
    cuts = [start]
    for end in range(start + 1, stop + 1):
        if people[cuts[-1] : end].sum() >= least:
            cuts.append(end)
    cuts[-1] = stop  # The last run takes those who are left over.
    return [slice(first, end) for first, end in pairwise(cuts)]


def round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at most `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return next((step * power for step in (5, 2) if step * power <= most), power)
