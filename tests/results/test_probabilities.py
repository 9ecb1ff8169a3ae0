"""Is the probability right, and is it worth acting on?"""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.metrics import brier_score_loss, roc_auc_score

import fairwidgets as fw

# What dcurves 1.1.7 gives. It is not installed, since it holds pandas back a major version.
BY_DCURVES = {
    "net_benefit": [0.341667, 0.246667, 0.09, -0.045, 0.346111, 0.256667, 0.105, -0.09],
    "treat_all": [0.344444, 0.213333, -0.18, -1.95, 0.338889, 0.206667, -0.19, -1.975],
}


def test_the_summary_agrees_with_statsmodels_and_scikit_learn(audit_of, frame):
    summary = audit_of().calibration_summary()
    for group, rows in frame.groupby("g"):
        own, odds, binomial = summary.loc[group], logit(rows["risk"]), sm.families.Binomial()
        fits = {
            "slope": sm.GLM(rows["y"], sm.add_constant(odds), binomial).fit(),
            "intercept": sm.GLM(rows["y"], np.ones(len(rows)), binomial, offset=odds).fit(),
        }
        for name, fit in fits.items():
            expected = [fit.params.iloc[-1], *fit.conf_int().iloc[-1]]
            assert own[[name, f"{name}_low", f"{name}_high"]].tolist() == pytest.approx(
                expected, abs=1e-5
            )
        assert own["brier"] == pytest.approx(brier_score_loss(rows["y"], rows["risk"]))
        assert own["observed_expected"] == pytest.approx(rows["y"].sum() / rows["risk"].sum())


def test_the_summary_survives_saving(audit_of, reloaded):
    audit, figures = audit_of(), ["observed_expected", "intercept", "slope", "brier"]
    loaded = reloaded(audit).calibration_summary()
    np.testing.assert_allclose(loaded[figures], audit.calibration_summary()[figures], atol=0.01)


def test_a_group_with_one_outcome_has_no_slope_and_says_so(audit_of, frame):
    summary = audit_of(frame.assign(y=frame["y"].where(frame["g"] != "c", 0))).calibration_summary()
    assert np.isnan(summary.loc["c", "slope"])
    assert np.isnan(summary.loc["c", "brier_high"])
    assert "no slope" in summary.loc["c", "note"]


@pytest.mark.filterwarnings("ignore:The default cutoff")
def test_a_few_people_with_no_outcome_do_not_rule_out_a_benefit():
    audit = fw.Audit(score=[0.01, 0.2] * 40, outcome=[0] * 79 + [1], group=[0] * 40 + [1] * 40)
    found = audit.decision_curve([0.05]).loc[(0, 0.05)]
    assert found["net_benefit"] < 0 < found["high"]


def test_net_benefit_agrees_with_dcurves():
    row = np.arange(600)
    chance = (row * 37 % 99 + 1) / 100 - 0.005
    outcome, group = row * 53 % 101 / 101 < chance * 0.8, np.where(row % 3 == 0, "a", "b")
    curve = fw.Audit(score=chance, outcome=outcome, group=group).decision_curve(
        [0.1, 0.25, 0.5, 0.8]
    )
    np.testing.assert_allclose(curve[list(BY_DCURVES)], pd.DataFrame(BY_DCURVES), atol=1e-6)


@pytest.mark.parametrize("method", ["decision_curve", "calibration_summary"])
def test_a_score_that_is_no_probability_gets_the_reason(audit, method):
    with pytest.raises(fw.InputError, match=r"needs a probability.*runs from 1 to 10"):
        getattr(audit, method)()


def test_the_overall_row_is_of_everyone_at_their_own_cutoff(audit_of, frame):
    overall = audit_of(group_cutoffs={"b": 0.7}).metrics(overall=True).loc["(all)"]
    flagged = frame["risk"] > np.where(frame["g"] == "b", 0.7, 0.5)
    assert overall["fpr"] == pytest.approx(flagged[frame["y"] == 0].mean())
    assert overall["auc"] == pytest.approx(roc_auc_score(frame["y"], frame["risk"]))


@pytest.mark.parametrize(
    "given", [{}, {"covariates": "stratum"}, {"group": ["g", "stratum"], "group_by": "g"}]
)
def test_by_takes_any_column(audit_of, frame, given):
    audit, alone = audit_of(**given), audit_of(frame[frame["stratum"] == "mid"])
    pd.testing.assert_frame_equal(audit.metrics(by="stratum").loc["mid"], alone.metrics())
    # Calibration is judged on slices of the whole audit's scores.
    found, expected = audit.criteria(by="stratum").loc["mid"], alone.criteria()
    assert found.drop("calibration", level=1).equals(expected.drop("calibration", level=1))


def test_by_splits_crossed_groups_and_keeps_their_cutoffs(audit_of):
    audit = audit_of(
        group=["g", "stratum"], reference=("a", "low"), group_cutoffs={("b", "mid"): 0.8}
    )
    whole = dict(zip(audit.confusion().index, audit.confusion().to_numpy().tolist(), strict=True))
    assert audit.confusion(by="stratum").loc["mid"].loc["b"].tolist() == whole["b", "mid"]


def test_by_a_column_that_was_not_saved_is_refused(audit_of, reloaded):
    with pytest.raises(fw.InputError, match="stratum"):
        reloaded(audit_of()).metrics(by="stratum")
