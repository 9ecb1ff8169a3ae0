"""A claim on stages, as a finding shows it: on the whole of them, or on one alone."""

from collections.abc import Sequence

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.claim import Claim, Side
from fairwidgets.core.results.findings.order import stands_out
from fairwidgets.core.results.findings.stage_claims import StagePair, stage_pair_of
from fairwidgets.core.results.stages.funnel import WHOLE, gaps_in, name_alone, ratio_in
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.stages import words
from fairwidgets.text.written_claims.parts import (
    AGAINST_TOLERANCE,
    Link,
    Remark,
    Row,
    SideRow,
    Written,
    gap_row,
)

_AT_STAGE = "of those who got to “{name}”, {headline}"
_SIZE = "That is {points} points {direction}{excess}."
_EXCESS = ", or about {count} {people}"
_CERTAINTY = "With {level} confidence the gap is {least}, {verdict} the tolerance."
_MAY_BE_CHANCE = "It may be chance."
_OPEN = "At one stage or more, a gap is neither shown nor ruled out for {groups}."


def written(claim: Claim) -> Written:
    pair = stage_pair_of(claim)
    comparison, digits = pair.comparison, words.digits_of(pair.comparison, pair.counts)
    stage = "" if pair.place is None else pair.stages[pair.place].name
    did = "passed it" if stage else words.event(comparison, pair.stages, len(pair.stages) - 1)
    headline = words.headline(comparison, pair.counts, did, pair.worse, against=pair.better)
    as_ratio = rounding.ratio_format(comparison)
    people = {pair.worse: claim.own.out_of, pair.better: claim.other.out_of}
    heading = f"Passed “{stage}”" if stage else sentences.capitalised(did)
    return Written(
        name=name_alone(stage) if stage else WHOLE,
        measure=f"the stage “{stage}”" if stage else "the stages from end to end",
        verdict=claim.verdict,
        headline=_AT_STAGE.format(name=stage, headline=headline) if stage else headline,
        size=_size(claim, digits),
        certainty=_certainty(claim, digits),
        cautions=sentences.joined(
            sentences.taken_alone(claim),
            _where_it_arises(claim),
            sentences.rests_on_few(comparison, people),
        ),
        heading=heading + (", weighted" if comparison.study.weighted else ""),
        own=_side_row(comparison.labels[pair.worse], claim.own, digits),
        other=_side_row(comparison.labels[pair.better], claim.other, digits),
        gap=gap_row(numbers.signed(digits.size)(claim.gap.value), claim.gap, digits),
        relative=Row(
            "Ratio",
            value=as_ratio(claim.ratio.value),
            interval=f"{as_ratio(claim.ratio.low)} to {as_ratio(claim.ratio.high)}",
        ),
        link=_link(pair),
    )


def _size(claim: Claim, digits: numbers.Digits) -> str:
    comparison, excess = stage_pair_of(claim).comparison, ""
    if not comparison.study.weighted:  # Weights may be on any scale, so they give no number.
        people = comparison.study.words.people or sentences.counted(comparison)
        excess = _EXCESS.format(count=numbers.fixed(0)(claim.excess), people=people)
    direction = "more" if claim.gap.value > 0 else "fewer"
    return _SIZE.format(
        points=digits.size(abs(claim.gap.value)), direction=direction, excess=excess
    )


def _where_it_arises(claim: Claim) -> str:
    if claim.kind != "funnel" or not claim.is_real:
        return ""
    comparison, stages, _, worse, better = stage_pair_of(claim)
    against_better = comparison.at(reference=comparison.groups[better])
    by_stage = [ratio_in(gaps_in(against_better, stage.own), worse) for stage in stages]
    return words.where_it_arises(comparison, stages, by_stage, claim.ratio.value, (worse, better))


def _certainty(claim: Claim, digits: numbers.Digits) -> str:
    if not claim.is_real:
        return _MAY_BE_CHANCE
    is_visible = claim.sure_gap >= numbers.VISIBLE_GAP
    return _CERTAINTY.format(
        level=sentences.confidence_level(stage_pair_of(claim).comparison),
        least=f"at least {digits.at_least(claim.sure_gap)} points" if is_visible else "real",
        verdict=AGAINST_TOLERANCE[claim.verdict],
    )


def _side_row(name: str, side: Side, digits: numbers.Digits) -> SideRow:
    form = digits.value
    if form(side.low) == form(side.high):  # One more decimal, so as not to read "76% to 76%".
        form = numbers.in_percent(digits.decimals - 1).value
    return SideRow(
        name=name,
        value=digits.value(side.value),
        interval=f"{form(side.low)} to {form(side.high)}",
        counted=f"{numbers.count(side.count)} of {numbers.count(side.out_of)}",
        is_small=side.out_of < sentences.SMALL_GROUP,
        places=(side.value, side.low, side.high),
    )


def _link(pair: StagePair) -> Link:
    """Whoever is worse off is the focus, so that the view has the finding's own ratios."""
    groups, labels_of = pair.comparison.groups, pair.comparison.grouping.labels
    patch = {"focus": labels_of(groups[pair.worse]), "reference": labels_of(groups[pair.better])}
    return Link(view="Funnel", invitation="See it stage by stage", patch=patch, choices={})


def remarks(comparison: Comparison, claims: Sequence[Claim]) -> list[Remark]:
    """The groups that have no finding on stages, and are not within tolerance at them all."""
    open_groups, with_findings = set(), set()
    for claim in claims:
        pair = stage_pair_of(claim)
        [group] = {pair.worse, pair.better} - {comparison.reference}
        if stands_out(claim, comparison.state.tolerance):
            with_findings.add(group)
        elif claim.kind == "stage" and claim.verdict != "within":
            open_groups.add(group)
    sizes = comparison.totals.people
    # A small group has a remark of its own.
    named = [
        group for group in open_groups - with_findings if sizes[group] >= sentences.SMALL_GROUP
    ]
    largest_first = sorted(named, key=comparison.ranks.__getitem__)
    if not largest_first:
        return []
    groups = sentences.first_few([comparison.labels[group] for group in largest_first])
    return [Remark("open", "stages", _OPEN.format(groups=groups), is_untold=False)]
