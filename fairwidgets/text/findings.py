"""Findings in words."""

from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.names import members_name
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.conditions import Conditions, group_conditions
from fairwidgets.core.results.findings.ranking import Findings, find
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit
from fairwidgets.core.results.gaps.impact import has_no_range, is_two_valued, policy_range
from fairwidgets.text import numbers, sentences

FIRST_FEW = 3

WITH_STRATUM = "{members} where {conditions}"
ANYONE, EVERYONE_ELSE = "people", "everyone else"
RATE = "{among}{value} of {who} {event}, against {base} of {others}."
CALIBRATION = "At the same score, {who} {were_positive} {ratio} times as often as {others}."
IMPACT = "Among {those}, the expected {stake} is {value} for {who}, against {base} for {others}."
SIZE = "That is {points} points {direction}, or about {excess} {people}{cost}."
SIZE_IN_AMOUNT = "That is {amount} {direction}."
MORE, FEWER, HIGHER, LOWER = "more", "fewer", "higher", "lower"
COST = ", and a mean {stake} {amount} {direction}"
CERTAINTY = {
    "outside": "With {level} confidence the gap is {least}, and beyond the tolerance.",
    "inconclusive": "With {level} confidence the gap is {least}, but may be within the tolerance.",
}
AT_LEAST, REAL = "at least {size}", "real"
RIGHT = "got the right decision"
POINTS = "{points} points"
WITHIN = "{title} is within tolerance for {groups}, against {base}."
OPPOSITES = (
    "But that is a ratio of two high rates, whose opposites differ more: "
    "{value} for {who}, against {base} for {others}."
)
UNSETTLED = "Unsettled for {groups}: no gap is shown, but one cannot be ruled out."
TOO_SMALL = "Too few people to tell: {groups}."
NOTHING = "No gap stands out from chance, in {count} {comparisons}."
TOLERATED = "In {count} {comparisons}, every gap that stands out from chance is within tolerance."
ALONE = "Findings compare groups, and there are not two here."
TITLES = {"calibration": "Calibration", "delta": "Δ"}


class Said(NamedTuple):
    kind: str
    metric: str | None
    verdict: str
    headline: str
    detail: str = ""
    claim: Claim | None = None
    # True for a claim that a short list has no room for.
    is_further: bool = False


def named(comparison: Comparison, who: Conditions) -> str:
    """Some people, by their groups and then by their strata."""
    study, people = comparison.study, comparison.study.words.people
    levels, strata = [], []
    for column, code in who:
        factor = study.factors[column]
        if column < len(study.groups):
            levels.append(study.level_names[column][code])
        else:
            strata.append(sentences.condition(study, factor.name, [factor.labels[code]]))
    members = members_name(levels, people) if levels else people or ANYONE
    return (
        WITH_STRATUM.format(members=members, conditions=" and ".join(strata)) if strata else members
    )


def rate_headline(
    comparison: Comparison,
    name: str,
    who: str,
    value: float,
    others: str,
    base: float,
    is_spared: bool = False,
) -> str:
    metric, phrases = comparison.study.metrics[name], comparison.study.words.phrases
    among = metric.given and sentences.METRIC_SHARE_AMONG.format(
        those=phrases[f"those_{metric.given}"]
    )
    event = phrases[f"were_{metric.event}"] if metric.event else RIGHT
    if is_spared:
        event = phrases["were_clear"]
    shares = {"value": numbers.rough_percent(value), "base": numbers.rough_percent(base)}
    return RATE.format(among=among, who=who, event=event, others=others, **shares)


def in_words(comparison: Comparison, found: Findings) -> list[Said]:
    """The claims, and then what was not claimed. It is never empty."""
    if not found.judged and not found.claims:
        return [Said("none", None, "inconclusive", ALONE)]
    said = [_claim(comparison, claim) for claim in found.claims]
    if not said:
        noun = "comparison" if found.comparisons == 1 else "comparisons"
        wording = TOLERATED if found.has_tolerated else NOTHING
        nothing = wording.format(count=numbers.count(found.comparisons), comparisons=noun)
        is_clear = all(claim.verdict == "within" for _, claim in found.judged)
        said = [Said("none", None, "within" if is_clear else "inconclusive", nothing)]
    elif comparison.state.favorable is None:
        assumed = sentences.say(
            comparison, sentences.ASSUMED, side=sentences.SIDES[is_benefit(comparison)]
        )
        said[0] = said[0]._replace(detail=sentences.joined(said[0].detail, assumed))
    said += [_claim(comparison, claim)._replace(is_further=True) for claim in found.further]
    return [*said, *_unclaimed(comparison, found)]


def first_findings(comparison: Comparison) -> list[str]:
    """What a summary opens with."""
    found = find(comparison)
    said = in_words(comparison, found._replace(further=found.further[:FIRST_FEW]))[:FIRST_FEW]
    return [sentences.joined(each.headline, each.detail) for each in said]


