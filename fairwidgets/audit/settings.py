"""The audit's state as traits. They are windows on one immutable state, swapped whole."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, NoReturn

import traitlets

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, unknown
from fairwidgets.core.state.changes import change, warn_of_surprises
from fairwidgets.core.state.fields import State
from fairwidgets.core.state.policies import ScoreFunction


def _refuse_edit(*_: object, **__: object) -> NoReturn:
    raise InputError("Editing a setting in place would change nothing. Assign a new value to it.")


class _FixedDict(dict[Any, Any]):
    __setitem__ = __delitem__ = update = pop = popitem = clear = setdefault = _refuse_edit

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


class _FixedList(list[Any]):
    __setitem__ = __delitem__ = append = extend = insert = remove = _refuse_edit
    pop = clear = sort = reverse = _refuse_edit

    def __reduce__(self) -> Any:
        return list, (list(self),)


class Setting(traitlets.TraitType[Any, Any]):
    """A trait that reads from the state, and whose assignment replaces the state."""

    def __init__(self, view: Callable[[Comparison], Any], doc: str, **kwargs: Any) -> None:
        super().__init__(help=doc, **kwargs)
        self.view = view

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.view(obj._now)

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{str(self.name): value})


def _one_or_list(names: tuple[str, ...]) -> str | list[str]:
    return names[0] if len(names) == 1 else _FixedList(names)


def _group_cutoffs(comparison: Comparison) -> dict[Hashable, float]:
    own = comparison.state.group_cutoffs.get(comparison.state.model, {})
    return _FixedDict({comparison.grouping.key(codes): cutoff for codes, cutoff in own.items()})


def _where(comparison: Comparison) -> dict[str, list[Hashable]]:
    levels = {
        name: comparison.study.covariate(name)[0].levels for name, _ in comparison.state.where
    }
    return _FixedDict(
        {n: _FixedList(levels[n][i] for i in codes) for n, codes in comparison.state.where}
    )


def _policy(comparison: Comparison) -> Any:
    policy = comparison.state.policy
    return policy.function or policy if isinstance(policy, ScoreFunction) else policy


def _selection(comparison: Comparison) -> tuple[Hashable, str] | None:
    selection = comparison.state.selection
    return selection and (comparison.grouping.key(selection[0]), selection[1])


class Settings(traitlets.HasTraits):
    model = Setting(lambda comparison: comparison.state.model, "The score column in view.")
    cutoff = Setting(
        lambda comparison: comparison.state.cutoffs[comparison.state.model],
        "The present model's cutoff.",
    )
    group_cutoffs = Setting(_group_cutoffs, "Groups that have a cutoff of their own.")
    group_by = Setting(
        lambda comparison: _one_or_list(comparison.state.group_by), "The columns that form groups."
    )
    groups = Setting(lambda comparison: _FixedList(comparison.keys), "The groups compared.")
    reference = Setting(
        lambda comparison: comparison.keys[comparison.reference],
        "The group that others are compared with.",
    )
    focus = Setting(
        lambda comparison: comparison.keys[comparison.focus], "The group that sentences speak of."
    )
    where = Setting(_where, "The filter: {covariate: [values]}.")
    metric = Setting(lambda comparison: comparison.state.metric, "The metric that views show.")
    policy = Setting(_policy, "How a score becomes a penalty.")
    tolerance = Setting(
        lambda comparison: comparison.state.tolerance, "Ratios from this to its reciprocal pass."
    )
    confidence = Setting(
        lambda comparison: comparison.state.confidence, "The level of every interval."
    )
    selection = Setting(_selection, "The (group, cell) last clicked in a table.", read_only=True)

    def _begin(self, study: Study, state: State) -> None:
        self._now = Comparison(study, state)
        # Functions that have served as the policy, by name, so that notes can bring them back.
        self._functions: dict[str, ScoreFunction] = {}
        self._listeners: list[Callable[[], None]] = []
        # Jupyter may deliver a browser's change on another thread while a cell runs.
        self._lock = threading.RLock()
        self._adopt(state)

    def update(self, **settings: Any) -> None:
        """Change several settings at once. If one is refused, none changes.

        Examples
        --------
        >>> audit.update(cutoff=7, groups=["African-American", "Caucasian"])
        >>> audit.cutoff
        7.0
        """
        with self._lock:
            study, before = self._now.study, self._now.state
            after = change(study, before, settings)
            warn_of_surprises(study, before, after)
            self._adopt(after)

    def _adopt(self, state: State) -> None:
        with self._lock:
            before, self._now = self._now, Comparison(self._now.study, state)
            if isinstance(state.policy, ScoreFunction):
                self._functions[state.policy.name] = state.policy
            self._tell_listeners()
            for name, trait in self.traits().items():
                if isinstance(trait, Setting):
                    old, new = trait.view(before), trait.view(self._now)
                    if old != new:
                        self._notify_trait(name, old, new)

    def _tell_listeners(self) -> None:
        for listener in list(self._listeners):
            listener()

    def __setattr__(self, name: str, value: object) -> None:
        # `audit.cutof = 7` must not pass in silence.
        if not name.startswith("_") and not hasattr(type(self), name):
            raise unknown("setting", name, self.trait_names())
        super().__setattr__(name, value)
