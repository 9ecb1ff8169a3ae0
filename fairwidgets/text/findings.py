"""The list of findings in words: the claims, and then what was not claimed."""

from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.names import quoted
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.claims import outcome_rates_differ
from fairwidgets.core.results.findings.conditions import Conditions, group_conditions
from fairwidgets.core.results.findings.order import is_on_rates, opposites_differ, stands_out
from fairwidgets.core.results.findings.ranking import Findings, find
from fairwidgets.core.results.gaps.direction import harm_metric, is_benefit
from fairwidgets.text import amount_words, claim_words, numbers, sentences, setting, written_claims

FIRST_FEW = 3
OPPOSED = "The finding on {measure} points the other way{why}."
WHY_OPPOSED = ": the groups differ in how many {were_positive}, so the measures cannot all be equal"
SET_ASIDE = "Set aside, since {reason}: {headline}"
REASONS = {
    "unknown": "an unknown group is no benchmark",
    "stratum": "it is not about a group",
    "other": "it adds nothing sure to the comparisons of groups",
}
WITHIN = "{title} is within tolerance for {groups}, against {base}."
UNSETTLED = "Unsettled for {groups}: allowing for the search, a gap is neither shown nor ruled out."
ON_MEASURES = "{group} ({measures})"
TOO_SMALL = "Too few people to tell: {groups}."
# For a group that another view, judging one gap at a time, does give a verdict.
TOO_SMALL_IN_SEARCH = "Too few people to tell, allowing for the search: {groups}."
CALIBRATION_AWAITED = "Calibration is left out of this list until Python has worked it out."
# The page asks Python for some claims. These say that they are on their way, or will not come.
PYTHON_AWAITED = "Python is working out the findings."
PYTHON_LEFT_OUT = "Findings that only Python can work out are left out of this list. {reason}"
NOTHING_COMPARED = "No two groups could be compared."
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


def in_words(comparison: Comparison, found: Findings) -> list[Said]:
    """The claims, and then what was not claimed. It is never empty."""
    if not comparison.others and not found.claims and not found.set_aside:
        return [Said("none", None, "inconclusive", ALONE)]
    said = [_claim(comparison, claim) for claim in found.claims]

    def add_to(place: int, sentence: str) -> None:
        said[place] = said[place]._replace(detail=sentences.joined(said[place].detail, sentence))

    if opposed := _first_opposed(found.claims):
        earlier, later = opposed
        add_to(later, _points_the_other_way(comparison, found.claims[earlier], found.claims[later]))
    if not said:
        said = [_no_finding(found)]
    elif not comparison.study.has_decision:
        add_to(0, amount_words.direction_not_stated(comparison))
    elif comparison.state.favorable is None:
        side = setting.SIDES[is_benefit(comparison)]
        directed = [place for place, claim in enumerate(found.claims) if claim.has_direction]
        if directed:
            add_to(directed[0], sentences.say(comparison, setting.ASSUMED, side=side))
    said += [_claim(comparison, claim)._replace(is_further=True) for claim in found.further]
    return [
        *said,
        *set_aside(comparison, found),
        *_within(comparison, found),
        *_open(comparison, found),
        *(
            Said(remark.kind, remark.name, _verdict_of(remark.kind), remark.sentence)
            for remark in written_claims.remarks(comparison, found.of_python)
        ),
    ]


def _verdict_of(kind_of_remark: str) -> str:
    return "within" if kind_of_remark == "within" else "inconclusive"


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
    headline = claim_words.stated(comparison, claim)
    detail = claim_words.detail_of(comparison, claim)
    verdict = claim.verdict if claim.basis is None else written_claims.written(claim).verdict
    return Said(claim.kind, _name_of_measure(claim), verdict, headline, detail, claim)


def _name_of_measure(claim: Claim) -> str:
    return claim.metric if claim.basis is None else written_claims.written(claim).name


def _first_opposed(claims: list[Claim]) -> tuple[int, int] | None:
    """The places of the first two claims that oppose each other."""
    for later, second in enumerate(claims):
        for earlier, first in enumerate(claims[:later]):
            if first.opposes(second):
                return earlier, later
    return None


def _points_the_other_way(comparison: Comparison, earlier: Claim, later: Claim) -> str:
    if earlier.basis is None:
        measure = _in_sentence(comparison, earlier.metric)
    else:
        measure = written_claims.written(earlier).measure
    return OPPOSED.format(measure=measure, why=why_opposed(comparison, earlier, later))


