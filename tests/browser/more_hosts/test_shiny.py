"""Shiny closes every widget that an output made, when that output is rendered again."""

import textwrap

from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.steps import COMPAS, drag_to, expect_cutoff, slider

APP = f"""
from shiny import App, reactive, render, ui
from shinywidgets import output_widget, render_widget

def server(input):
{textwrap.indent(COMPAS, "    ")}
    cutoff = reactive.value(audit.cutoff)
    audit.observe(lambda change: cutoff.set(change["new"]), "cutoff")

    @reactive.effect
    @reactive.event(input.reset)
    def _():
        audit.cutoff = 4

    @render_widget
    def gaps():
        cutoff()
        return fw.Disparities(audit, mode="value" if input.again() else "ratio")

    @render_widget
    def explorer():
        return fw.Explorer(audit)

    @render.text
    def rule():
        return audit.rule if cutoff() else ""

app = App(
    ui.page_fluid(
        ui.input_action_button("again", "Render again"),
        ui.input_action_button("reset", "Reset in Python"),
        ui.output_text("rule"),
        output_widget("gaps"),
        output_widget("explorer"),
    ),
    server,
)
"""


def test_views_outlast_the_output_that_came_first(page, tmp_path):
    (tmp_path / "app.py").write_text(APP)
    port = hosts.free_port()
    flags = [f"--port={port}", "--host=127.0.0.1"]
    with hosts.serve(tmp_path, port, "shiny", "run", "app.py", *flags) as address:
        page.goto(address)
        gaps = page.locator("#gaps")
        expect(gaps.locator(".fw-chart svg")).to_be_visible(timeout=hosts.PATIENCE_MS)
        expect_cutoff(page, 4)

        # This change may travel through the link of the output that it makes Shiny close.
        drag_to(slider(page), 7)
        expect(page.locator("#rule")).to_contain_text("> 7")
        expect(gaps.locator(".fw-kicker")).to_contain_text("> 7")
        page.get_by_role("button", name="Render again").click()
        expect(gaps.get_by_role("button", name="Value", pressed=True)).to_be_visible()
        expect_cutoff(page, 7)

        page.get_by_role("button", name="Reset in Python").click()
        expect_cutoff(page, 4)
        expect(gaps.locator(".fw-kicker")).to_contain_text("> 4")
        drag_to(slider(page), 7)
        expect(page.locator("#rule")).to_contain_text("> 7")
        expect(page.locator(".fw [role=alert]")).to_have_count(0)
        clipped = "(output) => output.scrollHeight - output.clientHeight"
        assert page.locator("#explorer").evaluate(clipped) <= 1

        # A second visitor comes after the first one's session has ended.
        page.reload()
        expect_cutoff(page, 4)
    assert "Traceback" not in (tmp_path / ".server.log").read_text()
