"""In sentences, views and printed tables, nobody is named so that one cannot tell who is meant."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.cli import main
from fairwidgets.core.errors import collect_warnings
from fairwidgets.text import sentences, setting
from tests.widgets.views import Snapshot

pytestmark = pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")

AWKWARD_LEVELS = [
    *(0, 1, 2.5, "0", "1", "1 (2)", "true", "Yes", "no", "Y", "N", "A91", "26-40", "c0 26-40"),
    *("Other", "other", "Unknown", None, "", " ", "a", "a ", "A", "b", "a · b", "b · a", "a, b"),
    *("c0 = 1", "c1 = 0", "Black", "Black drivers", "Black driver", "Drivers", "Drivers over 65"),
    *("Control", "Control group", "Group A", "(1.00000001, 2.00000001]", "1 to 2"),
]


def two_flags(size=4000):
    """People with a 1 in either column are flagged more often."""
    random = np.random.default_rng(0)
    in_a, in_b, sex = random.integers(2, size=(3, size))
    flagged = random.random(size) < 0.15 + 0.25 * in_a + 0.25 * in_b
    return pd.DataFrame({"in_a": in_a, "in_b": in_b, "sex": sex, "flagged": flagged})


def audit_of(columns, people="", **settings):
    """An audit of one person for each entry of the columns."""
    frame = pd.DataFrame({name: pd.Series(each, dtype=object) for name, each in columns.items()})
    scores = np.linspace(0, 1, len(frame))
    return fw.Audit(frame, score=scores, group=list(columns), labels={"people": people}, **settings)


def names(audit):
    """Each group's name, and that of its members."""
    now = audit._comparison
    return {label: sentences.members(now, group) for group, label in enumerate(now.labels)}


@pytest.mark.parametrize(
    ("level", "people", "name", "members"),
    [
        (1, "applicants", "g = 1", "applicants with g = 1"),
        (True, "", "g = True", "the group with g = True"),
        ("Yes", "applicants", "g = Yes", "applicants with g = Yes"),
        ("A91", "applicants", "g = A91", "applicants with g = A91"),
        ("26-40", "applicants", "g 26-40", "applicants with g 26-40"),
        ("Other", "applicants", "Other", "applicants with g = Other"),
        ("Unknown", "applicants", "Unknown", "applicants with g = Unknown"),
        ("F", "applicants", "F", "F applicants"),
        ("Black drivers", "drivers", "Black drivers", "Black drivers"),
        ("Black Driver", "drivers", "Black Driver", "Black drivers"),
        ("Black woman", "women", "Black woman", "Black women"),
        ("Black applicants", "job applicants", "Black applicants", "Black job applicants"),
        ("People of colour", "people", "People of colour", "People of colour"),
        ("Non-drivers", "drivers", "Non-drivers", "Non-drivers"),
        ("Student visa", "students", "Student visa", "Student visa students"),
        ("Control group", "", "Control group", "the Control group"),
        ("Group A", "", "Group A", "Group A"),
    ],
)
def test_a_level_and_its_members(level, people, name, members):
    assert names(audit_of({"g": [level, "White"]}, people))[name] == members


def test_among_several_columns_a_level_says_which_is_its_own():
    columns = {"race": ["Black", "Other", "Hispanic"], "origin": ["Other", "Cuban", "Hispanic"]}
    assert names(audit_of(columns, "drivers")) == {
        "Black · origin = Other": "Black drivers with origin = Other",
        "race = Other · Cuban": "Cuban drivers with race = Other",
        "race = Hispanic · origin = Hispanic": "drivers with race = Hispanic and origin = Hispanic",
    }


def test_a_column_called_group_is_not_said_twice():
    assert names(audit_of({"group": [0, 1]})) == {"group 0": "group 0", "group 1": "group 1"}


