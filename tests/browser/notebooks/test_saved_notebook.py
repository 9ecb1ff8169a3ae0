"""A notebook that is saved with its widgets' state: what it holds, and how it opens."""

import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.pages import downloaded
from tests.browser.steps import COMPAS, WITH_SAMPLES, drag_to, expect_cutoff, slider
from tests.samples.planted import SECRETS, secrets_in

pytestmark = pytest.mark.xdist_group("saved notebook")

PLANTED = f"""
{WITH_SAMPLES}
import fairwidgets as fw
from tests.samples.planted import SECRETS, planted_audit
"""
FIRST_RUN = """
first = audit = planted_audit()
audit.annotate("A note.", view=fw.LabelBias(audit, hidden={SECRETS[0]: 0.3}))
audit
"""


@pytest.fixture(scope="module")
def open_notebook(tmp_path_factory):
    with hosts.jupyter(tmp_path_factory.mktemp("lab"), saves_widgets=True) as opener:
        yield opener


def test_an_audit_that_no_output_shows_is_not_saved(open_notebook, page):
    notebook = open_notebook(page, [PLANTED + FIRST_RUN]).run_all()
    assert secrets_in(notebook.save().read_bytes()) == sorted(SECRETS)
    notebook.show("audit = planted_audit(min_group_size=30)\naudit")
    expect(page.locator(".fw-caveats")).to_contain_text("withheld")
    assert secrets_in(notebook.save().read_bytes()) == []
    expect(page.locator(".fw-notice")).to_have_count(0)

    notebook.show("audit", "first")
    expect(notebook.cell(1)).to_contain_text(SECRETS[0])
    expect(notebook.cell(0).locator(".fw-notice")).to_contain_text("Clear its output")
    notebook.close()


def test_the_report_button_takes_a_minimum(open_notebook, page):
    notebook = open_notebook(page, [PLANTED + FIRST_RUN]).run_all()
    page.get_by_role("button", name="Report").click()
    page.get_by_label("Title").fill("For the board")
    page.get_by_label("Minimum group size").fill("30")
    report = downloaded(page, "Save the report").read_bytes()
    assert b"<h1>For the board</h1>" in report
    assert secrets_in(report) == []
    notebook.close()


def test_it_opens_live_with_no_kernel_behind_it(open_notebook, page):
    of_amounts = "fw.Audit(fw.datasets.compas(), amount=['age', 'priors_count'], group='sex')"
    notebook = open_notebook(page, [COMPAS + "audit", of_amounts]).run_all()
    notebook.cell(1).get_by_role("button", name="age", exact=True).click()
    expect(notebook.cell(1)).to_contain_text("The mean of “age”")
    drag_to(slider(page), 7)
    notebook.expect_python("audit.cutoff == 7")
    notebook.save()
    notebook.close()
    page.reload()
    notebook.wait_for_kernel()
    expect_cutoff(page, 7)
    drag_to(slider(page), 4)
    expect_cutoff(page, 4)
    # Only Python can work this out, so the notebook holds its answer.
    expect(notebook.cell(1).locator(".fw-lead")).to_contain_text("The mean of “age”")
    expect(page.locator(".fw [role=alert]")).to_have_count(0)
    notebook.close()
