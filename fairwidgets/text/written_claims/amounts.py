"""A claim on an amount, as a finding shows it.

A ratio means little for a rate of interest. So nothing here calls a gap within the tolerance.
"""

import math
from collections.abc import Sequence

from fairwidgets.core.arrays import NOISE
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.amounts.gaps import main_kind
from fairwidgets.core.results.findings.amount_claims import AmountPair, pair_of
from fairwidgets.core.results.findings.claim import Claim, Side, distance_from_zero
from fairwidgets.core.results.findings.claims import groups_in_depth
from fairwidgets.core.results.gaps.estimated import too_vague
from fairwidgets.text import amount_words, numbers, rounding, sentences
from fairwidgets.text.estimated import words
from fairwidgets.text.written_claims.parts import Link, Remark, Row, SideRow, Written

_MEASURES = {"mean": "“{name}”", "same_score": "“{name}” at the same score"}
_SIZE = "That is {size} {direction}{deviations}."
_SIZE_AT_SCORE = "That is {size} standard deviations."
_AT_LEAST = "With {level} confidence the gap is at least {size}."
_AT_LEAST_BY_BOTH = "It is very likely at least {size}."
_BESIDE_THE_OTHERS = "See it beside the other groups"
_BEYOND = "The ratio, {ratio}, is beyond the tolerance."
_MAY_BE_CHANCE = "It may be chance."
_AT_THEIR_SCORES = "{group}, at the scores of {reference}"
_IN_DEVIATIONS = "Gap, in standard deviations"
_INVITATIONS = {"mean": "See the distributions", "same_score": "See it along the score"}
_NO_GAP = (
    "No gap in {measure} stands out from chance for {groups}, against {reference}, allowing for "
    "the search.{widest}"
)
_WIDEST = " One of up to {size} cannot be ruled out."
_TOO_FEW = "Too few {counted} to compare {measure} with {reference}: {groups}."
_ONLY_LARGEST = "Only the {count} largest groups were compared on {measure}."
_NEEDS_ROWS = (
    "The gap in {measure} is not in this list: it needs the rows, and there are none here."
)
# The picture spans at least so many standard deviations, so that a slight gap looks slight.
_LEAST_DEVIATIONS = 1.0
# Where an amount does not vary, rounding alone leaves an interval of about this share of it.
_ROUNDING = 1e-7


def written(claim: Claim) -> Written:
    as_if_known = _of_known_groups(claim)
    return as_if_known if pair_of(claim).gaps.span is None else _with_both(claim, as_if_known)


def _with_both(claim: Claim, weighted: Written) -> Written:
    """For estimated groups, the regression's figure stands beside each weighted one."""
    pair = pair_of(claim)
    comparison, digits = pair.comparison, amount_words.digits_of(pair.gaps)
    groups = [pair.group, comparison.reference]
    sides = list(reversed(groups)) if pair.is_reversed else groups
    own, other = (words.two_means(pair.gaps, "own", group) for group in sides)
    gap, linear_gap = claim.gap.value, own.linear - other.linear
    who, others = (sentences.members(comparison, group) for group in sides)
    worse_off = amount_words.who_is_worse_off(comparison, pair.kind, gap, who, others)

    def side_row(row: SideRow, mean: words.Both, side: Side) -> SideRow:
        value = words.either(mean.weighted, mean.linear, digits.value)
        return row._replace(value=value, counted=numbers.expected_count(side.out_of))

    certainty = words.MAY_BE_NO_GAP
    if claim.is_real:
        certainty = _AT_LEAST_BY_BOTH.format(size=_least(claim, digits))
    return weighted._replace(
        size=words.two_gaps(gap, linear_gap, digits.size),
        certainty=sentences.joined(certainty, worse_off if claim.is_real else ""),
        heading=words.HEADING.format(title=amount_words.title(comparison, pair.name, "mean")),
        own=side_row(weighted.own, own, claim.own),
        other=side_row(weighted.other, other, claim.other),
        gap=weighted.gap._replace(value=words.either(gap, linear_gap, numbers.signed(digits.size))),
        relative=weighted.relative._replace(
            value=words.either(
                _standardized(claim),
                linear_gap / pair.gaps.deviation[pair.group],
                numbers.signed(amount_words.in_deviations.size),
            )
        ),
        link=weighted.link._replace(invitation=_BESIDE_THE_OTHERS),
    )


