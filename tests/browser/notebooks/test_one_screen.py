"""The Explorer's first screen keeps to its budget, in JupyterLab on a laptop."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import hold_at, slider
from tests.samples.first_screens import FIRST_SCREENS

pytestmark = pytest.mark.xdist_group("lab")
ROOT = Path(__file__).parents[3]
FAULTS = (ROOT / "tests/browser/layout_faults.js").read_text(encoding="utf-8")
BUDGET = {"height": 600, "words": 200, "controls": 30, "rows of navigation": 1}

# A number counts as a word. A list counts as its chosen entry.
MEASURE = """(view) => {
    const all = (selector) => [...view.querySelectorAll(selector)];
    const texts = all("select").map((list) => list.selectedOptions[0].text);
    const walker = document.createTreeWalker(view, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const { data, parentElement } = walker.currentNode;
        if (!parentElement.closest("style, option, .fw-unseen")) texts.push(data);
    }
    const tabs = all("[role=tab], .fw-subtabs button");
    return {
        height: view.closest(".jp-OutputArea").offsetHeight,
        words: texts.join(" ").split(/\\s+/).filter((word) => /[\\p{L}\\d]/u.test(word)).length,
        controls: all("button, input, select, summary, textarea, a").length,
        "rows of navigation": new Set(tabs.map((tab) => tab.offsetTop)).size,
    };
}"""
PLACES = """(view) => [...view.querySelectorAll(".fw-card, .fw-tabs, .fw-certainty")]
    .map((box) => [box.offsetTop, box.offsetHeight])"""


def drag_in_sight(view):
    """The tables and Δ stay whole in the window, and in place, while their figures move."""
    control, sentence = slider(view), view.locator(".fw-lead")
    view.evaluate("(view) => view.scrollIntoView()")
    places, before = view.evaluate(PLACES), sentence.inner_text()
    hold_at(control, control.evaluate("(input) => 0.3 * input.min + 0.7 * input.max"))
    expect(sentence).not_to_have_text(before)
    for part in [control, *view.locator(".fw-card").all()]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert view.evaluate(PLACES) == places
    view.page.mouse.up()


def test_the_first_screen_keeps_to_its_budget(lab, page):
    page.set_viewport_size({"width": 1366, "height": 768})
    notebook = lab(
        [
            f"import sys; sys.path.append({str(ROOT)!r})\n"
            "from tests.samples.first_screens import FIRST_SCREENS",
            "FIRST_SCREENS['readme']()",
        ]
    )
    over = {}
    for name in FIRST_SCREENS:
        notebook.show(f"FIRST_SCREENS[{name!r}]()")
        view = page.locator(".fw")
        expect(view.locator(".fw-lead")).to_have_count(1)
        spent = view.evaluate(MEASURE)
        over |= {(name, what): spent[what] for what, most in BUDGET.items() if spent[what] > most}
        assert page.evaluate(FAULTS) == [], name
        has_delta = name not in ("hiring", "lender_of_the_approved")
        expect(view.locator(".fw-delta")).to_have_count(2 if has_delta else 0)
        if name != "hiring":
            drag_in_sight(view)
    assert over == {}
