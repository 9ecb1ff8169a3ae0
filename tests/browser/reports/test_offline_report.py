"""The report, opened from disk with no network and no kernel."""

import csv

from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import add_note, downloaded, every_view, open_view, set_cutoff, submit_note
from tests.samples.awkward import named_groups

HOSTILE = [
    "<img src=x onerror=window.hacked=1>",
    "</script><script>window.hacked=1</script>",
    "__proto__",
    "a.b[0]",
    "=SUM(A1)",
    "\"'+datum.x+'\\",
    "$rows",
    "constructor",
]


def test_the_slider_works_offline_in_a_small_file(report, audit, tmp_path):
    page = report(audit)
    assert (tmp_path / "report.html").stat().st_size < 2_000_000
    false_positives = page.locator("[data-cell=fp]").first
    expect(false_positives).to_contain_text("805")
    page.get_by_role("slider", name="Cutoff").fill("7")
    expect(false_positives).to_contain_text("284")
    method = page.locator(".fw-method")
    for fact in ("decile_score > 4", "Clopper", "3,696", f"fairwidgets {fw.__version__}"):
        expect(method).to_contain_text(fact)


def test_a_cutoff_between_stops_snaps_visibly_unless_it_was_saved(report):
    data = named_groups(["a", "b", "c"])
    audit = fw.Audit(data, score="risk", outcome="y", group="g", cutoff=0.412345, focus=None)
    page = report(audit)
    expect(page.locator(".fw-rule")).to_have_text("Flagged when risk > 0.412345")
    expected = audit.confusion().loc[audit.focus, "fp"]
    expect(page.locator("[data-cell=fp] b").first).to_have_text(f"{expected:,}")
    set_cutoff(page, 0.600012)
    expect(page.get_by_text("no counts at 0.600012, so the cutoff moved to 0.6.")).to_be_visible()
    expect(page.locator(".fw-rule")).to_have_text("Flagged when risk > 0.6")


def test_the_tour_restores_each_note(report, audit):
    audit.annotate("At four.", group="African-American", cell="fp")
    audit.cutoff = 7
    audit.annotate("At seven.")
    page = report(audit)
    expect(page.locator("[data-cell=fp] .fw-marker")).to_have_text("1")
    page.get_by_role("button", name="Start the tour").click()
    expect(page.locator("[data-cell=fp]").first).to_contain_text("805")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".fw-tour")).to_contain_text("2 of 2. At seven.")
    expect(page.locator("[data-cell=fp]").first).to_contain_text("284")
    set_cutoff(page, 5)
    expect(page.locator(".fw-tour p")).to_have_text("The views have changed since note 2.")
    page.get_by_role("button", name="Back to note 2").click()
    expect(page.locator(".fw-tour")).to_contain_text("2 of 2. At seven.")


def test_a_readers_notes_come_back_to_the_author(report, audit):
    audit.annotate("From the author.")
    page = report(audit)
    set_cutoff(page, 6)
    open_view(page, "Calibration").get_by_role("button", name="Pin a note here").click()
    expect(page.get_by_label("New note")).to_be_focused()
    submit_note(page, "Why six?")
    expect(page.locator("[data-view=Calibration] .fw-marker")).to_have_text("2")

    audit.notes.merge(downloaded(page, "Download notes"))
    assert [note.text for note in audit.notes] == ["From the author.", "Why six?"]
    audit.restore(audit.notes[1])
    assert audit.cutoff == 6
    assert audit.notes[1].figures["fp"].tolist() == audit.confusion()["fp"].tolist()
    assert downloaded(page, "As Markdown").read_text("utf-8") == audit.notes.to_markdown()


def test_a_readers_notes_outlast_a_reload_and_have_their_own_file(report, audit):
    audit.annotate("From the author.")
    page = report(audit)
    add_note(page, "From a reader.")
    page.reload()
    page.get_by_role("button", name="Notes (2)").click()
    expect(page.locator(".fw-notes li").last).to_contain_text("From a reader.")
    expect(page.locator(".fw-report .note").last).to_contain_text("Added by a reader")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download notes").click()
    assert download.value.suggested_filename == "reader-notes.json"


