"""The answers that a page with no kernel carries: for its own state, and for each note's."""

import json
from collections.abc import Sequence
from contextlib import suppress

from fairwidgets.coordinator import Coordinator
from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.alternatives.equalize import EQUALIZED
from fairwidgets.core.results.calibration.regression import MOST_GROUPS_UNASKED
from fairwidgets.core.results.explanations.adjusted import ADJUSTABLE
from fairwidgets.core.results.findings.shown import as_shown
from fairwidgets.core.results.gaps.direction import metric_among
from fairwidgets.core.schema import Json, among, record
from fairwidgets.core.state import portable
from fairwidgets.wire import amounts, drivers, estimated, trend
from fairwidgets.wire.questions import QUESTIONS, Asked, answer, compared_metric, for_exact_figures

# Its state lacks the fields that the question ignores.
STORED_ANSWER = record(
    {"state": portable.PATCH, "question": among(*QUESTIONS), "arguments": {}, "answer": {}}
)
# Beyond this `adjusted` takes seconds. A report then has it only if the author had it open.
_MOST_PEOPLE_UNASKED = 200_000
_MOST_AMOUNTS_UNASKED = 6
# With up to this many groups, a reader can compare any two: 12 pairs.
_MOST_GROUPS_TO_SWAP = 4
_NEED_ROWS = ("adjusted", "drivers")


def stored_answers(coordinator: Coordinator, choices: Sequence[Json]) -> list[Json]:
    """Each answer once, however many views and notes ask for it."""
    stored: dict[str, Json] = {}
    for comparison, questions in _all_asked(coordinator, choices):
        state = portable.encode(coordinator.study, comparison.state)
        for name, arguments in questions:
            if name in _NEED_ROWS and coordinator.rows is None:
                continue
            ignored = QUESTIONS[name].ignores
            relevant = {field: value for field, value in state.items() if field not in ignored}
            entry = {"state": relevant, "question": name, "arguments": arguments}
            key = json.dumps(entry)
            if key not in stored:
                found = _answer_or_refusal(coordinator, comparison, name, arguments)
                stored[key] = entry | {"answer": found}
    return list(stored.values())


def _all_asked(
    coordinator: Coordinator, choices: Sequence[Json]
) -> list[tuple[Comparison, list[Asked]]]:
    """Each comparison that the page can open at, and what its views would then ask."""
    now, study = coordinator.shown, coordinator.study
    asked = [(now, _usual(coordinator))]
    asked += [(now, _in_view(coordinator, now, each)) for each in choices]
    if study.outcome is not None and not now.is_estimated:  # Models are shown side by side.
        asked += [(now.at(model=name), [("auc", {})]) for name in study.tallies]
    if not study.has_decision and len(now.groups) <= _MOST_GROUPS_TO_SWAP:
        asked += [_with_reference(coordinator, group) for group in now.others]
    for note in coordinator.notes.entries():
        with suppress(InputError):  # A note on other data; the page says so.
            then = coordinator.at(portable.decode(study, note["state"], coordinator.functions))
            asked.append((then, _in_view(coordinator, as_shown(then), note.get("choices", {}))))
    return asked


def _usual(coordinator: Coordinator) -> list[Asked]:
    """What the views ask when a reader first opens them, as far as it is quick to answer."""
    comparison, study = coordinator.comparison, coordinator.study
    asked = for_exact_figures(comparison)
    if len(comparison.groups) > MOST_GROUPS_UNASKED:
        return asked
    if study.amounts and comparison.tally.people.sum() <= _MOST_PEOPLE_UNASKED:
        asked += _other_amounts(coordinator)
    if study.estimated:  # It has none of the other views.
        return asked + estimated.usually_asked(coordinator.shown)
    if study.timeline is not None:
        asked += [("trend", arguments) for arguments in trend.usual_arguments(coordinator.shown)]
    if study.outcome is not None:
        asked.append(("calibration_test", {}))
        asked += [("randomised", {"criterion": name, "cost_ratio": 1}) for name in EQUALIZED]
    if study.covariates and comparison.tally.people.sum() <= _MOST_PEOPLE_UNASKED:
        names = [factor.name for factor in study.covariates]
        rates = [name for name in ADJUSTABLE if study.has_decision and study.can_know(name)]
        asked += [("adjusted", {"metric": name, "covariates": names}) for name in rates]
        asked += [("drivers", each) for each in drivers.usual_arguments(coordinator.shown)]
    return asked


def _in_view(coordinator: Coordinator, comparison: Comparison, choices: Json) -> list[Asked]:
    """What the views ask with these choices made."""
    asked = for_exact_figures(comparison)
    asked += of_amounts(coordinator, comparison, choices)
    if comparison.study.estimated:
        asked += estimated.asked_with(comparison, choices)
    else:
        asked += _of_known_groups(comparison, choices)
    # A note's choices are read from a file, and so may be of any type.
    return [
        (name, arguments)
        for name, arguments in asked
        if schema.fits(arguments, record(QUESTIONS[name].arguments))
    ]


