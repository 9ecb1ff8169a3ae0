"""The manual as a site, opened from disk with no network."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fairwidgets.wire import catalogue
from tests.browser.steps import drag_to

ROOT = Path(__file__).parents[2]
# One worker builds the site for all of them.
pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("site")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "scripts.manual", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture
def visit(site, page):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.context.set_offline(True)
    yield lambda name: page.goto((site / name).as_uri())
    assert not faults


def test_a_search_leads_to_a_view_that_follows_a_drag(visit, page):
    visit("index.html")
    expect(page.locator(".fw-explorer")).to_be_visible()
    page.get_by_placeholder("Search").fill("defendants dashed")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="The views").click()

    section = page.locator("#people")
    lead = section.locator("[data-view=People] .fw-lead")
    # This page draws every view, which takes a while on a busy machine.
    expect(lead).to_contain_text("22 of those were rated high risk: 45%", timeout=60_000)
    section.get_by_text("Move the cutoff").click()
    drag_to(section.get_by_role("slider", name="Cutoff"), 7)
    # Above 7, that is 284 of the 1,795 who were not rearrested.
    expect(lead).to_contain_text("8 of those were rated high risk: 15.8%")
    expect(page.locator(".view .highlighted")).to_have_count(0)
    expect(page.locator("#roccurves .fw-kicker").first).to_contain_text("decile_score > 4")

    for name in catalogue.results():
        expect(page.locator(f".view [data-view={name}]").first).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("name", ["quickstart", "course/1-scores-and-errors"])
def test_a_notebook_has_its_results_and_live_views(visit, page, name):
    visit(f"notebooks/{name}.html")
    expect(page.get_by_role("slider", name="Cutoff").first).to_be_visible()
    expect(page.locator(".view .fw")).to_have_count(page.locator(".view").count())
    expect(page.locator(".result table").first).to_be_visible()


def test_no_page_loads_anything_from_another_host(site):
    loads = r"""(src=|<link[^>]*href=|url\(|@import )["']?(https?:)?//"""
    files = [*site.rglob("*.html"), *site.rglob("*.css")]
    assert len(files) > 30
    assert [file.name for file in files if re.search(loads, file.read_text("utf-8"))] == []


@pytest.mark.parametrize("link", ["absent.md", "index.md#absent"])
def test_a_broken_link_fails_the_build(tmp_path, link):
    # Imported here, since environments that run no browser test have no Sphinx.
    from scripts.manual.__main__ import run_sphinx

    (tmp_path / "index.md").write_text("# Home\n\n[Home](index.md#home)\n", "utf-8")
    run_sphinx(tmp_path, tmp_path / "site")
    (tmp_path / "index.md").write_text(f"# Home\n\n[Lost]({link})\n", "utf-8")
    with pytest.raises(SystemExit):
        run_sphinx(tmp_path, tmp_path / "site")
