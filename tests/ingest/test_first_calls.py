"""Calls that a newcomer tries first, and fitted models as the score."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import fairwidgets as fw
from tests.samples.advice import advised, rates, refusal, remedied, with_warning

RANDOM = np.random.default_rng(0)
X = pd.DataFrame({"debt": RANDOM.normal(size=200), "income": RANDOM.normal(size=200)})
Y = (X.debt - X.income + RANDOM.normal(size=200) > 0).astype(int)
WORDS = Y.map({0: "GOOD", 1: "BAD"})
# The features are in another order, and among other columns.
LOANS = X[["income", "debt"]].assign(sex=RANDOM.choice(["F", "M"], 200), y=Y, status=WORDS)


def same_figures(audit, scores, **arguments):
    by_hand = fw.Audit(LOANS, score=scores, group="sex", **arguments)
    pd.testing.assert_frame_equal(audit.metrics(), by_hand.metrics())
    return audit.metrics()["auc"].min() > 0.8


@pytest.mark.parametrize("as_file", [False, True])
def test_with_no_roles_the_error_has_a_call_that_works(as_file, tmp_path):
    data = LOANS[["sex"]].assign(risk_score=X.debt, defaulted=Y)
    data.to_csv(path := tmp_path / "loans.csv", index=False)
    message = str(refusal(path if as_file else data))
    assert "The columns are 'sex', 'risk_score', 'defaulted'." in message
    assert "fw.explore(" in message
    [call] = [line for line in message.splitlines() if "fw.Audit(" in line]
    audit = eval(call, {"fw": fw, "data": data})
    assert audit.confusion().equals(
        fw.Audit(data, score="risk_score", outcome="defaulted", group="sex").confusion()
    )


def test_a_lacking_role_is_named_beside_the_columns():
    for data in (LOANS, pl.from_pandas(LOANS).lazy()):
        error = refusal(data, score="debt")
        assert str(error).startswith("Give group=")
        assert "'sex'" in str(error)
        assert error.about == "group"
    assert "not both" in str(refusal(LOANS, score="debt", prediction="y", group="sex"))


def test_all_wrong_keywords_are_corrected_at_once():
    message = str(refusal(LOANS, y_true="y", treshold=1, gruop="sex", risk_score="debt", zzz=1))
    *corrections, listed = message.splitlines()
    assert [line.partition(". ")[2] for line in corrections] == [
        "Here it is outcome=.",
        "Did you mean 'cutoff'?",
        "Did you mean 'group'?",
        "Did you mean 'score'?",
        "",
    ]
    assert {"score", "outcome", "group", "cutoff"} < set(listed.replace(",", "").split())


def test_other_libraries_calls_are_told_what_to_write():
    model = LogisticRegression().fit(X, Y)
    for call in (
        lambda: fw.Audit(model, X, Y),
        lambda: fw.Audit(model),
        lambda: fw.Audit(X, model=model),
    ):
        with pytest.raises(fw.InputError, match="score=model") as caught:
            call()
    written = str(caught.value).partition(": ")[2].partition("). ")[0] + ")"
    audit = eval(written, {"fw": fw, "X": LOANS, "y": Y, "model": model})
    assert same_figures(audit, model.predict_proba(X)[:, 1], outcome="y")
    with pytest.raises(fw.InputError, match="each column by name"):
        fw.Audit(LOANS, "debt", "y")
    with pytest.raises(fw.InputError, match=r"fw\.Audit\(data.*capital"):
        fw.audit(LOANS)


def test_a_model_scores_its_own_columns_for_the_right_class(tmp_path):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, WORDS)
    assert model.classes_.tolist() == ["BAD", "GOOD"]
    LOANS.to_csv(path := tmp_path / "loans.csv", index=False)
    said = {"outcome": "status", "positive": "BAD"}
    for data in (LOANS, pl.from_pandas(LOANS), path):
        audit = fw.Audit(data, score=model, group="sex", **said)
        assert audit.model == "LogisticRegression"
        assert same_figures(audit, model.predict_proba(X)[:, 0], **said)
    assert refusal(LOANS, score=model, outcome="status", group="sex").about == "positive"


def test_several_models_and_other_kinds():
    forest = RandomForestClassifier(5, max_depth=3, random_state=0).fit(X, Y)
    margins, line = LinearSVC().fit(X, Y), LinearRegression().fit(X, Y)
    models = {"forest": forest, "margins": margins, "line": line, "debt": "debt"}
    audit = fw.Audit(LOANS, score=models, outcome="y", group="sex")
    for name, scores in (
        ("forest", forest.predict_proba(X)[:, 1]),
        ("margins", margins.decision_function(X)),
        ("line", line.predict(X)),
    ):
        assert same_figures(audit.copy(model=name), scores, outcome="y")
    assert fw.Audit(LOANS, score=[forest, margins], group="sex").model == "RandomForestClassifier"
    repaid = fw.Audit(LOANS, score=margins, outcome="y", positive=0, group="sex")
    assert same_figures(repaid, -margins.decision_function(X), outcome="y", positive=0)


def test_a_model_fitted_on_an_array():
    model = LogisticRegression().fit(X.to_numpy(), Y)
    audit = fw.Audit(X.to_numpy(), score=model, outcome=Y.to_numpy(), group={"sex": LOANS.sex})
    assert same_figures(audit, model.predict_proba(X.to_numpy())[:, 1], outcome="y")
    assert "without names" in str(refusal(LOANS, score=model, group="sex"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"score": LogisticRegression}, "is a class"),
        ({"score": LogisticRegression()}, "not fitted"),
        ({"score": LogisticRegression().fit(X.add_prefix("my_"), Y)}, "'my_debt'.*lacks"),
        ({"prediction": LogisticRegression().fit(X, Y)}, r"prediction=model\.predict"),
        (
            {"score": LogisticRegression().fit(X, Y), "outcome": Y + 1, "positive": 1},
            "predicts 0, 1, but the outcome",
        ),
        ({"score": "debt", "outcome": ["y", "status"]}, "takes one column.*outcome='y'"),
        ({"score": "debt", "outcome": ["GOOD", "BAD"]}, "add positive="),
        ({"score": "debt", "outcome": "y", "formulas": {"note": "tp / n"}}, "taken by a column"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    with pytest.raises(fw.InputError, match=message):
        fw.Audit(LOANS, group="sex", **arguments)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.LazyFrame])
def test_one_of_three_outcomes(make):
    data = make({"when": ["soon", "late", "never", "soon"], "s": [4, 3, 1, 2], "g": list("aabb")})
    arguments = {"score": "s", "outcome": "when", "positive": "soon", "group": "g"}
    error = refusal(data, **arguments)
    assert "the rest then count as negative" in str(error)
    assert remedied(error, "rest", {}) == {"positive": advised(error, "positive")}
    audit = fw.Audit(data, **remedied(error, "rest", arguments))
    assert audit.metrics()["prevalence"].tolist() == [0.5, 0.5]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.LazyFrame])
@pytest.mark.parametrize("distinct", [8, 30, 150])
def test_an_outcome_of_many_numbers_is_sent_to_amount(make, distinct):
    months = np.arange(300) % distinct
    data = make({"months": months, "s": np.arange(300) % 7, "g": ["a", "b", "c"] * 100})
    arguments = {"score": "s", "outcome": "months", "group": "g"}
    error = refusal(data, **arguments)
    assert advised(error, "amount") == "months"
    audit = fw.Audit(data, **remedied(error, "amount", arguments))
    assert audit.amounts()["value"].iloc[0] == pytest.approx(months[::3].mean())
    if "positive=[...]" in str(error):
        audit = fw.Audit(data, **arguments, positive=[1, 2])
        assert audit.metrics()["prevalence"].iloc[0] == np.isin(months[::3], [1, 2]).mean()


def test_the_remedies_for_an_outcome():
    data = {"y": ["paid", "late", "Unknown", "late"], "s": [1, 4, 2, 3], "g": list("aabb")}
    arguments = {"score": "s", "outcome": "y", "group": "g"}
    arguments = remedied(refusal(data, **arguments), "'Unknown' means not known", arguments)
    arguments = remedied(refusal(data, **arguments), "'late'", arguments)
    audit, warning = with_warning("not known for 1 of 4", data, **arguments)
    assert (warning.about, audit.confusion()["tp"].tolist()) == ("outcome", [1, 1])


@pytest.mark.parametrize(("outcome", "who"), [(0, "None of the 200"), (1, "All 200")])
def test_an_outcome_that_never_varies_is_warned_of(outcome, who):
    with_warning(who, LOANS.assign(y=outcome), score="debt", outcome="y", group="sex")


def test_a_default_cutoff_that_flags_nobody_is_warned_of():
    data = {"risk": np.linspace(0.01, 0.4, 99), "g": list("abc") * 33}
    audit, warning = with_warning("flags 0 of 99", data, score="risk", group="g")
    assert (warning.about, rates(audit)) == ("cutoff", [0, 0, 0])
