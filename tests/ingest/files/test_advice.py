"""What an audit of a file says about its cells leads to the right figures."""

import re

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.advice import advised, rates, refusal, remedied, with_warning

NAMES = {"score": "s", "group": "g"}


@pytest.fixture
def saved(tmp_path):
    def save(rows, header="g;s"):
        (tmp_path / "data.csv").write_text("\n".join([header, *rows.split("|")]))
        return tmp_path / "data.csv"

    return save


def pasted(complaint, path):
    """The frame that the line in a message gives."""
    variables = {"fw": fw, "pd": pd, "path": path}
    exec(re.search(r"data = fw.*", str(complaint))[0], variables)
    return variables["data"]


def test_an_open_ended_score_is_recoded_and_not_emptied(saved):
    path = saved("a;2|a;10 or more|b;7|b;3")
    error = refusal(path, **NAMES)
    assert "row 3 has '10 or more'. It has text in 1 of 4 cells" in str(error)
    assert rates(fw.Audit(pasted(error, path), **NAMES, cutoff=9)) == [0.5, 0]


@pytest.mark.parametrize("role", ["score", "prediction"])
def test_tiers_are_put_in_order(saved, role):
    path = saved("a;release|a;supervise|b;detain|b;supervise")
    data = pasted(refusal(path, **{role: "s"}, group="g"), path)
    assert rates(fw.Audit(data, **NAMES, cutoff="release")) == [0.5, 1]


@pytest.mark.parametrize("half", ["0.5", "0,5"])
def test_a_word_among_scores_is_listed_as_missing(saved, half):
    path = saved(f"a;{half}|a;0|b;exempt|b;{half}")
    error = refusal(path, **NAMES)
    assert error.about == "score"
    assert remedied(error, "exempt", {}) == {"missing": advised(error, "missing")}
    audit, _ = with_warning("left out", path, **remedied(error, "exempt", NAMES), cutoff=0.25)
    assert rates(audit) == [0.5, 1]


def test_a_third_outcome_comes_with_its_remedy(saved):
    path = saved("a;1;yes|a;2;no|b;1;unknown|b;2;yes|b;1;no", header="g;s;y")
    error = refusal(path, **NAMES, outcome="y")
    assert (error.about, "is in row 4" in str(error)) == ("outcome", True)
    audit, _ = with_warning("not known", path, **remedied(error, "unknown", NAMES), outcome="y")
    assert audit.metrics()["outcome_unknown"].tolist() == [0, 1]


def test_the_wrong_decimal_mark_is_answered_with_the_right_one(saved):
    path = saved("a;0,5")
    with pytest.raises(fw.InputError, match="decimal=','") as caught:
        fw.read_table(path, decimal=".")
    assert fw.read_table(path, **remedied(caught.value, "','", {}))["s"].tolist() == [0.5]


@pytest.mark.parametrize("repeats", [1, 1000])
def test_a_missing_code_is_warned_of_only_if_the_file_lacks_it(saved, repeats):
    path = saved("|".join(["a;0.25|a;-9|b;0.75|b;"] * repeats))
    audit, _ = with_warning("left out", path, **NAMES, missing={"s": [-9]})
    assert audit.excluded == {"missing score": 2 * repeats}
    with pytest.warns(fw.DataWarning) as caught:
        fw.Audit(path, **NAMES, missing={"s": [-9, -99]})
    assert any("lists -99, which 's' lacks" in str(each.message) for each in caught)


def test_totals_in_a_table_of_counts_are_spoken_of_once(saved):
    path = saved("Total;200;100|F;100;40|M;100;60", header="g;n;hired")
    audit, _ = with_warning("adds up others", path, selected="hired", count="n", group="g")
    assert rates(audit) == [0.4, 0.6]
    with pytest.warns(fw.DataWarning, match=r"totals \(2\) were kept"):
        assert len(fw.read_table(path)) == 3
