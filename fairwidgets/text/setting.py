"""What a figure must not be read without: its rule, filter and policy, and who is left out."""

from collections.abc import Iterable, Sequence

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import UNKNOWN
from fairwidgets.core.counts.names import ENDS_AN_ALTERNATIVE, quoted
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import FEWEST_CLUSTERS
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.selection.local_law_144 import Median
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.stats.effective_size import effective_clusters
from fairwidgets.text import numbers
from fairwidgets.text.sentences import (
    MOST_NAMED,
    UNKNOWABLE,
    capitalised,
    first_few,
    joined,
    listed,
    say,
)

REFERENCE = "Reference: {group}."
POLICY = "Policy: {policy}."
POLICY_KINDS = {
    "minmax": "all or nothing (MinMax)",
    "interpolation": "in step with the score (Interpolation)",
}
POLICY_NONE = "none set, so Δ is a difference in the chance of the decision"
POLICY_FUNCTION = "the function {name}"
POLICY_RANGE, POLICY_WHERE = "{low} to {high} {unit}", " where {by} is {level}"
POLICY_SCALE = ", over scores of {low} to {high}"
BELOW_ALL, ABOVE_ALL = "below {score}", "above {score}"
RULE = "{acted} when {model} {sign} {cutoff}"
RULE_OF_STAGE = "{acted} on passing “{stage}”"
RULE_DECIDED = "{acted}, according to the column {model}"
RULE_OF_AMOUNTS = "Mean {amounts}, by group"
RULE_OF_GROUP = "{sign} {cutoff} for {group}"
RULE_OF_MORE = "{more} more groups have their own"
RULE_OF_MEDIAN = "Selected when {model} is {side} its median{whose}, {median}"
MEDIAN_SIDES = ("above", "at or below")
MEDIAN_WHOSE, MEDIAN_ROUGHLY = " among {whose}", "about "
RULE_EACH_OWN = "{acted} when {model} {cutoffs}"
ASSUMED = "Being {acted} is taken as a {side}."
SIDES = ("harm", "benefit")
BY_DEFAULT = "(by default)"
RULE_BY_DEFAULT = "{rule} (a default: no cutoff was given)"
FILTER = "Only where {conditions}."
FILTER_CONDITION = "{covariate} is {levels}"
OVERLAP = "A person counts in each of their groups, and once in a total."
LEFT_OUT = "Rows left out: {reasons}."
ERROR_RATES = "Error rates"
LACK_OUTCOME = "In all, {count} lack one."
REST_ON_KNOWN = (
    "Error rates rest on the {known} with a known outcome; {count} more count in selection."
)
CLUSTERED = "Intervals allow for rows with the same {cluster}."
EXPECTED_COUNTS = "Groups are estimated, so counts are expected ones."
FEW_CLUSTERS = "Too few clusters for steady intervals: {groups}."


def setting(comparison: Comparison, *, shows_delta: bool = False) -> str:
    state = portable.encode(comparison.study, comparison.state)
    return stated(comparison.study, stated_rule(comparison), state, shows_delta=shows_delta)


def stated(study: Study, rule: str, state: Json, *, shows_delta: bool = False) -> str:
    """From a state in portable form, which may be of other data."""
    return joined(
        f"{rule}.",
        filters_of(study, state["where"]),
        REFERENCE.format(group=study.group_named(state["group_by"], state["reference"])),
        policy_sentence(study, state, shows_delta=shows_delta),
        expected_counts(study, state["group_by"]),
    )


def policy_sentence(study: Study, state: Json, *, shows_delta: bool = False) -> str:
    """A policy needs error rates. That there is none matters only to someone who reads a Δ."""
    policy = policy_in_words(state["policy"])
    has_delta = study.knows_errors and study.estimated not in state["group_by"]
    if not has_delta or (policy == POLICY_NONE and not shows_delta):
        return ""
    return POLICY.format(policy=policy)


def policy_of(comparison: Comparison) -> str | None:
    state = portable.encode(comparison.study, comparison.state)
    return policy_in_words(state["policy"]) if comparison.study.knows_errors else None


