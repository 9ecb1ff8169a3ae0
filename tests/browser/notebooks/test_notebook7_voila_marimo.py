"""Notebook 7, Voilà and marimo, each a real server."""

import textwrap

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.steps import ANSWERING, drag_to, expect_cutoff, slider

pytestmark = pytest.mark.xdist_group("other hosts")


def expect_round_trip(page):
    expect(page.locator("[data-view=Explorer]")).to_be_visible(timeout=hosts.PATIENCE_MS)
    expect_cutoff(page, 4)
    answer = page.locator("[data-rate=fnr]").first
    expect(answer).to_have_attribute("aria-pressed", "false")
    drag_to(slider(page), 7)
    expect_cutoff(page, 7)
    expect(answer).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".fw-kicker")).to_contain_text("> 7")
    expect(page.locator("[data-view=Disparities] .fw-chart svg")).to_be_visible()
    expect(page.locator(".fw [role=alert]")).to_have_count(0)


def test_notebook_7(page, tmp_path):
    with hosts.jupyter(tmp_path, "notebook") as open_notebook:
        notebook = open_notebook(page, [ANSWERING + "audit", "fw.Disparities(audit)"]).run_all()
        expect_round_trip(page)
        notebook.expect_python("audit.cutoff == 7")


def test_voila(page, tmp_path):
    cells = [ANSWERING + "audit", "fw.Disparities(audit)"]
    nbformat.write(hosts.notebook_of(cells), tmp_path / "app.ipynb")
    port = hosts.free_port()
    flags = ["--no-browser", f"--port={port}", "--Voila.ip=127.0.0.1"]
    page.route("**/fontawesome-free@*/**", lambda route: route.fulfill(body=""))  # Voilà's own.
    with hosts.serve(tmp_path, port, "voila", "app.ipynb", *flags) as address:
        page.goto(address, timeout=hosts.PATIENCE_MS)
        expect_round_trip(page)


MARIMO_APP = f"""
import marimo
app = marimo.App()

@app.cell
def _():
    import marimo as mo
{textwrap.indent(ANSWERING, "    ")}
    again = mo.ui.button(label="Run again", value=0, on_click=lambda runs: runs + 1)
    again
    return again, audit, fw, mo

@app.cell
def _(again, audit, fw, mo):
    mo.vstack([mo.md(f"Ran again {{again.value}} times"), fw.Disparities(audit)])
    return

@app.cell
def _(audit):
    audit
    return
"""


def test_marimo(page, tmp_path):
    (tmp_path / "app.py").write_text(MARIMO_APP)
    port = hosts.free_port()
    flags = ["--headless", f"--port={port}", "--host=127.0.0.1"]
    with hosts.serve(tmp_path, port, "marimo", "run", "app.py", *flags) as address:
        page.goto(address)
        expect_round_trip(page)

        # marimo closes all that a cell opened when it runs again, and this cell opened the link.
        page.get_by_role("button", name="Run again").click()
        expect(page.get_by_text("Ran again 1 times")).to_be_visible()
        expect(page.locator(".fw-kicker")).to_contain_text("> 7")
        page.locator("[data-rate=ppv]").first.click()
        drag_to(slider(page), 4)
        expect(page.locator(".fw-kicker")).to_contain_text("> 4")
        expect(page.locator("[data-rate=fnr]").first).to_have_attribute("aria-pressed", "true")
