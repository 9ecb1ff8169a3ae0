"""What a view asks of the kernel: exact counts, answers, notes and files."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.pages import set_cutoff, submit_note
from tests.browser.steps import COMPAS, drag_to, expect_cutoff, false_positives, slider

pytestmark = pytest.mark.xdist_group("lab")

# Most scores lie between two stops, so that the page's own counts cannot give exact answers.
CONTINUOUS = """
import numpy as np, fairwidgets as fw
rng = np.random.default_rng(0)
score, group = rng.random(20_000), rng.choice(["a", "b"], 20_000)
outcome = rng.random(20_000) < score
audit = fw.Audit(score=score, outcome=outcome, group=group)
"""


def test_a_cutoff_between_stops_is_counted_by_the_kernel(notebook):
    page = notebook.show(CONTINUOUS + "audit").page
    typed = 0.31247
    with notebook.busy():
        set_cutoff(page, typed)
        expect(page.get_by_text(f"Python is counting {typed}")).to_be_visible()
    exact = notebook.python(
        f"print(format(((score > {typed}) & ~outcome & (group == 'a')).sum(), ','))"
    )
    expect(false_positives(page, "a")).to_have_text(exact)
    expect(page.locator(".fw-rule")).to_contain_text(str(typed))
    expect(page.get_by_text("Python is counting")).to_have_count(0)
    notebook.expect_python(f"audit.cutoff == {typed}")


def test_the_exact_auc_replaces_the_estimate(notebook):
    page = notebook.show(CONTINUOUS + "fw.RocCurves(audit)").page
    exact = notebook.python(
        "from scipy.stats import mannwhitneyu\n"
        "high, low = score[outcome & (group == 'a')], score[~outcome & (group == 'a')]\n"
        "print(f'{mannwhitneyu(high, low).statistic / len(high) / len(low):.3f}')"
    )
    expect(page.get_by_role("group", name="AUC and the operating point")).to_contain_text(exact)
    expect(page.get_by_text("AUC is approximate")).to_have_count(0)


def test_regressions_arrive_and_follow_the_cutoff(notebook):
    notebook.show(COMPAS + "fw.Calibration(audit)", "fw.Strata(audit)")
    for index in (0, 1):
        notebook.cell(index).locator("summary").last.click()

    def expect_odds_ratio(index, result):
        odds = notebook.python(
            f"print(f\"{{{result}.loc['African-American', 'odds_ratio']:.2f}}\")"
        )
        table = notebook.cell(index).get_by_role("group", name="Logistic regression")
        expect(table.get_by_role("row", name="African-American").first).to_contain_text(odds)
        return odds

    expect_odds_ratio(0, "audit.calibration_test()")
    adjusted = "audit.adjusted('fpr', ['c_charge_degree'])"
    before = expect_odds_ratio(1, adjusted)
    notebook.python("audit.cutoff = 7")
    assert expect_odds_ratio(1, adjusted) != before


def test_the_gap_between_models_follows_the_cutoff_of_the_one_out_of_view(notebook):
    page = notebook.show(
        "import fairwidgets as fw\n"
        "audit = fw.Audit(\n"
        "    fw.datasets.compas(), score=['decile_score', 'priors_count'],\n"
        "    outcome='two_year_recid', group='race', reference='Caucasian',\n"
        "    cutoff={'decile_score': 4, 'priors_count': 2},\n"
        ")\n"
        "fw.ModelComparison(audit, match=False)"
    ).page
    sentence = page.get_by_text("gap moves by")
    expect(sentence).to_contain_text("moves by \N{MINUS SIGN}9.3")
    notebook.python("audit.cutoff = {'priors_count': 10}")
    expect(sentence).to_contain_text("moves by \N{MINUS SIGN}16.7")


def test_least_cost_cutoffs_are_proposed_and_applied(notebook):
    page = notebook.show(
        COMPAS + "audit.groups = ['African-American', 'Caucasian']; fw.TradeOff(audit)"
    ).page
    page.get_by_text("Equalize with a cutoff for each group").click()
    page.get_by_role("combobox", name="Equalize").select_option(label="FPR")
    page.get_by_role("combobox", name="Method").select_option(label="least cost, within a gap")
    expect(page.get_by_text("Hardt's randomised optimum")).to_be_visible()
    notebook.python("wanted = audit.equalize('fpr', within=0.02).cutoffs")
    page.get_by_role("button", name="Apply these cutoffs").click()
    notebook.expect_python(
        "{g: audit.group_cutoffs.get(g, audit.cutoff) for g in audit.groups} == wanted"
    )


def test_a_note_outlives_the_kernel(notebook):
    cell = COMPAS.replace("cutoff=4", "cutoff=4, notes='kept.json'") + "audit"
    page = notebook.show(cell).page
    drag_to(slider(page), 7)
    page.locator(".fw").get_by_role("button", name="Notes", exact=True).click()
    submit_note(page, "Fewer false positives at <b>7</b>")
    notebook.expect_python("len(audit.notes) == 1")

    notebook.restart()
    drag_to(slider(page), 4)
    expect(page.locator(".fw [role=alert]")).to_contain_text("lost its kernel")
    notebook.run_all()
    expect_cutoff(page, 4)
    page.get_by_role("button", name="Notes (1)").click()
    page.get_by_role("button", name="Fewer false positives at <b>7</b>").click()
    expect_cutoff(page, 7)
    notebook.expect_python("audit.cutoff == 7")


def test_a_request_that_the_kernel_never_answers_is_given_up(notebook):
    page = notebook.show(COMPAS + "view = fw.Notes(audit); view._link.send = print; view").page
    submit_note(page, "Unanswered")
    expect(page.get_by_role("button", name="Waiting for Python…")).to_be_visible()
    notebook.restart()
    expect(page.locator(".fw [role=alert]")).to_contain_text("lost its kernel")
    expect(page.get_by_role("textbox", name="New note")).to_have_value("Unanswered")


def test_a_failed_write_keeps_the_text(notebook):
    cell = COMPAS.replace("cutoff=4", "cutoff=4, notes='blocked.json'") + "fw.Notes(audit)"
    page = notebook.show(cell).page
    file = notebook.folder / "blocked.json"
    file.unlink(missing_ok=True)
    file.mkdir()
    submit_note(page, "Do not lose this")
    expect(page.locator(".fw [role=alert]")).to_contain_text("Not saved")
    expect(page.get_by_role("textbox", name="New note")).to_have_value("Do not lose this")

    file.rmdir()
    page.get_by_role("button", name="Add note").click()
    expect(page.get_by_role("textbox", name="New note")).to_have_value("")
    expect(page.locator(".fw [role=alert]")).to_have_count(0)
    assert [note["text"] for note in json.loads(file.read_text())["notes"]] == ["Do not lose this"]


def test_the_report_button_downloads_or_saves_through_the_kernel(notebook, page, tmp_path):
    lab = notebook.show(COMPAS + "audit").page
    drag_to(slider(lab), 7)
    lab.get_by_role("button", name="Report", exact=True).click()
    with lab.expect_download() as download:
        lab.get_by_role("button", name="Save the report").click()
    download.value.save_as(tmp_path / "report.html")

    (notebook.folder / "report.html").write_text("mine")
    lab.get_by_label("Save in Python's folder").check()
    lab.get_by_role("button", name="Save the report").click()
    expect(lab.locator(".fw").get_by_text("report-2.html")).to_be_visible()
    lab.get_by_label("Save in Python's folder").uncheck()
    assert (notebook.folder / "report.html").read_text() == "mine"

    for report in (tmp_path / "report.html", notebook.folder / "report-2.html"):
        page.goto(report.as_uri())
        expect_cutoff(page, 7)
