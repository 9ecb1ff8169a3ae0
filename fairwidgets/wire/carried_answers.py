"""The answers that a link carries, for the questions without which a view would be empty.

With them a view is drawn at once while the kernel is busy, and again when a saved notebook is
opened with no kernel.
"""

from collections.abc import Sequence
from contextlib import suppress

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.wire import amounts
from fairwidgets.wire.questions import QUESTIONS, Asked, answer, for_exact_figures

_AT_ONE_STATE = ("python_claims_at_cutoffs", "estimated_gaps", "estimated_selection")
_CARRIED = ("python_claims", "amounts", "amounts_in_strata", "drivers", *_AT_ONE_STATE)
# Enough for the views that a notebook shows at once. All are sent again with each new one.
_MOST_CARRIED = 8


def opening(coordinator: Coordinator) -> list[Json]:
    """Those that the Explorer's first screen needs."""
    if not (coordinator.study.amounts or coordinator.study.estimated):
        return []
    asked = [each for each in for_exact_figures(coordinator.shown) if each[0] in _CARRIED]
    if not coordinator.study.has_decision:
        asked.append(("amounts", amounts.arguments_for(coordinator, coordinator.shown, {})))
    return with_answers([], coordinator, asked)


def with_answers(
    carried: list[Json], coordinator: Coordinator, asked: Sequence[Asked]
) -> list[Json]:
    """With these too, for the present state."""
    state = portable.encode(coordinator.study, coordinator.state)
    for name, arguments in asked:
        with suppress(InputError):  # The page asks, and shows the refusal.
            found = answer(coordinator, coordinator.comparison, name, arguments)
            carried = with_reply(carried, {"type": name, "state": state, **arguments}, found)
    return carried


def with_reply(carried: list[Json], request: Json, reply: Json) -> list[Json]:
    """With the reply to a page's request too, if it is to such a question."""
    name = request["type"]
    if name not in _CARRIED:
        return carried
    question = QUESTIONS[name]
    asked = {
        "state": {
            key: value for key, value in request["state"].items() if key not in question.ignores
        },
        "question": name,
        "arguments": {key: request[key] for key in question.arguments},
    }
    # An answer for each cutoff that was tried would push out all the others.
    same = asked.keys() - ({"state"} if name in _AT_ONE_STATE else set())
    others = [each for each in carried if any(each[key] != asked[key] for key in same)]
    return [*others, asked | {"answer": reply}][-_MOST_CARRIED:]
