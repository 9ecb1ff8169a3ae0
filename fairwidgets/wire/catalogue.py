"""How a view declares itself. Tabs, the gallery, note anchors and snapshots follow from this."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, StrEnum
from typing import Literal

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.results.stages.funnel import has_funnel


class Tab(StrEnum):
    """The Explorer's tabs after its Overview, in order."""

    WHO = "Who is affected?"
    GAPS = "How big is the gap?"
    CRITERIA = "Which criteria hold?"
    ALTERNATIVES = "What could change?"
    LABELS = "Are labels right?"


class Need(Enum):
    """Something that not every audit has, and the argument that provides it."""

    OUTCOME = "to know what happened", "outcome="
    # Met where there is an outcome, unless having one follows the decision.
    ERRORS = "error rates", "outcome="
    SCORE = "a score", "score= in place of prediction="
    PROBABILITY = "a probability", "a score from 0 to 1"
    COVARIATE = "a covariate", "covariates=[...]"
    MODELS = "two models or more", "score=[a, b]"
    AMOUNT = "an amount", "amount="
    STAGES = "stages or tiers", "stages=[...], or a score of three or more ordered bands,"
    PERIOD = "dates", "period="
    SEPARATE_GROUPS = "each person to be in one group", "a plain group column"
    ROWS = "the rows", "a frame that is in memory"

    def is_met(self, coordinator: Coordinator) -> bool:
        study = coordinator.study
        return {
            Need.OUTCOME: study.outcome is not None,
            Need.ERRORS: study.knows_errors,
            Need.SCORE: not study.decided,
            Need.PROBABILITY: any(tally.scale.is_probability for tally in study.tallies.values()),
            Need.COVARIATE: bool(study.covariates),
            Need.MODELS: len(study.tallies) > 1,
            Need.AMOUNT: bool(study.amounts),
            Need.STAGES: any(has_funnel(study, model) for model in study.tallies),
            Need.PERIOD: study.timeline is not None,
            Need.SEPARATE_GROUPS: not study.has_overlap,
            Need.ROWS: coordinator.rows is not None,
        }[self]


@dataclass(frozen=True)
class Listing:
    # Its button in the Explorer.
    title: str
    _: KW_ONLY
    # A result is shown under its rule, takes notes and has a page in the gallery. A control sets
    # the state. A task brings its own slider, and a page brings everything.
    kind: Literal["result", "control", "task", "page"] = "result"
    # Its heading in the gallery.
    question: str = ""
    tab: Tab | None = None
    # Its order within the tab.
    place: int = 0
    needs: tuple[Need, ...] = ()
    # Whether it stands for the Overview, as under a note, when the audit has no error rates.
    opens_without_outcome: bool = False
    # Whether an audit of amounts alone can have it. A page always can.
    works_without_decision: bool = False
    # Whether it allows for groups that are known only as probabilities. A page always does.
    works_with_estimated_groups: bool = False


# By class name. Each view enters itself when its class is made.
LISTINGS: dict[str, Listing] = {}


def results() -> dict[str, Listing]:
    """The views that show a result, in the Explorer's order."""
    tabs = [*Tab, None]
    ordered = sorted(LISTINGS.items(), key=lambda view: (tabs.index(view[1].tab), view[1].place))
    return {name: listing for name, listing in ordered if listing.kind == "result"}


def why_not(coordinator: Coordinator, view: str) -> str | None:
    """Why an audit cannot have a view, if it cannot."""
    study = coordinator.study
    listing = LISTINGS[view]
    if not (study.has_decision or listing.works_without_decision or listing.kind == "page"):
        return (
            f"{view} needs a score or a decision, and this audit has only amounts. Build it with "
            "score= or prediction=, or see fw.Amounts."
        )
    if study.estimated and not (listing.works_with_estimated_groups or listing.kind == "page"):
        return (
            f"{view} needs to know each person's group, and {study.estimated!r} gives only their "
            "chances. See fw.Disparities and fw.Findings, which allow for that."
        )
    for need in listing.needs:
        if not need.is_met(coordinator):
            if need is Need.ERRORS and (reason := study.why_errors_unknowable):
                return f"{view} needs error rates, which cannot be known: {reason}."
            what, fix = need.value
            return f"{view} needs {what}. Build the audit with {fix} to see it."
    return None
