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
_ROUND_STOPS = 500
_QUANTILE_STOPS = 450
_BARS = 50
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
        return _rounded(cutoffs, self.precision)

    def as_typed(self, score: float) -> float:
        return float(_as_typed([score], self.precision)[0])


def scale_of(everyone: Distribution, precision: str, inclusive: bool) -> Scale:
    """Choose stops, bars and bands from all of a model's scores."""
    distinct = everyone.distinct(MOST_LEVELS)
    levels = None if distinct is None else _as_typed(distinct, precision)
    if levels is None or (len(levels) > MOST_BANDS and not _are_short(levels)):
        return continuous_scale(everyone, precision, inclusive)
    bars = bands = stops = _with_outer_stop(levels, precision, inclusive)
    if len(levels) > MOST_BANDS:
        bars = np.union1d(stops[:: math.ceil(len(levels) / _BARS)], stops[-1:])
        bands = _between(stops, _as_typed(everyone.quantiles(np.arange(1, 10) / 10), precision))
    return Scale(*_landmarks(everyone, precision), precision, levels, stops, bars, bands)


def scale_of_parts(parts: Sequence[Distribution], precision: str, inclusive: bool) -> Scale:
    """As `scale_of`, without sorting everyone a second time where an even sample will do."""
    runs = [part.scores for part in parts if len(part.scores)]
    people = sum(map(len, runs))
    step = people // (_SAMPLE_PER_PART * len(runs))
    if step < 4 or any(part.amounts is not None for part in parts):
        return scale_of(merge(parts), precision, inclusive)
    ends = [min(run[0] for run in runs), max(run[-1] for run in runs)]
    sample = Distribution(np.sort(np.concatenate([ends, *(run[::step] for run in runs)])))
    if sample.distinct(MOST_LEVELS) is not None:
        return scale_of(merge(parts), precision, inclusive)
    # Each run misplaces a rank by less than a step, so the median lies well within these two.
    low, high = sample.quantiles(0.5 + floats([-4, 4]) / _SAMPLE_PER_PART)
    under = [run.searchsorted(low, "left") for run in runs]
    near = [run[at : run.searchsorted(high, "right")] for run, at in zip(runs, under, strict=True)]
    middle = np.sort(np.concatenate(near))[np.array([people - 1, people]) // 2 - sum(under)]
    median = float(_as_typed([middle.sum() / 2], precision)[0])
    return replace(continuous_scale(sample, precision, inclusive), median=median)


def continuous_scale(everyone: Distribution, precision: str, inclusive: bool) -> Scale:
    """Stops at round numbers and at quantiles, for scores that are not all equal."""
    low, high, median = _landmarks(everyone, precision)
    bars = round_numbers(low, high, _BARS)
    fine = round_numbers(bars[0], bars[-1], _ROUND_STOPS)
    # A cutoff equal to the outermost score would leave those people out of its reach.
    step = (fine[-1] - fine[0]) / (len(fine) - 1)
    if inclusive and _rounded(bars[-1], precision) <= _rounded(high, precision):
        bars[-1] = _beyond(bars[-1], step, precision)
    if not inclusive and _rounded(bars[0], precision) >= _rounded(low, precision):
        bars[0] = _beyond(bars[0], -step, precision)
    bands = _between(bars, rounded_quantiles(everyone, 10))
    inner = np.concatenate([fine, bands, rounded_quantiles(everyone, _QUANTILE_STOPS)])
    stops = np.union1d(bars, _between(bars, inner))
    return Scale(low, high, median, precision, None, stops, bars, bands)


def round_numbers(low: float, high: float, most: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten that cover the range in about `most` steps."""
    # Steps finer than the floats themselves would all land on the same few numbers.
    rough = max((high - low) / most, 4 * math.ulp(max(abs(low), abs(high))), 1e-300)
    power = math.floor(math.log10(rough))
    unit = next(unit for unit in (1, 2, 5, 10) if unit * 10.0**power >= rough * (1 - 1e-9))
    step = unit * 10.0**power
    multiples = np.arange(math.floor(low / step) - 1, math.ceil(high / step) + 2.0) * unit
    # Dividing whole numbers gives the very floats that people type; k * 0.001 does not.
    values = np.unique(multiples / 10.0**-power if power < 0 else multiples * 10.0**power)
    first = max(int(values.searchsorted(low, "right")) - 1, 0)
    return values[first : int(values.searchsorted(high, "left")) + 1]


def rounded_quantiles(everyone: Distribution, parts: int) -> Floats:
    """The cuts between equal parts, each rounded as far as its neighbours allow."""
    cuts = np.unique(everyone.quantiles(np.arange(parts + 1) / parts))
    gaps = np.diff(cuts)
    room = np.minimum(gaps[:-1], gaps[1:]) / (1 if parts > MOST_BANDS else 4)
    digits = np.ceil(-np.log10(room)).astype(int)
    rounded = map(round, cuts[1:-1].tolist(), digits.tolist())
    return np.unique(floats(list(rounded))) + 0.0  # Adding zero turns -0.0 into 0.0.


def _landmarks(everyone: Distribution, precision: str) -> tuple[float, float, float]:
    low, high, median = _as_typed([*everyone.scores[[0, -1]], everyone.median], precision).tolist()
    return low, high, median


def _between(ends: Floats, inner: Floats) -> Floats:
    """The first and last of `ends`, and whatever of `inner` lies between them."""
    return np.union1d(ends[[0, -1]], inner[(inner > ends[0]) & (inner < ends[-1])])


def _with_outer_stop(levels: Floats, precision: str, inclusive: bool) -> Floats:
    gaps = np.diff(levels) if len(levels) > 1 else floats([max(1.0, abs(levels[0]) * 1e-6)])
    if inclusive:
        return np.append(levels, _beyond(levels[-1], gaps[-1], precision))
    return np.insert(levels, 0, _beyond(levels[0], -gaps[0], precision))


def _beyond(score: float, step: float, precision: str) -> float:
    """A step past the score; more steps, where one is lost in rounding."""
    while (_rounded(_tidy(score + step), precision) - _rounded(score, precision)) * np.sign(
        step
    ) <= 0:
        step *= 2
    return _tidy(score + step)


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
    return all(float(f"{value:.6g}") == value for value in values)
