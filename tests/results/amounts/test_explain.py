"""`Audit.explain`, against regressions that statsmodels fits to the same rows."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

import fairwidgets as fw

COVARIATES = ["income", "job", "debt"]
PARTS = [*COVARIATES, "(unexplained)", "(total)"]


def applicants(size=1500, seed=0):
    rng = np.random.default_rng(seed)
    group = rng.choice(["a", "b", "c"], size, p=[0.5, 0.3, 0.2])
    is_b = group == "b"
    income = rng.normal(50 - 6 * is_b, 10)
    job = np.array(["clerk", "driver", "nurse"])[rng.binomial(2, 0.4 + 0.2 * is_b)]
    debt = rng.normal(0.02 * income, 1)
    noise = rng.normal(0, 1 + is_b)
    score = 0.4 * is_b - 0.05 * income + 0.7 * (job == "nurse") + 0.3 * debt + noise
    return pd.DataFrame(
        {
            "group": group,
            "sex": rng.choice(["f", "m"], size),
            "income": income,
            "job": job,
            "debt": debt,
            "score": score,
            "y": score + rng.normal(size=size) > -1.5,
            "w": rng.lognormal(0, 0.6, size),
        }
    )


def audit_of(frame, **settings):
    usual = {"score": "score", "outcome": "y", "group": "group", "reference": "a", "cutoff": -2}
    return fw.Audit(frame, **usual | settings)


def pair_of(frame):
    return frame[frame["group"] != "c"].assign(b=lambda rows: 1.0 * (rows["group"] == "b"))


def by_statsmodels(pair, covariates=COVARIATES, result="score", weight=1.0):
    """Gelbach's own recipe: regress what each covariate adds to the full fit on the group."""
    full = smf.wls(f"{result} ~ b + {' + '.join(covariates)}", pair, weights=weight).fit()
    design = pd.DataFrame(full.model.exog, pair.index, full.params.index)

    def gap_in(values):
        return sm.WLS(values, design[["Intercept", "b"]], weights=weight).fit().params["b"]

    parts = []
    for name in covariates:
        terms = [term for term in design if term.partition("[")[0] == name]
        parts.append(gap_in(design[terms] @ full.params[terms]))
    return np.array([*parts, full.params["b"], gap_in(pair[result])])


def errors_of(table, degrees_of_freedom):
    """An interval is Student's on one side, and longer on the other, where the tail is."""
    margins = np.minimum(table["high"] - table["gap"], table["gap"] - table["low"])
    return margins.to_numpy() / stats.t.ppf(0.975, degrees_of_freedom)


@pytest.mark.parametrize("weight", [None, "w"])
def test_parts_and_robust_errors_equal_statsmodels(weight):
    frame = applicants()
    pair = pair_of(frame)
    weights = pair[weight] if weight else pd.Series(1.0, pair.index)
    table = audit_of(frame, weight=weight).explain(COVARIATES, of="score")
    assert table.index.tolist() == [(group, part) for group in "bc" for part in PARTS]
    assert table.index.names == ["group", "part"]
    assert table.columns.tolist() == ["gap", "low", "high", "share"]
    expected = by_statsmodels(pair, weight=weights)
    np.testing.assert_allclose(table.loc["b", "gap"], expected)
    np.testing.assert_allclose(table.loc["b", "share"], expected / expected[-1])

    of_b = weights[pair["b"] == 1]
    errors = errors_of(table.loc["b"], of_b.sum() ** 2 / (of_b**2).sum() - 1)
    robust = [
        smf.wls(formula, pair, weights=weights).fit(cov_type="HC3").bse["b"]
        for formula in ("score ~ b + income + job + debt", "score ~ b")
    ]
    np.testing.assert_allclose(errors[-2:], robust)


def jackknife(pair, left_out):
    whole = by_statsmodels(pair)
    changes = np.array([by_statsmodels(pair[left_out != each]) - whole for each in set(left_out)])
    return np.sqrt((changes**2).sum(axis=0))


