"""Ways to sort values into slots inside an engine, using nothing but arithmetic and comparisons.

A slot is a single value, or a range of values, whose rows are added up together. None of the ways
is trusted, since engines round differently. Each slot comes back with its least and greatest value,
and `SlotTotals.exact_at` tells from those which cutoffs the slots really keep apart.
"""

from collections.abc import Callable
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.ingest.engines.expressions import how_many, piecewise
from fairwidgets.ingest.engines.query import Query

# A way to sort into slots. It takes a query that has a `value` column, and adds the columns that
# tell the slots apart. It returns that query, and the names of those columns.
Slots = Callable[[Query], tuple[Query, list[str]]]

# To plan a grid, the scores are cut at their quantiles into this many stretches.
_STRETCHES = 32
# A stretch's step is small enough to give it this many steps, and the whole range this many.
_STEPS_PER_STRETCH = 8
_STEPS_IN_ALL = 200
# With a finer step than this share of the values, neighbouring points would be the same float.
_FINEST_RELATIVE_STEP = 1e-14
_FINEST_STEP = 1e-290
# The grid goes on for this many times the range on each side, for scores that planning did not see.
_REACH = 20
# `subdivided` cuts each range into this many slots.
_SUBDIVISIONS = 1000


def by_value(query: Query) -> tuple[Query, list[str]]:
    """A slot for each distinct value."""
    return query.with_columns(slot=nw.col("value")), ["slot"]


@dataclass(frozen=True, eq=False)
class RoundSlots:
    """A grid of round numbers, closer together where scores are dense.

    There is a slot at each point of the grid, and one between each point and the next. So counts at
    a point are exact, whether or not a score that equals the cutoff is flagged.
    """

    # The step is 10 ** powers[i] from breaks[i - 1] to breaks[i].
    breaks: Floats
    powers: Floats
    # The ends of the grid. All the values beyond an end share a slot.
    reach: tuple[float, float]
    # Whether the scores are float32. The points are then rounded to that, to equal such scores.
    is_float32: bool

    def __call__(self, query: Query) -> tuple[Query, list[str]]:
        query = self._with_nearest_point(query)
        value, point = nw.col("value"), nw.col("point")
        # -1 below the nearest point, 0 at it, and 1 above it. Point k thus has the slot 2k, and the
        # values between points k and k + 1 get 2k + 1, whichever of the two is nearer.
        side = (value > point).cast(nw.Int8) - (value < point).cast(nw.Int8)
        query = query.with_columns(slot=nw.col("steps") * 2.0 + side)
        if len(self.breaks):  # Slots are numbered in steps, so the step is part of the key.
            return query, ["slot", "numerator", "denominator"]
        return query, ["slot"]

    def points_around(self, values: Floats) -> Floats:
        """The grid's points on either side of each value."""
        powers = self.powers[self.breaks.searchsorted(values, "right")]
        numerator, denominator = _as_fractions(powers)
        steps = np.floor(np.clip(values, *self.reach) * denominator / numerator)
        below = steps * numerator / denominator
        above = (steps + 1) * numerator / denominator
        return np.union1d(below, above) + 0.0  # Adding zero turns -0.0 into 0.0.

    def _with_nearest_point(self, query: Query) -> Query:
        """Add the grid's nearest `point` to each value, and its number of `steps` from zero."""
        numerators, denominators = _as_fractions(self.powers)
        query = query.with_columns(
            numerator=self._for_each_value(numerators),
            denominator=self._for_each_value(denominators),
        )
        # Usually every numerator is 1, and the engine can be spared two operations on each row.
        needs_numerator = bool((numerators > 1).any())

        in_steps = self._within_reach(nw.col("value")) * nw.col("denominator")
        if needs_numerator:
            in_steps = in_steps / nw.col("numerator")
        query = query.with_columns(steps=(in_steps + 0.5).floor().cast(nw.Float64))

        steps, denominator = nw.col("steps"), nw.col("denominator")
        if not query.engine.divides_exactly:
            # Such an engine multiplies by a constant's reciprocal. This hides that it is constant.
            denominator = steps * 0.0 + denominator
        multiple = steps * nw.col("numerator") if needs_numerator else steps
        point = multiple / denominator
        if self.is_float32:
            point = point.cast(nw.Float32).cast(nw.Float64)
        return query.with_columns(point=point)

    def _within_reach(self, value: nw.Expr) -> nw.Expr:
        """The same as `clip`, which costs DuckDB a sixth of the whole pass."""
        low, high = self.reach
        raised = nw.when(value < low).then(nw.lit(low)).otherwise(value)
        return nw.when(value > high).then(nw.lit(high)).otherwise(raised)

    def _for_each_value(self, numbers: Floats) -> nw.Expr:
        """Given a number for each range between `breaks`, the one for the range of each value."""
        if (numbers == numbers[0]).all():
            return nw.lit(float(numbers[0]))
        pieces = [nw.lit(number) for number in numbers.tolist()]
        return piecewise(nw.col("value"), self.breaks, pieces)


