"""A report's first page: what a board needs, in plain words, and all of it from the claims."""

from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import UNKNOWN
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.ranking import Findings
from fairwidgets.core.results.gaps.direction import harm_metric
from fairwidgets.text import claim_words, findings, method, numbers, sentences

_MOST_OTHERS = 2
_MOST_NAMED = 4

_GAP = "There is a gap, to the disadvantage of {who}."
_NO_GAP = "No gap between the groups stands out from chance."
_NO_GRAVE_GAP = "No gap between the groups is shown to be beyond this audit's limit."
_ALL_WITHIN = "The gaps between the groups are within this audit's limit."
_ONLY_SET_ASIDE = "Some rates differ, but no finding against a group follows."
_ALONE = "There are not two groups to compare."
_CERTAINTY = {
    "outside": "The gap is too large to put down to chance, and is beyond this audit's limit.",
    "inconclusive": "The gap is unlikely to be chance, but may be within this audit's limit.",
    "within": "The gap is unlikely to be chance, and is within this audit's limit.",
}
_VERDICTS = {
    "outside": "That is beyond the limit.",
    "inconclusive": "That may be within the limit, or beyond it.",
    "within": "That is within the limit.",
}
_LIMIT = "One group's rate should be {tolerance} times another's."
_OTHER_WAY = "Another measure finds {who} at a disadvantage{why}."
_IN_ALL = "In all there are {count} findings. The evidence follows."

_TOO_SMALL = "Too few {people} to tell: {groups}."
_UNSETTLED = "A gap{where} is neither shown nor ruled out: {groups}."
_UNKNOWN_GROUP = "For {count} {people}, {columns} is not known. They are counted apart."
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
    who = sentences.joined(method.who_is_counted(comparison), sentences.filters(comparison))
    entries = [("Who", who), ("Decision", f"{sentences.rule(comparison)}.")]
    if study.outcome is not None:
        outcome = "Whether they {were_positive}."
        if study.words.outcome:
            outcome = "Whether they {were_positive}, according to the column {column}."
        entries.append(("Outcome", sentences.say(comparison, outcome, column=study.outcome)))
    return [*entries, ("Limit for a gap", _LIMIT.format(tolerance=tolerance))]


def conclusion(comparison: Comparison, found: Findings) -> Conclusion:
    if not found.claims:
        return _without_findings(comparison, found)
    first = found.claims[0]
    detail = sentences.joined(
        claim_words.size(comparison, first),
        _CERTAINTY[first.verdict],
        *claim_words.cautions(comparison, first),
    )
    return Conclusion(
        verdict=_GAP.format(who=claim_words.named(comparison, first.who)),
        claim=first,
        headline=claim_words.stated(comparison, first),
        detail=detail,
        others=_other_findings(comparison, found),
    )


def _without_findings(comparison: Comparison, found: Findings) -> Conclusion:
    """The chart is then of the pair that every view opens on."""
    if not found.judged:
        return Conclusion(_ALONE)
    if found.set_aside:
        verdict = _ONLY_SET_ASIDE
    elif all(claim.verdict == "within" for _, claim in found.judged):
        verdict = _ALL_WITHIN
    else:
        verdict = _NO_GRAVE_GAP if found.has_tolerated else _NO_GAP
    set_aside = tuple(said.headline for said in findings.set_aside(comparison, found))
    for group, claim in found.judged:
        if (group, claim.metric) == (comparison.focus, harm_metric(comparison)):
            return Conclusion(
                verdict=verdict,
                claim=claim,
                headline=claim_words.stated(comparison, claim),
                detail=_verdict_on(comparison, claim),
                others=set_aside,
            )
    return Conclusion(verdict, others=set_aside)


def _verdict_on(comparison: Comparison, claim: Claim) -> str:
    return sentences.joined(_VERDICTS[claim.verdict], *claim_words.cautions(comparison, claim))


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
        and claim.verdict != "inconclusive"
        and not first.opposes(claim)
    ]
    return [first, *sure[:_MOST_OTHERS], *opposed[:1]]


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
    items = [
        _outcomes(comparison),
        *_undecided_groups(comparison, found),
        _unknown_groups(comparison),
        direction,
        _DEFAULT_CUTOFF if sentences.uses_default_cutoff(comparison) else "",
        sentences.joined(sentences.rows_left_out(comparison), comparison.study.withheld),
    ]
    return [item for item in items if item]


def _outcomes(comparison: Comparison) -> str:
    study = comparison.study
    if study.outcome is None:
        return _NO_OUTCOME
    if not study.outcomes_unknown:
        return ""
    reason = study.why_errors_unknowable
    unknown = float(comparison.counts.people.pooled().total(UNKNOWN))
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
    grouping, sizes = comparison.grouping, comparison.counts.people.total()
    unknown = sum(
        size
        for codes, size in zip(comparison.groups, sizes, strict=True)
        if codes in grouping.unknown
    )
    if not unknown:
        return ""
    columns = [each.name for each in grouping.factors if comparison.study.unknown_labels(each)]
    return _UNKNOWN_GROUP.format(
        count=numbers.count(unknown),
        people=claim_words.people(comparison),
        columns=" or ".join(columns),
    )


def caveat(comparison: Comparison, found: Findings) -> str:
    of_data = _CAVEAT_OF_OUTCOME if comparison.study.knows_errors else _CAVEAT_OF_SELECTION
    return sentences.joined(
        _CAVEAT_OF_GAP if found.claims else _CAVEAT_OF_NONE, sentences.say(comparison, of_data)
    )
