"""Ways to sort scores into slots inside an engine, using nothing but arithmetic and comparisons.

Each way adds key columns to a frame that has a `value` column. None is trusted: `Lines` checks,
from the least and greatest value in each slot, which cutoffs the slots really keep apart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.ingest.engines.query import Query

Slots = Callable[[Query], tuple[Query, list[str]]]

_STRETCHES = 32  # The scores are cut into this many equal parts,
_STEPS_PER_STRETCH = 8  # each of which gets at least this many steps,
_STEPS_IN_ALL = 200  # as does the whole range.
_REACH = 20  # The slots go on for this many ranges, for scores that planning did not see.
_SUBDIVISIONS = 1000


def by_value(frame: Query) -> tuple[Query, list[str]]:
    return frame.with_columns(slot=nw.col("value")), ["slot"]


@dataclass(frozen=True, eq=False)
class RoundSlots:
    """Round numbers, closer together where scores are dense. Slots lie at and between them."""

    # The step is 10 ** powers[i] from breaks[i - 1] to breaks[i].
    breaks: Floats
    powers: Floats
    reach: tuple[float, float]
    single: bool

    def __call__(self, frame: Query) -> tuple[Query, list[str]]:
        value = nw.col("value")
        up, down = _factors(self.powers)
        # Whole numbers divided by a power of ten are the very floats that people type.
        frame = frame.with_columns(up=self._stepwise(up), down=self._stepwise(down))
        low, high = self.reach
        # `clip` means the same, and costs DuckDB a sixth of the whole pass.
        raised = nw.when(value < low).then(nw.lit(low)).otherwise(value)
        scaled = nw.when(value > high).then(nw.lit(high)).otherwise(raised) * nw.col("down")
        if (up > 1).any():
            scaled = scaled / nw.col("up")
        frame = frame.with_columns(nearest=(scaled + 0.5).floor().cast(nw.Float64))
        nearest, divisor = nw.col("nearest"), nw.col("down")
        if not frame.engine.divides_exactly:  # So the divisor must not look like a constant.
            divisor = nearest * 0.0 + divisor
        point = (nearest * nw.col("up") if (up > 1).any() else nearest) / divisor
        frame = frame.with_columns(
            point=point.cast(nw.Float32).cast(nw.Float64) if self.single else point
        )
        side = (value > nw.col("point")).cast(nw.Int8) - (value < nw.col("point")).cast(nw.Int8)
        frame = frame.with_columns(slot=nearest * 2.0 + side)
        return frame, ["slot", "up", "down"] if len(self.breaks) else ["slot"]

    def around(self, values: Floats) -> Floats:
        """The slots' points on either side of each value."""
        up, down = _factors(self.powers[self.breaks.searchsorted(values, "right")])
        below = np.floor(np.clip(values, *self.reach) * down / up)
        return np.union1d(below * up / down, (below + 1) * up / down) + 0.0

    def _stepwise(self, factors: Floats) -> nw.Expr:
        if (factors == factors[0]).all():
            return nw.lit(float(factors[0]))
        return _piecewise(self.breaks, [nw.lit(factor) for factor in factors.tolist()])


def plan_slots(seen: Distribution, single: bool) -> RoundSlots:
    """Slots that suit the scores seen so far."""
    low, high = seen.scores[[0, -1]].tolist() if len(seen.scores) else (0.0, 1.0)
    width = high - low or max(abs(low), 1.0)
    cuts = floats([low, low + width])
    if high > low:
        cuts = np.union1d([low, high], seen.quantiles(np.arange(1, _STRETCHES) / _STRETCHES))
    steps = np.minimum(np.diff(cuts) / _STEPS_PER_STRETCH, width / _STEPS_IN_ALL)
    # Finer than this, neighbouring points would be the same float.
    finest = np.maximum(np.maximum(abs(cuts[:-1]), abs(cuts[1:])) * 1e-14, 1e-290)
    powers = np.floor(np.log10(np.maximum(steps, finest)))
    # Beyond the scores seen, the coarsest step keeps the number of slots in bounds.
    outer = max(powers.max(), np.floor(np.log10(width / _STEPS_IN_ALL)))
    powers = np.concatenate([[outer], powers, [outer]])
    changes = np.flatnonzero(np.diff(powers))
    reach = low - _REACH * width, high + _REACH * width
    return RoundSlots(cuts[changes], powers[np.append(changes, -1)], reach, single)


def also_at(slots: Slots, cutoffs: Floats) -> Slots:
    """The same slots, each divided again at any of the cutoffs."""

    def divided(frame: Query) -> tuple[Query, list[str]]:
        frame, keys = slots(frame)
        value = nw.col("value")
        tests = [test for cutoff in cutoffs.tolist() for test in (value > cutoff, value >= cutoff)]
        return frame.with_columns(passed=how_many(tests)), [*keys, "passed"]

    return divided if len(cutoffs) else slots


def subdivided(lows: Floats, highs: Floats) -> Slots:
    """Equal slots within each of some ascending ranges, which hold all the frame's values."""
    places = [
        (((nw.col("value") - low) / (high - low)).clip(0.0, 1.0) + 2.0 * at) * _SUBDIVISIONS
        for at, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True))
    ]
    return lambda frame: (frame.with_columns(slot=_piecewise(lows[1:], places).floor()), ["slot"])


def how_many(tests: Sequence[nw.Expr]) -> nw.Expr:
    return paired([test.cast(nw.Int32) for test in tests], lambda left, right: left + right)


def paired(terms: Sequence[nw.Expr], join: Callable[[nw.Expr, nw.Expr], nw.Expr]) -> nw.Expr:
    """Join terms as a balanced tree: engines limit the depth of an expression."""
    if len(terms) == 1:
        return terms[0]
    middle = len(terms) // 2
    return join(paired(terms[:middle], join), paired(terms[middle:], join))


def _piecewise(breaks: Floats, pieces: Sequence[nw.Expr]) -> nw.Expr:
    """The piece that each value falls in, found by bisection."""
    if len(pieces) == 1:
        return pieces[0]
    middle = len(pieces) // 2
    return (
        nw.when(nw.col("value") < float(breaks[middle - 1]))
        .then(_piecewise(breaks[: middle - 1], pieces[:middle]))
        .otherwise(_piecewise(breaks[middle:], pieces[middle:]))
    )


def _factors(powers: Floats) -> tuple[Floats, Floats]:
    """Each step as a fraction of two whole numbers."""
    up, down = (np.maximum(sign * powers, 0).astype(int).tolist() for sign in (1, -1))
    return floats([10**power for power in up]), floats([10**power for power in down])
