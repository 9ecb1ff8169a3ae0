"""The counts, packed for the browser. Their size depends on the buckets, never on the rows.

Every sum, part and moment is sent under its name, as an array with an entry for each bucket.
"""

import base64
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, floats, thin
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.names import Part
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally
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

# The parts that a bucket's people are counted in. The last is sent only by an audit that has it.
PARTS = tuple(part.name for part in fields(Split))

# With base64, about 0.9 MB.
_BUDGET_BYTES = 660_000
# Each batch is counted apart, and the usual budget would leave the slider too few stops.
_BUDGET_WITH_CLUSTERS = 4 * _BUDGET_BYTES
# What one number takes: a count, as a rule and at most, and a fraction of 7 or of 16 digits.
_COUNT_BYTES = 2
_LARGE_COUNT_BYTES = 4
_SHORT_FRACTION_BYTES = 4
_FRACTION_BYTES = 8


def _by_part_shape(shape: Json) -> Json:
    return record({"negatives": shape, "positives": shape}, optional={"unknown": shape})


def _sums_shape(array: Json) -> Json:
    optional = dict.fromkeys(["weight", "squared_weight", "cluster_weight"], array)
    by_name = record({"people": array}, optional | {"batch_weights": many(array)})
    return _by_part_shape(by_name)


