"""`fw.scorer`, in scikit-learn's cross-validation and searches."""

import numpy as np
import pytest
from fairlearn.metrics import false_positive_rate_difference
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

import fairwidgets as fw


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
