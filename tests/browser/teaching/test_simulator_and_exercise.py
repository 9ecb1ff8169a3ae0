"""The Simulator and an Exercise, as a student meets them."""

import pytest
from playwright.sync_api import expect

import fairwidgets as fw


@pytest.fixture
def simulator(page, tmp_path):
    page.goto(fw.Simulator().to_html(tmp_path / "simulator.html").as_uri())
    return page


def test_only_equal_prevalence_or_a_perfect_score_meets_both_criteria(simulator):
    lead = simulator.locator(".fw-lead")
    expect(lead).to_contain_text("The error rates balance, but")
    simulator.get_by_role("button", name="Equal prevalence").click()
    expect(lead).to_contain_text("Both criteria hold, because the groups have the same prevalence")
    simulator.get_by_role("slider", name="Prevalence for Group A").fill("0.7")
    ppv = fw.Simulator(prevalence=(0.7, 0.4)).to_audit(10**6).metrics().loc["A", "ppv"]
    expect(simulator.locator("[data-rate=ppv]")).to_contain_text(f"{ppv:.1%}")
    expect(lead).not_to_contain_text("Both")
    simulator.get_by_role("button", name="Perfect score").click()
    expect(lead).to_contain_text("Both criteria hold, because the score is all but perfect")


def test_a_score_that_misses_most_is_not_called_perfect(page, tmp_path):
    simulator = fw.Simulator(prevalence=(0.45, 0.4), separation=2, cutoffs=64)
    page.goto(simulator.to_html(tmp_path / "simulator.html").as_uri())
    expect(page.locator(".fw-lead")).to_contain_text("at the price of missing 66%")


@pytest.mark.xdist_group("lab")
def test_a_student_predicts_tries_and_explains(lab):
    notebook = lab(
        [
            "import fairwidgets as fw\n"
            "audit = fw.Audit(fw.datasets.compas(), score='decile_score', group='race',\n"
            "                 outcome='two_year_recid', cutoff=4, reference='Caucasian',\n"
            "                 notes='answers.json')\n"
            "task = fw.Exercise(audit, 'Bring the FPR gap under 2 points.', hints=['Raise one.'])\n"
            "task",
            "simulator = fw.Simulator()\nsimulator",
        ]
    )
    view = notebook.page.locator("[data-view=Exercise]")
    expect(view).to_contain_text("starts at 3.8 points")
    expect(view.get_by_role("slider")).to_have_count(0)
    view.get_by_role("button", name="It will grow").click()
    view.get_by_role("button", name="It will shrink").click()
    expect(view.locator(".fw-feedback")).to_have_text("Not there yet.")
    view.get_by_role("button", name="Show a hint").click()
    expect(view).to_contain_text("Raise one.")
    view.get_by_role("slider", name="Cutoff for African-American").fill("6")
    expect(view.locator(".fw-feedback")).to_contain_text("grew: from 3.8 to 9.5 points")
    expect(view.get_by_role("button", name="It will grow")).to_be_disabled()
    view.get_by_label("Your answer").fill("Prevalence differs.")
    view.get_by_role("button", name="Keep my answer").dblclick()
    expect(view).to_contain_text("Kept in answers.json.")
    notebook.expect_python("task.check() and task.prediction == 'shrink'")
    notebook.expect_python("task.answer == 'Prevalence differs.' in audit.notes[0].text")
    notebook.python(
        "later = fw.Audit(fw.datasets.compas(), score='decile_score', group='race', cutoff=4,\n"
        "                 outcome='two_year_recid', reference='Caucasian', notes='answers.json')\n"
        "again = fw.Exercise(later, 'Bring the FPR gap under 2 points.')"
    )
    notebook.expect_python(
        "len(later.notes) == 1 and again.check() and again.answer == task.answer"
    )

    notebook.page.get_by_role("slider", name="Prevalence for Group B").fill("0.35")
    notebook.expect_python("simulator.to_audit().metrics().loc['B', 'prevalence'] == 0.35")
