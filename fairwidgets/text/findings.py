"""Findings in words."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.names import members_name, quoted
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.claims import outcome_rates_differ
from fairwidgets.core.results.findings.conditions import Conditions, group_conditions
from fairwidgets.core.results.findings.order import opposites_differ, stands_out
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
SIZE = "That is {points} points {direction}{excess}{cost}."
EXCESS = ", or about {count} {people}"
WORKS_AGAINST = "So the score works against {who}."
SUMMED = "Summed score by score, the gap is {points} points{excess}."
OUTCOME_RATES = "The shares who {were_positive} are {value} and {base}."
SIZE_IN_AMOUNT = "That is {amount} {direction}."
MORE, FEWER, HIGHER, LOWER = "more", "fewer", "higher", "lower"
COST = ", and a mean {stake} {amount} {direction}"
CERTAINTY = {
    "outside": "With {level} confidence the gap is {least}, and beyond the tolerance.",
    "inconclusive": "With {level} confidence the gap is {least}, but may be within the tolerance.",
    "within": "With {level} confidence the gap is {least}, and within the tolerance.",
}
AT_LEAST, REAL = "at least {size}", "real"
RIGHT = "got the right decision"
POINTS = "{points} points"
SMALL = {
    "own": "The first group is small: {counts} {people}.",
    "other": "The second group is small: {counts} {people}.",
    "both": "Both groups are small: {counts} {people}.",
}
OPPOSED = "The finding on {measure} points the other way{why}."
WHY_OPPOSED = ": the groups differ in how many {were_positive}, so the measures cannot all be equal"
SET_ASIDE = "Set aside, since {reason}: {headline}"
REASONS = {
    "unknown": "an unknown group is no benchmark",
    "stratum": "it is not about a group",
    "other": "it adds nothing sure to the comparisons of groups",
}
WITHIN = "{title} is within tolerance for {groups}, against {base}."
OPPOSITES = (
    "But that is a ratio of two high rates, whose opposites differ more: "
    "{value} for {who}, against {base} for {others}."
)
OPPOSITES_AT_SCORE = (
    "But that is a ratio of two high rates, whose opposites differ more: "
    "{value} for {who}, against {base} for {others} with the same scores."
)
UNSETTLED = "Unsettled for {groups}: no gap is shown, but one cannot be ruled out."
ON_MEASURES = "{group} ({measures})"
TOO_SMALL = "Too few people to tell: {groups}."
CALIBRATION_AWAITED = "Calibration is left out of this list until Python has worked it out."
NOTHING = "No gap stands out from chance, in {count} {comparisons}."
NO_FINDING = "In {count} {comparisons}, every gap that stands out from chance is {why}."
TOLERATED, ALL_SET_ASIDE = "within tolerance", "set aside"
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
    study, noun = comparison.study, comparison.study.words.people
    levels, strata = [], []
    for column, code in who:
        factor = study.factors[column]
        if column < len(study.groups):
            levels.append(study.level_names[column][code])
        else:
            strata.append(sentences.condition(study, factor.name, [factor.labels[code]]))
    members = members_name(levels, noun) if levels else noun or ANYONE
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
    error: float = 0.0,
) -> str:
    metric, phrases = comparison.study.metrics[name], comparison.study.words.phrases
    among = metric.given and sentences.METRIC_SHARE_AMONG.format(
        those=phrases[f"those_{metric.given}"]
    )
    event = phrases[f"were_{metric.event}"] if metric.event else RIGHT
    if is_spared:
        event = phrases["were_clear"]
    digits = sentences.metric_digits(comparison, name, numbers.Rates(value, base, error))
    shares = {"value": digits.value(value), "base": digits.value(base)}
    return RATE.format(among=among, who=who, event=event, others=others, **shares)


def in_words(comparison: Comparison, found: Findings) -> list[Said]:
    """The claims, and then what was not claimed. It is never empty."""
    if not found.judged and not found.claims and not found.set_aside:
        return [Said("none", None, "inconclusive", ALONE)]
    said = [_claim(comparison, claim) for claim in found.claims]

    def add_to(place: int, sentence: str) -> None:
        said[place] = said[place]._replace(detail=sentences.joined(said[place].detail, sentence))

    if opposed := _first_opposed(found.claims):
        earlier, later = opposed
        add_to(later, _points_the_other_way(comparison, found.claims[earlier]))
    if not said:
        said = [_no_finding(found)]
    elif comparison.state.favorable is None:
        side = sentences.SIDES[is_benefit(comparison)]
        add_to(0, sentences.say(comparison, sentences.ASSUMED, side=side))
    said += [_claim(comparison, claim)._replace(is_further=True) for claim in found.further]
    return [
        *said,
        *set_aside(comparison, found),
        *_within(comparison, found),
        *_open(comparison, found),
    ]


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


def _rates(claim: Claim) -> numbers.Rates:
    """A sure gap is real. Of any other, digits within half of its interval would be noise."""
    half_width = 0 if claim.sure_gap > 0 else (claim.gap.high - claim.gap.low) / 2
    return numbers.Rates(claim.own.value, claim.other.value, half_width / numbers.ERRORS_IN_NOISE)


def _digits(comparison: Comparison, claim: Claim) -> numbers.Digits:
    """Those of the claim's metric in every view, or more if its own two sides need them."""
    if claim.metric == "delta":
        return sentences.amount_digits(comparison)
    if claim.metric == "calibration":
        return numbers.rate_digits([_rates(claim)])
    return sentences.metric_digits(comparison, claim.metric, _rates(claim))


