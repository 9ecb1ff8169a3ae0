"""What the user has said so far, and the arguments of `Audit` that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fairwidgets.core.errors import Remedy
from fairwidgets.core.state.kinds import as_list
from fairwidgets.ingest.arguments import ARGUMENTS, ROLES
from fairwidgets.ingest.overlapping.argument import Overlapping
from fairwidgets.ingest.suggestions.guesses import usual_bins
from fairwidgets.widgets.form.memberships import Listed, Membership
from fairwidgets.widgets.form.sources import READING_OPTIONS, Table

# An answer named "labels.people" is the entry "people" of the argument `labels`.
LABEL_PREFIX = "labels."
# The decisions that flag. The answer `positive` is always of the outcome, unlike the argument.
FLAGGING = "flagging"
# "missing.outcome" is the entry of `missing` for the column that is the outcome.
MISSING_PREFIX = "missing."
# Where `selected` is a rate, what it is out of: 1 or 100.
OUT_OF = "out_of"
# The arguments that have a question. A remedy answers these, and is kept on record for any other.
_ASKED = {*ROLES, "positive", "cutoff", "inclusive", "reference", "favorable"}
_BY_COLUMN = ("bins", "missing")


# What an audit can be about. Of two that are given, the earlier is the main one.
MAIN_ROLES = ("score", "prediction", "selected", "amount")


class Settled(NamedTuple):
    """A remedy that was taken, and the argument that its error or warning concerned."""

    about: str | None
    remedy: Remedy


@dataclass(frozen=True)
class Answers:
    # By the name of the argument. A role that takes several columns always has a list.
    given: Mapping[str, Any] = field(default_factory=dict)
    settled: tuple[Settled, ...] = ()

    def entries(self, role: str) -> list[Any]:
        """The keys of a role's columns. Among those of the group, there may be a `Membership`."""
        if role not in self.given:
            return []
        return list(self.given[role]) if ROLES[role].several else [self.given[role]]

    def columns(self, role: str) -> list[Any]:
        """The entries that are plain columns."""
        return [entry for entry in self.entries(role) if not isinstance(entry, Membership)]

    @property
    def main_role(self) -> str | None:
        return next((role for role in MAIN_ROLES if role in self.given), None)

    @property
    def reading_options(self) -> dict[str, Any]:
        return {name: value for name, value in self._remedied.items() if name in READING_OPTIONS}

    def changed(self, changes: Mapping[str, Any]) -> "Answers":
        """None takes an answer away. So does a change to whatever that answer was about."""
        given = {**self.given, **{name: _as_held(name, changes[name]) for name in changes}}
        after = replace(
            self, given={name: given[name] for name in given if given[name] is not None}
        )
        subjects_before, subjects_after = self._subjects(), after._subjects()
        outdated = [
            name
            for name in subjects_after.keys() & after.given.keys() - changes.keys()
            if subjects_after[name] != subjects_before[name]
        ]
        return after.changed(dict.fromkeys(outdated)) if outdated else after

    def with_remedy(self, about: str | None, remedy: Remedy) -> "Answers":
        asked = {name: value for name, value in remedy.arguments.items() if name in _ASKED}
        # A remedy names a column as text, though its key may be a number.
        key_of = {str(key): key for role in ROLES for key in self.columns(role)}
        asked |= {role: key_of.get(asked[role], asked[role]) for role in asked.keys() & ROLES}
        if isinstance(overlapping := asked.get("group"), Overlapping):
            listed = Listed(key_of[str(overlapping.column)], overlapping.separator)
            asked["group"] = [listed if key == listed.key else key for key in self.entries("group")]
        if "positive" in asked and not self.columns("outcome"):
            asked[FLAGGING] = asked.pop("positive")
        after = self.changed(asked)
        if others := {name: remedy.arguments[name] for name in remedy.arguments.keys() - _ASKED}:
            taken = Settled(about, Remedy(remedy.label, dict(sorted(others.items()))))
            after = after._with_settled((*self.settled, taken))
        return after

    def without_remedy(self, label: str) -> "Answers":
        return self._with_settled(tuple(s for s in self.settled if s.remedy.label != label))

    def in_force(self) -> list[Settled]:
        """The remedies that were taken, less those for a column that is no longer used."""
        return [each for each in self.settled if self._for_used_columns(each.remedy.arguments)]

    def arguments(self, table: Table) -> dict[str, Any]:
        """For `Audit`, in the order of its signature."""
        arguments = {
            name: value for name, value in self._remedied.items() if name not in READING_OPTIONS
        }
        levels = [role for role in ROLES if ROLES[role].holds == "levels"]
        profiles = [table.profiles[key] for role in levels for key in self.columns(role)]
        if bins := usual_bins(profiles) | arguments.get("bins", {}):
            arguments["bins"] = bins
        for name, value in self.given.items():
            if name.startswith(LABEL_PREFIX):
                arguments.setdefault("labels", {})[name.removeprefix(LABEL_PREFIX)] = value
            elif name.startswith(MISSING_PREFIX):
                [key] = self.columns(name.removeprefix(MISSING_PREFIX))
                codes = {str(key): as_list(value)}
                arguments["missing"] = _joined("missing", arguments.get("missing", {}), codes)
            elif name in ROLES and len(self.entries(name)) == 1:
                [arguments[name]] = self.entries(name)
            elif name not in (FLAGGING, OUT_OF):
                arguments[name] = value
        if FLAGGING in self.given and not self.columns("outcome"):
            arguments["positive"] = self.given[FLAGGING]
        order = [*ARGUMENTS, *sorted(arguments.keys() - ARGUMENTS)]
        return {name: arguments[name] for name in order if name in arguments}

    @property
    def _remedied(self) -> dict[str, Any]:
        """The arguments of all the remedies that were taken. Dicts add to one another."""
        arguments: dict[str, Any] = {}
        for each in self.settled:
            for name, value in self._for_used_columns(each.remedy.arguments).items():
                is_dict = isinstance(value, Mapping)
                arguments[name] = (
                    _joined(name, arguments.get(name, {}), value) if is_dict else value
                )
        return arguments

    def _for_used_columns(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        used = {str(key) for role in ROLES for key in self.columns(role)}
        kept = {name: value for name, value in arguments.items() if name not in _BY_COLUMN}
        for name in _BY_COLUMN:
            by_column = arguments.get(name, {})
            if entries := {str(key): by_column[key] for key in by_column if str(key) in used}:
                kept[name] = entries
        return kept

    def _with_settled(self, settled: tuple[Settled, ...]) -> "Answers":
        after = replace(self, settled=settled)
        is_regrouped = after._subjects()["reference"] != self._subjects()["reference"]
        return after.changed({"reference": None}) if is_regrouped else after

    def _subjects(self) -> dict[str, object]:
        """For each answer that only makes sense of certain columns, what it is about."""

        def values_of(role: str) -> object:
            return self.columns(role), self.given.get(MISSING_PREFIX + role)

        decision = (
            self.main_role,
            self.columns(self.main_role or "score"),
            self.given.get(FLAGGING),
        )
        grouping = [
            (key, [self._remedied.get(name, {}).get(str(key)) for name in _BY_COLUMN])
            for key in self.entries("group")
        ]
        return {
            "positive": values_of("outcome"),
            FLAGGING: values_of("prediction"),
            f"{MISSING_PREFIX}outcome": self.columns("outcome"),
            f"{MISSING_PREFIX}prediction": self.columns("prediction"),
            OUT_OF: self.columns("selected"),
            "cutoff": self.columns("score"),
            "inclusive": self.columns("score"),
            "reference": grouping,
            "favorable": decision,
            f"{LABEL_PREFIX}decision": decision,
            f"{LABEL_PREFIX}outcome": (self.columns("outcome"), self.given.get("positive")),
        }


def _as_held(name: str, value: Any) -> Any:
    if name not in ROLES or not ROLES[name].several or value is None:
        return value
    return (value or None) if isinstance(value, list) else [value]


def _joined(name: str, earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    joined = {**earlier, **later}
    if name == "missing":  # A column can have several codes for "not known", found one by one.
        for column in earlier.keys() & later.keys():
            if later[column]:  # An empty list says that it has none, and so replaces the others.
                joined[column] = list(dict.fromkeys([*earlier[column], *later[column]]))
    return joined
