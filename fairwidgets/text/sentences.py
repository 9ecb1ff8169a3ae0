"""Sentences that several views share.

Wording is a constant with `{blanks}`, which the build hands to the page. A view's own wording is in
its own file.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE
from fairwidgets.core.counts.names import members_name, quoted
from fairwidgets.core.metrics import METRICS, Metric
from fairwidgets.core.results.calibration.by_band import misstated_probability
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.gaps.disparities import why_undefined
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.text import numbers, rounding

SMALL_GROUP = 50
SMALL_NAME = "{group} (small)"
MOST_NAMED = 6
FAR_FEWER = 10
OUTCOME_NAMES = ("negative", "positive")

VERDICTS = {
    "within": "within tolerance",
    "outside": "outside tolerance",
    "inconclusive": "inconclusive",
}
GAP_VERDICTS = {
    "within": "The gap is within the tolerance.",
    "outside": "The gap is beyond the tolerance.",
    "inconclusive": "The gap may be within the tolerance, or beyond it.",
}
# Other views judge one gap at a time, and so can give a verdict where a finding gives none.
TAKEN_ALONE = "Taken alone it would be {side}, but this audit allows for its many comparisons."
SIDES_OF_TOLERANCE = {"outside": "beyond it", "within": "within it"}
BENEFIT, PENALTY = "benefit", "penalty"
UNKNOWABLE = "{what} cannot be known: {reason}."
BY_ONE_ESTIMATE = "By one estimate, {sentence}"
LEGAL_NOTE = (
    "Different cutoffs by protected group are unlawful in US employment testing and in credit, "
    "and may be elsewhere. These are figures, not legal advice."
)
NOT_CORRECTED = "Intervals are not corrected for the number of comparisons."
HOLD_TOGETHER = "Intervals hold for all {count} comparisons at once."
NOBODY_LEFT = "The filter leaves nobody in {group}, so there is nothing to compare."
IS_WITHHELD = "Under this filter {group} is withheld, so there is nothing to compare."
RESTS_ON_FEW = "That rests on a small number of {counted}: {counts}."
OF_PEOPLE = "{share} of people"
AND_MORE = "{count} more"
FEW_IN = "{count} in {group}"
SCORE_IS_OFF = (
    "Calibration here compares the groups with each other. As a probability the score is off: it "
    "averages {mean} where {rate} {were_positive}."
)
DECIDES_NOTHING = (
    "These cutoffs flag {share}, so the gaps close only because hardly anyone is told "
    "apart. Allow a wider gap, or change the cost of a false positive."
)
ROUGHLY = "roughly "
FEWER_STOPS = (
    "This page searches fewer cutoffs than Python does, so its best may be a little worse."
)
METRIC_UNDEFINED = "{title} is undefined for {members}: {reason}."
METRIC_VALUE = "{title} is {own} for {focus}{against}."
METRIC_VALUE_AGAINST = ", against {base} for {reference}"
METRIC_SHARE = "{among}{own} of {focus} {event}{against}."
METRIC_SHARE_AMONG = "Of {those}, "
METRIC_SHARE_AGAINST = ", against {base} of {reference}"
TWO_RATES = "{among}{value} of {who} {event}, against {base} of {others}."
RIGHT = "got the right decision"
RATIO_TITLE = "{metric}: ratio to {group}"
DIFFERENCE_TITLE = "{metric}: difference from {group}"


class Lead(NamedTuple):
    """A view's opening sentence, and what follows it in smaller type."""

    headline: str
    detail: str = ""


def say(comparison: Comparison, wording: str, **blanks: object) -> str:
    """Fill in wording. It may also use the audit's phrases, `{focus}`, `{reference}`, `{stake}`."""
    focus, reference = (members(comparison, g) for g in (comparison.focus, comparison.reference))
    stake = BENEFIT if comparison.state.favorable else PENALTY
    known = comparison.study.words.phrases | {
        "focus": focus,
        "reference": reference,
        "stake": stake,
    }
    return wording.format_map(known | blanks)


def members(comparison: Comparison, group: int) -> str:
    levels = comparison.grouping.levels(comparison.groups[group])
    return members_name(levels, comparison.study.words.people)


def those_with(comparison: Comparison, outcome: int) -> str:
    return comparison.study.words.phrases[f"those_{OUTCOME_NAMES[outcome]}"]


def outcome_name(comparison: Comparison, outcome: int) -> str:
    return comparison.study.words.phrases[OUTCOME_NAMES[outcome]]


def confidence_level(comparison: Comparison) -> str:
    return f"{100 * comparison.state.confidence:.4g}%"


def small_names(comparison: Comparison) -> dict[str, str]:
    """By the label of each small group, what a chart or a table calls it."""
    sizes = comparison.totals.people.tolist()
    return {
        label: SMALL_NAME.format(group=label)
        for label, people in zip(comparison.labels, sizes, strict=True)
        if 0 < people < SMALL_GROUP
    }


def marked_labels(comparison: Comparison) -> list[str]:
    """Each group's label, with the mark of a small one."""
    small = small_names(comparison)
    return [small.get(label, label) for label in comparison.labels]


def unknowable(metric: Metric) -> str:
    """The lead of any view of a metric that cannot be known."""
    return UNKNOWABLE.format(what=metric.title, reason=metric.why_unknowable)


def by_one_estimate(comparison: Comparison, sentence: str) -> str:
    """The rates of estimated groups are weighted ones, which must not be read as known."""
    if not comparison.is_estimated:
        return sentence
    is_acronym = sentence[:2].isalpha() and sentence[:2].isupper()
    start = sentence[:1] if is_acronym else sentence[:1].lower()
    return BY_ONE_ESTIMATE.format(sentence=start + sentence[1:])


