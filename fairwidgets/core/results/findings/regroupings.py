"""The same people grouped by one column at a time, for the claims that only Python has."""

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.conditions import group_conditions


def by_one_column(comparison: Comparison) -> list[Comparison]:
    """Men against women, say, where race and sex are crossed."""
    study = comparison.study
    if len(comparison.groups) < len(comparison.grouping.buckets):
        return []  # Grouping anew would bring back those who are switched off.
    of_reference = dict(group_conditions(comparison)[comparison.reference])
    regrouped = []
    for column, factor in enumerate(study.groups):
        group_by = (factor.name,)
        if group_by == comparison.state.group_by:
            continue
        grouping = study.grouping(group_by)
        reference = grouping.largest(grouping.buckets)
        if column in of_reference and (of_reference[column],) not in grouping.unknown:
            reference = (of_reference[column],)
        regrouped.append(
            comparison.at(
                group_by=group_by, groups=None, reference=reference, focus=None, group_cutoffs={}
            )
        )
    return regrouped
