"""Reading groups of which a person can be in several."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fairwidgets as fw
from tests.samples.overlapping import survey, surveyed


def sizes(cells, separator=",", **arguments):
    data = pd.DataFrame({"race": pd.Series(cells, dtype=object)})
    data["hired"] = np.resize([1, 0], len(data))
    group = fw.Overlapping("race", separator)
    return fw.Audit(data, prediction="hired", group=group, **arguments).metrics()["n"].to_dict()


def test_a_person_counts_in_each_group_and_once_in_all():
    table = {
        "race": ["A", "B", "A, B", "B, A", "C, A"],
        "hired": [70, 68, 10, 10, 1],
        "applied": [100, 100, 20, 20, 1],
    }
    audit = fw.Audit(table, selected="hired", count="applied", group=fw.Overlapping("race"))
    counts = audit.metrics(overall=True)[["flagged", "n"]].to_numpy().tolist()
    assert counts == [[91, 141], [88, 140], [1, 1], [159, 241]]


def test_every_way_of_writing_the_answers_gives_the_same_audit(tmp_path):
    frame = survey()
    lists = [text.split(", ") if text else [] for text in frame["race"]]
    with_lists, ticks = frame.assign(race=lists), {"race": fw.Overlapping(["A", "B", "C"])}
    frame.to_csv(tmp_path / "text.csv")
    frame.to_excel(tmp_path / "text.xlsx")
    with_lists.to_csv(tmp_path / "lists.csv")
    with_lists.to_parquet(tmp_path / "lists.parquet")

    def written(yes, no):
        return frame.assign(**{name: frame[name].map({True: yes, False: no}) for name in "ABC"})

    audits = [
        surveyed(with_lists),
        surveyed(pl.from_pandas(with_lists)),
        surveyed(pa.Table.from_pandas(with_lists)),
        surveyed(pd.read_parquet(tmp_path / "lists.parquet", dtype_backend="pyarrow")),
        surveyed(frame.astype({"race": "category"})),
        surveyed(frame.assign(race=list(map(set, lists)))),
        surveyed(frame.sample(frac=1, random_state=0)),
        surveyed(group={"race": fw.Overlapping(lists)}),
        surveyed(group=fw.Overlapping(frame["race"].str.replace(", ", " | "), separator="|")),
        surveyed(group=ticks),
        surveyed(group={"race": fw.Overlapping(frame[["A", "B", "C"]])}),
        surveyed(written(1, None), group=ticks),
        surveyed(written(3, None), group=ticks),
        surveyed(written("1", "NA"), group=ticks),
        surveyed(written("Checked", "Unchecked"), group=ticks),
        surveyed(written("That is me", ""), group=ticks),
        surveyed(tmp_path / "text.csv", group=ticks),
        *(surveyed(path) for path in sorted(tmp_path.iterdir())),
    ]
    expected = surveyed(frame).metrics()
    for audit in audits:
        pd.testing.assert_frame_equal(audit.metrics(), expected)


def test_codes_in_a_file_are_not_read_as_decimals(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("race;hired\n" + "1,2;1\n1;0\n2;1\n2,10;0\n" * 300, encoding="utf-8")
    audit = fw.Audit(path, prediction="hired", group=fw.Overlapping("race"))
    assert audit.metrics()["n"].to_dict() == {"1": 600, "2": 900, "10": 300}


def test_codes_that_have_become_decimals_are_refused():
    with pytest.raises(fw.InputError, match=r"has the number 1\.2.*read the column as text"):
        sizes([1.0, 1.2])


def test_those_in_no_group_form_one_and_those_not_known_another():
    cells = ["A", "A, A", "", None, [], "Declined", "Declined, A", "#N/A"]
    assert sizes(cells, missing={"race": ["declined"]}) == {"A": 3, "(none)": 3, "(missing)": 2}
    assert sizes(["A", "", "B"], missing={"race": ["(none)"]}) == {"A": 1, "B": 1, "(missing)": 1}


def test_a_file_has_the_same_unknowns_as_a_frame(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("race,hired\nA,1\n,0\nDeclined,1\n", encoding="utf-8")
    group, missing = fw.Overlapping("race"), {"race": ["Declined"]}
    audit = fw.Audit(path, prediction="hired", group=group, missing=missing)
    assert audit.metrics()["n"].to_dict() == {"A": 1, "(none)": 1, "(missing)": 1}


def test_a_separator_within_brackets_or_quotes_parts_nothing():
    found = sizes(["Asian (Chinese, Indian), White", '"Yes, other", White'])
    assert found == {"Asian (Chinese, Indian)": 1, "White": 2, "Yes, other": 1}


def test_a_name_that_was_cut_at_the_separator_is_warned_of():
    with pytest.warns(fw.DataWarning, match="'Hispanic', 'Latino' always come together"):
        sizes(["Hispanic, Latino", "White, Hispanic, Latino", "White"] * 3)


def test_spellings_are_merged_with_a_warning():
    with pytest.warns(fw.DataWarning, match="'white' counted with the commonest spelling"):
        assert sizes(["White", "White", "Black,white "]) == {"Black": 1, "White": 3}


def test_a_column_that_is_not_yes_or_no_is_refused_and_the_advice_works():
    data = {"a": [1, 0, 9, 9], "b": [0, 1, 9, 1], "hired": [1, 0, 1, 0]}
    given = {"prediction": "hired", "group": fw.Overlapping(["a", "b"])}
    with pytest.raises(fw.InputError, match=r"'a' has 1, 0, 9.*missing=\{'group': \[9\]\}"):
        fw.Audit(data, **given)
    audit = fw.Audit(data, **given, missing={"group": [9]})
    assert audit.metrics()["n"].to_dict() == {"a": 1, "b": 2, "(missing)": 1}


@pytest.mark.parametrize("cells", [["A", "B", "A, B"], ["A;B", "B;A", "C"], ["1|2", "1", "2"]])
def test_a_plain_column_of_lists_is_warned_of_and_the_remedy_works(cells):
    data = {"race": cells, "hired": [1, 0, 1]}
    with pytest.warns(fw.DataWarning, match=r"group=fw\.Overlapping\('race'") as caught:
        fw.Audit(data, prediction="hired", group="race")
    [remedy] = caught[0].message.remedies
    audit = fw.Audit(data, prediction="hired", **remedy.arguments)
    assert audit.metrics()["n"].tolist()[:2] == [2, 2]


def test_names_that_only_have_a_comma_are_not_warned_of(recwarn):
    cells = ["White, non-Hispanic", "Black, non-Hispanic", "Hispanic, any race", "White"]
    audit = fw.Audit({"race": cells, "hired": [1, 0, 1, 0]}, prediction="hired", group="race")
    assert len(audit.groups) == 4
    assert not recwarn.list


def test_a_plain_column_of_python_lists_names_the_way_out():
    with pytest.raises(fw.InputError, match=r"fw\.Overlapping\('race'\)"):
        fw.Audit({"race": [["A"], ["A", "B"]], "hired": [1, 0]}, prediction="hired", group="race")


def test_an_engine_says_that_it_cannot_count_them():
    with pytest.raises(fw.InputError, match="counted only in memory"):
        surveyed(duckdb.from_df(survey()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"group": "sex", "covariates": fw.Overlapping("race")}, "Only group= takes"),
        ({"bins": {"race": 2}}, "cannot be cut by bins="),
        ({"group": fw.Overlapping("rase")}, "Did you mean 'race'"),
        ({"group": fw.Overlapping(["A", "D"])}, "no column 'D'"),
        ({"group": fw.Overlapping([])}, "is empty"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    with pytest.raises(fw.InputError, match=message):
        surveyed(**arguments)
