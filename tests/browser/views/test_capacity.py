"""The control that flags the top share or number of people."""

from playwright.sync_api import expect

from tests.browser.pages import cutoff_options, set_cutoff


def take(page, amount):
    box = page.get_by_label("Take the top share or number of people")
    box.fill(amount)
    box.press("Enter")


def test_capacity_says_what_ties_allow(report, audit):
    page = report(audit)
    cutoff_options(page).get_by_role("button", name="Top…").click()
    box = page.get_by_label("Take the top share or number of people")
    expect(box).to_be_focused()
    take(page, "10%")
    expect(page.get_by_label("Exact cutoff")).to_have_value("9")
    notice = page.locator(".fw-cutoff .fw-notice")
    expect(notice).to_contain_text("takes 383 of 7,214 (5.3%). Equal scores are never split")
    set_cutoff(page, 4)
    expect(box).to_have_value("")
    expect(notice).to_have_count(0)
    take(page, "some")
    expect(notice).to_contain_text("Type a share")


def test_with_a_kernel_capacity_is_met_to_the_person(lab, page):
    lab(
        [
            "import numpy as np, fairwidgets as fw\n"
            "score = np.random.default_rng(0).random(9000)\n"
            "fw.Audit(score=score, outcome=score > 0.5, group=np.arange(9000) % 2)"
        ]
    )
    cutoff_options(page).get_by_role("button", name="Top…").click()
    take(page, "1,237")
    expect(page.locator(".fw-cutoff .fw-notice")).to_have_text(
        "This cutoff takes 1,237 of 9,000 (13.7%)."
    )