def policy_in_words(policy: Json) -> str:
    if policy["kind"] == "function":
        return POLICY_FUNCTION.format(name=policy["name"])
    kind, by, unit = POLICY_KINDS[policy["kind"]], policy["by"], policy["unit"]
    if (policy["kind"], by, unit, policy["ranges"]) == ("minmax", None, "", [["", 0, 1]]):
        return POLICY_NONE
    ranges = "; ".join(
        POLICY_RANGE.format(low=numbers.plain(low), high=numbers.plain(high), unit=unit).strip()
        + ("" if by is None else POLICY_WHERE.format(by=by, level=level))
        for level, low, high in policy["ranges"]
    )
    if policy["scale"]:
        low, high = map(numbers.plain, policy["scale"])
        ranges += POLICY_SCALE.format(low=low, high=high)
    return f"{kind}, {ranges}"


def rule(comparison: Comparison) -> str:
    study, state = comparison.study, comparison.state
    if not study.has_decision:
        return RULE_OF_AMOUNTS.format(amounts=listed(list(study.amounts)))
    if study.decided:
        return capitalised(say(comparison, RULE_DECIDED, model=state.model))
    shared = state.cutoffs[state.model]
    cutoffs = {codes: state.cutoff_of(codes) for codes in comparison.grouping.buckets}
    own = [
        RULE_OF_GROUP.format(
            **_sign_and_cutoff(comparison, cutoff), group=quoted(comparison.grouping.label(codes))
        )
        for codes, cutoff in cutoffs.items()
        if cutoff != shared
    ]
    if len(own) > MOST_NAMED:
        own[MOST_NAMED:] = [RULE_OF_MORE.format(more=len(own) - MOST_NAMED)]
    if shared not in cutoffs.values():
        return capitalised(
            say(comparison, RULE_EACH_OWN, model=state.model, cutoffs=", ".join(own))
        )
    if not own and (stage := study.band_at(state.model, shared)) in study.stages:
        return capitalised(say(comparison, RULE_OF_STAGE, stage=stage))
    for_all = say(comparison, RULE, model=state.model, **_sign_and_cutoff(comparison, shared))
    return capitalised(for_all) + (f" ({', '.join(own)})" if own else "")


def _sign_and_cutoff(comparison: Comparison, cutoff: float) -> dict[str, str]:
    """An outer stop that no score could be is put another way: "≥ 0", and not "> -0.2"."""
    scale = comparison.scale
    if cutoff == scale.stops[0] and cutoff < 0 <= scale.low:
        return {"sign": "≥", "cutoff": "0"}
    if cutoff == scale.stops[-1] and cutoff > 1 and scale.is_probability:
        return {"sign": ">", "cutoff": "1"}
    if comparison.study.stages and cutoff > scale.high:
        return {"sign": ">", "cutoff": cutoff_text(comparison, scale.high)}
    sign = "≥" if comparison.study.inclusive else ">"
    return {"sign": sign, "cutoff": cutoff_text(comparison, cutoff)}


def stated_rule(comparison: Comparison) -> str:
    """The rule for a reader, who must not take our default cutoff for the author's."""
    if uses_default_cutoff(comparison):
        return RULE_BY_DEFAULT.format(rule=rule(comparison))
    return rule(comparison)


def uses_default_cutoff(comparison: Comparison) -> bool:
    state = comparison.state
    own = state.group_cutoffs.get(state.model, {})
    is_used = not comparison.study.decided and any(codes not in own for codes in comparison.groups)
    return is_used and state.model not in state.cutoffs_chosen


def cutoff_text(comparison: Comparison, cutoff: float) -> str:
    return comparison.study.band_at(comparison.state.model, cutoff) or numbers.plain(cutoff)


def stop_text(comparison: Comparison, stop: float) -> str:
    """A cutoff of our own choosing. The slider's outer stop may be one such as -0.2 on 0 to 10."""
    scale = comparison.scale
    # Where the outermost score is a long decimal, the stop is a round number that reads better.
    if stop == scale.stops[0] and stop < scale.low == float(f"{scale.low:.6g}"):
        return BELOW_ALL.format(score=cutoff_text(comparison, scale.low))
    if stop == scale.stops[-1] and stop > scale.high == float(f"{scale.high:.6g}"):
        return ABOVE_ALL.format(score=cutoff_text(comparison, scale.high))
    return cutoff_text(comparison, stop)


