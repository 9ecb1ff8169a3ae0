"""The counts by period as JSON. They lie on the same grid as the audit's other counts."""

from collections.abc import Mapping

import numpy as np

from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.timeline import POOLED, Calendar, Timeline
from fairwidgets.core.schema import FLAG, OBJECT, TEXT, Json, many, record
from fairwidgets.sharing import counts
from fairwidgets.sharing.levels import decode_factor, encode_factor

TIMELINE = record(
    {
        "periods": OBJECT,
        "calendar": record({"zone": TEXT, "starts_late": FLAG, "ends_early": FLAG}),
        "slices": {"type": "array"},
        "models": many(OBJECT, least=1),
    }
)


def encode_timeline(timeline: Timeline, saved: Mapping[str, Tally], weighted: bool) -> Json:
    """`saved` has each model's tally as the file holds it."""
    return {
        "periods": encode_factor(timeline.periods),
        "calendar": timeline.calendar._asdict(),
        "slices": np.column_stack([timeline.bucket_of_slice, timeline.period_of_slice]).tolist(),
        "models": [
            counts.encode_model(name, _on_grid_of(saved[name], tally), weighted)
            for name, tally in timeline.tallies.items()
        ],
    }


def _on_grid_of(whole: Tally, by_period: Tally) -> Tally:
    grid = whole.scale.levels if whole.edges is None else whole.edges
    assert grid is not None
    return Tally(whole.scale, by_period.exact_at(grid.tolist()).on_grid(grid), whole.edges)


def decode_timeline(
    data: Json, wholes: Mapping[str, Tally], weighted: bool, clustered: bool
) -> Timeline:
    periods, buckets = decode_factor(data["periods"]), len(next(iter(wholes.values())).buckets)
    shape = (len(data["slices"]), 2)
    # Moved up, so that the codes which stand for no period can be checked as positions too.
    shift = np.array([0, -POOLED])
    moved_up = counts.numbers(data["slices"], shape) + shift
    limits = np.array([buckets, len(periods.levels)]) + shift
    bucket, period = (counts.indices(moved_up, shape, limits) - shift).T
    tallies = {
        model["name"]: counts.decode_model(model, len(bucket), weighted, clustered)
        for model in data["models"]
    }
    for name, whole in wholes.items():
        if not np.array_equal(np.bincount(bucket, tallies[name].people, buckets), whole.people):
            raise ValueError("the periods do not add up to the whole")
    return Timeline(
        periods=periods,
        calendar=Calendar(*(data["calendar"][name] for name in Calendar._fields)),
        bucket_of_slice=bucket,
        period_of_slice=period,
        tallies=tallies,
    )
