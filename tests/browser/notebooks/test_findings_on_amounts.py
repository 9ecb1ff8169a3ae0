"""With a kernel, findings and notes on amounts follow the state."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import submit_note
from tests.browser.steps import WITH_SAMPLES
from tests.samples.amounts import priced_loans

pytestmark = pytest.mark.xdist_group("lab")


def test_findings_follow_a_filter_and_a_note_keeps_the_means(notebook):
    loans = priced_loans().query("race == 'B'")
    before, after = loans.rate.mean(), loans.query("product == 'bridge'").rate.mean()
    notebook.show(
        WITH_SAMPLES + "import fairwidgets as fw\n"
        "from tests.samples.amounts import priced_loans\n"
        "audit = fw.Audit(priced_loans(), amount='rate', group='race', covariates='product')\n"
        "fw.Findings(audit)",
        "fw.Notes(audit)",
    )
    headline, notes = notebook.cell(0).locator(".headline"), notebook.cell(1)
    expect(headline).to_contain_text(f"is {before:.2f} for the B group")
    submit_note(notes, "Dearer.")
    notebook.expect_python("audit.notes and 'mean_rate' in audit.notes[0].figures")

    notebook.python("audit.where = {'product': ['bridge']}")
    expect(headline).to_contain_text(f"is {after:.2f} for the B group")
    notes.get_by_role("button", name="Compare with now").click()
    expect(notes.get_by_role("table")).to_contain_text(f"{before:.2f} → {after:.2f}")
