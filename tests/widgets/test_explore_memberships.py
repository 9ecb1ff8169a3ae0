"""`fw.explore` with chances of groups, and with groups that overlap."""

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.estimated import applicants, lender
from tests.widgets.forms import FormUser

pytestmark = [
    pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning"),
    pytest.mark.usefixtures("closes_widgets"),
]
ONE_CLICK = "Count people in each group that they name"


def survey_with(race):
    """Each of four answers is given by 10 women and 10 men, of whom half are hired."""
    rows = [(each, sex, hired) for each in race for sex in "FM" for hired in [0, 1] * 5]
    return pd.DataFrame(rows, columns=["race", "sex", "hired"])


def test_a_table_with_neither_is_offered_neither():
    survey = survey_with(["A", "B", "C", "D"])
    question = FormUser(fw.explore(survey)).questions["group"]
    assert {choice["label"] for choice in question["choices"]} == set(survey.columns)


def test_chances_that_sum_to_one_are_suggested_and_not_taken_for_the_score():
    loans = applicants(500).rename(columns={"score": "model"})
    loans.insert(0, "fee", 0.01)
    user = FormUser(fw.explore(loans)).answer(score="model", cutoff="0.5", favorable="Good")
    assert user.chosen("chances") == ["p_White", "p_Black", "p_Hispanic", "p_Asian"]
    audit = user.finish(loans=loans)
    assert 'group=fw.Probabilities({\n        "White": "p_White",\n' in user.form.code
    assert audit.metrics()["n"].equals(lender(applicants(500)).metrics()["n"])

    user.ask("show_form").answer(group=["Probabilities", "sex"], chances=["p_Black"])
    assert ("(other)", "male") in user.finish(loans=loans).groups


def test_a_models_own_chances_of_each_class_are_not_taken_for_groups():
    scored = applicants(500)[["sex", "score"]].assign(rest=lambda rows: 1 - rows["score"])
    user = FormUser(fw.explore(scored))
    assert (user.chosen("score"), user.chosen("group")) == (["score"], ["sex"])


def test_one_click_settles_a_column_that_lists_groups(tmp_path):
    path = tmp_path / "survey.csv"
    survey_with(["A", "B", "A; B", "B; A"]).to_csv(path, index=False)
    user = FormUser(fw.explore(path)).answer(group=["race", "sex"], favorable="Good")
    user.press("group", ONE_CLICK)
    assert (user.chosen("group"), user.complaints("group")) == (["Each group in race", "sex"], [])
    assert user.finish().metrics()["n"].tolist() == [30] * 4
    assert 'group=[fw.Overlapping("race", separator=";"), "sex"]' in user.form.code


def test_a_column_of_lists_is_offered():
    survey = survey_with([["A"], ["B"], ["A", "B"], []])
    user = FormUser(fw.explore(survey)).answer(group="Each group in race", favorable="Good")
    assert user.finish(survey=survey).metrics()["n"].to_dict() == {"A": 40, "B": 40, "(none)": 20}


def test_yes_or_no_columns_are_ticked():
    survey = survey_with(["A", "B", "AB", ""])
    survey = survey.assign(**{name: survey["race"].str.contains(name) for name in "AB"})
    user = FormUser(fw.explore(survey)).answer(group="Yes/no columns", favorable="Good")
    user.ask("show_explorer")
    assert [each["message"] for each in user.complaints("ticked")] == ["Answer this to go on."]
    audit = user.answer(ticked=["A", "B"]).finish(survey=survey)
    assert audit.metrics()["n"].to_dict() == {"A": 40, "B": 40, "(none)": 20}
    assert 'group=fw.Overlapping(["A", "B"])' in user.form.code
