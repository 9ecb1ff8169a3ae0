"""After withholding, give each model a scale that tells of nobody who was withheld.

A scale is made from everyone's scores: its stops are rounded quantiles, and its ends are two
people's very scores. So it has to be made again from those who remain.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.distribution import merge
from fairwidgets.core.counts.scale import Scale, nearest_points, round_stops, scale_of_parts
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally, parts_of_all
from fairwidgets.core.counts.withholding import SharedStudy

_LEFT_OUT = "The score's range and median leave them out."
_ROUNDED = "The range and median are rounded, since the scores themselves were not at hand."
_BARS = 50
_DECILES = np.arange(1, 10) / 10


def with_remaining_scales(study: Study, cutoffs: Mapping[str, Sequence[float]]) -> Study:
    """A study that has just lost some groups, with new scales. Its counts are the same.

    `cutoffs` are, for each model, those at which the counts must stay exact.
    """
    assert isinstance(study, SharedStudy)
    tallies = {}
    notices = [] if study.decided else [_LEFT_OUT]
    for model, tally in study.tallies.items():
        rescaled = _exactly_rescaled(tally, study.inclusive)
        if rescaled is None:
            rescaled = _on_round_numbers(tally, study.inclusive, cutoffs.get(model, ()))
            notices.append(_ROUNDED)
        tallies[model] = rescaled
    new_notices = [notice for notice in dict.fromkeys(notices) if notice not in study.withheld]
    return replace(
        study,
        tallies=tallies,
        withheld=" ".join([study.withheld, *new_notices]),
        # An engine adds up in any order, so counting again could move a last digit of the hash.
        saved_fingerprint=study.fingerprint,
        saved_full_fingerprint=study.full_fingerprint,
    )


def _exactly_rescaled(tally: Tally, inclusive: bool) -> Tally | None:
    """With the scale that these people alone would have had. None if their scores are gone."""
    if tally.edges is None:
        scale = scale_of_parts(parts_of_all(tally.buckets), tally.scale.precision, inclusive)
        return Tally(scale, tally.buckets)
    if tally.rescale is not None:
        # The source may have changed, or be closed, which each engine reports in its own way.
        with suppress(Exception):
            return tally.rescale(range(len(tally.buckets)))
    return None


def _on_round_numbers(tally: Tally, inclusive: bool, cutoffs: Sequence[float]) -> Tally:
    """Counts on a grid can only lose edges. Keep the round numbers, which are nobody's score."""
    assert tally.edges is not None
    old = tally.scale
    round_edges = np.intersect1d(round_stops(old.low, old.high), tally.edges)
    points = np.union1d(round_edges, old.stops[[0, -1]])
    stand_ins = merge(parts_of_all(tally.buckets)).scores
    lowest, highest = stand_ins[0], stand_ins[-1]

    exact = old.exact(points)
    low = points[exact <= lowest].max(initial=points[0])
    high = points[exact >= highest].min(initial=points[-1])
    # The outer stops flag everybody and nobody, so one of them lies strictly beyond every score.
    first = low if inclusive else points[exact < lowest].max(initial=points[0])
    last = points[exact > highest].min(initial=points[-1]) if inclusive else high
    stops = points[(points >= first) & (points <= last)]

    edges = np.union1d(stops, np.intersect1d(cutoffs, tally.edges))
    buckets = tally.on_grid(edges)
    # Taken on the new grid, since the old one's stand-ins lie halfway between its stops.
    everyone = merge(parts_of_all(buckets))
    [median] = nearest_points(stops, np.array([everyone.median]))
    scale = Scale(
        low=float(low),
        high=float(high),
        median=float(median),
        precision=old.precision,
        levels=None,
        stops=stops,
        bars=_with_ends(stops[:: math.ceil(len(stops) / _BARS)], stops),
        bands=_with_ends(nearest_points(stops, everyone.quantiles(_DECILES)), stops),
    )
    return Tally(scale, buckets, edges)


def _with_ends(some: Floats, stops: Floats) -> Floats:
    return np.union1d(some, stops[[0, -1]])
