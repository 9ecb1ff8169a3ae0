"""What a figure that leaves the screen must take with it: rule, filter, reference and policy."""

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.text import numbers, sentences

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


def setting(comparison: Comparison, *, shows_delta: bool = False) -> str:
    state = portable.encode(comparison.study, comparison.state)
    return stated(
        comparison.study, sentences.stated_rule(comparison), state, shows_delta=shows_delta
    )


def stated(study: Study, rule: str, state: Json, *, shows_delta: bool = False) -> str:
    """From a state in portable form, which may be of other data."""
    return sentences.joined(
        f"{rule}.",
        sentences.filters_of(study, state["where"]),
        REFERENCE.format(group=study.group_named(state["group_by"], state["reference"])),
        policy_sentence(study, state, shows_delta=shows_delta),
        sentences.expected_counts(study, state["group_by"]),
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
