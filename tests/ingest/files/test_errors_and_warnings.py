"""A file that can be read in two ways, or not at all, gets a message with the cause and the row."""

import gzip

import pytest

import fairwidgets as fw


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.csv"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g;s\na;2\nb;1,234\n", r"row 3 has '1,234'.*decimal="),
        ("g;s\na;2\nb;1.234\n", r"row 3 has '1.234'.*decimal="),
        ("g\ts\na\t987\nb\t1.234\n", r"row 3 has '1.234'.*decimal="),
        ('g,s\na,"1,234"\n', r"row 2 has '1,234'.*decimal="),
        ("g;s\na;0,5\nb;0,6\nc;0.7\n", "row 4 has '0.7'.*one decimal mark"),
        ("g,s\na,45%\nb,45\n", "row 2 has '45%' but row 3 has '45'"),
        ("g,s\na,$4\nb,€5\n", "one unit"),
        ("Title\n\ng,s\na,1\n\nb,about 2\n", "row 6 has 'about 2'"),
        ("g,s\na,1\nb,2\nc,0,5\n", "Row 4 has 3 values"),
        ("g,s\na,0,5\nb,0,7\n", "names 2 columns, but row 2 has '5'"),
        ("g,s,x\na,1,2\nb,2\nc,1,2\n", "Row 3 has 2 values"),
        ('g,s\na,1\n"b,2\nc,3\n', "Row 3 has a quote"),
        ("g,s,s\na,1,2\n", "'s' appears 2 times"),
        ("g,S,S \na,1,2\n", "'s' appears 2 times"),
        ("g,ss\na,1\n", "Did you mean 'ss'"),
        ("a,1\nb,2\n", "No row looks like column names"),
        ("g,s\n", "no rows"),
        ("\n\n", "empty"),
        ("", "empty"),
    ],
)
def test_an_audit_refuses(path, text, message):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(fw.InputError, match=message):
        fw.Audit(path, score="s", group="g")


def test_faults_in_outcomes_and_counts_name_the_row_of_the_file(path):
    path.write_text("Title\ng,s,y,n\na,1,yes,1\na,2,no,1\na,2,no,1\na,3,yes,1\na,4,maybe,-1\n")
    with pytest.raises(fw.InputError, match="'maybe', is in row 7"):
        fw.Audit(path, score="s", group="g", outcome="y")
    with pytest.raises(fw.InputError, match="is -1 in row 7"):
        fw.Audit(path, score="s", group="g", count="n")


def test_a_doubt_in_an_unused_column_does_not_stop_an_audit(path):
    path.write_text("g;s;income\na;1;1,234\n")
    assert fw.Audit(path, score="s", group="g").rows()["income"].tolist() == ["1,234"]


def test_stray_quotes_that_swallow_rows_are_warned_of(path):
    path.write_text('g,s\n"a,1\nb,2\nc",3\n')
    with pytest.warns(fw.DataWarning, match="row 2 runs over several lines"):
        fw.read_table(path)


def test_options_settle_a_doubt(path):
    path.write_text("x:y\ng:s\na:1,234\n")
    options = {"separator": ":", "header_row": 2}
    assert fw.read_table(path, decimal=",", **options)["s"].tolist() == [1.234]
    assert fw.read_table(path, decimal=".", **options)["s"].tolist() == [1234]


@pytest.mark.parametrize(
    "option",
    [{"decimal": ";"}, {"separator": ";;"}, {"header_row": 0}, {"header_row": 9}, {"sheet": "a"}],
)
def test_bad_options_are_refused(path, option):
    path.write_text("g,s\na,1\n")
    with pytest.raises(fw.InputError, match=r"must be|is empty|no sheets"):
        fw.read_table(path, **option)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        (b"PAR1 cut short", "Parquet"),
        (b"\xd0\xcf\x11\xe0", "not a workbook"),
        (b"\x1f\x8b cut short", "Cannot read"),
        (gzip.compress(b"X\n\0\0\0\3", mtime=0), r"R's own.*write\.csv"),
        ("g,s\na,1\n".encode("utf-16-le"), "encoding="),
        (bytes(range(256)), "encoding="),
    ],
)
def test_unreadable_files(path, content, message):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(fw.InputError, match=message):
        fw.read_table(path)


def test_group_names_that_are_equal_as_numbers_are_merged_aloud(path):
    path.write_text("g,s\n1.1,1\n1.10,2\n")
    with pytest.warns(fw.DataWarning, match=r"row 3 has '1\.10'"):
        fw.Audit(path, score="s", group="g")


def test_a_title_as_wide_as_the_table_is_warned_of(path):
    path.write_text("Report,Spring\nsex,hired\nf,yes\nm,no\nf,no\nm,yes\n")
    with pytest.warns(fw.DataWarning, match=r"Row 2 was read as data.*header_row=2"):
        fw.read_table(path)
    assert fw.Audit(path, prediction="hired", group="sex").metrics()["n"].tolist() == [2, 2]


@pytest.mark.parametrize("units", [",-\n", ",[points]\n"])
def test_a_row_of_units_is_warned_of_until_it_is_deleted(path, units):
    path.write_text(f"g,s\n{units}a,1\nb,2\n")
    with pytest.warns(fw.DataWarning, match="Row 2 .* units, delete it"):
        fw.read_table(path)
    path.write_text("g,s\na,1\nb,2\n")
    assert fw.read_table(path)["s"].tolist() == [1, 2]
