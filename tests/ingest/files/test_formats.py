"""One table in every format, and long files whose oddities come late."""

import bz2
import csv
import gzip
import lzma
import pickle
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import fairwidgets as fw
from fairwidgets.ingest.files import archives, interpret

TABLE = pd.DataFrame(
    {"g": ["a b", "a b", "c", "c"], "s": [0.25, 0.75, 0.5, 0.875], "y": [0, 1, 1, 0]}
)
CSV = TABLE.to_csv(index=False).encode()
CODED, LABELS = TABLE.assign(g=[1, 1, 2, 2]), {"g": {1: "a b", 2: "c"}, "y": {0: "No", 1: "Yes"}}


def zipped(path, **files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def old_workbook(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([list(TABLE), *TABLE.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def from_r(separator):
    rows = (f'"{n}"|"{g}"|{s}|{y}\n' for n, g, s, y in TABLE.itertuples())
    return lambda path: path.write_text("".join(['"g"|"s"|"y"\n', *rows]).replace("|", separator))


WRITERS = {
    "gzip": lambda path: path.write_bytes(gzip.compress(CSV)),
    "bzip2": lambda path: path.write_bytes(bz2.compress(CSV)),
    "xz": lambda path: path.write_bytes(lzma.compress(CSV)),
    "zip": lambda path: zipped(path, **{"data/a.csv": CSV, "README.txt": "Hi", "__MACOSX/._a": ""}),
    "xls": old_workbook,
    "ods": lambda path: TABLE.to_excel(path, engine="odf", index=False),
    "Stata": lambda path: CODED.to_stata(path, value_labels=LABELS),
    "newer Stata": lambda path: CODED.to_stata(path, value_labels=LABELS, version=118),
    "SPSS": lambda path: pyreadstat.write_sav(CODED, str(path), variable_value_labels=LABELS),
    "SAS": lambda path: pyreadstat.write_xport(
        TABLE.assign(y=["no", "yes", "yes", "no"]), str(path), file_format_version=5
    ),
    "R with spaces": from_r(" "),
    "R with tabs": from_r("\t"),
}
NAMES = {"score": "s", "outcome": "y", "group": "g", "cutoff": 0.5}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


@pytest.mark.parametrize("kind", WRITERS)
def test_formats(kind, path):
    WRITERS[kind](path)
    assert_frame_equal(fw.Audit(path, **NAMES).confusion(), fw.Audit(TABLE, **NAMES).confusion())


@pytest.mark.parametrize("kind", ["gzip", "bzip2", "xz", "zip", "ods"])
def test_what_unpacks_past_the_limit_is_refused(kind, path, monkeypatch):
    WRITERS[kind](path)
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", len(CSV) - 1)
    with pytest.raises(fw.InputError, match="unpacks to more than the limit"):
        fw.read_table(path)


def test_hidden_rows_are_warned_of_and_a_vast_sheet_is_refused(path):
    book = openpyxl.Workbook()
    for row in [list(TABLE), *TABLE.to_numpy().tolist()]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(path)
    with pytest.warns(fw.DataWarning, match=r"filtered rows \(3\)"):
        assert_frame_equal(fw.read_table(path), TABLE)
    book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(fw.InputError, match="reaches to XFD1048576"):
        fw.read_table(path)


def test_a_very_long_value_leaves_the_limit_of_csv_as_it_was(path):
    limit = csv.field_size_limit()
    path.write_text(f'g,note\na,"{"x" * 200_000}"\nb,y\n')
    assert fw.read_table(path)["note"].str.len().tolist() == [200_000, 1]
    assert csv.field_size_limit() == limit < 200_000


def test_unused_columns_are_there_after_the_file_has_gone(path):
    TABLE.assign(id=["007", "8", "9", "10"]).to_csv(path, index=False)
    audit = fw.Audit(path, **NAMES)
    path.unlink()
    for each in (audit, pickle.loads(pickle.dumps(audit))):
        assert_frame_equal(each.rows(), TABLE.assign(id=["007", "8", "9", "10"]))


ODD = [
    "",
    "NA",
    ".",
    "007",
    "1.000",
    "1,000",
    "0,5",
    "0.5",
    " 3 ",
    "1e3",
    "12345678901234567",
    "True",
    '"a\nb"',
]


@given(st.sampled_from(["0,25", "0.25", "12", "1.234", "north"]), st.sampled_from(ODD))
def test_pandas_reads_a_long_file_as_a_short_one_is_read(tmp_path_factory, usual, odd):
    path = tmp_path_factory.mktemp("long") / "data.csv"
    path.write_text("g;x\n" + f"a;{usual}\n" * 12 + f"b;{odd}\n")

    def read(first_rows):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(interpret, "_FIRST_ROWS", first_rows)
            try:
                table = fw.read_table(path)
            except fw.InputError as error:
                return str(error)
        return table.to_csv(), table.dtypes.tolist()

    assert read(8) == read(100)


def test_a_fault_far_down_names_its_row(path):
    rows = ["g,s", '"two\nlines",0.5', "", *["a,0.25"] * 200_000]
    for last, message in (
        ("b,about 2", "row 200005 has 'about 2'"),
        ("b", "Row 200005 has 1 value "),
    ):
        path.write_text("\n".join([*rows, last]))
        with pytest.raises(fw.InputError, match=message):
            fw.Audit(path, score="s", group="g")


@pytest.mark.parametrize("code", ["007", '"007"', " 007"])
def test_a_code_far_down_makes_text_of_its_own_column_only(path, code):
    path.write_text("n,note,id\n" + '1,"a, 01 b",12\n' * 90_000 + f"2,c,{code}")
    table = fw.read_table(path)
    assert table.iloc[[0, -1]].to_numpy().tolist() == [[1, "a, 01 b", "12"], [2, "c", "007"]]