def test_a_part_has_the_error_that_leaving_out_each_person_gives():
    pair = pair_of(applicants(90))
    table = audit_of(pair).explain(COVARIATES, of="score")
    errors = errors_of(table, pair["b"].sum() - 1)
    np.testing.assert_allclose(errors, jackknife(pair, pair.index), rtol=0.06)


def test_clusters_are_left_out_whole():
    people = pair_of(applicants(35, seed=3)).iloc[:24].assign(person=range(24))
    visits = people.loc[people.index.repeat(8)].reset_index(drop=True)
    with pytest.warns(fw.DataWarning, match="clusters"):
        audit = audit_of(visits, cluster="person")
    smaller = people["b"].value_counts().min()
    errors = errors_of(audit.explain(COVARIATES, of="score"), smaller - 1)
    np.testing.assert_allclose(errors, jackknife(visits, visits["person"]) * np.sqrt(23 / 24))


def test_counts_are_repeated_rows():
    frame = applicants(300).assign(n=np.arange(300) % 4 + 1)
    repeated = frame.loc[frame.index.repeat(frame["n"])]
    pd.testing.assert_frame_equal(
        audit_of(frame, count="n", weight="w").explain(COVARIATES),
        audit_of(repeated, weight="w").explain(COVARIATES),
    )


def test_order_units_and_other_groups_change_nothing():
    frame = applicants()
    expected = audit_of(frame).explain(COVARIATES, of="score").loc["b"]
    other = pair_of(frame).iloc[::-1].assign(income=lambda rows: 1e9 + 1e-3 * rows["income"])
    found = audit_of(other).explain(COVARIATES[::-1], of="score").loc["b"]
    pd.testing.assert_frame_equal(found.loc[PARTS], expected, rtol=1e-3)


@pytest.mark.filterwarnings("ignore:The outcome 'y' is not known")
@pytest.mark.parametrize("rate", ["fpr", "selection_rate", "ppv", "accuracy", "wrong"])
def test_the_total_is_the_gap_that_the_audit_shows(rate):
    frame = applicants()
    frame["y"] = frame["y"].where(frame.index % 9 > 0)
    frame["debt"] = frame["debt"].where(frame.index % 7 > 0)
    audit = audit_of(
        frame,
        group=["group", "sex"],
        reference=("a", "m"),
        weight="w",
        covariates="job",
        formulas={"wrong": "(fp + fn) / n"},
    )
    audit.update(where={"job": ["clerk", "driver"]}, group_cutoffs={("b", "f"): -1})
    with pytest.warns(fw.DataWarning, match="'debt' is missing"):
        table = audit.explain(COVARIATES, of=rate)
    total = table.xs("(total)", level="part")
    shown = audit.disparities(rate).droplevel("metric").loc[total.index.tolist()]
    assert len(total) == 5
    np.testing.assert_allclose(total.iloc[:, :3], shown.filter(like="difference"))
    parts = table["gap"].drop("(total)", level="part")
    np.testing.assert_allclose(parts.groupby(level="group", sort=False).sum(), total["gap"])


def test_a_rate_is_split_among_those_in_its_denominator():
    frame = applicants()
    innocent = pair_of(frame[~frame["y"]]).assign(flagged=lambda rows: 1.0 * (rows["score"] > -2))
    audit = audit_of(frame, metric="fpr")
    table = audit.explain(COVARIATES).loc["b"]
    np.testing.assert_allclose(table["gap"], by_statsmodels(innocent, result="flagged"))
    robust = smf.ols("flagged ~ b + income + job + debt", innocent).fit(cov_type="HC3")
    ends = table.loc["(unexplained)", ["low", "high"]]
    np.testing.assert_allclose(ends, robust.conf_int().loc["b"], atol=0.005)
    unexplained, total = audit.explain([]).loc["b"].to_numpy()
    np.testing.assert_allclose(unexplained, total)


