"""Nothing is clipped or overprinted, in any field and at any width."""

import pytest

from tests.browser.layout import layout_faults
from tests.browser.pages import every_view, settings
from tests.samples.industries import FIELDS


@pytest.mark.parametrize("width", [360, 600, 1100])
@pytest.mark.parametrize("field", FIELDS)
def test_every_view_fits(report, page, field, width):
    page.set_viewport_size({"width": width, "height": 1400})
    report(FIELDS[field]())
    settings(page)
    faults = {view: found for view in every_view(page) if (found := layout_faults(page))}
    assert faults == {}


def test_the_search_for_faults_can_find_them(page):
    page.set_content(
        """<div class="fw"><p style="width: 20px; overflow: hidden">unbroken</p>
        <p>one</p><p style="margin-top: -34px">other</p></div>"""
    )
    assert layout_faults(page) == ["clipped: unbroken", "overlap: one / other"]
