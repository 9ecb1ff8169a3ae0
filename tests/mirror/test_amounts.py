"""The page asks for the very answers that Python stores, and marks the cutoff where Python does."""

from dataclasses import asdict

import pytest

import fairwidgets as fw
from fairwidgets.wire import messages
from tests.mirror.agreement import assert_same
from tests.samples.amounts import priced_loans
from tests.widgets.views import figures

pytestmark = pytest.mark.xdist_group("mirror")


@pytest.mark.parametrize(
    "more",
    [{}, {"score": "credit", "cutoff": 700, "group_cutoffs": {"B": 680}, "weight": "weight"}],
)
def test_leads_and_figures(more, ask_deno):
    audit = fw.Audit(
        priced_loans(),
        amount=["fees", "rate"],
        group="race",
        covariates="product",
        where={"product": ["fixed", "bridge"]},
        **more,
    )
    views = [fw.Amounts(audit), fw.Amounts(audit, amount="fees", kind="mean"), fw.Strata(audit)]
    views.append(fw.Drivers(audit))
    sent = messages.stored_audit(audit._coordinator, [{}])
    asked = [[view._declared_as, view._option_values()] for view in views]
    for view, shown in zip(views, ask_deno(audit=sent, views=asked), strict=True):
        assert shown["lead"] == view._lead(audit._coordinator.shown)
        assert_same(shown["figures"], list(map(asdict, figures(view))), view._declared_as)
    audit.close()
