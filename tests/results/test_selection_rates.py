"""Audits of selection: decisions already made, no outcome, and adverse impact."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairwidgets as fw
from tests.samples.simple import audit_of, people


@pytest.fixture
def hiring():
    counts = [
        ("F", "x", 20, 100),
        ("F", "y", 30, 100),
        ("M", "x", 50, 100),
        ("M", "y", 40, 100),
        ("M", "z", 3, 3),
        (None, "x", 9, 10),
    ]
    rows = [(sex, race, seat < hired) for sex, race, hired, n in counts for seat in range(n)]
    frame = pd.DataFrame(rows, columns=["sex", "race", "hired"])
    return fw.Audit(frame, prediction="hired", group=["sex", "race"], favorable=True)


def test_decisions_give_the_figures_of_the_score_that_made_them():
    frame = people(1)
    decided = fw.Audit(frame, prediction=frame.s > 0.5, outcome="y", group="g", reference="a")
    scored = audit_of(frame)
    tables = (audit.disparities().drop("auc", level="metric") for audit in (decided, scored))
    pd.testing.assert_frame_equal(*tables)
    assert decided.impact().delta.tolist() == pytest.approx(scored.impact().delta.tolist())


@pytest.mark.parametrize(
    "use",
    [
        lambda audit: audit.update(cutoff=0.2),
        lambda audit: audit.update(group_cutoffs={("F", "x"): 0.2}),
        lambda audit: audit.sweep(),
        lambda audit: audit.distances(),
        lambda audit: audit.equalize("selection_rate"),
    ],
)
def test_decisions_have_no_cutoff(hiring, use):
    with pytest.raises(fw.InputError, match="needs a score"):
        use(hiring)


@pytest.mark.parametrize(
    "use",
    [
        lambda audit: audit.confusion(),
        lambda audit: audit.impact(),
        lambda audit: audit.calibration(),
        lambda audit: audit.trade_off(),
        lambda audit: audit.label_bias(),
        lambda audit: audit.disparities("fpr"),
        lambda audit: audit.adjusted("fpr"),
        lambda audit: audit.rows(cell="fp"),
        lambda audit: audit.update(metric="auc"),
    ],
)
def test_error_rates_need_an_outcome(hiring, use):
    with pytest.raises(fw.InputError, match="no outcome"):
        use(hiring)


def test_without_an_outcome_only_selection_is_reported():
    audit = fw.Audit(people(0), score="s", group="g")
    assert list(audit.metrics()) == list(audit.sweep()) == ["n", "flagged", "selection_rate"]
    assert audit.criteria().index.unique("criterion").tolist() == ["statistical_parity"]
    assert "selection_rate" in repr(audit.equalize("selection_rate"))


def test_ratios_are_to_the_highest_rate_and_not_to_the_reference(hiring):
    hiring.update(group_by="sex", groups=["F", "M"], reference="F")
    row, top = hiring.adverse_impact().loc["F"], 93 / 203
    assert (row.n, row.selected, row.below_four_fifths) == (200, 50, True)
    assert row.impact_ratio == pytest.approx(0.25 / top)
    assert row.p_value == pytest.approx(stats.fisher_exact([[50, 150], [93, 110]]).pvalue)
    for needed, share in ((row.to_four_fifths, 0.8), (row.to_parity, 1)):
        assert (50 + needed - 1) / 200 < share * top <= (50 + needed) / 200


def test_exactly_four_fifths_is_not_below(hiring):
    hiring.groups = [("M", "x"), ("M", "y")]
    row = hiring.adverse_impact().loc[("M", "y")]
    assert (row.below_four_fifths, row.to_four_fifths) == (False, 0)


def test_local_law_144_counts_unknowns_apart(hiring):
    table = hiring.adverse_impact(layout="ll144")
    assert table.index.unique("category").tolist() == ["sex", "race", "sex × race"]
    assert table.n.groupby("category").sum().tolist() == [413] * 3
    assert table.loc["sex"].n.to_dict() == {"F": 200, "M": 203, "(missing)": 10}
    assert table.loc[("sex", "M"), "impact_ratio"] == 1
    assert np.isnan(table.loc[("sex", "(missing)"), "impact_ratio"])
    assert table.at[("sex × race", ("F", "x")), "impact_ratio"] == pytest.approx(0.2)


def test_local_law_144_can_leave_small_categories_out_of_the_ratios(hiring):
    table = hiring.adverse_impact(layout="ll144", exclude_small=True).loc["race"]
    assert table.loc["z", ["n", "selection_rate"]].tolist() == [3, 1]
    assert np.isnan(table.loc["z", "impact_ratio"])
    assert table.loc["y", "impact_ratio"] == pytest.approx(0.35 / (79 / 210))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("inclusive", [False, True])
def test_local_law_144_scores_against_the_median(seed, inclusive):
    frame = people(seed)
    audit = audit_of(frame, cutoff=0.25, inclusive=inclusive)
    for median_rule, cutoff in ((True, frame.s.median()), (False, 0.25)):
        table = audit.adverse_impact(layout="ll144", median_rule=median_rule).loc["g"]
        assert table.selected.tolist()[:3] == (frame.s > cutoff).groupby(frame.g).sum().tolist()


def test_people_of_unknown_group_are_never_the_benchmark():
    audit = fw.Audit(
        prediction=[1, 0, 1, 0, 0, 1], group=["a", "a", "b", "b", "b", None], favorable=True
    )
    table = audit.adverse_impact()
    assert table["selection_rate"].tolist() == pytest.approx([1 / 2, 1 / 3, 1])
    assert table["impact_ratio"].tolist() == pytest.approx([1, 2 / 3, float("nan")], nan_ok=True)