def median_rule(comparison: Comparison, median: Median | None) -> str:
    """Local Law 144's rule, which takes the place of the cutoff."""
    if median is None:
        return stated_rule(comparison)
    whose = median.whose and MEDIAN_WHOSE.format(whose=median.whose)
    return RULE_OF_MEDIAN.format(
        model=comparison.state.model,
        side=MEDIAN_SIDES[comparison.state.favorable is False],
        whose=whose,
        median=("" if median.is_exact else MEDIAN_ROUGHLY) + numbers.rounded_to(6, median.value),
    )


def filters(comparison: Comparison) -> str:
    study = comparison.study
    where = [
        (name, [study.covariate(name).labels[code] for code in codes])
        for name, codes in comparison.state.where
    ]
    return filters_of(study, where)


def filters_of(study: Study, where: Iterable[tuple[str, Sequence[str]]]) -> str:
    conditions = " and ".join(condition(study, name, labels) for name, labels in where)
    return conditions and FILTER.format(conditions=conditions)


def condition(study: Study, covariate: str, labels: Sequence[str]) -> str:
    """That a covariate has one of these levels."""
    levels = [quoted(study.stratum_named(covariate, each), ENDS_AN_ALTERNATIVE) for each in labels]
    return FILTER_CONDITION.format(covariate=covariate, levels=" or ".join(levels))


def exclusions(comparison: Comparison) -> str:
    """Why the groups' counts may not add up to the rows of the data."""
    return joined(OVERLAP if comparison.grouping.overlaps else "", who_is_left_out(comparison))


def who_is_left_out(comparison: Comparison) -> str:
    left_out = rows_left_out(comparison)
    return joined(left_out, _unknown_outcomes(comparison), comparison.study.withheld)


def rows_left_out(comparison: Comparison) -> str:
    reasons = [f"{rows:,} ({reason})" for reason, rows in comparison.study.excluded.items()]
    left_out = LEFT_OUT.format(reasons=", ".join(reasons)) if reasons else ""
    return joined(left_out, comparison.study.blank_stages)


def _unknown_outcomes(comparison: Comparison) -> str:
    """How many of those in view have no known outcome, and what follows from that."""
    study = comparison.study
    if not study.outcomes_unknown:
        return ""
    people = comparison.once_each.counts.people.pooled()
    known, unknown = float(people.known.total()), float(people.total(UNKNOWN))
    count = numbers.count(unknown)
    if reason := study.why_errors_unknowable:
        why = UNKNOWABLE.format(what=ERROR_RATES, reason=reason)
        return joined(why, LACK_OUTCOME.format(count=count) if unknown else "")
    return REST_ON_KNOWN.format(known=numbers.count(known), count=count) if unknown else ""


def assumption(comparison: Comparison) -> str:
    """The direction of a comparison as it is shown, if nobody stated it."""
    if "favorable" not in comparison.filled_in or not comparison.study.has_decision:
        return ""
    return say(comparison, ASSUMED, side=SIDES[is_benefit(comparison)])


def context(comparison: Comparison, rule: str) -> str:
    """What a figure must not be read without: its rule and filter, and who is left out."""
    return joined(
        f"{rule}.",
        assumption(comparison),
        filters(comparison),
        exclusions(comparison),
        expected_counts(comparison.study, comparison.state.group_by),
        clustering(comparison),
    )


def expected_counts(study: Study, group_by: Sequence[str]) -> str:
    return EXPECTED_COUNTS if study.estimated in group_by else ""


def clustering(comparison: Comparison) -> str:
    if comparison.study.cluster is None:
        return ""
    clusters = effective_clusters(comparison.totals).round(6)
    few = [comparison.labels[g] for g in comparison.ranked if 0 < clusters[g] < FEWEST_CLUSTERS]
    return joined(
        CLUSTERED.format(cluster=comparison.study.cluster),
        FEW_CLUSTERS.format(groups=first_few(few, MOST_NAMED)) if few else "",
    )
