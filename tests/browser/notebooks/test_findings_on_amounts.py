"""With a kernel, findings and notes on amounts follow the state."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.samples.amounts import priced_loans

pytestmark = pytest.mark.xdist_group("lab")
ROOT = Path(__file__).parents[3]


def test_findings_follow_a_filter_and_a_note_keeps_the_means(notebook):
    loans = priced_loans().query("race == 'B'")
    before, after = loans.rate.mean(), loans.query("product == 'bridge'").rate.mean()
    notebook.show(
        f"import sys; sys.path.append({str(ROOT)!r})\n"
        "import fairwidgets as fw\n"
        "from tests.samples.amounts import priced_loans\n"
        "audit = fw.Audit(priced_loans(), amount='rate', group='race', covariates='product')\n"
        "fw.Findings(audit)",
        "fw.Notes(audit)",
    )
    headline, notes = notebook.cell(0).locator(".headline"), notebook.cell(1)
    expect(headline).to_contain_text(f"is {before:.2f} for the B group")
    notes.get_by_label("New note").fill("Dearer.")
    notes.get_by_role("button", name="Add note").click()
    notebook.expect_python("audit.notes and 'mean_rate' in audit.notes[0].figures")

    notebook.python("audit.where = {'product': ['bridge']}")
    expect(headline).to_contain_text(f"is {after:.2f} for the B group")
    notes.get_by_role("button", name="Compare with now").click()
    expect(notes.get_by_role("table")).to_contain_text(f"{before:.2f} → {after:.2f}")
