"""A report carries the findings on amounts, with their evidence and their links."""

from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import open_view
from tests.samples.amounts import patients


def test_a_finding_opens_its_evidence_and_then_the_view_of_the_same_gap(report):
    amounts = ["cost", "illnesses"]
    audit = fw.Audit(patients(), score="score", amount=amounts, group="group", cutoff=6000)
    table = audit.amounts("same_score").xs("illnesses", level="amount")
    page = report(audit)
    finding = open_view(page, "Findings").locator(".fw-claim").nth(1)
    headline = finding.locator(".headline").inner_text()
    assert audit.findings().sentence[1].startswith(headline)
    expect(finding.locator(".fw-two-rates b")).to_have_text([f"{table.value[g]:.1f}" for g in "BA"])

    finding.get_by_role("button", expanded=False).click()
    expect(finding.locator("tbody tr").first).to_contain_text(f"{table.n['B']:,}")
    expect(finding).not_to_contain_text("within")
    finding.get_by_role("button", name="See it along the score").click()
    expect(page.locator(".fw-explorer [data-view=Amounts] .fw-lead")).to_contain_text(headline)
