"""`audit.amounts()`, against pandas and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

import fairwidgets as fw
from fairwidgets.core.results.amounts.same_score import bands_of
from tests.samples.amounts import patients, priced_loans

COLUMNS = "n value low high difference difference_low difference_high ratio p_value verdict"


@pytest.fixture(scope="module")
def loans():
    return priced_loans()


@pytest.fixture(scope="module")
def sick():
    return patients()


def welch(own, base):
    return CompareMeans(DescrStatsW(own), DescrStatsW(base))


def test_symmetric_amounts_have_exactly_welchs_interval_and_test():
    half = np.random.default_rng(1).normal(size=(2, 20))
    own, base = 10 + 3 * np.r_[half[0], -half[0]], 9 + np.r_[half[1, :9], -half[1, :9]]
    audit = fw.Audit(amount=np.r_[own, base], group=["b"] * 40 + ["a"] * 18, reference="a")
    table = audit.amounts()
    row = table.loc[("b", "amount")]
    assert table.columns.tolist() == COLUMNS.split()
    assert table.index.names == ["group", "amount"]
    assert [row.low, row.high] == pytest.approx(DescrStatsW(own).tconfint_mean())
    expected = welch(own, base).tconfint_diff(usevar="unequal")
    assert [row.difference_low, row.difference_high] == pytest.approx(expected)
    assert row.p_value == pytest.approx(welch(own, base).ttest_ind(usevar="unequal")[1])
    assert (row.n, row.ratio) == (40, pytest.approx(10 / 9))


def test_skew_lengthens_the_interval_on_the_side_of_the_tail_and_warns():
    random = np.random.default_rng(2)
    own, base = random.lognormal(0, 1.5, 60), random.normal(3, 0.1, 500)
    audit = fw.Audit(amount=np.r_[own, base], group=["b"] * 60 + ["a"] * 500)
    with pytest.warns(fw.DataWarning, match="long tail.*'b'"):
        row = audit.amounts().loc[("b", "amount")]
    low, high = welch(own, base).tconfint_diff(usevar="unequal")
    assert row.difference_low == pytest.approx(low)
    assert row.difference_high > high + 0.1


@pytest.mark.filterwarnings("ignore:.*long tail")
@pytest.mark.parametrize("seed", range(12))
def test_the_interval_reaches_zero_at_the_level_of_the_p_value(seed):
    random = np.random.default_rng(seed)
    amount = np.r_[random.lognormal(0.6, 1, 40), random.lognormal(0, 1, 70)]
    audit = fw.Audit(amount=amount, group=["b"] * 40 + ["a"] * 70)
    p_value = audit.amounts().loc[("b", "amount"), "p_value"]
    audit.confidence = np.clip(1 - p_value, 0.5, 0.9999)
    row = audit.amounts().loc[("b", "amount")]
    if 1e-4 < p_value < 0.5:
        assert min(abs(row.difference_low), abs(row.difference_high)) < 1e-6
    else:
        assert (row.difference_low > 0 or row.difference_high < 0) == (p_value < 0.5)


def test_filters_strata_and_crossed_groups_follow_pandas(loans):
    audit = fw.Audit(loans, amount=["rate", "fees"], group=["race", "sex"], covariates="product")
    audit.where = {"product": ["fixed", "variable"]}
    kept = loans[loans["product"] != "bridge"]
    table = audit.amounts(by="product")
    for (product, race, sex), rows in kept.groupby(["product", "race", "sex"]):
        for name in ("rate", "fees"):
            row = table.loc[(product, (race, sex), name)]
            assert (row.n, row.value) == (len(rows), pytest.approx(rows[name].mean()))


def test_by_takes_a_column_that_the_audit_was_not_built_with(sick):
    audit = fw.Audit(sick, score="score", amount="illnesses", group="group", cutoff=4000)
    flagged = sick[sick.score > 4000].groupby(["sex", "group"]).illnesses.mean()
    assert audit.amounts("flagged", by="sex").value.tolist() == pytest.approx(flagged.tolist())
    everyone = sick.groupby(["sex", "group"]).illnesses.mean()
    assert audit.amounts(by="sex").value.tolist() == pytest.approx(everyone.tolist())


def test_weights_give_the_robust_regressions_gap_whatever_their_scale(loans):
    pair = loans[loans.race != "C"]
    table = fw.Audit(pair, amount="rate", group="race", weight="weight").amounts()
    fit = smf.wls("rate ~ race", pair, weights=pair.weight).fit(cov_type="HC1")
    row = table.loc[("B", "rate")]
    assert row.difference == pytest.approx(fit.params.iloc[1])
    width = np.diff(fit.conf_int().iloc[1])[0]
    assert row.difference_high - row.difference_low == pytest.approx(width, rel=0.01)
    scaled = fw.Audit(pair, amount="rate", group="race", weight=pair.weight / 1e4).amounts()
    pd.testing.assert_frame_equal(scaled, table)


def test_a_frequency_table_equals_its_rows(sick):
    lines = sick.groupby(["group", "illnesses"]).size().rename("people").reset_index()
    pd.testing.assert_frame_equal(
        fw.Audit(lines, amount="illnesses", group="group", count="people").amounts(),
        fw.Audit(sick, amount="illnesses", group="group").amounts(),
    )


def test_clusters_widen_the_interval_as_a_clustered_regression_does():
    random = np.random.default_rng(3)
    person = np.repeat(np.arange(300), 8)
    frame = pd.DataFrame({"person": person, "group": np.where(person % 2, "a", "b")})
    frame["cost"] = 50 + random.normal(0, 3, 300)[person] + random.normal(size=len(person))
    row = fw.Audit(frame, amount="cost", group="group", cluster="person").amounts().iloc[1]
    fit = smf.ols("cost ~ group", frame).fit(cov_type="cluster", cov_kwds={"groups": person})
    width = np.diff(fit.conf_int().iloc[1])[0]
    assert row.difference_high - row.difference_low == pytest.approx(width, rel=0.25)


def test_a_large_origin_costs_no_digits(loans):
    plain = fw.Audit(loans, amount="rate", group="race").amounts()
    shifted = fw.Audit(loans.assign(rate=loans.rate + 1e9), amount="rate", group="race").amounts()
    gaps = ["difference", "difference_low", "difference_high"]
    np.testing.assert_allclose(shifted[gaps], plain[gaps], atol=1e-6)


def test_errors_of_a_model_that_predicts_the_amount(sick):
    audit = fw.Audit(sick, score="score", amount="cost", group="group", cutoff=4000)
    error = sick.score - sick.cost
    signed = audit.amounts("error")
    assert signed.value.tolist() == pytest.approx(error.groupby(sick.group).mean().tolist())
    assert signed.ratio.isna().all()
    absolute = audit.amounts("absolute_error").value.tolist()
    assert absolute == pytest.approx(error.abs().groupby(sick.group).mean().tolist())


def test_the_gap_at_the_same_score_is_a_robust_regressions(sick):
    audit = fw.Audit(sick, score="score", amount=["illnesses", "cost"], group="group", cutoff=4000)
    table = audit.amounts("same_score")
    banded = sick.assign(band=bands_of(sick.score.to_numpy(), np.ones(len(sick)), wanted=39))
    for name in ("illnesses", "cost"):
        fit = smf.ols(f"{name} ~ group + C(band) * score", banded).fit(cov_type="HC1")
        row = table.loc[("B", name)]
        assert row.difference == pytest.approx(fit.params["group[T.B]"])
        width = np.diff(fit.conf_int().loc["group[T.B]"])[0]
        assert row.difference_high - row.difference_low == pytest.approx(width, rel=0.03)
        assert row.value == pytest.approx(table.loc[("A", name), "value"] + row.difference)
    assert table.loc[("B", "illnesses"), "difference_low"] > 0.5
    assert (
        table.loc[("B", "cost"), "difference_low"] < 0 < table.loc[("B", "cost"), "difference_high"]
    )


def test_groups_with_no_scores_in_common_have_no_gap_at_the_same_score():
    score = np.r_[np.full(60, 1), np.full(60, 2)]
    amount = np.random.default_rng(0).normal(10, 1, 120)
    audit = fw.Audit(score=score, amount=amount, group=["a"] * 60 + ["b"] * 60, cutoff=1)
    row = audit.amounts("same_score").loc[("b", "amount")]
    assert np.isnan(row.difference)
    assert row.verdict == "inconclusive"


@pytest.mark.parametrize("seed", range(10))
def test_bands_keep_equal_scores_together_and_hold_twenty_people(seed):
    random = np.random.default_rng(seed)
    scores = random.exponential(random.choice([1, 5, 100]), random.integers(25, 900)).round()
    band = pd.Series(bands_of(scores, np.ones(len(scores)), wanted=30))
    assert band.value_counts().min() >= 20
    assert (band.groupby(scores).nunique() == 1).all()
    assert band.groupby(scores).first().is_monotonic_increasing


def test_equal_amounts_have_no_gap_and_no_doubt():
    row = fw.Audit(amount=[0.1] * 30, group=["a"] * 20 + ["b"] * 10).amounts().iloc[1]
    assert (row.difference, row.p_value, row.verdict) == (pytest.approx(0), 1, "within")


NEED_A_DECISION = {
    **dict.fromkeys(["confusion", "metrics", "disparities", "sweep", "impact", "criteria"], ()),
    **dict.fromkeys(["calibration", "calibration_summary", "calibration_test"], ()),
    **dict.fromkeys(["decision_curve", "trade_off", "label_bias", "compare_models", "scan"], ()),
    "adverse_impact": (),
    "equalize": ("selection_rate",),
    "adjusted": ("selection_rate",),
    "decide": ({"rate": [1.0], "race": ["A"]},),
    "rows": ("A", "flagged"),
}


@pytest.mark.parametrize("method", NEED_A_DECISION)
def test_with_amounts_alone_nothing_pretends_that_there_is_a_decision(loans, method):
    audit = fw.Audit(loans, amount="rate", group="race", covariates="sex")
    with pytest.raises(fw.InputError, match="has only amounts"):
        getattr(audit, method)(*NEED_A_DECISION[method])


def test_what_a_kind_needs_is_named(loans, sick, tmp_path):
    with pytest.raises(fw.InputError, match="needs a score"):
        fw.Audit(loans, amount="rate", group="race").amounts("same_score")
    with pytest.raises(fw.InputError, match="amount="):
        fw.Audit(sick, score="score", group="group", cutoff=4000).amounts()
    audit = fw.Audit(sick, score="score", amount="cost", group="group", cutoff=4000)
    with pytest.raises(fw.InputError, match="needs the rows"):
        fw.load(audit.save(tmp_path / "audit.json")).amounts("flagged")