def count_format(comparison: Comparison) -> numbers.Format:
    return numbers.expected_count if comparison.is_estimated else numbers.count


def counted(comparison: Comparison) -> str:
    """What a count is of. With clusters, a row may be one of a person's several visits."""
    study = comparison.study
    return "people" if study.cluster is None else study.words.people or "rows"


def decides_nothing(before: Comparison, after: Comparison) -> str:
    """A warning for proposed cutoffs that equalize by flagging nobody, or everybody."""
    now, proposed = (
        float(METRICS["selection_rate"].value(side.counts.weight.pooled()))
        for side in (before, after)
    )
    if proposed <= now / FAR_FEWER or 1 - proposed <= (1 - now) / FAR_FEWER:
        share = {0.0: "nobody", 1.0: "everybody"}.get(proposed)
        return DECIDES_NOTHING.format(
            share=share or OF_PEOPLE.format(share=numbers.share(proposed))
        )
    return ""


def verdict_legend(comparison: Comparison, together: int = 0) -> str:
    """`together` is the number of comparisons that the intervals were corrected for."""
    state = comparison.state
    return (
        f"A verdict sets the {confidence_level(comparison)} interval of a ratio against the range "
        f"{numbers.tolerance_range(state.tolerance)}.\n"
        + (HOLD_TOGETHER.format(count=together) if together > 1 else NOT_CORRECTED)
    )


def of_pair(
    comparison: Comparison, lead: str, rests_on: Sequence[Sequence[str]] = (EVERYONE,)
) -> str:
    """A lead about the focus and the reference, with a caution where they are few.

    It is as steady as the smallest of the sets of cells that it `rests_on`.
    """
    sizes = {}
    for group in comparison.pair:
        label, people = comparison.labels[group], comparison.counts.people[group]
        if not people.total():
            return (IS_WITHHELD if comparison.is_withheld(group) else NOBODY_LEFT).format(
                group=label
            )
        sizes[group] = min(round(float(people.total(cells))) for cells in rests_on)
    return joined(by_one_estimate(comparison, lead), rests_on_few(comparison, sizes))


def rests_on_few(comparison: Comparison, people: Mapping[int, float]) -> str:
    """A caution, if a figure rests on few. `people` is their number in each of its groups."""
    few = [
        FEW_IN.format(count=count_format(comparison)(count), group=quoted(comparison.labels[group]))
        for group, count in people.items()
        if count < SMALL_GROUP
    ]
    if not few:
        return ""
    return RESTS_ON_FEW.format(counted=counted(comparison), counts=first_few_phrases(few))


def taken_alone(claim: Claim) -> str:
    if claim.verdict == claim.verdict_alone:
        return ""
    return TAKEN_ALONE.format(side=SIDES_OF_TOLERANCE[claim.verdict_alone])


def score_is_off(comparison: Comparison) -> str:
    """Groups can agree with each other on a probability that is wrong for all of them."""
    found = misstated_probability(comparison)
    if found is None:
        return ""
    mean, rate = map(numbers.rate_digits([numbers.Rates(*found)]).value, found)
    return say(comparison, SCORE_IS_OFF, mean=mean, rate=rate)


def metric_lead(comparison: Comparison, name: str) -> str:
    metric, values = comparison.study.metrics[name], comparison.values(name)
    if metric.why_unknowable:
        return unknowable(metric)
    for group in comparison.pair:
        if math.isnan(values[group]):
            who, reason = members(comparison, group), why_undefined(comparison, name, group)
            return METRIC_UNDEFINED.format(title=metric.title, members=who, reason=reason)
    form = rounding.metric_digits(comparison, name).value
    own, base = form(values[comparison.focus]), form(values[comparison.reference])
    against = METRIC_SHARE_AGAINST if metric.event else METRIC_VALUE_AGAINST
    against = say(comparison, against, base=base) if len(comparison.pair) > 1 else ""
    if not metric.event:
        value = say(comparison, METRIC_VALUE, title=metric.title, own=own, against=against)
        return of_pair(comparison, value, metric.rests_on)
    phrases = comparison.study.words.phrases
    among = metric.given and METRIC_SHARE_AMONG.format(those=phrases[f"those_{metric.given}"])
    event = phrases[f"were_{metric.event}"]
    share = say(comparison, METRIC_SHARE, among=among, own=own, event=event, against=against)
    return of_pair(comparison, share, metric.rests_on)


def two_rates(
    comparison: Comparison,
    name: str,
    *,
    who: str,
    value: str,
    others: str,
    base: str,
    is_spared: bool,
) -> str:
    """A rate of any two sides, whose names and figures are written already."""
    metric, phrases = comparison.study.metrics[name], comparison.study.words.phrases
    among = metric.given and METRIC_SHARE_AMONG.format(those=phrases[f"those_{metric.given}"])
    event = phrases[f"were_{metric.event}"] if metric.event else RIGHT
    if is_spared:
        event = phrases["were_clear"]
    return TWO_RATES.format(
        among=among, value=value, who=who, event=event, base=base, others=others
    )


def gap_unit(metric: Metric) -> str:
    return " points" if metric.is_bounded else ""


def unit_suffix(comparison: Comparison) -> str:
    policy = comparison.state.policy
    return "" if isinstance(policy, ScoreFunction) or not policy.unit else f" {policy.unit}"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(names: Sequence[str], most: int = MOST_NAMED) -> str:
    """A list of names. Use `listed` for phrases, which are never quoted."""
    return first_few_phrases([quoted(name) for name in names], most)


def first_few_phrases(phrases: Sequence[str], most: int = MOST_NAMED) -> str:
    rest = [AND_MORE.format(count=len(phrases) - most)] if len(phrases) > most else []
    return listed([*phrases[:most], *rest])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
