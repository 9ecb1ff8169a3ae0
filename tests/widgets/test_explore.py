"""`fw.explore` as Python sees it: what it asks, the audit that it builds, and its code."""

import base64
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw
from fairwidgets.ingest.arguments import ROLES
from tests.samples.files_to_explore import hires, hires_file, loans_workbook
from tests.samples.over_time import year_of_loans
from tests.widgets.forms import FormUser, assert_same, pasted

pytestmark = [
    pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning"),
    pytest.mark.usefixtures("closes_widgets"),
]


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def user():
    return FormUser(fw.explore()).ask("use_example", title="COMPAS")


def table(columns, *rows):
    """Each row ends with how many people are like it."""
    return pd.DataFrame([row for *row, people in rows for _ in range(people)], columns=columns)


def loans(approve, deny, repaid, default):
    rows = [(deny, default, 8), (deny, repaid, 5), (approve, default, 6), (approve, repaid, 21)]
    return table(["sex", "decision", "outcome"], *[(sex, *row) for sex in "FM" for row in rows])


def test_it_suggests_the_columns_and_never_the_direction(user):
    suggested = [user.chosen(name) for name in ("score", "group", "outcome", "favorable")]
    assert suggested == [["decile_score"], ["race"], ["two_year_recid"], []]
    user.ask("show_explorer")
    assert (user.form.audit, user.form.code) == (None, None)
    assert [each["message"] for each in user.complaints("favorable")] == ["Answer this to go on."]
    audit = user.answer(favorable="Bad", cutoff="7", reference="Caucasian").finish()
    assert audit.confusion().loc["African-American", "fp"] == 284
    assert (audit.favorable, audit.reference) == (False, "Caucasian")


@pytest.mark.parametrize("title", ["German credit", "FICO"])
def test_each_example_needs_only_its_direction(title):
    user = FormUser(fw.explore()).ask("use_example", title=title)
    people = user.answer(favorable="Good").finish().metrics()["n"].sum()
    [summary] = [e["summary"] for e in user.heard[-1]["reply"]["examples"] if e["title"] == title]
    assert f"{people:,.0f}" in summary


def test_every_argument_that_names_columns_is_asked_for(user):
    assert ROLES.keys() - user.questions.keys() == {"prediction", "selected"}


def test_the_cutoffs_hint_is_of_everyone_whatever_the_explorer_shows(user):
    audit = user.answer(favorable="Bad", covariates="sex", cutoff="7").finish()
    audit.update(where={"sex": ["Female"]}, group_cutoffs={"Caucasian": 1})
    share = (fw.datasets.compas()["decile_score"] > 7).mean()
    assert (
        f"above 7 are flagged: {share:.0%} of" in user.ask("show_form").questions["cutoff"]["hint"]
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"cutoff": 7, "reference": ("Hispanic", "Male"), "favorable": True},
        {"group_by": ["sex"], "reference": "Female", "group_cutoffs": {"Male": 6}},
        {"where": {"age": ["<=25"]}, "groups": [("Asian", "Male"), ("Caucasian", "Male")]},
        {"metric": "fpr", "tolerance": 0.9, "policy": fw.MinMax(0, 24, unit="months")},
    ],
)
def test_the_code_follows_what_is_set_in_the_explorer(user, settings):
    audit = user.answer(favorable="Bad", group=["race", "sex"], covariates="age").finish()
    audit.update(**settings)
    assert_same(audit, pasted(user.form.code))


def test_the_code_owns_up_to_a_setting_that_it_cannot_write(user):
    user.answer(favorable="Bad").finish().policy = lambda score: 2 * score
    assert user.form.code.startswith("# This leaves out the policy")


def test_going_back_builds_a_new_audit_with_the_cutoff_and_the_notes(user):
    first = user.answer(favorable="Bad", reference="Caucasian").finish()
    first.cutoff = 7
    first.annotate("Worth keeping.")
    second = user.ask("show_form").answer(group="sex").finish()
    assert (second.cutoff, second.reference) == (7, "Male")
    assert [note.text for note in second.notes] == ["Worth keeping."]
    assert first.reference == "Caucasian"


def test_the_notes_file_is_in_the_code_and_goes_on_to_the_next_audit(user):
    user.answer(favorable="Bad").finish().annotate("Before.")
    user.respond("keep_notes")
    assert 'notes="notes.json"' in user.form.code
    user.ask("show_form").answer(group="sex").finish().annotate("After.")
    assert [note.text for note in pasted(user.form.code).notes] == ["Before.", "After."]


