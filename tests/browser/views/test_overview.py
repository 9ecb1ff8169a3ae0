"""The Explorer's Overview says one true thing, and the rest is a click or two away."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from fairwidgets.wire import catalogue
from tests.browser import steps
from tests.browser.pages import cutoff_options, open_overview, open_view, settings
from tests.samples import funnels
from tests.samples.first_screens import readme
from tests.samples.industries import lender, lender_with_amounts_and_periods


def test_every_view_is_at_most_two_clicks_away_and_under_the_slider(report, page):
    page.set_viewport_size({"width": 1366, "height": 650})
    listings = catalogue.results()
    report(funnels.tiers())
    reach_each(page, {"Funnel": listings.pop("Funnel")})
    report(lender_with_amounts_and_periods(4000))
    reach_each(page, listings)


def reach_each(page, listings):
    for name, listing in listings.items():
        open_overview(page)
        page.get_by_role("tab", name=listing.tab).click()
        view = page.locator(f".fw-explorer [data-view={name}]")
        if not view.count():
            page.locator(".fw-subtabs").get_by_role("button", name=listing.title).click()
        view.locator(".fw-tools").scroll_into_view_if_needed()
        expect(steps.slider(page)).to_be_in_viewport()


def test_every_control_is_one_click_away(report):
    page = report(lender(4000))
    for name in ("Groups to compare", "Model", "Group by", "Filter by product", "Confidence"):
        expect(settings(page).get_by_label(name, exact=True)).to_be_visible()
    expect(cutoff_options(page).get_by_label("One per group")).to_be_visible()
    expect(page.get_by_role("button", name="Top…")).to_be_visible()
    page.get_by_role("button", name="Set the stakes").press("Enter")
    expect(page.get_by_label("Policy")).to_be_visible()
    expect(page.get_by_role("tabpanel")).to_be_focused()


@pytest.mark.parametrize("reference", ["Caucasian", "African-American"])
def test_the_sentence_is_the_leading_finding_and_follows_a_drag(report, reference):
    audit = readme().copy(reference=reference)
    page = report(audit)
    lead, certainty = page.locator(".fw-explorer .fw-lead"), page.locator(".fw-certainty > span")
    assert audit.findings().sentence[0].startswith(lead.inner_text())
    expect(certainty).to_contain_text(f"about {805 - 1795 * 349 / 1488:.0f} defendants")
    steps.hold_at(steps.slider(page), 7)
    expect(lead).to_contain_text(re.compile(r"(16|15\.8)% of African-American defendants"))
    expect(certainty).to_be_hidden()
    page.mouse.up()
    expect(certainty).to_contain_text(f"about {284 - 1795 * 81 / 1488:.0f} defendants")


def test_a_rate_that_is_pressed_takes_the_sentence(report):
    page = report(readme())
    page.locator("[data-rate=fnr]").click()
    expect(page.locator("[data-rate=fnr]")).to_contain_text("532 / 1,901")
    sentence = page.locator(".fw-explorer .fw-lead").inner_text()
    assert "28% of African-American" in sentence
    expect(open_view(page, "ConfusionTables").locator(".fw-lead")).to_have_text(sentence)


def test_a_gap_that_could_be_chance_is_called_so(report):
    cells = pd.DataFrame({"g": list("aaaabbbb"), "flag": [1, 0] * 4, "y": [1, 1, 0, 0] * 2})
    cells["n"] = [60, 40, 30, 70, 60, 40, 35, 65]
    page = report(fw.Audit(cells, prediction="flag", outcome="y", group="g", count="n"))
    expect(page.locator(".fw-certainty")).to_contain_text("could be chance")
    page.get_by_role("button", name="What was checked").click()
    expect(page.locator("[data-view=Findings]")).to_contain_text("No gap stands out")


@pytest.mark.parametrize("width", [280, 360, 560])
def test_names_and_bars_keep_their_room_on_a_phone(report, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    open_view(report(readme()), "ConfusionTables")
    for name in page.locator(".fw-explorer .fw-name", has_text="African-American").all():
        assert name.bounding_box()["height"] < 24
    assert page.locator(".fw-explorer .rate .fw-bar").first.bounding_box()["width"] > 70
