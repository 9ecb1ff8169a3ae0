"""Beside fairlearn: its metrics, its bootstrap intervals and its threshold search."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.data import CUTOFF, people
from benchmarks.measure import Row, case, duration, faster, fastest, ratio_only
from benchmarks.subjects import audit_of, full_audit


def metric_frame(frame: pd.DataFrame, **options: Any) -> Any:
    from fairlearn import metrics
    from sklearn.metrics import accuracy_score, precision_score

    eight = {
        "n": metrics.count,
        "selection_rate": metrics.selection_rate,
        "tpr": metrics.true_positive_rate,
        "fpr": metrics.false_positive_rate,
        "fnr": metrics.false_negative_rate,
        "tnr": metrics.true_negative_rate,
        "ppv": precision_score,
        "accuracy": accuracy_score,
    }
    return metrics.MetricFrame(
        metrics=eight,
        y_true=frame["outcome"],
        y_pred=(frame["score"] > CUTOFF).astype(int),
        sensitive_features=frame["group"],
        **options,
    )


@case()
def metricframe() -> Iterator[Row]:
    sample = people(1000)
    found = metric_frame(sample).by_group
    np.testing.assert_allclose(audit_of(sample).metrics().loc[found.index, found.columns], found)
    frame = people(10**6)
    [theirs] = fastest(lambda: metric_frame(frame).by_group, repeats=1)
    [ours] = fastest(lambda: full_audit(frame))
    peer = "fairlearn MetricFrame, 8 metrics, one cutoff"
    yield ratio_only(faster("Full audit, 1e6 rows", ours, peer, theirs, 300))


@case()
def intervals() -> Iterator[Row]:
    frame = people(10**4)
    options = {"n_boot": 100, "ci_quantiles": [0.025, 0.975], "random_state": 0}
    [theirs] = fastest(lambda: metric_frame(frame, **options).by_group_ci, repeats=1)
    [ours] = fastest(lambda: audit_of(frame).disparities())
    what = "`Audit` and intervals, 1e4 rows"
    yield faster(what, ours, "MetricFrame, 100 resamples", theirs, 1000)


@case()
def equalize() -> Iterator[Row]:
    from fairlearn.postprocessing import ThresholdOptimizer
    from sklearn.linear_model import LogisticRegression

    frame = people(10**5)
    features = frame[["score"]]
    model = LogisticRegression().fit(features, frame["outcome"])

    def optimizer() -> None:
        ThresholdOptimizer(
            estimator=model,
            constraints="false_positive_rate_parity",
            prefit=True,
            predict_method="predict_proba",
        ).fit(features, frame["outcome"], sensitive_features=frame["group"])

    [theirs] = fastest(optimizer, repeats=3)
    audit = audit_of(frame)
    alone, with_audit = fastest(
        lambda: audit.equalize("fpr", within=0.01),
        lambda: audit_of(frame).equalize("fpr", within=0.01),
    )
    yield faster("`equalize`, 1e5 rows", alone, "fairlearn ThresholdOptimizer", theirs, 50)
    beside = f"{theirs / with_audit:.0f}× faster than ThresholdOptimizer"
    yield Row("The same, with building the audit", duration(with_audit), beside)
