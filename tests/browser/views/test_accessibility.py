"""axe-core, the keyboard, announcements, and narrow columns."""

import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from fairwidgets.cli import main
from tests.browser.pages import cutoff_options, every_view
from tests.fixtures.deno import DENO
from tests.samples.awkward import named_groups
from tests.samples.compas import compas_with_two_models

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def violations():
    script = "import axe from 'axe-core'; console.log(axe.source)"
    source = subprocess.check_output([DENO, "eval", script], cwd=ROOT / "js", encoding="utf-8")

    def check(page):
        if page.evaluate("typeof axe") == "undefined":
            page.evaluate(f"() => {{ {source} }}")
        found = page.evaluate(
            "async () => (await axe.run({resultTypes: ['violations']})).violations"
        )
        return [
            (rule["id"], rule["nodes"][0]["html"], rule["nodes"][0]["failureSummary"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
        ]

    return check


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    assert main(["gallery", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_view_of_the_explorer_has_a_serious_violation(report, page, violations, theme):
    audit = compas_with_two_models()
    audit.annotate("A note.", group="Caucasian", cell="fp")
    page.emulate_media(color_scheme=theme)
    report(audit)
    expect(page.locator(".fw")).to_have_attribute("data-theme", theme)
    for view in every_view(page):
        assert violations(page) == [], view
    page.get_by_role("tab", name="How big").click()
    for name in ("All metrics", "Notes (1)", "Compare with now", "Groups and settings", "Table"):
        page.get_by_role("button", name=name, exact=True).click()
    cutoff_options(page).get_by_label("One per group").check()
    assert violations(page) == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_teaching_pages_have_no_serious_violation(page, gallery, violations, theme):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": 600, "height": 900})
    for name in ("index", "simulator", "impactreadout", "amounts", "exercise"):
        page.goto((gallery / f"{name}.html").as_uri())
        if name == "exercise":
            page.get_by_role("button", name="It will grow").click()
        assert violations(page) == [], name
        assert page.evaluate("document.documentElement.scrollWidth") == 600, name


def test_the_check_can_fail(page, violations):
    page.set_content("<button></button>")
    assert "button-name" in [rule for rule, *_ in violations(page)]


def test_nothing_scrolls_sideways_at_600_px(report, page):
    names = [f"Region {number} with a name that goes on and on" for number in range(40)]
    data = named_groups(names)
    page.set_viewport_size({"width": 600, "height": 900})
    report(fw.Audit(data, score=["risk", "rough"], outcome="y", group="g", covariates="site"))
    overflowing = """() => [...document.querySelectorAll("html, .fw, .fw-table")]
        .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)"""
    for view in every_view(page):
        assert page.evaluate(overflowing) == [], view
    page.get_by_role("tab", name="How big").click()
    for name in ("All metrics", "Table"):
        page.get_by_role("button", name=name, exact=True).click()
    assert page.evaluate(overflowing) == []


def test_a_drag_moves_nothing_and_is_announced_when_it_ends(report, audit):
    page = report(audit)
    spoken = page.locator("[data-view=Overview] [role=status]")
    layout = "[...document.querySelectorAll('.fw-card, .fw-tabs')].map((box) => box.offsetTop)"
    before = page.evaluate(layout)
    track = page.get_by_role("slider", name="Cutoff").bounding_box()

    def move_to(cutoff):
        page.mouse.move(track["x"] + 10 + (track["width"] - 20) * cutoff / 10, track["y"] + 12)

    move_to(4)
    page.mouse.down()
    for cutoff in (0, 10, 9, 7):
        move_to(cutoff)
        expect(page.locator(".fw-rule")).to_contain_text(f"> {cutoff}")
        assert page.evaluate(layout) == before, cutoff
    expect(spoken).to_be_empty()
    page.mouse.up()
    expect(spoken).to_contain_text("15.8% of African-American defendants")


def test_the_keyboard_reaches_tabs_rates_and_cells(report, audit):
    page = report(audit)
    page.locator("[data-cell=fp] button").first.press("Enter")
    expect(page.locator("[data-cell=fp] button").first).to_have_attribute("aria-pressed", "true")
    for _ in range(6):  # Past the last cell of this table, and the four of the other.
        page.keyboard.press("Tab")
    expect(page.locator("[data-rate=fpr]").first).to_contain_text("805 / 1,795")
    page.get_by_role("slider", name="Cutoff").press("End")
    expect(page.locator(".fw-rule")).to_contain_text("> 10")
    page.get_by_role("tab", selected=True).press("ArrowRight")
    expect(page.get_by_role("tab", name="Who is affected?")).to_be_focused()
    expect(page.locator("[data-view=ConfusionTables]")).to_be_visible()
