import numpy as np
import pandas as pd
import pytest
from scipy import special
from statsmodels.formula.api import glm, logit
from statsmodels.genmod.families import Binomial

import fairwidgets as fw
from tests.samples.simple import audit_of, people


def assert_same_fit(table, formula, frame):
    fit = logit(formula, frame).fit(disp=0, tol=1e-12)
    order, fit_order = np.argsort(table.estimate.to_numpy()), np.argsort(fit.params.to_numpy())
    expected = np.column_stack([fit.params, fit.bse, fit.pvalues, np.exp(fit.conf_int())])
    found = table[["estimate", "se", "p_value", "low", "high"]].to_numpy()
    assert found[order] == pytest.approx(expected[fit_order], rel=1e-5)


def test_the_calibration_test_of_points_matches_a_logit_on_the_rows(audit, compas):
    centred = compas.assign(s=compas.decile_score - compas.decile_score.median())
    formula = "two_year_recid ~ s * C(race, Treatment('Caucasian'))"
    assert_same_fit(audit.calibration_test(), formula, centred)


def test_a_probability_is_tested_on_its_log_odds():
    frame = people(1)
    centred = frame.assign(s=special.logit(frame.s) - special.logit(frame.s.median()))
    table = audit_of(frame).calibration_test()
    assert_same_fit(table, "y ~ s * g", centred)
    assert set(table.note) == {"score as log-odds"}


def test_probabilities_of_exactly_0_and_1_can_be_tested():
    frame = people(0, 4000)
    assert {0, 1} <= set(frame.s)
    assert audit_of(frame).calibration_test().se.between(0, 1).all()


def test_a_score_whose_log_odds_bend_gets_a_curve():
    rng = np.random.default_rng(0)
    group = np.repeat([0, 1], 5000)
    risk = special.expit(rng.normal(group - 3, 1.5))
    frame = pd.DataFrame({"g": group, "s": 1000 * risk, "y": (rng.random(10_000) < risk) * 1})
    assert logit("y ~ s * g", frame).fit(disp=0).pvalues["g"] < 0.01
    table = fw.Audit(frame, score="s", outcome="y", group="g").calibration_test()
    assert table.p_value.iloc[2:].min() > 0.05
    assert "curve" in table.note.iloc[0]


def test_weights_that_follow_the_result_get_the_sandwich_error():
    frame = people(1, 4000).assign(w=lambda f: 1 + 9 * (f.s > 0.8))
    table = audit_of(frame, weight="w", cutoff=0.8).adjusted("selection_rate")
    model = glm("I((s > 0.8) * 1) ~ g", frame, family=Binomial(), var_weights=frame.w)
    assert table.se.tolist() == pytest.approx(model.fit(cov_type="HC0").bse.tolist(), rel=0.2)
    assert (table.se >= model.fit(cov_type="HC0").bse.to_numpy() * 0.98).all()


@pytest.mark.parametrize(
    ("metric", "rows", "event"),
    [
        ("fpr", "y == 0", "s > 0.5"),
        ("fnr", "y == 1", "s <= 0.5"),
        ("selection_rate", "y >= 0", "s > 0.5"),
    ],
)
def test_adjusted_matches_a_logit_on_the_rows(metric, rows, event):
    frame = people(1).assign(w=lambda f: f.w + 3)
    table = audit_of(frame).adjusted(metric, ["w", "stratum"])
    assert table.index.tolist() == ["Intercept", "b", "c", "w", "stratum[low]"]
    part = frame.query(rows)
    assert_same_fit(table, "event ~ g + w + stratum", part.assign(event=part.eval(event) * 1))


def test_a_covariate_far_from_zero_is_not_taken_for_separation():
    frame = people(1)
    near, far = (audit_of(frame.assign(w=frame.w + k)).adjusted("fpr", "w") for k in (0, 1.7e9))
    pd.testing.assert_frame_equal(near.iloc[1:], far.iloc[1:], rtol=1e-4)


@pytest.mark.parametrize("dtype", ["float64", "Float64", "category", "string"])
def test_rows_with_a_missing_covariate_are_counted_out(dtype):
    frame = people(1)
    frame["x"] = (frame.w > 2).astype(float).where(frame.index >= 30).astype(dtype)
    with pytest.warns(fw.DataWarning, match="leaves out 30 rows"):
        table = audit_of(frame).adjusted("selection_rate", "x")
    pd.testing.assert_frame_equal(table, audit_of(frame[30:]).adjusted("selection_rate", "x"))


@pytest.mark.parametrize(
    ("covariate", "message"),
    [
        (lambda f: f.s, "'x' \\(separation"),
        (lambda f: (f.s > 0.7) * 1.0, "from 'x' \\(separation"),
        (lambda f: f.g == "b", "singular: 'x'"),
        (lambda f: 7.0, "singular: 'x'"),
        (lambda f: f.index.astype(str), "limits are"),
    ],
)
def test_a_design_with_no_answer_names_its_cause(covariate, message):
    with pytest.raises(fw.InputError, match=message):
        audit_of(people(1).assign(x=covariate)).adjusted("selection_rate", "x")


@pytest.mark.parametrize("group", ["a", "c"])
def test_a_group_with_one_result_is_named(group):
    with pytest.raises(fw.InputError, match=f"within '{group}' everyone"):
        audit_of(people(1), group_cutoffs={group: 1}).adjusted("fpr")


def test_nothing_to_explain():
    with pytest.raises(fw.InputError, match="nothing to explain"):
        audit_of(people(1), cutoff=1).adjusted("fpr")


def test_a_covariate_named_like_a_group_gets_a_term_of_its_own():
    table = audit_of(people(1).assign(b=lambda f: f.w)).adjusted("fpr", "b")
    assert table.index.tolist() == ["Intercept", "b", "c", "b (covariate)"]
