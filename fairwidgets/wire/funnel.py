"""All that a view of a funnel shows, for every focus and every stop. The page only draws it."""

import math
from typing import NamedTuple

import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.core.results.gaps.disparities import Columns
from fairwidgets.core.results.stages.funnel import (
    Stage,
    gaps_in,
    has_funnel,
    ratio_in,
    stage_in_force,
    stages_of,
    verdicts_of,
)
from fairwidgets.core.schema import FLAG, NUMBER, TEXT, Json, many, named, record
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.stages import words
from fairwidgets.wire.drawn import TABLE, sent_table

_END_TO_END = "From end to end the ratio is {ratio}."
_AT_THE_TOP = "In the top tier, “{name}”, the ratio is {ratio}."
_MAY_BE_CHANCE = "The gap {where} may be chance."
_ONE_STAGE = "But at “{name}” alone the ratio is {ratio}."
_KEY = (
    "A bar is the share of a group that {got}, and its pale end those who stopped one {step} "
    "short. Ratios are against {reference}, with {level} intervals."
)

ARGUMENTS = {"tolerance": NUMBER, "favorable": FLAG}
_RATIO = record({"value": TEXT, "interval": TEXT, "is_beyond": FLAG})
# One group at one stage. `entered` and `passed` are shares of the whole group.
_LINE = record(
    {
        **dict.fromkeys(["headline", "detail", "share"], TEXT),
        **dict.fromkeys(["entered", "passed"], NUMBER),
        **dict.fromkeys(["own", "overall"], named("FunnelRatio", _RATIO)),
    }
)
_STAGE = record({"name": TEXT, "cutoff": NUMBER, "groups": many(_LINE)})
ANSWER = record({"stages": many(_STAGE), "key": TEXT, "table": TABLE})


class _Funnel(NamedTuple):
    comparison: Comparison
    stages: list[Stage]
    # For each stage: its own gaps, the same allowing for all the stages, and the running ones.
    own: list[Columns]
    own_together: list[Columns]
    overall: list[Columns]


def _funnel_of(comparison: Comparison) -> _Funnel:
    stages = stages_of(comparison)
    return _Funnel(
        comparison,
        stages,
        own=[gaps_in(comparison, stage.own) for stage in stages],
        own_together=[gaps_in(comparison, stage.own, together=len(stages)) for stage in stages],
        overall=[gaps_in(comparison, stage.overall) for stage in stages],
    )


def arguments_for(comparison: Comparison) -> Json:
    return {"tolerance": comparison.state.tolerance, "favorable": is_benefit(comparison)}


def answer_rows(
    _: Coordinator, comparison: Comparison, tolerance: float, favorable: bool
) -> list[Json]:
    """One row, or none if the model in view has no stages."""
    if not has_funnel(comparison.study, comparison.state.model):
        return []
    comparison = comparison.at(tolerance=tolerance, favorable=favorable)
    found = _funnel_of(comparison)
    stages = [
        {
            "name": stage.name,
            "cutoff": stage.cutoff,
            "groups": [_line(found, place, group) for group in range(len(comparison.groups))],
        }
        for place, stage in enumerate(found.stages)
    ]
    are_stages = bool(comparison.study.stages)
    key = _KEY.format(
        got="has passed so far" if are_stages else "is in that tier or above",
        step="stage" if are_stages else "tier",
        reference=comparison.labels[comparison.reference],
        level=sentences.confidence_level(comparison),
    )
    return [{"stages": stages, "key": key, "table": sent_table(*_tables(found))}]


def lead(comparison: Comparison) -> str:
    """Of the focus, at the stage in force or else at the last."""
    found = _funnel_of(comparison)
    place = stage_in_force(comparison, found.stages)
    line = _line(found, len(found.stages) - 1 if place is None else place, comparison.focus)
    return sentences.joined(line["headline"], line["detail"])


def written_table(comparison: Comparison) -> pd.DataFrame:
    _, texts = _tables(_funnel_of(comparison))
    small = sentences.small_names(comparison)
    names = [small.get(label, label) for label in texts["Group"]]
    return texts.assign(Group=names).set_index(texts.columns[:2].tolist())


def _line(found: _Funnel, place: int, group: int) -> Json:
    comparison, stage = found.comparison, found.stages[place]
    everyone, passed = stage.overall.weight.total()[group], found.overall[place]["value"][group]
    share = words.digits_of(comparison, stage.overall).value(passed)
    headline, detail = _sentences(found, place, group)
    return {
        "headline": headline,
        "detail": detail,
        "share": NOT_SHOWN if comparison.is_withheld(group) else share,
        "entered": float(stage.own.weight.total()[group] / everyone) if everyone else 0.0,
        "passed": float(passed) if everyone else 0.0,
        "own": _ratio(comparison, found.own[place], group),
        "overall": _ratio(comparison, found.overall[place], group),
    }


