"""Widget state in a static page, as Quarto and nbconvert write it, under Jupyter's own renderer."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from ipywidgets.embed import embed_snippet
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import add_note, downloaded, open_view
from tests.browser.steps import drag_to, expect_cutoff, slider

RENDERER = "@jupyter-widgets/html-manager/dist/libembed-amd"


def installed(package, file):
    return (Path(find_spec(package).origin).parent / file).as_uri()


@pytest.fixture
def embed(page, tmp_path):
    """Such pages take their scripts from a CDN. Here they are the copies that Shiny brings."""

    def show(*views):
        state = embed_snippet(list(views), drop_defaults=False, requirejs=False, embed_url="data:,")
        anywidget = installed("anywidget", "nbextension/index.js").removesuffix(".js")
        (tmp_path / "page.html").write_text(
            f"""<!doctype html><meta charset="utf-8">
            <script src="{installed("shiny", "www/shared/requirejs/require.min.js")}"></script>
            <script src="{installed("shinywidgets", "static/libembed-amd.js")}"></script>
            <body>{state}<script>
              require.config({{ paths: {{ anywidget: "{anywidget}" }} }});
              require([{RENDERER!r}], (renderer) => renderer.renderWidgets());
            </script>""",
            encoding="utf-8",
        )
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return show


def test_the_explorer_behaves_as_in_a_report(embed, audit):
    page = embed(fw.Explorer(audit))
    drag_to(slider(page), 7)
    expect_cutoff(page, 7)
    expect(page.get_by_role("button", name="Report")).to_have_count(0)
    add_note(page, "Kept by the browser.")

    view = open_view(page, "Calibration")
    view.locator("summary").first.click()
    expect(view).to_contain_text("needs a running notebook")
    view.get_by_role("button", name="Download", exact=True).click()
    assert b"African-American" in downloaded(view, "Table as CSV").read_bytes()
    expect(page.get_by_text("Python's folder")).to_have_count(0)

    page.reload()
    page.locator(".fw-actions").get_by_role("button", name="Notes").click()
    expect(page.locator(".fw-notes li")).to_contain_text("Kept by the browser.")


def test_views_of_one_audit_move_together(embed, audit):
    page = embed(fw.Disparities(audit), fw.ConfusionTables(audit), fw.Simulator())
    expect(page.locator("[data-view=Disparities] .fw-chart svg")).to_be_visible()
    expect(page.locator("[data-view=Simulator] .fw-lead")).to_be_visible()
    drag_to(slider(page), 7)
    expect_cutoff(page, 7)
    expect(page.locator(".fw [role=alert]")).to_have_count(0)
