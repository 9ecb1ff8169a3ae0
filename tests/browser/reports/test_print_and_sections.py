"""The report as a document: on paper, and on a phone."""

import io
import re
from datetime import date

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import fairwidgets as fw
from tests.browser.pages import open_view, set_cutoff, settings
from tests.samples.compas import compas_with_two_models
from tests.samples.industries import FIELDS
from tests.samples.reports import REPORTED

# A figure from each section.
COMPAS_FIGURES = {
    "Right and wrong decisions, by group": "1,369",
    "What does the gap cost people?": "+5.13",
    "What stands out?": "7 gaps stand out",
    "Who is worst off?": "82%",
    "Each group as 100 people": "22 wrongly flagged",
    "How large is each gap?": "1.91 (1.72 to 2.12)",
    "Does the gap remain among similar people?": "31%",
    "The four-fifths rule": "0.52 (0.48 to 0.58)",
    "Where does the gap come from?": "+16.7 (+13.5 to +19.7)",
    "Which criteria hold?": "ratio 1.06 (0.998 to 1.14)",
    "Does a score mean the same in each group?": "1.05 (0.99 to 1.11)",
    "How far apart are the scores?": "24.0%",
    "Why the criteria cannot all hold": "+21.4 pts",
    "What would another cutoff do?": "0.346 now",
    "How well does the score rank people?": "0.692",
    "Would another model do better?": "+10.3",
    "What if the recorded outcomes are wrong?": "39% to 50%",
}


def squeezed(text):
    return re.sub(r"\s", "", text).replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff")


def printed(page, paper="A4"):
    """The text of each page."""
    for chart in page.locator(".fw-static .fw-chart").all():
        expect(chart.locator(".role-axis").first).to_be_attached()
    return [
        squeezed(each.extract_text())
        for each in PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    ]


def depth_of_text(page):
    """How far down a printed page its text reaches, as a share, leaving out the page's number."""
    heights = []

    def visit(text, matrix, text_matrix, *_):
        if text.strip() and not text.strip().isdigit():
            heights.append(text_matrix[5] * matrix[3] + matrix[5])

    page.extract_text(visitor_text=visit)
    return 1 - min(heights) / float(page.mediabox.height) if heights else 0


@pytest.mark.parametrize("name", REPORTED)
def test_a_report_prints_on_four_full_pages_with_its_conclusion_on_the_first(report, name):
    page = report(REPORTED[name](), None)
    expect(page.locator(".fw-static")).to_have_count(0)
    caveat = page.locator(".fw-brief > p").last.inner_text()
    for paper in ("A4", "Letter"):
        pages = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert len(pages) <= 4
        *depths, last = map(depth_of_text, pages)
        assert all(depth > 0.6 for depth in depths), depths
        assert last > 0
        assert squeezed(caveat) in squeezed(pages[0].extract_text())


def test_an_appendix_that_is_only_opened_is_not_printed_and_a_named_one_is(report, audit):
    page = report(audit, None)
    page.get_by_role("button", name="other views").click()
    assert "Appendix" not in "".join(printed(page))
    assert squeezed("Which criteria hold?") in "".join(printed(report(audit, ["Criteria"])))


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_appendix_prints_when_asked_with_every_section_at_the_authors_state(report, paper):
    audit = compas_with_two_models(where={"c_charge_degree": ["M"]})
    audit.annotate("Misdemeanours alone.", author="Audit team")
    audit.where = {}
    page = report(audit, None, title="COMPAS in <Broward>", author="The review board")
    set_cutoff(page, 9)
    settings(page).get_by_label("Group by").select_option(label="sex")
    page.get_by_label("Print the appendix too").check()
    pages = printed(page, paper)

    today = date.today()
    for words in ("COMPAS in <Broward>", "The review board", f"{today.day} {today:%B %Y}"):
        assert squeezed(words) in pages[0]
    finding = audit.findings().loc[0, "sentence"]
    assert squeezed(finding.split(". ")[0]) in pages[0]
    body, appendix = "".join(pages).split("Appendix")
    assert squeezed(finding.split(". ", 1)[1]) in body
    for words in ("Misdemeanours alone.", "Only where c_charge_degree is M.", "1,149"):
        assert squeezed(words) in body
    # A PDF's text is in the order of painting, so the screen shows which section a figure is in.
    sections = page.locator(".evidence").all()
    for (heading, figure), section in zip(COMPAS_FIGURES.items(), sections, strict=True):
        for words in (heading, figure):
            assert squeezed(words) in squeezed(section.text_content())
            assert squeezed(words) in appendix
    assert squeezed("Only two of the 6 groups are drawn here") in appendix
    for words in ("False positive rate (FPR)", audit._comparison.study.fingerprint, "Limits"):
        assert squeezed(words) in body
    assert ">9" not in "".join(pages)

    for table in page.locator(".fw-static .fw-table").all():
        first, *_, last = (squeezed(row) for row in table.locator("tr").all_inner_texts())
        assert any(first in text and last in text for text in pages), first


@pytest.mark.parametrize("field", FIELDS)
def test_a_reader_meets_no_code_no_overflow_and_no_control_in_print(report, page, field):
    page.set_viewport_size({"width": 360, "height": 740})
    audit = FIELDS[field]()
    audit.annotate("For the file.")
    report(audit, None).get_by_label("Print the appendix too").check()
    page.get_by_role("button", name="Notes (1)").click()
    if field != "hiring":
        set_cutoff(page, 0.5)
    open_view(page, "Strata").get_by_text("Adjust for covariates").click()
    words = page.locator("body").inner_text().replace("Copy as Python", "")
    assert not re.findall(r"Python|kernel|audit\.\w|\w=|\w\(\)|NaN|undefined\b(?! here)", words)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    expect(
        page.locator("button, input, select, textarea, summary").filter(visible=True)
    ).to_have_count(0)


def test_sections_are_chosen_ordered_and_opened_in_the_explorer(report, audit):
    strata = fw.Strata(audit, by="c_charge_degree")
    page = report(audit, sections=[strata, "Findings", fw.Criteria])
    expect(page.locator(".evidence h3")).to_have_text(
        ["1. Does the gap remain among similar people?", "2. Which criteria hold?"]
    )
    expect(page.locator(".evidence .fw-lead").first).to_contain_text("strata of c_charge_degree")
    set_cutoff(page, 7)
    page.get_by_role("button", name="Explore this").first.click()
    expect(page.locator("[data-view=Strata] .fw-lead")).to_contain_text("strata of c_charge_degree")
    expect(page.locator(".fw-rule")).to_have_text(audit.rule)
