"""A message about a file says so, and each remedy that it offers settles it."""

import io

import pandas as pd
import pytest

import fairwidgets as fw


def two_sheets():
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as book:
        pd.DataFrame({"g": ["a"], "s": [5]}).to_excel(book, sheet_name="May", index=False)
        pd.DataFrame({"g": ["a"], "s": [6]}).to_excel(book, sheet_name="June", index=False)
    return file.getvalue()


def complaint(path, **options):
    """The first error or warning, which pytest is set to raise too."""
    with pytest.raises((fw.InputError, fw.DataWarning)) as caught:
        fw.read_table(path, **options)
    return caught.value


SHEETS = {"Read the sheet 'May'": ["a", 5], "Read the sheet 'June'": ["a", 6]}
# A file, the options that it is first read with, and the first row that each remedy then gives.
CASES = {
    "two sheets": (two_sheets(), {}, SHEETS),
    "no such sheet": (two_sheets(), {"sheet": "July"}, SHEETS),
    "decimal mark": (
        b"g;s\na;1,234\n",
        {},
        {"Read 1,234 as 1234": ["a", 1234], "Read 1,234 as 1.234": ["a", 1.234]},
    ),
    "separator": (
        b"g:s\na:1\nb:2\n",
        {},
        {"Split the rows at each ':'": ["a", 1], "Keep one column": ["a:1"]},
    ),
    "code page": (
        "g,s\nДд,1\n".encode("cp1251"),
        {},
        {
            "Read it as Western European text, as in 'Ää'": ["Ää", 1],
            "Read it as Central European text, as in 'Ää'": ["Ää", 1],
            "Read it as Cyrillic text, as in 'Дд'": ["Дд", 1],
            "Read it as Mac text, as in 'ƒ‰'": ["ƒ‰", 1],
        },
    ),
    "no byte-order mark": (
        "g,s\na,1\n".encode("utf-16-le"),
        {},
        {"Read it as UTF-16 text": ["a", 1]},
    ),
    "no header": (b"g,1\nb,2\n", {}, {"Take the names from row 1: 'g', '1'": ["b", 2]}),
    "a title as wide as the table": (
        b"Report,Spring\nsex,hired\nf,yes\nm,no\nf,no\nm,yes\n",
        {},
        {
            "Take the names from row 1: 'Report', 'Spring'": ["sex", "hired"],
            "Take the names from row 2: 'sex', 'hired'": ["f", "yes"],
        },
    ),
    "a full row above the header": (
        b"a,b,c,\ng,h,i,j\nw,x,y,z\nw,x,y,z\nw,x,y,v\n",
        {},
        {
            "Take the names from row 2: 'g', 'h', 'i' and more": ["w", "x", "y", "z"],
            "Take the names from row 1: 'a', 'b', 'c'": ["g", "h", "i", "j"],
        },
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_remedy_settles_its_message(tmp_path, case):
    content, options, first_rows = CASES[case]
    path = tmp_path / "data"
    path.write_bytes(content)
    said = complaint(path, **options)
    assert said.about == "data"
    assert {
        remedy.label: fw.read_table(path, **remedy.arguments).iloc[0].tolist()
        for remedy in said.remedies
    } == first_rows


@pytest.mark.parametrize("content", [b"", b"g,s\na,1\nb\nc,3\n", b"g,s\na,1\nA,2\n", b"%PDF"])
def test_a_message_with_no_remedy_is_about_the_data_too(tmp_path, content):
    (tmp_path / "data").write_bytes(content)
    said = complaint(tmp_path / "data")
    assert (said.about, said.remedies) == ("data", ())
