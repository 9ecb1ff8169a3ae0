"""A real Chromium and a real JupyterLab. If either is missing, the tests fail and do not skip."""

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
    with hosts.local_page(browser) as page:
        yield page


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


@pytest.fixture(scope="session")
def _open_notebook(lab_server, browser):
    with hosts.local_page(browser) as page:
        yield lab_server(page, [""])


@pytest.fixture
def notebook(_open_notebook):
    """A notebook in JupyterLab that tests take turns in, since opening one takes seconds."""
    yield _open_notebook
    _open_notebook.python("import ipywidgets; ipywidgets.Widget.close_all()")


@pytest.fixture
def report(page, tmp_path):
    """Opens an audit's report at its Explorer, with no network, no kernel and no sections."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.context.set_offline(True)

    def show(audit, sections=(), **options):
        page.goto(audit.to_html(tmp_path / "report.html", sections=sections, **options).as_uri())
        page.locator(".fw-explorer").evaluate("(explorer) => explorer.scrollIntoView()")
        return page

    yield show
    assert not faults
