"""Sentences that several views share.

Wording is a constant with `{blanks}`, which the build hands to the page. A view's own wording is in
its own file.
"""

import math
from collections.abc import Sequence

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.disparities import why_undefined
from fairwidgets.core.results.impact import policy_range
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.text import numbers

SMALL_GROUP = 50
MOST_NAMED = 6
OUTCOME_NAMES = ("negative", "positive")

MEMBERS = "{group} {people}"
MEMBERS_UNNAMED = "the {group} group"
RULE = "{acted} when {model} {sign} {cutoff}"
RULE_DECIDED = "{acted}, according to the column {model}"
RULE_OF_GROUP = "{sign} {cutoff} for {group}"
RULE_OF_MORE = "{more} more groups have their own"
RULE_OF_MEDIAN = "Selected when {model} is above its median, {median}"
FILTER = "Only where {conditions}."
FILTER_CONDITION = "{covariate} is {levels}"
LEFT_OUT = "Rows left out: {reasons}."
LEGAL_NOTE = (
    "Different cutoffs by protected group are unlawful in US employment testing, and may be "
    "elsewhere. These are figures, not legal advice."
)
METRIC_UNDEFINED = "{title} is undefined for {members}: {reason}."
METRIC_VALUE = "{title} is {own} for {focus}{against}."
METRIC_VALUE_AGAINST = ", against {base} for {reference}"
METRIC_SHARE = "{among}{own} of {focus} {event}{against}."
METRIC_SHARE_AMONG = "Of {those}, "
METRIC_SHARE_AGAINST = ", against {base} of {reference}"


def say(comparison: Comparison, wording: str, **blanks: object) -> str:
    """Fill in wording. It may also use the audit's phrases, `{focus}` and `{reference}`."""
    focus, reference = (members(comparison, g) for g in (comparison.focus, comparison.reference))
    known = comparison.study.words.phrases | {"focus": focus, "reference": reference}
    return wording.format_map(known | blanks)


def members(comparison: Comparison, group: int) -> str:
    people = comparison.study.words.people
    wording = MEMBERS if people else MEMBERS_UNNAMED
    return wording.format(group=comparison.labels[group], people=people)


def those_with(comparison: Comparison, outcome: int) -> str:
    return comparison.study.words.phrases[f"those_{OUTCOME_NAMES[outcome]}"]


def outcome_name(comparison: Comparison, outcome: int) -> str:
    return comparison.study.words.phrases[OUTCOME_NAMES[outcome]]


def rule(comparison: Comparison) -> str:
    study, state = comparison.study, comparison.state
    if study.decided:
        return capitalised(say(comparison, RULE_DECIDED, model=state.model))
    sign, shared = "≥" if study.inclusive else ">", state.cutoffs[state.model]
    own = [
        RULE_OF_GROUP.format(
            sign=sign, cutoff=numbers.plain(cutoff), group=comparison.grouping.label(codes)
        )
        for codes, cutoff in sorted(state.group_cutoffs.get(state.model, {}).items())
        if cutoff != shared
    ]
    if len(own) > MOST_NAMED:
        own[MOST_NAMED:] = [RULE_OF_MORE.format(more=len(own) - MOST_NAMED)]
    for_all = say(comparison, RULE, model=state.model, sign=sign, cutoff=numbers.plain(shared))
    return capitalised(for_all) + (f" ({', '.join(own)})" if own else "")


def median_rule(comparison: Comparison) -> str:
    """Local Law 144's rule, which takes the place of the cutoff."""
    if comparison.study.decided:
        return rule(comparison)
    median = numbers.rounded_to(6, comparison.scale.median)
    return RULE_OF_MEDIAN.format(model=comparison.state.model, median=median)


def filters(comparison: Comparison) -> str:
    conditions = []
    for name, codes in comparison.state.where:
        labels = comparison.study.covariate(name).labels
        levels = " or ".join(labels[code] for code in codes)
        conditions.append(FILTER_CONDITION.format(covariate=name, levels=levels))
    return FILTER.format(conditions=" and ".join(conditions)) if conditions else ""


def exclusions(comparison: Comparison) -> str:
    reasons = [f"{rows:,} ({reason})" for reason, rows in comparison.study.excluded.items()]
    left_out = LEFT_OUT.format(reasons=", ".join(reasons)) if reasons else ""
    return joined(left_out, comparison.study.withheld)


def context(comparison: Comparison, rule: str) -> str:
    """What a figure must not be read without: its rule, its filter and who is left out."""
    return joined(f"{rule}.", filters(comparison), exclusions(comparison))


def metric_lead(comparison: Comparison, name: str) -> str:
    metric, values = comparison.study.metrics[name], comparison.values(name)
    for group in comparison.pair:
        if math.isnan(values[group]):
            who, reason = members(comparison, group), why_undefined(comparison, name, group)
            return METRIC_UNDEFINED.format(title=metric.title, members=who, reason=reason)
    form = numbers.rough_percent if metric.event else numbers.decimal
    own, base = form(values[comparison.focus]), form(values[comparison.reference])
    against = METRIC_SHARE_AGAINST if metric.event else METRIC_VALUE_AGAINST
    against = say(comparison, against, base=base) if len(comparison.pair) > 1 else ""
    if not metric.event:
        return say(comparison, METRIC_VALUE, title=metric.title, own=own, against=against)
    phrases = comparison.study.words.phrases
    among = metric.given and METRIC_SHARE_AMONG.format(those=phrases[f"those_{metric.given}"])
    event = phrases[f"were_{metric.event}"]
    return say(comparison, METRIC_SHARE, among=among, own=own, event=event, against=against)


def amount_format(comparison: Comparison) -> numbers.Format:
    """How to write an amount of the policy in force."""
    low, high = policy_range(comparison)
    return numbers.on_scale(high - low)


def unit_suffix(comparison: Comparison) -> str:
    policy = comparison.state.policy
    return "" if isinstance(policy, ScoreFunction) or not policy.unit else f" {policy.unit}"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
