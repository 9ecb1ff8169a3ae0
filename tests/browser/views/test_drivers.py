"""Ticking covariates in the waterfall, with a kernel and in a report."""

from playwright.sync_api import expect

from tests.browser.pages import open_view, set_cutoff

PRICING = """
import fairwidgets as fw, numpy as np
random = np.random.default_rng(0)
is_b = np.arange(2000) % 2
credit = random.normal(700 - 30 * is_b, 40)
rate = 6 - 0.01 * (credit - 700) + 0.25 * is_b + random.normal(0, 0.01, 2000)
loans = {"race": np.array(["A", "B"])[is_b], "credit": credit, "rate": rate, "fees": 4 * rate}
audit = fw.Audit(loans, amount=["rate", "fees"], group="race", reference="A",
                 covariates="credit", bins={"credit": 4})
view = fw.Drivers(audit, of="rate")
view
"""


def test_ticks_and_the_amount_reach_python(notebook):
    notebook.show(PRICING)
    view = notebook.page.locator("[data-view=Drivers]")
    lead = view.locator(".fw-lead")
    expect(lead).to_contain_text("Allowing for credit, it is 0.25 higher.")
    view.get_by_label("Gap in", exact=True).select_option(label="Mean fees")
    expect(lead).to_contain_text("Allowing for credit, it is 1.0 higher.")
    view.get_by_role("checkbox", name="credit").uncheck()
    expect(lead).not_to_contain_text("Allowing")
    notebook.expect_python("(view.of, view.covariates) == ('fees', [])")


def test_a_report_carries_each_choice_of_ticks(report, audit):
    parts = 100 * audit.explain("priors_count", of="fpr").loc["African-American", "gap"]
    left = f"{parts['(unexplained)']:.1f}"
    page = report(audit)
    view = open_view(page, "Drivers")
    view.get_by_role("checkbox", name="c_charge_degree").uncheck()
    expect(view.locator(".fw-lead")).to_contain_text(f"Allowing for priors_count, it is {left}")
    view.get_by_role("button", name="Table").click()
    expect(view.get_by_role("row", name="Unexplained")).to_contain_text(f"+{left}")
    set_cutoff(page, 7)
    expect(view).to_contain_text("only for the settings that its author saved")
    expect(view.locator(".fw-chart")).to_have_count(0)
