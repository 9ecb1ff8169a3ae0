"""Is there a less discriminatory model, and has the gap changed?"""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.meta_analysis import effectsize_smd

import fairwidgets as fw


def test_halving_a_score_is_no_better_model(audit_of, frame):
    audit = audit_of(frame.assign(half=frame["risk"] / 2), score=["risk", "half"], cutoff=0.4)
    assert audit.compare_models().loc[("half", "c"), "gap_difference"] < -0.2
    matched = audit.compare_models(match="selection_rate")
    assert matched.loc["half", "gap"].tolist() == matched.loc["risk", "gap"].tolist()
    assert matched.loc[
        ("half", "c"), ["gap_difference_low", "gap_difference_high"]
    ].tolist() == pytest.approx([0, 0], abs=1e-6)


def test_the_difference_of_gaps_is_that_of_a_paired_regression(audit_of, frame, reloaded):
    audit = audit_of(score=["risk", "decile"], cutoff={"risk": 0.45, "decile": 6})
    rows = frame[frame["y"] == 0].assign(
        change=lambda each: (each["decile"] > 6).astype(int) - (each["risk"] > 0.45)
    )
    low, high = smf.ols("change ~ g", rows).fit(cov_type="HC0").conf_int().loc["g[T.b]"]
    ends = ["gap_difference_low", "gap_difference_high"]
    assert audit.compare_models().loc[("decile", "b"), ends].tolist() == pytest.approx(
        [low, high], abs=1e-5
    )
    unpaired = reloaded(audit).compare_models().loc[("decile", "b")]
    assert unpaired[ends[0]] < low < high < unpaired[ends[1]]
    assert "rows are not held" in unpaired["note"]


def test_compare_needs_no_rows(audit_of, frame, tmp_path):
    halves = (
        frame[::2],
        frame[1::2].assign(
            risk=lambda rows: rows["risk"].where(rows["g"] != "c", rows["risk"] / 2)
        ),
    )
    paths = [audit_of(rows).save(tmp_path / f"{n}.json") for n, rows in enumerate(halves)]
    found = fw.compare(*paths, "selection_rate").droplevel("metric")
    both = [rows.assign(later=n, flagged=(rows["risk"] > 0.5) * 1) for n, rows in enumerate(halves)]
    fit = smf.ols("flagged ~ g * later", both[0].combine_first(both[1])).fit(cov_type="HC0")
    for group in "bc":
        term = f"g[T.{group}]:later"
        expected = [fit.params[term], *fit.conf_int().loc[term]]
        assert found.loc[group, ["change", "low", "high"]].tolist() == pytest.approx(
            expected, abs=0.006
        )
    assert found.loc["c", "p_value"] < 0.001 < found.loc["b", "p_value"]


def test_compare_says_what_does_not_line_up(audit_of, frame):
    with pytest.warns(fw.DataWarning, match="Only one audit has 'c'"):
        fw.compare(audit_of(), audit_of(frame[frame["g"] != "c"]))
    with pytest.raises(fw.InputError, match="Set group_by alike"):
        fw.compare(audit_of(), audit_of(group="stratum", reference="low"))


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
