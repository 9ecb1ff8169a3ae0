"""A swipe, a second tab or a second visit changes nothing that a student has done."""

import json

import pytest
from playwright.sync_api import expect

from fairwidgets.sharing.report import standalone, write_page
from fairwidgets.teaching.lessons import lesson
from tests.browser.pages import downloaded
from tests.samples.homework import homework


@pytest.fixture
def week3(page, audit, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(homework(audit).to_html(tmp_path / "week3.html").as_uri())
    page.get_by_role("button", name="It will grow").click()
    return page


def touch(slider, across, down, ending="touchEnd"):
    """Land a finger near the right end of the track, far from the thumb, and move it."""
    page = slider.page
    finger = page.context.new_cdp_session(page)
    finger.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    slider.evaluate("(input) => input.scrollIntoView({block: 'center'})")
    box = slider.bounding_box()
    x, y = box["x"] + 0.85 * box["width"], box["y"] + box["height"] / 2
    for step in range(6 if across or down else 1):
        points = [{"x": x + across * step / 5, "y": y + down * step / 5}]
        kind = "touchMove" if step else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    finger.send("Input.dispatchTouchEvent", {"type": ending, "touchPoints": []})
    page.wait_for_timeout(700)  # For a scroll to come to rest.


@pytest.mark.parametrize("name", ["Cutoff for African-American", "Prevalence for Group B"])
def test_a_swipe_that_starts_on_a_track_only_scrolls(week3, name):
    slider = week3.get_by_role("slider", name=name)
    start, text = slider.input_value(), week3.locator("main").inner_text()
    for across, down, ending in (0, -120, "touchEnd"), (-40, 0, "touchCancel"):
        touch(slider, across, down, ending)
        assert slider.input_value() == start
        assert week3.locator("main").inner_text() == text
    touch(slider, 0, 0)
    tapped = slider.input_value()
    touch(slider, -40, 0)
    dragged = slider.input_value()
    assert float(start) < float(dragged) < float(tapped)
    week3.reload()
    expect(slider).to_have_value(dragged)


def test_two_tabs_share_one_set_of_answers(week3):
    first, second = week3, week3.context.new_page()
    second.goto(first.url)
    hand_in = second.locator("section").last
    expect(hand_in).to_contain_text("Task 1: Goal not met")
    first.get_by_role("slider", name="Cutoff for African-American").fill("6")
    first.locator("section").nth(1).get_by_label("Your answer").fill("805/1795 = 0.448.")
    expect(first.locator("section").nth(1).get_by_role("status")).to_have_text("Read as 0.448")
    expect(hand_in).to_contain_text("Task 1: Goal met")
    expect(hand_in).to_contain_text("Task 4: Goal not met")
    second.get_by_label("The defendant").check()
    second.get_by_label("Your name").fill("Student A")
    expect(first.get_by_label("Your name")).to_have_value("Student A")
    second.close()
    first.reload()
    tasks = json.loads(downloaded(first, "Download my answers").read_bytes())["tasks"]
    assert tasks[0]["cutoffs"] == [6, 4]
    assert [task["answer"] for task in tasks[1:3]] == ["805/1795 = 0.448.", "The defendant"]


def test_a_tab_that_has_heard_nothing_erases_nothing(week3):
    deaf = week3.context.new_page()
    deaf.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    deaf.goto(week3.url)
    week3.locator("section").first.get_by_label("Your answer").fill("PPV moved")
    deaf.wait_for_function("JSON.stringify(localStorage).includes('PPV moved')")
    deaf.get_by_role("slider", name="Cutoff for African-American").fill("6")
    deaf.reload()
    expect(deaf.locator("section").first.get_by_label("Your answer")).to_have_value("PPV moved")
    expect(deaf.locator(".fw-feedback")).to_contain_text("Goal met")


def test_a_lesson_reopens_with_the_answer_that_was_kept(page, tmp_path, pytestconfig):
    made = lesson(pytestconfig.rootpath / "notebooks/course/2-the-compas-dispute.ipynb")
    html = standalone(made.title, made.payload, made.body)
    page.goto(write_page(tmp_path / "lesson.html", html).as_uri())
    view = page.locator("[data-view=Exercise]").first
    view.get_by_role("button", name="It will grow").click()
    view.get_by_role("slider").first.fill("6")
    view.get_by_label("Your answer").fill("Prevalence differs.")
    view.get_by_role("button", name="Keep my answer").click()
    expect(view).to_contain_text("Kept in this browser.")
    page.reload()
    expect(view.get_by_label("Your answer")).to_have_value("Prevalence differs.")
    expect(view.get_by_role("slider").first).to_have_value("6")
    expect(view.get_by_role("button", name="It will shrink")).to_be_disabled()