def _headline(comparison: Comparison, claim: Claim) -> str:
    who = named(comparison, claim.who)
    others = EVERYONE_ELSE if claim.against is None else named(comparison, claim.against)
    value, base = claim.own.value, claim.other.value
    if claim.metric == "delta":
        those = sentences.those_with(comparison, int(is_benefit(comparison)))
        means = {"value": _amount(comparison, value), "base": _amount(comparison, base)}
        return sentences.say(comparison, IMPACT, those=those, who=who, others=others, **means)
    if claim.metric == "calibration":
        ratio = sentences.ratio_format(comparison)(claim.ratio.value)
        return sentences.say(comparison, CALIBRATION, who=who, others=others, ratio=ratio)
    return rate_headline(
        comparison, claim.metric, who, value, others, base, claim.is_spared, _rates(claim).error
    )


def stated(comparison: Comparison, claim: Claim) -> str:
    return sentences.capitalised(_headline(comparison, claim))


def cautions(comparison: Comparison, claim: Claim) -> list[str]:
    """What a claim's verdict must not be read without."""
    is_misleading = claim.verdict == "within" and opposites_differ(
        claim, comparison.state.tolerance
    )
    return [
        _opposites(comparison, claim) if is_misleading else "",
        _outcome_rates(comparison, claim),
        _smallness(comparison, claim),
    ]


def _claim(comparison: Comparison, claim: Claim) -> Said:
    detail = sentences.joined(
        size(comparison, claim), _certainty(comparison, claim), *cautions(comparison, claim)
    )
    return Said(claim.kind, claim.metric, claim.verdict, stated(comparison, claim), detail, claim)


def _amount(comparison: Comparison, value: float) -> str:
    return sentences.amount_format(comparison)(value) + sentences.unit_suffix(comparison)


def people(comparison: Comparison) -> str:
    return comparison.study.words.people or sentences.counted(comparison)


def size(comparison: Comparison, claim: Claim) -> str:
    gap = claim.gap.value
    if claim.metric == "delta":
        direction = HIGHER if gap > 0 else LOWER
        return SIZE_IN_AMOUNT.format(amount=_amount(comparison, abs(gap)), direction=direction)
    digits = _digits(comparison, claim)
    points, excess = digits.size(abs(claim.own.value - claim.other.value)), ""
    # Weights may be on any scale, so they give no number of people.
    if not comparison.study.weighted:
        excess = EXCESS.format(count=numbers.fixed(0)(claim.excess), people=people(comparison))
    if claim.metric == "calibration":
        return sentences.joined(
            WORKS_AGAINST.format(who=named(comparison, claim.who)),
            SUMMED.format(points=points, excess=excess) if claim.sure_gap > 0 else "",
        )
    direction = MORE if gap > 0 else FEWER
    return SIZE.format(
        points=points, direction=direction, excess=excess, cost=_cost(comparison, claim)
    )