def test_the_direction_is_asked_again_of_another_decision():
    user = FormUser(fw.explore(hires())).answer(flagging="Hired", favorable="Good")
    assert user.answer(flagging="Rejected").chosen("favorable") == []


@pytest.mark.parametrize(
    ("values", "flagged", "predicted", "cells"),
    [
        (("approve", "deny", "repaid", "default"), "deny", "default", [8, 5, 6, 21]),
        (("good", "bad", "good", "bad"), "bad", "bad", [8, 5, 6, 21]),
        ((1, 0, 0, 1), "0", "1", [8, 5, 6, 21]),
        ((1, 0, 0, 1), "1", "0", [21, 6, 5, 8]),
        (("yes", "no", "repaid", "default"), "yes", "repaid", [21, 6, 5, 8]),
    ],
)
def test_any_decision_can_predict_any_outcome(values, flagged, predicted, cells):
    frame = loans(*values)
    frame.loc[len(frame)] = ["F", None, values[2]]
    frame.to_csv("loans.csv", index=False)
    for form in (fw.explore(frame), fw.explore("loans.csv")):
        user = FormUser(form).answer(flagging=flagged, favorable="Bad", positive=predicted)
        audit = user.finish(frame=frame)
        assert audit.confusion().loc["F"].tolist() == cells
        assert audit.excluded == {"missing prediction": 1}


def test_a_frame_that_cannot_be_translated_is_refused_and_not_misread():
    user = FormUser(fw.explore(pl.from_pandas(loans(1, 0, 0, 1))))
    user.answer(positive="0", favorable="Good").ask("show_explorer")
    assert user.form.audit is None
    assert user.complaints("score")[0]["message"].startswith("Recode 'decision'")


def test_a_table_of_pay_is_audited_as_amounts():
    staff = table(["gender", "salary"], ("F", 40, 10), ("F", 50, 10), ("M", 50, 10), ("M", 70, 10))
    user = FormUser(fw.explore(staff))
    assert user.chosen("kind") == ["An amount"]
    assert not user.questions.keys() & {"cutoff", "outcome"}
    audit = user.answer(favorable="Good").finish(staff=staff)
    assert audit.amounts()["value"].to_dict() == {("F", "salary"): 45, ("M", "salary"): 60}


@pytest.mark.parametrize(
    ("column", "values", "kind"),
    [
        ("hired", [137, 217], None),
        ("rate", [0.41, 0.52], "A share selected"),
        ("percent", [41, 52], "A percent selected"),
    ],
)
def test_a_table_with_a_row_for_each_group(column, values, kind):
    pd.DataFrame({"sex": ["F", "M"], "applicants": [333, 417], column: values}).to_csv("t.csv")
    user = FormUser(fw.explore("t.csv"))
    if kind:
        user.answer(score=column, kind=kind)
    metrics = user.answer(favorable="Good").finish().metrics()
    assert metrics[["flagged", "n"]].to_numpy().tolist() == [[137, 333], [217, 417]]


def test_any_value_of_a_decision_or_an_outcome_can_mean_not_known():
    frame = loans("approve", "deny", "repaid", "default")
    frame.loc[len(frame)] = ["F", "withdrawn", "repaid"]
    frame.loc[len(frame)] = ["F", "deny", "still open"]
    user = FormUser(fw.explore(frame))
    user.answer(**{"missing.prediction": "withdrawn", "missing.outcome": "still open"})
    audit = user.answer(flagging="deny", favorable="Bad", positive="default").finish(frame=frame)
    assert audit.confusion().loc["F"].tolist() == [8, 5, 6, 21]
    assert audit.metrics().loc["F", "outcome_unknown"] == 1
    assert audit.excluded == {"missing prediction": 1}


@pytest.mark.parametrize("code", [9999, "declined"])
def test_a_code_among_the_scores_is_settled_beside_the_score(code):
    rows = [(sex, score, 10) for sex in "FM" for score in (*range(1, 11), code)]
    table(["sex", "score"], *rows).to_csv("scored.csv", index=False)
    user = FormUser(fw.explore("scored.csv"))
    [complaint] = user.complaints("score")
    user.press("score", complaint["remedies"][0])
    assert user.complaints("score") == []
    assert user.answer(favorable="Bad").finish().excluded == {"missing score": 20}


def test_a_fault_in_a_column_that_is_not_used_does_no_harm():
    hires().assign(fee=["$5", "€6"] * 260).to_csv("hires.csv", index=False)
    user = FormUser(fw.explore("hires.csv")).answer(flagging="Hired", favorable="Good")
    assert user.finish().metrics().loc["Female", "flagged"] == 40


