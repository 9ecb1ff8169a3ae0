"""What people read for a period, and what they should know of how the periods were made."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Ints
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.timeline import MIXED_ZONES, POOLED, Timeline
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.over_time.series import by_period, must_wait, timeline_of
from fairwidgets.text import numbers, sentences

_IN_SENTENCE = {
    "day": "{day} {start:%B %Y}",
    "week": "the week of {day} {start:%B %Y}",
    "month": "{start:%B %Y}",
    "quarter": "Q{quarter} {start:%Y}",
    "year": "{start:%Y}",
}
_IN_SHORT = _IN_SENTENCE | {
    "day": "{day} {start:%b %Y}",
    "week": "{day} {start:%b %Y}",
    "month": "{start:%b %Y}",
}
_MUST_WAIT = "Error rates must wait for {periods}: {share} outcomes are not in yet."
_EMPTY = "There are no data for {periods}."
_EMPTY_OR_WITHHELD = "There are no data to show for {periods}."
_UNDATED = "No period is known for {count} {people}, who count only in the totals."
_POOLED = "{count} {people} are withheld from their periods, and count only in the totals."
_CUT_SHORT = "The dates cover only part of {periods}."
_ZONE = "Days are those of the time zone {zone}."
_MIXED_ZONES = "The times are in several zones, and each counts on its own local day."


def name_of(timeline: Timeline, code: int) -> str:
    """As it stands in a sentence: "September 2024", or "wave 3"."""
    name = _named(timeline, code, _IN_SENTENCE)
    level = timeline.periods.levels[code]
    is_bare_number = timeline.unit == "period" and not any(map(str.isalpha, name))
    is_year = isinstance(level, int | float) and level >= 1000
    return f"{timeline.periods.name} {name}" if is_bare_number and not is_year else name


def short_names(timeline: Timeline) -> list[str]:
    """For an axis, a menu or a table."""
    return [_named(timeline, code, _IN_SHORT) for code in range(len(timeline.periods.levels))]


def _named(timeline: Timeline, code: int, forms: dict[str, str]) -> str:
    level = timeline.periods.levels[code]
    if timeline.unit == "period":
        return timeline.periods.labels[code]
    assert isinstance(level, pd.Period)
    start = level.asfreq("D", "start")
    day = pd.Timestamp(year=start.year, month=start.month, day=start.day)
    return forms[timeline.unit].format(start=day, day=day.day, quarter=day.quarter)


def span_of(timeline: Timeline, first: int, last: int) -> str:
    """Such as "January to August 2024"."""
    start, end = name_of(timeline, first), name_of(timeline, last)
    if first == last:
        return start
    if timeline.unit in ("month", "quarter", "day"):
        start = start.removesuffix(f" {end.split()[-1]}")
    return f"{start} to {end}"


def listed(timeline: Timeline, codes: Sequence[int] | Ints) -> str:
    """With neighbouring periods as one span."""
    runs = np.split(np.asarray(codes), np.flatnonzero(np.diff(codes) > 1) + 1)
    return sentences.first_few_phrases([span_of(timeline, run[0], run[-1]) for run in runs], 3)


def how_many(timeline: Timeline, count: int) -> str:
    return f"{count} {timeline.unit}{'' if count == 1 else 's'}"


def waiting(comparison: Comparison, metric: Metric) -> str:
    codes = np.flatnonzero(must_wait(comparison.study, metric))
    if not len(codes):
        return ""
    timeline = timeline_of(comparison.study)
    is_late = np.isin(timeline.period_of_slice, codes)
    tally = timeline.any_tally
    has_some = (tally.people[is_late] > tally.people_unknown[is_late]).any()
    return _MUST_WAIT.format(periods=listed(timeline, codes), share="most" if has_some else "the")


def cautions(comparison: Comparison, metric: Metric) -> list[str]:
    """What a trend must not be read without."""
    said = [waiting(comparison, metric), *on_periods(comparison)]
    return [sentence for sentence in said if sentence]


def on_periods(comparison: Comparison) -> list[str]:
    timeline, counted = timeline_of(comparison.study), by_period(comparison.once_each)
    periods, calendar = len(timeline.periods.levels), timeline.calendar
    said = []
    cut_short = set()
    if calendar.starts_late:
        cut_short.add(0)
    if calendar.ends_early:
        cut_short.add(periods - 1)
    if names := [name_of(timeline, code) for code in sorted(cut_short)]:
        said.append(_CUT_SHORT.format(periods=" and of ".join(names)))
    empty = np.setdiff1d(np.arange(periods), timeline.period_of_slice)
    if len(empty):
        wording = _EMPTY_OR_WITHHELD if POOLED in timeline.period_of_slice else _EMPTY
        said.append(wording.format(periods=listed(timeline, empty)))
    people = comparison.study.words.people or sentences.counted(comparison)
    for wording, count in ((_UNDATED, counted.undated.sum()), (_POOLED, counted.pooled.sum())):
        if count:
            said.append(wording.format(count=numbers.count(count), people=people))
    if calendar.zone:
        wording = _MIXED_ZONES if calendar.zone == MIXED_ZONES else _ZONE
        said.append(wording.format(zone=calendar.zone))
    return said