def _cost(comparison: Comparison, claim: Claim) -> str:
    """Under a policy of two amounts, a gap in error rates is also one in amounts."""
    if (
        claim.metric not in ("fpr", "fnr")
        or not is_two_valued(comparison)
        or has_no_range(comparison)
    ):
        return ""
    least, most = policy_range(comparison)
    amount = _amount(comparison, abs(claim.gap.value) * (most - least))
    direction = LOWER if is_benefit(comparison) else HIGHER
    return sentences.say(comparison, COST, amount=amount, direction=direction)


def _certainty(comparison: Comparison, claim: Claim) -> str:
    digits = _digits(comparison, claim)
    if claim.sure_gap < numbers.VISIBLE_GAP:
        least_gap = REAL
    elif claim.metric == "delta":
        least, most = policy_range(comparison)
        least_gap = AT_LEAST.format(
            size=digits.at_least(claim.sure_gap * (most - least))
            + sentences.unit_suffix(comparison)
        )
    else:
        least_gap = AT_LEAST.format(size=POINTS.format(points=digits.at_least(claim.sure_gap)))
    level = sentences.confidence_level(comparison)
    return CERTAINTY[claim.verdict].format(level=level, least=least_gap)


def _opposites(comparison: Comparison, claim: Claim) -> str:
    wording = OPPOSITES_AT_SCORE if claim.metric == "calibration" else OPPOSITES
    value, base = 1 - claim.own.value, 1 - claim.other.value
    digits = _digits(comparison, claim)
    return wording.format(
        value=digits.value(value),
        base=digits.value(base),
        who=named(comparison, claim.who),
        others=EVERYONE_ELSE if claim.against is None else named(comparison, claim.against),
    )


def _outcome_rates(comparison: Comparison, claim: Claim) -> str:
    """A gap in selection compares whole groups, which may differ in who has the outcome."""
    value, base = claim.own.outcome_rate, claim.other.outcome_rate
    if claim.metric != "selection_rate" or not comparison.study.knows_errors:
        return ""
    if math.isnan(value) or math.isnan(base):
        return ""
    # Each gets the digits that it needs, and no more where the two are nearly equal.
    alone = [numbers.Rates(rate, rate) for rate in (value, base)]
    digits = sentences.metric_digits(comparison, "prevalence", *alone)
    return sentences.say(
        comparison, OUTCOME_RATES, value=digits.value(value), base=digits.value(base)
    )


def _smallness(comparison: Comparison, claim: Claim) -> str:
    sizes = {"own": claim.own.out_of, "other": claim.other.out_of}
    small = [side for side, count in sizes.items() if count < sentences.SMALL_GROUP]
    if not small:
        return ""
    counts = sentences.listed([numbers.count(sizes[side]) for side in small])
    return SMALL["both" if len(small) > 1 else small[0]].format(
        counts=counts, people=people(comparison)
    )


def _first_opposed(claims: list[Claim]) -> tuple[int, int] | None:
    """The places of the first two claims that each find the other's better side worse off."""
    for later, second in enumerate(claims):
        for earlier, first in enumerate(claims[:later]):
            if (first.who, first.against) == (second.against, second.who):
                return earlier, later
    return None


def _points_the_other_way(comparison: Comparison, earlier: Claim) -> str:
    measure = _in_sentence(comparison, earlier.metric)
    return OPPOSED.format(measure=measure, why=why_opposed(comparison, earlier))


def why_opposed(comparison: Comparison, claim: Claim) -> str:
    """The reason, if it holds: unequal outcome rates force some gap (equation 2.6)."""
    if claim.against is None:  # No claim is about "everyone else", so none opposes this one.
        return ""
    do_differ = outcome_rates_differ(comparison, claim.who, claim.against)
    return sentences.say(comparison, WHY_OPPOSED) if do_differ else ""


def _title(comparison: Comparison, metric: str) -> str:
    return TITLES.get(metric) or comparison.study.metrics[metric].title