@pytest.mark.parametrize("seed", range(60))
def test_no_two_groups_are_named_alike(seed):
    random = np.random.default_rng(seed)
    columns = {}
    for name in ["c0", "c1", "group"][: 1 + seed % 3]:
        levels = random.choice(np.array(AWKWARD_LEVELS, dtype=object), 30 // (1 + seed % 3))
        columns[name] = random.choice(levels, 150).tolist()
    audit = audit_of(columns, people=["", "drivers"][seed % 2])
    # Findings and Local Law 144 put the groups of different columns on one screen.
    all_names, all_members = [], []
    for size in range(1, len(columns) + 1):
        for group_by in combinations(columns, size):
            audit.group_by = list(group_by)
            all_names += audit._comparison.labels
            all_members += names(audit).values()
    for texts in (all_names, all_members):
        as_shown = {" ".join(text.split()) for text in texts}
        assert len(as_shown) == len(texts)


def test_findings_say_which_column_they_mean():
    settings = {"prediction": "flagged", "favorable": False, "labels": {"people": "applicants"}}
    audit = fw.Audit(two_flags(), group=["in_a", "in_b"], covariates="sex", **settings)
    said = " ".join(audit.findings()["sentence"])
    assert "applicants with in_a = 1" in said
    assert "of 1 " not in said
    audit.where = {"sex": 1}
    assert setting.filters(audit._comparison) == "Only where sex is 1."


def test_names_that_could_be_read_as_two_are_quoted():
    assert sentences.first_few(["A, B", "B, A", "C"]) == "“A, B”, “B, A” and C"
    assert sentences.first_few(["Trinidad and Tobago", "over 1,000"]) == (
        "“Trinidad and Tobago” and over 1,000"
    )
    frame = pd.DataFrame({"s": [1, 2, 3], "g": ["A, B", "C", "C"], "k": ["x or y", "x", "z"]})
    audit = fw.Audit(frame, score="s", group="g", covariates="k", cutoff=2)
    audit.group_cutoffs, audit.where = {"A, B": 1}, {"k": ["x", "x or y"]}
    assert audit.rule == "Flagged when s > 2 (> 1 for “A, B”)"
    assert setting.filters(audit._comparison) == "Only where k is x or “x or y”."


def test_printed_tables_have_names_and_results_have_keys():
    settings = {"prediction": "flagged", "favorable": True, "covariates": "sex"}
    audit = fw.Audit(two_flags(), group=["in_a", "in_b"], **settings)
    audit.annotate("A note.")
    name = "in_a = 1 · in_b = 0"
    assert name in repr(audit.check())
    assert name.replace("_", r"\_") in audit.notes.to_markdown()
    for table in (audit.table(), audit.table()[["People"]], audit.table().T):
        assert name.replace("_", r"\_") in table.to_latex()
    for view in (fw.Explorer, fw.Disparities, fw.Strata, fw.AdverseImpact, fw.GroupPicker):
        assert name in Snapshot(view(audit)).texts
    assert {name, "in_a = 1", "in_b = 1"} <= set(
        Snapshot(fw.AdverseImpact(audit, ll144=True)).texts
    )
    assert (1, 0) in audit.table().index
    assert (1, 0) in audit.metrics().index


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["check"], "in_a = 1 · in_b = 0"),
        (["report"], "in_a = 1 · in_b = 0"),
        (["report", "--table", "ll144"], "in_b = 1  "),
        (["report", "--table", "metrics", "--by", "in_a"], "in_b = 1  "),
    ],
)
def test_the_command_prints_names(tmp_path, capsys, command, name):
    two_flags().to_csv(tmp_path / "d.csv", index=False)
    columns = ["--prediction", "flagged", "--group", "in_a", "in_b", "--favorable"]
    main([command[0], str(tmp_path / "d.csv"), *columns, *command[1:]])
    printed = capsys.readouterr().out
    assert name in printed
    assert "1 · 0" not in printed


def test_a_name_tells_nothing_of_a_withheld_level():
    kept = {"race": ["Hispanic", "White"] * 10, "origin": ["Cuban"] * 20}
    with_one_more = {"race": [*kept["race"], "White"], "origin": [*kept["origin"], "Hispanic"]}
    assert names(audit_of(with_one_more, min_group_size=5)) == names(audit_of(kept))


def test_a_note_on_other_data_is_still_shown(tmp_path):
    audit_of({"g": [7, 7, 8]}, notes=tmp_path / "notes.json").annotate("Earlier.")
    written = audit_of({"g": ["a", "b"]}, notes=tmp_path / "notes.json").notes.to_markdown()
    assert "Reference: g = 7." in written
    assert "| g = 8 |" in written


def test_a_withheld_reference_gives_way_to_a_known_group(tmp_path):
    audit = audit_of({"g": ["tiny"] * 2 + ["Unknown"] * 30 + ["b"] * 20}, reference="tiny")
    audit.save(tmp_path / "audit.json", min_group_size=10)
    assert fw.load(tmp_path / "audit.json").reference == "b"


def adjusted_for(name, values):
    frame = two_flags(600)
    frame[name] = values.sample(600, replace=True, random_state=0).array
    return fw.Audit(frame, prediction="flagged", group="in_a").adjusted("selection_rate", name)


@pytest.mark.parametrize(
    ("name", "codes"), [("office", [1, 2, 4, 31, 32]), ("x", [1, 2, 9.0]), ("job_code", [1, 2, 3])]
)
def test_codes_in_a_regression_are_warned_of(name, codes):
    with pytest.warns(fw.DataWarning, match=r"one slope.*astype\('category'\)"):
        assert name in adjusted_for(name, pd.Series(codes)).index
    assert f"{name}[{codes[-1]}]" in adjusted_for(name, pd.Series(codes, dtype="category")).index


@pytest.mark.parametrize("amounts", [[12, 24, 36, 60], [36, 600], [0, 1, 2, 3] * 100 + [20]])
def test_amounts_in_a_regression_are_not_taken_for_codes(amounts):
    with collect_warnings() as said:
        adjusted_for("months", pd.Series(amounts))
    assert said == []
