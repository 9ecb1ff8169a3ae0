import numpy as np
import pytest
from sklearn import metrics

import fairwidgets as fw
from tests.samples.simple import SEEDS, audit_of, from_cells, people


def by_scikit_learn(part, flagged, weights):
    both, options = (part.y, flagged.astype(int)), {"sample_weight": weights}
    tpr, tnr = (metrics.recall_score(*both, pos_label=y, **options) for y in (1, 0))
    ppv, npv = (metrics.precision_score(*both, pos_label=y, **options) for y in (1, 0))
    return {
        "prevalence": np.average(part.y, weights=weights),
        "selection_rate": np.average(flagged, weights=weights),
        "tpr": tpr,
        "fnr": 1 - tpr,
        "tnr": tnr,
        "fpr": 1 - tnr,
        "ppv": ppv,
        "fdr": 1 - ppv,
        "npv": npv,
        "for": 1 - npv,
        "accuracy": metrics.accuracy_score(*both, **options),
        "balanced_accuracy": metrics.balanced_accuracy_score(*both, **options),
        "f1": metrics.f1_score(*both, **options),
        "mcc": metrics.matthews_corrcoef(*both, **options),
        "auc": metrics.roc_auc_score(part.y, part.s, **options),
    }


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("inclusive", [False, True])
def test_metrics_match_scikit_learn(seed, weight, inclusive):
    frame = people(seed)
    table = audit_of(frame, weight=weight, inclusive=inclusive).metrics()
    for group, part in frame.groupby("g"):
        flagged = part.s >= 0.5 if inclusive else part.s > 0.5
        expected = by_scikit_learn(part, flagged, weight and part.w)
        assert table.loc[group, list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_sweep_counts_every_cutoff(seed):
    frame = people(seed)
    table = audit_of(frame).sweep(cost_ratio=3).loc["b"]
    part = frame[frame.g == "b"]
    flagged = part.s.to_numpy() > table.index.to_numpy()[:, None]
    fp, fn = (flagged & (part.y == 0).to_numpy()).sum(axis=1), ~flagged @ part.y.to_numpy()
    assert table.fp.tolist() == fp.tolist()
    assert table.cost.to_numpy() == pytest.approx((3 * fp + fn) / len(part))
    assert table.selection_rate.iloc[[0, -1]].tolist() == [1, 0]


@pytest.mark.parametrize("cutoffs", [[], 0.5, "0.5", [np.nan]])
def test_sweep_refuses_what_is_not_a_list_of_cutoffs(cutoffs):
    with pytest.raises(fw.InputError, match="cutoff"):
        audit_of(people(0)).sweep(cutoffs)


def test_an_undefined_rate_is_nan_and_has_a_reason():
    table = from_cells(a=(1, 0, 0, 1), b=(0, 0, 0, 2)).disparities().loc["b"]
    for metric in ("tpr", "auc", "balanced_accuracy", "mcc", "f1"):
        assert table.loc[metric, ["value", "difference", "ratio", "p_value"]].isna().all()
        assert table.loc[metric, "verdict"] == "inconclusive"
        assert "none of those with “y = yes”" in table.loc[metric, "note"]


def test_with_nobody_flagged_the_difference_is_zero_and_the_ratio_undefined():
    audit = from_cells(a=(0, 0, 5, 5), b=(0, 0, 3, 4))
    table = audit.disparities().loc["b"]
    assert table.loc["selection_rate", "difference"] == 0
    assert table.loc["selection_rate", ["ratio", "ratio_low", "ratio_high"]].isna().all()
    assert np.isnan(table.loc["ppv", "value"])
    assert audit.metrics()["ppv"].isna().all()
