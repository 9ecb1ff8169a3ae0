"""`audit.funnel()`, against the rows and against SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import relative_risk

import fairwidgets as fw
from tests.samples.funnels import NARROWING, STAGES, applicants, hiring, tiers

RATIO = ["ratio", "ratio_low", "ratio_high"]
OVERALL = [f"overall_{name}" for name in RATIO]


def by_scipy(*counts):
    found = relative_risk(*counts)
    return pytest.approx([found.relative_risk, *found.confidence_interval()])


def test_each_stage_passes_alone_and_the_whole_does_not():
    table = hiring().funnel()
    assert table.index.names == ["group", "stage"]
    assert table.columns.tolist() == ["entered", "passed", "rate", *RATIO, "overall_rate", *OVERALL]
    assert table.loc["women", "ratio"].round(2).tolist() == [0.88, 0.88, 0.91, 0.88]
    assert table.loc[("women", "offer"), "overall_ratio"] == pytest.approx(0.62)
    men, women = NARROWING["men"], NARROWING["women"]
    for at, stage in enumerate(STAGES):
        row = table.loc["women", stage]
        assert row[["entered", "passed"]].tolist() == women[at : at + 2]
        assert row[RATIO].tolist() == by_scipy(women[at + 1], women[at], men[at + 1], men[at])
        assert row[OVERALL].tolist() == by_scipy(women[at + 1], women[0], men[at + 1], men[0])


@pytest.mark.parametrize("argument", ["weight", "cluster"])
def test_a_stage_is_the_audit_of_those_who_entered_it(argument):
    frame = applicants({"men": [900, 500, 300], "women": [700, 300, 100]})
    frame["extra"] = np.random.default_rng(0).integers(1, 80, len(frame))
    settings = {"group": "sex", argument: "extra"}
    audit = fw.Audit(frame, stages=STAGES[:2], **settings)
    row = audit.funnel().loc["women", "test"]
    alone = fw.Audit(frame[frame["screen"] == 1], prediction="test", **settings)
    # Clusters are dealt into batches anew, which moves an interval a little.
    expected = pytest.approx(alone.disparities().loc["women", RATIO].iloc[0].tolist(), rel=0.05)
    assert row[RATIO].tolist() == expected
    assert row[OVERALL].tolist() == audit.disparities().loc["women", RATIO].iloc[0].tolist()


def test_it_follows_the_filter_and_not_the_cutoff_or_the_outcome():
    frame = applicants({"men": [900, 500, 300], "women": [700, 300, 100]})
    frame["stayed"] = (frame.index % 2).where(frame["test"] == 1)
    settings = {"stages": STAGES[:2], "group": "sex"}
    with pytest.warns(fw.DataWarning, match="not known"):
        audit = fw.Audit(frame, outcome="stayed", covariates="site", cutoff="screen", **settings)
    audit.where = {"site": [1]}
    expected = fw.Audit(frame[frame["site"] == 1], **settings).funnel()
    pd.testing.assert_frame_equal(audit.funnel(), expected)


def test_a_stage_that_nobody_entered_has_no_rate():
    table = hiring({"men": [50, 20, 10], "women": [50, 0, 0]}).funnel()
    assert table.loc[("women", "test"), ["rate", *RATIO]].isna().all()
    assert table.loc["women", "overall_ratio"].tolist() == [0, 0]


@pytest.mark.parametrize("inclusive", [False, True])
def test_tiers_are_read_as_stages(inclusive):
    table = tiers(inclusive=inclusive, cutoff="supervise").funnel().loc["b"]
    assert table["passed"].to_dict() == {"supervise": 2100, "detain": 750}
    assert table["overall_ratio"].tolist() == pytest.approx([1.05, 3])


def test_a_score_of_numbers_has_no_funnel(audit):
    with pytest.raises(fw.InputError, match=r"stages=\[\.\.\.\]"):
        audit.funnel()
