"""Audits to look at, and ways around the Explorer."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import fairwidgets as fw
from fairwidgets.wire import catalogue

TABS = {name: listing for name, listing in catalogue.results().items() if listing.tab}
ON_COMPAS = [name for name in TABS if name != "DecisionCurve"]


def open_view(page, name):
    listing = TABS[name]
    page.get_by_role("tab", name=listing.tab).click()
    if sum(other.tab == listing.tab for other in TABS.values()) > 1:
        page.get_by_role("button", name=listing.title, exact=True).click()
    view = page.locator(f"[data-view={name}]")
    expect(view).to_be_visible()
    return view


def every_view(page):
    """Open each view that the Explorer offers, with its folds open and its charts drawn."""
    for tab in page.get_by_role("tab").all():
        tab.click()
        for button in page.locator(".fw-subtabs button").all() or [None]:
            if button:
                button.click()
            for summary in page.locator("[role=tabpanel] summary").all():
                summary.click()
            for chart in page.locator(".fw-explorer .fw-chart").all():
                expect(chart.locator("svg .role-axis").first).to_be_attached()
            expect(page.get_by_role("alert")).to_have_count(0)
            yield page.locator(".fw-panel[data-view]").first.get_attribute("data-view")


def downloaded(scope, button):
    with getattr(scope, "page", scope).expect_download() as download:
        scope.get_by_role("button", name=button).click()
    return download.value.path()


def add_note(page, text):
    """In the Explorer, whose drawer is then open."""
    opener = page.locator(".fw-actions").get_by_role("button", name="Notes")
    if opener.get_attribute("aria-expanded") == "false":
        opener.click()
    page.get_by_label("New note").fill(text)
    page.get_by_role("button", name="Add note").click()
    expect(page.locator(".fw-notes li").last).to_contain_text(text)


def set_cutoff(page, cutoff):
    box = page.get_by_label("Exact cutoff", exact=True)
    box.fill(str(cutoff))
    box.press("Enter")


def compas_with_two_models(**settings):
    return fw.Audit(
        fw.datasets.compas(),
        score=["decile_score", "priors_count"],
        outcome="two_year_recid",
        group=["race", "sex"],
        group_by="race",
        covariates=["priors_count", "c_charge_degree"],
        bins={"priors_count": [0, 3, 6, 10]},
        labels=("high risk", "rearrested", "defendants"),
        favorable=False,
        cutoff=4,
        reference="Caucasian",
        policy=fw.MinMax(0, 24, unit="months"),
        **settings,
    )


def people(names, rows=4000):
    """Continuous scores for the named groups, the last of which has one person."""
    random = np.random.default_rng(0)
    codes = np.append(random.integers(len(names) - 1, size=rows - 1), len(names) - 1)
    risk = random.beta(2 + codes % 3, 4)
    return pd.DataFrame(
        {
            "risk": risk,
            "rough": (risk + random.random(rows)) / 2,
            "y": random.random(rows) < risk,
            "g": np.array(names, dtype=object)[codes],
            "site": np.array(names[:3], dtype=object)[random.integers(3, size=rows)],
        }
    )
