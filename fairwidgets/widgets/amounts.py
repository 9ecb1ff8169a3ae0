"""What people were given, or what a score should predict."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.charts.figure import Figure
from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.amounts.by_percentile import percentiles_of_cutoffs
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire import amounts
from fairwidgets.wire.catalogue import Listing, Need, Tab


def amount_option() -> Option:
    def check(view: View, _: str, given: object) -> str | None:
        return None if given is None else amounts.checked_amount(view._coordinator, given)

    return Option(None, schema.nullable(schema.TEXT), check)


def _kind(view: View, _: str, given: object) -> str | None:
    return None if given is None else amounts.checked_kind(view._coordinator, given)


class Amounts(ChartView):
    """Each group's distribution of an amount; or, with a score, its mean by percentile of that.

    `amount` names one of several. `kind` is "same_score", "mean" for the distributions, or "error"
    for a score that predicts the amount itself.

    Examples
    --------
    >>> loans = fw.Audit(fw.datasets.german_credit(), amount="duration_months", group="age",
    ...                  bins={"age": [25]})
    >>> fw.Amounts(loans)
    <Amounts>
    """

    _listing = Listing(
        "Amounts",
        question="How do the amounts differ?",
        tab=Tab.GAPS,
        place=0,
        needs=(Need.AMOUNT,),
        works_without_decision=True,
        works_with_estimated_groups=True,
    )

    amount = amount_option()
    kind = Option(None, schema.nullable(schema.among(*amounts.SHOWN_KINDS)), _kind)

    def __init__(self, audit: Audit, **options: Any) -> None:
        super().__init__(audit, **options)
        coordinator = self._coordinator
        if coordinator.study.amounts:
            given = amounts.arguments_for(coordinator, coordinator.shown, self._option_values())
            self._link.carry(("amounts", given))

    @property
    def _kind_shown(self) -> str:
        return str(self.kind or amounts.usual_kind(self._coordinator))

    def _shown(self, comparison: Comparison) -> amounts.Drawn:
        name = self.amount or amounts.usual_amount(comparison)
        return amounts.drawn(self._coordinator, comparison, name, self._kind_shown)

    def _lead(self, comparison: Comparison) -> str:
        return self._shown(comparison).lead

    def _named_table(self, comparison: Comparison) -> pd.DataFrame:
        return self._shown(comparison).table.for_snapshot(comparison)

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        figures = self._shown(comparison).figures(groups)
        if self._kind_shown != "same_score":
            return figures
        rules = [{"x": percentile} for percentile in percentiles_of_cutoffs(comparison, groups)]
        return [replace(figure, data={**figure.data, "rules": rules}) for figure in figures]