def _in_sentence(comparison: Comparison, metric: str) -> str:
    title = _title(comparison, metric)
    return title if metric == "delta" else title.lower()


def _no_finding(found: Findings) -> Said:
    reasons = []
    if found.has_tolerated:
        reasons.append(TOLERATED)
    if found.set_aside:
        reasons.append(ALL_SET_ASIDE)
    headline = (NO_FINDING if reasons else NOTHING).format(
        count=numbers.count(found.comparisons),
        comparisons="comparison" if found.comparisons == 1 else "comparisons",
        why=" or ".join(reasons),
    )
    is_clear = not found.set_aside and all(claim.verdict == "within" for _, claim in found.judged)
    return Said("none", None, "within" if is_clear else "inconclusive", headline)


def set_aside(comparison: Comparison, found: Findings) -> list[Said]:
    said = []
    for reason, claim in found.set_aside.items():
        headline = _headline(comparison, claim)
        sentence = SET_ASIDE.format(
            reason=REASONS[reason], headline=headline[0].lower() + headline[1:]
        )
        sentence = sentences.joined(sentence, _smallness(comparison, claim))
        said.append(Said("set_aside", claim.metric, "inconclusive", sentence))
    return said


def _largest_first(comparison: Comparison, names: dict[int, str]) -> str:
    in_order = [names[group] for group in sorted(names, key=comparison.ranks.__getitem__)]
    return sentences.first_few_phrases(in_order)


def _within(comparison: Comparison, found: Findings) -> list[Said]:
    """For each measure, the groups that are within tolerance and have no finding on it."""
    tolerance = comparison.state.tolerance
    cleared: dict[str, dict[int, Claim]] = {claim.metric: {} for _, claim in found.judged}
    for group, claim in found.judged:
        if claim.verdict == "within" and not stands_out(claim, tolerance):
            cleared[claim.metric][group] = claim

    said = []
    for metric, claims in cleared.items():
        if not claims:
            continue
        headline = WITHIN.format(
            title=_title(comparison, metric),
            groups=_largest_first(
                comparison, {group: quoted(comparison.labels[group]) for group in claims}
            ),
            base=comparison.labels[comparison.reference],
        )
        wide = [claim for claim in claims.values() if opposites_differ(claim, tolerance)]
        if wide:
            widest = max(wide, key=lambda claim: round(claim.sure_gap, 9))
            headline = sentences.joined(headline, _opposites(comparison, widest))
        said.append(Said("within", metric, "within", headline))
    return said


def too_small(comparison: Comparison, found: Findings) -> set[int]:
    """The groups with no finding whose verdict is open, and rests on few people."""
    sizes = comparison.counts.people.total(METRICS[harm_metric(comparison)].denominator)
    conditions = group_conditions(comparison)
    has_finding = {claim.who for claim in [*found.claims, *found.further]}
    return {
        group
        for group, claim in found.judged
        if claim.verdict != "within"
        and min(sizes[group], sizes[comparison.reference]) < sentences.SMALL_GROUP
        and conditions[group] not in has_finding
    }


def _open(comparison: Comparison, found: Findings) -> list[Said]:
    """The groups of which nothing sure can be said."""
    open_measures: dict[int, list[str]] = {}
    partly_within = set()
    for group, claim in found.judged:
        if claim.verdict == "within":
            partly_within.add(group)
        else:
            open_measures.setdefault(group, []).append(_in_sentence(comparison, claim.metric))

    def name(group: int) -> str:
        """If a group is called within tolerance on some measures, the others are named."""
        if group not in partly_within:
            return quoted(comparison.labels[group])
        measures = sentences.listed(open_measures[group])
        return ON_MEASURES.format(group=quoted(comparison.labels[group]), measures=measures)

    small = too_small(comparison, found)
    said = []
    for kind, wording, groups in (
        ("open", UNSETTLED, found.unsettled - small),
        ("too_small", TOO_SMALL, small),
    ):
        if groups:
            names = _largest_first(comparison, {group: name(group) for group in groups})
            said.append(Said(kind, None, "inconclusive", wording.format(groups=names)))
    return said
