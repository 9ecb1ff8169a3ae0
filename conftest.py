"""Sets up pytest for the tests and the docstring examples. The fixtures are in tests/fixtures."""

import gc

import pytest
from hypothesis import settings

import fairwidgets as fw

pytest_plugins = [
    "tests.fixtures.audits",
    "tests.fixtures.browser",
    "tests.fixtures.command",
    "tests.fixtures.deno",
    "tests.fixtures.engines",
    "tests.fixtures.sharing",
    "tests.fixtures.widgets",
]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    """Mark each test with the tools that its fixtures need, so that `-m` can leave it out."""
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    if "spark" in item.fixturenames:
        item.add_marker("java")


def pytest_collection_finish():
    """The modules and tests stay to the end, so spare the garbage collector from scanning them."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _docstring_examples(request):
    """An example in a docstring runs in an empty folder, with `fw` and `audit` at hand."""
    if isinstance(request.node, pytest.DoctestItem):
        names = request.getfixturevalue("doctest_namespace")
        names.update(fw=fw, audit=request.getfixturevalue("audit"))
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
