"""A report's first page: what a board needs, in plain words, and all of it from the claims."""

from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import UNKNOWN
from fairwidgets.core.results.amounts.gaps import main_kind
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.estimated_claims import EstimatedPair
from fairwidgets.core.results.findings.order import is_on_rates
from fairwidgets.core.results.findings.ranking import Findings
from fairwidgets.core.results.gaps.direction import harm_metric
from fairwidgets.text import (
    amount_words,
    claim_words,
    findings,
    method,
    numbers,
    sentences,
    setting,
    written_claims,
)

_MOST_OTHERS = 2
_MOST_NAMED = 4

_GAP = "There is a gap, to the disadvantage of {who}."
_GAP_EITHER_WAY = "There is a gap between {who} and {others}."
_PAST_GAP = "A gap to the disadvantage of {who} has narrowed."
_NO_GAP = "No gap between the groups stands out from chance."
_NO_GRAVE_GAP = "No gap between the groups is shown to be beyond this audit's limit."
_ALL_WITHIN = "The gaps between the groups are within this audit's limit."
_ONLY_SET_ASIDE = "Some {figures} differ, but no finding against a group follows."
_ALONE = "There are not two groups to compare."
_CERTAINTY = {
    "outside": "The gap is too large to put down to chance, and is beyond this audit's limit.",
    "inconclusive": "The gap is unlikely to be chance, but may be within this audit's limit.",
    "within": "The gap is unlikely to be chance, and is within this audit's limit.",
}
_NOT_CHANCE = "The gap is unlikely to be chance."
_CHANGE_IS_NOT_CHANCE = "The change is unlikely to be chance."
_VERDICTS = {
    "outside": "That is beyond the limit.",
    "inconclusive": "That may be within the limit, or beyond it.",
    "within": "That is within the limit.",
}
_SINCE_CHANGE = {
    "outside": "Since then the gap is beyond this audit's limit.",
    "inconclusive": "Since then the gap may be beyond this audit's limit.",
    "within": "Since then the gap is within this audit's limit.",
}
_LIMIT = "One group's rate should be {tolerance} times another's."
_NO_LIMIT = "None: any gap that stands out from chance is a finding."
_NO_LIMIT_ON_AMOUNTS = "In an amount, any gap that stands out from chance is a finding."
_GIVEN = "The mean of {amounts}."
_PREDICTED = "{amounts}, which the score should predict. Groups are compared at the same score."
_OTHER_WAY = "Another measure finds {who} at a disadvantage{why}."
_IN_ALL = "In all there are {count} findings. The evidence follows."

_TOO_SMALL = "Too few {people} to tell: {groups}."
_UNSETTLED = "A gap{where} is neither shown nor ruled out: {groups}."
_UNKNOWN_GROUP = "For {count} {people}, {columns} is not known. They are counted apart."
_ESTIMATED = (
    "Who is in which group: the data give only each person's chances. So each gap is estimated in "
    "two ways, which rest on different assumptions, and is a finding only if both agree."
)
_NO_OUTCOME = "Whether the decisions were right cannot be told: no outcome was given."
_SCARCE_OUTCOMES = "How often the decision was wrong cannot be told, since {reason}."
_UNKNOWN_OUTCOMES = (
    "For {count} {people} the outcome is not known. They count in the share who {were_flagged}, "
    "and in no figure that needs an outcome."
)
_DEFAULT_CUTOFF = "No cutoff was given, so this one is a default. Another may give other findings."
_ASSUMED_DIRECTION = "If that is wrong, the disadvantage may lie the other way."

_CAVEAT_OF_GAP = "A gap does not show what caused it, or that anyone broke the law."
_CAVEAT_OF_NONE = "This does not show that the decision is fair."
_CAVEAT_OF_NONE_IN_AMOUNTS = "This does not show that people were treated fairly."
_CAVEAT_OF_OUTCOME = (
    "The figures trust the record of whether people {were_positive}. If it depends on a "
    "person's group, or on the decision itself, they carry the same bias."
)
_CAVEAT_OF_SELECTION = (
    "The groups may differ in what the decision should rest on, and these data cannot say."
)


class Conclusion(NamedTuple):
    verdict: str
    # The claim that the chart shows, its sentence, and how large and how sure it is.
    claim: Claim | None = None
    headline: str = ""
    detail: str = ""
    others: tuple[str, ...] = ()


