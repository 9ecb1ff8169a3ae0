"""A score's range, and the cutoffs worth stopping at along it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import Distribution, merge

MOST_LEVELS = 128  # Up to this many short decimals, every distinct score is a stop.
MOST_BANDS = 20  # Up to this many distinct scores, each is its own bar and calibration band.
# For continuous scores: about how many stops are round numbers, and how many quantiles.
_ROUND_STOPS = 500
_QUANTILE_STOPS = 450
_BARS = 50
_BANDS = 10
_SAMPLE_PER_PART = 2000


@dataclass(frozen=True, eq=False)
class Scale:
    low: float
    high: float
    median: float
    # The NumPy type of the scores. A cutoff is rounded to it, so 0.3 equals a float32 0.3.
    precision: str
    # The distinct scores, where they are few.
    levels: Floats | None
    # Ascending cutoffs, from one that flags everybody to one that flags nobody.
    stops: Floats
    # Stops that bound the histogram's bars, and the bands that calibration compares within.
    bars: Floats
    bands: Floats

    @property
    def is_probability(self) -> bool:
        return self.low >= 0 and self.high <= 1

    @property
    def span(self) -> tuple[float, float]:
        """The range of the instrument, which an interpolating policy stretches over."""
        return (0.0, 1.0) if self.is_probability else (self.low, self.high)

    @property
    def default_cutoff(self) -> float:
        return 0.5 if self.is_probability else self.median

    @property
    def band_levels(self) -> Floats | None:
        """The one score in each band, where each has only one."""
        return self.levels if self.levels is not None and len(self.levels) <= MOST_BANDS else None

    def exact(self, cutoffs: ArrayLike) -> Floats:
        """Cutoffs as they must be compared with these scores: at the scores' precision."""
        return _rounded(cutoffs, self.precision)

    def as_typed(self, score: float) -> float:
        """A score as someone would type it: 0.3, and not a float32's 0.30000001."""
        return float(_as_typed([score], self.precision)[0])


def scale_of(everyone: Distribution, precision: str, inclusive: bool) -> Scale:
    """Choose stops, bars and bands from all of a model's scores."""
    distinct = everyone.distinct(MOST_LEVELS)
    levels = None if distinct is None else _as_typed(distinct, precision)
    if levels is None or (len(levels) > MOST_BANDS and not _are_short(levels)):
        return continuous_scale(everyone, precision, inclusive)
    bars = bands = stops = _with_outer_stop(levels, precision, inclusive)
    if len(levels) > MOST_BANDS:
        levels_per_bar = math.ceil(len(levels) / _BARS)
        bars = np.union1d(stops[::levels_per_bar], stops[-1])
        deciles = everyone.quantiles(np.arange(1, _BANDS) / _BANDS)
        bands = _between(stops, _as_typed(deciles, precision))
    low, high, median = _low_high_and_median(everyone, precision)
    return Scale(low, high, median, precision, levels=levels, stops=stops, bars=bars, bands=bands)


def scale_of_parts(parts: Sequence[Distribution], precision: str, inclusive: bool) -> Scale:
    """As `scale_of`, without sorting everyone a second time where an even sample will do."""
    runs = [part.scores for part in parts if len(part.scores)]
    step = sum(map(len, runs)) // (_SAMPLE_PER_PART * len(runs))
    is_worth_sampling = step >= 4 and all(part.per_score is None for part in parts)
    if is_worth_sampling:
        extremes = [min(run[0] for run in runs), max(run[-1] for run in runs)]
        sample = Distribution(np.sort(np.concatenate([extremes, *(run[::step] for run in runs)])))
        # A sample could miss a rare level, so it serves only for continuous scores.
        if sample.distinct(MOST_LEVELS) is None:
            [median] = _as_typed([_exact_median(runs, sample)], precision).tolist()
            return replace(continuous_scale(sample, precision, inclusive), median=median)
    # Clusters have no bearing on a scale, and bare scores take far less memory to merge.
    bare = [Distribution(part.scores) if part.weights is None else part for part in parts]
    return scale_of(merge(bare), precision, inclusive)