@pytest.mark.filterwarnings("ignore:.*'paid' is missing")
@pytest.mark.parametrize(
    "settings", [{}, {"weight": "w"}, {"cluster": "branch"}, {"score": "debt"}]
)
def test_an_amount_is_split_among_those_who_have_it(settings):
    frame = applicants().assign(branch=np.arange(1500) % 90)
    frame["paid"] = frame["score"].where(frame.index % 8 > 0)
    audit = fw.Audit(frame, amount="paid", group="group", reference="a", **settings)
    table = audit.explain(COVARIATES, of="paid" if "score" in settings else None).loc["b"]
    pair = pair_of(frame.dropna())
    weights = pair["w"] if "weight" in settings else 1.0
    np.testing.assert_allclose(table["gap"], by_statsmodels(pair, result="paid", weight=weights))
    shown = audit.amounts().loc[("b", "paid")].filter(like="difference")
    np.testing.assert_allclose(table.loc["(total)"].iloc[:3], shown.astype(float))


def test_a_long_tail_is_warned_of():
    frame = applicants(200).assign(paid=lambda rows: np.exp(2 * rows["score"]))
    with pytest.warns(fw.DataWarning, match="'paid' has a long tail"):
        fw.Audit(frame, amount="paid", group="group").explain("income")


def test_a_missing_value_is_a_level_of_its_own():
    frame = applicants()
    frame.loc[(frame.index % 5 == 0) & (frame["score"] > -2), "job"] = None
    frame.loc[frame.index % 6 == 0, "income"] = np.inf
    with pytest.warns(fw.DataWarning) as said:
        table = audit_of(frame).explain(COVARIATES, of="score").loc["b"]
    assert str(said[0].message).startswith("'income' is missing for 250 of 1,500. They still count")
    lacks_income = np.isinf(frame["income"])
    filled = frame.fillna({"job": "none"}).assign(
        lacks=1.0 * lacks_income, income=frame["income"].mask(lacks_income, 0)
    )
    lacks, income, *others = by_statsmodels(pair_of(filled), ["lacks", *COVARIATES])
    np.testing.assert_allclose(table["gap"], [lacks + income, *others])


def test_covariates_that_the_same_people_lack_share_that_part():
    frame = applicants()
    frame.loc[(frame.index % 3 == 0) & (frame["score"] > -2), ["income", "debt"]] = np.nan
    with pytest.warns(fw.DataWarning, match="is missing"):
        table = audit_of(frame).explain(["income", "debt"], of="score").loc["b", "gap"]
    pair = pair_of(frame).assign(lacks=lambda rows: 1.0 * rows["debt"].isna())
    filled = pair.fillna(pair[["income", "debt"]].mean())
    lacks, income, debt, *rest = by_statsmodels(filled, ["lacks", "income", "debt"])
    np.testing.assert_allclose(table, [income + lacks / 2, debt + lacks / 2, *rest])


def test_covariates_that_follow_from_each_other_get_no_parts():
    pair = pair_of(applicants()).assign(is_nurse=lambda rows: rows["job"] == "nurse", same=3)
    with pytest.warns(fw.DataWarning, match="For 'b': Some of 'job', 'is_nurse' follow from"):
        table = audit_of(pair).explain([*COVARIATES, "is_nurse", "same"], of="score").loc["b"]
    income, _, debt, *rest = by_statsmodels(pair)
    np.testing.assert_allclose(table["gap"], [income, np.nan, debt, np.nan, 0, *rest])
    assert table.loc["job"].isna().all()


def test_a_covariate_that_gives_the_group_away_leaves_only_the_total():
    pair = pair_of(applicants()).assign(listed=lambda rows: rows["group"])
    with pytest.warns(fw.DataWarning, match="The group can be told from 'listed' alone"):
        table = audit_of(pair).explain(["income", "listed"], of="score").loc["b", "gap"]
    income, _, total = by_statsmodels(pair, ["income"])
    np.testing.assert_allclose(table, [income, np.nan, np.nan, total])


