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
from fairwidgets.core.schema import Json, among, record
from fairwidgets.core.state import portable
from fairwidgets.wire.questions import QUESTIONS, answer, for_exact_figures

STORED_ANSWER = record(
    {"state": portable.STATE, "question": among(*QUESTIONS), "arguments": {}, "answer": {}}
)
# The fields of the state that say who is in view.
SCOPE = ("model", "group_by", "groups", "reference", "where", "confidence")
# Beyond this `adjusted` takes seconds. A report then has it only if the author had it open.
_MOST_PEOPLE_UNASKED = 200_000

Asked = list[tuple[str, Json]]


def stored_answers(coordinator: Coordinator, choices: Sequence[Json]) -> list[Json]:
    now, study = coordinator.comparison, coordinator.study
    asked = [(now, _usual(coordinator)), *((now, _in_view(now, each)) for each in choices)]
    for note in coordinator.notes.entries():
        with suppress(InputError):  # A note on other data; the page says so.
            then = Comparison(study, portable.decode(study, note["state"], coordinator.functions))
            asked.append((then, _in_view(then, note.get("choices", {}))))
    stored: dict[str, Json] = {}
    for comparison, questions in asked:
        state = portable.encode(study, comparison.state)
        for name, arguments in questions:
            follows = [comparison.cutoffs.tolist()] * QUESTIONS[name].follows_cutoffs
            key = json.dumps([name, arguments, follows, *(state[field] for field in SCOPE)])
            if key not in stored and (name != "adjusted" or coordinator.rows is not None):
                found = _answer_or_refusal(coordinator, comparison, name, arguments)
                stored[key] = {"state": state, "question": name, "arguments": arguments} | found
    return list(stored.values())


def _usual(coordinator: Coordinator) -> Asked:
    """What the views ask when a reader first opens them."""
    comparison, study = coordinator.comparison, coordinator.study
    asked = for_exact_figures(comparison)
    if study.outcome is not None and len(comparison.groups) <= MOST_GROUPS_UNASKED:
        asked.append(("calibration_test", {}))
        asked += [("randomised", {"criterion": name, "cost_ratio": 1}) for name in EQUALIZED]
    if (
        study.covariates
        and len(comparison.groups) <= MOST_GROUPS_UNASKED
        and comparison.tally.people.sum() <= _MOST_PEOPLE_UNASKED
    ):
        names = [factor.name for factor in study.covariates]
        rates = [name for name in ADJUSTABLE if name in study.metrics]
        asked += [("adjusted", {"metric": name, "covariates": names}) for name in rates]
    return asked


def _in_view(comparison: Comparison, choices: Json) -> Asked:
    """What the views ask with these choices made."""
    study, asked = comparison.study, for_exact_figures(comparison)
    if study.outcome is not None and not study.decided and comparison.scale.is_probability:
        asked.append(("calibration_summary", {}))
    if len(study.tallies) > 1:
        metric = comparison.state.metric if comparison.metric.follows_cutoff else "fpr"
        focus = comparison.grouping.labels(comparison.groups[comparison.focus])
        asked.append(
            (
                "gap_differences",
                {"metric": metric, "focus": focus, "match": choices.get("match", True)},
            )
        )
    if choices.get("open_calibration_test"):
        asked.append(("calibration_test", {}))
    if choices.get("open_regression"):
        metric = comparison.state.metric if comparison.state.metric in ADJUSTABLE else ADJUSTABLE[0]
        declared = [factor.name for factor in study.covariates]
        # A note may come from anyone, and must not bring another column into the page.
        names = [name for name in declared if name in choices.get("adjust_for", declared)]
        asked.append(("adjusted", {"metric": metric, "covariates": names}))
    if choices.get("open_equalizer"):
        criterion, cost = choices.get("criterion", "error_rates"), choices.get("cost_ratio", 1)
        asked.append(("randomised", {"criterion": criterion, "cost_ratio": cost}))
        if (within := choices.get("within")) is not None:
            search = {"criterion": criterion, "within": within, "cost_ratio": cost}
            asked.append(("cheapest", search | {"maximize": choices.get("maximize")}))
    return [
        (name, arguments)
        for name, arguments in asked
        if schema.fits(arguments, record(QUESTIONS[name].arguments))
    ]


def _answer_or_refusal(
    coordinator: Coordinator, comparison: Comparison, name: str, arguments: Json
) -> Json:
    try:
        return {"answer": answer(coordinator, comparison, name, arguments)}
    except InputError as error:
        # What follows the cause is the fix, which is for someone who has the code.
        return {"answer": {"error": str(error).partition(". ")[0].removesuffix(".") + "."}}