def _exact_median(runs: Sequence[Floats], sample: Distribution) -> float:
    """The median of some sorted runs, by sorting only the scores near the sample's median."""
    # Sampling misplaces a rank by less than one step in each run. Four times that is safe.
    margin = 4 / _SAMPLE_PER_PART
    low, high = sample.quantiles(floats([0.5 - margin, 0.5 + margin]))
    people_below, near = 0, []
    for run in runs:
        start, end = run.searchsorted(low, "left"), run.searchsorted(high, "right")
        people_below += int(start)
        near.append(run[start:end])
    people = sum(map(len, runs))
    middle_ranks = np.array([(people - 1) // 2, people // 2])
    return float(np.sort(np.concatenate(near))[middle_ranks - people_below].mean())


def continuous_scale(everyone: Distribution, precision: str, inclusive: bool) -> Scale:
    """Stops at round numbers and at quantiles, for scores that are not all equal."""
    low, high, median = _low_high_and_median(everyone, precision)
    bars = round_numbers(low, high, _BARS)
    even_stops = round_stops(low, high)
    # The ends must flag everybody and nobody. One that equals the outermost score may not.
    step = (even_stops[-1] - even_stops[0]) / (len(even_stops) - 1)
    if inclusive and _rounded(bars[-1], precision) <= _rounded(high, precision):
        bars[-1] = _beyond(bars[-1], step, precision)
    if not inclusive and _rounded(bars[0], precision) >= _rounded(low, precision):
        bars[0] = _beyond(bars[0], -step, precision)
    bands = _between(bars, rounded_quantiles(everyone, _BANDS))
    inner = np.concatenate([even_stops, bands, rounded_quantiles(everyone, _QUANTILE_STOPS)])
    stops = np.union1d(bars, _between(bars, inner))
    return Scale(low, high, median, precision, levels=None, stops=stops, bars=bars, bands=bands)


def round_stops(low: float, high: float) -> Floats:
    """Those of a continuous scale's stops that are round numbers, and not quantiles."""
    bars = round_numbers(low, high, _BARS)
    return round_numbers(bars[0], bars[-1], _ROUND_STOPS)


def nearest_points(points: Floats, cutoffs: Floats) -> Floats:
    """The nearest of some ascending points to each cutoff, without repeats."""
    midpoints = points[:-1] + np.diff(points) / 2
    return np.unique(points[midpoints.searchsorted(cutoffs)])


def round_numbers(low: float, high: float, most: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten that cover the range in about `most` steps."""
    # Steps finer than the floats themselves would all land on the same few numbers.
    least_step = max((high - low) / most, 4 * math.ulp(max(abs(low), abs(high))), 1e-300)
    power = math.floor(math.log10(least_step))
    unit = next(unit for unit in (1, 2, 5, 10) if unit * 10.0**power >= least_step * (1 - 1e-9))
    step = unit * 10.0**power
    # A spare step at each end, in case the division rounds inwards.
    multiples = np.arange(math.floor(low / step) - 1, math.ceil(high / step) + 2.0) * unit
    # Dividing whole numbers gives the very floats that people type; k * 0.001 does not.
    values = np.unique(multiples / 10.0**-power if power < 0 else multiples * 10.0**power)
    first = max(int(values.searchsorted(low, "right")) - 1, 0)
    last = int(values.searchsorted(high, "left"))
    return values[first : last + 1]


def rounded_quantiles(everyone: Distribution, parts: int) -> Floats:
    """The cuts between equal parts, each rounded as far as its neighbours allow."""
    cuts = np.unique(everyone.quantiles(np.arange(parts + 1) / parts))
    gaps = np.diff(cuts)
    room = np.minimum(gaps[:-1], gaps[1:])
    if parts <= MOST_BANDS:  # Bands are rounded less than stops, to stay nearly equal in size.
        room = room / 4
    decimals = np.ceil(-np.log10(room)).astype(int)
    rounded = list(map(round, cuts[1:-1].tolist(), decimals.tolist()))
    return np.unique(floats(rounded)) + 0.0  # Adding zero turns -0.0 into 0.0.


def _low_high_and_median(everyone: Distribution, precision: str) -> list[float]:
    found = _as_typed([everyone.scores[0], everyone.scores[-1], everyone.median], precision)
    return [float(value) for value in found]


def _between(ends: Floats, inner: Floats) -> Floats:
    """The first and last of `ends`, and whatever of `inner` lies between them."""
    return np.union1d(ends[[0, -1]], inner[(inner > ends[0]) & (inner < ends[-1])])


def _with_outer_stop(levels: Floats, precision: str, inclusive: bool) -> Floats:
    """The levels, and one more stop, so that the slider can flag both everybody and nobody."""
    gaps = np.diff(levels) if len(levels) > 1 else floats([max(1.0, abs(levels[0]) * 1e-6)])
    if inclusive:
        return np.append(levels, _beyond(levels[-1], gaps[-1], precision))
    return np.insert(levels, 0, _beyond(levels[0], -gaps[0], precision))


def _beyond(score: float, step: float, precision: str) -> float:
    """A step past the score; more steps, where one is lost in rounding."""
    while True:
        beyond = _tidy(score + step)
        moved = _rounded(beyond, precision) - _rounded(score, precision)
        if moved * np.sign(step) > 0:
            return beyond
        step *= 2


def _rounded(value: ArrayLike, precision: str) -> Floats:
    with np.errstate(over="ignore"):
        return floats(floats(value).astype(precision))


def _tidy(value: float) -> float:
    """Drop the noise of float arithmetic, unless the value is too fine to tell from noise."""
    tidied = float(f"{value:.14g}")
    return tidied if len(f"{tidied:.14g}") < 12 else float(value)


def _as_typed(values: ArrayLike, precision: str) -> Floats:
    """The shortest decimals that mean these values at the given precision."""
    return floats([float(str(value)) for value in floats(values).astype(precision)])


def _are_short(values: Floats) -> bool:
    """Whether all have six digits or fewer, as scores that people assign do."""
    return all(float(f"{value:.6g}") == value for value in values)