def findings_table(comparison: Comparison) -> pd.DataFrame:
    def key(who: Conditions) -> Hashable:
        levels = tuple(comparison.study.factors[column].levels[code] for column, code in who)
        return levels if len(levels) > 1 else levels[0]

    rows = [
        {
            "kind": said.kind,
            "group": said.claim and key(said.claim.who),
            "metric": said.metric,
            "verdict": said.verdict,
            "sentence": sentences.joined(said.headline, said.detail),
        }
        for said in in_words(comparison, find(comparison))
    ]
    return pd.DataFrame(rows, dtype=object)


def _claim(comparison: Comparison, claim: Claim) -> Said:
    who, gap = named(comparison, claim.who), claim.gap.value
    others = EVERYONE_ELSE if claim.against is None else named(comparison, claim.against)
    least, most = policy_range(comparison)

    def amount(value: float) -> str:
        return sentences.amount_format(comparison)(value) + sentences.unit_suffix(comparison)

    if claim.metric == "delta":
        those = sentences.those_with(comparison, int(is_benefit(comparison)))
        means = {"value": amount(claim.own.value), "base": amount(claim.other.value)}
        headline = sentences.say(comparison, IMPACT, those=those, who=who, others=others, **means)
        size = SIZE_IN_AMOUNT.format(
            amount=amount(abs(gap)), direction=HIGHER if gap > 0 else LOWER
        )
        surely = amount(claim.sure_gap * (most - least))
    else:
        if claim.metric == "calibration":
            ratio = numbers.decimal(claim.ratio.value)
            headline = sentences.say(comparison, CALIBRATION, who=who, others=others, ratio=ratio)
        else:
            headline = rate_headline(
                comparison,
                claim.metric,
                who,
                claim.own.value,
                others,
                claim.other.value,
                claim.is_spared,
            )
        has_cost = (
            claim.metric in ("fpr", "fnr")
            and is_two_valued(comparison)
            and not has_no_range(comparison)
        )
        direction = LOWER if is_benefit(comparison) else HIGHER
        cost = sentences.say(
            comparison, COST, amount=amount(abs(gap) * (most - least)), direction=direction
        )
        size = SIZE.format(
            points=numbers.points(abs(gap)),
            direction=MORE if gap > 0 else FEWER,
            excess=numbers.fixed(0)(claim.excess),
            people=comparison.study.words.people or sentences.counted(comparison),
            cost=cost if has_cost else "",
        )
        surely = POINTS.format(points=numbers.points(claim.sure_gap))
    least_gap = AT_LEAST.format(size=surely) if claim.sure_gap >= numbers.VISIBLE_GAP else REAL
    certainty = CERTAINTY[claim.verdict].format(
        level=sentences.confidence_level(comparison), least=least_gap
    )
    detail = sentences.joined(size, certainty)
    return Said(
        claim.kind, claim.metric, claim.verdict, sentences.capitalised(headline), detail, claim
    )


def _unclaimed(comparison: Comparison, found: Findings) -> list[Said]:
    def labels(groups: set[int]) -> str:
        names = [
            comparison.labels[group] for group in sorted(groups, key=comparison.ranks.__getitem__)
        ]
        return sentences.first_few(names, sentences.MOST_NAMED)

    said, base = [], comparison.labels[comparison.reference]
    for name in dict.fromkeys(claim.metric for _, claim in found.judged):
        if groups := {
            g for g, each in found.judged if (each.metric, each.verdict) == (name, "within")
        }:
            title = TITLES.get(name) or comparison.study.metrics[name].title
            headline = WITHIN.format(title=title, base=base, groups=labels(groups))
            judged = [each for _, each in found.judged if each.metric == name]
            headline = sentences.joined(headline, _wider_opposites(comparison, judged))
            said.append(Said("within", name, "within", headline))
    sizes = comparison.counts.people.total(METRICS[harm_metric(comparison)].denominator)
    conditions, listed = group_conditions(comparison), {claim.who for claim in found.claims}
    small = {
        group
        for group, each in found.judged
        if min(sizes[[group, comparison.reference]]) < sentences.SMALL_GROUP
        and each.verdict != "within"
        and conditions[group] not in listed
    }
    for kind, wording, which in (
        ("open", UNSETTLED, found.unsettled - small),
        ("too_small", TOO_SMALL, small),
    ):
        if which:
            said.append(Said(kind, None, "inconclusive", wording.format(groups=labels(which))))
    return said


def _wider_opposites(comparison: Comparison, judged: list[Claim]) -> str:
    """92% against 98% who repay is within tolerance, and is four times as many defaults."""

    def is_wide(each: Claim) -> bool:
        rarer = 1 - max(each.own.value, each.other.value)
        is_beyond = rarer < comparison.state.tolerance * (rarer + each.sure_gap)
        return each.verdict == "within" and each.metric != "delta" and is_beyond

    widest = max(filter(is_wide, judged), key=lambda each: round(each.sure_gap, 9), default=None)
    if widest is None or widest.against is None:
        return ""
    return OPPOSITES.format(
        value=numbers.rough_percent(1 - widest.own.value),
        base=numbers.rough_percent(1 - widest.other.value),
        who=named(comparison, widest.who),
        others=named(comparison, widest.against),
    )
