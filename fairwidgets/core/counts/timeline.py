"""The same people as a study's, counted again by period. A page is never sent these counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Ints, divide
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.tally import Split, Tally

# By the name that `bins=` takes, pandas's frequency. Weeks run from Monday to Sunday.
UNITS = {"day": "D", "week": "W-SUN", "month": "M", "quarter": "Q-DEC", "year": "Y-DEC"}
# In place of a period's code: for people with no date, and for those whom `min_group_size` pooled.
NO_PERIOD, POOLED = -1, -2
# The latest periods wait while the share of their outcomes that are known is under this much of the
# highest share. The outcomes that come in first are seldom a fair sample.
_SHARE_TO_WAIT_FOR = 0.5


class Calendar(NamedTuple):
    """What a reader should know of how dates were put into periods."""

    # The time zone whose days were used, or `MIXED_ZONES`. Empty if the dates have none.
    zone: str = ""
    # Whether the dates cover only part of the first period, and of the last.
    starts_late: bool = False
    ends_early: bool = False


MIXED_ZONES = "mixed"


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeline:
    """A slice is the people of one bucket in one period. The tallies have a split for each."""

    # In order, with any empty ones between the first and the last.
    periods: Factor
    calendar: Calendar
    bucket_of_slice: Ints
    period_of_slice: Ints
    # By model name. An entry is replaced when a lazy source is counted again.
    tallies: dict[str, Tally]

    @property
    def any_tally(self) -> Tally:
        return next(iter(self.tallies.values()))

    @property
    def unit(self) -> str:
        """Such as "month"; or "period", where they are not stretches of the calendar."""
        first = self.periods.levels[0] if self.periods.levels else None
        frequency = first.freqstr if isinstance(first, pd.Period) else None
        return next((unit for unit in UNITS if UNITS[unit] == frequency), "period")

    @cached_property
    def awaits_outcomes(self) -> Bools:
        """For each period, whether it is one of the latest, whose outcomes are not in yet."""
        periods, is_dated = len(self.periods.levels), self.period_of_slice >= 0
        people, unknown = (
            np.bincount(self.period_of_slice[is_dated], of_slices[is_dated], periods)
            for of_slices in (self.any_tally.people, self.any_tally.people_unknown)
        )
        share_known = np.nan_to_num(divide(people - unknown, people))
        are_in = share_known >= _SHARE_TO_WAIT_FOR * share_known.max(initial=0)
        last_in = np.flatnonzero(are_in).max(initial=-1)
        awaits: Bools = (np.arange(periods) > last_in) & (people > 0)
        return awaits

    def with_outcomes_in(self, whole: Mapping[str, Tally]) -> list[Tally]:
        """Each model's tally of the periods that do not wait, on the scale of its `whole`."""
        slices = np.flatnonzero(
            np.isin(self.period_of_slice, np.flatnonzero(~self.awaits_outcomes))
        )
        return [
            Tally(whole[model].scale, tuple(tally.buckets[at] for at in slices))
            for model, tally in self.tallies.items()
        ]

    def count_at(self, model: str, cutoffs: Sequence[float]) -> Tally:
        self.tallies[model] = self.tallies[model].exact_at(cutoffs)
        return self.tallies[model]

    def map(self, change: Callable[[Split], Split]) -> "Timeline":
        return replace(
            self, tallies={name: each.map(change) for name, each in self.tallies.items()}
        )

    def after_withholding(self, moved: Ints, least: int) -> tuple["Timeline", list[list[int]]]:
        """The slices that remain, and the old ones that each holds. The tallies are not changed.

        `moved` has each bucket's new number, or -1. Small periods are pooled bucket by bucket,
        since a bucket's total less the periods that are shown would give the rest away.
        """
        by_bucket: dict[int, dict[int, list[int]]] = {}
        places = zip(
            moved[self.bucket_of_slice].tolist(), self.period_of_slice.tolist(), strict=True
        )
        for old, (bucket, period) in enumerate(places):
            if bucket >= 0:
                by_bucket.setdefault(bucket, {}).setdefault(period, []).append(old)
        remaining = {
            (bucket, period): members
            for bucket, by_period in by_bucket.items()
            for period, members in self._with_small_ones_pooled(by_period, least).items()
        }
        # By level, and not by size, so that the order of the slices reveals nothing.
        in_order = sorted(remaining)
        bucket_of_slice, period_of_slice = np.array(in_order, dtype=np.intp).T
        timeline = replace(self, bucket_of_slice=bucket_of_slice, period_of_slice=period_of_slice)
        return timeline._without_unused_periods(), [remaining[place] for place in in_order]

    def _with_small_ones_pooled(
        self, by_period: dict[int, list[int]], least: int
    ) -> dict[int, list[int]]:
        people = self.any_tally.people
        pool, kept = list(by_period.get(POOLED, [])), {}
        sizes = {period: people[own].sum() for period, own in by_period.items() if period != POOLED}
        for period in sorted(sizes, key=lambda period: (sizes[period], period)):
            # A pool that is itself too small takes the next smallest period too.
            if sizes[period] < least or 0 < people[pool].sum() < least:
                pool += by_period[period]
            else:
                kept[period] = by_period[period]
        return kept | {POOLED: pool} if pool else kept

    def _without_unused_periods(self) -> "Timeline":
        """A period that only withheld people had would tell of them. A calendar keeps its gaps."""
        is_dated = self.period_of_slice >= 0
        kept = np.unique(self.period_of_slice[is_dated])
        if len(kept) and self.unit != "period":
            kept = np.arange(kept[0], kept[-1] + 1)
        calendar = self.calendar._replace(
            starts_late=self.calendar.starts_late and 0 in kept,
            ends_early=self.calendar.ends_early and len(self.periods.levels) - 1 in kept,
        )
        codes = np.where(is_dated, kept.searchsorted(self.period_of_slice), self.period_of_slice)
        periods = self.periods.narrowed(kept.tolist())
        return replace(self, periods=periods, calendar=calendar, period_of_slice=codes)
