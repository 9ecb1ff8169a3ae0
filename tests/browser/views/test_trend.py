"""A drift, on the first screen, in a report and over time."""

from playwright.sync_api import expect

from tests.browser.pages import open_view, set_cutoff
from tests.browser.steps import WITH_SAMPLES
from tests.samples.over_time import monitored, year_of_loans

DRIFT = "Since September 2024, 36.3% of B applicants were approved, against 50.0% of A applicants."


def test_a_drift_leads_a_report_and_a_click_shows_a_periods_tables(report):
    page = report(monitored(year_of_loans()))
    expect(page.get_by_text(DRIFT).first).to_be_visible()
    expect(page.get_by_text("There is a gap, to the disadvantage of B applicants.")).to_be_visible()
    expect(page.locator("[data-view=Overview] .fw-lead")).to_have_text(DRIFT)

    view = open_view(page, "Trend")
    expect(view.locator(".fw-lead")).to_have_text(DRIFT)
    chart = view.locator(".fw-chart").first
    chart.click(position={"x": chart.bounding_box()["width"] - 30, "y": 100})
    tables = view.get_by_role("region", name="Dec 2024")
    expect(tables).to_contain_text("the ratio 0.65 (0.58 to 0.72)")
    expect(tables.get_by_role("cell")).to_have_text(["325", "675", "500", "500"])


def test_with_a_kernel_the_finding_follows_the_cutoff(lab, page):
    lab(
        [
            WITH_SAMPLES + "from tests.samples.over_time import monitored, year_of_loans\n"
            "monitored(year_of_loans())"
        ]
    )
    lead = page.locator("[data-view=Overview] .fw-lead")
    expect(lead).to_have_text(DRIFT)
    set_cutoff(page, 0.7)
    expect(lead).to_contain_text("Since September 2024, 16.3% of B applicants were approved")
