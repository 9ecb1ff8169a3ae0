"""A claim, with all the figures that it rests on, and how one is made from two rates.

Whatever shows a claim takes its figures from here, and works out none of its own.
"""

import math
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.metrics import METRICS, Metric
from fairwidgets.core.results.findings.conditions import Conditions
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.correlation import correlation_of
from fairwidgets.core.stats.intervals import Estimate

# Verdicts, from the best to the worst.
SEVERITY = {"within": 0, "inconclusive": 1, "outside": 2}


class Quantity(NamedTuple):
    """One number and its interval."""

    value: float
    low: float
    high: float


class Side(NamedTuple):
    """The measure for one side of a claim, and its interval."""

    value: float
    low: float
    high: float
    # For a rate, the people whom it counts, and otherwise NaN. Like the next two it ignores
    # weights, so with weights `value` is not `count / out_of`.
    count: float  # type: ignore[assignment]
    # The people whom the measure is taken among, such as those without the outcome.
    out_of: float
    # Everyone on this side.
    people: float
    # The share of them who have the outcome. It means nothing in an audit that has none.
    outcome_rate: float

    def opposite(self) -> "Side":
        """The share whom this rate does not count."""
        return self._replace(
            value=1 - self.value,
            low=1 - self.high,
            high=1 - self.low,
            count=self.out_of - self.count,
        )


class Claim(NamedTuple):
    """That some people are worse off than some others, on one measure.

    Its intervals and its `verdict` are at the level that allows for the whole search.
    """

    # "gap" for the error that hurts the person, and "adverse_impact" for the share selected.
    # "criterion" for the paper's other measures, and "impact" for the penalty that people get.
    # "subgroup" for people in several levels at once. "amount" for a mean amount, and
    # "same_score" for an amount among people who have the same score.
    kind: str
    # A rate, or "calibration" or "delta". With a `basis` it only tells one measure from another.
    metric: str
    # True if a claim on selection is about the share who are not flagged, since that ratio decided
    # its verdict. All its figures are then of that share.
    is_spared: bool
    # The side that is worse off in the sample, such as (race is Black, sex is female).
    who: Conditions
    # The other side. For a subgroup it is None, which means everyone else.
    against: Conditions | None
    # The figures of `who`, and of `against`. For calibration they are the outcome rate of `who`,
    # and what it would be if at each score they had the outcome as often as `against`.
    own: Side
    other: Side
    # `own` less `other`.
    gap: Quantity
    # `own` over `other`. For calibration it is the ratio at equal scores, and for Δ the ratio of
    # the amounts above the least that anyone gets.
    ratio: Quantity
    # "within", "outside" or "inconclusive": where the ratio's interval lies against the tolerated
    # range, by default 0.8 to 1.25. It is either `verdict_alone` or "inconclusive".
    verdict: str
    # With no allowance for the search, as `disparities()` or `criteria()` would give it.
    verdict_alone: str
    # How far the gap's interval stays from zero, where 0.1 is ten points. Claims rank by it.
    sure_gap: float
    # How two rates move together, which they do only where the sides share clusters.
    correlation: float = 0.0
    # False where it is not known whether more is good. `who` then only differs from `against`.
    has_direction: bool = True
    # For a claim that only Python has: what its words are written from. See `python_claims.py`.
    basis: object = None

    @property
    def is_real(self) -> bool:
        """Whether the two sides differ by more than chance explains."""
        if self.metric == "calibration":  # Its ratio is a sharper test than its gap.
            return self.ratio.low > 1 or self.ratio.high < 1
        return self.sure_gap > 0

    @property
    def excess(self) -> float:
        """For a share: how many of `who` would fare differently at the other side's."""
        return abs(self.gap.value) * self.own.out_of

    def opposes(self, other: "Claim") -> bool:
        """Whether each finds the other's better side worse off."""
        are_reversed = (self.who, self.against) == (other.against, other.who)
        return are_reversed and self.has_direction and other.has_direction


class Rates(NamedTuple):
    """One rate for several sets of people: the fields of `Side`, and the effective sizes."""

    value: Floats
    low: Floats
    high: Floats
    count: Floats  # type: ignore[assignment]
    out_of: Floats
    people: Floats
    outcome_rate: Floats
    size: Floats
    # The rate's `batch_pulls`, which show how it moves with another.
    pulls: Floats

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)

    def take(self, positions: Ints) -> "Rates":
        return Rates(*(field[positions] for field in self))

    def opposite(self) -> "Rates":
        """The share whom this rate does not count."""
        return self._replace(
            value=1 - self.value,
            low=1 - self.high,
            high=1 - self.low,
            count=self.out_of - self.count,
            pulls=-self.pulls,
        )

    def sides(self) -> list[Side]:
        fields = [getattr(self, name) for name in Side._fields]
        return [Side(*row) for row in np.column_stack(fields).tolist()]


