"""An assignment and the course, as a student with only a browser meets them."""

import json
import re

from playwright.sync_api import expect

import fairwidgets as fw
from fairwidgets.cli import main
from tests.samples.homework import homework


def test_an_assignment_is_done_on_a_phone_and_marked(page, audit, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.context.set_offline(True)
    page.goto(homework(audit).to_html(tmp_path / "week3.html").as_uri())
    task = page.locator("section").nth
    task(0).get_by_role("button", name="It will grow").click()
    task(0).get_by_role("slider", name="Cutoff for African-American").fill("6")
    task(1).get_by_label("Your answer").fill("44.8%")
    task(2).get_by_label("The defendant").check()
    task(3).get_by_role("slider", name="Prevalence for Group B").fill("0.6")
    expect(task(3).get_by_role("status")).to_have_text("Both criteria hold.")
    task(0).get_by_label("Your answer").press_sequentially("PPV moved")

    page.reload()
    expect(task(0).locator(".fw-feedback")).to_contain_text("Goal met")
    expect(task(0).get_by_role("button", name="It will shrink")).to_be_disabled()
    expect(task(0).get_by_role("button", name="Keep my answer")).to_have_count(0)
    expect(task(4)).to_contain_text("<b>you</b>")
    expect(task(5)).to_contain_text("No answer yet to tasks 4 and 5.")
    task(4).get_by_label("Your answer").fill("Calibration")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    button = page.get_by_role("button", name="Download my answers")
    button.click()
    expect(task(5)).to_contain_text("Enter your name first.")
    page.get_by_label("Your name").fill("Student A")
    with page.expect_download() as download:
        button.click()
    assert download.value.suggested_filename == "Week-3-Student-A.json"
    folder = tmp_path / "handed-in"
    download.value.save_as(folder / "a.json")

    text = (folder / "a.json").read_text(encoding="utf-8")
    edited = json.loads(text) | {"name": "Student B"}
    edited["tasks"][0] |= {"cutoffs": [5, 4], "passed": True}
    (folder / "b.json").write_text(json.dumps(edited), encoding="utf-8")
    (folder / "c.json").write_text(text[:200], encoding="utf-8")
    marks = fw.grade(homework(audit), folder)
    assert marks["status"].tolist() == ["marked", "marked", "damaged"]
    assert marks["passed"].dropna().tolist() == [4, 3]
    found = marks.loc["a.json", ["name", "task_1_prediction", "task_1_answer", "task_5_answer"]]
    assert found.tolist() == ["Student A", "grow", "PPV moved", "Calibration"]


def test_the_course_is_a_site(page, tmp_path):
    main(["gallery", str(tmp_path)])
    page.set_viewport_size({"width": 390, "height": 800})
    page.context.set_offline(True)
    page.goto((tmp_path / "index.html").as_uri())
    for number in range(1, 7):
        page.get_by_role("link", name=f"Lesson {number}").click()
        expect(page.locator(".view .fw")).to_have_count(page.locator(".view").count())
        expect(page.locator("[data-view=Exercise]").first).to_be_visible()
        if number == 3:
            page.get_by_text("ii. FPR", exact=True).click()
            page.get_by_text("Equalize with a cutoff for each group").click()
            expect(page.get_by_text("Apply these cutoffs")).to_be_visible()
        text = page.locator("main").inner_text()
        assert not re.search(
            r"Run All|(this|the) cell\b|kernel|could not be drawn|notebook|as Python", text
        ), number
        assert ("Δ" in text) <= (number >= 4)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator(".result")).to_contain_text("Equal opportunity")
    profit = page.get_by_text("Profit over everyone compared")
    best = profit.inner_text()
    page.locator("[data-view=Notes]").get_by_role("button", name="Equal selection").click()
    expect(profit).not_to_have_text(best)
    page.get_by_role("link", name="All pages").click()
    expect(page.get_by_role("heading", name="The course")).to_be_visible()
