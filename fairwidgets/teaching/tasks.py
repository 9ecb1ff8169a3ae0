"""The kinds of task in an assignment: what the page is told of each, and how it is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.arrays import NOISE, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.withholding import known_then_withheld, minimum_of, whole_of
from fairwidgets.core.errors import InputError, number, unknown, warn
from fairwidgets.core.results.alternatives.equalize import with_cutoffs
from fairwidgets.core.schema import NUMBER, TEXT, Json, among, record, row
from fairwidgets.core.simulation import meets_both_criteria
from fairwidgets.core.state import portable
from fairwidgets.core.state.policies import MinMax
from fairwidgets.notes.redaction import redacted_state
from fairwidgets.teaching.typed_numbers import readings
from fairwidgets.widgets.exercise import PREDICTIONS, Exercise
from fairwidgets.widgets.simulator import Simulator
from fairwidgets.wire import messages

UNREADABLE = "unreadable"
_PAIR = row(NUMBER, NUMBER)
_SIMULATOR_PROMPT = "Make predictive parity and error rate balance hold at once. Why do they?"
_FIELDS = ("question", "answer", "tolerance", "choices")


@dataclass(frozen=True)
class Task:
    """A question in free text, which only a person can mark."""

    prompt: str
    kind: ClassVar[str] = "text"
    # What an answers file holds for it.
    shape: ClassVar[Json] = record({"answer": TEXT})

    def identity(self) -> list[Any]:
        """What makes it this task and no other. Its hash is public, so the key is no part of it."""
        return [self.kind, self.prompt]

    def for_page(self) -> Json:
        return {
            "kind": self.kind,
            "prompt": self.prompt,
            "choices": [],
            "options": {},
            "audit": None,
        }

    def marks(self, work: Json) -> Json:
        return {"answer": work["answer"]}


@dataclass(frozen=True)
class NumberTask(Task):
    answer: float
    tolerance: float
    kind: ClassVar[str] = "number"

    def marks(self, work: Json) -> Json:
        found = readings(work["answer"])
        values = [reading.value for reading in found]
        read_as = " or ".join(f"{value:.10g}" for value in values)
        if not values and work["answer"].strip():
            read_as = UNREADABLE
        if abs(self.answer) > 1:  # The key is no share, so "45%" may also mean 45.
            values += [reading.without_percent for reading in found]
        return {
            "passed": any(abs(value - self.answer) <= self.tolerance + NOISE for value in values),
            **super().marks(work),
            "read_as": read_as,
        }


@dataclass(frozen=True)
class ChoiceTask(Task):
    choices: list[str]
    # With none, it is a poll.
    answer: str | None
    kind: ClassVar[str] = "choice"

    def identity(self) -> list[Any]:
        return [*super().identity(), self.choices]

    def for_page(self) -> Json:
        return super().for_page() | {"choices": self.choices}

    def marks(self, work: Json) -> Json:
        result = {} if self.answer is None else {"passed": work["answer"] == self.answer}
        return result | super().marks(work)


@dataclass(frozen=True)
class ExerciseTask(Task):
    exercise: Exercise
    kind: ClassVar[str] = "Exercise"
    shape: ClassVar[Json] = record(
        {"answer": TEXT, "prediction": among("", *PREDICTIONS), "cutoffs": _PAIR}
    )

    def identity(self) -> list[Any]:
        goal, study = self.exercise._goal, self.exercise._coordinator.study
        return [
            *super().identity(),
            study.fingerprint,
            study.inclusive,
            *(goal[name] for name in ("metrics", "gap", "watch", "scope")),
        ]

    @cached_property
    def _start(self) -> Comparison:
        """As the exercise began, on the very counts that the fingerprint is of."""
        start = self.exercise._start.at(policy=MinMax(0, 1), selection=None)
        study = self.exercise._coordinator.study
        if not (minimum_of(study) and whole_of(study).outcomes_unknown):
            return start
        shared = known_then_withheld(study)
        state, _ = redacted_state(shared, portable.encode(start.study, start.state))
        if any(state[name] != value for name, value in self.exercise._goal["scope"].items()):
            return start  # The goal names people whose known outcomes alone would be withheld.
        return Comparison(shared, portable.decode(shared, state, functions={}))

    def for_page(self) -> Json:
        """With none of the teacher's own moves, answers or notes."""
        blank = Coordinator(self._start.study, self._start.state)
        audit = messages.stored_audit(blank, with_answers=False)
        options = {"_goal": self.exercise._goal, "per_group": True}
        return super().for_page() | {"options": options, "audit": audit}

    def marks(self, work: Json) -> Json:
        focus, reference = cutoffs = work["cutoffs"]
        attempt = self.exercise._judged(
            with_cutoffs(self._start.exact_at(cutoffs), floats(cutoffs))
        )
        return {
            "passed": attempt.passed,
            "reason": attempt.reason,
            "focus_cutoff": focus,
            "reference_cutoff": reference,
            "prediction": work["prediction"],
            **super().marks(work),
        }


@dataclass(frozen=True)
class SimulatorTask(Task):
    start: Json
    kind: ClassVar[str] = "Simulator"
    shape: ClassVar[Json] = record(
        {"answer": TEXT, "prevalence": _PAIR, "separation": _PAIR, "cutoffs": _PAIR}
    )

    def for_page(self) -> Json:
        return super().for_page() | {"options": self.start}

    def marks(self, work: Json) -> Json:
        traits = Simulator.class_traits(option=True)
        settings = {name: traits[name].validate(None, work[name]) for name in self.start}
        said = "; ".join(
            f"{name} {first:g} and {second:g}" for name, (first, second) in settings.items()
        )
        return {"passed": meets_both_criteria(**settings), "settings": said, **super().marks(work)}


def task_from(given: object) -> Task:
    if isinstance(given, Exercise):
        return ExerciseTask(given._goal["prompt"], given)
    if isinstance(given, Simulator):
        if meets_both_criteria(**given._option_values()):
            warn("The Simulator's task is solved as it stands. Hand out a new fw.Simulator().")
        return SimulatorTask(_SIMULATOR_PROMPT, given._option_values())
    fields = {"question": given} if isinstance(given, str) else given
    if not isinstance(fields, Mapping):
        raise InputError(
            f"A task is an Exercise, a Simulator, a question or a dict, not {given!r}."
        )
    for name in fields.keys() - set(_FIELDS):
        raise unknown("field of a question", name, _FIELDS)
    prompt, answer, tolerance, choices = map(fields.get, _FIELDS)
    if not isinstance(prompt, str) or not prompt.strip():
        raise InputError('A question needs some text, as in {"question": "How many?", ...}.')
    if choices is not None:
        return _choice(prompt, choices, answer)
    if answer is None and tolerance is None:
        return Task(prompt)
    if tolerance is None or isinstance(answer, str):
        raise InputError(
            f'An answer needs "choices", or must be a number with a "tolerance": {prompt!r}.'
        )
    return NumberTask(prompt, number("answer", answer), number("tolerance", tolerance, 0))


def _choice(prompt: str, choices: object, answer: object) -> Task:
    texts = (
        list(map(str, choices))
        if isinstance(choices, Sequence) and not isinstance(choices, str)
        else []
    )
    if len(texts) < 2 or len(set(texts)) < len(texts):
        raise InputError(f'"choices" must be a list of two different texts or more: {prompt!r}.')
    if answer is not None and str(answer) not in texts:
        raise unknown("choice", answer, texts)
    return ChoiceTask(prompt, texts, None if answer is None else str(answer))