def _of_known_groups(claim: Claim) -> Written:
    pair = pair_of(claim)
    comparison, digits = pair.comparison, amount_words.digits_of(pair.gaps)
    groups = [pair.group, comparison.reference]
    own, other = reversed(groups) if pair.is_reversed else groups
    who, others = sentences.members(comparison, own), sentences.members(comparison, other)
    worse_off = amount_words.who_is_worse_off(comparison, pair.kind, claim.gap.value, who, others)
    in_deviations = numbers.signed(amount_words.in_deviations.size)(_standardized(claim))
    return Written(
        name=pair.name,
        measure=_MEASURES[pair.kind].format(name=pair.name),
        verdict="outside" if claim.verdict == "outside" else "real",
        headline=amount_words.headline(
            comparison,
            pair.name,
            pair.kind,
            digits,
            who=who,
            value=claim.own.value,
            others=others,
            base=claim.other.value,
        ),
        size=sentences.joined(_size(claim, digits), worse_off if claim.is_real else ""),
        certainty=_certainty(claim, digits),
        cautions=amount_words.cautions(comparison, pair.name, pair.gaps, [own, other]),
        heading=amount_words.title(comparison, pair.name, "mean")
        + (", weighted" if comparison.study.weighted else ""),
        own=_side_row(claim, own, claim.own, digits),
        other=_side_row(claim, other, claim.other, digits),
        gap=_gap_row(claim, digits),
        relative=Row(_IN_DEVIATIONS, in_deviations, interval=""),
        link=_link(pair),
    )


def _standardized(claim: Claim) -> float:
    """With the sign of the claim's gap. It is NaN where everyone in a group has the same amount."""
    pair = pair_of(claim)
    return math.copysign(pair.gaps.standardized[pair.group], claim.gap.value)


def _size(claim: Claim, digits: numbers.Digits) -> str:
    gap, standardized = claim.gap.value, _standardized(claim)
    in_deviations = amount_words.in_deviations.size(abs(standardized))
    is_known = math.isfinite(standardized)
    if not gap:
        return ""
    if pair_of(claim).kind == "same_score":  # Its headline has the gap already.
        return _SIZE_AT_SCORE.format(size=in_deviations) if is_known else ""
    return _SIZE.format(
        size=digits.size(abs(gap)),
        direction=amount_words.HIGHER if gap > 0 else amount_words.LOWER,
        deviations=amount_words.DEVIATIONS.format(size=in_deviations) if is_known else "",
    )


def _certainty(claim: Claim, digits: numbers.Digits) -> str:
    if not claim.is_real:
        return _MAY_BE_CHANCE if claim.gap.value else ""
    comparison = pair_of(claim).comparison
    ratio = rounding.ratio_format(comparison)(claim.ratio.value)
    return sentences.joined(
        _AT_LEAST.format(level=sentences.confidence_level(comparison), size=_least(claim, digits)),
        _BEYOND.format(ratio=ratio) if claim.verdict == "outside" else "",
    )


def _least(claim: Claim, digits: numbers.Digits) -> str:
    """The least that a real gap can be: rounded down, unless that would read as zero."""
    least = distance_from_zero(claim.gap)
    rounded_down = digits.at_least(least)
    return rounded_down if rounded_down.strip("0.") else numbers.rounded_to(1, least)


def _gap_row(claim: Claim, digits: numbers.Digits) -> Row:
    low, high = amount_words.interval_ends(digits, claim.gap.low, claim.gap.high)
    if claim.gap.low > 0:
        low = f"+{_least(claim, digits)}"
    elif claim.gap.high < 0:
        high = f"−{_least(claim, digits)}"
    return Row("Gap", numbers.signed(digits.size)(claim.gap.value), f"{low} to {high}")


