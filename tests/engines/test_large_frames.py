"""The short cuts that memory takes on many rows change no number."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import fairwidgets as fw


@pytest.mark.parametrize(("groups", "digits"), [(3, 12), (3, 3), (9, 12)])
def test_counts_auc_and_median(groups, digits):
    rng, n = np.random.default_rng(4), 400_000
    score = rng.normal(600, 50, n).round(digits - 3)
    outcome = rng.normal(score, 40) > 620
    frame = pd.DataFrame({"s": score, "y": outcome, "g": rng.integers(0, groups, n)})
    audit = fw.Audit(frame, score="s", outcome="y", group="g")
    assert audit.cutoff == np.median(score)
    for group, part in frame.groupby("g"):
        cells = confusion_matrix(part.y, part.s > audit.cutoff).ravel().tolist()
        assert audit.confusion().loc[group, ["tn", "fp", "fn", "tp"]].tolist() == cells
        expected = roc_auc_score(part.y, part.s)
        assert audit.metrics().loc[group, "auc"] == pytest.approx(expected, abs=1e-12)
