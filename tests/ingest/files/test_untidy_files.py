"""A file as people save it gives the result of a clean one."""

from datetime import datetime

import openpyxl
import pandas as pd
import pytest

import fairwidgets as fw

CLEAN = """\
home_region,risk_score,defaulted
Zürich,0.57,1
Zürich,0.056,0
NA,0.8,0
NA,0.9,1
"""
EXPECTED = pd.DataFrame(
    {
        "home_region": ["Zürich", "Zürich", "NA", "NA"],
        "risk_score": [0.57, 0.056, 0.8, 0.9],
        "defaulted": [1, 0, 0, 1],
    }
)
NAMES = {
    "score": "risk_score",
    "outcome": "defaulted",
    "group": "home_region",
    "missing": {"home_region": []},
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "quoted decimal commas": "".join(f'"{line}"\n' for line in GERMAN.split()).replace(";", '","'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": "Loans, by region\n\n" + CLEAN,
    "padded title": "Loans;;\nYear;2024;\n;;\n" + GERMAN,
    "comments": "# Exported: today\n# Rows: 4\n" + CLEAN,
    "two header rows": "Who,Model,\n" + CLEAN,
    "separator hint": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "whole numbers with a point": CLEAN.replace(",1\n", ",1.0\n"),
    "decomposed accent": CLEAN.replace("ü", "u\u0308", 1),
    "percent signs": "home_region,risk_score,defaulted\n"
    "Zürich,57%,1\nZürich,5.6 %,0\nNA,80%,0\nNA,90%,1",
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return tmp_path / "data.csv"

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return save


def assert_clean(path, **settings):
    found = fw.Audit(path, **NAMES, cutoff=0.57, **settings).confusion()
    assert found.to_dict("split")["data"] == [[1, 1, 0, 0], [0, 0, 1, 1]]
    assert found.index.tolist() == ["NA", "Zürich"]


@pytest.mark.parametrize("form", SAVED)
def test_layouts(saved, form):
    pd.testing.assert_frame_equal(fw.read_table(saved(SAVED[form])), EXPECTED, check_exact=True)
    if form != "percent signs":
        assert_clean(saved(SAVED[form]))


def test_an_audit_says_how_it_read_percentages(saved):
    with pytest.warns(fw.DataWarning, match=r"45% was read as 0\.45"):
        assert_clean(saved(SAVED["percent signs"]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_encodings(saved, encoding):
    pd.testing.assert_frame_equal(fw.read_table(saved(GERMAN, encoding)), EXPECTED)


@pytest.mark.parametrize(
    "name", ["é", "Māori", "Añejo’s", "Łódź", "Женщины", "女性", "a ✅", "€5 Ж"]
)
def test_utf8_is_never_taken_for_another_encoding(saved, name):
    assert fw.read_table(saved(f"g,s\n{name},1\n"))["g"].tolist() == [name]


def test_windows_1252_is_read_aloud_and_other_code_pages_can_be_named(saved):
    with pytest.warns(fw.DataWarning, match="Windows-1252.*encoding="):
        pd.testing.assert_frame_equal(fw.read_table(saved(GERMAN, "cp1252")), EXPECTED)
    path = saved("\n".join(["g,s", "Женщины,1"]), "cp1251")
    with pytest.warns(fw.DataWarning, match="encoding="):
        fw.read_table(path)
    assert fw.read_table(path, encoding="cp1251")["g"].tolist() == ["Женщины"]


@pytest.mark.parametrize(
    "header", ["HOME_REGION,Risk_Score ,Defaulted", "Home Region,riskScore,defaulted"]
)
def test_names_match_despite_case_and_spaces(saved, header):
    assert_clean(saved(header + CLEAN[CLEAN.index("\n") :]), group_by="home_region")


@pytest.mark.parametrize(
    ("yes", "no", "positive"), [("TRUE", "False", None), ("Yes", " no", None), ("BAD", "ok", "bad")]
)
def test_outcome_words(saved, yes, no, positive):
    text = CLEAN.replace(",1\n", f",{yes}\n").replace(",0\n", f",{no}\n")
    assert_clean(saved(text), positive=positive)


def test_spellings_are_merged_aloud_and_any_of_them_finds_the_group(saved):
    path = saved("g,s\nFemale,1\nfemale,2\n Female,3\nFemale.,3\nMale,4\nOther,5\n")
    with pytest.warns(fw.DataWarning, match="'Female.', 'female' as 'Female'"):
        audit = fw.Audit(path, score="s", group="g", groups=["FEMALE", "male"], reference="male ")
    assert audit.metrics()["n"].to_dict() == {"Female": 4, "Male": 1}
    assert audit.reference == "Male"


def test_na_is_a_name_in_a_group_and_missing_elsewhere(saved):
    path = saved("g,s,y\n1,1,no\nNA,2,yes\nNone,3,yes\n,4,yes\n1,n/a,no\n1,#DIV/0!,no\n1,5,NA\n")
    with pytest.warns(fw.DataWarning, match="left out|'NA' seems to mean|not known for 1"):
        audit = fw.Audit(path, score="s", outcome="y", group="g")
    assert audit.groups == ["1", "NA", "None", "(missing)"]
    assert audit.excluded == {"missing score": 2}
    assert audit.metrics()["outcome_unknown"].sum() == 1


def test_na_is_never_the_other_outcome(saved):
    with pytest.warns(fw.DataWarning, match="not known for 1 of 2"):
        fw.Audit(
            saved("g,s,y\na,1,bad\na,2,NA\n"), score="s", outcome="y", positive="bad", group="g"
        )


def test_codes_keep_their_digits(saved):
    table = fw.read_table(saved("zip,id\n02134,12345678901234567890\n2134,12345678901234567891\n"))
    assert table["zip"].tolist() == ["02134", "2134"]
    assert table["id"].nunique() == 2


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1\xa0234,5", "1'000"], [1234.5, 1000]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["−2", "1e-3"], [-2, 0.001]),
        (["$1,200.50", "$3"], [1200.5, 3]),
        (["\uff11\uff12", "5"], [12, 5]),
    ],
)
def test_numbers(saved, cells, expected):
    path = saved("g;s\n" + "".join(f"a;{cell}\n" for cell in cells))
    assert fw.read_table(path)["s"].tolist() == expected


def test_another_column_settles_the_decimal_mark(saved):
    assert fw.read_table(saved("n;s\n1.234;0,5\n"))["n"].tolist() == [1234]
    assert fw.read_table(saved("n;s\n1.234;0.5\n"))["n"].tolist() == [1.234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "Total,2.326,2\n", "Row 6 was left out"),
        (CLEAN + CLEAN[: CLEAN.index("\n")], r"repeat the header \(6\)"),
    ],
)
def test_rows_that_are_not_data_are_left_out_aloud(saved, text, message):
    with pytest.warns(fw.DataWarning, match=message):
        assert_clean(saved(text))