def _as_fractions(powers: Floats) -> tuple[Floats, Floats]:
    """Each step of 10 ** power as a whole numerator and denominator: 0.01 is 1 over 100.

    Dividing whole numbers gives the very floats that people type. Multiplying by 0.01 does not.
    """
    exponents = powers.astype(int).tolist()
    numerators = floats([10 ** max(exponent, 0) for exponent in exponents])
    denominators = floats([10 ** max(-exponent, 0) for exponent in exponents])
    return numerators, denominators


def plan_slots(seen: Distribution, is_float32: bool) -> RoundSlots:
    """A grid that suits the scores seen so far: each stretch gets a power of ten as its step."""
    if not len(seen.scores):
        seen = Distribution(floats([0, 1]))
    low, high = seen.scores[[0, -1]].tolist()
    if high > low:
        width = high - low
        quantiles = seen.quantiles(np.arange(1, _STRETCHES) / _STRETCHES)
        cuts = np.union1d([low, high], quantiles)
    else:  # One score tells nothing of the spread, so its own size stands in.
        width = max(abs(low), 1.0)
        cuts = floats([low, low + width])

    wanted_steps = np.minimum(np.diff(cuts) / _STEPS_PER_STRETCH, width / _STEPS_IN_ALL)
    largest_values = np.maximum(abs(cuts[:-1]), abs(cuts[1:]))
    finest_steps = np.maximum(largest_values * _FINEST_RELATIVE_STEP, _FINEST_STEP)
    inner_powers = np.floor(np.log10(np.maximum(wanted_steps, finest_steps)))
    # Beyond the scores seen, the coarsest step keeps the number of slots in bounds.
    outer_power = max(inner_powers.max(), np.floor(np.log10(width / _STEPS_IN_ALL)))
    powers = np.concatenate([[outer_power], inner_powers, [outer_power]])

    # Neighbouring stretches with the same step become one, which shortens the engine's expression.
    changes = np.flatnonzero(np.diff(powers))
    return RoundSlots(
        breaks=cuts[changes],
        powers=np.append(powers[changes], outer_power),
        reach=(low - _REACH * width, high + _REACH * width),
        is_float32=is_float32,
    )


def also_at(slots: Slots, cutoffs: Floats) -> Slots:
    """The same slots, divided again into the values below, at and above each of the cutoffs."""
    if not len(cutoffs):
        return slots

    def divided(query: Query) -> tuple[Query, list[str]]:
        query, keys = slots(query)
        value = nw.col("value")
        tests = []
        for cutoff in cutoffs.tolist():
            tests += [value > cutoff, value >= cutoff]
        return query.with_columns(tests_passed=how_many(tests)), [*keys, "tests_passed"]

    return divided


def subdivided(lows: Floats, highs: Floats) -> Slots:
    """Slots of equal width within each of some ascending ranges, which must hold every value."""
    value = nw.col("value")
    places = []
    for position, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        share_of_range = ((value - low) / (high - low)).clip(0.0, 1.0)
        # Ranges are numbered two apart, so that the top of one is not the bottom of the next.
        places.append((share_of_range + 2.0 * position) * _SUBDIVISIONS)
    slot = piecewise(value, lows[1:], places).floor()
    return lambda query: (query.with_columns(slot=slot), ["slot"])
