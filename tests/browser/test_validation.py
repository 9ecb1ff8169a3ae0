"""What a validator uses on the page: capacity, formulas, net benefit and matched models."""

from playwright.sync_api import expect

from tests.browser.pages import open_view
from tests.mirror.cases import FORMULAS, audit_of


def take(page, amount):
    box = page.get_by_label("Take the top share or number of people")
    box.fill(amount)
    box.press("Enter")


def test_capacity_says_what_ties_allow(report, audit):
    page = report(audit)
    page.get_by_role("button", name="Top…").click()
    take(page, "10%")
    expect(page.get_by_label("Exact cutoff")).to_have_value("9")
    notice = page.locator(".fw-cutoff .fw-notice")
    expect(notice).to_contain_text("takes 383 of 7,214 (5.3%). Equal scores are never split")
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
    page.get_by_role("button", name="Top…").click()
    take(page, "1,237")
    expect(page.locator(".fw-cutoff .fw-notice")).to_have_text(
        "This cutoff takes 1,237 of 9,000 (13.7%)."
    )


def test_the_sweep_takes_the_best_cutoff_for_a_formula(report):
    audit = audit_of("decile", formulas={"gain": "tp - fp"}, cutoff=2)
    best = audit.sweep()["gain"].groupby("cutoff").sum().idxmax()
    page = report(audit)
    view = open_view(page, "CutoffSweep")
    view.get_by_role("button", name="Gain", exact=True).click()
    view.get_by_role("button", name="Use the cutoff with the highest gain").click()
    expect(page.get_by_label("Exact cutoff")).to_have_value(f"{best:g}")


def test_the_page_shows_pythons_figures_for_a_clustered_probability(report):
    audit = audit_of(
        ["risk", "decile"], cluster="site", formulas=FORMULAS, cutoff={"risk": 0.4, "decile": 8}
    )
    page = report(audit)
    expect(page.get_by_text("Intervals allow for rows with the same site.").last).to_be_visible()
    expect(page.get_by_label("Group sizes").get_by_role("columnheader").last).to_have_text("Rows")
    slope, d = audit.calibration_summary().loc["b"], audit.distances().loc["b"]
    expect(open_view(page, "Calibration")).to_contain_text(
        f"{slope.slope_low:.2f} to {slope.slope_high:.2f}"
    )
    expect(open_view(page, "ScoreDistribution")).to_contain_text(
        f"{d.cohens_d_low:.2f} to {d.cohens_d_high:.2f}"
    )
    benefit = audit.decision_curve([0.4]).loc[("b", 0.4)]
    expect(open_view(page, "DecisionCurve")).to_contain_text(
        f"{benefit.low:.3f} to {benefit.high:.3f}"
    )
    view = open_view(page, "ModelComparison")
    expect(view).to_contain_text("With about the same share flagged")
    expect(view).to_contain_text("allow for scoring the same people")
    view.get_by_label("Flag equal shares").uncheck()
    expect(view).to_contain_text("At each model's own cutoff")
