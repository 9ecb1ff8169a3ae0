"""From a file to the Explorer by clicks alone, in JupyterLab, and the pasted code's audit."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import layout_faults
from tests.browser.steps import drag_to, expect_cutoff, slider
from tests.samples.files_to_explore import compas_file, hires_file, loans_workbook

pytestmark = pytest.mark.xdist_group("lab")


def explore(notebook, path=None):
    data = repr(path.name) if path else ""
    return notebook.show(f"import fairwidgets as fw\nform = fw.explore({data})\nform").page


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def choose(page, question, label):
    page.get_by_role("combobox", name=question, exact=True).select_option(label=label)


def show_the_audit(page):
    press(page, "Show the audit")
    expect(page.locator("[data-view=Explorer]")).to_be_visible()


def expect_the_same_when_pasted(notebook):
    page = notebook.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the code")
    expect(page.locator(".fw-call")).to_contain_text("Copied.")
    notebook.python(page.evaluate("navigator.clipboard.readText()"))
    page.context.clear_permissions()
    notebook.expect_python("audit is not form.audit and audit.rule == form.audit.rule")
    notebook.expect_python("audit.disparities().equals(form.audit.disparities())")
    notebook.expect_python("audit.findings().equals(form.audit.findings())")


def test_compas_there_and_back(notebook):
    page = explore(notebook, compas_file(notebook.folder))
    press(page, "Show the audit")
    expect(page.locator("[data-question=favorable]")).to_contain_text("Answer this to go on.")
    assert layout_faults(page) == []
    press(page, "Bad")
    choose(page, "Who is the reference?", "Caucasian")
    show_the_audit(page)
    expect_cutoff(page, 4)
    drag_to(slider(page), 7)
    expect(page.locator(".fw-call")).to_contain_text("cutoff=7")
    expect_the_same_when_pasted(notebook)

    press(page, "Back to the form")
    expect(page.get_by_label("What is the cutoff?")).to_have_value("7")
    choose(page, "Who is compared?", "sex")
    show_the_audit(page)
    expect(page.get_by_role("table", name="Confusion table for Female")).to_be_visible()
    drag_to(slider(page), 4)
    notebook.expect_python("form.audit.cutoff == 4 and form.audit.reference == 'Male'")


def test_a_semicolon_file_of_hires_with_unknowns(notebook):
    page = explore(notebook, hires_file(notebook.folder))
    press(page, "Hired")
    press(page.locator("[data-question=group]"), "'Unknown' means not known")
    press(page, "Good")
    show_the_audit(page)
    expect(page.locator(".fw-lead")).to_contain_text("20% of the Female group")
    expect(page.locator(".fw-call")).to_contain_text('missing={"Gender": ["Unknown"]}')
    expect_the_same_when_pasted(notebook)


def test_a_workbook_with_two_sheets(notebook):
    page = explore(notebook, loans_workbook(notebook.folder))
    press(page, "Read the sheet '2024'")
    press(page, "Bad")
    show_the_audit(page)
    expect_the_same_when_pasted(notebook)
    notebook.expect_python("audit.metrics()['n'].sum() == 600")


def test_with_no_data_it_takes_an_example_or_a_dropped_file(notebook, tmp_path):
    page = explore(notebook)
    page.get_by_role("button", name="German credit").click()
    expect(page.locator(".fw-kicker")).to_have_text("German credit · 1,000 rows")
    press(page, "Use other data")
    dragged = page.evaluate_handle(
        """(text) => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([text], "dropped.csv"));
            return dragged;
        }""",
        hires_file(tmp_path).read_text(),
    )
    page.locator(".fw-drop").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator(".fw-kicker")).to_have_text("dropped.csv · 520 rows")
