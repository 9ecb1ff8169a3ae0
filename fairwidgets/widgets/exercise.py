"""A goal that a student reaches by moving cutoffs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.coordinator import Coordinator
from fairwidgets.core import schema
from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, number, one_of, warn
from fairwidgets.core.results.alternatives.trade_off import LEAST_SHARE
from fairwidgets.core.schema import NUMBER, TEXT
from fairwidgets.core.state import portable
from fairwidgets.core.state.fields import State
from fairwidgets.core.state.group_kinds import DefaultGroup
from fairwidgets.notes.entries import is_current
from fairwidgets.widgets.options import Option, choice, switch
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Need

# Who is compared is fixed, so that only cutoffs can meet the goal.
_FIXED_FIELDS = ("model", "group_by", "groups", "reference", "focus", "where")
_GOAL = schema.record(
    {
        "prompt": TEXT,
        "metrics": schema.many(TEXT),
        "gap": NUMBER,
        "watch": TEXT,
        "watch_start": schema.nullable(NUMBER),
        "hints": schema.many(TEXT),
        "scope": portable.PATCH,
    }
)
PREDICTIONS = ("shrink", "stay", "grow")
# What "Keep my answer" puts among a note's choices.
_KEPT = schema.record({"prompt": TEXT, "prediction": schema.among(*PREDICTIONS), "answer": TEXT})

# The states just before and after a kept answer was brought back.
_RESUMED: WeakKeyDictionary[Coordinator, tuple[State, State]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Attempt:
    """How the audit's cutoffs stand against a goal. It is true when the goal is met.

    Attributes
    ----------
    passed
        Whether the goal is met.
    gaps
        The absolute gap in each of the goal's metrics, and in the one that is watched.
    reason
        Why it passed or did not, in words.
    """

    passed: bool
    gaps: dict[str, float]
    reason: str

    def __bool__(self) -> bool:
        return self.passed


class Exercise(View):
    """A goal on an audit. The student predicts, moves the cutoffs, and explains in a note.

    The goal is between the audit's focus and reference, under its model and filter, as they stand
    when the exercise is made. Each group must have between 5% and 95% flagged. Only people with a
    known outcome count.

    A kept answer is a note. If the audit has a notes file, the same exercise in a later kernel
    opens with that answer and its cutoffs.

    Parameters
    ----------
    audit
        The audit whose cutoffs the student moves.
    prompt
        The task, in your words.
    metric
        The metric, or metrics, whose gap must shrink.
    gap
        The goal is met when each of those gaps is under this: 0.02 is two points.
    watch
        The metric whose gap the student predicts.
    hints
        Shown one at a time, on request.

    Attributes
    ----------
    per_group
        Whether each group has a slider of its own, as it does by default.
    prediction, answer
        What the student chose ("shrink", "stay" or "grow") and wrote.

    Examples
    --------
    >>> task = fw.Exercise(audit, "Bring the FPR gap under 2 points. What happened to PPV?",
    ...                    metric="fpr", gap=0.02, watch="ppv")
    >>> task.check().passed
    False
    >>> audit.group_cutoffs = {"African-American": 6}
    >>> task.check().passed
    True
    """

    _listing = Listing("Exercise", kind="task", needs=(Need.SCORE,))

    prediction = choice("", *PREDICTIONS)
    answer = Option("", TEXT, lambda _, __, text: str(text))
    per_group = switch(True)
    # Once a slider has moved, the prediction stands.
    _has_moved = switch(False)
    _goal = Option(None, schema.nullable(_GOAL), lambda _, __, goal: goal)

    def __init__(
        self,
        audit: Audit,
        prompt: str,
        *,
        metric: str | Sequence[str] = "fpr",
        gap: float = 0.02,
        watch: str = "ppv",
        hints: Sequence[str] = (),
        **options: Any,
    ) -> None:
        comparison = _on_known_outcomes(_before_resuming(self._coordinator_of(audit)))
        if comparison.focus == comparison.reference:
            raise InputError("An exercise is about a gap, so the audit must compare two groups.")
        names = _texts("metric", metric)
        if not names:
            raise InputError("metric must name at least one rate, such as 'fpr'.")
        rates = [name for name, known in comparison.study.metrics.items() if known.is_rate]
        *names, watch = (
            one_of("rate", comparison.study.metric(name).name, rates) for name in (*names, watch)
        )
        pair = comparison.groups[comparison.focus], comparison.state.reference
        self._start = comparison.at(groups=pair, focus=pair[0])
        start = _gap(self._start, watch)
        state = portable.encode(comparison.study, self._start.state)
        goal = {
            "prompt": str(prompt),
            "metrics": names,
            "gap": number("gap", gap, 0, 1),
            "watch": watch,
            "watch_start": None if np.isnan(start) else start,
            "hints": _texts("hints", hints),
            "scope": {name: state[name] for name in _FIXED_FIELDS},
        }
        super().__init__(audit, _goal=goal, **options)
        if self._judged(self._start):
            warn("The goal is met already. Start from other cutoffs, or narrow the gap.")
        elif self.solutions().empty:
            warn(
                "No pair of the slider's cutoffs meets this goal. Widen the gap, or drop a metric."
            )
        self._resume()

    def _resume(self) -> None:
        for note in reversed(self._coordinator.notes.entries()):
            kept = note.get("choices", {}).get("exercise")
            is_ours = (
                kept is not None
                and schema.fits(kept, _KEPT)
                and kept["prompt"] == self._goal["prompt"]
            )
            if is_ours and is_current(self._coordinator.study, note):
                self.prediction = kept["prediction"]
                self.answer = kept["answer"]
                self._has_moved = True
                before = _before_resuming(self._coordinator)
                with suppress(InputError):  # The audit is grouped otherwise now.
                    self._coordinator.patch(
                        {name: note["state"].get(name, []) for name in ("cutoffs", "group_cutoffs")}
                    )
                _RESUMED[self._coordinator] = before.state, self._coordinator.state
                return

    def solutions(self) -> pd.DataFrame:
        """Each pair of the slider's cutoffs that meets the goal, with the gaps that it leaves.

        Examples
        --------
        >>> task = fw.Exercise(audit, "Bring the FPR gap under 2 points.")
        >>> task.solutions().query("reference_cutoff == 4")["focus_cutoff"].tolist()
        [6.0]
        """
        start, goal, stops = self._start, self._goal, self._start.scale.stops
        cells, metrics = start.counts_across(stops).weight, start.study.metrics
        gaps = {
            name: np.abs(np.subtract.outer(*metrics[name].value(cells)))
            for name in (*goal["metrics"], goal["watch"])
        }
        is_met = np.logical_and.outer(*_decides(metrics["selection_rate"].value(cells)))
        for name in goal["metrics"]:
            is_met &= gaps[name] < goal["gap"]
        focus, reference = np.nonzero(is_met)
        cutoffs = {"focus_cutoff": stops[focus], "reference_cutoff": stops[reference]}
        return pd.DataFrame(cutoffs | {name: gap[is_met] for name, gap in gaps.items()})

    def check(self) -> Attempt:
        """Judge the audit's present cutoffs against the goal, as an autograder would.

        Examples
        --------
        >>> fw.Exercise(audit, "Bring the FPR gap under 2 points.").check().reason
        'The FPR gap is 21.4 points; the goal is under 2.'
        """
        now, start = self._coordinator.state, self._start.state
        if (now.model, now.group_by) != (start.model, start.group_by):
            return Attempt(False, {}, "The audit's model or grouping is not the exercise's.")
        return self._judged(self._start.at(cutoffs=now.cutoffs, group_cutoffs=now.group_cutoffs))

    def _judged(self, comparison: Comparison) -> Attempt:
        goal = self._goal
        gaps = {name: _gap(comparison, name) for name in (*goal["metrics"], goal["watch"])}
        if not _decides(comparison.values("selection_rate")).all():
            return Attempt(False, gaps, "Each group must have between 5% and 95% flagged.")
        for name in goal["metrics"]:
            said = comparison.study.metrics[name].name_in_sentence
            if np.isnan(gaps[name]):
                return Attempt(False, gaps, f"The {said} gap is undefined for these groups.")
            if gaps[name] >= goal["gap"]:
                sizes = f"{100 * gaps[name]:.1f} points; the goal is under {100 * goal['gap']:g}"
                return Attempt(False, gaps, f"The {said} gap is {sizes}.")
        return Attempt(True, gaps, "The goal is met.")

    def _lead(self, comparison: Comparison) -> str:
        return str(self._goal["prompt"])


def _before_resuming(coordinator: Coordinator) -> Comparison:
    """One exercise's kept answer must not become the start of the next on the same audit."""
    before, after = _RESUMED.get(coordinator, (None, None))
    if before is not None and after is coordinator.state:
        return Comparison(coordinator.study, before)
    return coordinator.comparison


def _on_known_outcomes(comparison: Comparison) -> Comparison:
    """A goal is judged on those with a known outcome, and its default pair are the most of them.

    That has always been so, and homework that was set earlier must be marked as it was then.
    """
    study, state = comparison.study.with_known_outcomes(), comparison.state
    known = Comparison(study, state)
    if study is comparison.study or not isinstance(state.reference, DefaultGroup):
        return known
    return known.at(reference=known.grouping.largest(known.groups))


def _texts(name: str, given: object) -> list[str]:
    if not isinstance(given, Iterable):
        raise InputError(f"{name} must be text, or a list of texts, not {given!r}.")
    return [given] if isinstance(given, str) else [str(each) for each in given]


def _decides(flagged: Floats) -> Any:
    return np.abs(flagged - 0.5) <= 0.5 - LEAST_SHARE + 1e-12


def _gap(comparison: Comparison, name: str) -> float:
    own, base = comparison.values(name)
    return float(abs(own - base))