def audited(comparison: Comparison) -> list[method.Entry]:
    study, tolerance = comparison.study, numbers.tolerance_range(comparison.state.tolerance)
    who = sentences.joined(method.who_is_counted(comparison), setting.filters(comparison))
    of_amounts = (_GIVEN if main_kind(study) == "mean" else _PREDICTED).format(
        amounts=method.amounts_named(comparison)
    )
    if not study.has_decision:
        is_stated = comparison.state.favorable is not None
        of_amounts = sentences.joined(of_amounts, method.direction(comparison) if is_stated else "")
        return [("Who", who), ("Amount", of_amounts), ("Limit for a gap", _NO_LIMIT)]

    entries = [("Who", who), ("Decision", f"{setting.rule(comparison)}.")]
    if study.outcome is not None:
        outcome = "Whether they {were_positive}."
        if study.words.outcome:
            outcome = "Whether they {were_positive}, according to the column {column}."
        entries.append(("Outcome", sentences.say(comparison, outcome, column=study.outcome)))
    limit = _LIMIT.format(tolerance=tolerance)
    if study.amounts:
        entries.append(("Amount", of_amounts))
        limit = sentences.joined(limit, _NO_LIMIT_ON_AMOUNTS)
    return [*entries, ("Limit for a gap", limit)]


def sides_of(comparison: Comparison, claim: Claim) -> dict[str, str]:
    who = claim_words.named(comparison, claim.who)
    return {"who": who, "others": claim_words.others_of(comparison, claim)}


def conclusion(comparison: Comparison, found: Findings) -> Conclusion:
    if not found.claims:
        return _without_findings(comparison, found)
    first = found.claims[0]
    detail = sentences.joined(
        claim_words.size(comparison, first),
        _certainty(first),
        *claim_words.cautions(comparison, first),
    )
    wording = _GAP if first.has_direction else _GAP_EITHER_WAY
    if first.kind == "past_change":
        wording = _PAST_GAP
    return Conclusion(
        verdict=wording.format(**sides_of(comparison, first)),
        claim=first,
        headline=claim_words.stated(comparison, first),
        detail=detail,
        others=_other_findings(comparison, found),
    )


def _certainty(claim: Claim) -> str:
    if claim.kind == "change":
        return sentences.joined(_CHANGE_IS_NOT_CHANCE, _SINCE_CHANGE[claim.verdict])
    if claim.kind == "past_change":
        return _CHANGE_IS_NOT_CHANCE
    return _CERTAINTY[claim.verdict] if is_on_rates(claim) else _NOT_CHANCE


def _without_findings(comparison: Comparison, found: Findings) -> Conclusion:
    """The chart is then of the pair that every view opens on."""
    if not comparison.others:
        return Conclusion(_ALONE)
    if not found.comparisons:
        return Conclusion(findings.NOTHING_COMPARED)
    if found.set_aside:
        verdict = _ONLY_SET_ASIDE.format(figures="figures" if found.of_python else "rates")
    elif findings.is_all_within(found):
        verdict = _ALL_WITHIN
    else:
        verdict = _NO_GRAVE_GAP if found.has_tolerated else _NO_GAP
    set_aside = tuple(said.headline for said in findings.set_aside(comparison, found))
    claim = _of_the_pair(comparison, found)
    if claim is None:
        return Conclusion(verdict, others=set_aside)
    return Conclusion(
        verdict=verdict,
        claim=claim,
        headline=claim_words.stated(comparison, claim),
        detail=_verdict_on(comparison, claim),
        others=set_aside,
    )


def _of_the_pair(comparison: Comparison, found: Findings) -> Claim | None:
    """The focus against the reference: on the harmful error, or else on the first amount."""
    for group, claim in found.judged:
        if (group, claim.metric) == (comparison.focus, harm_metric(comparison)):
            return claim
    groups = group_conditions(comparison)
    pair = {groups[group] for group in comparison.pair}
    of_pair = [claim for claim in found.of_python if {claim.who, claim.against} == pair]
    if comparison.is_estimated:
        of_pair.sort(key=lambda claim: claim.metric != harm_metric(comparison))
    return next(iter(of_pair), None)


def _verdict_on(comparison: Comparison, claim: Claim) -> str:
    if not is_on_rates(claim):
        words = written_claims.written(claim)
        return sentences.joined(
            words.size, "" if claim.is_real else words.certainty, words.cautions
        )
    # A claim on estimated groups is never given without its second estimate.
    both = claim_words.size(comparison, claim) if isinstance(claim.basis, EstimatedPair) else ""
    return sentences.joined(
        both, _VERDICTS[claim.verdict], *claim_words.cautions(comparison, claim)
    )


def featured(found: Findings) -> list[Claim]:
    """The findings on the first page: the gravest, the next sure ones, and one that opposes it.

    The further criteria mostly follow from the other findings, so they wait for the evidence.
    """
    if not found.claims:
        return []
    first, *rest = [*found.claims, *found.further]
    opposed = [claim for claim in rest if first.opposes(claim)]
    sure = [
        claim
        for claim in rest
        if claim.kind != "criterion"
        and (claim.verdict != "inconclusive" or not is_on_rates(claim))
        and not first.opposes(claim)
        and not _is_part_of(claim, first)
    ]
    return [first, *sure[:_MOST_OTHERS], *opposed[:1]]