def _moments_shape(array: Json) -> Json:
    return _by_part_shape(record({"mean": array, "variance": array}))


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
_LEVEL_NAME = named(
    "LevelName",
    record({"value": TEXT, "name": TEXT, "phrase": TEXT, "part": among(*get_args(Part))}),
)
_FACTOR = named(
    "Factor",
    record(
        {"name": TEXT, "labels": many(TEXT), "names": many(_LEVEL_NAME), "unknown": many(TEXT)},
        optional={"combinations": many(many(COUNT))},
    ),
)
_SCALE = record(
    {
        "name": TEXT,
        **dict.fromkeys(["low", "high", "median"], NUMBER),
        "precision": TEXT,
        "span": row(NUMBER, NUMBER),
        **dict.fromkeys(["stops", "bars", "bands"], _NUMBERS),
        "band_levels": nullable(_NUMBERS),
        "percentile_axis": nullable(record({"edges": _NUMBERS, "ticks": _NUMBERS})),
        # True when no score lies between two stops, so that any cutoff is a lookup.
        "complete": FLAG,
        "has_every_stop": FLAG,
        # Those whom one stop flags and the next does not: by bucket, and within that by stop.
        "steps": _sums_shape(_SLICE),
        "moments": _moments_shape(_SLICE),
        "up_to_median": _sums_shape(_SLICE),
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
TOTALS = _sums_shape(_NUMBERS)
# `below` has the totals that the cutoff does not flag, with an entry for each of `buckets`.
EXTRA_COUNT = named(
    "ExtraCount", record({"model": TEXT, "cutoff": NUMBER, "buckets": many(COUNT), "below": TOTALS})
)
PENALTIES = record(
    {
        "name": TEXT,
        "has_code": FLAG,
        "model": TEXT,
        "range": row(NUMBER, NUMBER),
        "moments": _moments_shape(_NUMBERS),
    }
)


class Packed(NamedTuple):
    layout: Json
    data: bytes

    def as_base64(self) -> str:
        return base64.b64encode(self.data).decode()


class _Buffer:
    """Arrays end to end, each in the smallest type that holds it."""

    def __init__(self) -> None:
        self.data = bytearray()

    def add(self, array: NDArray[Any], fraction_type: Any = np.float64) -> Json:
        """Append an array, and say where it lies."""
        largest = array.max(initial=0)
        is_counts = array.min(initial=0) >= 0 and largest < 2**32 and not (array % 1).any()
        kind = np.min_scalar_type(int(largest)) if is_counts else np.dtype(fraction_type)
        place = {"type": kind.name, "offset": len(self.data), "length": array.size}
        self.data.extend(array.astype(kind.newbyteorder("<")).tobytes())
        # A typed array must start at a multiple of its entries' size.
        self.data.extend(bytes(-len(self.data) % _FRACTION_BYTES))
        return place


def pack(study: Study) -> Packed:
    buffer = _Buffer()
    layout = {
        "groups": _factors(study, study.groups),
        "covariates": _factors(study, study.covariates),
        "buckets": buffer.add(study.buckets),
        "models": [_pack_model(study, name, buffer) for name in study.tallies],
    }
    return Packed(layout, bytes(buffer.data))


def _pack_model(study: Study, name: str, buffer: _Buffer) -> Json:
    tally = study.tallies[name]
    scale = tally.scale
    stops = browser_stops(study, tally)
    exact_stops = scale.exact(stops)
    fraction_type = np.float32 if _is_crowded(study, tally) else np.float64
    steps = _sums_by_part(
        tally.buckets,
        count=lambda scores: scores.between(exact_stops, study.inclusive),
        write=partial(buffer.add, fraction_type=fraction_type),
    )
    moments = floats([[part.moments for part in bucket.parts] for bucket in tally.buckets])
    axis = tally.percentile_axis(study.inclusive)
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
        "percentile_axis": axis and {"edges": axis.edges.tolist(), "ticks": axis.ticks.tolist()},
        "complete": scale.levels is not None,
        "has_every_stop": len(stops) == len(scale.stops),
        "steps": steps,
        "moments": _moments_by_part(moments, write=buffer.add),
        "up_to_median": totals_up_to(tally, scale.median, write=buffer.add),
    }


def _factors(study: Study, factors: Iterable[Factor]) -> list[Json]:
    return [
        {
            "name": factor.name,
            "labels": list(factor.labels),
            "names": [level._asdict() for level in study.level_names[study.factors.index(factor)]],
            "unknown": study.unknown_labels(factor),
        }
        | ({"combinations": list(map(list, factor.combinations))} if factor.combinations else {})
        for factor in factors
    ]


# Turns an array into what stands for it in a message: a list, or its place in the packed bytes.
_Writer = Callable[[Floats], Any]


def totals_up_to(tally: Tally, score: float, write: _Writer = np.ndarray.tolist) -> Json:
    """Those at or below a score in each bucket, whatever the audit's rule."""
    return _totals_below(tally.buckets, tally.scale.exact(score), inclusive=False, write=write)


def _totals_below(
    buckets: Sequence[Split], cutoff: Floats, inclusive: bool, write: _Writer = np.ndarray.tolist
) -> Json:
    return _sums_by_part(buckets, lambda scores: scores.below(cutoff, inclusive), write)


def _sums_by_part(
    buckets: Sequence[Split], count: Callable[[Distribution], Totals], write: _Writer
) -> Json:
    """What `count` finds in each of the buckets: by part, and then by the sum's name."""
    sent = {}
    for part in PARTS[: len(buckets[0].parts)]:
        totals = Totals.stack([count(getattr(bucket, part)) for bucket in buckets])
        sent[part] = _sums(totals, write)
    return sent


def _sums(totals: Totals, write: _Writer) -> Json:
    """Each sum under its name. One that only repeats `people` is left for the page to put back."""
    sent = {}
    for name, values in totals.sums.items():
        if name == "batch_weights":
            sent[name] = [write(values[..., batch]) for batch in range(BATCHES)]
        elif name == "people" or not np.array_equal(values, totals.people):
            sent[name] = write(values)
    return sent


def _moments_by_part(moments: Floats, write: _Writer = np.ndarray.tolist) -> Json:
    """From a mean and a variance for each bucket and, within that, each part."""
    sent = {}
    for position, part in enumerate(PARTS[: moments.shape[1]]):
        means, variances = moments[:, position].T
        sent[part] = {"mean": write(means), "variance": write(variances)}
    return sent


def browser_stops(study: Study, tally: Tally) -> Floats:
    """The stops that fit the budget. Many buckets get fewer, and every one is still exact."""
    scale = tally.scale
    fraction_bytes = _SHORT_FRACTION_BYTES if _is_crowded(study, tally) else _FRACTION_BYTES
    room = _stops_that_fit(study, fraction_bytes)
    # Distances compare few distinct scores one by one, so the page needs each of them.
    if room >= len(scale.stops) or scale.levels is not None:
        return scale.stops
    needed = _edges_drawn(study, tally)
    return np.union1d(needed, thin(scale.stops, max(room - len(needed), 2)))


def _edges_drawn(study: Study, tally: Tally) -> Floats:
    """The stops that bound a bar or a band, which the page always gets."""
    edges = np.union1d(tally.scale.bars, tally.scale.bands)
    axis = tally.percentile_axis(study.inclusive)
    return edges if axis is None else np.union1d(edges, axis.edges)


def _stops_that_fit(study: Study, fraction_bytes: int) -> int:
    has_clusters = study.cluster is not None
    # With clusters: their own weight, and that in each batch.
    cluster_sums = 1 + BATCHES if has_clusters else 0
    if study.weighted:
        # `people`, and then fractions: the weight, its square and the clusters' sums.
        bytes_of_totals = _COUNT_BYTES + (2 + cluster_sums) * fraction_bytes
    else:
        bytes_of_totals = _LARGE_COUNT_BYTES + cluster_sums * _COUNT_BYTES
    parts = len(study.any_tally.nobody.parts)
    bytes_of_stop = bytes_of_totals * parts * len(study.buckets) * len(study.tallies)
    return (_BUDGET_WITH_CLUSTERS if has_clusters else _BUDGET_BYTES) // bytes_of_stop


def _is_crowded(study: Study, tally: Tally) -> bool:
    """Whether sums of weights go with seven digits, as not even the histogram fits otherwise."""
    scale = tally.scale
    needed = scale.stops if scale.levels is not None else _edges_drawn(study, tally)
    return study.weighted and _stops_that_fit(study, _FRACTION_BYTES) < len(needed)


def extra_counts(study: Study, states: Iterable[State]) -> list[Json]:
    """Exact counts for the cutoffs in these states that fall between the browser's stops."""
    stops = {name: browser_stops(study, tally) for name, tally in study.tallies.items()}
    found = []
    for (model, cutoff), members in _buckets_by_cutoff(study, states).items():
        tally = study.tallies[model]
        if _page_can_count(tally, stops[model], cutoff):
            continue
        buckets = sorted(members)
        below = _totals_below(
            [tally.buckets[bucket] for bucket in buckets],
            tally.scale.exact(cutoff),
            study.inclusive,
        )
        found.append({"model": model, "cutoff": cutoff, "buckets": buckets, "below": below})
    return found


def _buckets_by_cutoff(study: Study, states: Iterable[State]) -> dict[tuple[str, float], set[int]]:
    """For each model and cutoff in the states, the buckets that the page may count at it."""
    wanted: dict[tuple[str, float], set[int]] = {}
    everyone = range(len(study.buckets))
    for state in states:
        buckets_of_group = study.grouping(state.group_by).buckets
        for model, cutoff in state.cutoffs.items():
            wanted[model, cutoff] = set(everyone)
            for group, own_cutoff in state.group_cutoffs.get(model, {}).items():
                # Equalizing tries the reference's cutoff on every group.
                needed = everyone if group == state.reference else buckets_of_group[group]
                wanted.setdefault((model, own_cutoff), set()).update(needed)
    return wanted


def _page_can_count(tally: Tally, stops: Floats, cutoff: float) -> bool:
    if cutoff in stops:
        return True
    if tally.scale.levels is None:
        return False
    # No score lies between two stops, so the page takes a neighbouring one. But it could take the
    # wrong one, since it cannot tell that 0.699999988 is, in float32, the score 0.7.
    return tally.scale.exact(cutoff) not in tally.scale.exact(stops)


def penalties(functions: Iterable[ScoreFunction]) -> list[Json]:
    """What users' own policies give each bucket; their code stays in Python."""
    return [
        {
            "name": function.name,
            "has_code": function.function is not None,
            "model": model,
            "range": [result.low, result.high],
            "moments": _moments_by_part(result.moments),
        }
        for function in functions
        for model, result in function.penalties.items()
    ]