def _of_known_groups(comparison: Comparison, choices: Json) -> list[Asked]:
    study = comparison.study
    asked: list[Asked] = []
    if study.outcome is not None and not study.decided and comparison.scale.is_probability:
        asked.append(("calibration_summary", {}))
    if len(study.tallies) > 1:
        asked.append(_of_models(comparison, choices))
    if study.timeline is not None:
        asked.append(("trend", trend.arguments_for(comparison)))
    if choices.get("open_calibration_test"):
        asked.append(("calibration_test", {}))
    if choices.get("open_regression"):
        asked.append(_of_regression(comparison, choices))
    if study.covariates:
        asked.append(("drivers", drivers.arguments_for(comparison, choices)))
    if choices.get("open_equalizer"):
        asked += _of_equalizer(choices)
    return asked


def of_amounts(coordinator: Coordinator, shown: Comparison, choices: Json) -> list[Asked]:
    study = shown.study
    asked: list[Asked] = []
    if study.amounts:
        asked.append(("amounts", amounts.arguments_for(coordinator, shown, choices)))
    if study.covariates and not study.has_decision and not study.estimated:
        asked.append(("amounts_in_strata", amounts.strata_arguments_for(shown, choices)))
    return asked


def _other_amounts(coordinator: Coordinator) -> list[Asked]:
    """What a reader is one click away from: another amount, kind, covariate, focus or direction."""
    shown, study = coordinator.shown, coordinator.study
    kinds = ["mean"] if amounts.usual_kind(coordinator) == "mean" else amounts.SHOWN_KINDS
    covariates = [factor.name for factor in study.covariates]
    stated = coordinator.at(shown.state)  # Nothing in it counts as filled in.
    others = [shown.at(focus=shown.groups[group]) for group in shown.others]
    others += [stated.at(favorable=favorable) for favorable in (True, False)]
    usual = {"amount": amounts.usual_amount(shown)}
    asked = []
    for other in others:
        asked += [*for_exact_figures(other), *of_amounts(coordinator, other, usual)]
    for name in list(study.amounts)[:_MOST_AMOUNTS_UNASKED]:
        for choice in [*({"kind": kind} for kind in kinds), *({"by": by} for by in covariates)]:
            asked += of_amounts(coordinator, shown, {"amount": name} | choice)
    return asked


def _with_reference(coordinator: Coordinator, reference: int) -> tuple[Comparison, list[Asked]]:
    """With amounts alone the whole first screen is an answer, and a reader may swap its pair."""
    chosen = coordinator.comparison
    shown = as_shown(chosen.at(reference=chosen.groups[reference], focus=None))
    asked = for_exact_figures(shown)
    for group in shown.others:
        asked += of_amounts(coordinator, shown.at(focus=shown.groups[group]), {})
    return shown, asked


def _of_models(comparison: Comparison, choices: Json) -> Asked:
    metric = compared_metric(comparison).name
    focus = comparison.grouping.labels(comparison.groups[comparison.focus])
    match = choices.get("match", True)
    return "gap_differences", {"metric": metric, "focus": focus, "match": match}


def _of_regression(comparison: Comparison, choices: Json) -> Asked:
    metric = metric_among(comparison, ADJUSTABLE)
    declared = [factor.name for factor in comparison.study.covariates]
    # A note may come from anyone, and must not bring another column into the page.
    names = [name for name in declared if name in choices.get("adjust_for", declared)]
    return "adjusted", {"metric": metric, "covariates": names}


def _of_equalizer(choices: Json) -> list[Asked]:
    criterion = choices.get("criterion", "error_rates")
    cost_ratio = choices.get("cost_ratio", 1)
    asked: list[Asked] = [("randomised", {"criterion": criterion, "cost_ratio": cost_ratio})]
    # With no limit on the gap, the page finds the cutoffs from its own counts.
    if choices.get("within") is not None:
        search = {
            "criterion": criterion,
            "within": choices["within"],
            "cost_ratio": cost_ratio,
            "maximize": choices.get("maximize"),
        }
        asked.append(("cheapest", search))
    return asked


def _answer_or_refusal(
    coordinator: Coordinator, comparison: Comparison, name: str, arguments: Json
) -> Json:
    try:
        return answer(coordinator, comparison, name, arguments)
    except InputError as error:
        # Keep the first sentence, the cause. The rest is the fix, for someone who has the code.
        cause, _, _ = str(error).partition(". ")
        return {"error": cause.removesuffix(".") + "."}
