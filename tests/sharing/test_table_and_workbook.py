"""The table for a paper, and the workbook."""

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from pypdf import PdfReader
from statsmodels.stats.proportion import proportion_confint

import fairwidgets as fw

NAMES = ["=1+1", "R&D_50%", "[x] <5", "@x", "a\x07b"]


@pytest.fixture
def awkward(build, people):
    return build(
        people.assign(team=people.team.map(dict(zip(people.team.unique(), NAMES, strict=True)))),
        favorable=False,
    )


def test_the_table_has_text_under_plain_headings(audit):
    audit.where = {"c_charge_degree": ["F"]}
    table, cells = audit.table(), audit.confusion().loc["Caucasian"]
    low, high = proportion_confint(cells.fp, cells.fp + cells.tn, method="wilson")
    assert table.loc["Caucasian", "False positive rate"] == f"0.28 ({low:.2f} to {high:.2f})"
    assert table.loc["Caucasian", "People"] == "1,480"
    assert "Only where c_charge_degree is F. Reference: Caucasian." in table.attrs["caption"]
    assert audit.table(["ppv", "mcc"]).columns.tolist() == [
        "People",
        "Positive predictive value",
        "Matthews correlation",
    ]


def test_a_rare_rate_is_not_rounded_to_nothing():
    counts = {"g": list("aabb"), "hired": [1, 0, 1, 0], "n": [12, 9988, 31, 9969]}
    table = fw.Audit(pd.DataFrame(counts), prediction="hired", group="g", count="n").table()
    assert table["Selection rate"].tolist() == [
        "0.0012 (0.0007 to 0.0021)",
        "0.0031 (0.0022 to 0.0044)",
    ]


def test_latex_gets_every_name_escaped_once(awkward):
    for latex in (awkward.table().to_latex(), awkward.table()[["People"]].to_latex(escape=True)):
        assert r"R\&D\_50\% &" in latex
        assert r"{[}x] \textless{}5 &" in latex
        assert r"\caption{Flagged when risk \textgreater{}" in latex


def test_the_workbook_has_each_result_as_numbers(audit, tmp_path):
    audit.annotate("A note.")
    path = audit.to_excel(tmp_path / "audit.xlsx")
    sheets = pd.read_excel(path, sheet_name=None)
    for name, result in {
        "Metrics": audit.metrics(),
        "Disparities": audit.disparities(),
        "Impact": audit.impact(),
        "Calibration test": audit.calibration_test(),
    }.items():
        numbers = result.select_dtypes("number").reset_index(drop=True)
        assert_frame_equal(sheets[name][numbers.columns], numbers, check_dtype=False)
    assert sheets["Findings"]["sentence"].tolist() == audit.findings()["sentence"].tolist()
    assert sheets["Notes"]["note"].tolist() == ["A note."]
    about = dict(sheets.pop("About").itertuples(index=False))
    assert about["Rule"].startswith(f"{audit.rule}. Reference: Caucasian. Policy:")
    assert {f"Sheet: {name}" for name in sheets} - set(about) == {"Sheet: Notes"}
    headings, first = openpyxl.load_workbook(path)["Metrics"][1:2]
    formats = {
        heading.value: cell.number_format for heading, cell in zip(headings, first, strict=True)
    }
    assert (formats["n"], formats["fpr"], formats["auc"]) == ("#,##0", "0.0%", "#,##0.000")


def test_users_text_is_never_a_formula(awkward, tmp_path):
    awkward.annotate("=HYPERLINK(A1)", author="@me")
    book = openpyxl.load_workbook(awkward.to_excel(tmp_path / "audit.xlsx"))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {
        "s",
        "inlineStr",
        "n",
        "b",
    }
    assert {cell.value for cell in book["Metrics"]["A"][1:]} == {*NAMES[:-1], r"a\x07b"}


def test_with_no_outcome_it_says_what_it_assumed(build, tmp_path):
    sheets = pd.read_excel(build(outcome=None).to_excel(tmp_path / "audit.xlsx"), sheet_name=None)
    assert "Confusion" not in sheets
    assert "It counts as a benefit" in sheets["About"].to_csv()


def test_a_workbook_that_someone_has_worked_on_is_not_replaced(audit, tmp_path):
    path = audit.to_excel(audit.to_excel(tmp_path / "audit.xlsx"))
    book = openpyxl.load_workbook(path)
    book.properties.lastModifiedBy = "a spreadsheet program"
    book.save(path)
    with pytest.raises(fw.InputError, match="left as it is"):
        audit.to_excel(path)
    with pytest.raises(fw.InputError, match=r"ends in \.xlsx"):
        audit.to_excel(tmp_path / "audit.csv")


def test_a_chart_saves_as_pdf(audit, tmp_path):
    fw.Disparities(audit).chart().save(tmp_path / "gaps.pdf")
    assert "1.91 (1.72 to 2.12)" in PdfReader(tmp_path / "gaps.pdf").pages[0].extract_text()
