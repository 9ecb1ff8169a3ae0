"""A claim on the rates of estimated groups, as a finding shows it: with both of its estimates."""

from collections.abc import Sequence

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.claim import Claim, Side
from fairwidgets.core.results.findings.estimated_claims import EstimatedPair
from fairwidgets.core.results.findings.order import opposites_differ, stands_out
from fairwidgets.core.schema import Json
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.estimated import words
from fairwidgets.text.written_claims.parts import (
    AGAINST_TOLERANCE,
    Link,
    Remark,
    Row,
    SideRow,
    Written,
    gap_row,
)

_CERTAINTY = "It is {least}, {verdict} the tolerance."
_OPPOSITES = "But that is a ratio of two high rates, whose opposites differ more."
_WITHIN = "By both estimates, {measure} is within tolerance for {groups}, against {reference}."
_OPEN = "Allowing for both estimates, a gap{where} is neither shown nor ruled out for {groups}."
_ON_SOME = " on some measures"


def _pair_of(claim: Claim) -> EstimatedPair:
    assert isinstance(claim.basis, EstimatedPair)
    return claim.basis


def written(claim: Claim) -> Written:
    pair = _pair_of(claim)
    comparison, metric = pair.comparison, pair.comparison.study.metrics[claim.metric]
    own, other = (pair.base, pair.group) if pair.is_reversed else (pair.group, pair.base)
    digits = rounding.metric_digits(comparison, metric.name)
    as_ratio = rounding.ratio_format(comparison)
    both_gaps = words.either(claim.gap.value, pair.gap_linear, numbers.signed(digits.size))
    title = metric.title
    if metric.name == "selection_rate":
        phrases = comparison.study.words.phrases
        title = sentences.capitalised(phrases["spared" if claim.is_spared else "acted"])
    return Written(
        name=metric.name,
        measure=metric.name_in_sentence,
        verdict=claim.verdict,
        headline=_headline(claim, own, other, digits),
        size=words.two_gaps(claim.gap.value, pair.gap_linear, digits.size, " points"),
        certainty=_certainty(claim, digits),
        cautions=sentences.joined(
            sentences.taken_alone(claim),
            _opposites(claim),
            words.vagueness(comparison, [own, other]),
        ),
        heading=words.HEADING.format(title=title),
        own=_side_row(comparison.labels[own], claim.own, pair.own_linear, digits),
        other=_side_row(comparison.labels[other], claim.other, pair.other_linear, digits),
        gap=gap_row(both_gaps, claim.gap, digits),
        relative=Row(
            "Ratio",
            value=words.either(claim.ratio.value, pair.ratio_linear, as_ratio),
            interval=f"{as_ratio(claim.ratio.low)} to {as_ratio(claim.ratio.high)}",
        ),
        link=_link(claim, own, other),
    )


def _headline(claim: Claim, own: int, other: int, digits: numbers.Digits) -> str:
    comparison = _pair_of(claim).comparison
    rates = sentences.two_rates(
        comparison,
        claim.metric,
        who=sentences.members(comparison, own),
        value=digits.value(claim.own.value),
        others=sentences.members(comparison, other),
        base=digits.value(claim.other.value),
        is_spared=claim.is_spared,
    )
    return sentences.by_one_estimate(comparison, rates)


def _certainty(claim: Claim, digits: numbers.Digits) -> str:
    if not claim.is_real:
        return words.MAY_BE_NO_GAP
    is_visible = claim.sure_gap >= numbers.VISIBLE_GAP
    least = f"very likely at least {digits.at_least(claim.sure_gap)}" if is_visible else "real"
    return _CERTAINTY.format(least=least, verdict=AGAINST_TOLERANCE[claim.verdict])


def _opposites(claim: Claim) -> str:
    """Why a gap that is within tolerance is a finding all the same."""
    tolerance = _pair_of(claim).comparison.state.tolerance
    return _OPPOSITES if claim.verdict == "within" and opposites_differ(claim, tolerance) else ""


def _side_row(name: str, side: Side, linear: float, digits: numbers.Digits) -> SideRow:
    return SideRow(
        name=name,
        value=words.either(side.value, linear, digits.value),
        interval=f"{digits.value(side.low)} to {digits.value(side.high)}",
        counted=numbers.expected_count(side.out_of),
        is_small=side.out_of < sentences.SMALL_GROUP,
        places=(side.value, side.low, side.high),
    )


def _link(claim: Claim, own: int, other: int) -> Link:
    """Whoever is worse off is the focus, so that the view has the finding's own ratios."""
    comparison = _pair_of(claim).comparison
    labels_of = comparison.grouping.labels
    patch: Json = {
        "group_by": list(comparison.state.group_by),
        "focus": labels_of(comparison.groups[own]),
        "reference": labels_of(comparison.groups[other]),
    }
    if claim.is_spared:  # Only that view has the share who are not flagged.
        return Link("AdverseImpact", "See it as adverse impact", patch, {"against": "reference"})
    patch["metric"] = claim.metric
    return Link("Disparities", "See it beside the other groups", patch, {"simultaneous": False})


def remarks(comparison: Comparison, claims: Sequence[Claim]) -> list[Remark]:
    """The groups in force that have no finding: where they are within tolerance, and where open."""
    if not comparison.is_estimated:
        return []
    within: dict[str, set[int]] = {}
    open_groups, with_findings = set(), set()
    for claim in claims:
        pair = _pair_of(claim)
        if pair.comparison.grouping is not comparison.grouping:
            continue
        if stands_out(claim, comparison.state.tolerance):
            with_findings.add(pair.group)
        elif pair.base != comparison.reference:
            continue
        elif claim.verdict == "within":
            within.setdefault(claim.metric, set()).add(pair.group)
        else:
            open_groups.add(pair.group)

    def named(groups: set[int]) -> str:
        largest_first = sorted(groups, key=comparison.ranks.__getitem__)
        return sentences.first_few([comparison.labels[group] for group in largest_first])

    said = []
    for name, groups in within.items():
        sentence = _WITHIN.format(
            measure=comparison.study.metrics[name].name_in_sentence,
            groups=named(groups),
            reference=comparison.labels[comparison.reference],
        )
        said.append(Remark("within", name, sentence, is_untold=False))
    if unsettled := open_groups - with_findings:
        is_partly_within = any(unsettled & groups for groups in within.values())
        sentence = _OPEN.format(where=_ON_SOME if is_partly_within else "", groups=named(unsettled))
        said.append(Remark("open", "groups", sentence))
    if vague := words.vagueness(comparison, comparison.ranked):
        said.append(Remark("too_small", "groups", vague))
    return said
