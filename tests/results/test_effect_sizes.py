"""Standardized differences and marginal effects agree with statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.meta_analysis import effectsize_smd


def test_standardized_differences(audit_of, frame):
    found, scores = audit_of().distances().loc["b"], frame.groupby("g")["risk"]
    own, base = scores.agg(["mean", "std", "size"]).loc[["b", "a"]].to_numpy()
    effect, variance = effectsize_smd(*own, *base)
    expected = effect + 1.96 * np.sqrt(variance) * np.array([-1, 1])
    assert found[["cohens_d_low", "cohens_d_high"]].tolist() == pytest.approx(expected, abs=0.003)
    assert found["smd"] == pytest.approx((own[0] - base[0]) / frame["risk"].std(), rel=1e-3)


def test_marginal_effects_agree_with_statsmodels(audit_of, frame):
    rows = frame[frame["g"] != "c"].assign(flagged=lambda each: (each["risk"] > 0.5) * 1)
    margins = smf.logit("flagged ~ g + w", rows).fit(disp=0).get_margeff(dummy=True)
    found = audit_of(rows).adjusted("selection_rate", ["w"]).iloc[1:]
    np.testing.assert_allclose(found["marginal_effect"], margins.margeff, atol=1e-6)
    ends = found[["marginal_effect_low", "marginal_effect_high"]]
    np.testing.assert_allclose(ends, margins.conf_int(), atol=1e-5)