def test_bands_keep_their_names_as_the_cutoff():
    rated = table(["sex", "risk"], *[(s, r, 9) for s in "FM" for r in ("Low", "Medium", "High")])
    user = FormUser(fw.explore(rated)).answer(cutoff="Low", favorable="Bad")
    user.finish(rated=rated).cutoff = "Medium"
    assert user.ask("show_form").chosen("cutoff") == ["Medium"]
    assert user.finish(rated=rated).metrics()["flagged"].tolist() == [9, 9]


def test_a_sheet_is_chosen_with_a_button_and_can_be_undone(tmp_path):
    user = FormUser(fw.explore(loans_workbook(tmp_path)))
    assert "=" not in user.complaints("on_data")[0]["message"]
    assert user.press("on_data", "Read the sheet '2023'").interview["size"] == "400 rows"
    user.ask("undo_remedy", label="Read the sheet '2023'").press("on_data", "Read the sheet '2024'")
    assert user.answer(favorable="Bad").finish().metrics()["n"].sum() == 600


def test_a_decimal_mark_is_chosen_with_a_button():
    Path("scores.txt").write_text("sex\tscore\n" + "F\t1,250\nM\t2,500\nM\t3,750\n" * 5)
    user = FormUser(fw.explore("scores.txt")).press("on_data", "Read 1,250 as 1.250")
    audit = user.answer(cutoff="2.5", favorable="Good").finish()
    assert audit.metrics()["flagged"].to_dict() == {"F": 0, "M": 5}


def test_the_page_is_sent_no_rows():
    frame = hires().assign(salary=np.arange(520) * 7 + 31_234, town="Common")
    frame.loc[3, "town"] = "Rare"
    user = FormUser(fw.explore(frame)).answer(flagging="Hired", favorable="Good")
    user.answer(outcome="Applicant name").answer(outcome=[])
    user.answer(cluster="Applicant name", amount="salary", weight="salary").answer(amount=[])
    user.answer(covariates="town").answer(covariates=[]).finish(frame=frame)
    sent = json.dumps([user.heard, user.form._link.get_state(["about", "current", "code"])])
    assert "Common" in sent
    assert [secret for secret in ("Applicant 0", "Rare", "31234", "34867") if secret in sent] == []


def test_comparing_names_is_warned_of():
    user = FormUser(fw.explore(hires())).answer(group="Applicant name")
    assert "names or ids" in user.complaints("group")[0]["message"]


def test_a_frame_with_no_name_never_borrows_that_of_other_data():
    data = hires()
    user = FormUser(fw.explore(data[:500])).answer(flagging="Hired", favorable="Good")
    user.finish(explored_data=data[:500])
    assert user.form.code.startswith("# First set explored_data")


def drop(user, name, content):
    for start in range(0, len(content), 4000):
        user.ask("add_piece", start=start, piece=base64.b64encode(content[start:][:4000]).decode())
    return user.respond("use_dropped", file=name)


def test_a_dropped_file_is_kept_in_the_working_folder_and_overwrites_nothing(tmp_path):
    content = hires_file(tmp_path).read_bytes()
    user = FormUser(fw.explore())
    assert drop(user, "hires.csv", content)["reply"]["interview"]["title"] == "hires.csv"
    other = content.replace(b"Female", b"Woman")
    assert drop(user, "hires.csv", other)["reply"]["interview"]["title"] == "hires-2.csv"
    audit = user.ask("form").answer(flagging="Hired", favorable="Good").finish()
    assert audit.metrics().loc["Woman", "selection_rate"] == 0.2
    assert "not named as a table" in drop(user, "hires.py", content)["error"]
    drop(user, "../up.csv", content)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "_up.csv",
        "hires-2.csv",
        "hires.csv",
    ]
    assert Path("hires.csv").read_bytes() == content


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("absent.csv", "absent.csv"),
        (pl.LazyFrame({"a": [1]}), "sample"),
        (7, "not int"),
        (hires()[:0], "no rows"),
    ],
)
def test_data_that_no_answer_could_mend_is_refused_at_once(data, words, newly_open):
    with pytest.raises(fw.InputError, match=words):
        fw.explore(data)
    assert newly_open() == []


def test_closing_leaves_nothing_open(user, newly_open):
    user.answer(favorable="Bad").finish()
    user.form.close()
    assert newly_open() == []


def test_dates_are_offered_first_for_the_period():
    data = year_of_loans(monthly=100)
    user = FormUser(fw.explore(data))
    assert user.questions["period"]["choices"][0]["label"] == "date"
    direction = user.questions["favorable"]["choices"][0]["label"]
    audit = user.answer(period="date", favorable=direction).finish(data=data)
    assert len(audit.trend().index.unique("period")) == 12
