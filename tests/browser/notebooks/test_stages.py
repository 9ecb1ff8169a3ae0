"""An employer follows applicants through four stages, in JupyterLab and in the report."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import layout_faults, over_budget
from tests.browser.steps import WITH_SAMPLES, slider
from tests.samples.funnels import hiring

pytestmark = pytest.mark.xdist_group("lab")
END_TO_END = "passed all 4 stages, against 9.0% of the men group: 0.62 times as often."


def test_the_whole_leads_the_first_screen_and_the_slider_steps_through_the_stages(notebook):
    page = notebook.page
    notebook.show(
        WITH_SAMPLES + "from tests.samples.funnels import hiring\naudit = hiring()\naudit"
    )
    explorer, lead = page.locator(".fw"), page.locator(".fw-lead")
    expect(lead).to_contain_text(END_TO_END)
    expect(explorer.locator("tbody[aria-current]")).to_contain_text("0.62")
    assert over_budget(explorer) == {}
    assert layout_faults(page) == []

    slider(page).press("ArrowLeft")
    expect(explorer.locator(".fw-rule")).to_have_text("Hired on passing “interview”")
    expect(lead).to_contain_text("up to “interview”, against 18% of the men group: 0.70 times")
    expect(explorer).to_contain_text("From end to end the ratio is 0.62.")

    slider(page).press("ArrowRight")
    page.get_by_role("button", name="See the evidence").click()
    page.locator(".fw-claim").get_by_role("button", name=END_TO_END).click()
    expect(page.get_by_role("table", name="Evidence")).to_contain_text("1,116 of 20,000")
    page.get_by_role("button", name="See it stage by stage").click()
    expect(page.locator("[data-view=Funnel]")).to_contain_text("0.91")


def test_the_report_needs_no_kernel(page, tmp_path):
    page.goto(hiring().to_html(tmp_path / "report.html").as_uri())
    expect(page.locator(".fw-brief figcaption")).to_contain_text(END_TO_END)
    expect(page.locator(".fw-funnel").first).to_contain_text("0.88 (0.86 to 0.90)")
