"""The page's code loads while Python is still busy, and so is ready for the first view."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import COMPAS

pytestmark = pytest.mark.xdist_group("lab")


def test_the_bundle_loads_before_a_view_is_displayed(notebook):
    page = notebook.page
    page.evaluate("delete globalThis.fairwidgetsBundles")
    notebook.python(COMPAS + "view = fw.Explorer(audit)")
    page.wait_for_function("globalThis.fairwidgetsBundles?.size === 1")
    expect(page.locator(".fw")).to_have_count(0)
