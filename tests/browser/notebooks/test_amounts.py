"""A lender tests its prices, and a hospital its score, in JupyterLab."""

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.layout import layout_faults, over_budget
from tests.browser.pages import add_note, downloaded, open_overview, open_view, settings
from tests.browser.steps import WITH_SAMPLES, hold_at, slider
from tests.samples.amounts import patients, priced_loans

pytestmark = pytest.mark.xdist_group("lab")
IMPORTS = (
    WITH_SAMPLES
    + "import fairwidgets as fw\nfrom tests.samples.amounts import patients, priced_loans\n"
)
# How far along its plot the cutoff's line is, from 0 to 100.
CUTOFF_AT = """(chart) => {
    const plot = chart.querySelector(".background").getBoundingClientRect();
    const rule = chart.querySelector(".mark-rule.role-mark line").getBoundingClientRect();
    return 100 * (rule.x + rule.width / 2 - plot.x) / plot.width;
}"""


def test_amounts_alone(notebook):
    page, loans = notebook.page, priced_loans()
    notebook.show(
        IMPORTS + "audit = fw.Audit(priced_loans(), amount=['fees', 'rate'], "
        "group=['race', 'sex'], covariates='product')\naudit"
    )
    explorer, lead = page.locator(".fw"), page.locator(".fw-lead")
    expect(explorer.locator(".fw-chart")).to_contain_text("The reference")
    assert over_budget(explorer) == {}
    assert layout_faults(page) == []
    expect(page.get_by_role("slider")).to_have_count(0)

    page.get_by_role("button", name="A harm").click()
    settings(page).get_by_label("Group by").select_option(label="race")
    expect(explorer).to_contain_text("It works against the B group.")
    page.get_by_role("checkbox", name="variable").uncheck()
    means = loans.query("product != 'variable'").groupby("race").rate.mean()
    filtered = f"“rate” is {means.B:.2f} for the B group, against {means.A:.2f} for the A group."
    expect(lead).to_contain_text(filtered)
    add_note(page, "B pays more.")

    page.get_by_role("button", name="fees").click()
    expect(lead).to_contain_text("“fees”")
    strata = open_view(page, "Strata")
    expect(strata).to_contain_text("of 2 strata of product")
    strata.get_by_role("button", name="Download").click()
    assert '"bridge","B"' in downloaded(strata, "CSV").read_text("utf-8")
    notebook.python("audit.restore(audit.notes[0])")
    open_overview(page)
    expect(lead).to_contain_text(filtered)


def test_with_a_score_only_the_cutoff_follows_a_drag(notebook):
    page, people = notebook.page, patients()
    notebook.show(
        IMPORTS + "audit = fw.Audit(patients(), score='score', amount=['cost', 'illnesses'], "
        "group='group', cutoff=7000, favorable=True)\naudit"
    )
    view = open_view(page, "Amounts")
    expect(view).to_contain_text("So the score under-serves the B group.")
    expect(view.get_by_role("button", name="Errors")).to_have_count(0)
    chart = view.locator(".fw-chart")
    expect(chart).to_contain_text("Percentile of score")
    hold_at(slider(page), 3000)
    share = (people.score <= float(slider(page).input_value())).mean()
    assert share < 0.6
    page.wait_for_function(
        f"([chart, at]) => Math.abs(({CUTOFF_AT})(chart) - at) < 0.5",
        arg=[chart.element_handle(), 100 * share],
    )
    page.mouse.up()

    view.get_by_role("button", name="cost").click()
    view.get_by_role("button", name="Errors").click()
    errors = (people.score - people.cost).abs().groupby(people.group).mean()
    expect(view).to_contain_text(f"is {errors.B:,.0f} for the B group, against {errors.A:,.0f}")


def test_a_report_has_each_amount_pair_and_direction(report):
    page = report(fw.Audit(priced_loans(), amount=["rate", "fees"], group="race"))
    overview = page.locator("[data-view=Overview]")
    page.get_by_role("button", name="fees").click()
    expect(overview).to_contain_text("The mean of “fees”")
    page.get_by_role("button", name="rate").click()
    page.get_by_role("button", name="A benefit").click()
    expect(overview).to_contain_text("It works against the A group.")
    page.get_by_role("button", name="Undo").click()
    page.get_by_label("Reference").select_option(label="B")
    expect(overview).to_contain_text("against 6.48 for the B group")
