"""A note brings back each view's own choices: in a report, and in Jupyter after a restart."""

import re

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import add_note, downloaded, open_view
from tests.browser.steps import COMPAS
from tests.samples.compas import compas_with_two_models


def press(*names):
    return lambda view: [view.get_by_text(name, exact=True).click() for name in names]


def strata(view):
    view.get_by_label("Within").select_option(label="c_charge_degree")
    press("All 6", "Adjust for covariates by regression")(view)


def trade_off(view):
    view.get_by_role("slider", name="Suppose Prevalence").fill("0.6")
    press("ii. FPR", "Equalize with a cutoff for each group")(view)
    view.get_by_label("Equalize", exact=True).select_option(label="PPV")


CHOICES = {
    "ConfusionTables": press("Shares"),
    "Subgroups": lambda view: view.get_by_label("Metric").select_option(
        label="False negative rate"
    ),
    "People": press("Show all 6 groups"),
    "Disparities": press("Difference", "Allow for all comparisons"),
    "Strata": strata,
    "AdverseImpact": press("Local Law 144", "Leave out categories under 2%"),
    "Calibration": press("All 6", "Logistic test of a group term"),
    "ScoreDistribution": press("Rearrested"),
    "TradeOff": trade_off,
    "CutoffSweep": press("Accuracy"),
    "RocCurves": press("Precision and recall"),
    "LabelBias": lambda view: view.get_by_role("slider").first.fill("0.3"),
}


def seen(page, name):
    view = page.locator(f"[data-view={name}]")
    for chart in view.locator(".fw-chart").all():
        expect(chart.locator(".role-axis").first).to_be_attached()
    page.mouse.move(0, 0)
    return re.sub("- status.*", "", view.aria_snapshot()) + " ".join(
        view.locator(".fw-chart text").all_text_contents()
    )


def test_a_report_restores_every_views_choices_after_a_trip_through_python(report):
    audit, shown = compas_with_two_models(), []
    page = report(audit)
    for name, choose in CHOICES.items():
        open_view(page, name)
        before = seen(page, name)
        choose(page.locator(f"[data-view={name}]"))
        add_note(page, name)
        shown.append(seen(page, name))
        assert shown[-1] != before, name
    audit.notes.merge(downloaded(page, "Download notes"))
    page.evaluate("localStorage.clear()")

    report(audit).get_by_role("button", name=f"Notes ({len(CHOICES)})").click()
    for position, name in reversed(list(enumerate(CHOICES))):
        page.locator(".fw-notes button.text").nth(position).click()
        if name == "Strata":  # Its regression is now one that the author's Python has answered.
            expect(page.locator("[data-view=Strata] .fw-lead")).to_contain_text("c_charge_degree")
            expect(page.locator("[data-view=Strata] .fw-table")).to_contain_text("Intercept")
        else:
            assert seen(page, name) == shown[position], name
    expect(page.locator(".fw-report .note").last).to_contain_text("African-American30%")


def test_restoring_a_notes_choices_can_be_undone(report, audit):
    audit.annotate("At 30%.", view=fw.LabelBias(audit, hidden=0.3))
    audit.close()
    page = report(audit)
    share = open_view(page, "LabelBias").get_by_role("slider").first
    page.get_by_role("button", name="Start the tour").click()
    expect(share).to_have_value("0.3")
    page.get_by_role("button", name="Undo").click()
    expect(share).to_have_value("0.1")


def test_copied_code_has_the_choices(report):
    audit = compas_with_two_models()
    page = report(audit)
    for name in ("LabelBias", "Strata"):
        CHOICES[name](open_view(page, name))
    page.get_by_role("button", name="Notes", exact=True).click()
    page.get_by_text("Copy as Python").click()
    code = page.locator(".fw-notes pre").inner_text()
    exec(code, {"audit": audit, "fw": fw})
    chosen = audit._coordinator.choices()
    audit.close()
    assert chosen["by"] == "c_charge_degree"
    assert [["African-American"], 0.3] in chosen["hidden"]
    assert 'audit.adjusted("fpr", ["priors_count","c_charge_degree"])' in code


@pytest.mark.xdist_group("lab")
def test_jupyter_restores_choices_after_a_restart(lab):
    start = COMPAS.replace("cutoff=4", "cutoff=4, notes='choices.json'")
    notebook = lab([start + "audit", "bias = fw.LabelBias(audit)\nbias"])
    explorer, bias = notebook.cell(0), notebook.cell(1).get_by_role("slider").first
    bias.fill("0.3")
    CHOICES["Disparities"](open_view(explorer, "Disparities"))
    add_note(explorer, "As it was.")

    for restore in (
        lambda: explorer.locator(".fw-notes button.text").click(),
        lambda: notebook.python("audit.restore(0)"),
    ):
        notebook.restart()
        notebook.run_all()
        expect(bias).to_have_value("0.1")
        explorer.get_by_role("button", name="Notes (1)").click()
        restore()
        expect(bias).to_have_value("0.3")
        expect(explorer.get_by_role("button", name="Difference")).to_have_attribute(
            "aria-pressed", "true"
        )
        notebook.expect_python("bias.hidden['African-American'] == 0.3")
