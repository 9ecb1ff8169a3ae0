"""What a reader writes in a report reaches the author whole, and under the right name."""

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import add_note, downloaded, open_view


def test_two_tabs_see_each_others_notes(report, audit):
    first = report(audit)
    second = first.context.new_page()
    second.goto(first.url)
    add_note(first, "From the first.")
    add_note(second, "From the second.")
    for tab in (first, second):
        expect(tab.locator(".fw-notes li")).to_contain_text(["the first.", "the second."])


def test_a_rewording_is_the_readers(report, audit):
    audit.annotate("The gap is large.", author="Ana")
    page = report(audit)
    page.locator(".fw-actions").get_by_role("button", name="Notes").click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Note text").fill("The gap is small.")
    page.get_by_role("button", name="Save", exact=True).click()
    audit.notes.merge(downloaded(page, "Download notes"))
    assert [note.author for note in audit.notes] == ["Ana", "A reader, rewording Ana"]


def test_a_note_that_filters_on_the_pool_opens_in_the_whole_audit(report, build, path, tmp_path):
    audit = build()
    reader = fw.load(audit.save(tmp_path / "audit.json", min_group_size=20), notes=path)
    reader.where = {"site": ["town", "(withheld)"]}
    reader.annotate("Without the farms.")
    audit.notes.merge(path)
    page = report(audit)
    page.get_by_role("button", name="Start the tour").click()
    expect(page.locator(".fw-explorer .fw-caveats")).to_contain_text("no such pool here")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("name", ["named", "<lambda>"])
def test_copied_code_runs_on_a_loaded_audit_and_shows_the_open_tab(report, build, tmp_path, name):
    def policy(score):
        return score**2

    policy.__name__ = name
    loaded = fw.load(build(policy=policy).save(tmp_path / "audit.json"))
    expected = loaded.impact()
    page = report(loaded)
    open_view(page, "Calibration")
    page.locator(".fw-actions").get_by_role("button", name="Notes").click()
    page.get_by_text("Copy as Python").click()
    code = page.locator(".fw-notes pre").inner_text()
    assert code.endswith("fw.Calibration(audit)")
    loaded.policy = fw.MinMax(0, 1)
    exec(code, {"fw": fw, "audit": loaded})
    assert loaded.impact().equals(expected)
    loaded.close()


def test_strata_does_not_call_withheld_people_nobody(report, build):
    view = open_view(report(build(), min_group_size=20), "Strata")
    expect(view).to_contain_text("or that its people there are withheld.")


def test_a_note_beside_a_lone_view_prints_that_view(report, build):
    audit = build()
    fw.Strata(audit)
    audit.annotate("The gap holds at every site.")
    page = report(audit)
    expect(page.locator("section.note [data-static-view=Strata]")).to_be_visible()
    audit.close()
