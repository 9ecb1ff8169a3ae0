"""`fw.scorer`, in scikit-learn's cross-validation and searches."""

import numpy as np
import pytest
import sklearn
from fairlearn.metrics import MetricFrame, false_positive_rate, false_positive_rate_difference
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, TunedThresholdClassifierCV, cross_validate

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
        LogisticRegression(), {}, scoring=fw.scorer("fpr", group=1), cv=folds, n_jobs=2
    )
    assert search.fit(features.to_numpy(), y).best_score_ == pytest.approx(np.mean(expected))


@pytest.fixture
def weighted(frame):
    features = frame[["risk"]].assign(g=frame["g"].factorize()[0])
    weights = np.random.default_rng(0).integers(0, 6, len(frame)) / 2
    return features, frame["y"].to_numpy(), weights


def widest_gap(metric, found, features, y, weights):
    by_group = MetricFrame(
        metrics=metric,
        y_true=y,
        y_pred=found,
        sensitive_features=features["g"],
        sample_params={"sample_weight": weights},
    )
    return by_group.difference()


def on_every_row(y):
    return [(np.arange(len(y)), np.arange(len(y)))]


def test_a_search_with_several_scorers_hands_it_the_weights(weighted):
    features, y, weights = weighted
    scoring = {
        "a": "accuracy",
        "fpr": fw.scorer("fpr", group="g"),
        "auc": fw.scorer("auc", group="g"),
    }
    search = GridSearchCV(LogisticRegression(), {}, scoring=scoring, refit="a", cv=on_every_row(y))
    search.fit(features, y, sample_weight=weights)
    for name, metric, found in (
        ("fpr", false_positive_rate, search.predict(features)),
        ("auc", roc_auc_score, search.predict_proba(features)[:, 1]),
    ):
        expected = -widest_gap(metric, found, *weighted)
        assert search.cv_results_[f"mean_test_{name}"][0] == pytest.approx(expected)


def test_with_routing_it_must_be_told_whether_to_take_the_weights(weighted):
    features, y, weights = weighted

    def scored(scoring):
        model = LogisticRegression().set_fit_request(sample_weight=True)
        search = GridSearchCV(model, {}, scoring=scoring, cv=on_every_row(y))
        return search.fit(features, y, sample_weight=weights)

    with sklearn.config_context(enable_metadata_routing=True):
        with pytest.raises(UnsetMetadataPassedError, match="set_score_request"):
            scored(fw.scorer("fpr", group="g"))
        for is_wanted, used in ((True, weights), (False, np.ones(len(y)))):
            search = scored(fw.scorer("fpr", group="g").set_score_request(sample_weight=is_wanted))
            gap = widest_gap(false_positive_rate, search.predict(features), features, y, used)
            assert search.best_score_ == pytest.approx(-gap)


@pytest.mark.parametrize("tool", [RFECV, TunedThresholdClassifierCV])
def test_a_tool_that_hides_the_groups_is_named(weighted, tool):
    features, y, _ = weighted
    with pytest.raises(fw.InputError, match=tool.__name__):
        tool(LogisticRegression(), scoring=fw.scorer("fpr", group="g")).fit(features, y)
