"""Workbooks as people lay them out, and as programs leave them."""

import io
import re
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument, table, text

import fairwidgets as fw

ROWS = [["g", "s"], ["a", 1], ["a", 2], ["b", 3]]
COLUMNS = {"g": ["a", "a", "b"], "s": [1, 2, 3]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def xlsx(path, rows, merges=(), hidden=None):
    book = openpyxl.Workbook()
    book.active.title = "Now"
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    if hidden:
        sheet = book.create_sheet("Old", 0)
        sheet.sheet_state = "hidden"
        book.active = 1
        for row in hidden:
            sheet.append(row)
    book.save(path)
    return path


def ods(path, rows, merges=(), row_attributes=None):
    spans = {}
    for left, top, right, bottom in map(openpyxl.utils.range_boundaries, merges):
        spans[top, left] = {
            "numberrowsspanned": bottom - top + 1,
            "numbercolumnsspanned": right - left + 1,
        }
    sheet = table.Table(name="Now")
    for number, values in enumerate(rows, start=1):
        row = table.TableRow(**(row_attributes or {}).get(number, {}))
        for column, value in enumerate(values, start=1):
            row.addElement(ods_cell(value, **spans.get((number, column), {})))
        sheet.addElement(row)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(str(path))
    return path


def ods_cell(value, **attributes):
    """A dict stands for the attributes of a cell with no value."""
    if value is None or isinstance(value, dict):
        return table.TableCell(**(value or {}))
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value, **attributes)
    if value.startswith("="):
        return table.TableCell(formula=f"of:{value}")
    cell = table.TableCell(valuetype="string", **attributes)
    cell.addElement(text.P(text=value))
    return cell


def rewrite(path, part, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, re.sub(pattern, replacement, content) if part in name else content)


either_format = pytest.mark.parametrize("save", [xlsx, ods])


def people(path):
    return fw.Audit(path, score="s", group="g", cutoff=1).metrics()["n"].to_dict()


def test_a_visible_sheet_comes_before_a_hidden_one_that_fits_better(path):
    xlsx(path, [["g", "score"], *ROWS[1:]], hidden=[["g", "s"], ["x", 1], ["x", 2]])
    with pytest.raises(fw.InputError, match="Did you mean 'score'"):
        people(path)
    assert fw.read_table(path)["g"].tolist() == COLUMNS["g"]
    assert fw.read_table(path, sheet="Old")["g"].tolist() == ["x", "x"]


def test_a_hidden_sheet_behind_a_cover_is_read_aloud(path):
    xlsx(path, [["Loans in May"]], hidden=ROWS)
    with pytest.warns(fw.DataWarning, match="hidden sheet 'Old'.*sheet='Old'") as caught:
        assert people(path) == {"a": 2, "b": 1}
    confirming = caught[0].message.remedies[0]
    assert fw.read_table(path, **confirming.arguments).to_dict("list") == COLUMNS


# The rows, and the cells that are merged.
MERGED = {
    "two wide and downwards": (
        [["g", None, "s"], ["a", None, 1], [None, None, 2], ["b", None, 3]],
        ["A1:B1", "A2:B3", "A4:B4"],
    ),
    "a header two rows tall": ([ROWS[0], [None, None], *ROWS[1:]], ["A1:A2", "B1:B2"]),
    "a name beside a heading": ([["g", "Model"], [None, "s"], *ROWS[1:]], ["A1:A2"]),
    "every person two rows tall": (
        [ROWS[0], ["a", 1], [None, None], ["a", 2], [None, None], ["b", 3], [None, None]],
        [f"{column}{row}:{column}{row + 1}" for column in "AB" for row in (2, 4, 6)],
    ),
    "a tall title": ([["Loans", None], [None, None], *ROWS], ["A1:B2"]),
}


@either_format
@pytest.mark.parametrize("case", MERGED)
def test_merged_cells(path, save, case):
    save(path, *MERGED[case])
    assert fw.read_table(path).to_dict("list") == COLUMNS
    assert people(path) == {"a": 2, "b": 1}


def test_a_value_merged_across_two_named_columns_is_in_both(path):
    rows = [["g", "h", "s"], ["a", None, 1], [None, None, 2], ["b", "c", 3], ["Source: HR"]]
    read = fw.read_table(xlsx(path, rows, ["A2:B3", "A5:C6"]))
    assert read["h"].dropna().tolist() == ["a", "a", "c"]
    assert read["s"].dropna().tolist() == [1, 2, 3]


def test_a_name_above_its_unit_is_found_when_asked_for(path):
    assert people(xlsx(path, [ROWS[0], [None, "points"], *ROWS[1:]], ["A1:A2"])) == {"a": 2, "b": 1}


