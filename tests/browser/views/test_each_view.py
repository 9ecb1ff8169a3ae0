"""Each view: change something, and check a number."""

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import cutoff_options, every_view, open_view, set_cutoff, settings
from tests.samples.awkward import named_groups
from tests.samples.cases import FORMULAS, audit_of
from tests.samples.compas import compas_with_two_models, under_sentencing_guidelines


@pytest.fixture(scope="module")
def paper():
    return compas_with_two_models()


@pytest.fixture
def explorer(report, paper):
    return report(paper)


def cell(page, group, name):
    table = page.get_by_role("table", name=f"Confusion table for {group}", exact=True)
    return table.locator(f"[data-cell={name}]")


def row(view, name):
    return view.get_by_role("row").filter(has=view.page.get_by_role("rowheader", name=name))


def drag(chart, x, y):
    """Press in the middle of a chart, and let go at a share of its plot's width and height."""
    chart.scroll_into_view_if_needed()
    plot, mouse = (
        chart.locator("svg .role-frame > g > .background").bounding_box(),
        chart.page.mouse,
    )
    mouse.move(plot["x"] + plot["width"] / 2, plot["y"] + plot["height"] / 2)
    mouse.down()
    mouse.move(plot["x"] + plot["width"] * x, plot["y"] + plot["height"] * (1 - y), steps=3)
    mouse.up()


def test_pointing_at_a_rate_shows_its_fraction_and_lights_its_cells(explorer):
    rate = open_view(explorer, "ConfusionTables").locator("[data-rate=fpr]").first
    expect(rate).to_contain_text("43–47%")
    rate.hover()
    expect(rate).to_contain_text("805 / 1,795")
    for name, role in (("fp", "numerator"), ("tn", "denominator"), ("tp", "unused")):
        expect(cell(explorer, "African-American", name)).to_have_attribute("data-role", role)
    explorer.get_by_role("button", name="Shares").click()
    expect(cell(explorer, "African-American", "fp")).to_contain_text("21.8%")


def test_a_slider_per_group(explorer):
    cutoff_options(explorer).get_by_label("One per group").check()
    slider = explorer.get_by_role("slider", name="Cutoff for African-American")
    for _ in range(3):
        slider.press("ArrowRight")
    expect(cell(explorer, "African-American", "fp")).to_contain_text("284")
    expect(cell(explorer, "Caucasian", "fp")).to_contain_text("349")
    expect(explorer.get_by_text("unlawful in US employment testing")).to_be_visible()
    explorer.get_by_label("One per group").uncheck()
    expect(cell(explorer, "African-American", "fp")).to_contain_text("805")


def test_the_picker_filters_regroups_and_changes_the_reference(explorer, compas):
    explorer.get_by_label("Reference", exact=True).select_option(label="Hispanic")
    expect(explorer.locator(".fw-explorer .fw-lead").first).to_contain_text(
        "against 21% of Hispanic"
    )
    settings(explorer)
    explorer.get_by_label("F", exact=True).uncheck()
    expect(cell(explorer, "African-American", "fp")).to_contain_text("262")
    expect(explorer.get_by_text("Only where c_charge_degree is M.").first).to_be_visible()
    settings(explorer).get_by_label("Group by").select_option(label="race × sex")
    spared = compas.query("race == 'Caucasian' and sex == 'Male' and c_charge_degree == 'M'")
    expected = len(spared.query("decile_score > 4 and two_year_recid == 0"))
    open_view(explorer, "ConfusionTables")
    expect(cell(explorer, "Caucasian · Male", "fp").locator("b")).to_have_text(str(expected))


def test_regrouping_offers_the_way_back_to_per_group_cutoffs(report):
    page = report(compas_with_two_models(group_cutoffs={"African-American": 7}))
    settings(page).get_by_label("Group by").select_option(label="sex")
    expect(page.locator(".fw-rule")).to_have_text("Rated high risk when decile_score > 4")
    page.get_by_role("button", name="Go back to them").click()
    expect(cell(page, "African-American", "fp")).to_contain_text("284")


def test_impact_follows_the_policy(explorer, paper):
    view = open_view(explorer, "ImpactReadout")
    spared = view.locator("[data-outcome='00']")
    for figure in ("+5.13", "1.91 times as likely"):
        expect(spared).to_contain_text(figure)
    view.get_by_label("Policy").select_option(index=1)
    expect(spared).to_contain_text("+3.64")
    view.get_by_label("Range to").fill("48")
    view.get_by_label("Range to").press("Enter")
    expect(view.locator("[data-outcome='11']")).to_contain_text("+7.84")
    view.get_by_text("Compare across outcomes").click()
    expect(view.locator("[data-outcome='01']")).to_contain_text("−2.25")
    bound = paper.impact(fw.Interpolation(0, 48)).loc[("African-American", 0), "bound"]
    expect(view).to_contain_text(f"beyond ±{bound:.2f} for those not rearrested")


