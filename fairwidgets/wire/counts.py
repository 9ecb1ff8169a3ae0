"""The counts, packed for the browser. Their size depends on the buckets, never on the rows."""

import base64
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, floats, thin
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.totals import BATCHES, Totals
from fairwidgets.core.schema import (
    COUNT,
    FLAG,
    NUMBER,
    TEXT,
    Json,
    among,
    many,
    named,
    nullable,
    record,
    row,
)
from fairwidgets.core.state.fields import State
from fairwidgets.core.state.policies import ScoreFunction

# With base64, about 0.9 MB.
_BUDGET_BYTES = 660_000
# Each lot is counted apart, and the usual budget would leave the slider too few stops.
_BUDGET_WITH_CLUSTERS = 4 * _BUDGET_BYTES

_NUMBERS = many(NUMBER)
# Where an array lies in the packed bytes.
_SLICE = named(
    "Slice",
    record(
        {
            "type": among("uint8", "uint16", "uint32", "float32", "float64"),
            "offset": COUNT,
            "length": COUNT,
        }
    ),
)
_FACTOR = named("Factor", record({"name": TEXT, "labels": many(TEXT), "unknown": many(TEXT)}))
_SCALE = record(
    {
        "name": TEXT,
        **dict.fromkeys(["low", "high", "median"], NUMBER),
        "precision": TEXT,
        "span": row(NUMBER, NUMBER),
        **dict.fromkeys(["stops", "bars", "bands"], _NUMBERS),
        "band_levels": nullable(_NUMBERS),
        "complete": FLAG,
        "has_every_stop": FLAG,
        "steps": many(_SLICE),
        "moments": _SLICE,
        "up_to_median": _SLICE,
    }
)
LAYOUT = named(
    "Layout",
    record(
        {
            "groups": many(_FACTOR),
            "covariates": many(_FACTOR),
            "buckets": _SLICE,
            "models": many(named("Scale", _SCALE)),
        }
    ),
)
# Each entry of `below` is a bucket, and the totals not flagged among its negatives and positives.
EXTRA_COUNT = named(
    "ExtraCount",
    record({"model": TEXT, "cutoff": NUMBER, "below": many(row(COUNT, _NUMBERS, _NUMBERS))}),
)
PENALTIES = record({"name": TEXT, "model": TEXT, "range": row(NUMBER, NUMBER), "moments": _NUMBERS})


class Packed(NamedTuple):
    layout: Json
    data: bytes

    def as_base64(self) -> str:
        return base64.b64encode(self.data).decode()


def pack(study: Study) -> Packed:
    buffer = bytearray()

    def add(array: NDArray[Any], fractions: Any = np.float64) -> Json:
        if array.min(initial=0) >= 0 and array.max(initial=0) < 2**32 and not (array % 1).any():
            array = array.astype(np.min_scalar_type(int(array.max(initial=0))))
        else:
            array = array.astype(fractions)
        entry = {"type": array.dtype.name, "offset": len(buffer), "length": array.size}
        buffer.extend(array.astype(array.dtype.newbyteorder("<")).tobytes())
        buffer.extend(bytes(-len(buffer) % 8))
        return entry

    def model(name: str, tally: Tally) -> Json:
        scale, parts, stops = tally.scale, _parts(tally), browser_stops(study, tally)
        exact = scale.exact(stops)
        steps = [np.diff(_measures(study, part.below(exact, study.inclusive))) for part in parts]
        kind = np.float32 if _is_crowded(study, tally) else np.float64
        return {
            "name": name,
            "low": scale.low,
            "high": scale.high,
            "median": scale.median,
            "precision": scale.precision,
            "span": list(scale.span),
            "stops": stops.tolist(),
            "bars": scale.bars.tolist(),
            "bands": scale.bands.tolist(),
            "band_levels": None if scale.band_levels is None else scale.band_levels.tolist(),
            # True when no score lies between two stops, so that any cutoff is a lookup.
            "complete": scale.levels is not None,
            "has_every_stop": len(stops) == len(scale.stops),
            "steps": [add(measure, kind) for measure in np.stack(steps, axis=1)],
            "moments": add(floats([part.moments for part in parts])),
            "up_to_median": add(totals_up_to(study, tally, scale.median)),
        }

    layout = {
        "groups": _factors(study, study.groups),
        "covariates": _factors(study, study.covariates),
        "buckets": add(study.buckets),
        "models": [model(name, tally) for name, tally in study.tallies.items()],
    }
    return Packed(layout, bytes(buffer))


