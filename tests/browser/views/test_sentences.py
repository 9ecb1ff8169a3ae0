"""What only the page says is true too."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import every_view, open_view, settings
from tests.samples.awkward import AWKWARD
from tests.samples.cases import CASES
from tests.samples.compas import compas_with_two_models


@pytest.mark.parametrize("name", AWKWARD)
def test_no_view_shows_a_hole_or_an_impossible_figure(report, name):
    page = report(AWKWARD[name]())
    for view in every_view(page):
        strategies = page.locator(".strategies button").all()
        for strategy in strategies or [None]:
            if strategy:
                strategy.click()
            text = page.get_by_role("tabpanel").inner_text()
            assert not re.findall(r"NaN|undefined%|of the 0 |−[\d.]+%(?! ?\n)|\d{4}%", text), view


def test_the_direction_can_be_switched(report):
    view = open_view(report(compas_with_two_models()), "AdverseImpact")
    view.get_by_label("Against").select_option(label="the reference")
    expect(view.locator(".fw-lead")).to_contain_text("65% not rated high risk")
    expect(view.get_by_role("row", name="African-American")).to_contain_text("0.63")
    settings(view.page)
    view.page.get_by_role("button", name="A benefit").click()
    expect(view.get_by_role("row", name="African-American")).to_contain_text("1.69")


def test_the_equalizer_says_what_new_people_would_meet(report):
    audit = compas_with_two_models()
    view = open_view(report(audit), "TradeOff")
    view.get_by_text("Equalize with a cutoff").click()
    gap = audit.equalize("error_rates").expected_gaps.loc["Hispanic", "gap"]
    expect(view.get_by_role("row", name="Hispanic")).to_contain_text(f"{100 * gap:.1f} (")


def test_no_view_names_a_group_by_its_bare_codes(report):
    page = report(CASES["unclear_names"]())
    for view in every_view(page):
        text = page.locator(".fw-explorer").inner_text()
        assert "in_a = " in text
        assert not re.findall(r"\b[01] · [01]\b|drivers drivers|65 drivers", text), view
