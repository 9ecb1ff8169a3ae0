"""Where a gap has changed, a check also judges it as it has been since. Pooling would hide it."""

from collections.abc import Sequence
from typing import NamedTuple

from fairwidgets.core.arrays import divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.change_claims import (
    Change,
    change_of,
    followed_rates,
    latest_changes,
)
from fairwidgets.core.results.findings.claim import SEVERITY
from fairwidgets.core.results.over_time.changes import Series
from fairwidgets.core.stats import intervals
from fairwidgets.core.stats.intervals import Estimate, shared_confidence, z_value
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.written_claims.changes import when_was

_CHANGED = (
    "The gap in {rate} has changed for {group}{model}: its ratio went from {before} to {now}."
)
_LATEST = ", and was {ratio}"
_OPENINGS = {
    "outside": "OUTSIDE the tolerance, after a change.",
    "inconclusive": "INCONCLUSIVE, after a change.",
}
_POOLED, _IN_TABLE = "With all periods pooled, it is", "The table alone is"
_MOST_TOLD = 3
# The gap since a change is judged, and that in the latest period, which shows a drift.
_JUDGED_FOR_EACH = 2


class _Judged(NamedTuple):
    verdict: str
    sentence: str


class CheckedChanges:
    """Only a change that stands out over the whole series is judged, so false alarms are few."""

    def __init__(
        self, models: Sequence[Comparison], names: Sequence[str], together: int, are_named: bool
    ) -> None:
        """With `together`, its intervals allow for that many other gaps too.

        Unless the user named the metrics, it also follows the rates that the findings do.
        """
        if not are_named:
            names = list(
                dict.fromkeys([*names, *(rate.name for rate in followed_rates(models[0]))])
            )
        changes = [change for each in models for change in _changes_in(each, names)]
        if together:
            together += _JUDGED_FOR_EACH * len(changes)
        judged = [_judged(change, together, names_model=len(models) > 1) for change in changes]
        self._judged = sorted(judged, key=lambda each: -SEVERITY[each.verdict])

    def with_verdict(self, verdict: str) -> str:
        """The graver of the table's and these."""
        return max([verdict, *(each.verdict for each in self._judged)], key=SEVERITY.__getitem__)

    def with_conclusion(self, verdict: str, conclusion: str, is_pooled: bool) -> str:
        """Given those of the check's table. Whichever is the graver comes first."""
        told = [each.sentence for each in self._judged[:_MOST_TOLD]]
        gravest = self.with_verdict(verdict)
        if gravest == verdict:
            return sentences.joined(conclusion, *told)
        in_lower_case = conclusion.replace(verdict.upper(), verdict, 1)
        of_table = f"{_POOLED if is_pooled else _IN_TABLE} {in_lower_case}"
        return sentences.joined(_OPENINGS[gravest], *told, of_table)


def _changes_in(comparison: Comparison, names: Sequence[str]) -> list[Change]:
    if comparison.study.timeline is None:
        return []
    metrics = [comparison.study.metrics[name] for name in names]
    rates = [metric for metric in metrics if metric.is_rate]
    level = shared_confidence(comparison.state.confidence, len(rates))
    return [change_of(claim) for rate in rates for claim in latest_changes(comparison, rate, level)]


def _judged(change: Change, together: int, names_model: bool) -> _Judged:
    comparison, before, after = change.comparison, change.before, change.after
    if change.is_reversed:  # As in the table, a ratio is the group's over the reference's.
        before, after = before.reversed(), after.reversed()
    z = z_value(shared_confidence(comparison.state.confidence, together))
    as_ratio = rounding.ratio_format(comparison)

    def verdict_and_words(stretch: Series) -> tuple[str, str]:
        ratio = _ratio(stretch, z)
        verdict = intervals.verdict(ratio.low, ratio.high, comparison.state.tolerance)
        figures = numbers.with_interval(map(float, ratio), as_ratio)
        return str(verdict), f"{figures} {when_was(change, stretch)}"

    verdict, now = verdict_and_words(after)
    of_latest, latest = verdict_and_words(after.take(slice(-1, None)))
    sentence = _CHANGED.format(
        rate=after.metric.name_in_sentence,
        group=comparison.labels[change.group],
        model=f", under {comparison.state.model}" if names_model else "",
        before=as_ratio(float(divide(*before.rates()))),
        now=now + (_LATEST.format(ratio=latest) if len(after.periods) > 1 else ""),
    )
    # One period is seldom enough to show that a gap is within, so it can only fail the check.
    return _Judged("outside" if of_latest == "outside" else verdict, sentence)


def _ratio(stretch: Series, z: float) -> Estimate:
    own, base = stretch.pooled()
    first, second = stretch.metric.proportion(own), stretch.metric.proportion(base)
    limits = intervals.katz(*first, *second, z, stretch.metric.correlation(own, base))
    return Estimate(divide(first.rate, second.rate), *limits)
