"""One model's counts, and a function policy's results, as JSON."""

from typing import Any

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import Scale
from fairwidgets.core.counts.tally import Split, Tally, parts_of_all
from fairwidgets.core.counts.totals import BATCHES, Totals
from fairwidgets.core.schema import Json
from fairwidgets.core.state.policies import Penalties, ScoreFunction
from fairwidgets.core.stats.moments import Moments
from fairwidgets.core.tables import count_column

_SCALE_ENDS = ("low", "high", "median")
_SCALE_CUTS = ("stops", "bars", "bands")


def encode_model(name: str, tally: Tally, weighted: bool, whole: bool = True) -> Json:
    """`tally` must come from `as_counts`: whatever scores it holds are written.

    Its people are `whole` unless they are shared among estimated groups.
    """
    scale, parts = tally.scale, parts_of_all(tally.buckets)
    points = np.unique(np.concatenate([part.scores for part in parts]))
    return {
        "name": name,
        "precision": scale.precision,
        **{key: float(getattr(scale, key)) for key in _SCALE_ENDS},
        **{key: getattr(scale, key).tolist() for key in _SCALE_CUTS},
        "levels": None if scale.levels is None else scale.levels.tolist(),
        "edges": None if tally.edges is None else tally.edges.tolist(),
        "points": points.tolist(),
        "counts": [
            [_encode_part(part, points, weighted, whole) for part in bucket.parts]
            for bucket in tally.buckets
        ],
    }


def decode_model(
    data: Json, buckets: int, weighted: bool, clustered: bool, whole: bool = True
) -> Tally:
    levels, edges = (None if data[k] is None else _rising(data, k) for k in ("levels", "edges"))
    low, high, median = (float(data[key]) for key in _SCALE_ENDS)
    stops, bars, bands = (_rising(data, key) for key in _SCALE_CUTS)
    scale = Scale(low, high, median, data["precision"], levels, stops, bars, bands)
    points = _rising(data, "points")
    if len(data["counts"]) != buckets:
        raise ValueError(f"{data['name']!r} does not have counts for each of the {buckets} buckets")
    if {len(parts) for parts in data["counts"]} not in ({2}, {3}):
        raise ValueError("every bucket must have two parts, or else every one three")
    splits = [
        Split(*(_decode_part(part, points, weighted, clustered, whole) for part in parts))
        for parts in data["counts"]
    ]
    return Tally(scale, tuple(splits), edges)


def encode_function(policy: ScoreFunction) -> Json:
    results = [
        {"model": model, "low": own.low, "high": own.high, "moments": own.moments.tolist()}
        for model, own in policy.penalties.items()
    ]
    return {"name": policy.name, "results": results}


def decode_function(data: Json, buckets: int) -> ScoreFunction:
    penalties = {
        own["model"]: Penalties(own["low"], own["high"], numbers(own["moments"], (buckets, 2, 2)))
        for own in data["results"]
    }
    return ScoreFunction(data["name"], penalties)


def indices(values: Any, shape: tuple[int, ...], limits: Any) -> Ints:
    found = numbers(values, shape)
    if ((found % 1 != 0) | (found < 0) | (found >= limits)).any():
        raise ValueError("a position is out of range")
    return found.astype(np.intp)


def _encode_part(part: Distribution, points: Floats, weighted: bool, whole: bool) -> Json:
    entries = part.entries
    encoded: Json = {
        "at": points.searchsorted(part.scores).tolist(),
        "people": count_column(entries.people, has_fractions=not whole).tolist(),
    }
    if weighted:
        encoded["weights"] = entries.weight.tolist()
        encoded["squares"] = entries.squared_weight.tolist()
    if entries.has_clusters:  # The released format has these as one list of lists.
        encoded["lots"] = [entries.cluster_weight.tolist(), *entries.batch_weights.T.tolist()]
    return encoded | {"mean": float(part.moments.mean), "variance": float(part.moments.variance)}


def _decode_part(
    data: Json, points: Floats, weighted: bool, clustered: bool, whole: bool
) -> Distribution:
    shape = (len(data["at"]),)
    at = indices(data["at"], shape, len(points))
    sums = {"people": numbers(data["people"], shape)}
    if weighted:
        sums["weight"] = numbers(data["weights"], shape)
        sums["squared_weight"] = numbers(data["squares"], shape)
    if clustered:
        cluster_weight, *by_batch = numbers(data["lots"], (1 + BATCHES, *shape))
        sums["cluster_weight"] = cluster_weight
        sums["batch_weights"] = np.column_stack(by_batch)
    moments = Moments(*numbers([data["mean"], data["variance"]], (2,)).tolist())
    is_in_order = (np.diff(at) >= 0).all()
    is_negative = moments.variance < 0 or any((values < 0).any() for values in sums.values())
    if not is_in_order or is_negative or (whole and (sums["people"] % 1).any()):
        raise ValueError("counts must be whole, not negative, and in order of score")
    return Distribution(points[at], Totals(**sums), moments)


def numbers(values: Any, shape: tuple[int, ...]) -> Floats:
    array = np.asarray(values)
    if array.shape != shape or array.dtype.kind not in "if":
        raise ValueError(f"expected {' × '.join(map(str, shape))} numbers, not {values!r:.60}")
    return floats(array)


def _rising(data: Json, key: str) -> Floats:
    values = numbers(data[key], (len(data[key]),))
    if not len(values) or (np.diff(values) < 0).any():
        raise ValueError(f"{key!r} must rise")
    return values
