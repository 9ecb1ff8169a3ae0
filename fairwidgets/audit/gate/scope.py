"""What a check covers, and its gaps: each taken alone, and allowing for them all."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from fairwidgets.audit.gate.amounts import CheckedAmounts, split_names
from fairwidgets.audit.gate.changes import CheckedChanges
from fairwidgets.audit.gate.stages import stage_comparisons, with_stages
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.results.gaps.disparities import comparisons, gap_table, metric_names
from fairwidgets.text import setting


class CheckedGaps:
    """Those of one model. With `together`, their intervals hold for that many gaps at once."""

    def __init__(
        self,
        comparison: Comparison,
        names: Sequence[str],
        amount_names: Sequence[str],
        together: int,
        may_be_empty: bool = False,
    ) -> None:
        self.comparison, self._names, self._together = comparison, names, together
        self.amounts = CheckedAmounts(comparison, amount_names, together, may_be_empty)

    @property
    def count(self) -> int:
        of_metrics = comparisons(self.comparison, self._names)
        of_stages = stage_comparisons(self.comparison, self._names)
        return of_metrics + of_stages + self.amounts.comparisons

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each group, and within it for each metric, each amount and each stage."""
        comparison, names = self.comparison, self._names
        if not names:
            return self.amounts.table()
        table = gap_table(comparison, names, self._together)
        if self.amounts.by_name:
            both = pd.concat([table, self.amounts.table()])
            table = both.reindex(comparison.index(metric=[*names, *self.amounts.by_name]))
        return with_stages(comparison, names, self._together, table)


class Scope:
    """Making one refuses whatever cannot be checked at all."""

    def __init__(
        self,
        comparison: Comparison,
        models: Sequence[str],
        metrics: str | Sequence[str] | None,
        require: str | None,
        correction: str | None,
    ) -> None:
        if require is not None:
            one_of("requirement", require, ["within"])
        if correction not in (None, "simultaneous"):
            raise InputError(
                f"A check takes correction='simultaneous', not {correction!r}: its verdicts come "
                "from intervals, and Holm's method corrects only p-values."
            )
        self.comparison = comparison
        self.are_named = bool(metrics)
        self.requires_within = require is not None
        self.is_corrected = correction is not None

        asked, self.amount_names = split_names(comparison, metrics)
        self.names = metric_names(comparison, asked)
        for name in self.names:
            if not comparison.study.metrics[name].is_rate:
                comparison.need_known_groups(f"A check on {name!r}, which is no rate,")
        self.unknowable = [name for name in self.names if not comparison.study.can_know(name)]
        self.has_gaps = self.unknowable != self.names or bool(self.amount_names)
        self.by_model = {model: comparison.at(model=model) for model in models}
        for each in self.by_model.values():
            _refuse_empty_check(each, self.names)

        alone = self._gaps(together=0)
        self.together = sum(gaps.count for gaps in alone.values())
        # Among many gaps some seem real by chance, so that claim always allows for their number.
        self.corrected = self._gaps(self.together)
        self.judged = self.corrected if self.is_corrected else alone
        # How many comparisons the verdicts allow for.
        self.allowed_for = self.together if self.is_corrected else 0
        self.changes = CheckedChanges(
            list(self.by_model.values()), self.names, self.allowed_for, self.are_named
        )

    def _gaps(self, together: int) -> dict[str, CheckedGaps]:
        return {
            model: CheckedGaps(each, self.names, self.amount_names, together)
            for model, each in self.by_model.items()
        }


def _refuse_empty_check(comparison: Comparison, names: Sequence[str]) -> None:
    """A gate that has nothing to judge must not pass."""
    present = [group for group, people in enumerate(comparison.totals.people) if people]
    if comparison.reference not in present:
        raise InputError(
            "The filter leaves nobody in the reference group, so no gap can be checked."
        )
    if len(present) < 2:
        only = comparison.labels[comparison.reference]
        raise InputError(f"There is only the group {only!r}, so no gap can be checked.")
    if not names:
        return
    people = comparison.counts.people
    flagged, spared = people.flagged.sum(), people.not_flagged.sum()
    if any(comparison.study.metrics[name].follows_cutoff for name in names) and not (
        flagged and spared
    ):
        fix = "that column and positive=" if comparison.study.decided else "the cutoff"
        raise InputError(
            f"{setting.rule(comparison)}: that flags {'everybody' if flagged else 'nobody'}, so "
            f"there is no gap to check. Check {fix}."
        )
