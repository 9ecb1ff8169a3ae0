"""R starts each row with its name, and gives that column no name in the header."""

import pytest

import fairwidgets as fw

COLUMNS = {"g": ["a", "b"], "s": [0.5, 0.75]}


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "data").write_text(text)
        return fw.read_table(tmp_path / "data").iloc[:, 1:].to_dict("list")

    return read_text


@pytest.mark.parametrize("separator", " \t,;")
def test_row_names_with_any_separator(read, separator):
    assert read('"g"|"s"\n"1"|"a"|0.5\n"2"|"b"|0.75\n'.replace("|", separator)) == COLUMNS


@pytest.mark.parametrize(
    "text", ["g\ts\n1\ta\t0.5\n2\tb\t0.75\n", '"g","s"\n"x","a",0.5\n"y","b",0.75\n']
)
def test_what_may_be_ids_is_taken_for_row_names_aloud(read, text):
    with pytest.warns(fw.DataWarning, match="one name too few"):
        assert read(text) == COLUMNS


def test_unquoted_commas_are_refused_until_the_first_column_has_a_name(read):
    text = "g,s\n1,a,0.5\n2,b,0.75\n"
    with pytest.raises(fw.InputError, match="if R wrote the file, the first lacks a name"):
        read(text)
    assert read(f"row,{text}") == COLUMNS


@pytest.mark.parametrize("row", [2, 3])
def test_a_gap_between_spaces_does_not_shift_the_values_after_it(read, row):
    lines = ['"g" "s"', '"1" "a" 0.5', '"2" "b" 0.75', '"3" "b" 0.5', '"4" "b" 0.5', '"5" "b" 1']
    lines[row - 1] = '"9"  0.25'  # As R writes a missing value with na="".
    with pytest.raises(fw.InputError, match=f"Row {row} has 2 values"):
        read("\n".join(lines))
