"""Living in JupyterLab's page: reloads, keys, themes, faults and notebooks that are not trusted."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.pages import cutoff_options, open_view
from tests.browser.steps import COMPAS, drag_to, expect_cutoff, slider

pytestmark = pytest.mark.xdist_group("lab")


def test_views_survive_a_reload(notebook):
    page = notebook.show(COMPAS + "audit", "fw.Disparities(audit)").page
    drag_to(slider(page), 7)
    notebook.expect_python("audit.cutoff == 7")
    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    expect_cutoff(page, 7)
    drag_to(slider(page), 4)
    notebook.expect_python("audit.cutoff == 4")
    notebook.python("audit.cutoff = 7")
    expect_cutoff(page, 7)


def test_choices_inside_the_explorer_survive_a_reload(notebook):
    page = notebook.show(COMPAS + "explorer = fw.Explorer(audit)\nexplorer").page
    open_view(page, "Disparities").get_by_role("button", name="Difference").click()
    notebook.expect_python("explorer._choices == {'mode': 'difference'}")
    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    expect(page.get_by_role("button", name="Difference")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("size", [(600, 1000), (900, 900)])
def test_the_explorer_fits_a_narrow_window(notebook, size):
    page, usual = notebook.page, notebook.page.viewport_size
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    try:
        notebook.show(COMPAS + "audit")
        expect_cutoff(page, 4)
        view, cell = page.locator(".fw").bounding_box(), notebook.cell(0).bounding_box()
        assert view["x"] + view["width"] <= cell["x"] + cell["width"]
    finally:
        page.set_viewport_size(usual)


def test_keys_on_controls_are_not_notebook_shortcuts(notebook):
    page = notebook.show(COMPAS + "audit", "1").page
    explorer = page.locator("[data-view=Explorer]")
    for _ in range(3):
        slider(explorer).press("ArrowUp")
    expect_cutoff(explorer, 7)
    notebook.expect_python("audit.cutoff == 7")

    explorer.get_by_role("button", name="Notes", exact=True).click()
    cutoff_options(explorer)
    open_view(explorer, "ImpactReadout").get_by_role("button", name="Table", exact=True).click()
    for kind in ("[type=range]", "[type=checkbox]", "button", "select", "summary", "textarea"):
        control = explorer.locator(kind).first
        for key in "xb":  # Cut the cell; add one below.
            control.press(key)
            expect(control).to_be_focused()
            expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    note = explorer.get_by_role("textbox", name="New note")
    note.press("Enter")
    expect(note).to_have_value("xb\n")
    note.press("Control+Enter")
    explorer.get_by_role("button", name="Delete").click()
    notebook.expect_python("len(audit.notes) == 0")
    expect(explorer.locator(".fw-notes li")).to_have_count(0)
    page.keyboard.type("dd")  # Delete the cell.
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    note.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")

    notebook.cell(1).locator(".jp-InputPrompt").click()
    page.keyboard.press("b")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(3)


def test_the_theme_follows_the_host(notebook):
    view = notebook.show(COMPAS + "fw.Disparities(audit)").page.locator(".fw")
    label = view.locator(".fw-chart svg text", has_text="Caucasian").first
    expect(view).to_have_attribute("data-theme", "light")
    on_light = label.get_attribute("fill")
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(view).to_have_attribute("data-theme", "dark")
        expect(label).not_to_have_attribute("fill", on_light)
    finally:
        notebook.command("apputils:change-theme", theme="JupyterLab Light")
    expect(view).to_have_attribute("data-theme", "light")
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_a_change_that_python_refuses_is_undone_and_explained(notebook):
    refusal = """
def refuse(state):
    raise fw.InputError("Not <b>today</b>.")
audit._coordinator.adopt = refuse
audit"""
    page = notebook.show(COMPAS + refusal).page
    drag_to(slider(page), 7)
    expect(page.locator(".fw [role=alert]")).to_have_text("Not <b>today</b>.")
    expect(slider(page)).to_have_value("4")
    expect_cutoff(page, 4)


def test_faults_in_the_browser_show_in_the_cell(notebook):
    notebook.show(
        COMPAS + "view = fw.Disparities(audit); view._component = 'Missing'; view",
        COMPAS + "view = fw.Disparities(audit); view._link.counts = 'Y3V0'; view",
        COMPAS + "view = fw.Disparities(audit); view._link.bundle = view._link.digest = 'x'; view",
    )
    expect(notebook.cell(0).get_by_role("alert")).to_contain_text("could not be drawn")
    for index in (1, 2):
        expect(notebook.cell(index).get_by_role("alert")).to_contain_text("could not draw")


@pytest.fixture(scope="module")
def executed():
    return NotebookClient(hosts.notebook_of([COMPAS + "audit"]), store_widget_state=False).execute()


def test_nbconvert_shows_the_snapshot(executed, page):
    html, _ = HTMLExporter(template_name="basic").from_notebook_node(executed)
    page.set_content(html)
    expect(page.get_by_role("row", name="African-American")).to_contain_text("805")


def test_an_untrusted_notebook_shows_the_snapshot(executed, lab_server, page, tmp_path):
    nbformat.write(executed, tmp_path / "sent.ipynb")
    opened = lab_server(page, tmp_path / "sent.ipynb")
    expect(page.get_by_role("row", name="African-American")).to_contain_text("805")
    opened.close()
