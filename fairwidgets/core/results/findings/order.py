"""Which claims are worth reporting, in what order, and which only say again what another does."""

from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.claim import SEVERITY, Claim, Side
from fairwidgets.core.results.findings.conditions import (
    Conditions,
    group_conditions,
    is_unknown,
    parts_of,
)
from fairwidgets.core.results.gaps.direction import harm_metric, worse_sign
from fairwidgets.core.stats.intervals import Estimate, ratio_of, verdict

# Kinds of claim, by how directly they hurt the person.
TIERS = {
    "gap": 0,
    "change": 0,
    "subgroup": 0,
    "impact": 0,
    "adverse_impact": 1,
    "amount": 1,
    "funnel": 1,
    "criterion": 2,
    "stage": 2,
    "same_score": 2,
    "past_change": 2,
}
# Which of two opposite shares these give depends only on how the user describes the decision or
# the outcome: approved or refused, repaid or defaulted. That must not decide who is found harmed.
TWO_SIDED = ("selection_rate", "calibration")

# Only Python has these, but they compare two rates, and so the tolerance applies to them.
OF_STAGES = ("funnel", "stage")
# So do its claims on estimated groups, which are of the usual kinds.
ON_RATES = ("gap", "adverse_impact", "criterion", *OF_STAGES)

# A measure, and the people who are worse off on it.
Victim = tuple[str, Conditions]


def is_on_rates(claim: Claim) -> bool:
    return claim.basis is None or claim.kind in ON_RATES


def _is_of_usual_kind(claim: Claim) -> bool:
    """Whether it is one that a page makes too, or would if the groups were known."""
    return is_on_rates(claim) and claim.kind not in OF_STAGES


def stands_out(claim: Claim, tolerance: float) -> bool:
    """Whether it is worth reporting: the gap is real, and not known to be tolerable."""
    if claim.kind in OF_STAGES:
        return claim.is_real and claim.verdict != "within"
    if not is_on_rates(claim):  # A ratio means little for an amount, so it excuses nothing.
        return claim.is_real
    return claim.is_real and (claim.verdict != "within" or _is_grave(claim, tolerance))


def opposites_differ(claim: Claim, tolerance: float) -> bool:
    """92% against 98% who repay is within tolerance, and is four times as many defaults."""

    def estimate(side: Side) -> Estimate:
        return Estimate(floats(side.value), floats(side.low), floats(side.high))

    if claim.metric == "delta" or claim.sure_gap <= 0:
        return False
    ratio = ratio_of(
        estimate(claim.own.opposite()), estimate(claim.other.opposite()), claim.correlation
    )
    return bool(verdict(ratio.low, ratio.high, tolerance) == "outside")


def _is_grave(claim: Claim, tolerance: float) -> bool:
    """Whether it is surely beyond the tolerance, however the decision is described.

    A mean amount is not ranked by its ratio, so any real gap in one counts.
    """
    if claim.verdict == "outside" or claim.kind == "amount":
        return True
    return claim.metric in TWO_SIDED and opposites_differ(claim, tolerance)


def in_order(comparison: Comparison, claims: list[Claim]) -> list[Claim]:
    """The gravest first, and without those that say again what another does."""
    of_python = [claim for claim in claims if not _is_of_usual_kind(claim)]
    on_counts = [claim for claim in claims if _is_of_usual_kind(claim)]
    ranked = _by_gravity(comparison, _one_for_each_victim(comparison, on_counts))
    # The scan has already dropped the subgroups that a broader one explains.
    from_scan = {(claim.metric, claim.who) for claim in claims if claim.kind == "subgroup"}
    kept = _without_narrower(comparison, ranked, from_scan)
    once_each = _without_restated([*kept, *of_python], claims)
    return _like_for_like_first(_by_gravity(comparison, once_each))


def _without_restated(kept: list[Claim], every: list[Claim]) -> list[Claim]:
    """With the cutoff at the last stage, selection is the whole of the stages. One claim says it.

    Beside a whole that is beyond the tolerance, a stage is a finding only if it is beyond it too.
    """
    for whole in (claim for claim in every if claim.kind == "funnel"):
        sides = (whole.who, whole.against)
        of_pair = [claim for claim in every if (claim.who, claim.against) == sides]
        restated = []
        if whole.verdict == "outside":
            restated = [c for c in of_pair if c.kind == "stage" and c.verdict != "outside"]
        for selection in (claim for claim in of_pair if _has_same_shares(claim, whole)):
            is_as_sure = SEVERITY[whole.verdict] >= SEVERITY[selection.verdict]
            restated.append(selection if is_as_sure and selection in kept else whole)
        kept = [claim for claim in kept if claim not in restated]
    return kept


