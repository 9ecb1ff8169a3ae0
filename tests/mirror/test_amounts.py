"""The page asks for the very answers that Python stores, and marks the cutoff where Python does."""

import pytest

import fairwidgets as fw
from fairwidgets.wire import messages
from tests.mirror.agreement import assert_views_agree
from tests.samples.amounts import priced_loans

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
    assert_views_agree(ask_deno, sent, views)
    audit.close()
