from itertools import product

import numpy as np
import pytest
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.base import BaseEstimator

import fairwidgets as fw
from tests.samples.simple import audit_of, people

CRITERIA = {
    "selection_rate": ["selection_rate"],
    "fpr": ["fpr"],
    "fnr": ["fnr"],
    "ppv": ["ppv"],
    "error_rates": ["fpr", "fnr"],
}


def options(frame, group, criterion, cost_ratio=1):
    """For each way of cutting a group's scores: the rates to equalize, and the cost."""
    part = frame[frame.g == group]
    found = {}
    for cutoff in [-1, *np.unique(frame.s)]:
        flagged, y = part.s.to_numpy() > cutoff, part.y.to_numpy() == 1
        rates = {
            "selection_rate": flagged.mean(),
            "fpr": flagged[~y].mean(),
            "fnr": 1 - flagged[y].mean(),
            "ppv": y[flagged].mean() if flagged.any() else np.nan,
        }
        cost = cost_ratio * (flagged & ~y).sum() + (~flagged & y).sum()
        found[cutoff] = np.array([rates[name] for name in CRITERIA[criterion]]), cost
    return found


@pytest.mark.parametrize("seed", [0, 2])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_holding_the_reference_finds_the_smallest_gap(seed, criterion):
    frame = people(seed)
    result = audit_of(frame).equalize(criterion)
    target = options(frame, "a", criterion)[0.5][0]
    assert result.cutoffs["a"] == 0.5
    for group in "bc":
        gaps = [abs(rates - target).max() for rates, _ in options(frame, group, criterion).values()]
        assert result.gaps[group] == pytest.approx(np.nanmin(gaps))


@pytest.mark.parametrize(("seed", "cost_ratio"), [(0, 1), (2, 0.4), (4, 2.5)])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_least_cost_matches_a_search_of_all_combinations(seed, cost_ratio, criterion):
    frame = people(seed)
    each = [options(frame, group, criterion, cost_ratio).values() for group in "abc"]
    cheapest = min(
        sum(cost for _, cost in choice)
        for choice in product(*each)
        if all(abs(rates - choice[0][0]).max() <= 0.1 + 1e-12 for rates, _ in choice)
    )
    result = audit_of(frame).equalize(criterion, within=0.1, cost_ratio=cost_ratio)
    assert result.cost == pytest.approx(cheapest / len(frame))
    assert result.gaps.max() <= 0.1 + 1e-12


class Score(BaseEstimator):
    def fit(self, x, y):
        self.fitted_ = True
        return self

    def predict(self, x):
        return np.asarray(x)[:, 0]


@pytest.mark.parametrize("seed", [0, 2])
@pytest.mark.parametrize(
    ("criterion", "constraint"),
    [
        ("error_rates", "equalized_odds"),
        ("selection_rate", "demographic_parity"),
        ("fpr", "false_positive_rate_parity"),
        ("fnr", "false_negative_rate_parity"),
    ],
)
def test_hardts_optimum_matches_fairlearn(seed, criterion, constraint):
    frame = people(seed)
    optimizer = ThresholdOptimizer(
        estimator=Score(), constraints=constraint, predict_method="predict", grid_size=20_000
    ).fit(frame[["s"]], frame.y, sensitive_features=frame.g)
    chance = optimizer._pmf_predict(frame[["s"]], sensitive_features=frame.g)[:, 1]
    accuracy = np.where(frame.y, chance, 1 - chance).mean()
    bound = audit_of(frame).equalize(criterion).randomised
    assert (bound.accuracy, bound.cost) == pytest.approx((accuracy, 1 - accuracy), abs=1e-4)


def test_nothing_changes_until_applied_and_other_groups_keep_their_cutoff():
    audit = audit_of(people(0), groups=["a", "b"])
    result = audit.equalize("fpr", within=0.05, cost_ratio=4)
    assert (audit.cutoff, audit.group_cutoffs) == (0.5, {})
    result.apply()
    assert audit.cutoff == result.cutoffs["a"] != 0.5
    assert audit.group_cutoffs["c"] == 0.5
    assert audit.metrics().fpr.tolist() == result.changes.after.xs("fpr", level=1).tolist()


def test_a_proposal_for_another_model_is_refused():
    frame = people(0)
    audit = fw.Audit(frame.assign(t=frame.s * 10), score=["s", "t"], outcome="y", group="g")
    result = audit.equalize("fpr")
    audit.model = "t"
    with pytest.raises(fw.InputError, match="again"):
        result.apply()


def test_what_cannot_be_matched_is_explained(audit):
    with pytest.raises(fw.InputError, match="wider gap"):
        audit.equalize("ppv", within=0)
    audit.cutoff = 10
    with pytest.raises(fw.InputError, match="undefined for the reference"):
        audit.equalize("ppv")


def test_the_display_shows_cutoffs_gaps_delta_and_the_bound(audit):
    audit.update(groups=["African-American", "Caucasian"], policy=fw.MinMax(0, 24))
    result = audit.equalize("error_rates")
    for shown in (repr(result), result._repr_html_()):
        for text in ("0.014", "+0.038 → +0.095", "Δ, those not rearrested", "+5.134 → +0.348"):
            assert text in shown
        assert f"{result.randomised['cost']:.4f}" in shown


def test_the_display_escapes_group_names():
    frame = people(0).replace({"g": {"b": "<img src=x>", "a": "</div>"}})
    html = audit_of(frame, reference="</div>").equalize("ppv")._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html
    assert html.count("</div>") == 1
