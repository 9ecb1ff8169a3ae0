"""A real Chromium and a real JupyterLab. If either is missing, the tests fail and do not skip."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import hosts

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = hosts.launch_chromium(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page that fails its test if it asks for anything beyond this machine."""
    context = browser.new_context(viewport={"width": 1280, "height": 1400})
    outside = []

    def is_outside(url):
        return url.startswith("http") and urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(is_outside, refuse)
    yield context.new_page()
    context.close()
    assert not outside


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    with hosts.jupyter(tmp_path_factory.mktemp("lab")) as open_notebook:
        yield open_notebook


@pytest.fixture
def lab(lab_server, page):
    """Opens a notebook (a path, or a list of cells) in JupyterLab, and runs it."""
    opened = []

    def run(cells):
        opened.append(lab_server(page, cells))
        return opened[-1].run_all()

    yield run
    for notebook in opened:
        notebook.close()


@pytest.fixture
def report(page, tmp_path):
    """Opens an audit's report from disk, with no network and no kernel."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.context.set_offline(True)

    def show(audit):
        page.goto(audit.to_html(tmp_path / "report.html").as_uri())
        expect(page.locator(".fw")).to_be_visible()
        return page

    yield show
    assert not faults
