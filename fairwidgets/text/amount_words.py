"""A gap in an amount, in words. A view, a finding and a report all say it through these.

An amount's name is a column's, which can be anything. So it is quoted, and never bent into grammar.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from fairwidgets.core.arrays import divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.amounts.gaps import AmountGaps, worse_side
from fairwidgets.text import numbers, sentences
from fairwidgets.text.estimated import words

# By kind of amount: what it is called at the head of a column, or on an axis.
TITLES = {
    "mean": "Mean {name}",
    "flagged": "Mean {name} among {those_flagged}",
    "same_score": "Mean {name} at the same score",
    "error": "Mean error (score less {name})",
    "absolute_error": "Mean absolute error in {name}",
}
# By kind of amount: the subject of a sentence.
SUBJECTS = {
    "mean": "the mean of “{name}”",
    "flagged": "among {those_flagged}, the mean of “{name}”",
    "same_score": "at the same score, the mean of “{name}”",
    "error": "the mean error, which is the score less “{name}”,",
    "absolute_error": "the mean absolute error in “{name}”",
}
TWO_MEANS = "{subject} is {value} for {who}, against {base} for {others}."
ONE_MEAN = "{subject} is {value} for {who}."
ONE_GAP = "{subject} is {size} {direction} for {who} than for {others}."
NO_GAP = "{subject} is the same for {who} as for {others}."
HIGHER, LOWER = "higher", "lower"
SIZE = "The gap is {gap}{interval}{deviations}{doubt}."
INTERVAL = " ({level} interval {low} to {high})"
DEVIATIONS = ", or {size} standard deviations"
MAY_BE_CHANCE = ", and may be chance"
NO_INTERVAL = ", and has no interval"
WORKS_AGAINST = "It works against {who}."
UNDER_SERVES = "So the score under-serves {who}."
SCORE_WORKS_AGAINST = "So the score works against {who}."
NOT_STATED = "Who is worse off depends on whether more is good, which was not stated."
LONG_TAIL = (
    "A few extreme values can carry the mean for {groups}, so the interval may be too narrow."
)
LACKING = "“{name}” is missing for {count} of these {everyone} {counted}, who are left out of it."
WITHHELD = "“{name}” is withheld for {count} {counted}, who are among so few that it could be read."
AT_MOST = "at most "
NOBODY_HAS = "Nobody in {group} has a known “{name}”{among}, so there is nothing to compare."
AMONG_FLAGGED = " among {those_flagged}"
TOO_FEW = "“{name}” is withheld for {group}: among so few, one person's could be read."
NO_COMMON_SCORES = "Too few of {who} and {others} have scores in common to compare “{name}”."
_STEPS_IN_A_DEVIATION = 10
# Two sums of the same people's chances can differ by so much.
_ROUNDING = 1e-6

in_deviations = numbers.in_units(2)


def digits_for(deviation: float, gaps: Iterable[tuple[float, float]]) -> numbers.Digits:
    """For figures in an amount's own unit, given each gap among them and its standard error.

    The last digit is at most a tenth of the standard deviation, and fine enough to show each gap.
    """
    widest = [deviation / _STEPS_IN_A_DEVIATION]
    for gap, error in gaps:
        # Digits of a gap that lie within its noise would say nothing.
        size = float(np.fmax(abs(gap), numbers.ERRORS_IN_NOISE * error))
        widest.append(size / numbers.STEPS_IN_A_GAP)
    step = min((step for step in widest if step > numbers.NUDGE), default=0.01)
    decimals = -math.floor(math.log10(step) + numbers.NUDGE)
    return numbers.in_units(min(max(decimals, 0), numbers.MOST_DECIMALS))


def digits_of(gaps: AmountGaps) -> numbers.Digits:
    """How one kind of one amount is written. It depends on neither the focus nor the confidence."""
    # A gap between estimated groups has no one standard error. Its digits need only a rough one.
    errors = gaps.gap_error if gaps.span is None else divide(gaps.deviation, np.sqrt(gaps.people))
    return digits_for(
        deviation=float(np.fmin.reduce(gaps.deviation)),
        gaps=zip(gaps.gap.value.tolist(), errors.tolist(), strict=True),
    )


def title(comparison: Comparison, name: str, kind: str) -> str:
    return sentences.say(comparison, TITLES[kind], name=name)


def subject(comparison: Comparison, name: str, kind: str) -> str:
    return sentences.say(comparison, SUBJECTS[kind], name=name)


def headline(
    comparison: Comparison,
    name: str,
    kind: str,
    digits: numbers.Digits,
    *,
    who: str,
    value: float,
    others: str,
    base: float,
) -> str:
    """Two sides' figures. It starts in lower case, so that it can follow other words."""
    blanks = {"subject": subject(comparison, name, kind), "who": who, "others": others}
    if kind != "same_score":
        means = TWO_MEANS.format(value=digits.value(value), base=digits.value(base), **blanks)
        return sentences.by_one_estimate(comparison, means)
    if abs(value - base) < numbers.NUDGE:
        return NO_GAP.format(**blanks)
    direction = HIGHER if value > base else LOWER
    return ONE_GAP.format(size=digits.size(abs(value - base)), direction=direction, **blanks)


def interval_ends(digits: numbers.Digits, low: float, high: float) -> tuple[str, str]:
    """A gap's interval. An end that stays clear of zero never reads as zero."""
    form = numbers.signed(digits.size)
    return form(low), form(high)


