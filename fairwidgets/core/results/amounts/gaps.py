"""Each group's mean amount, and its gap to the reference. All that shows amounts starts here."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import NOISE, Bools, Floats, divide, floats
from fairwidgets.core.comparison import AmountRows, Comparison
from fairwidgets.core.counts.amount import Amount, AmountSums
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.errors import listing, one_of, warn
from fairwidgets.core.results.amounts.people import (
    People,
    people_with,
    protected_amount,
)
from fairwidgets.core.results.amounts.same_score import gap_at_same_score
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.gaps.estimated import mean_span
from fairwidgets.core.stats import intervals, means
from fairwidgets.core.stats.intervals import Estimate
from fairwidgets.core.stats.span import Span
from fairwidgets.core.tables import count_column, interleaved

KINDS = ("mean", "flagged", "same_score", "error", "absolute_error")


class AmountGaps(NamedTuple):
    """One amount, for each compared group. The reference has no interval or test against itself."""

    # How many people each mean is of. Weights do not change it.
    people: Floats
    # Those who have an amount and are left out, so that nobody's can be read.
    withheld: Floats
    # Those who have no such amount.
    lacking: Floats
    mean: Estimate
    gap: Estimate
    gap_error: Floats
    # The standard deviation within the group and the reference.
    deviation: Floats
    # The gap in standard deviations within the two groups, which is Cohen's d.
    standardized: Floats
    # NaN unless both means are above zero.
    ratio: Estimate
    p_value: Floats
    # Where the ratio's interval lies against the tolerance.
    verdict: NDArray[np.str_]
    # Whether a few large values can carry the mean, so that its interval may be too narrow.
    has_long_tail: Bools
    spread: means.Spread
    # For estimated groups, each estimator's own figures. Those above then span the two.
    span: Span | None = None

    def shared_columns(self) -> dict[str, Floats]:
        """The columns that `amounts()` and a check both have."""
        linear = {} if self.span is None else {"difference_linear": self.span.linear.gap.value}
        return {
            "value": self.mean.value,
            "low": self.mean.low,
            "high": self.mean.high,
            "difference": self.gap.value,
            **linear,
            "difference_low": self.gap.low,
            "difference_high": self.gap.high,
            "ratio": self.ratio.value,
        }


def amount_gaps(
    comparison: Comparison,
    name: str,
    kind: str = "mean",
    rows: AmountRows | None = None,
    *,
    confidence: float | None = None,
    least: int = 0,
) -> AmountGaps:
    """Any kind but "mean" needs the rows.

    A mean of fewer than `least` people is withheld, and so is whatever would give one by
    subtraction. For figures that leave Python, `least` is `FEWEST_SHOWN`.
    """
    confidence = confidence or comparison.state.confidence
    least = max(least, minimum_of(comparison.study))
    amount = protected_amount(comparison.study, name, least)
    totals = amount.over(comparison.buckets)
    if kind == "mean":
        sums = _without_few(totals, least)
        if not comparison.is_estimated:
            return _of_means(comparison, name, sums, confidence)
        span = mean_span(comparison, name, sums, amount, confidence)
        return _spanning(comparison, name, sums, span)

    comparison.need_known_groups(f"amounts({kind!r})")
    assert rows is not None
    people = people_with(comparison, rows, name, least)
    sums = _without_few(_sums_of_kind(people, kind, totals.withheld), least)
    gaps = _of_means(comparison, name, sums, confidence, has_ratio=kind != "error")
    if kind == "same_score":
        return _at_same_score(comparison, name, people, sums, gaps, confidence)
    return gaps


def _spanning(comparison: Comparison, name: str, given: AmountSums, span: Span) -> AmountGaps:
    """For estimated groups. A span has no one standard error, and brings its own limits."""
    both = span.both
    for figures in (both.gap.low, both.gap.high, both.p_value):
        figures[comparison.reference] = np.nan
    nothing = np.full(len(comparison.groups), np.nan)
    gaps = means.Figure(both.gap.value, nothing, nothing, nothing, pulls=nothing)
    found = _gathered(
        comparison, name, given, both.own, gaps, both.ratio, comparison.state.confidence
    )
    return found._replace(gap=both.gap, p_value=both.p_value, span=span)


def _sums_of_kind(people: People, kind: str, withheld: Floats) -> AmountSums:
    values = people.amount
    if kind == "flagged":
        values = np.where(people.is_flagged, values, np.nan)
    elif kind == "error":
        values = people.score - values
    elif kind == "absolute_error":
        values = abs(people.score - values)
    by_group = Amount.of_rows(values, people.group, len(withheld), people.who)
    return AmountSums(sums=by_group.sums, centre=by_group.centre, withheld=withheld)


def _without_few(given: AmountSums, least: int) -> AmountSums:
    are_few = given.sums.people < least
    return given._replace(
        sums=given.sums.only_where(~are_few),
        withheld=given.withheld + np.where(are_few, given.sums.people, 0),
    )


def _of_means(
    comparison: Comparison, name: str, given: AmountSums, confidence: float, has_ratio: bool = True
) -> AmountGaps:
    reference = comparison.reference
    figures = means.mean_of(given.sums, given.centre)
    gaps = means.gap_between(figures, figures.take(reference))
    mean = means.estimate_of(figures, confidence)
    base = mean.take(reference)
    correlation = means.correlation_between(figures, figures.take(reference))
    ratio = Estimate(divide(mean.value, base.value), *intervals.ratio_of(mean, base, correlation))
    is_defined = has_ratio & (mean.value >= 0) & (base.value > 0)
    ratio = Estimate(*(np.where(is_defined, part, np.nan) for part in ratio))
    return _gathered(comparison, name, given, mean, gaps, ratio, confidence)


def _at_same_score(
    comparison: Comparison,
    name: str,
    people: People,
    given: AmountSums,
    raw: AmountGaps,
    confidence: float,
) -> AmountGaps:
    """A group's mean is then the reference's plus the gap: what it would be at their scores."""
    reference, groups = comparison.reference, len(comparison.groups)
    value, error, third_moment, freedom = np.full((4, groups), np.nan)
    is_shown = raw.people > 0
    for group in comparison.others:
        if not (is_shown[group] and is_shown[reference]):
            continue
        pair = people.take((people.group == group) | (people.group == reference))
        if gap := gap_at_same_score(pair, is_own=pair.group == group):
            value[group], error[group] = gap.value, gap.error
            third_moment[group], freedom[group] = gap.third_moment, gap.freedom
    value[reference] = 0.0 if is_shown[reference] else np.nan
    gaps = means.Figure(value, error, third_moment, freedom, pulls=np.zeros((groups, 0)))

    base = raw.mean.take(reference)
    mean = Estimate(*(base.value + part for part in means.estimate_of(gaps, confidence)))
    mean.low[reference], mean.high[reference] = base.low, base.high
    is_defined = (mean.value >= 0) & (base.value > 0)
    ratio = Estimate(*(np.where(is_defined, divide(part, base.value), np.nan) for part in mean))
    return _gathered(comparison, name, given, mean, gaps, ratio, confidence)


def _gathered(
    comparison: Comparison,
    name: str,
    given: AmountSums,
    mean: Estimate,
    gaps: means.Figure,
    ratio: Estimate,
    confidence: float,
) -> AmountGaps:
    reference = comparison.reference
    spread = means.spread_of(given.sums)
    deviation = means.pooled_deviation(spread, means.spread_of(given.sums[reference]))
    # Where amounts do not vary, or follow the score exactly, mere rounding would pass a test.
    is_rounding = abs(gaps.value) < NOISE * (abs(mean.value) + np.nan_to_num(deviation))
    gaps = gaps._replace(value=np.where(is_rounding, 0.0, gaps.value))
    gap, p_value = means.estimate_of(gaps, confidence), means.p_value_of(gaps)
    for figures in (gap.low, gap.high, ratio.low, ratio.high, p_value):
        figures[reference] = np.nan
    verdict = intervals.verdict(ratio.low, ratio.high, comparison.state.tolerance)
    is_reference = np.arange(len(verdict)) == reference
    lacking = comparison.tally.people - comparison.study.amounts[name].people
    return AmountGaps(
        people=given.sums.people,
        withheld=given.withheld,
        lacking=floats([lacking[list(buckets)].sum() for buckets in comparison.buckets]),
        mean=mean,
        gap=gap,
        gap_error=np.where(is_reference, np.nan, gaps.error),
        deviation=deviation,
        standardized=divide(gap.value, deviation),
        ratio=ratio,
        p_value=p_value,
        verdict=np.where(is_reference, "reference", verdict),
        has_long_tail=means.have_long_tails(spread),
        spread=spread,
    )


def surely(gaps: AmountGaps, reference: int, confidence: float) -> AmountGaps:
    """With intervals that a finding can rest on, even where a few large values carry a mean."""
    of_reference = means.Spread(*(field[reference] for field in gaps.spread))
    wider = means.no_surer_than_if_alike(gaps.gap, gaps.spread, of_reference, confidence)
    is_unsteady = gaps.has_long_tail | gaps.has_long_tail[reference]
    return gaps._replace(gap=Estimate(*np.where(is_unsteady, wider, gaps.gap)))


def main_kind(study: Study) -> str:
    """With no score, an amount is what people were given. With one, it is what that predicts.

    People of estimated groups cannot be compared at the same score.
    """
    return "mean" if study.decided or study.estimated else "same_score"


def worse_side(comparison: Comparison, kind: str) -> int:
    """1 if those with more are worse off, -1 if those with less are, and 0 if that is not known.

    More months are a harm and more pay is a benefit, so for a mean nothing is assumed.
    """
    if kind == "same_score":
        # Whoever has more at the same score is flagged too seldom, and so misses a benefit.
        return 1 if is_benefit(comparison) else -1
    if kind == "absolute_error":
        return 1
    # With a decision, `favorable` speaks of that and not of the amount.
    if kind != "mean" or comparison.study.has_decision or comparison.state.favorable is None:
        return 0
    return -1 if comparison.state.favorable else 1


def check_kind(comparison: Comparison, kind: object) -> str:
    """The kind, if this audit can have it."""
    study = comparison.study
    study.need_amounts("amounts()")
    name = one_of("kind of amount named", kind, KINDS)
    if name == "flagged":
        study.need_decision("The mean among those flagged")
    elif name != "mean":
        study.need_score(f"amounts({name!r})")
    return name


def amounts(
    comparison: Comparison, kind: str, rows: AmountRows | None, by: str | None, least: int = 0
) -> pd.DataFrame:
    """The table that `Audit.amounts` returns, with a warning for what its columns cannot say."""
    found: list[tuple[Comparison, str, AmountGaps]] = []

    def table(stratum: Comparison) -> pd.DataFrame:
        gaps = {
            name: amount_gaps(stratum, name, kind, rows, least=least)
            for name in stratum.study.amounts
        }
        found.extend((stratum, name, each) for name, each in gaps.items())
        return amount_table(stratum, gaps)

    result = comparison.table(table, by)
    for name in comparison.study.amounts:
        warn_of_limits(name, [(stratum, gaps) for stratum, own, gaps in found if own == name])
    return result


def amount_table(comparison: Comparison, by_name: dict[str, AmountGaps]) -> pd.DataFrame:
    """A row for each group, and within it for each amount."""
    by_amount = {
        name: {
            "n": count_column(gaps.people, comparison.is_estimated),
            **gaps.shared_columns(),
            "p_value": gaps.p_value,
            "verdict": gaps.verdict,
        }
        for name, gaps in by_name.items()
    }
    return by_group_and_amount(comparison, by_amount)


def by_group_and_amount(
    comparison: Comparison, by_name: Mapping[str, Mapping[str, NDArray[Any]]]
) -> pd.DataFrame:
    """One table from each amount's columns, which have an entry for each group."""
    columns = interleaved(list(by_name.values()))
    return pd.DataFrame(columns, index=comparison.index(amount=list(by_name)))


def warn_of_limits(name: str, found: list[tuple[Comparison, AmountGaps]]) -> None:
    long_tailed = dict.fromkeys(
        stratum.labels[group]
        for stratum, gaps in found
        for group in np.flatnonzero(gaps.has_long_tail)
    )
    if long_tailed:
        warn(
            f"{name!r} has a long tail. A few extreme values can carry its mean for "
            f"{listing(long_tailed)}, and the intervals there may be too narrow."
        )
    if withheld := floats([gaps.withheld.sum() for _, gaps in found]).sum():
        warn(
            f"{name!r} is withheld for {withheld:,.0f} of these people, since they are among so "
            "few that one person's could be read. They are not in these means, nor in n."
        )
    if any(((gaps.people > 1) & _lacks_interval(gaps)).any() for _, gaps in found):
        warn(
            f"Some means of {name!r} have no interval. They rest on one cluster, or this is a "
            "saved audit, which keeps no sums over so few rows that one could be read."
        )


def _lacks_interval(gaps: AmountGaps) -> Bools:
    return ~np.isnan(gaps.mean.value) & np.isnan(gaps.mean.low)
