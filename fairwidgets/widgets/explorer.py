"""Every view in one."""

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.schema import Json
from fairwidgets.text import findings, setting, snapshot
from fairwidgets.widgets.link import shared_link_of
from fairwidgets.widgets.view import View
from fairwidgets.wire import amounts
from fairwidgets.wire.catalogue import Listing


class Explorer(View):
    """The cutoff slider, an overview, and every view in tabs. A bare `audit` displays one.

    Examples
    --------
    >>> fw.Explorer(audit)
    <Explorer>
    """

    _listing = Listing("Explorer", kind="page")

    @property
    def _keeps_choices(self) -> bool:
        return True

    def _tab_shown(self) -> str:
        return self._coordinator.state.tab

    def _undeclared(self, choices: Json) -> set[str]:
        return set(choices)  # It holds the options of all its views.

    def _snapshot(self) -> str:
        comparison = self._coordinator.shown
        context = setting.context(comparison, self._rule(comparison))
        if not comparison.study.has_decision:
            name = amounts.usual_amount(comparison)
            drawn = amounts.drawn(self._coordinator, comparison, name, "mean")
            table = drawn.table.for_snapshot(comparison)
            return snapshot.html(drawn.headline, table, context, [drawn.detail])
        lead, *more = findings.first_findings(comparison)
        return snapshot.html(lead, self._named_table(comparison), context, more)


def default_display(audit: Audit) -> Explorer:
    """One Explorer serves every display of an audit, where its views can share a link."""
    link = shared_link_of(coordinator_of(audit))
    if link and isinstance(link.default_view, Explorer) and link.default_view in link.views:
        return link.default_view
    explorer = Explorer(audit)
    explorer._link.default_view = explorer
    return explorer
