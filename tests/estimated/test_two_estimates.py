"""Weighting against pandas, the regression against statsmodels, and the span of both."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import fairwidgets as fw
from tests.samples.estimated import COLUMNS, applicants, lender

CHANCES = list(COLUMNS.values())
Z = 1.959964

pytestmark = pytest.mark.filterwarnings("ignore:The amount 'price' is missing")


@pytest.fixture(scope="module")
def frame():
    frame = applicants()
    random = np.random.default_rng(1)
    return frame.assign(
        approved=frame["score"] > 0.5,
        one=1.0,
        w=random.lognormal(sigma=0.5, size=len(frame)),
        price=frame["price"].mask(random.random(len(frame)) < 0.1),
    )


def by_pandas(rows, y, weight="one"):
    shares = rows[CHANCES].mul(rows[weight], axis=0)
    return (shares.mul(rows[y], axis=0).sum() / shares.sum()).to_numpy()


def by_statsmodels(rows, y, weight="one"):
    return sm.WLS(rows[y].astype(float), rows[CHANCES], weights=rows[weight]).fit(cov_type="HC0")


def assert_both_estimates(table, rows, y, weight="one"):
    """The reference is the first group."""
    weighted, linear = by_pandas(rows, y, weight), by_statsmodels(rows, y, weight).params.to_numpy()
    assert_allclose(table["value"], weighted)
    assert_allclose(table["difference"], weighted - weighted[0], atol=1e-12)
    assert_allclose(table["difference_linear"], linear - linear[0], atol=1e-10)


@pytest.mark.parametrize("weight", ["one", "w"])
def test_rates_and_amounts_equal_pandas_and_statsmodels(frame, weight):
    audit = lender(frame, amount="price", weight=None if weight == "one" else weight)
    assert_both_estimates(audit.disparities("selection_rate"), frame, "approved", weight)
    assert_both_estimates(audit.disparities("fpr"), frame.query("repaid == 0"), "approved", weight)
    assert_both_estimates(audit.disparities("ppv"), frame.query("approved"), "repaid", weight)
    assert_both_estimates(audit.amounts(), frame.dropna(), "price", weight)


def test_counts_are_expected_ones_and_hold_everyone_once(frame):
    audit = lender(frame)
    assert_allclose(audit.confusion()["fp"], frame.query("approved and repaid == 0")[CHANCES].sum())
    assert audit.metrics(overall=True).loc["(all)", "n"] == pytest.approx(len(frame))
    assert "6,000 people" in repr(audit)


@pytest.mark.parametrize("inclusive", [False, True])
def test_both_follow_the_cutoff_and_the_model(frame, inclusive):
    rows = frame.assign(other=frame["score"].round(1).astype("float32"))
    audit = lender(rows, score=["score", "other"], inclusive=inclusive)
    for model, cutoff in [("score", 0.7), ("other", 0.7), ("other", 0.3)]:
        audit.update(model=model, cutoff=cutoff)
        y = rows[model].ge(cutoff) if inclusive else rows[model].gt(cutoff)
        assert_both_estimates(audit.disparities("selection_rate"), rows.assign(y=y), "y")


def test_the_interval_spans_the_sandwich_interval_of_each_estimator(frame):
    gap = lender(frame, weight="w").disparities("selection_rate").loc["Black"].iloc[0]
    linear = by_statsmodels(frame, "approved", "w").t_test([-1, 1, 0, 0]).conf_int()[0]
    shares = frame[CHANCES].mul(frame["w"], axis=0).to_numpy()
    residuals = frame[["approved"]].to_numpy() - by_pandas(frame, "approved", "w")
    influence = shares * residuals / shares.sum(axis=0)
    error = np.linalg.norm(influence[:, 1] - influence[:, 0])
    assert gap["difference_linear"] < gap["difference"] < 0
    assert gap["difference_low"] == pytest.approx(linear[0], abs=0.002)
    assert gap["difference_high"] == pytest.approx(gap["difference"] + Z * error, abs=0.001)


def test_the_p_value_is_where_the_span_reaches_zero(frame):
    audit = lender(frame.head(1500))
    p_value = audit.disparities("selection_rate").loc["Hispanic", "p_value"].iloc[0]
    audit.confidence = 1 - p_value
    high = audit.disparities("selection_rate").loc["Hispanic", "difference_high"].iloc[0]
    assert high == pytest.approx(0, abs=1e-4)


def test_on_a_few_people_a_corrected_p_value_agrees_with_its_interval():
    few = lender(applicants(25), covariates="region", where={"region": "north"})
    black = few.adverse_impact().loc["Black"]
    assert black["ratio_high"] > 1
    assert black["p_value"] > 0.05


def test_sure_probabilities_give_what_a_plain_column_does(frame):
    race = frame[CHANCES].idxmax(axis=1)
    rows = frame.assign(race=race.str[2:], **{name: race == name for name in CHANCES})
    estimated, known = lender(rows, amount="price"), lender(rows, amount="price", group="race")
    same = ["value", "low", "high", "difference", "difference_low", "difference_high", "ratio"]
    for result in (lambda audit: audit.disparities(["fpr", "fnr"]), fw.Audit.amounts):
        ours, theirs = result(estimated), result(known)
        assert_allclose(ours[same], theirs.loc[ours.index, same], atol=1e-9)
        assert_allclose(ours["difference_linear"], ours["difference"], atol=1e-9)


def test_an_amount_that_never_varies_has_no_gap(frame):
    gaps = lender(frame.assign(price=9.37), amount="price").amounts().iloc[1:]
    assert (gaps[["difference", "difference_linear"]] == 0).all(axis=None)
    assert (gaps["p_value"] == 1).all()


def test_a_stratum_with_less_than_a_person_in_each_group_is_no_error(frame):
    rows = frame.assign(is_first=frame.index == 0)
    rows.loc[0, CHANCES] = 0.25
    table = lender(rows).adverse_impact(by="is_first").xs(True)
    assert table["n"].tolist() == [0.25] * 4
    assert table["p_value"].isna().all()


def test_groups_that_are_switched_off_stay_in_the_regression(frame):
    pair = lender(frame, groups=["White", "Black"]).disparities("fnr")
    pd.testing.assert_frame_equal(
        pair, lender(frame).disparities("fnr").head(2), check_index_type=False
    )


def test_a_filter_and_by_fit_each_stratum_apart(frame):
    north = frame.query("region == 'north'")
    filtered = lender(frame, covariates="region", where={"region": "north"}, amount="price")
    assert_both_estimates(filtered.disparities("selection_rate"), north, "approved")
    assert_both_estimates(filtered.amounts(), north.dropna(), "price")
    for covariates in ("region", None):
        audit = lender(frame, covariates=covariates, amount="price")
        split = audit.disparities("selection_rate", by="region")
        assert_both_estimates(split.loc["north"], north, "approved")
        assert_both_estimates(audit.amounts(by="region").loc["north"], north.dropna(), "price")


def test_crossed_groups_are_fitted_within_each_level_of_the_other_column(frame):
    audit = lender(frame, crossed=True, reference=("White", "male"))
    women, men = (by_statsmodels(rows, "approved").params for _, rows in frame.groupby("sex"))
    gaps = audit.disparities("selection_rate")["difference_linear"].droplevel("metric")
    assert gaps[[("Black", "female")]].item() == pytest.approx(women["p_Black"] - men["p_White"])
    within = audit.disparities("selection_rate", by="race").loc[("Black", "female")].iloc[0]
    assert within["difference_linear"] == pytest.approx(women["p_Black"] - men["p_Black"])


def test_the_ordinary_column_alone_gives_the_ordinary_results(frame):
    settings = {"amount": "price", "group_cutoffs": {"female": 0.4}}
    audit = lender(frame, crossed=True, group_by="sex", **settings)
    plain = lender(frame, group="sex", **settings)
    for result in ("confusion", "metrics", "disparities", "amounts", "criteria", "rows"):
        pd.testing.assert_frame_equal(getattr(audit, result)(), getattr(plain, result)())
    with pytest.raises(fw.InputError, match="their own cutoffs needs to know each person's group"):
        audit.disparities(by="race")
    with pytest.warns(fw.DataWarning, match="no longer apply"):
        audit.group_by = "race"
    assert audit.group_cutoffs == {}


def test_a_row_with_a_count_stands_for_so_many_people(frame):
    table = frame.head(500).assign(people=np.arange(500) % 4 + 1)
    counted = lender(table, count="people", weight="w", amount="price")
    repeated = lender(table.loc[table.index.repeat(table["people"])], weight="w", amount="price")
    pd.testing.assert_frame_equal(counted.disparities(), repeated.disparities())
    pd.testing.assert_frame_equal(counted.amounts(), repeated.amounts())


def test_a_summary_table_by_place_gives_what_its_people_do():
    places = pd.DataFrame({"b": [0.1, 0.5, 0.9], "hired": [60, 50, 30], "applied": [100] * 3})
    group = fw.Probabilities({"B": "b"})
    summary = fw.Audit(places, selected="hired", count="applied", group=group, reference="B")
    people = places.loc[places.index.repeat(100)]
    people["hired"] = np.tile(np.arange(100), 3) < people["hired"]
    rows = fw.Audit(people, prediction="hired", group=group, reference="B")
    pd.testing.assert_frame_equal(summary.disparities(), rows.disparities())


def test_people_with_no_outcome_count_in_selection_alone(frame):
    rows = frame.assign(repaid=frame["repaid"].where(frame["approved"]))
    with pytest.warns(fw.DataWarning, match="Error rates cannot be known"):
        audit = lender(rows)
    assert_both_estimates(audit.disparities("selection_rate"), rows, "approved")
    assert audit.disparities("fnr")[["value", "difference_linear"]].isna().all(axis=None)


def test_a_metric_that_is_no_rate_has_no_gap_and_cannot_be_checked(frame):
    audit = lender(frame)
    gaps = audit.disparities(["auc", "f1"])
    assert gaps["value"].notna().all()
    assert gaps[["difference", "ratio", "p_value"]].isna().all(axis=None)
    assert gaps["note"].str.contains("only rates are compared").all()
    with pytest.raises(fw.InputError, match="'f1', which is no rate"):
        audit.check("f1")


@pytest.mark.parametrize("favorable", [True, False])
def test_adverse_impact_spans_both_and_gives_no_shortfall(frame, favorable):
    table = lender(frame, favorable=favorable).adverse_impact(against="reference")
    rows = frame.assign(y=frame["approved"] == favorable)
    weighted, linear = by_pandas(rows, "y"), by_statsmodels(rows, "y").params.to_numpy()
    assert_allclose(table["impact_ratio"], weighted / weighted[0])
    assert_allclose(table["impact_ratio_linear"], linear / linear[0])
    black = table.loc["Black"]
    ratios = sorted(black[["impact_ratio", "impact_ratio_linear"]])
    assert black["ratio_low"] < ratios[0] < ratios[1] < black["ratio_high"]
    assert table[["to_four_fifths", "to_parity"]].isna().all(axis=None)


def test_a_gap_that_weighting_would_clear_is_not_cleared():
    audit = lender(applicants(20_000, sharpness=2))
    black = audit.adverse_impact(against="reference").loc["Black"]
    assert black["impact_ratio_linear"] < 0.8 < black["impact_ratio"]
    assert black["below_four_fifths"] is pd.NA
    assert "one estimate is below four fifths" in black["note"]
    result = audit.check("selection_rate")
    assert result.verdict == "inconclusive"
    assert "regression's ratio is beyond the tolerance" in repr(result)
    assert not audit.check("selection_rate", require="within")


def test_findings_rest_on_the_span(frame):
    audit = lender(frame)
    first = audit.findings().iloc[0]
    assert (first["group"], first["metric"], first["verdict"]) == ("Black", "fnr", "outside")
    assert not audit.check("fnr")
    assert lender(applicants(effect=0)).findings()["group"].isna().all()


def test_a_finding_is_not_repeated_for_each_sex(frame):
    found = lender(frame, crossed=True).findings().query("metric == 'fnr'")
    assert found["group"].dropna().tolist() == ["Black", "Hispanic"]
