"""The first screen and its controls, tried as a user would."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser import steps
from tests.browser.pages import open_view, set_cutoff, settings
from tests.samples.awkward import named_groups
from tests.samples.compas import compas_with_two_models
from tests.samples.industries import hiring, lender


@pytest.fixture
def explorer(report):
    return report(compas_with_two_models())


def rule(page):
    return page.locator(".fw-rule")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_findings_follow_the_cutoff_with_no_kernel(explorer):
    set_cutoff(explorer, 7)
    sentence = compas_with_two_models().copy(cutoff=7).findings().sentence[0]
    lead = explorer.locator("[data-view=Overview] .fw-lead").inner_text()
    explorer.get_by_role("button", name="more findings").click()
    first = explorer.locator("[data-view=Findings]").get_by_role("listitem").first
    expect(first.locator(".headline")).to_have_text(lead)
    first.get_by_role("button").click()
    assert (
        " ".join(first.locator(".headline, .said > p:first-child").all_text_contents()) == sentence
    )


@pytest.mark.parametrize("inclusive", [False, True])
def test_the_thumb_dropped_on_a_printed_score_gives_that_score(report, inclusive):
    page = report(compas_with_two_models(inclusive=inclusive))
    x, _ = centre(page.locator(".fw-ticks").get_by_text("7", exact=True))
    page.mouse.click(x, centre(steps.slider(page))[1])
    expect(rule(page)).to_contain_text("≥ 7" if inclusive else "> 7")


def test_the_histograms_line_can_be_dragged(explorer):
    open_view(explorer, "ConfusionTables")
    explorer.locator(".fw-explorer").evaluate("(explorer) => explorer.scrollIntoView()")
    bars = explorer.locator(".fw-histogram .bars").first
    assert explorer.locator(".fw-histogram").bounding_box()["height"] > 110
    explorer.mouse.move(*centre(bars.locator("i")))
    explorer.mouse.down()
    explorer.mouse.move(centre(explorer.locator(".fw-ticks").get_by_text("7"))[0], centre(bars)[1])
    expect(explorer.locator(".fw-histogram")).to_contain_text("284 wrongly")
    explorer.mouse.up()
    steps.expect_cutoff(explorer, 7)


def test_results_stay_above_the_fold_with_ten_groups_and_the_filter_open(report, page):
    page.set_viewport_size({"width": 1100, "height": 900})
    frame = named_groups([f"Region number {number}" for number in range(10)])
    report(fw.Audit(frame, score="risk", outcome="y", group="g", covariates=["site", "g"]))
    settings(page)
    top = page.locator(".fw-explorer").bounding_box()["y"]
    assert page.get_by_role("tabpanel").bounding_box()["y"] - top < 900 * 0.6
    expect(page.locator("[data-view=Overview]")).to_be_in_viewport(ratio=1)


def test_delta_speaks_of_points_until_a_range_is_given(report):
    view = open_view(report(lender()), "ImpactReadout")
    expect(view.locator(".fw-lead")).to_contain_text("17.9 points less likely for Black")
    expect(view).not_to_contain_text("MinMax")
    view.get_by_label("Range to").fill("1000")
    view.get_by_label("Range to").press("Enter")
    expect(view.locator(".fw-lead")).to_contain_text(
        "expected benefit for Black applicants is 179 lower"
    )


@pytest.mark.parametrize("name", ["Disparities", "Strata", "ModelComparison", "LabelBias"])
def test_a_lenders_views_open_on_good_loans_refused(report, name):
    view = open_view(report(lender(4000)), name)
    metric = view.get_by_role("combobox", name="Metric").first
    expect(metric.locator("option:checked")).to_have_text("False negative rate")


def test_a_table_with_no_outcome_opens_on_its_findings(report):
    overview = report(hiring()).locator("[data-view=Overview]")
    expect(overview.locator(".fw-lead")).to_contain_text("17% of Black applicants")
    expect(overview.get_by_role("row", name="Black · Female")).to_contain_text("16%")


def test_the_cutoff_box_steps_by_stops_and_shows_every_digit(report):
    page = report(lender().copy(cutoff=0.612371))
    box = page.get_by_label("Exact cutoff", exact=True)
    assert box.evaluate("(box) => box.scrollWidth <= box.clientWidth")
    box.press("ArrowUp")
    expect(rule(page)).to_contain_text("> 0.614")
    box.hover()
    page.mouse.wheel(0, 100)
    expect(box).not_to_be_focused()
    expect(box).to_have_value("0.614")


def test_odd_entries_are_understood_or_answered(explorer):
    set_cutoff(explorer, 70)
    expect(explorer.get_by_text("A cutoff of 70 flags nobody")).to_be_visible()
    settings(explorer)
    for name, typed, kept in (
        ("Confidence", "90", "0.9"),
        ("Tolerance", "70", "0.7"),
        ("Tolerance", "1.25", "0.7"),
    ):
        box = explorer.get_by_label(name)
        box.fill(typed)
        box.press("Enter")
        expect(box).to_have_value(kept)
    expect(explorer.get_by_role("alert")).to_have_text("Give 0.01 to 1.")


def test_the_last_value_of_a_filter_stays(explorer):
    settings(explorer)
    degrees = explorer.get_by_role("group", name="Filter by c_charge_degree")
    degrees.get_by_label("M").uncheck()
    expect(degrees.get_by_label("F")).to_be_disabled()
    degrees.get_by_role("button", name="All").click()
    expect(degrees.get_by_label("M")).to_be_checked()
    expect(degrees).to_be_focused()


def test_cutoffs_that_a_click_discards_come_back(report):
    page = report(compas_with_two_models(group_cutoffs={"Hispanic": 7}))
    page.get_by_label("One per group").uncheck()
    expect(rule(page)).not_to_contain_text("Hispanic")
    page.get_by_role("button", name="Undo").click()
    expect(rule(page)).to_contain_text("> 7 for Hispanic")
    settings(page).get_by_label("Group by").select_option(label="sex")
    set_cutoff(page, 2)
    page.get_by_role("button", name="Go back to them").click()
    expect(rule(page)).to_have_text("Rated high risk when decile_score > 2 (> 7 for Hispanic)")


def test_the_focus_is_never_lost_or_hidden(report, page):
    page.set_viewport_size({"width": 1100, "height": 820})
    report(compas_with_two_models())
    tables = open_view(page, "ConfusionTables")
    tables.locator(".fw-confusion").last.get_by_role("button").last.focus()
    for _ in range(53):  # Back through six tables, to the tabs and the pickers.
        page.keyboard.press("Shift+Tab")
        slider, focused = (page.locator(each).bounding_box() for each in (".fw-cutoff", ":focus"))
        assert focused["y"] >= slider["y"] + slider["height"] - 1
    view = open_view(page, "Disparities")
    view.get_by_role("button", name="All metrics").click()
    view.get_by_role("button", name="Balanced accuracy, Hispanic").press("Enter")
    expect(view.get_by_role("button", name="One metric")).to_be_focused()


def test_a_finger_scrolls_over_a_chart_and_drags_sideways(explorer):
    chart = open_view(explorer, "CutoffSweep").locator(".fw-chart").first
    touch = explorer.context.new_cdp_session(explorer)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def swipe(across, down):
        chart.scroll_into_view_if_needed()
        x, y = centre(chart)
        for step in range(6):
            points = [{"x": x + 40 + across * step / 5, "y": y + down * step / 5}]
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": points},
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(0, -80)
    expect(explorer.get_by_role("button", name="Undo")).to_be_disabled()
    expect(rule(explorer)).to_contain_text("> 4")
    explorer.wait_for_timeout(500)  # For the scroll to come to rest.
    swipe(100, 0)
    expect(rule(explorer)).not_to_contain_text("> 4")


def test_bands_are_shown_by_name_and_bins_without_their_long_digits(report):
    frame = named_groups(["a", "b", "c"])
    frame["band"] = pd.cut(frame["risk"], 3, labels=["Low", "Medium", "High"])
    audit = fw.Audit(
        frame, score="band", outcome="y", group="rough", bins={"rough": 3}, cutoff="Low"
    )
    page = report(audit)
    expect(page.locator(".fw-ticks span")).to_have_text(["Low", "Medium", "High"])
    steps.slider(page).press("ArrowRight")
    expect(rule(page)).to_have_text("Flagged when band > Medium")
    names = settings(page).locator(".fw-chips .fw-name").all_inner_texts()
    assert sorted(names) == sorted(audit._comparison.labels)
    assert max(map(len, names)) <= len("rough 0.12345 to 0.12345")
    assert audit.sweep().eval("fp + fn").groupby("cutoff").sum().idxmin() == 2
    expect(open_view(page, "CutoffSweep")).to_contain_text("Use the cheapest cutoff, Medium")
    view = open_view(page, "TradeOff")
    view.get_by_text("Equalize with a cutoff").click()
    expect(view.get_by_label("Proposed cutoffs").get_by_role("cell").first).to_have_text("Medium")
    assert "Low" in repr(audit.equalize("fpr"))
