"""Zip files and Parquet folders, with whatever else is found in them."""

import zipfile

import pandas as pd
import pytest

import fairwidgets as fw

TABLE = pd.DataFrame({"g": ["a", "b"], "s": [1, 2]})
CSV, CODEBOOK = TABLE.to_csv(index=False), "name,meaning\ng,group\ns,score\n"


@pytest.fixture
def zipped(tmp_path):
    def save(files):
        with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return tmp_path / "data.zip"

    return save


@pytest.mark.parametrize("name", ["d.csv", "./d.csv", "licenses/d.txt", "license_applicants.csv"])
def test_a_table_among_clutter(zipped, name):
    clutter = ["desktop.ini", "x/Thumbs.db", "./.DS_Store", "__MACOSX/d.csv", "~$d.xlsx", "x/"]
    documents = ["README", "Readme_first.txt", "LICENSE.txt", "notes.pdf"]
    path = zipped({**dict.fromkeys([*clutter, *documents], ""), name: CSV})
    pd.testing.assert_frame_equal(fw.read_table(path), TABLE)


@pytest.mark.parametrize("name", ["license_applicants.csv", "licence-holders.txt"])
def test_two_tables_are_both_named_and_either_can_be_chosen(zipped, name):
    path = zipped({name: CSV, "codebook.csv": CODEBOOK})
    with pytest.raises(fw.InputError, match=f"'{name}', 'codebook.csv'.*sheet='{name}'") as caught:
        fw.read_table(path)
    chosen = [fw.read_table(path, **remedy.arguments) for remedy in caught.value.remedies]
    assert [list(table) for table in chosen] == [["g", "s"], ["name", "meaning"]]


def test_the_sheet_of_a_zipped_workbook_can_be_chosen(zipped, tmp_path):
    with pd.ExcelWriter(tmp_path / "d.xlsx", engine="openpyxl") as book:
        TABLE[:1].to_excel(book, sheet_name="May", index=False)
        TABLE.to_excel(book, sheet_name="June", index=False)
    path = zipped({"d.xlsx": (tmp_path / "d.xlsx").read_bytes()})
    pd.testing.assert_frame_equal(fw.read_table(path, sheet="June"), TABLE)


def test_a_zip_with_a_password_says_so(zipped):
    path = zipped({"d.csv": CSV})
    content = bytearray(path.read_bytes())
    flags = content.index(b"PK\x01\x02") + 8  # In the zip's list of its files.
    content[flags] |= 1
    path.write_bytes(content)
    with pytest.raises(fw.InputError, match="has a password"):
        fw.read_table(path)


def test_a_parquet_folder_that_windows_has_been_in(tmp_path):
    for group in "ab":
        (tmp_path / f"g={group}").mkdir()
        TABLE[["s"]].to_parquet(tmp_path / f"g={group}" / "part.parquet")
    for name in ("desktop.ini", "g=a/Thumbs.db", "_SUCCESS"):
        (tmp_path / name).write_text("x")
    assert fw.read_table(tmp_path).to_dict("list") == {"s": [1, 2, 1, 2], "g": list("aabb")}
    assert fw.Audit(tmp_path, score="s", group="g").metrics()["n"].tolist() == [2, 2]
