"""The user's own metrics."""

import itertools

import numpy as np
import pytest

import fairwidgets as fw

PROFIT = {"profit": "(18 * tp - 82 * fp) / n"}


def profit_of(rows, cutoffs):
    return np.where(rows["y"], 18, -82) * (rows["decile"] > cutoffs)


@pytest.fixture
def lender(audit_of):
    return audit_of(score="decile", cutoff=5, formulas=PROFIT)


def test_a_formula_is_wherever_a_metric_is(lender, frame, reloaded):
    expected = profit_of(frame, 5).groupby(frame["g"]).mean()
    for audit in (lender, reloaded(lender)):
        assert audit.metrics()["profit"].tolist() == pytest.approx(expected.tolist())
        assert audit.sweep().loc[("b", 5), "profit"] == pytest.approx(expected["b"])
        gap = audit.disparities("profit").loc[("b", "profit")]
        assert gap["difference_low"] < expected["b"] - expected["a"] < gap["difference_high"]
        assert "Profit" in audit.table("profit").columns[1]


def test_a_formula_that_is_a_built_in_rate_gets_its_figures_and_its_gate(audit_of):
    audit = audit_of(formulas={"alarms": "fp / (fp + tn)"})
    own, ours = (audit.disparities(name).droplevel("metric") for name in ("alarms", "fpr"))
    assert own.equals(ours)
    assert audit.check("alarms").verdict == audit.check("fpr").verdict == "outside"


@pytest.mark.parametrize(
    ("formulas", "cause"),
    [
        ({"profit": "(18 * tp - * fp) / n"}, "character 12"),
        ({"profit": "tp / total"}, "total"),
        ({"profit": "__import__('os')"}, "character 1"),
        ({"fpr": "fp / n"}, "is taken"),
        ({"<b>": "fp / n"}, "short word"),
        ({"seven": "7"}, "must use tp"),
    ],
)
def test_a_bad_formula_is_refused(audit_of, formulas, cause):
    with pytest.raises(fw.InputError, match=cause):
        audit_of(formulas=formulas)


def test_equalize_finds_the_most_profit_that_brute_force_does(lender, frame):
    def profit(cutoffs):
        return profit_of(frame, frame["g"].map(cutoffs)).mean()

    shares = {
        (g, cutoff): (rows["decile"] > cutoff).mean()
        for g, rows in frame.groupby("g")
        for cutoff in range(11)
    }
    best = max(
        profit({"a": a, "b": b, "c": c})
        for a, b, c in itertools.product(range(11), repeat=3)
        if max(abs(shares[key] - shares["a", a]) for key in (("b", b), ("c", c))) <= 0.05
    )
    proposal = lender.equalize("selection_rate", within=0.05, maximize="profit")
    assert profit(proposal.cutoffs) == pytest.approx(best)


def test_what_is_no_sum_over_people_cannot_be_maximized(lender):
    with pytest.raises(fw.InputError, match="no sum over people"):
        lender.equalize("fpr", maximize="mcc")
