"""From an audit to decisions: capacity, new rows, and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import false_positive_rate_difference
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

import fairwidgets as fw


@pytest.mark.parametrize("inclusive", [False, True])
def test_a_capacity_is_met_to_the_person(audit_of, inclusive):
    audit = audit_of(inclusive=inclusive)
    for target, people in ({"flagged": 200}, 200), ({"selection_rate": 0.05}, 150):
        audit.cutoff = audit.cutoff_for(**target)
        assert audit.metrics()["flagged"].sum() == people
        assert audit.cutoff == round(audit.cutoff, 6)
    audit.cutoff = audit.cutoff_for(tpr=0.9)
    assert 0.9 <= audit.metrics(overall=True).loc["(all)", "tpr"] < 0.901


def test_ties_say_what_was_reached(audit):
    with pytest.warns(fw.DataWarning, match="never split.*cutoff of 9 gives flagged=383"):
        assert audit.cutoff_for(flagged=500) == 9


@pytest.mark.parametrize("inclusive", [False, True])
def test_decisions_are_those_that_were_audited(audit_of, frame, reloaded, inclusive):
    frame = frame.assign(tenths=frame["tenths"].astype("float32")).set_axis(frame.index + 5)
    audit = audit_of(
        frame,
        score="tenths",
        group=["g", "site"],
        bins={"site": [9, 30]},
        inclusive=inclusive,
        cutoff=0.3,
        reference=None,
        group_cutoffs={("b", "10-30"): 0.6},
    )
    is_own = (frame["g"] == "b") & frame["site"].between(10, 30)
    tenths, cutoffs = (10 * frame["tenths"]).round(), np.where(is_own, 6, 3)
    expected = tenths >= cutoffs if inclusive else tenths > cutoffs
    assert expected.sum() == audit.metrics()["flagged"].sum()
    for each in (audit, reloaded(audit)):
        pd.testing.assert_series_equal(each.decide(frame), expected, check_names=False)


def test_an_unseen_group_gets_the_shared_cutoff(audit_of):
    with pytest.warns(fw.DataWarning, match="such as 'z'. They get the shared cutoff"):
        found = audit_of(group_cutoffs={"b": 0.7}).decide({"risk": [0.6, 0.6], "g": ["b", "z"]})
    assert found.tolist() == [False, True]


def test_a_missing_score_is_not_a_no(audit_of):
    with pytest.warns(fw.DataWarning, match="missing, not a no"):
        assert audit_of().decide({"risk": [0.6, None]}).tolist() == [True, pd.NA]


def test_own_cutoffs_need_the_group(audit_of):
    with pytest.raises(fw.InputError, match="needs 'g'"):
        audit_of(group_cutoffs={"b": 0.7}).decide({"risk": [0.6]})


def test_the_scorer_agrees_with_fairlearn_in_parallel(frame):
    features, y = frame[["risk"]].assign(g=frame["g"].factorize()[0]), frame["y"]
    scoring, folds = fw.scorer("fpr", group="g"), KFold(3)
    found = cross_validate(
        LogisticRegression(),
        features,
        y,
        scoring=scoring,
        cv=folds,
        n_jobs=2,
        return_estimator=True,
    )
    expected = [
        -false_positive_rate_difference(
            y[rows], model.predict(features.loc[rows]), sensitive_features=features["g"][rows]
        )
        for model, (_, rows) in zip(found["estimator"], folds.split(features), strict=True)
    ]
    assert found["test_score"] == pytest.approx(expected)
    search = GridSearchCV(
        LogisticRegression(), {"C": [1]}, scoring=fw.scorer("fpr", group=1), cv=folds, n_jobs=2
    )
    assert search.fit(features.to_numpy(), y).best_score_ == pytest.approx(np.mean(expected))


def test_audits_of_opposite_outcomes_are_compared_with_a_warning(compas):
    columns = {"score": "decile_score", "group": "sex", "cutoff": 4}
    before = fw.Audit(compas[::2], outcome="two_year_recid", favorable=False, **columns)
    later = compas[1::2].rename(columns={"two_year_recid": "repaid"})
    after = fw.Audit(later, outcome="repaid", favorable=True, **columns)
    with pytest.warns(fw.DataWarning) as said:
        fw.compare(before, after)
    assert ["outcome" in str(each.message) for each in said] == [True, False]
