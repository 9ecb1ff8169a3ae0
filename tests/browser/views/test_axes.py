"""A skewed score's slider, axes during a drag, and marks that must agree between views."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import every_view, open_view
from tests.samples.industries import lender, loans

SMALL = "Native Hawaiian or Pacific Islander"


def test_halfway_along_a_skewed_scores_slider_is_the_median(report):
    page = report(lender())
    slider = page.get_by_role("slider", name="Cutoff")
    slider.click()
    cutoff = page.get_by_label("Exact cutoff", exact=True).input_value()
    below = (loans(40_000)["chance_of_repaying"] <= float(cutoff)).mean()
    assert below == pytest.approx(0.5, abs=0.02)
    assert slider.get_attribute("aria-valuetext").endswith(f"> {cutoff}")
    expect(page.locator(".fw-cutoff").first).to_contain_text("spaced by percentile")


def test_an_axis_keeps_still_until_a_drag_ends(report, page, audit):
    page.set_viewport_size({"width": 1100, "height": 1800})
    labels = open_view(report(audit), "Strata").locator(".role-axis-label").last
    expect(labels).to_contain_text("%")
    before = labels.text_content()
    slider = page.get_by_role("slider", name="Cutoff")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2, steps=4)
    expect(page.get_by_label("Exact cutoff", exact=True)).to_have_value("9")
    assert labels.text_content() == before
    page.mouse.up()
    expect(labels).not_to_have_text(before)


def test_no_chart_or_table_names_a_small_group_without_a_mark(report):
    page = report(lender(9000))
    marked = set()
    for name in every_view(page):
        view = page.locator(f"[data-view={name}]").first
        for wider in ("All 5", "Show all 5 groups"):
            for button in view.get_by_role("button", name=wider).all():
                button.click()
        if name != "AdverseImpact":  # Its table has a column for that.
            expect(view.locator("th, td, text").get_by_text(SMALL, exact=True)).to_have_count(0)
        expect(view.locator(".fw-chart").get_by_text(SMALL, exact=True)).to_have_count(0)
        if view.get_by_text(f"{SMALL} (small)").count():
            marked.add(name)
    assert marked >= {"Calibration", "DecisionCurve", "Disparities", "LabelBias", "TradeOff"}


def test_the_trade_off_gives_the_verdict_that_criteria_gives(report, audit):
    page = report(audit)
    parity = open_view(page, "Criteria").locator("[data-criterion=predictive_parity]")
    expect(parity.locator(".fw-badge.within")).to_be_visible()
    view = open_view(page, "TradeOff")
    expect(view.locator("[data-rate=ppv] .fw-badge.within")).to_contain_text("+3.8 pts")
    expect(view.locator("[data-rate=fpr] .fw-badge.outside")).to_be_visible()


def test_criteria_quotes_no_cutoff_beyond_the_scale_and_strata_drops_no_label(report, page):
    rng = np.random.default_rng(0)
    regions = ["East Midlands", "Greater London", "North East", "South West", "Yorkshire"]
    columns = {
        "score": rng.integers(0, 51, 9000) / 5,
        "group": rng.choice(["a", "b"], 9000),
        "region": rng.choice(regions, 9000),
    }
    page.set_viewport_size({"width": 360, "height": 1400})
    report(fw.Audit(pd.DataFrame(columns), score="score", group="group", covariates="region"))
    strip = open_view(page, "Criteria").locator(".fw-strip")
    expect(strip).to_contain_text("Within where the cutoff is up to")
    chart = open_view(page, "Strata").locator(".fw-chart")
    for region in regions:
        expect(chart.get_by_text(region)).to_have_css("opacity", "1")
