"""Checks on a page's layout, and the budget of the Explorer's first screen."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import hold_at, slider

FIND_FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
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


def layout_faults(page):
    """Text that is clipped or overprinted."""
    return page.evaluate(FIND_FAULTS)


def over_budget(view):
    """What an Explorer in JupyterLab has too much of, and how much it has."""
    spent = view.evaluate(MEASURE)
    return {what: spent[what] for what, most in BUDGET.items() if spent[what] > most}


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