def test_a_level_that_only_the_group_has_is_fitted_and_warned_of():
    pair = pair_of(applicants())
    pair.loc[(pair["b"] == 1) & (pair["sex"] == "f"), "job"] = "pilot"
    pair.loc[pair.index[0], "job"] = "the only judge"
    with pytest.warns(fw.DataWarning, match="a level of 'job' that nobody in the reference has"):
        table = audit_of(pair).explain(COVARIATES, of="score")
    np.testing.assert_allclose(table["gap"], by_statsmodels(pair))
    assert table.notna().all(axis=None)


def test_codes_are_warned_of():
    frame = applicants().assign(job_code=lambda rows: rows["job"].factorize()[0])
    with pytest.warns(fw.DataWarning, match=r"'job_code' \(0, 1, 2\) was taken as"):
        audit_of(frame).explain("job_code")


@pytest.mark.filterwarnings("ignore:.*that nobody in the reference has")
def test_withheld_strata_move_no_figure():
    frame = applicants()
    frame.loc[:29, "job"] = ["judge", "pilot"] * 15
    shuffled = frame.copy()
    shuffled.loc[:29, "job"] = ["judge"] * 15 + ["pilot"] * 15
    table, other = (
        audit_of(rows, covariates="job", min_group_size=20).explain("job", of="score")
        for rows in (frame, shuffled)
    )
    pd.testing.assert_frame_equal(table, other)
    assert table.loc["b"].index.tolist() == ["job", "(withheld)", "(unexplained)", "(total)"]
    means = frame.groupby("group")["score"].mean()
    assert table.loc["b", "gap"].iloc[:-1].sum() == pytest.approx(means["b"] - means["a"])


def test_a_group_with_nobody_has_no_figures_and_one_person_no_interval():
    frame = applicants()
    frame.loc[0, ["group", "sex"]] = "alone", "f"
    frame.loc[frame["group"] == "c", "sex"] = "m"
    audit = audit_of(frame, covariates="sex")
    audit.where = {"sex": ["f"]}
    table = audit.explain("income", of="score")
    assert table.loc["c"].isna().all(axis=None)
    assert table.loc["alone", "gap"].notna().all()
    assert table.loc["alone", ["low", "high"]].isna().all(axis=None)


@pytest.mark.filterwarnings("ignore:The outcome 'y' is not known")
def test_what_cannot_be_split_says_why(tmp_path):
    frame = applicants().assign(id=lambda rows: "no. " + rows.index.astype(str))
    audit = audit_of(frame)
    decided = fw.Audit(frame, prediction="y", group="group")
    hidden = audit_of(frame.assign(y=frame["y"].where(frame["score"] < -2)))
    priced = fw.Audit(frame, amount="debt", group="group")
    lazy = audit_of(pl.LazyFrame(frame.to_dict("list")))
    for message, refused in {
        "needs the rows": lambda: fw.load(audit.save(tmp_path / "a.json")).explain("job"),
        r"explain\(\) needs the rows": lambda: lazy.explain("job"),
        "not a mean over people": lambda: audit.explain("job", of="auc"),
        "Did you mean 'score'": lambda: audit.explain("job", of="scores"),
        "Did you mean 'income'": lambda: audit.explain("incom"),
        "'id' has .* levels": lambda: audit.explain("id"),
        "None": lambda: audit.explain(None),
        "a list of names": lambda: audit.explain([["job"]]),
        "needs a score": lambda: decided.explain("job", of="score"),
        "has only amounts": lambda: priced.explain("job", of="selection_rate"),
        "Did you mean 'debt'": lambda: priced.explain("job", of="debts"),
        "cannot be known": lambda: hidden.explain("job", of="fpr"),
        "with one group": lambda: audit.copy(groups=["a"]).explain("job"),
    }.items():
        with pytest.raises(fw.InputError, match=message):
            refused()
