"""The sentences on a funnel that its view, its findings and the gate share."""

import math
from collections.abc import Sequence

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.stages.funnel import Stage, costliest
from fairwidgets.text import numbers, rounding, sentences

_ALONE = "{value} of {who} {event}."
_AGAINST = "{value} of {who} {event}, against {base} of {others}{ratio}."
_AS_OFTEN = ": {ratio} times as often"
_ADDS_UP = "Each stage alone has a ratio of {ratios}, but the gaps add up."
_COSTS_MOST = "The {step} that costs {who} most is {name}, at {ratio}{doubt}."
_DOUBT = ", though another may cost as much"


def digits_of(comparison: Comparison, counts: Counts) -> numbers.Digits:
    """Those that a selection rate gets, so that the stage in force reads alike in every view."""
    rates = METRICS["selection_rate"].proportion(counts)
    return numbers.rate_digits(rounding.rates_against(rates, comparison.reference))


def event(comparison: Comparison, stages: Sequence[Stage], place: int) -> str:
    """What those who got so far did."""
    name, is_last = stages[place].name, place == len(stages) - 1
    if not comparison.study.stages:
        return f"were in “{name}”" if is_last else f"were in “{name}” or above"
    if is_last:
        return "passed both stages" if len(stages) == 2 else f"passed all {len(stages)} stages"
    return f"passed every stage up to “{name}”" if place else f"passed “{name}”"


def headline(
    comparison: Comparison, counts: Counts, did: str, group: int, against: int | None
) -> str:
    """`did` is what those who are flagged in the `counts` did."""
    rates = METRICS["selection_rate"].value(counts.weight)
    form = digits_of(comparison, counts).value
    own = {"value": form(rates[group]), "who": sentences.members(comparison, group), "event": did}
    if against is None:
        return _ALONE.format(**own)
    ratio = ""
    if rates[group] and rates[against]:
        as_ratio = rounding.ratio_format(comparison)
        ratio = _AS_OFTEN.format(ratio=as_ratio(rates[group] / rates[against]))
    others = sentences.members(comparison, against)
    return _AGAINST.format(**own, base=form(rates[against]), others=others, ratio=ratio)


def where_it_arises(
    comparison: Comparison,
    stages: Sequence[Stage],
    by_stage: Sequence[Floats],
    whole: float,
    pair: tuple[int, int],
) -> str:
    """For a real gap from end to end. Each ratio is of the first of the `pair` over the second.

    `by_stage` has each stage's own ratio and its interval.
    """
    ratios, as_ratio = floats(by_stage), rounding.ratio_format(comparison)
    found = costliest(ratios, is_lower=whole < 1)
    if found is None:
        return ""
    first, second = pair
    worse_off = first if (whole < 1) == is_benefit(comparison) else second
    name = f"“{stages[found.place].name}”"
    costs_most = _COSTS_MOST.format(
        step="stage" if comparison.study.stages else "step",
        who=sentences.members(comparison, worse_off),
        name=name if comparison.study.stages else f"the one to {name}",
        ratio=as_ratio(found.ratio),
        doubt="" if found.is_sure else _DOUBT,
    )
    return sentences.joined(_adds_up(comparison, ratios[:, 0].tolist(), whole), costs_most)


def _adds_up(comparison: Comparison, own_ratios: list[float], whole: float) -> str:
    """Only where no stage alone would have drawn attention."""
    tolerance = comparison.state.tolerance

    def is_tolerated(ratio: float) -> bool:
        return math.isfinite(ratio) and tolerance <= ratio <= 1 / tolerance

    if not comparison.study.stages or is_tolerated(whole) or not all(map(is_tolerated, own_ratios)):
        return ""
    ends = map(rounding.ratio_format(comparison), (min(own_ratios), max(own_ratios)))
    return _ADDS_UP.format(ratios=" to ".join(dict.fromkeys(ends)))
