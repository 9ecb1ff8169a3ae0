"""A report's appendix: which views it has, and what to know before reading each."""

from collections.abc import Sequence

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.schema import Json
from fairwidgets.notes.entries import name_of_view
from fairwidgets.text import sentences
from fairwidgets.wire import catalogue

# These draw the focus and the reference alone, and the next do so unless asked for all lines.
_OF_A_PAIR = ("ImpactReadout", "Criteria", "ScoreDistribution", "TradeOff", "ModelComparison")
_OF_LINES = ("Strata", "Calibration", "CutoffSweep", "RocCurves", "DecisionCurve")
_TWO_GROUPS = "Only two of the {count} groups are drawn here: {pair}."
# These can show the groups as alike under a wide gap, and so seem to take the conclusion back.
_ALL_THE_SAME = "in each group while the decision still falls harder on one."
_ANOTHER_QUESTION = {
    "Criteria": "A criterion that is met does not undo a gap on another.",
    "Calibration": f"A score can mean the same {_ALL_THE_SAME}",
    "RocCurves": f"A score can rank people as well {_ALL_THE_SAME}",
    "DecisionCurve": f"A score can be of use {_ALL_THE_SAME}",
    "LabelBias": "This asks what if. Nothing in these data shows that any record is wrong.",
}


def views(shared: Coordinator, sections: object) -> list[tuple[str, object]]:
    """Each view's name, and the view as it was given."""
    return [(_checked_name(shared, view), view) for view in _asked_for(shared, sections)]


def preface(comparison: Comparison, view: str, choices: Json, *, has_findings: bool) -> str:
    is_pair = view in _OF_A_PAIR or (view in _OF_LINES and not choices.get("all_lines"))
    two_groups = ""
    if is_pair and len(comparison.groups) > 2:
        pair = sentences.first_few([comparison.labels[group] for group in comparison.pair])
        two_groups = _TWO_GROUPS.format(count=len(comparison.groups), pair=pair)
    return sentences.joined(_ANOTHER_QUESTION.get(view, "") if has_findings else "", two_groups)


def _asked_for(shared: Coordinator, sections: object) -> Sequence[object]:
    if sections is not None:
        return sections if isinstance(sections, list | tuple) else [sections]
    listings = catalogue.results()
    possible = [name for name in listings if not catalogue.why_not(shared, name)]
    # As on the Explorer's Overview.
    opens = [name for name in possible if listings[name].opens_without_outcome]
    first = possible[:1] if shared.study.knows_errors else opens
    if shared.study.stages:
        first = ["Funnel"]
    return list(dict.fromkeys([*first, *possible]))


def _checked_name(shared: Coordinator, view: object) -> str:
    name = one_of("section", name_of_view(view), list(catalogue.results()))
    if reason := catalogue.why_not(shared, name):
        raise InputError(reason)
    return name
