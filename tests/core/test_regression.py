import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import logit

import fairwidgets as fw
from tests.core.samples import audit_of, people


def assert_same_fit(table, formula, frame):
    fit = logit(formula, frame).fit(disp=0, tol=1e-12)
    order, fit_order = np.argsort(table.estimate.to_numpy()), np.argsort(fit.params.to_numpy())
    expected = np.column_stack([fit.params, fit.bse, fit.pvalues, np.exp(fit.conf_int())])
    found = table[["estimate", "se", "p_value", "low", "high"]].to_numpy()
    assert found[order] == pytest.approx(expected[fit_order], rel=1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_the_calibration_test_matches_a_logit_on_the_rows(seed):
    frame = people(seed)
    centred = frame.assign(s=frame.s - frame.s.median())
    assert_same_fit(audit_of(frame).calibration_test(), "y ~ s * g", centred)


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
