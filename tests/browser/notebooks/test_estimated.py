"""A lender knows race only as probabilities, in JupyterLab and in the report."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import drag_in_sight, layout_faults, over_budget
from tests.browser.pages import cutoff_options, open_view, set_cutoff
from tests.browser.steps import WITH_SAMPLES, false_positives
from tests.samples.estimated import applicants, lender

pytestmark = pytest.mark.xdist_group("lab")
BOTH = "The gap is 19.7 points by that estimate, and 29.6 by another."


def test_counts_follow_the_cutoff_and_every_gap_has_two_estimates(lab, page):
    page.set_viewport_size({"width": 1366, "height": 768})
    samples = (
        WITH_SAMPLES + "import warnings; warnings.simplefilter('ignore')\n"
        "from tests.samples.estimated import AUDITS"
    )
    notebook, explorer = lab([samples, "AUDITS['prices']()"]), page.locator(".fw")
    for name in ("prices", "approved_only", "plain"):
        notebook.show(f"AUDITS[{name!r}]()")
        expect(page.locator(".fw-certainty")).to_contain_text("by another")
        assert over_budget(explorer) == {}, name
        assert layout_faults(page) == [], name
    drag_in_sight(explorer)
    expect(cutoff_options(page).get_by_label("One per group")).to_have_count(0)

    set_cutoff(page, 0.3)
    expected = applicants().query("score > 0.3 and repaid == 0")["p_Black"].sum()
    expect(false_positives(page, "Black")).to_have_text(f"{expected:.0f}")

    view = open_view(page, "Disparities")
    gap = lender(cutoff=0.3).disparities("fnr").loc[("Black", "fnr")]
    expect(view.locator(".fw-chart")).to_contain_text(
        f"{gap['ratio']:.2f} or {gap['ratio_linear']:.2f} ({gap['ratio_low']:.2f} to"
    )
    expect(view).to_contain_text("pull in opposite ways")


def test_the_report_has_both_estimates_only_where_python_gave_them(page, tmp_path):
    page.goto(lender().to_html(tmp_path / "report.html").as_uri())
    expect(page.locator(".fw-brief figure")).to_contain_text(BOTH)
    expect(page.locator(".fw-certainty")).to_contain_text(BOTH)
    set_cutoff(page, 0.3)
    expect(page.locator(".fw-certainty")).to_contain_text("The other estimate is missing.")
    expect(open_view(page, "AdverseImpact")).to_contain_text("only for the settings")