def test_guidelines_show_delta_by_stratum(report):
    audit = under_sentencing_guidelines()
    page = report(audit)
    set_cutoff(page, 6)
    audit.cutoff = 6
    delta = audit.impact(by="charge_degree").loc[("F3", "African-American", 0), "delta"]
    expect(row(open_view(page, "ImpactReadout"), "F3").first).to_contain_text(f"+{delta:.2f}")


def test_disparities_and_their_overview(explorer):
    view = open_view(explorer, "Disparities")
    expect(view.locator(".fw-chart")).to_contain_text("1.91 (1.72 to 2.12)")
    view.get_by_role("button", name="Difference").click()
    expect(view.locator(".fw-chart")).to_contain_text("+21.4 (+18.2 to +24.5)")
    view.get_by_role("button", name="All metrics").click()
    view.get_by_role("button", name="False negative rate, African-American: 0.59").click()
    expect(view.locator(".fw-chart")).to_contain_text("−19.7 (−23.5 to −16.0)")


def test_strata_and_the_adjusted_regression(explorer, paper):
    view = open_view(explorer, "Strata")
    view.get_by_role("button", name="Table").click()
    expect(view.get_by_role("row").nth(1)).to_contain_text(f"{175 / 570:.0%}")
    view.get_by_label("Within").select_option(label="c_charge_degree")
    expect(view.locator(".fw-lead")).to_contain_text("in 2 of 2 strata of c_charge_degree")
    view.get_by_text("Adjust for covariates").click()
    fit = paper.adjusted("fpr", ["priors_count", "c_charge_degree"])
    expect(view).to_contain_text(f"{fit.loc['African-American', 'estimate']:.3f}")
    set_cutoff(explorer, 5)
    expect(view).to_contain_text("only for the settings that its author saved")


def test_criteria(explorer):
    view = open_view(explorer, "Criteria")
    balance = view.locator("[data-criterion=error_rate_balance]")
    expect(balance.locator(".fw-badge")).to_contain_text("outside")
    parity = view.locator("[data-criterion=predictive_parity]")
    expect(parity.locator(".fw-badge")).to_contain_text("within")
    set_cutoff(explorer, 7)
    expect(balance).to_contain_text("FPR 15.8% against 5.4%")


def test_calibration(explorer):
    view = open_view(explorer, "Calibration")
    view.get_by_role("button", name="Table").click()
    expect(row(view, "African-American").first).to_contain_text(f"{91 / 398:.1%}")
    expect(view.locator(".mark-symbol.role-mark path")).to_have_count(20)
    explorer.get_by_label("Compare", exact=True).select_option(label="Hispanic")
    expect(view.locator(".fw-lead")).to_contain_text("Hispanic defendants")
    view.get_by_text("Logistic test").click()
    expect(row(view, "Hispanic × score")).to_contain_text("−0.087")


def test_score_distribution(explorer):
    view = open_view(explorer, "ScoreDistribution")
    expect(view.locator(".fw-lead")).to_contain_text("24.0%, and a Cohen's d of 0.60")
    view.get_by_role("button", name="Not rearrested").click()
    expect(view.locator(".fw-lead")).to_contain_text(f"{5.141 / 24:.1%}")


def test_dragging_in_the_sweep_sets_the_cutoff(explorer):
    view = open_view(explorer, "CutoffSweep")
    drag(view.locator(".fw-chart").first, 0.7, 0.5)
    expect(explorer.get_by_role("slider", name="Cutoff on")).to_have_value("7")
    expect(view.locator(".fw-lead")).to_contain_text("15.8% of African-American")
    view.get_by_role("button", name="Use the cheapest cutoff, 5").click()
    expect(view).to_contain_text("0.342 now, 0.342 at best")


def test_the_trade_off(explorer):
    view = open_view(explorer, "TradeOff")
    view.get_by_role("button", name="i. FNR", exact=True).click()
    expect(view.locator(".fw-price")).to_contain_text("FNR would have to be 68%")
    expect(view.locator(".fw-price")).to_contain_text("No pair of cutoffs reaches it")
    drag(view.locator(".fw-chart"), 0.477, 0.235)
    expect(view.locator("[data-rate=fpr] .fw-badge")).to_contain_text("equal")
    expect(view.locator("[data-rate=ppv] .fw-badge")).to_contain_text("pts")
    view.get_by_role("slider", name="Suppose Prevalence").fill("0.39")
    expect(view.locator("[data-rate=ppv] .fw-badge")).to_contain_text("equal")


def test_equalizing_changes_nothing_until_applied(explorer):
    view = open_view(explorer, "TradeOff")
    view.get_by_text("Equalize with a cutoff").click()
    expect(row(view, "African-American").first.get_by_role("cell")).to_have_text(
        ["4", "6", "1.4", "2.4 (0.0 to 4.8)"]
    )
    expect(view).to_contain_text("Hardt's randomised optimum")
    expect(explorer.locator(".fw-rule")).to_have_text("Rated high risk when decile_score > 4")
    view.get_by_role("button", name="Apply these cutoffs").click()
    expect(explorer.locator(".fw-rule")).to_contain_text("> 6 for African-American")


