"""What an audit is made of. Views, notes and exports all work on this, and never on each other."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, warn
from fairwidgets.core.results.findings.shown import as_shown
from fairwidgets.core.results.over_time.series import is_period, with_period_as_covariate
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import with_settings
from fairwidgets.core.state.cutoff_warnings import warn_of_odd_cutoffs
from fairwidgets.core.state.fields import State
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.ingest.memory.another_covariate import with_covariate
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.notes.choices import Chooser
from fairwidgets.notes.entries import (
    POOL_LEFT_OUT,
    figures_of,
    filters_on_absent_pool,
    following_again,
    is_current,
    lacks_means,
    same_deltas,
    state_to_restore,
)
from fairwidgets.notes.store import NoteStore

Event = Literal["state", "notes", "close"]
Listener = Callable[[], None]


class Coordinator:
    """Holds the counts, the state, the rows and the notes, and tells listeners of each change."""

    def __init__(
        self,
        study: Study,
        state: State,
        rows: Rows | None = None,
        functions: Mapping[str, ScoreFunction] | None = None,
        notes: list[Json] | None = None,
    ) -> None:
        self.study, self.rows = study, rows
        # Functions that have served as the policy, by name, so that notes can bring them back.
        self.functions = dict(functions or {})
        # Jupyter may deliver a page's change on another thread while a cell runs.
        self.lock = threading.RLock()
        self._listeners: list[tuple[Event, Listener]] = []
        # The open views that make choices of their own, the oldest first.
        self.choosers: list[Chooser] = []
        # The choices of the note that was restored, until the state moves on. New views take them.
        self.restored_choices: Json = {}
        self.notes = NoteStore(study, lambda: self._tell("notes"))
        self.adopt(state)
        if notes:
            self.notes.merge(notes)

    @property
    def state(self) -> State:
        return self.comparison.state

    @property
    def shown(self) -> Comparison:
        """The comparison as views show it. The findings are searched only when this is read."""
        return self._shown()

    def at(self, state: State) -> Comparison:
        """The comparison that a state would give, without putting it in force."""
        return Comparison(self.study, state, rows=self.rows)

    def listen(self, event: Event, listener: Listener) -> None:
        self._listeners.append((event, listener))

    def forget(self, event: Event, listener: Listener) -> None:
        self._listeners.remove((event, listener))

    def update(self, **settings: Any) -> None:
        """Change the state by values as the user gives them. If one is refused, none changes."""
        with self.lock:
            # A loaded audit holds a function's results without its code, and knows it by name.
            if isinstance(name := settings.get("policy"), str) and name in self.functions:
                settings["policy"] = self.functions[name]
            after = with_settings(self.study, self.state, settings)
            warn_of_odd_cutoffs(self.study, self.state, after)
            self.adopt(after)

    def patch(self, fields: Json) -> None:
        """Change the state by fields in portable form, as a page sends them."""
        with self.lock:
            self.adopt(portable.with_patch(self.study, self.state, fields, self.functions))

    def restore(self, note: Json) -> None:
        with self.lock:
            state = portable.decode(self.study, state_to_restore(self.study, note), self.functions)
            if self.has_another_function(note):
                raise InputError(
                    "This note was written with another function named "
                    f"{note['state']['policy']['name']}, and code is never stored. "
                    "Set audit.policy to that function first."
                )
            as_written = self.at(state)
            state = following_again(as_written, note.get("unchosen", []))
            self.patch(portable.encode(self.study, state))
            if "choices" in note:
                self.restored_choices = note["choices"]
                for chooser in self.choosers:
                    chooser._choose(note["choices"])
            if filters_on_absent_pool(self.study, note):
                warn(POOL_LEFT_OUT)

    def change_notes(self, change: Json) -> None:
        """As a page asks. A note that it has just written gains the means, which it lacks."""
        note = change.get("note")
        if note and lacks_means(self.study, note):
            with suppress(InputError):  # A note that is put back may name what has gone.
                state = portable.decode(self.study, note["state"], self.functions)
                change = change | {"note": note | {"figures": figures_of(self.at(state))}}
        self.notes.apply(change)

    def has_another_function(self, note: Json) -> bool:
        """A function is known by its name alone, and every lambda has the same one."""
        if note["state"]["policy"]["kind"] != "function" or not is_current(self.study, note):
            return False
        state = portable.decode(self.study, note["state"], self.functions)
        return not same_deltas(note["figures"], figures_of(Comparison(self.study, state)))

    def divisible_by(self, column: object) -> Comparison:
        """The comparison with that column among its own, counted from the rows if need be."""
        if is_period(self.study, column):
            return self._by_period()
        comparison, _ = self.divisible_with_rows(column)
        return comparison

    def _by_period(self) -> Comparison:
        study, state = with_period_as_covariate(self.study), self.state
        if isinstance(state.policy, ScoreFunction):
            # Its penalties are held by bucket. Emptied, they are worked out for the new ones.
            state = with_settings(study, state, {"policy": replace(state.policy, penalties={})})
        return Comparison(study, state)

    def divisible_with_rows(self, column: object) -> tuple[Comparison, Rows | None]:
        """The same, and the rows in that comparison's buckets."""
        if is_period(self.study, column):
            raise InputError(
                f"Amounts are not counted by period. Give {column!r} in covariates= too, with "
                f"bins={ {column: 'month'} }."
            )
        is_known = column is None or str(column) in (factor.name for factor in self.study.factors)
        if is_known or self.rows is None:
            return self.comparison, self.rows
        return with_covariate(self.comparison, self.rows, column)

    def choices(self, view: object = None) -> Json:
        """What the open views have chosen. The latest prevails, and over all a `view` given."""
        given = [view] if isinstance(view, Chooser) and not isinstance(view, type) else []
        made = dict(self.restored_choices)
        for chooser in [*self.choosers, *given]:
            made |= chooser._choices_made()
        return made

    def tab_in_view(self) -> str:
        """The view that a note is written beside: the newest lone one, or else the open tab."""
        shown = [tab for chooser in self.choosers if (tab := chooser._tab_shown()) is not None]
        return shown[-1] if shown else self.state.tab

    def adopt(self, state: State) -> None:
        """Put a state in force that has passed its checks."""
        with self.lock:
            # Replaced whole, so that a reader on another thread never needs the lock.
            self.comparison = self.at(state)
            self._shown = cache(partial(as_shown, self.comparison))
            self.restored_choices = {}
            if isinstance(state.policy, ScoreFunction):
                self.functions[state.policy.name] = state.policy
            self._tell("state")

    def need_rows(self, what: str) -> Rows:
        if self.rows is None:
            raise InputError(
                f"{what} needs the rows, and this audit holds only counts. "
                "Build the audit from a frame that is in memory."
            )
        return self.rows

    def close(self) -> None:
        self._tell("close")

    def copy(self) -> "Coordinator":
        """It shares only what never changes, and has no listeners and no notes file."""
        study = replace(self.study, tallies=dict(self.study.tallies))
        return Coordinator(study, self.state, self.rows, self.functions, self.notes.entries())

    def __deepcopy__(self, _: object) -> "Coordinator":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.study, self.state, self.rows, self.functions, self.notes.entries()
        return Coordinator, parts

    def _tell(self, event: Event) -> None:
        # The latest first: pages then hear of a change even if a user's own observer raises.
        for wanted, listener in self._listeners[::-1]:
            if wanted == event:
                listener()
