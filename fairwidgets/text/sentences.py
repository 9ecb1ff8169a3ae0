"""The state, and its main finding, in plain words."""

import math
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.metrics import METRICS, why_undefined
from fairwidgets.core.results.disparities import gaps
from fairwidgets.core.results.impact import impact
from fairwidgets.core.state.policies import ScoreFunction

_MOST_NAMED = 6


def plain(value: float) -> str:
    """A number as it would be typed, and as the browser writes it."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1)


def _fixed(value: float, digits: int) -> str:
    # Halves round up, as in the browser; Python's own formats round them to even.
    size = Decimal(abs(value)).quantize(Decimal(10) ** -digits, ROUND_HALF_UP)
    return f"{'−' if value < 0 and size else ''}{size:f}"


def _rough_percent(share: float) -> str:
    """A whole percentage, unless that would turn a few into none or most into all."""
    whole = _fixed(100 * share, 0)
    if whole == "0":
        return f"{plain(float(f'{100 * share:.1g}'))}%"
    return f"{plain(math.floor(1000 * share) / 10) if whole == '100' else whole}%"


def rule(comparison: Comparison) -> str:
    study, state = comparison.study, comparison.state
    acted = capitalised(study.words.phrases()["acted"])
    if study.decided:
        return f"{acted}, according to the column {state.model}"
    sign = "≥" if study.inclusive else ">"
    shared = state.cutoffs[state.model]
    own = [
        f"{sign} {plain(cutoff)} for {comparison.grouping.label(codes)}"
        for codes, cutoff in sorted(state.group_cutoffs.get(state.model, {}).items())
        if cutoff != shared
    ]
    if len(own) > _MOST_NAMED:
        own[_MOST_NAMED:] = [f"{len(own) - _MOST_NAMED} more groups have their own"]
    exceptions = f" ({', '.join(own)})" if own else ""
    return f"{acted} when {state.model} {sign} {plain(shared)}{exceptions}"


def median_rule(comparison: Comparison) -> str:
    """Local Law 144's rule, which takes the place of the cutoff."""
    if comparison.study.decided:
        return rule(comparison)
    return (
        f"Selected when {comparison.state.model} is above its median, {comparison.scale.median:.6g}"
    )


def filters(comparison: Comparison) -> str:
    parts = []
    for name, codes in comparison.state.where:
        labels = comparison.study.covariate(name)[0].labels
        parts.append(f"{name} is {' or '.join(labels[code] for code in codes)}")
    return "Only where " + " and ".join(parts) + "." if parts else ""


def exclusions(comparison: Comparison) -> str:
    parts = [f"{rows:,} ({reason})" for reason, rows in comparison.study.excluded.items()]
    left_out = f"Rows left out: {', '.join(parts)}." if parts else ""
    return f"{left_out} {comparison.study.withheld}".strip()


def metric_lead(comparison: Comparison, name: str) -> str:
    metric, phrases = METRICS[name], comparison.study.words.phrases()
    values = gaps(comparison, name)["value"]
    own, base = values[comparison.focus], values[comparison.reference]
    members, base_members = (
        comparison.study.words.members(comparison.labels[g])
        for g in (comparison.focus, comparison.reference)
    )
    for group, who in ((comparison.focus, members), (comparison.reference, base_members)):
        if math.isnan(values[group]):
            reason = why_undefined(name, comparison.counts[WEIGHT, :, group], phrases)
            return f"{metric.title} is undefined for {who}: {reason}."
    alone = comparison.focus == comparison.reference
    if not metric.event:
        against = "" if alone else f", against {_fixed(base, 2)} for {base_members}"
        return f"{metric.title} is {_fixed(own, 2)} for {members}{against}."
    given = f"Of {phrases['those_' + metric.given]}, " if metric.given else ""
    against = "" if alone else f", against {_rough_percent(base)} of {base_members}"
    return f"{given}{_rough_percent(own)} of {members} {phrases['were_' + metric.event]}{against}."


def impact_lead(comparison: Comparison) -> str:
    phrases, policy = comparison.study.words.phrases(), comparison.state.policy
    if comparison.focus == comparison.reference:
        return f"The gap in expected {phrases['stake']} needs two groups, and only one is chosen."
    delta = impact(comparison)["delta"].to_numpy()[2 * comparison.focus]
    members, base_members = (
        comparison.study.words.members(comparison.labels[g])
        for g in (comparison.focus, comparison.reference)
    )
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
