"""Every finding opens on its own evidence, and its link on a view of the same claim."""

import pytest
from playwright.sync_api import expect

from fairwidgets.text.sentences import VERDICTS
from tests.browser import steps
from tests.browser.layout import layout_faults
from tests.browser.pages import open_view
from tests.samples.with_rows import RACES, REAL, compas
from tests.widgets.same_claim import assert_evidence_agrees, assert_lead_agrees

READ_EVIDENCE = """(claim) => {
  const rows = [...claim.querySelectorAll(".fw-evidence tbody tr")];
  const [own, other, gap, ratio] = rows.map((row) => ({
    name: row.cells[0].textContent,
    counted: row.cells[1].textContent,
    value: row.querySelector("b").textContent,
    interval: row.querySelector("small").textContent,
  }));
  return { own, other, gap, ratio };
}"""


def fuller_view_of(claim):
    if claim.against is None:
        return "Subgroups"
    if claim.is_spared:
        return "AdverseImpact"
    return {"calibration": "Calibration", "delta": "ImpactReadout"}.get(claim.metric, "Disparities")


@pytest.mark.parametrize("name", REAL)
def test_every_finding_shows_one_claim(report, name):
    sample = REAL[name]()
    page = report(sample.audit)
    explorer, undo = page.locator(".fw-explorer"), page.get_by_role("button", name="Undo")
    view = open_view(page, "Findings")
    for fold in view.get_by_text("Show the rest").all():
        fold.click()
    findings, claims = view.locator(".fw-claim"), sample.claims
    expect(findings).to_have_count(len(claims))
    expect(view.locator(".fw-lead")).to_contain_text(f"{len(claims)} gap")
    links = 0
    for finding, claim in zip(findings.all(), claims, strict=True):
        finding.get_by_role("button", expanded=False).click()
        expect(undo).to_have_attribute("aria-disabled", "true")  # Nothing has changed.
        headline = finding.locator(".headline").text_content()
        evidence = finding.evaluate(READ_EVIDENCE)
        assert_evidence_agrees(sample, claim, headline, evidence)
        drawn = finding.locator(".fw-two-rates b").all_text_contents()
        assert drawn == [evidence["own"]["value"], evidence["other"]["value"]]
        expect(finding.locator(".fw-badge")).to_contain_text(VERDICTS[claim.verdict])
        assert ("Taken alone" in finding.text_content()) == (claim.verdict != claim.verdict_alone)

        for link in finding.get_by_role("button", name="See it").all():
            links += 1
            link.click()
            fuller = explorer.locator(f"[data-view={fuller_view_of(claim)}]")
            lead = fuller.locator(".fw-lead")
            expect(lead).to_be_in_viewport()
            assert_lead_agrees(
                sample, claim, headline, evidence, fuller_view_of(claim), lead.text_content()
            )
            if claim.against is None:
                marked = fuller.locator("[aria-current] > .fw-claim")
                expect(marked).to_be_in_viewport()
                assert marked.evaluate(READ_EVIDENCE) == evidence
            undo.click()
            expect(finding.locator(".headline")).to_have_text(headline)
    assert links


def test_a_link_sets_the_views_own_choices_and_undo_takes_them_back(report):
    page = report(compas(favorable=False).audit)
    gaps = open_view(page, "Disparities")
    gaps.get_by_role("button", name="All metrics").click()
    view = open_view(page, "Findings")
    view.get_by_role("button", name="51% of Female").press("Enter")
    view.get_by_role("button", name="See it beside").press("Enter")
    expect(gaps.locator(".fw-lead")).to_contain_text("51% of Female defendants were rearrested")
    expect(gaps.get_by_role("button", name="One metric")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("tabpanel")).to_be_focused()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Reference", exact=True).locator(":checked")).to_have_text(
        "African-American"
    )
    expect(view).to_be_visible()
    expect(open_view(page, "Disparities").locator(".fw-overview")).to_be_visible()


@pytest.mark.parametrize("changes", [{"races": RACES}, {"group_cutoffs": {"Asian": 3}}], ids=str)
def test_no_link_brings_back_a_group_or_changes_a_cutoff(report, changes):
    view = open_view(report(compas(favorable=False, **changes).audit), "Findings")
    finding = view.locator(".fw-claim", has_text="of Female defendants were rearrested")
    finding.get_by_role("button").click()
    expect(finding.get_by_role("table")).to_be_visible()
    expect(finding.get_by_role("button", name="See it")).to_have_count(0)


def test_a_subgroup_opens_on_its_own_evidence_on_either_side(report):
    audit, rows = compas(favorable=False, metric="fpr")
    view = open_view(report(audit), "Subgroups")
    for side in ("higher", "lower"):
        view.get_by_label("Worse is").select_option(label=side)
        expect(view.locator(".fw-lead")).to_contain_text(f"a {side} false positive rate")
        first = view.locator(".fw-claim").first
        first.get_by_role("button").click()
        where, negatives = audit.scan(worse=side).loc[0, "where"], rows[~rows.positive]
        is_in = negatives[list(where)].eq(list(where.values())).all(axis="columns")
        evidence = first.evaluate(READ_EVIDENCE)
        for shown, part in (("own", negatives[is_in]), ("other", negatives[~is_in])):
            assert evidence[shown]["counted"] == f"{part.flagged.sum():,} of {len(part):,}"


def test_open_evidence_fits_a_phone_and_a_report_has_it_open(report, page):
    page.set_viewport_size({"width": 360, "height": 1400})
    sample = REAL["compas"]()
    report(sample.audit, sections=["Findings"])
    written = page.locator("[data-static-view=Findings]")
    expect(written.locator(".fw-evidence")).to_have_count(written.locator(".fw-claim").count())
    expect(written.locator(".fw-claim, .further")).to_have_count(len(sample.claims))
    for finding in open_view(page, "Findings").locator(".fw-claim > button").all():
        finding.click()
    assert layout_faults(page) == []


def test_on_its_own_the_list_opens_a_view_beneath_it(notebook):
    page = notebook.show(steps.COMPAS + "fw.Findings(audit)").page
    page.locator(".fw-claim > button").first.click()
    page.get_by_role("button", name="See it beside").click()
    expect(page.locator("[data-view=Disparities] .fw-lead")).to_contain_text("45% of")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("[data-view=Disparities]")).to_have_count(0)