def why_opposed(comparison: Comparison, claim: Claim, opposite: Claim) -> str:
    """The reason, if it holds: unequal outcome rates force some gap (equation 2.6)."""
    if claim.basis is not None or opposite.basis is not None:  # It forces none in an amount.
        return ""
    if claim.against is None:  # No claim is about "everyone else", so none opposes this one.
        return ""
    do_differ = outcome_rates_differ(comparison, claim.who, claim.against)
    return sentences.say(comparison, WHY_OPPOSED) if do_differ else ""


def _title(comparison: Comparison, metric: str) -> str:
    return TITLES.get(metric) or comparison.study.metrics[metric].title


def _in_sentence(comparison: Comparison, metric: str) -> str:
    title = _title(comparison, metric)
    return title if metric == "delta" else title.lower()


def is_all_within(found: Findings) -> bool:
    """Whether every gap is known to be tolerable. That is never said of an amount."""
    are_within = all(claim.verdict == "within" for _, claim in found.judged)
    return are_within and not found.set_aside and not found.of_python


def _no_finding(found: Findings) -> Said:
    if not found.comparisons:
        return Said("none", None, "inconclusive", NOTHING_COMPARED)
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
    return Said("none", None, "within" if is_all_within(found) else "inconclusive", headline)


def set_aside(comparison: Comparison, found: Findings) -> list[Said]:
    said = []
    for reason, claim in found.set_aside.items():
        headline = claim_words.headline_of(comparison, claim)
        sentence = SET_ASIDE.format(
            reason=REASONS[reason], headline=headline[0].lower() + headline[1:]
        )
        sentence = sentences.joined(sentence, claim_words.smallness_of(comparison, claim))
        said.append(Said("set_aside", _name_of_measure(claim), "inconclusive", sentence))
    return said


def _largest_first(comparison: Comparison, names: dict[int, str]) -> str:
    in_order = [names[group] for group in sorted(names, key=comparison.ranks.__getitem__)]
    return sentences.first_few_phrases(in_order)


def _within(comparison: Comparison, found: Findings) -> list[Said]:
    """For each measure, the groups that are within tolerance and have no finding on it."""
    tolerance = comparison.state.tolerance
    cleared: dict[str, dict[int, Claim]] = {claim.metric: {} for _, claim in found.judged}
    groups = group_conditions(comparison)
    # With the cutoff at an early stage, "within" would seem to take back a finding on them all.
    wholes = [claim for claim in [*found.claims, *found.further] if claim.kind == "funnel"]
    in_a_whole = {side for claim in wholes for side in (claim.who, claim.against)}
    # Pooled, a gap that has changed can be within tolerance. Its finding says more.
    changed = {
        (claim.metric, frozenset([claim.who, claim.against]))
        for claim in [*found.claims, *found.further]
        if claim.kind.endswith("change")
    }
    for group, claim in found.judged:
        if (claim.metric, frozenset([claim.who, claim.against])) in changed:
            continue
        if claim.metric == "selection_rate" and groups[group] in in_a_whole:
            continue
        if claim.verdict == "within" and not stands_out(claim, tolerance):
            cleared[claim.metric][group] = claim

    if not cleared:
        return []
    names = sentences.marked_labels(comparison)
    said = []
    for metric, claims in cleared.items():
        if not claims:
            continue
        headline = WITHIN.format(
            title=_title(comparison, metric),
            groups=_largest_first(comparison, {group: quoted(names[group]) for group in claims}),
            base=comparison.labels[comparison.reference],
        )
        wide = [claim for claim in claims.values() if opposites_differ(claim, tolerance)]
        if wide:
            widest = max(wide, key=lambda claim: round(claim.sure_gap, 9))
            headline = sentences.joined(headline, claim_words.opposites_of(comparison, widest))
        said.append(Said("within", metric, "within", headline))
    return said


def too_small(comparison: Comparison, found: Findings) -> set[int]:
    """The groups with no finding whose verdict is open, and rests on few people."""
    if not found.judged:
        return set()
    sizes = comparison.counts.people.total(METRICS[harm_metric(comparison)].denominator)
    conditions = group_conditions(comparison)
    has_finding = {claim.who for claim in [*found.claims, *found.further] if is_on_rates(claim)}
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
    is_settled_alone = any(
        group in small and claim.verdict != claim.verdict_alone for group, claim in found.judged
    )
    said = []
    for kind, wording, groups in (
        ("open", UNSETTLED, found.unsettled - small),
        ("too_small", TOO_SMALL_IN_SEARCH if is_settled_alone else TOO_SMALL, small),
    ):
        if groups:
            names = _largest_first(comparison, {group: name(group) for group in groups})
            said.append(Said(kind, None, "inconclusive", wording.format(groups=names)))
    return said
