from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import fairwidgets as fw
from tests.samples.simple import people

DEFINITIONS = {
    "dem_parity": lambda y, flagged: flagged.sum(),
    "prop_parity": lambda y, flagged: flagged.mean(),
    "equal_odds": metrics.recall_score,
    "pred_rate_parity": metrics.precision_score,
    "acc_parity": metrics.accuracy_score,
    "fnr_parity": lambda y, flagged: 1 - metrics.recall_score(y, flagged),
    "fpr_parity": lambda y, flagged: 1 - metrics.recall_score(y, flagged, pos_label=0),
    "npv_parity": partial(metrics.precision_score, pos_label=0),
    "spec_parity": partial(metrics.recall_score, pos_label=0),
    "mcc_parity": metrics.matthews_corrcoef,
}


def expected_table(frame, measure, predictions):
    parts = [frame.g == group for group in "bac"]
    values = np.array([measure(frame.y[part], predictions[part]) for part in parts])
    return np.array([values, values / values[0], [part.sum() for part in parts]])


def test_every_figure_of_the_r_package_on_its_tutorial(reference_folder):
    rows = pd.read_csv(reference_folder / "tutorial_validation.csv")
    expected = pd.read_csv(reference_folder / "tutorial_expected.csv")
    assert len(expected) == 154
    calls = expected.groupby(["function", "group_column", "probs", "cutoff", "base"], dropna=False)
    for (function, group, probs, cutoff, base), figures in calls:
        result = getattr(fw.parity, function)(
            data=rows,
            outcome="Two_yr_Recidivism",
            group=group,
            probs=probs,
            cutoff=cutoff,
            base=base,
        )
        assert result.metric.columns.tolist() == figures.group.tolist()
        wanted = figures[["value", "parity", "size"]].to_numpy().T
        np.testing.assert_allclose(result.metric, wanted, rtol=0, atol=1e-9, err_msg=function)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_each_function_matches_scikit_learn(name):
    frame, function = people(0), getattr(fw.parity, name)
    flagged = (frame.s > 0.4).astype(int)
    expected = expected_table(frame, DEFINITIONS[name], flagged)
    for result in (
        function(frame, "y", "g", "s", None, "0", 0.4, "b"),
        function(frame, "y", "g", probs=frame.s.tolist(), cutoff=0.4, base="b"),
        function(frame, "y", "g", preds=flagged.to_numpy(), base="b"),
        function(frame.assign(p=flagged), "y", "g", preds="p", base="b"),
    ):
        assert result.metric.columns.tolist() == ["b", "a", "c"]
        assert result.metric.to_numpy() == pytest.approx(expected)


def test_roc_parity_matches_scikit_learn():
    frame = people(1)
    expected = expected_table(frame, metrics.roc_auc_score, frame.s)
    assert fw.parity.roc_parity(frame, "y", "g", "s", "b").metric.to_numpy() == pytest.approx(
        expected
    )


def test_probabilities_follow_outcome_base_and_a_low_auc_is_not_flipped():
    frame = people(1)
    with pytest.warns(fw.DataWarning, match="reversed"):
        result = fw.parity.roc_parity(frame, "y", "g", "s", "b", outcome_base=1)
    expected = expected_table(frame.assign(y=1 - frame.y), metrics.roc_auc_score, frame.s)
    assert result.metric.to_numpy() == pytest.approx(expected)
    assert (result.metric.iloc[0] < 0.5).all()


def test_a_ratio_to_a_base_of_zero_is_undefined():
    frame = pd.DataFrame({"y": [0, 1, 0, 1], "p": [0, 1, 1, 1], "g": list("aabb")})
    result = fw.parity.fpr_parity(frame, "y", "g", preds="p")
    assert result.metric.loc["FPR"].tolist() == [0, 1]
    assert result.metric.loc["FPR Parity"].isna().all()
    assert "undefined" in repr(result)
