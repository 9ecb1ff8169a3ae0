"""A page follows the leading finding until the user chooses, and has one direction."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser import steps
from tests.browser.pages import add_note, cutoff_options, open_view, set_cutoff, settings
from tests.samples.compas import compas_with_two_models
from tests.samples.industries import lender


@pytest.fixture
def two_victims():
    """High cutoffs flag more of High, and low ones more of Low. Plain is the largest other."""
    even = np.full(10, 200)
    scores = {
        "Base": 3 * even,
        "Plain": 2 * even,
        "High": even + 150 * np.array([0, 0, 0, 0, -1, -1, -1, 1, 1, 1]),
        "Low": even + 190 * np.array([-1, -1, 1, 1, 0, 0, 0, 0, 0, 0]),
    }
    rows = [
        (group, score, outcome, count)
        for group, counts in scores.items()
        for score, count in enumerate(counts, start=1)
        for outcome in (0, 1)
    ]
    table = pd.DataFrame(rows, columns=["g", "s", "y", "n"])
    return fw.Audit(table, score="s", outcome="y", group="g", count="n", cutoff=7, favorable=False)


def expect_focus(page, group):
    expect(page.get_by_label("Compare", exact=True).locator(":checked")).to_have_text(group)
    expect(page.locator("[data-view=Overview] .fw-lead")).to_contain_text(group)


def test_the_pair_holds_during_a_drag_and_follows_on_release(report, two_victims):
    page = report(two_victims)
    expect_focus(page, "High")
    steps.hold_at(steps.slider(page), 2)
    expect(page.locator(".fw-rule")).to_contain_text("> 2")
    expect_focus(page, "High")
    page.mouse.up()
    expect_focus(page, "Low")
    page.get_by_role("button", name="Undo").click()
    expect_focus(page, "High")


def test_a_choice_holds_until_it_is_given_up(report, two_victims):
    page = report(two_victims)
    follow = page.get_by_role("button", name="Follow the findings")
    add_note(page, "High is flagged more.")
    expect(follow).to_have_count(0)
    page.get_by_label("Compare", exact=True).select_option(label="Plain")
    set_cutoff(page, 2)
    expect_focus(page, "Plain")
    follow.click()
    expect_focus(page, "Low")
    page.get_by_role("button", name="Explore this").click()
    expect_focus(page, "High")
    expect(follow).to_have_count(0)


def test_a_groups_own_slider_stays_where_it_is(report, two_victims):
    page = report(two_victims)
    cutoff_options(page).get_by_label("One per group").check()
    steps.drag_to(page.get_by_role("slider", name="Cutoff for Base"), 2)
    expect_focus(page, "High")


def test_the_direction_is_asked_once_and_adverse_impact_assumes_the_same(report):
    audit = fw.Audit(
        fw.datasets.compas(), score="decile_score", outcome="two_year_recid", group="race", cutoff=4
    )
    page = report(audit)
    explorer = page.locator(".fw-explorer")
    assert explorer.inner_text().count("is taken as a harm") == 1
    view = open_view(page, "AdverseImpact")
    settings(page)
    expect(view.locator(".fw-lead")).to_contain_text("not flagged")
    expect(explorer.get_by_role("button", name="A benefit")).to_have_count(1)
    explorer.get_by_role("button", name="A benefit").click()
    expect(view.locator(".fw-lead")).not_to_contain_text("not flagged")
    expect(explorer).not_to_contain_text("is taken as a")


def test_a_stated_direction_is_not_asked_for(report):
    page = report(compas_with_two_models())
    expect(page.get_by_role("group", name="Being rated high risk is")).to_have_count(0)
    expect(settings(page).get_by_role("group", name="Being rated high risk is")).to_have_count(1)


def test_a_lenders_screen_and_evidence_are_about_the_group_that_the_findings_name(report):
    audit = lender().copy(reference="Hispanic")
    assert audit.focus == "White"
    assert audit.findings().loc[0, ["group", "metric"]].tolist() == ["Black", "fnr"]
    page = report(audit, sections=["Disparities", "Strata"])
    expect(page.locator(".fw-histogram")).to_contain_text("Black")
    expect(page.locator(".fw-histogram")).not_to_contain_text("White")
    expect(page.locator("[data-view=Overview] .fw-lead")).to_contain_text("Black applicants")
    for view in ("ConfusionTables", "ImpactReadout"):
        expect(open_view(page, view).locator(".fw-lead")).to_contain_text("Black applicants")
    evidence = page.locator(".evidence .fw-lead")
    expect(evidence).to_contain_text(["FNR", "False negative rate"])
    expect(evidence).to_contain_text(["Black applicants"] * 2)
