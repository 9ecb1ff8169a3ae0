"""Views and Python follow each other in JupyterLab."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    COMPAS,
    drag_to,
    expect_cutoff,
    false_positives,
    hold_at,
    slider,
)

pytestmark = pytest.mark.xdist_group("lab")
QUICKSTART = Path(__file__).parents[3] / "notebooks" / "quickstart.ipynb"


def test_the_quickstart_links_the_slider_and_the_kernel(lab):
    notebook = lab(QUICKSTART)
    explorer = notebook.page.locator("[data-view=Explorer]").first
    notebook.python("audit.cutoff = 4")
    expect_cutoff(explorer, 4)
    delta = explorer.locator(".fw-delta .figure b").first
    before = delta.inner_text()

    drag_to(slider(explorer), 7)
    expect_cutoff(explorer, 7)
    expect(delta).not_to_have_text(before)
    notebook.expect_python("audit.cutoff == 7")

    notebook.python("audit.cutoff = 4")
    expect(slider(explorer)).to_have_value("4")
    expect_cutoff(explorer, 4)
    expect(delta).to_have_text(before)
    expect(notebook.page.locator(".fw [role=alert]")).to_have_count(0)


def test_a_drag_sends_one_message_and_only_on_release(notebook):
    page = notebook.show(COMPAS + "audit").page
    expect_cutoff(page, 4)
    notebook.python(
        "link, heard = fw.Notes(audit)._link, []\n"
        "link.on_msg(lambda _, message, __: heard.append(message))"
    )
    sent = page.evaluate_handle(
        """() => {
            const sent = [];
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            kernel.anyMessage.connect((_, { direction, msg }) => {
                if (direction === "send" && msg.header.msg_type === "comm_msg") sent.push(msg);
            });
            return sent;
        }"""
    )
    hold_at(slider(page), 7)
    expect_cutoff(page, 7)
    assert notebook.python("print(audit.cutoff == 4, heard)") == "True []"
    assert sent.evaluate("(sent) => sent.length") == 0
    page.mouse.up()
    notebook.expect_python("audit.cutoff == 7")
    assert sent.evaluate("(sent) => sent.length") == 1


def test_drags_work_while_the_kernel_is_busy_and_never_jump_back(notebook):
    page = notebook.show(COMPAS + "audit").page
    with notebook.busy():
        for cutoff in (9, 2, 7):
            drag_to(slider(page), cutoff)
        expect_cutoff(page, 7)
        shown = false_positives(page).evaluate_handle(
            """(cell) => {
                const shown = [];
                new MutationObserver(() => shown.push(cell.textContent))
                    .observe(cell, { characterData: true, childList: true, subtree: true });
                return shown;
            }"""
        )
    notebook.expect_python("audit.cutoff == 7")
    notebook.python("audit.cutoff = 4")
    expect_cutoff(page, 4)
    assert shown.json_value() == ["805"]


def test_views_in_other_cells_and_in_boxes_follow_a_drag(notebook):
    notebook.show(
        COMPAS + "fw.CutoffSlider(audit)",
        "from ipywidgets import HBox, VBox\n"
        "HBox([fw.ConfusionTables(audit), VBox([fw.Disparities(audit), fw.GroupPicker(audit)])])",
        "VBox([fw.ConfusionTables(audit)])",
    )
    expect(notebook.cell(1).locator(".fw-chart svg")).to_be_visible()
    widths = notebook.page.locator(".fw").evaluate_all("(all) => all.map((el) => el.offsetWidth)")
    whole, *halves, stacked = widths
    assert len(halves) == 3
    assert min(halves) > 0.4 * whole > 250
    assert stacked > 0.95 * whole

    hold_at(slider(notebook.cell(0)), 7)
    expect_cutoff(notebook.cell(1), 7)
    # What is out of sight catches up once it is seen, though the slider is still held.
    false_positives(notebook.cell(2)).scroll_into_view_if_needed()
    expect_cutoff(notebook.cell(2), 7)
    notebook.page.mouse.up()


def test_the_other_views_stay_linked_when_the_first_one_closes(notebook):
    page = notebook.show(COMPAS + "first = fw.GroupPicker(audit); first", "audit").page
    expect(page.locator(".fw")).to_have_count(2)
    notebook.python("first.close()")
    expect(page.locator(".fw")).to_have_count(1)
    drag_to(slider(page), 7)
    notebook.expect_python("audit.cutoff == 7")
    notebook.python("audit.cutoff = 4")
    expect_cutoff(page, 4)


def test_a_clicked_cell_gives_its_rows(notebook):
    false_positives(notebook.show(COMPAS + "audit").page).click()
    notebook.expect_python("audit.selected_rows is not None and len(audit.selected_rows) == 805")
    notebook.expect_python(
        "audit.selected_rows.index.equals(fw.datasets.compas().query("
        "'race == \"African-American\" and decile_score > 4 and two_year_recid == 0').index)"
    )


def test_an_option_is_set_from_either_side(notebook):
    page = notebook.show(COMPAS + "view = fw.Disparities(audit, mode='value'); view").page

    def button(name):
        return page.locator(".fw").get_by_role("button", name=name, exact=True)

    expect(button("Value")).to_have_attribute("aria-pressed", "true")
    notebook.python("view.mode = 'difference'")
    expect(button("Difference")).to_have_attribute("aria-pressed", "true")
    button("Ratio").click()
    notebook.expect_python("view.mode == 'ratio'")


def test_closing_an_audit_takes_its_views_off_the_page(notebook):
    page = notebook.show(COMPAS + "audit", "fw.Disparities(audit)").page
    expect(page.locator(".fw")).to_have_count(2)
    notebook.python("audit.close()")
    expect(page.locator(".fw")).to_have_count(0)

    notebook.show("audit.cutoff = 7; audit")
    expect_cutoff(page, 7)


def test_a_page_too_slow_for_anywidget_still_hears_python(notebook):
    # anywidget stops listening to a widget that takes two seconds to load. Here every one does.
    page = notebook.page
    restore = page.evaluate_handle(
        """() => {
            const { timeout } = AbortSignal;
            AbortSignal.timeout = () => {
                const limit = new AbortController();
                queueMicrotask(() => limit.abort());
                return limit.signal;
            };
            return () => { AbortSignal.timeout = timeout; };
        }"""
    )
    try:
        notebook.show(COMPAS + "audit")
    finally:
        restore.evaluate("(restore) => restore()")
    notebook.python("audit.cutoff = 7")
    expect_cutoff(page, 7)