def test_a_browser_with_no_storage_asks_before_a_note_is_lost(report, audit, page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    asks = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert not report(audit).evaluate(asks)
    add_note(page, "From a reader.")
    expect(page.get_by_text("This browser keeps nothing")).to_be_visible()
    assert page.evaluate(asks)
    downloaded(page, "Download notes")
    assert not page.evaluate(asks)


def test_a_note_is_never_restored_with_another_notes_lambda(report, audit):
    audit.policy = lambda score: score
    audit.annotate("As the score.")
    audit.policy = lambda score: 100 * score
    page = report(audit)
    page.get_by_role("button", name="Start the tour").click()
    expect(page.locator(".fw-explorer .fw-caveats")).to_contain_text("Δ is shown without it")
    expect(page.locator(".fw-explorer .fw-delta").first).to_contain_text("+21.4")
    written = audit.notes[0].figures.loc["African-American", "delta_0"]
    expect(page.locator(".fw-report .note")).to_contain_text(f"+{written:.3f}")


def test_notes_are_edited_reordered_compared_and_deleted_with_undo(report, audit):
    for text in ("first", "second"):
        audit.annotate(text)
    page = report(audit)
    page.get_by_role("button", name="Notes (2)").click()
    notes = page.locator(".fw-notes li")
    texts = notes.locator("button.text > span:last-child")
    notes.first.get_by_role("button", name="Edit").click()
    page.get_by_label("Note text").fill("edited")
    page.get_by_role("button", name="Save", exact=True).click()
    notes.first.get_by_role("button", name="Move down").click()
    expect(texts).to_have_text(["second", "edited"])
    notes.first.get_by_role("button", name="Delete").click()
    expect(texts).to_have_text(["edited"])
    page.get_by_role("button", name="Notes (1)").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Notes (2)").click()
    expect(texts).to_have_text(["second", "edited"])

    set_cutoff(page, 7)
    notes.first.get_by_role("button", name="Compare with now").click()
    expect(notes.first).to_contain_text("44.8% → 15.8%")
    page.get_by_text("Copy as Python").click()
    exec(page.locator(".fw-notes pre").inner_text(), {"audit": audit, "fw": fw})
    assert audit.cutoff == 7


def test_users_text_stays_text(report):
    column, covariate, model = HOSTILE[0], HOSTILE[5], HOSTILE[1]
    data = named_groups(HOSTILE).rename(columns={"g": column, "site": covariate, "risk": model})
    audit = fw.Audit(
        data,
        score=[model, "rough"],
        outcome="y",
        group=column,
        covariates=covariate,
        labels=HOSTILE[:3],
        reference="__proto__",
        focus=HOSTILE[0],
        policy=fw.MinMax(0, 1, unit=HOSTILE[5]),
    )
    audit.annotate(" ".join(HOSTILE), author=HOSTILE[0])
    page = report(audit)
    page.get_by_role("button", name="Notes (1)").click()
    expect(page.locator(".fw-notes li")).to_contain_text(" ".join(HOSTILE))
    assert len(list(every_view(page))) == 19

    view = open_view(page, "Calibration")
    view.get_by_role("button", name="All 8").click()
    expect(view.locator(".mark-line.role-mark path")).to_have_count(len(HOSTILE) + 1)
    view = open_view(page, "Disparities")
    view.get_by_role("button", name="Value").click()
    view.locator(".mark-symbol.role-mark path").first.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(HOSTILE[0])
    view.get_by_role("button", name="Download").click()
    with downloaded(page, "Table as CSV").open(encoding="utf-8-sig") as file:
        names = {row["Group"] for row in csv.DictReader(file)}
    assert names == {*HOSTILE, "'=SUM(A1)"} - {"=SUM(A1)"}
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2
    assert page.evaluate("window.hacked") is None