def _is_part_of(claim: Claim, broader: Claim) -> bool:
    """Whether it says of Black women, for example, what the other says of Black people."""
    is_alike = claim.basis is not None and claim.metric == broader.metric
    return is_alike and set(claim.who) > set(broader.who)


def _other_findings(comparison: Comparison, found: Findings) -> tuple[str, ...]:
    first, *rest = featured(found)
    others = []
    for claim in rest:
        warning = ""
        if first.opposes(claim):
            who = claim_words.named(comparison, claim.who)
            warning = _OTHER_WAY.format(who=who, why=findings.why_opposed(comparison, first, claim))
        headline = claim_words.stated(comparison, claim)
        others.append(sentences.joined(warning, headline, _verdict_on(comparison, claim)))
    count = len(found.claims) + len(found.further)
    if count > len(rest) + 1:
        others.append(_IN_ALL.format(count=numbers.count(count)))
    return tuple(others)


def untold(comparison: Comparison, found: Findings) -> list[str]:
    """What the data could not settle, and what had to be assumed."""
    direction = ""
    if "favorable" in comparison.filled_in:
        risk = _ASSUMED_DIRECTION if found.claims else ""
        direction = sentences.joined(method.direction(comparison), risk)
    elif found.claims:
        direction = amount_words.direction_not_stated(comparison)
    remarks = written_claims.remarks(comparison, found.of_python)
    items = [
        _ESTIMATED if comparison.is_estimated else "",
        _outcomes(comparison),
        *_undecided_groups(comparison, found),
        *[remark.sentence for remark in remarks if remark.is_untold][:_MOST_OTHERS],
        _unknown_groups(comparison),
        direction,
        _DEFAULT_CUTOFF if setting.uses_default_cutoff(comparison) else "",
        sentences.joined(setting.rows_left_out(comparison), comparison.study.withheld),
    ]
    return [item for item in items if item]


def _outcomes(comparison: Comparison) -> str:
    study = comparison.study
    if study.outcome is None:
        # An amount takes the outcome's place, unless it stands beside a decision already made.
        is_replaced = study.amounts and not (study.has_decision and study.decided)
        return "" if is_replaced else _NO_OUTCOME
    if not study.outcomes_unknown:
        return ""
    reason = study.why_errors_unknowable
    unknown = float(comparison.once_each.counts.people.pooled().total(UNKNOWN))
    how_many = {"count": numbers.count(unknown), "people": claim_words.people(comparison)}
    return sentences.joined(
        _SCARCE_OUTCOMES.format(reason=reason) if reason else "",
        sentences.say(comparison, _UNKNOWN_OUTCOMES, **how_many) if unknown else "",
    )


def _undecided_groups(comparison: Comparison, found: Findings) -> list[str]:
    """Groups that mean "not known" have their own sentence."""

    def names(groups: set[int]) -> str:
        in_order = sorted(groups, key=lambda group: comparison.ranks[group])
        return sentences.first_few([comparison.labels[group] for group in in_order], _MOST_NAMED)

    unknown = comparison.grouping.unknown
    known = {group for group, codes in enumerate(comparison.groups) if codes not in unknown}
    small = findings.too_small(comparison, found) & known
    unsettled = (found.unsettled & known) - small
    items = []
    if small:
        items.append(_TOO_SMALL.format(people=claim_words.people(comparison), groups=names(small)))
    if unsettled:
        cleared = {group for group, claim in found.judged if claim.verdict == "within"}
        where = " on some measures" if unsettled & cleared else ""
        items.append(_UNSETTLED.format(groups=names(unsettled), where=where))
    return items


def _unknown_groups(comparison: Comparison) -> str:
    grouping = comparison.grouping
    groups = [at for at, codes in enumerate(comparison.groups) if codes in grouping.unknown]
    unknown = comparison.tally.people[comparison.buckets_of(groups)].sum()
    if not unknown:
        return ""
    columns = [each.name for each in grouping.factors if comparison.study.unknown_labels(each)]
    return _UNKNOWN_GROUP.format(
        count=numbers.count(unknown),
        people=claim_words.people(comparison),
        columns=" or ".join(columns),
    )


def caveat(comparison: Comparison, found: Findings) -> str:
    study = comparison.study
    of_data = method.limit_of_amounts(comparison) or _CAVEAT_OF_SELECTION
    if study.knows_errors:
        of_data = sentences.say(comparison, _CAVEAT_OF_OUTCOME)
    of_none = _CAVEAT_OF_NONE if study.has_decision else _CAVEAT_OF_NONE_IN_AMOUNTS
    return sentences.joined(_CAVEAT_OF_GAP if found.claims else of_none, of_data)
