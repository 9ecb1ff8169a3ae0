"""The browser and Python give the same numbers."""

import numpy as np
import pytest
from scipy import stats

from fairwidgets.charts.drawing import series_of
from fairwidgets.core.metrics import CELLS
from fairwidgets.core.results.impact import _samples
from tests.mirror.agreement import assert_rows_match, close_to

pytestmark = pytest.mark.xdist_group("mirror")


def test_groups_and_counts(case):
    audit, browser = case
    now = audit._now
    assert dict(zip(browser["labels"], browser["ranks"], strict=True)) == series_of(now)
    assert (browser["labels"], browser["focus"]) == (now.labels, now.labels[now.focus])
    assert browser["cutoffs"] == now.cutoffs.tolist()
    for index, measure in enumerate(("weight", "squares", "people")):
        cells = np.array([[group[measure][cell] for group in browser["counts"]] for cell in CELLS])
        assert cells == close_to(now.counts[index])
        assert ((cells == 0) == (now.counts[index] == 0)).all()


def test_disparities(case):
    audit, browser = case
    table = audit.disparities()
    table["holm"] = audit.disparities(correction="holm")["p_value"].to_numpy()
    names = table.index.get_level_values("metric")
    assert list(browser["disparities"]) == names.unique().tolist()
    for name, rows in browser["disparities"].items():
        part = table[names == name]
        assert_rows_match(rows, part, skip=["reason"])
        for row, note in zip(rows, part["note"], strict=True):
            if np.isnan(row["value"]):
                assert note == f"undefined: {row['reason']}"


def test_strata(case):
    audit, browser = case
    for factor in audit._now.study.covariates[:1]:
        table = audit.disparities(audit.metric, by=factor.name)
        assert_rows_match(browser["strata"], table, skip=["reason"])
        if audit._now.study.outcome:
            assert_rows_match(browser["impact_strata"], audit.impact(by=factor.name))


def test_verdicts(case):
    audit, browser = case
    assert browser["verdicts"] == audit.criteria()["verdict"].tolist()


def test_adverse_impact(case):
    audit, browser = case
    assert_rows_match(browser["adverse"], audit.adverse_impact().assign(label=audit._now.labels))
    for rows, flag in zip(browser["ll144"], (True, False), strict=True):
        table = audit.adverse_impact(layout="ll144", median_rule=flag, exclude_small=flag)
        table = table.reset_index()
        labels = [" · ".join(key) if isinstance(key, tuple) else str(key) for key in table["group"]]
        assert_rows_match(rows, table.assign(label=labels))


def test_distances(case):
    audit, browser = case
    study = audit._now.study
    outcomes = [] if study.decided else [None, 0, 1] if study.outcome else [None]
    for outcome, rows in zip(outcomes, browser["distances"], strict=False):
        assert_rows_match(rows, audit.distances(outcome=outcome))


def test_figures_that_need_an_outcome(case):
    audit, browser = case
    if audit._now.study.outcome is None:
        assert "impact" not in browser
        return
    for rows, against in zip(browser["impact"], (None, 0, 1), strict=True):
        assert_rows_match(rows, audit.impact(reference_outcome=against))
    assert_rows_match(browser["bands"], audit.calibration())
    assert_rows_match(browser["calibration"], audit.criteria().iloc[::4])
    assert_rows_match(browser["label_bias"], audit.label_bias(0.15))

    for row, exact in zip(browser["auc"], audit.metrics()["auc"], strict=True):
        slack = np.nan_to_num(row["error"]) + 1e-9
        assert row["value"] == pytest.approx(exact, abs=slack, nan_ok=True)

    samples = [sample for pair in _samples(audit._now) for sample in pair]
    for row, (mean, variance, size, *_) in zip(browser["mean_penalty"], samples, strict=True):
        ends = np.nan, np.nan
        if size > 1.5 and variance > 0:
            error = np.sqrt(variance / (size - 1))
            ends = stats.t.interval(audit.confidence, size - 1, mean, error)
        assert [row["value"], row["low"], row["high"]] == close_to([mean, *ends])