def test_label_bias(explorer, paper):
    view = open_view(explorer, "LabelBias")
    view.get_by_role("slider", name="Hidden share for African-American").fill("0.3")
    gap = paper.label_bias({"African-American": 0.3, "Caucasian": 0.1}).loc["African-American"]
    expect(view.locator("[data-gap]")).to_contain_text(f"−{-100 * gap.loc['fpr', 'gap_low']:.1f}")
    expect(view.locator(".fw-lead")).to_contain_text(f"{gap.loc['fpr', 'vanishes_at']:.1%}")


def test_the_roc_operating_point_moves(explorer):
    view = open_view(explorer, "RocCurves")
    point = view.locator(".mark-symbol.role-mark path").first
    before = point.get_attribute("transform")
    set_cutoff(explorer, 7)
    expect(point).not_to_have_attribute("transform", before)
    expected = ["0.692", "0.675", "0.708", "15.8%", "39%"]
    expect(row(view, "African-American").get_by_role("cell")).to_have_text(expected)


def test_each_model_keeps_its_own_cutoff(explorer):
    view = open_view(explorer, "ModelComparison")
    expect(view).to_contain_text("as near as they can be, though not equal")
    view.get_by_label("Flag equal shares").uncheck()
    settings(explorer).get_by_label("Model", exact=True).select_option(label="priors_count")
    set_cutoff(explorer, 2)
    expect(row(view, "Cutoff").get_by_role("cell")).to_have_text(["4", "2"])
    expect(row(view, "FPR gap").get_by_role("cell").first).to_have_text("+21.4")


def test_adverse_impact(explorer, paper):
    view = open_view(explorer, "AdverseImpact")
    expect(row(view, "Caucasian")).to_contain_text(f"{1600 / 2454 / (298 / 377):.2f}")
    view.get_by_role("button", name="Local Law 144").click()
    ratio = paper.adverse_impact(layout="ll144").loc[("sex", "Female"), "impact_ratio"]
    expect(row(view.get_by_label("Impact ratios by sex"), "Female")).to_contain_text(f"{ratio:.2f}")


def test_people_move_unless_motion_is_reduced(explorer):
    view = open_view(explorer, "People")
    crowd = view.locator(".fw-crowd svg[role]").first
    expect(crowd.locator("path")).to_have_count(100)
    expect(crowd).to_contain_text("22 wrongly flagged")
    set_cutoff(explorer, 7)
    expect(crowd).to_contain_text("8 wrongly flagged")
    expect(crowd.locator("path").first).to_have_css("transition-duration", "0.4s")
    explorer.emulate_media(reduced_motion="reduce")
    expect(crowd.locator("path").first).to_have_css("transition-duration", "0s")


def test_an_undefined_rate_shows_a_dash_and_its_reason(explorer):
    set_cutoff(explorer, 10)
    rate = explorer.locator("[data-rate=ppv]").first
    expect(rate).to_contain_text("–the group has none of those rated high risk")
    texts = {view: explorer.locator(".fw").inner_text() for view in every_view(explorer)}
    assert len(texts) == 18
    assert [view for view, text in texts.items() if "NaN" in text] == []


@pytest.mark.parametrize(
    ("columns", "absent"),
    [
        ({"score": "risk"}, {"ConfusionTables", "Calibration", "TradeOff", "LabelBias"}),
        ({"prediction": "hired", "outcome": "y"}, {"CutoffSweep", "RocCurves", "Strata"}),
        ({"score": "risk", "outcome": "y", "groups": ["a"]}, {"Strata", "ModelComparison"}),
        ({"score": "risk", "outcome": "y", "groups": ["a", "c"]}, {"Strata"}),
    ],
)
def test_views_that_an_audit_cannot_support_stay_away(report, columns, absent):
    data = named_groups(["a", "b", "c"]).eval("hired = risk > 0.5")
    page, seen = report(fw.Audit(data, group="g", **columns)), set()
    for view in every_view(page):
        seen.add(view)
        assert "NaN" not in page.locator(".fw").inner_text(), view
    assert {"AdverseImpact", "Disparities", "Criteria"} <= seen
    assert not seen & absent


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
        ["risk", "decile"],
        cluster="site",
        formulas=FORMULAS,
        cutoff={"risk": 0.4, "decile": 8},
        focus="b",
    )
    page = report(audit)
    expect(page.get_by_text("Intervals allow for rows with the same site.").last).to_be_visible()
    people = audit.confusion()[["tp", "fp", "fn", "tn"]].to_numpy().sum()
    expect(page.locator(".fw-report")).to_contain_text(f"{people:,.0f} rows")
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
