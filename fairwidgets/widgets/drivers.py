"""Where the gap comes from."""

from collections.abc import Sequence
from typing import Any

from fairwidgets.audit import Audit
from fairwidgets.charts.figure import Figure
from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, collect_warnings
from fairwidgets.core.read_only import ReadOnlyList
from fairwidgets.core.results.explanations.quantity import quantity_named
from fairwidgets.text import drivers, sentences, setting, snapshot
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire.catalogue import Listing, Need, Tab, why_not
from fairwidgets.wire.drivers import Account, account_of, arguments_for, quantity_shown, ticked


def _covariates(view: View, name: str, given: object) -> list[str] | None:
    if given is None:
        return None
    each = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return ReadOnlyList(view._coordinator.study.covariate(one).name for one in each)


def _quantity(view: View, _: str, given: object) -> str | None:
    return None if given is None else quantity_named(view._coordinator.comparison, given).name


class Drivers(ChartView):
    """The gap between the focus and the reference, split among the audit's covariates.

    `covariates` are those that are ticked: by default, all. `of` is as in `Audit.explain`.

    Examples
    --------
    >>> fw.Drivers(audit, covariates=["priors_count"], of="score")
    <Drivers>
    """

    _listing = Listing(
        "Drivers",
        question="Where does the gap come from?",
        tab=Tab.GAPS,
        place=4,
        needs=(Need.COVARIATE, Need.ROWS, Need.SEPARATE_GROUPS),
        works_without_decision=True,
    )

    covariates = Option(None, schema.nullable(schema.many(schema.TEXT)), _covariates)
    of = Option(None, schema.nullable(schema.TEXT), _quantity)

    def __init__(self, audit: Audit, **options: Any) -> None:
        super().__init__(audit, **options)
        if not why_not(self._coordinator, self._declared_as):
            given = arguments_for(self._coordinator.shown, self._option_values())
            self._link.carry(("drivers", given))

    def _account(self, comparison: Comparison) -> Account:
        covariates = ticked(comparison.study, self.covariates)
        of = quantity_shown(comparison, {"of": self.of})
        return account_of(self._coordinator, comparison, of, covariates)

    def _lead(self, comparison: Comparison) -> str:
        return sentences.joined(*self._account(comparison).lead)

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        return [self._account(comparison).figure]

    def _snapshot(self) -> str:
        comparison = self._coordinator.shown
        if why_not(self._coordinator, self._declared_as):
            return super()._snapshot()
        context = setting.context(comparison, self._rule(comparison))
        with collect_warnings() as said:
            try:
                account = self._account(comparison)
            except InputError as error:  # As on the page, it takes the place of the figures.
                return snapshot.html(str(error), None, context)
        return snapshot.html(
            sentences.joined(*account.lead), account.written, context, [*said, drivers.CAVEAT]
        )