def totals_up_to(study: Study, tally: Tally, score: float) -> Floats:
    """Those at or below a score, whatever the audit's rule: by bucket, outcome and measure."""
    exact = tally.scale.exact([score])
    return floats([_measures(study, part.below(exact, False)) for part in _parts(tally)]).ravel()


def browser_stops(study: Study, tally: Tally) -> Floats:
    """The stops that fit the budget. Many buckets get fewer, and every one is still exact."""
    scale = tally.scale
    room = _room(study, _is_crowded(study, tally))
    # Distances compare few distinct scores one by one, so the page needs each of them.
    if room >= len(scale.stops) or scale.levels is not None:
        return scale.stops
    needed = np.union1d(scale.bars, scale.bands)
    return np.union1d(needed, thin(scale.stops, max(room - len(needed), 2)))


def _room(study: Study, in_seven_digits: bool = False) -> int:
    lots, per_weight = (0 if study.cluster is None else 1 + BATCHES), 4 if in_seven_digits else 8
    per_count = (2 + lots) * per_weight + 2 if study.weighted else 4 + 2 * lots
    budget = _BUDGET_WITH_CLUSTERS if lots else _BUDGET_BYTES
    return budget // (2 * len(study.buckets) * len(study.tallies) * per_count)


def _is_crowded(study: Study, tally: Tally) -> bool:
    """Whether sums of weights go with seven digits, as not even the histogram fits otherwise."""
    scale = tally.scale
    least = len(scale.stops if scale.levels is not None else np.union1d(scale.bars, scale.bands))
    return study.weighted and _room(study) < least


def extra_counts(study: Study, states: Iterable[State]) -> list[Json]:
    """Exact counts for the cutoffs in these states that fall between the browser's stops."""
    wanted: dict[tuple[str, float], set[int]] = {}
    everyone = range(len(study.buckets))
    for state in states:
        buckets = study.grouping(state.group_by).buckets
        for model, cutoff in state.cutoffs.items():
            wanted[model, cutoff] = set(everyone)
            for codes, own in state.group_cutoffs.get(model, {}).items():
                # Equalizing tries the reference's cutoff on every group.
                needed = everyone if codes == state.reference else buckets[codes]
                wanted.setdefault((model, own), set()).update(needed)
    stops = {name: browser_stops(study, tally) for name, tally in study.tallies.items()}
    found = []
    for (model, cutoff), members in wanted.items():
        tally = study.tallies[model]
        exact = tally.scale.exact(cutoff)
        # The browser cannot tell that 0.699999988 is, in float32, the score 0.7.
        needs_count = tally.scale.levels is None or exact in tally.scale.exact(stops[model])
        if needs_count and cutoff not in stops[model]:
            below = [
                [
                    bucket,
                    *(
                        _measures(
                            study, tally.buckets[bucket][y].below(exact, study.inclusive)
                        ).tolist()
                        for y in (0, 1)
                    ),
                ]
                for bucket in sorted(members)
            ]
            found.append({"model": model, "cutoff": cutoff, "below": below})
    return found


def penalties(functions: Iterable[ScoreFunction]) -> list[Json]:
    """What users' own policies give each bucket; their code stays in Python."""
    return [
        {
            "name": function.name,
            "model": model,
            "range": [result.low, result.high],
            "moments": result.moments.ravel().tolist(),
        }
        for function in functions
        for model, result in function.penalties.items()
    ]


def _parts(tally: Tally) -> list[Distribution]:
    return [bucket[outcome] for bucket in tally.buckets for outcome in (0, 1)]


def _measures(study: Study, totals: Totals) -> Floats:
    if not study.has_effective_sizes:
        return floats([totals.weight])
    rows = [totals.weight, totals.squared_weight, totals.people]
    if totals.has_clusters:
        rows += [totals.cluster_weight, *totals.batch_weights.T]
    return floats(rows)


def _factors(study: Study, factors: Iterable[Factor]) -> list[Json]:
    return [
        {
            "name": factor.name,
            "labels": list(factor.labels),
            "unknown": study.unknown_labels(factor),
        }
        for factor in factors
    ]
