"""The state, and its main finding, in plain words."""

import math

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.disparities import gaps
from fairwidgets.core.impact import impact
from fairwidgets.core.policies import ScoreFunction
from fairwidgets.core.rates import METRICS

_MOST_NAMED = 6


def plain(value: float) -> str:
    """A number as it would be typed."""
    return str(int(value)) if float(value).is_integer() and abs(value) < 1e15 else str(value)


def rule(c: Comparison) -> str:
    study, state = c.study, c.state
    acted = capitalised(study.words.phrases()["acted"])
    if study.decided:
        return f"{acted} as recorded in {state.model}"
    sign = "≥" if study.inclusive else ">"
    shared = state.cutoffs[state.model]
    own = [
        f"{sign} {plain(cutoff)} for {c.grouping.label(codes)}"
        for codes, cutoff in sorted(state.group_cutoffs.get(state.model, {}).items())
        if cutoff != shared
    ]
    if len(own) > _MOST_NAMED:
        own[_MOST_NAMED:] = [f"{len(own) - _MOST_NAMED} more groups have their own"]
    exceptions = f" ({', '.join(own)})" if own else ""
    return f"{acted} when {state.model} {sign} {plain(shared)}{exceptions}"


def filters(c: Comparison) -> str:
    parts = []
    for name, codes in c.state.where:
        labels = c.study.covariate(name)[0].labels
        parts.append(f"{name} is {' or '.join(labels[code] for code in codes)}")
    return "Only where " + " and ".join(parts) + "." if parts else ""


def exclusions(c: Comparison) -> str:
    parts = [f"{rows:,} ({reason})" for reason, rows in c.study.excluded.items()]
    left_out = f"Rows left out: {', '.join(parts)}." if parts else ""
    return f"{left_out} {c.study.withheld}".strip()


def metric_lead(c: Comparison, name: str) -> str:
    metric, phrases = METRICS[name], c.study.words.phrases()
    values = gaps(c, name)["value"]
    own, base = values[c.focus], values[c.reference]
    members, base_members = (c.study.words.members(c.labels[g]) for g in (c.focus, c.reference))
    for value, who in ((own, members), (base, base_members)):
        if math.isnan(value):
            return f"{metric.title} is undefined for {who}."
    alone = c.focus == c.reference
    if not metric.event:
        against = "" if alone else f", against {base:.2f} for {base_members}"
        return f"{metric.title} is {own:.2f} for {members}{against}."
    given = f"Of {phrases['those_' + metric.given]}, " if metric.given else ""
    against = "" if alone else f", against {base:.0%} of {base_members}"
    return f"{given}{own:.0%} of {members} {phrases['were_' + metric.event]}{against}."


def impact_lead(c: Comparison) -> str:
    phrases, policy = c.study.words.phrases(), c.state.policy
    delta = impact(c)["delta"].to_numpy()[2 * c.focus]
    members, base_members = (c.study.words.members(c.labels[g]) for g in (c.focus, c.reference))
    among = f"Among {phrases['those_negative']}"
    if math.isnan(delta):
        return f"{among}, the gap in expected {phrases['stake']} is undefined."
    unit = "" if isinstance(policy, ScoreFunction) or not policy.unit else f" {policy.unit}"
    return (
        f"{among}, the expected {phrases['stake']} for {members} is {abs(delta):.2f}{unit} "
        f"{'higher' if delta >= 0 else 'lower'} than for {base_members}."
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