def _has_same_shares(claim: Claim, whole: Claim) -> bool:
    own, other = claim.own, claim.other
    if claim.is_spared:
        own, other = own.opposite(), other.opposite()
    counts, of_whole = (own.count, other.count), (whole.own.count, whole.other.count)
    return claim.kind == "adverse_impact" and counts == of_whole


def _one_for_each_victim(comparison: Comparison, claims: list[Claim]) -> list[Claim]:
    """The same people can be worse off on one measure than several others. One claim says it."""
    harm, tolerance = harm_metric(comparison), comparison.state.tolerance
    harmed = {(claim.who, claim.against) for claim in claims if claim.metric == harm}
    reference_and_its_levels = parts_of(group_conditions(comparison)[comparison.reference])

    def preference(claim: Claim) -> tuple[bool, bool, bool, float]:
        return (
            not _is_grave(claim, tolerance),
            claim.against not in reference_and_its_levels,  # The views show that pair.
            claim.against is not None,  # The scan's is against everyone.
            -claim.other.people,
        )

    best: dict[Victim, Claim] = {}
    for claim in sorted(claims, key=preference):
        # Where prevalence differs, one group's higher error rate forces a PPV that looks worse for
        # the other (equation 2.6). That is the same gap, and not a second victim.
        is_trade_off = claim.metric == "ppv" and (claim.against, claim.who) in harmed
        if not is_trade_off:
            best.setdefault((claim.metric, claim.who), claim)
    return list(best.values())


def _by_gravity(comparison: Comparison, claims: list[Claim]) -> list[Claim]:
    def gravity(claim: Claim) -> tuple[bool, bool, bool, int, bool, float]:
        return (
            # PPV mostly follows from the outcome rates, and is another measure altogether once
            # the decision is described the other way round.
            claim.metric == "ppv",
            not _is_grave(claim, comparison.state.tolerance),
            is_unknown(comparison.study, claim.who),
            TIERS[claim.kind],
            not _is_like_for_like(claim),
            # Rounded, so that the page's arithmetic breaks a tie in the same way.
            -round(claim.sure_gap, 9),
        )

    return sorted(claims, key=gravity)


def _without_narrower(
    comparison: Comparison, ranked: list[Claim], exempt: set[Victim]
) -> list[Claim]:
    """A claim about Black women adds to one about Black people only if they surely fare worse."""
    places = {(claim.metric, claim.who): place for place, claim in enumerate(ranked)}
    tolerance = comparison.state.tolerance

    def adds_to(narrow: int, broad: int) -> bool:
        if broad < narrow:
            return False
        if not _is_grave(ranked[broad], tolerance) and _is_grave(ranked[narrow], tolerance):
            return True
        part, whole = _as_counted(ranked[narrow]), _as_counted(ranked[broad])
        is_higher_worse = worse_sign(comparison, ranked[narrow].metric) > 0
        return part.low > whole.value if is_higher_worse else part.high < whole.value

    kept = []
    for place, claim in enumerate(ranked):
        broader = [(claim.metric, part) for part in parts_of(claim.who)[:-1]]
        adds_to_all = all(adds_to(place, places[each]) for each in broader if each in places)
        if adds_to_all or (claim.metric, claim.who) in exempt:
            kept.append(claim)
    return kept


def _as_counted(claim: Claim) -> Side:
    """The worse side's rate as its metric counts it, even if the claim gives the share spared."""
    return claim.own.opposite() if claim.is_spared else claim.own


def _is_like_for_like(claim: Claim) -> bool:
    """Whether it shows harm among people with the same outcome, or with the same score."""
    if claim.kind == "change":  # It compares the same groups before and after.
        return True
    if claim.metric == "selection_rate" or claim.kind == "amount":
        return False
    return claim.kind != "criterion" or claim.metric == "calibration"


def _like_for_like_first(ranked: list[Claim]) -> list[Claim]:
    """A group can be selected less only because fewer of it have the outcome.

    So if like is compared with like, and only the other group is then worse off, that comes first.
    """
    harmed: dict[tuple[Conditions | None, Conditions | None], int] = {}
    for place, claim in enumerate(ranked):
        if _is_like_for_like(claim):
            harmed.setdefault((claim.who, claim.against), place)

    def new_place(place: int) -> float:
        claim = ranked[place]
        reversed_at = harmed.get((claim.against, claim.who))
        if reversed_at is None or (claim.who, claim.against) in harmed:
            return place
        return max(place, reversed_at + 0.5)  # Just after that claim, unless it is later already.

    return [ranked[place] for place in sorted(range(len(ranked)), key=new_place)]