def _side_row(claim: Claim, group: int, side: Side, digits: numbers.Digits) -> SideRow:
    pair = pair_of(claim)
    labels, reference = pair.comparison.labels, pair.comparison.reference
    name = labels[group]
    if pair.kind == "same_score" and group != reference:
        name = _AT_THEIR_SCORES.format(group=name, reference=labels[reference])
    ends = [end for each in (claim.own, claim.other) for end in (each.low, each.high)]
    middle = (min(ends) + max(ends)) / 2
    width = max(max(ends) - min(ends), _LEAST_DEVIATIONS * pair.gaps.deviation[pair.group], NOISE)
    value, low, high = (0.5 + float((at - middle) / width) for at in side[:3])
    return SideRow(
        name=name,
        value=digits.value(side.value),
        interval=f"{digits.value(side.low)} to {digits.value(side.high)}",
        counted=numbers.count(side.out_of),
        is_small=side.out_of < sentences.SMALL_GROUP,
        places=(value, low, high),
    )


def _link(pair: AmountPair) -> Link:
    """The reference stays, even if it is worse off: the figures at the same score rest on it."""
    comparison = pair.comparison
    labels_of = comparison.grouping.labels
    return Link(
        view="Amounts",
        invitation=_INVITATIONS[pair.kind],
        patch={
            "group_by": list(comparison.state.group_by),
            "focus": labels_of(comparison.groups[pair.group]),
            "reference": labels_of(comparison.state.reference),
        },
        choices={"amount": pair.name, "kind": pair.kind},
    )


def remarks(comparison: Comparison, claims: Sequence[Claim]) -> list[Remark]:
    """For each amount, the groups that have no finding on it."""
    if not comparison.others:
        return []
    in_force = [
        claim for claim in claims if pair_of(claim).comparison.grouping is comparison.grouping
    ]
    said = [
        remark
        for name in comparison.study.amounts
        for remark in _on_amount(
            comparison, name, [claim for claim in in_force if pair_of(claim).name == name]
        )
    ]
    # With a decision, the remarks on rates say this.
    vague = "" if comparison.study.has_decision else words.vagueness(comparison, comparison.ranked)
    return [*said, Remark("too_small", "groups", vague)] if vague else said


def _on_amount(comparison: Comparison, name: str, claims: Sequence[Claim]) -> list[Remark]:
    kind = main_kind(comparison.study)
    blanks = {
        "measure": _MEASURES[kind].format(name=name),
        "reference": comparison.labels[comparison.reference],
        "counted": sentences.counted(comparison),
    }
    if kind == "same_score" and comparison.rows is None:
        return [Remark("open", name, _NEEDS_ROWS.format(**blanks))]

    tried = groups_in_depth(comparison) if kind == "same_score" else comparison.others
    tried = sorted(tried, key=comparison.ranks.__getitem__)
    by_group = {pair_of(each).comparison.groups[pair_of(each).group]: each for each in claims}
    small = sentences.small_names(comparison)
    no_gap, too_few, vague = {}, [], too_vague(comparison)
    for group in tried:
        claim = by_group.get(comparison.groups[group])
        label = comparison.labels[group]
        if claim is None and group in vague:
            continue  # It has its own remark.
        if claim is None:
            too_few.append(label)
        elif not claim.is_real:
            no_gap[small.get(label, label)] = claim

    said = []
    if no_gap:
        groups, widest = sentences.first_few(list(no_gap)), _widest(list(no_gap.values()))
        sentence = _NO_GAP.format(groups=groups, widest=widest, **blanks)
        said.append(Remark("open", name, sentence, is_untold=False))
    if too_few:
        groups = sentences.first_few(too_few)
        said.append(Remark("too_small", name, _TOO_FEW.format(groups=groups, **blanks)))
    if len(tried) < len(comparison.others):
        said.append(Remark("open", name, _ONLY_LARGEST.format(count=len(tried), **blanks)))
    return said


def _widest(claims: Sequence[Claim]) -> str:
    widest = max(max(-claim.gap.low, claim.gap.high) for claim in claims)
    digits = amount_words.digits_of(pair_of(claims[0]).gaps)
    is_rounding = widest <= _ROUNDING * max(abs(claims[0].own.value), 1)
    return "" if is_rounding else _WIDEST.format(size=digits.size(widest))