def size(
    comparison: Comparison, digits: numbers.Digits, gap: Sequence[float], standardized: float
) -> str:
    """A gap, given as its value and the ends of its interval, in the unit and in deviations."""
    value, low, high = gap
    interval, doubt = "", NO_INTERVAL
    if not math.isnan(low):
        ends = interval_ends(digits, low, high)
        level = sentences.confidence_level(comparison)
        interval = INTERVAL.format(level=level, low=ends[0], high=ends[1])
        doubt = "" if low > 0 or high < 0 else MAY_BE_CHANCE
    deviations = ""
    if math.isfinite(standardized):
        deviations = DEVIATIONS.format(size=in_deviations.size(abs(standardized)))
    return SIZE.format(
        gap=numbers.signed(digits.size)(value),
        interval=interval,
        deviations=deviations,
        doubt=doubt if abs(value) > numbers.NUDGE else "",
    )


def who_is_worse_off(comparison: Comparison, kind: str, gap: float, who: str, others: str) -> str:
    """For a real gap of `who` over `others`. It is empty where the direction is not known."""
    side = worse_side(comparison, kind)
    if not side:
        return ""
    wording = WORKS_AGAINST
    if kind == "same_score":
        wording = UNDER_SERVES if side > 0 else SCORE_WORKS_AGAINST
    return wording.format(who=who if side * gap > 0 else others)


def direction_not_stated(comparison: Comparison) -> str:
    """For an audit of amounts alone, which assumes no direction."""
    is_open = not comparison.study.has_decision and not worse_side(comparison, "mean")
    return NOT_STATED if is_open else ""


def lead(comparison: Comparison, name: str, kind: str, gaps: AmountGaps) -> str:
    return sentences.joined(*lead_parts(comparison, name, kind, gaps))


def lead_parts(comparison: Comparison, name: str, kind: str, gaps: AmountGaps) -> tuple[str, str]:
    """The focus against the reference: both figures; then the gap, and who is worse off by it."""
    if nothing := why_no_gap(comparison, name, kind, gaps):
        return nothing, ""
    focus, reference, digits = comparison.focus, comparison.reference, digits_of(gaps)
    who, others = (sentences.members(comparison, group) for group in (focus, reference))
    value, base = gaps.mean.value[[focus, reference]].tolist()
    if focus == reference:
        what = subject(comparison, name, "mean" if kind == "same_score" else kind)
        alone = ONE_MEAN.format(subject=what, value=digits.value(value), who=who)
        return sentences.capitalised(sentences.by_one_estimate(comparison, alone)), ""
    figures = headline(
        comparison, name, kind, digits, who=who, value=value, others=others, base=base
    )
    gap, low, high = (float(part[focus]) for part in gaps.gap)
    if gaps.span is None:
        how_large = size(comparison, digits, (gap, low, high), float(gaps.standardized[focus]))
    else:
        how_large = words.gaps_and_span(
            comparison, words.two_means(gaps, "gap", focus), digits.size
        )
    return sentences.capitalised(figures), sentences.joined(
        how_large,
        who_is_worse_off(comparison, kind, gap, who, others) if low > 0 or high < 0 else "",
    )


def why_no_gap(comparison: Comparison, name: str, kind: str, gaps: AmountGaps) -> str:
    """Empty if the focus and the reference can be compared."""
    for group in comparison.pair:
        label = comparison.labels[group]
        if gaps.people[group]:
            continue
        if gaps.withheld[group]:
            return TOO_FEW.format(name=name, group=label)
        if comparison.tally.people[list(comparison.buckets[group])].sum():
            among = sentences.say(comparison, AMONG_FLAGGED) if kind == "flagged" else ""
            return NOBODY_HAS.format(name=name, group=label, among=among)
        wording = sentences.IS_WITHHELD if comparison.is_withheld(group) else sentences.NOBODY_LEFT
        return wording.format(group=label)
    if math.isnan(gaps.gap.value[comparison.focus]):
        who, others = (sentences.members(comparison, group) for group in comparison.pair)
        return NO_COMMON_SCORES.format(who=who, others=others, name=name)
    return ""


def cautions(comparison: Comparison, name: str, gaps: AmountGaps, groups: Sequence[int]) -> str:
    """What these groups' figures must not be read without. For a lead, give `comparison.pair`."""
    people = {group: gaps.people[group] for group in groups if gaps.people[group]}
    return sentences.joined(
        sentences.rests_on_few(comparison, people),
        long_tail(comparison, gaps, groups),
        left_out(comparison, name, gaps, groups),
        words.vagueness(comparison, groups),
    )


def long_tail(comparison: Comparison, gaps: AmountGaps, groups: Sequence[int]) -> str:
    labels = [comparison.labels[group] for group in groups if gaps.has_long_tail[group]]
    return LONG_TAIL.format(groups=sentences.first_few(labels)) if labels else ""


def left_out(comparison: Comparison, name: str, gaps: AmountGaps, groups: Sequence[int]) -> str:
    """How many of these groups lack the amount, and for how many it is withheld."""
    buckets = comparison.buckets_of(groups)
    everyone = comparison.tally.people[buckets].sum()
    lacking = everyone - comparison.study.amounts[name].people[buckets].sum()
    withheld, as_count = gaps.withheld[list(groups)].sum(), sentences.count_format(comparison)
    blanks = {
        "name": name,
        "counted": sentences.counted(comparison),
        "everyone": as_count(everyone),
    }
    said = []
    if lacking > _ROUNDING:
        said.append(LACKING.format(count=as_count(lacking), **blanks))
    if withheld > _ROUNDING:
        # Where groups overlap, this may count one person twice.
        at_most = AT_MOST if comparison.grouping.overlaps else ""
        said.append(WITHHELD.format(count=at_most + as_count(withheld), **blanks))
    return sentences.joined(*said)
