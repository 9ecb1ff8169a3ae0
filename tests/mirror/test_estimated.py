"""On estimated groups the page says what Python says, and judges nothing by itself."""

import pytest

import fairwidgets as fw
from fairwidgets.wire import catalogue, messages
from tests.mirror.agreement import assert_views_agree
from tests.samples.estimated import AUDITS, lender

pytestmark = [
    pytest.mark.xdist_group("mirror"),
    pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning"),
]


@pytest.mark.parametrize("name", ["crossed", "by_sex", "prices", "vague", "harm"])
def test_findings_leads_and_figures_are_the_same(ask_deno, name):
    audit = AUDITS[name]()
    coordinator = audit._coordinator
    sent = messages.stored_audit(coordinator, [{}])
    found = audit.findings()[["kind", "verdict", "sentence"]].to_dict("records")
    assert ask_deno(audit=sent)["findings"] == found

    offered = [view for view in catalogue.results() if not catalogue.why_not(coordinator, view)]
    views = [getattr(fw, view)(audit) for view in offered]
    assert_views_agree(ask_deno, sent, views)
    audit.close()


@pytest.mark.parametrize("groups", [None, [("Black", "female"), ("White", "male")]])
def test_without_python_the_page_claims_nothing_of_them(ask_deno, groups):
    audit = lender(crossed=True, groups=groups)
    page = ask_deno(audit=messages.stored_audit(audit._coordinator, with_answers=False))
    assert {row["kind"] for row in page["findings"]} <= {"none", "open"}
    assert "left out of this list" in page["findings"][-1]["sentence"]