class Pairs(NamedTuple):
    """Some comparisons of two rates. Each field has an entry for each."""

    who: list[Conditions]
    against: list[Conditions] | list[None]
    own: Rates
    other: Rates


def rates_of(metric: Metric, counts: Counts, z: float) -> Rates:
    """With Clopper and Pearson's exact limits, which hold at a very high confidence."""
    rate, size = metric.proportion(counts)
    limits = intervals.clopper_pearson(rate, size, z)
    return Rates(
        value=rate,
        low=limits.low,
        high=limits.high,
        count=counts.people.total(metric.numerator),
        out_of=counts.people.total(metric.denominator),
        people=counts.people.total(),
        outcome_rate=METRICS["prevalence"].value(counts.weight),
        size=size,
        pulls=metric.pulls(counts),
    )


def rate_claims(comparison: Comparison, kind: str, metric: str, pairs: Pairs) -> list[Claim]:
    """A claim for each pair."""
    claims = _as_given(comparison, kind, metric, pairs)
    if metric != "selection_rate" or comparison.state.favorable:
        return claims
    # Statistical parity judges the share flagged, and adverse impact the share spared. Either
    # ratio can fail where the other passes, so the claim is about the one with the worse verdict.
    opposites = pairs._replace(own=pairs.own.opposite(), other=pairs.other.opposite())
    stated = []
    for flagged, spared in zip(claims, _as_given(comparison, kind, metric, opposites), strict=True):
        is_spared = SEVERITY[spared.verdict] > SEVERITY[flagged.verdict]
        stated.append(spared._replace(is_spared=True) if is_spared else flagged)
    return stated


def _as_given(comparison: Comparison, kind: str, metric: str, pairs: Pairs) -> list[Claim]:
    own, other, tolerance = pairs.own, pairs.other, comparison.state.tolerance
    correlation = correlation_of(own.pulls, other.pulls)
    gap = intervals.difference_of(own.estimate, other.estimate, correlation)
    ratio = intervals.ratio_of(own.estimate, other.estimate, correlation)
    ratio_alone = intervals.katz(
        own.value, own.size, other.value, other.size, comparison.z, correlation
    )

    own_sides, other_sides = own.sides(), other.sides()
    gaps = _quantities(own.value - other.value, gap)
    ratios = _quantities(divide(own.value, other.value), ratio)
    searched = intervals.verdict(ratio.low, ratio.high, tolerance).tolist()
    alone = intervals.verdict(ratio_alone.low, ratio_alone.high, tolerance).tolist()
    return [
        Claim(
            kind=kind,
            metric=metric,
            is_spared=False,
            who=pairs.who[at],
            against=pairs.against[at],
            own=own_sides[at],
            other=other_sides[at],
            gap=gaps[at],
            ratio=ratios[at],
            verdict=no_surer(searched[at], alone[at]),
            verdict_alone=alone[at],
            sure_gap=distance_from_zero(gaps[at]),
            correlation=float(correlation[at]),
        )
        for at in range(len(pairs.who))
    ]


def _quantities(values: Floats, limits: intervals.Interval) -> list[Quantity]:
    return [Quantity(*row) for row in np.column_stack([values, limits.low, limits.high]).tolist()]


def no_surer(searched: str, alone: str) -> str:
    """Allowing for a search can make a verdict less sure, and never more.

    A wider interval is not enough to ensure it. The two use different methods for a rate, and at
    a stricter level calibration's test for a ratio that changes along the score sees less.
    """
    return searched if searched == alone else "inconclusive"


def distance_from_zero(gap: Quantity) -> float:
    """How far an interval stays from zero. It is negative if the interval holds zero."""
    return max(gap.low, -gap.high)


def quantity_of(estimate: Estimate, group: int) -> Quantity:
    return Quantity(*(float(part[group]) for part in estimate))


def negated(gap: Quantity) -> Quantity:
    """The same difference, taken the other way round."""
    return Quantity(-gap.value, low=-gap.high, high=-gap.low)


def reciprocal(ratio: Quantity) -> Quantity:
    """The same ratio with the other side on top. An end that reaches zero becomes infinite."""

    def flipped(end: float) -> float:
        return math.inf if end <= 0 else 1 / end

    return Quantity(flipped(ratio.value), low=flipped(ratio.high), high=flipped(ratio.low))
