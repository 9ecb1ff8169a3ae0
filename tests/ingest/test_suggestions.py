"""The columns that are suggested, and the call that is written for them."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.suggestions import suggested_call
from fairwidgets.ingest.suggestions.call import literal

ROWS = 120
HIRES = pd.DataFrame(
    {
        "Applicant name": [f"Applicant {row}" for row in range(ROWS)],
        "Office": ["North", "South", "West"] * 40,
        "Gender": ["F", "M"] * 60,
        "share_remote": np.linspace(0, 1, ROWS),
        "Hired?": ["yes", "no", "no"] * 40,
    }
)
UNNAMED = pd.DataFrame(
    {0: np.linspace(0, 1, ROWS), 1: ["a", "b", "c"] * 40, 2: [0] * 60 + [1] * 60}
)
BY_AGE = pd.DataFrame({"id": range(ROWS), "age": range(ROWS), "riskScore": [1, 2, 3] * 40})


@pytest.mark.parametrize(
    ("data", "arguments"),
    [
        (fw.datasets.compas(), 'score="decile_score", outcome="two_year_recid", group="race"'),
        (fw.datasets.fico(), 'score="score", outcome="repaid", group="race", count="count"'),
        (HIRES, 'prediction="Hired?", group="Gender"'),
        (UNNAMED, "score=0, outcome=2, group=1"),
        (BY_AGE, 'score="riskScore", group="age", bins={"age": 4}'),
    ],
    ids=["compas", "fico", "hires", "unnamed", "by age"],
)
def test_the_suggested_call_is_the_natural_one_and_runs(data, arguments):
    call = suggested_call(Frame(data))
    assert call == f"fw.Audit(data, {arguments})"
    assert isinstance(eval(call, {"fw": fw, "data": data}), fw.Audit)


def test_what_cannot_be_guessed_is_left_blank():
    data = pd.DataFrame({"a": [3.5, 7.1], "lists": [[1], [2]], "empty": [None, None]})
    assert suggested_call(Frame(data), "df") == "fw.Audit(df, score=..., group=...)"


@pytest.mark.parametrize(
    "value",
    ["it's", 'a "b"', "both ' and \"", "C:\\new\\", "two\nlines", "é\u2028", ("a",), {1: [0.1]}],
)
def test_a_literal_reads_back_as_its_value(value):
    assert eval(literal(value)) == value


def test_a_summary_table_and_a_table_of_pay_get_calls_of_their_own():
    summary = {"sex": ["F", "M"], "applicants": [40, 60], "hired": [10, 30]}
    assert suggested_call(Frame(summary)) == (
        'fw.Audit(data, selected="hired", group="sex", count="applicants")'
    )
    frequencies = {"sex": ["F", "F", "M", "M"], "n": [30, 10, 30, 30], "hired": [1, 2, 1, 2]}
    assert 'prediction="hired"' in suggested_call(Frame(frequencies))
    pay = {"sex": ["F", "M", "M"], "salary": [40, 50, 60]}
    assert suggested_call(Frame(pay)) == 'fw.Audit(data, amount="salary", group="sex")'