@either_format
def test_a_few_formulas_with_no_result_are_not_missing_values(path, save):
    save(path, [["g", "s", "t"], ["a", 1, 1], ["a", "=1+1", 2], ["b", 3, 3]])
    with pytest.raises(fw.InputError, match=r"'s' has formulas.*cell B3.*recalculate, and save"):
        people(path)
    with pytest.warns(fw.DataWarning, match="B3. They were read as empty"):
        assert fw.read_table(path)["s"].isna().tolist() == [False, True, False]
    assert fw.Audit(path, score="t", group="g").groups == ["a", "b"]


def test_formulas_count_once_their_results_are_stored(path):
    xlsx(path, [ROWS[0], ["a", 1], ["a", "=1+1"], ["b", 3]])
    rewrite(path, "sheet1", rb"</f><v ?/>|</f><v></v>", b"</f><v>2</v>")
    assert fw.read_table(path).to_dict("list") == COLUMNS


def test_a_formula_may_give_empty_text(path):
    xlsx(path, [ROWS[0], ["a", 1], ["a", '=""'], ["b", 3]])
    rewrite(path, "sheet1", rb'r="B3"', b'r="B3" t="str"')
    assert fw.read_table(path)["s"].isna().tolist() == [False, True, False]


def test_the_zeros_that_xlsxwriter_stores_for_formulas_are_no_results(path):
    xlsx(path, [ROWS[0], ["a", "=1+1"], ["b", "=1+2"]])
    rewrite(path, "sheet1", rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>")
    with pytest.raises(fw.InputError, match="no stored result"):
        people(path)
    with pytest.warns(fw.DataWarning, match="read as empty"):
        assert fw.read_table(path)["s"].isna().all()
    rewrite(path, "workbook.xml", rb'fullCalcOnLoad="1"', b"")  # As a spreadsheet program saves it.
    assert fw.read_table(path)["s"].tolist() == [0, 0]


def test_a_sheet_of_formulas_alone_is_not_called_empty(path):
    with pytest.raises(fw.InputError, match=r"only formulas.*recalculate"):
        fw.read_table(xlsx(path, [["=Z1", "=Z2"]]))


def test_hidden_rows_of_an_ods_file_are_warned_of(path):
    ods(path, ROWS, row_attributes={3: {"visibility": "filter"}})
    with pytest.warns(fw.DataWarning, match=r"filtered rows \(3\)"):
        assert fw.read_table(path).to_dict("list") == COLUMNS


@pytest.mark.parametrize(("columns_before", "letters"), [(1023, "AMJ"), (17, "R")])
def test_a_stray_cell_in_an_ods_file_is_refused_until_it_is_deleted(path, columns_before, letters):
    gap = {"numbercolumnsrepeated": columns_before}
    far_down = {5: {"numberrowsrepeated": 1_000_000}}
    with pytest.raises(
        fw.InputError, match=rf"reaches to {letters}1000005.*Delete any stray value"
    ):
        fw.read_table(ods(path, [*ROWS, [gap], [gap, "x"]], row_attributes=far_down))
    ods(path, [*ROWS, [gap], [gap, None]], row_attributes=far_down)
    assert fw.read_table(path).to_dict("list") == COLUMNS


def test_a_password_is_named(path):
    book = xlwt.Workbook()
    book.add_sheet("Now")
    book.save(path)
    # Excel keeps an xlsx with a password in this container, as a part named EncryptedPackage.
    old, new = (
        name.ljust(32, "\0").encode("utf-16-le") for name in ("Workbook", "EncryptedPackage")
    )
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(fw.InputError, match="has a password"):
        fw.read_table(path)

    ods(path, ROWS)
    encrypted = rb"><manifest:encryption-data></manifest:encryption-data></manifest:file-entry>"
    rewrite(path, "manifest", rb'(content\.xml"[^>]*)/>', rb"\1" + encrypted)
    with pytest.raises(fw.InputError, match="has a password"):
        fw.read_table(path)


@either_format
def test_damage_anywhere_gives_the_right_table_or_a_message(path, save):
    whole = save(path, ROWS).read_bytes()
    refused = 0
    for start in range(4, len(whole), len(whole) // 40):
        path.write_bytes(whole[:start] + b"\xff" * 8 + whole[start + 8 :])
        try:
            read = fw.read_table(path)
        except fw.InputError:
            refused += 1
        else:
            pd.testing.assert_frame_equal(read, pd.DataFrame(COLUMNS))
    assert refused > 5
