"""The sentences of the view of a trend. A change is told in the words of its finding."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.change_claims import change_of, latest_changes
from fairwidgets.core.results.over_time.series import timeline_of
from fairwidgets.core.results.over_time.trend import Trend
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.over_time import periods
from fairwidgets.text.sentences import Lead
from fairwidgets.text.written_claims import changes

_ALONE = "A trend follows a gap, and there are not two groups here."
_TOO_FEW = "Too few {unit}s have a {rate} for both {group} and {reference} to look for a change."
_NO_CHANGE = "Over {count}, no change in the gap between {group} and {reference} stands out."
_OTHERS = "The gap has changed for {groups}."
_OTHERS_TOO = "The gap has also changed for {groups}."
_KEY = (
    "Lines are {level} intervals, each taken alone. The band is the tolerance: a ratio of {range}."
)
_KEY_OF_CHANGE = "An upright line marks a change that stands out over the whole series."
_ONLY_SOME = "Only {drawn} of the {count} gaps are drawn."
_IN_PERIOD = "In {period} the gap in {rate} is {gap} points{ratio}."
_RATIO = ", and the ratio {ratio}"
_NO_GAP = "In {period} there is no gap in {rate} to give: one of the groups has no such rate."
_WAITS = "Error rates must wait."


def lead(comparison: Comparison, trend: Trend) -> Lead:
    metric, focus = trend.metric, comparison.focus
    if metric.why_unknowable:
        return Lead(sentences.unknowable(metric))
    if not comparison.others:
        return Lead(_ALONE)
    claims = latest_changes(comparison, metric, comparison.state.confidence)
    by_group = {change_of(claim).group: claim for claim in claims}
    if focus in by_group:
        words = changes.written(by_group[focus])
        headline = sentences.capitalised(words.headline)
        detail = sentences.joined(words.size, words.cautions)
    else:
        headline, detail = _without_change(comparison, trend), ""

    others = [comparison.labels[each] for each in comparison.ranked[1:] if each in by_group]
    if others:
        wording = _OTHERS_TOO if focus in by_group else _OTHERS
        detail = sentences.joined(detail, wording.format(groups=sentences.first_few(others)))
    return Lead(headline, sentences.joined(detail, periods.waiting(comparison, metric)))


def _without_change(comparison: Comparison, trend: Trend) -> str:
    timeline = timeline_of(comparison.study)
    count = len(trend.histories[comparison.focus].series.periods)
    return (_NO_CHANGE if count > 1 else _TOO_FEW).format(
        count=periods.how_many(timeline, count),
        unit=timeline.unit,
        rate=trend.metric.title.lower(),
        group=sentences.members(comparison, comparison.focus),
        reference=sentences.members(comparison, comparison.reference),
    )


def key(comparison: Comparison, trend: Trend, drawn: list[int]) -> str:
    """How to read the charts, and how the periods were made."""
    level = sentences.confidence_level(comparison)
    count = len(comparison.others)
    return sentences.joined(
        _KEY.format(level=level, range=numbers.tolerance_range(comparison.state.tolerance)),
        _KEY_OF_CHANGE if trend.changed[drawn].any() else "",
        _ONLY_SOME.format(drawn=len(drawn), count=count) if len(drawn) < count else "",
        *periods.on_periods(comparison),
    )


def in_period(
    comparison: Comparison, trend: Trend, period: int, digits: numbers.Digits, must_wait: bool
) -> str:
    """The focus's gap in one period."""

    def estimate(name: str) -> list[float]:
        ends = ("", "_low", "_high")
        return [float(trend.gaps[name + end][comparison.focus, period]) for end in ends]

    gap, ratio = estimate("difference"), estimate("ratio")
    of_ratio = numbers.with_interval(ratio, rounding.ratio_format(comparison))
    sentence = (_IN_PERIOD if math.isfinite(gap[0]) else _NO_GAP).format(
        period=periods.name_of(timeline_of(comparison.study), period),
        rate=trend.metric.title.lower(),
        gap=numbers.signed(digits.size)(gap[0]),
        ratio=_RATIO.format(ratio=of_ratio) if math.isfinite(ratio[0]) else "",
    )
    return sentences.joined(sentence, _WAITS if must_wait else "")
