"""The manual's recipe for follow-up that ends early, run from the page itself."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import SurvfuncRight

import fairwidgets as fw

PAGE = (Path(__file__).parents[1] / "docs" / "time.md").read_text("utf-8")
SECTION = PAGE.partition("## Follow-up that ends early")[2]
RECIPE = re.search(r"```python\n(.*?)```", SECTION, re.DOTALL)[1]
YEAR, RUNS = 365, 100
RATES = {"prevalence": "Prevalence", "fpr": "FPR", "tpr": "TPR", "ppv": "PPV", "auc": "AUC"}


def patients(random, size):
    """The score is the true chance within a year. The groups differ only in how many are lost."""
    group, score = np.repeat(["A", "B"], size), random.beta(2, 5, 2 * size)
    to_event = np.ceil(random.exponential(YEAR / -np.log(1 - score)))
    losses_a_year = np.where(group == "A", 0.2, 1.0) * (0.5 + 2 * score)
    to_loss = np.ceil(random.exponential(YEAR / losses_a_year))
    seen = {"days": np.minimum(to_event, to_loss), "event": to_event <= to_loss}
    return pd.DataFrame({"group": group, "score": score, "truth": to_event <= YEAR, **seen})


def follow_recipe(people):
    names = {"df": people}
    exec(RECIPE, names)
    return names


def test_the_weighted_prevalence_is_kaplan_and_meiers():
    people = patients(np.random.default_rng(0), 1500)
    prevalence = follow_recipe(people)["weighted"].metrics()["prevalence"]
    people["fifth"] = pd.qcut(people["score"], 5, labels=False)
    expected = 0
    for _, alike in people[people["group"] == "B"].groupby("fifth"):
        curve = SurvfuncRight(alike["days"], alike["event"])
        expected += (1 - curve.surv_prob[curve.surv_times <= YEAR][-1]) * len(alike) / 1500
    assert prevalence["B"] == pytest.approx(expected)


def test_selection_is_exact_and_surer_without_the_weights():
    people = patients(np.random.default_rng(0), 1500)
    made = follow_recipe(people)
    exact, estimated = (
        made[name].disparities("selection_rate").loc[("B", "selection_rate")]
        for name in ("everyone", "weighted")
    )
    assert exact.value == pytest.approx((people["score"][people["group"] == "B"] > 0.3).mean())
    assert estimated.high - estimated.low > 1.5 * (exact.high - exact.low)


def test_calibration_and_net_benefit_are_those_of_full_follow_up():
    people = patients(np.random.default_rng(0), 100_000)
    made = follow_recipe(people)
    weighted, complete = made["weighted"], fw.Audit(people, outcome="truth", **made["rule"])
    summary = weighted.calibration_summary()[["observed_expected", "slope"]]
    np.testing.assert_allclose(summary, 1, atol=0.03)
    found, true = (
        audit.decision_curve([0.2, 0.4])["net_benefit"] for audit in (weighted, complete)
    )
    np.testing.assert_allclose(found, true, atol=0.005)


def test_a_horizon_that_nobody_reached_is_refused():
    people = patients(np.random.default_rng(0), 200)
    with pytest.raises(AssertionError, match="Nobody here"):
        follow_recipe(people[people["days"] < YEAR].copy())


@pytest.mark.slow
def test_the_weights_recover_the_truth_as_the_page_says():
    random = np.random.default_rng(1)
    rule = follow_recipe(patients(random, 1500))["rule"]
    population = patients(random, 500_000).assign(group="B")
    truth = fw.Audit(population, outcome="truth", **rule).metrics().loc["B", list(RATES)]

    runs, lost = [], []
    for _ in range(RUNS):
        people = patients(random, 1500)
        found = follow_recipe(people)["weighted"].disparities(list(RATES)).loc["B"]
        left_out = fw.Audit(people[~people["lost"]], outcome="outcome", **rule).metrics().loc["B"]
        holds = (found["low"] <= truth) & (truth <= found["high"])
        run = {"left_out": left_out[list(RATES)], "weighted": found["value"], "holds": holds}
        runs.append(pd.DataFrame(run, dtype=float))
        lost.append(people.loc[people["group"] == "B", "lost"].mean())
    means = sum(runs) / RUNS

    np.testing.assert_allclose(means["weighted"], truth, atol=0.01)
    assert means["holds"].min() >= 0.93
    assert f"lost about {np.mean(lost):.0%} of its people" in SECTION
    for name, row in means.iterrows():
        figures = f"{truth[name]:.2f} | {row.left_out:.2f} | {row.weighted:.2f} | {row.holds:.0%}"
        assert f"| {RATES[name]} | {figures} |" in SECTION
