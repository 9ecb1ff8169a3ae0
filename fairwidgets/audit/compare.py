"""Has the gap changed? Two audits of different people, side by side."""

import math
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import numpy as np
import pandas as pd

from fairwidgets.audit.audit import Audit, coordinator_of, load
from fairwidgets.core.arrays import divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.gaps.disparities import gap_table, metric_names
from fairwidgets.core.stats.intervals import Estimate, difference_of
from fairwidgets.core.stats.significance import normal_p


def compare(
    before: Audit | str | PathLike[str],
    after: Audit | str | PathLike[str],
    metrics: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Each group's gap to the reference `before` and `after`, and its `change`, with a test.

    Each audit keeps its own cutoffs and filter. The reference and the confidence are `before`'s.

    Parameters
    ----------
    before, after
        Audits of different people, or the paths of saved ones. No rows are needed.
    metrics
        By default, all that both have.

    Examples
    --------
    >>> people = fw.datasets.compas()
    >>> young, old = (fw.Audit(part, score="decile_score", outcome="two_year_recid", group="sex",
    ...                        cutoff=4) for _, part in people.groupby(people["age"] > 30))
    >>> fw.compare(young, old, "fpr").columns.tolist()
    ['before', 'after', 'change', 'low', 'high', 'p_value']
    """
    old, new = _aligned(_comparison_of("before", before), _comparison_of("after", after))
    later = _definitions(new)
    shared = [name for name, metric in _definitions(old).items() if later.get(name) == metric]
    names = metric_names(old, metrics or shared)
    if unshared := [name for name in names if name not in shared]:
        raise InputError(f"The second audit lacks {listing(unshared)}, or defines it otherwise.")
    columns = ["difference", "difference_low", "difference_high"]
    then, now = (Estimate(*gap_table(side, names)[columns].to_numpy().T) for side in (old, new))
    change = now.value - then.value
    low, high = difference_of(now, then, correlation=0)  # The audits are of different people.
    # From the end of the interval that faces zero, so that the two agree.
    reach = np.where(change > 0, change - low, high - change)
    tests = floats(
        [math.nan if math.isnan(z) else normal_p(z) for z in divide(old.z * change, reach)]
    )
    found = {"before": then.value, "after": now.value, "change": change, "low": low, "high": high}
    return pd.DataFrame(found | {"p_value": tests}, index=old.index(metric=names))


def _definitions(comparison: Comparison) -> dict[str, Metric]:
    """A metric that one audit cannot know is still the same metric. Its change is then NaN."""
    metrics = comparison.study.metrics
    return {name: replace(metric, why_unknowable="") for name, metric in metrics.items()}


def _comparison_of(name: str, given: object) -> Comparison:
    if not isinstance(given, Audit | str | PathLike):
        raise InputError(f"{name} must be an audit, or the path of a saved one.")
    comparison = coordinator_of(given if isinstance(given, Audit) else load(given)).comparison
    comparison.need_known_groups("A test of the change between two audits")
    return comparison


def _aligned(old: Comparison, new: Comparison) -> tuple[Comparison, Comparison]:
    """Both, on the groups that both have, in one order and with one reference."""
    if old.state.group_by != new.state.group_by:
        raise InputError(
            f"One audit is grouped by {listing(old.state.group_by)}, and the other by "
            f"{listing(new.state.group_by)}. Set group_by alike."
        )
    if old.study.outcome != new.study.outcome:
        warn(
            f"One audit's outcome is {old.study.outcome!r}, and the other's {new.study.outcome!r}. "
            "Unless they mean the same, the gaps cannot be compared."
        )
    if {old.state.favorable, new.state.favorable} == {True, False}:
        warn("Being flagged is a benefit in one audit and a harm in the other: are they alike?")
    if old.study.fingerprint == new.study.fingerprint and old.state.where == new.state.where:
        warn("Both audits are of the same people, so the intervals and tests do not apply.")
    earlier, later = (
        {tuple(side.grouping.labels(g)): g for g in side.groups} for side in (old, new)
    )
    reference = tuple(old.grouping.labels(old.state.reference))
    if reference not in later:
        raise InputError(
            f"The reference {old.labels[old.reference]!r} is not among the second audit's groups. "
            "Choose one that both have, and cut any bins at the same edges."
        )
    if alone := sorted(earlier.keys() ^ later.keys()):
        names = [
            (old if labels in earlier else new).study.group_named(old.state.group_by, labels)
            for labels in alone
        ]
        warn(f"Only one audit has {listing(names)}, which is left out.")
    both = [labels for labels in earlier if labels in later]
    first, second = (
        side.at(
            groups=tuple(known[labels] for labels in both),
            reference=known[reference],
            focus=None,
            confidence=old.state.confidence,
        )
        for side, known in ((old, earlier), (new, later))
    )
    return first, second