def test_a_blank_name_does_not_cost_the_first_row(saved):
    table = fw.read_table(saved(",sex,hired\nx,f,yes\ny,m,no\nz,f,yes\n"))
    assert table.columns.tolist() == ["column 1", "sex", "hired"]
    assert len(table) == 3


def test_a_long_file_keeps_every_row_in_order(saved):
    table = fw.read_table(saved("g,s\n" + "".join(f"g{i % 3},{i}\n" for i in range(45_000))))
    assert table["s"].tolist() == list(range(45_000))


ROWS = [list(EXPECTED), *EXPECTED.to_numpy().tolist()]


def test_a_workbook_with_notes_a_title_and_merged_cells(workbook):
    rows = [["Loans"], [], *([None, *row] for row in ROWS)]
    path = workbook(notes=[["Exported today"]], data=rows, merge="B4:B5")
    pd.testing.assert_frame_equal(fw.read_table(path), EXPECTED)
    assert_clean(path)


def test_a_workbook_keeps_types_and_reads_numbers_stored_as_text(workbook):
    day = datetime(2024, 1, 2)
    table = fw.read_table(workbook(data=[["d", "y", "s"], [day, True, 1.234], [day, False, "0,5"]]))
    assert table.to_dict("list") == {"d": [day, day], "y": [True, False], "s": [1.234, 0.5]}


def test_two_tables_in_a_workbook_need_a_choice(workbook):
    path = workbook(May=ROWS[:3], June=ROWS)
    with pytest.raises(fw.InputError, match=r"'May', 'June'.*sheet="):
        fw.Audit(path, **NAMES)
    assert len(fw.read_table(path, sheet="june")) == 4


def test_formulas_without_results_are_explained(workbook):
    with pytest.raises(fw.InputError, match="formulas"):
        fw.Audit(workbook(data=[["g", "s"], ["a", "=1+1"]]), score="s", group="g")


def test_parquet(tmp_path):
    pytest.importorskip("pyarrow")
    EXPECTED.to_parquet(tmp_path / "data.parquet")
    pd.testing.assert_frame_equal(fw.read_table(tmp_path / "data.parquet"), EXPECTED)


def test_a_repeated_header_that_starts_with_a_digit_is_not_data(tmp_path):
    path = tmp_path / "joined.csv"
    path.write_text("2024,g\n1,a\n2,b\n2024,g\n3,a\n")
    with pytest.warns(fw.DataWarning, match="header"):
        table = fw.read_table(path)
    assert table.to_dict("list") == {"2024": [1, 2, 3], "g": ["a", "b", "a"]}
