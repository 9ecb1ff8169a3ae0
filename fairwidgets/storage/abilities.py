"""What a reader must be able to do, to be right about a file. The file lists it in `requires`.

A release that ignored something new in a file would show wrong figures in silence. So nobody has
to remember the list: a fact of `Study`, or a field of `State`, that release 0.2.0 does not know is
required under its own name wherever it is not at its default, unless it is declared `ignorable`.
"""

import dataclasses
import json
from collections.abc import Callable, Collection, Sequence

from fairwidgets.core.counts.facts import FACTS
from fairwidgets.core.counts.study import Study
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import initial_state
from fairwidgets.core.state.fields import FIELDS

# The abilities that are neither a fact nor a field, each with the test of whether a study needs it.
OTHER_ABILITIES: dict[str, Callable[[Study], bool]] = {
    "amounts": lambda study: bool(study.amounts),
    "clusters": lambda study: study.cluster is not None,
    "overlapping_groups": lambda study: study.has_overlap,
    "timeline": lambda study: study.timeline is not None,
    "unknown_outcomes": lambda study: study.any_tally.has_unknown,
}

# What release 0.2.0, the last to ignore `requires`, can read. Never add to these three.
_ABILITIES_OF_0_2_0 = {"clusters"}
_FACTS_OF_0_2_0 = {
    "outcome",
    "decided",
    "inclusive",
    "weighted",
    "withheld",
    "harmful",
    "missing_stated",
    "band_names",
    "cluster",
    "formulas",
    "not_scored",
}
_FIELDS_OF_0_2_0 = {
    "model",
    "cutoffs",
    "group_by",
    "groups",
    "reference",
    "focus",
    "group_cutoffs",
    "where",
    "metric",
    "policy",
    "tolerance",
    "confidence",
    "favorable",
    "tab",
    "selection",
}


def needed_by_study(study: Study) -> set[str]:
    needed = {name for name, is_needed in OTHER_ABILITIES.items() if is_needed(study)}
    for name, fact in FACTS.items():
        if name in _FACTS_OF_0_2_0 or fact.metadata["ignorable"]:
            continue
        if fact.default is dataclasses.MISSING or _differ(getattr(study, name), fact.default):
            needed.add(name)
    return needed


def needed_by_states(study: Study, states: Sequence[Json]) -> set[str]:
    """The newer fields that any of these portable states has moved from a new audit's default."""
    newer = _newer_fields()
    if not newer:
        return set()
    defaults = portable.encode(study, initial_state(study))
    needed = set()
    for name in newer:
        if any(name in state and _differ(state[name], defaults[name]) for state in states):
            needed.add(name)
    return needed


def lacking(requires: Sequence[str]) -> list[str]:
    """Those of a file's requirements that this release does not meet."""
    known = {*OTHER_ABILITIES, *FACTS, *FIELDS}
    return [name for name in requires if name not in known]


def are_beyond_0_2_0(requires: Collection[str]) -> bool:
    return not _ABILITIES_OF_0_2_0.issuperset(requires)


def _newer_fields() -> list[str]:
    """The fields of the state that release 0.2.0 does not know, and must not ignore."""
    return [
        name
        for name, field in FIELDS.items()
        if name not in _FIELDS_OF_0_2_0 and not field.ignorable
    ]


def _differ(one: object, other: object) -> bool:
    """As they would in a file, where a tuple and a list are the same."""
    return bool(json.loads(json.dumps(one)) != json.loads(json.dumps(other)))


# For the page, which writes a notes file when a reader downloads their notes.
NEWER_FIELDS = _newer_fields()
