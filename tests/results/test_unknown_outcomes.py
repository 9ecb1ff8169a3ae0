"""People with no known outcome count in all that needs none, and in nothing else."""

import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import fairwidgets as fw
from tests.samples.cases import loaded
from tests.samples.sources import SOURCES
from tests.samples.unknown_outcomes import COLUMNS, applicants, hired

pytestmark = pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")

SHARED = {"cutoff": 0.45, "reference": "B", "favorable": True, "covariates": "site"}
WITHOUT_OUTCOME = {
    "sizes": lambda audit: audit.metrics()[["n", "flagged", "selection_rate"]],
    "gaps": lambda audit: audit.disparities("selection_rate", by="site"),
    "adverse impact": lambda audit: audit.adverse_impact(),
    "Local Law 144": lambda audit: audit.adverse_impact(layout="ll144"),
    "sweep": lambda audit: audit.sweep()[["n", "flagged", "selection_rate"]],
    "distances": lambda audit: audit.distances().drop(
        columns=["mean_negative", "mean_positive"], errors="ignore"
    ),
    "scan": lambda audit: audit.scan("selection_rate"),
    "regression": lambda audit: audit.adjusted("selection_rate", covariates="age"),
    "capacity": lambda audit: pd.DataFrame([audit.cutoff_for(flagged=200)]),
    "equalized": lambda audit: pd.DataFrame([audit.equalize("selection_rate").cutoffs]),
    "rows": lambda audit: audit.rows(cell="flagged"),
    "models": lambda audit: audit.compare_models(match="selection_rate").filter(regex="gap|cutoff"),
}
WITH_OUTCOME = {
    "confusion": lambda audit: audit.confusion(),
    "gaps": lambda audit: audit.disparities(["prevalence", "fpr", "ppv", "mcc", "auc", "profit"]),
    "impact": lambda audit: audit.impact(fw.Interpolation(0, 9, scale=(0, 1))).drop(
        columns="bound"
    ),
    "calibration": lambda audit: audit.calibration([0.3, 0.6])[
        ["n", "rate", "low", "mean_score"]
    ].reset_index(drop=True),
    "summary": lambda audit: audit.calibration_summary(),
    "cost": lambda audit: audit.sweep([0.3, 0.6])[["tp", "cost"]],
    "benefit": lambda audit: audit.decision_curve([0.3, 0.6]),
    "regression": lambda audit: audit.adjusted("fpr", covariates="age"),
    "rows": lambda audit: audit.rows(cell="tn"),
    "models": lambda audit: audit.compare_models().filter(like="gap"),
}


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("name", WITHOUT_OUTCOME)
def test_what_needs_no_outcome_is_as_if_there_were_none(name, weight):
    settings = COLUMNS | SHARED | {"score": ["s", "fine"], "metric": "selection_rate"}
    audit = fw.Audit(applicants(), **settings, weight=weight)
    plain = fw.Audit(applicants(), **settings | {"outcome": None}, weight=weight)
    assert_frame_equal(WITHOUT_OUTCOME[name](audit), WITHOUT_OUTCOME[name](plain))


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("name", WITH_OUTCOME)
def test_what_needs_an_outcome_is_as_if_they_were_left_out(name, weight):
    frame = applicants(1).query("g != 'D'").assign(fine=lambda frame: frame.fine / 1.05)
    settings = COLUMNS | SHARED | {"score": ["s", "fine"], "formulas": {"profit": "(tp - fp) / n"}}
    audit, known = (fw.Audit(data, **settings, weight=weight) for data in (frame, frame.dropna()))
    assert_frame_equal(WITH_OUTCOME[name](audit), WITH_OUTCOME[name](known))


def test_the_hired_alone_do_not_hide_adverse_impact():
    audit = fw.Audit(hired(), prediction="hired", outcome="y", group="g", favorable=True)
    table = audit.metrics()
    assert table["selection_rate"].tolist() == [0.6, 0.3]
    assert table["outcome_unknown"].tolist() == [40, 70]
    assert table["ppv"].tolist() == pytest.approx([2 / 3, 2 / 3])
    assert audit.adverse_impact().loc["B", "impact_ratio"] == 0.5
    assert not audit.check("selection_rate")
    assert audit.excluded == {}


@pytest.mark.parametrize("held", SOURCES)
def test_every_source_counts_them_alike(held, tmp_path):
    frame = applicants(2, 3000)
    settings = COLUMNS | {"score": "fine", "covariates": "age", "bins": {"age": 3}}
    audit, in_memory = (fw.Audit(data, **settings) for data in (held(frame, tmp_path), frame))
    assert audit.cutoff == pytest.approx(frame.fine.median())
    audit.cutoff = in_memory.cutoff = 0.43219  # An engine must count again.
    for each in (audit, loaded(audit)):
        expected = in_memory.metrics(by="age").drop(columns="auc")
        assert_frame_equal(each.metrics(by="age")[expected.columns], expected)


@pytest.mark.parametrize("held", SOURCES)
def test_an_empty_outcome_column_is_as_good_as_none(held, tmp_path):
    frame = applicants().assign(y=np.nan)
    settings = COLUMNS | {"covariates": "age", "bins": {"age": 3}}
    with pytest.warns(fw.DataWarning, match="missing in every row"):
        audit = fw.Audit(held(frame, tmp_path), **settings)
    plain = fw.Audit(frame, **settings | {"outcome": None})
    assert_frame_equal(audit.metrics(by="age"), plain.metrics(by="age"))


@pytest.mark.parametrize("outcome", [[0, None, 1], pd.array([False, None, True], dtype="boolean")])
def test_they_are_warned_of_once(outcome):
    with pytest.warns(fw.DataWarning, match="not known for 1 of 3") as warned:
        audit = fw.Audit(score=[0.2, 0.5, 0.9], outcome=outcome, group=["a"] * 3)
    assert len(warned) == 1
    assert audit.confusion().loc["a"].tolist() == [1, 0, 0, 1]
    assert audit.rows().index.tolist() == [0, 1, 2]


def test_only_an_audit_that_has_them_says_so(tmp_path):
    for frame, requires in [(applicants(), ["unknown_outcomes"]), (applicants().dropna(), [])]:
        audit = fw.Audit(frame, **COLUMNS, cutoff=0.5)
        audit.save(tmp_path / f"{len(frame)}.json")
        saved = json.loads((tmp_path / f"{len(frame)}.json").read_text())
        assert saved.get("requires", []) == requires
        assert (
            ("outcome_unknown" in audit.metrics())
            == ("full_fingerprint" in saved)
            == bool(requires)
        )


def test_a_group_is_withheld_by_its_whole_size():
    audit = fw.Audit(applicants(), **COLUMNS, min_group_size=30)
    assert audit.groups == list("ABCDE")
    assert (
        "nobody in this group has a known outcome" in audit.disparities("fpr").loc["D"].note.item()
    )


def test_parity_leaves_them_out_as_r_does():
    frame = applicants()
    with pytest.warns(fw.DataWarning, match="with missing outcome"):
        found = fw.parity.prop_parity(frame, "y", "g", probs="s")
    assert_frame_equal(
        found.metric, fw.parity.prop_parity(frame.dropna(), "y", "g", probs="s").metric
    )
    assert not frame["y"].attrs
