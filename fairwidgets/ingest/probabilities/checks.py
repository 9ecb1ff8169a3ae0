"""What probabilities cannot be combined with, and whether they say enough."""

from collections.abc import Collection, Mapping

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.results.gaps.estimated import too_vague
from fairwidgets.core.state.changes import initial_state, with_settings
from fairwidgets.ingest.columns import Column

# By argument, why it is refused and what to do.
_REFUSED = {
    "cluster": "their intervals take every row as independent. Keep one row for each cluster.",
    "period": (
        "a trend needs to know each person's group. Give the dates in covariates= with "
        "bins={column: 'month'}, and use disparities(by=column)."
    ),
    "stages": (
        "a funnel needs to know each person's group. Give one stage as prediction=, with the rows "
        "of those who reached it."
    ),
}


def check_usable(
    columns: Mapping[str, list[Column]], binned: Collection[str], is_lazy: bool
) -> None:
    """`columns` are an audit's, by the name of the argument."""
    estimated = [column for each in columns.values() for column in each if column.parts]
    if not estimated:
        return
    if misplaced := [column.role for column in estimated if column.role != "group"]:
        raise InputError(f"Only group= takes Probabilities, not {misplaced[0]}=.", about="group")
    if len(estimated) > 1:
        raise InputError(
            "group= takes one Probabilities, since two do not give the chance of being in both. "
            "Give a column for each combination, or build an audit for each.",
            about="group",
        )
    if is_lazy:
        raise InputError(
            "Probabilities are counted only in memory, and this data is lazy. Collect the columns "
            "that the audit needs into a pandas or polars DataFrame first.",
            about="data",
        )
    name = estimated[0].name
    if name in binned or name in (column.name for column in columns["covariates"]):
        raise InputError(
            f"{name!r} is the name of the Probabilities, so bins= and covariates= cannot use it. "
            "To give them another, use a dict: group={'race': fw.Probabilities(...)}.",
            about="group",
        )
    for argument, reason in _REFUSED.items():
        if columns[argument]:
            raise InputError(
                f"{argument}= cannot be used with Probabilities: {reason}", about=argument
            )


def warn_if_vague(study: Study) -> None:
    """Call this after small groups are withheld, or the warning could name one of them."""
    if study.estimated is None:
        return
    state = with_settings(study, initial_state(study), {"group_by": study.estimated})
    comparison = Comparison(study, state)
    if vague := [comparison.labels[group] for group in too_vague(comparison)]:
        warn(
            f"The probabilities say too little to tell {listing(vague)} from the other groups. "
            "Weighting then shows almost no gap whatever the truth, and the regression is "
            "unsteady, so expect wide intervals. Use sharper probabilities, or add such a group's "
            "column to another's.",
            about="group",
        )
