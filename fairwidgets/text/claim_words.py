"""One claim in words: who fares worse, by how much, and how surely."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.names import members_name
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.conditions import Conditions
from fairwidgets.core.results.findings.order import opposites_differ
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.gaps.impact import has_no_range, is_two_valued, policy_range
from fairwidgets.text import numbers, rounding, sentences, setting
from fairwidgets.text.written_claims import written

WITH_STRATUM = "{members} where {conditions}"
ANYONE, EVERYONE_ELSE = "people", "everyone else"
CALIBRATION = "At the same score, {who} {were_positive} {ratio} times as often as {others}."
IMPACT = "Among {those}, the expected {stake} is {value} for {who}, against {base} for {others}."
SIZE = "That is {points} points {direction}{excess}{cost}."
EXCESS = ", or about {count} {people}"
WORKS_AGAINST = "So the score works against {who}."
SUMMED = "Summed score by score, the gap is {points} points{excess}."
OUTCOME_RATES = "Of the first group, {value} {were_positive}; of the second, {base}."
SIZE_IN_AMOUNT = "That is {amount} {direction}."
MORE, FEWER, HIGHER, LOWER = "more", "fewer", "higher", "lower"
COST = ", and a mean {stake} {amount} {direction}"
CERTAINTY = {
    "outside": "With {level} confidence the gap is {least}, and beyond the tolerance.",
    "inconclusive": "With {level} confidence the gap is {least}, but may be within the tolerance.",
    "within": "With {level} confidence the gap is {least}, and within the tolerance.",
}
AT_LEAST, REAL = "at least {size}", "real"
POINTS = "{points} points"
SMALL = {
    "own": "The first group is small: {counts} {people}.",
    "other": "The second group is small: {counts} {people}.",
    "both": "Both groups are small: {counts} {people}.",
}
OPPOSITES = (
    "But that is a ratio of two high rates, whose opposites differ more: "
    "{value} for {who}, against {base} for {others}."
)
OPPOSITES_AT_SCORE = (
    "But that is a ratio of two high rates, whose opposites differ more: "
    "{value} for {who}, against {base} for {others} with the same scores."
)


def named(comparison: Comparison, who: Conditions) -> str:
    """Some people, by their groups and then by their strata."""
    study, noun = comparison.study, comparison.study.words.people
    levels, strata = [], []
    for column, code in who:
        factor = study.factors[column]
        if column < len(study.groups):
            levels.append(study.level_names[column][code])
        else:
            strata.append(setting.condition(study, factor.name, [factor.labels[code]]))
    members = members_name(levels, noun) if levels else noun or ANYONE
    return (
        WITH_STRATUM.format(members=members, conditions=" and ".join(strata)) if strata else members
    )


def others_of(comparison: Comparison, claim: Claim) -> str:
    return EVERYONE_ELSE if claim.against is None else named(comparison, claim.against)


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
    digits = rounding.metric_digits(comparison, name, numbers.Rates(value, base, error))
    return sentences.two_rates(
        comparison,
        name,
        who=who,
        value=digits.value(value),
        others=others,
        base=digits.value(base),
        is_spared=is_spared,
    )


def _rates(claim: Claim) -> numbers.Rates:
    """A sure gap is real. Of any other, digits within half of its interval would be noise."""
    half_width = 0 if claim.sure_gap > 0 else (claim.gap.high - claim.gap.low) / 2
    return numbers.Rates(claim.own.value, claim.other.value, half_width / numbers.ERRORS_IN_NOISE)


def _digits(comparison: Comparison, claim: Claim) -> numbers.Digits:
    """Those of the claim's metric in every view, or more if its own two sides need them."""
    if claim.metric == "delta":
        return rounding.amount_digits(comparison)
    if claim.metric == "calibration":
        return numbers.rate_digits([_rates(claim)])
    return rounding.metric_digits(comparison, claim.metric, _rates(claim))


def headline_of(comparison: Comparison, claim: Claim) -> str:
    if claim.basis is not None:
        return written(claim).headline
    who = named(comparison, claim.who)
    others = others_of(comparison, claim)
    value, base = claim.own.value, claim.other.value
    if claim.metric == "delta":
        those = sentences.those_with(comparison, int(is_benefit(comparison)))
        means = {"value": _amount(comparison, value), "base": _amount(comparison, base)}
        return sentences.say(comparison, IMPACT, those=those, who=who, others=others, **means)
    if claim.metric == "calibration":
        ratio = rounding.ratio_format(comparison)(claim.ratio.value)
        return sentences.say(comparison, CALIBRATION, who=who, others=others, ratio=ratio)
    return rate_headline(
        comparison, claim.metric, who, value, others, base, claim.is_spared, _rates(claim).error
    )


def stated(comparison: Comparison, claim: Claim) -> str:
    return sentences.capitalised(headline_of(comparison, claim))


def cautions(comparison: Comparison, claim: Claim) -> list[str]:
    """What a claim's verdict must not be read without."""
    if claim.basis is not None:
        return [written(claim).cautions]
    is_misleading = claim.verdict == "within" and opposites_differ(
        claim, comparison.state.tolerance
    )
    return [
        sentences.taken_alone(claim),
        opposites_of(comparison, claim) if is_misleading else "",
        _outcome_rates(comparison, claim),
        smallness_of(comparison, claim),
    ]


def detail_of(comparison: Comparison, claim: Claim) -> str:
    return sentences.joined(
        size(comparison, claim), _certainty(comparison, claim), *cautions(comparison, claim)
    )


def _amount(comparison: Comparison, value: float) -> str:
    return rounding.amount_format(comparison)(value) + sentences.unit_suffix(comparison)


def people(comparison: Comparison) -> str:
    return comparison.study.words.people or sentences.counted(comparison)


def size(comparison: Comparison, claim: Claim) -> str:
    if claim.basis is not None:
        return written(claim).size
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
    if claim.basis is not None:
        return written(claim).certainty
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


def opposites_of(comparison: Comparison, claim: Claim) -> str:
    wording = OPPOSITES_AT_SCORE if claim.metric == "calibration" else OPPOSITES
    value, base = 1 - claim.own.value, 1 - claim.other.value
    digits = _digits(comparison, claim)
    return wording.format(
        value=digits.value(value),
        base=digits.value(base),
        who=named(comparison, claim.who),
        others=others_of(comparison, claim),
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
    digits = rounding.metric_digits(comparison, "prevalence", *alone)
    return sentences.say(
        comparison, OUTCOME_RATES, value=digits.value(value), base=digits.value(base)
    )


def smallness_of(comparison: Comparison, claim: Claim) -> str:
    sizes = {"own": claim.own.out_of, "other": claim.other.out_of}
    small = [side for side, count in sizes.items() if count < sentences.SMALL_GROUP]
    if not small:
        return ""
    counts = sentences.listed([numbers.count(sizes[side]) for side in small])
    return SMALL["both" if len(small) > 1 else small[0]].format(
        counts=counts, people=people(comparison)
    )
