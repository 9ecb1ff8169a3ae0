"""The Explorer's first screen keeps to its budget, in JupyterLab on a laptop."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import drag_in_sight, layout_faults, over_budget
from tests.browser.steps import WITH_SAMPLES
from tests.samples.first_screens import FIRST_SCREENS

pytestmark = pytest.mark.xdist_group("lab")


def test_the_first_screen_keeps_to_its_budget(lab, page):
    page.set_viewport_size({"width": 1366, "height": 768})
    notebook = lab(
        [
            WITH_SAMPLES + "from tests.samples.first_screens import FIRST_SCREENS",
            "FIRST_SCREENS['readme']()",
        ]
    )
    for name in FIRST_SCREENS:
        notebook.show(f"FIRST_SCREENS[{name!r}]()")
        view = page.locator(".fw")
        expect(view.locator(".fw-lead")).to_have_count(1)
        assert over_budget(view) == {}, name
        assert layout_faults(page) == [], name
        has_delta = name not in ("hiring", "lender_of_the_approved")
        expect(view.locator(".fw-delta")).to_have_count(2 if has_delta else 0)
        if name != "hiring":
            drag_in_sight(view)