def _ratio(comparison: Comparison, gaps: Columns, group: int) -> Json:
    if group == comparison.reference:
        return {"value": "", "interval": "", "is_beyond": False}
    value, low, high = map(rounding.ratio_format(comparison), ratio_in(gaps, group))
    return {
        "value": value,
        "interval": "" if numbers.DASH in (value, low, high) else f"({low} to {high})",
        "is_beyond": _is_beyond(comparison, gaps, group),
    }


def _is_beyond(comparison: Comparison, gaps: Columns, group: int) -> bool:
    return bool(verdicts_of(comparison, gaps)[group] == "outside")


def _sentences(found: _Funnel, place: int, group: int) -> tuple[str, str]:
    comparison, reference = found.comparison, found.comparison.reference
    counts = found.stages[place].overall
    people = {each: float(counts.people.total()[each]) for each in (group, reference)}
    for each, count in people.items():
        if not count:
            why = sentences.IS_WITHHELD if comparison.is_withheld(each) else sentences.NOBODY_LEFT
            return why.format(group=comparison.labels[each]), ""
    did = words.event(comparison, found.stages, place)
    if group == reference:
        return words.headline(comparison, counts, did, group, against=None), ""
    return (
        words.headline(comparison, counts, did, group, against=reference),
        sentences.joined(
            _of_the_whole(found, place, group), sentences.rests_on_few(comparison, people)
        ),
    )


def _of_the_whole(found: _Funnel, place: int, group: int) -> str:
    comparison, stages = found.comparison, found.stages
    as_ratio = rounding.ratio_format(comparison)
    whole, low, high = ratio_in(found.overall[-1], group)
    if math.isnan(whole):
        return ""
    at_the_end = ""
    if place < len(stages) - 1:
        wording = _END_TO_END if comparison.study.stages else _AT_THE_TOP
        at_the_end = wording.format(name=stages[-1].name, ratio=as_ratio(whole))
    if not low <= 1 <= high:
        by_stage = [ratio_in(gaps, group) for gaps in found.own]
        pair = (group, comparison.reference)
        return sentences.joined(
            at_the_end, words.where_it_arises(comparison, stages, by_stage, whole, pair)
        )
    # A wide gap at one stage can be made up for at another.
    made_up_for = [
        _ONE_STAGE.format(name=stage.name, ratio=as_ratio(gaps["ratio"][group]))
        for stage, gaps in zip(stages, found.own_together, strict=True)
        if comparison.study.stages and _is_beyond(comparison, gaps, group)
    ]
    where = "from end to end" if comparison.study.stages else "in the top tier"
    doubt = _MAY_BE_CHANCE.format(where="there" if at_the_end else where)
    return sentences.joined(at_the_end, "" if whole == 1 else doubt, *made_up_for[:1])


def _tables(found: _Funnel) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The figures in full, and as a reader sees them."""
    comparison, as_ratio = found.comparison, rounding.ratio_format(found.comparison)
    step = "Stage" if comparison.study.stages else "Tier"
    shares = [
        (words.digits_of(comparison, stage.own), words.digits_of(comparison, stage.overall))
        for stage in found.stages
    ]
    values, texts = [], []
    for group, label in enumerate(comparison.labels):
        as_count = (lambda _: NOT_SHOWN) if comparison.is_withheld(group) else numbers.count
        for place, stage in enumerate(found.stages):
            own, overall = found.own[place], found.overall[place]
            own_digits, overall_digits = shares[place]
            cells: dict[str, tuple[float, numbers.Format]] = {
                "Entered": (stage.own.weight.total()[group], as_count),
                "Passed": (stage.own.weight.flagged[group], as_count),
                "Rate": (own["value"][group], own_digits.value),
                **_with_ends("Ratio", own, group, as_ratio),
                "Overall rate": (overall["value"][group], overall_digits.value),
                **_with_ends("Overall ratio", overall, group, as_ratio),
            }
            whose = {"Group": label, step: stage.name}
            values.append(whose | {name: float(value) for name, (value, _) in cells.items()})
            texts.append(whose | {name: form(value) for name, (value, form) in cells.items()})
    return pd.DataFrame(values), pd.DataFrame(texts)


def _with_ends(
    heading: str, gaps: Columns, group: int, form: numbers.Format
) -> dict[str, tuple[float, numbers.Format]]:
    headings = [heading, f"{heading} low", f"{heading} high"]
    return {name: (end, form) for name, end in zip(headings, ratio_in(gaps, group), strict=True)}
