"""The browser and Python give the same numbers."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairwidgets.core import schema
from fairwidgets.core.formula import CELLS, evaluate, parse
from fairwidgets.core.results.gaps.impact import penalty_samples
from fairwidgets.text.findings import CALIBRATION_AWAITED
from fairwidgets.text.named_table import with_names
from fairwidgets.wire.messages import STORED_AUDIT
from tests.mirror.agreement import assert_rows_match, close_to
from tests.samples.cases import CASES, mean_score_slack, sent_to_page

pytestmark = [pytest.mark.xdist_group("mirror"), pytest.mark.filterwarnings("ignore:Being ")]


def test_groups_and_counts(case):
    audit, browser = case
    now = audit._comparison
    assert browser["ranks"] == now.ranks
    assert (browser["labels"], browser["focus"]) == (now.labels, now.labels[now.focus])
    assert browser["cutoffs"] == now.cutoffs.tolist()
    sums = now.counts.as_classes()
    for name in {"people", "weight", "squared_weight", *sums.sums}:
        cells = np.array([[group[cell][name] for group in browser["counts"]] for cell in CELLS])
        expected = getattr(sums, name)
        assert cells == close_to(expected)
        if name != "batch_weights":  # A batch with nobody flagged can be left with rounding.
            assert ((cells == 0) == (expected == 0)).all()


def test_disparities(case):
    audit, browser = case
    table = audit.disparities()
    table["holm"] = audit.disparities(correction="holm")["p_value"].to_numpy()
    names = table.index.get_level_values("metric")
    assert list(browser["disparities"]) == names.unique().tolist()
    for name, rows in browser["disparities"].items():
        part = table[names == name]
        assert_rows_match(rows, part, only_page=["reason"], only_python=["note"])
        for row, note in zip(rows, part["note"], strict=True):
            if not audit._comparison.study.can_know(name):
                assert note == f"cannot be known: {row['reason']}"
            elif np.isnan(row["value"]):
                assert note == f"undefined: {row['reason']}"
            elif np.isnan(row["ratio"]):
                assert note == f"no ratio: {row['reason']}"


def test_simultaneous_disparities(case):
    audit, browser = case
    table = audit.disparities(correction="simultaneous")
    assert_rows_match(browser["simultaneous"], table, only_page=["reason"], only_python=["note"])


def test_strata(case):
    audit, browser = case
    for factor in audit._comparison.study.covariates[:1]:
        table = audit.disparities(audit.metric, by=factor.name)
        assert_rows_match(browser["strata"], table, only_page=["reason"], only_python=["note"])
        if audit._comparison.study.knows_errors:
            assert_rows_match(
                browser["impact_strata"],
                audit.impact(by=factor.name),
                only_python=["ratio"],
            )


def test_findings(case):
    audit, browser = case
    assert_rows_match(browser["findings"], audit.findings(), only_python=["group", "metric"])


def test_findings_say_when_they_lack_pythons_calibration(ask_deno):
    sent = sent_to_page(CASES["thinned"]())
    for answers, is_lacking in ((sent["answers"], False), ([], True)):
        last = ask_deno(audit=sent | {"answers": answers})["findings"][-1]
        assert (last["sentence"] == CALIBRATION_AWAITED) == is_lacking


def test_scan(case):
    audit, browser = case
    table = audit.scan(depth=2, min_size=5)
    assert_rows_match(browser["scan"], table, only_python=["where", "p_value"])


def test_verdicts(case):
    audit, browser = case
    assert browser["verdicts"] == audit.criteria()["verdict"].tolist()


def test_adverse_impact(case):
    audit, browser = case
    words = ["group", "note", "benefit", "people"]
    for rows, against in zip(browser["adverse"], ("highest", "reference"), strict=True):
        table = audit.adverse_impact(against=against).assign(label=audit._comparison.labels)
        assert_rows_match(rows, table, only_python=words)
    if audit._comparison.study.has_overlap:
        return
    for rows, rule in zip(browser["ll144"], (True, False, "filtered"), strict=True):
        table = audit.adverse_impact(layout="ll144", median_rule=rule, exclude_small=rule is True)
        labels = with_names(audit._comparison, table).index.get_level_values("group")
        assert_rows_match(rows, table.reset_index().assign(label=labels), only_python=words)


def test_distances(case):
    audit, browser = case
    study = audit._comparison.study
    outcomes = [] if study.decided else [None, 0, 1] if study.outcome else [None]
    for outcome, rows in zip(outcomes, browser["distances"], strict=False):
        others = ["mean_negative", "mean_positive", "smd", "smd_low", "smd_high"]
        assert_rows_match(rows, audit.distances(outcome=outcome), only_python=others)


def test_figures_that_need_an_outcome(case):
    audit, browser = case
    if not audit._comparison.study.knows_errors:
        assert "impact" not in browser
        return
    for rows, against in zip(browser["impact"], (None, 0, 1), strict=True):
        assert_rows_match(
            rows,
            audit.impact(reference_outcome=against),
            only_python=["ratio"],
        )
    bands = audit.calibration()
    assert_rows_match(browser["bands"], bands, only_python=["mean_score", "band"])
    assert [row["mean_score"] for row in browser["bands"]] == pytest.approx(
        bands["mean_score"].tolist(), abs=mean_score_slack(audit), nan_ok=True
    )
    assert_rows_match(
        browser["calibration"], audit.criteria().iloc[::4][["ratio", "ratio_low", "ratio_high"]]
    )
    assert_rows_match(
        browser["label_bias"], audit.label_bias(0.15)[["corrected", "low", "high", "vanishes_at"]]
    )

    for row, exact in zip(browser["auc"], audit.metrics()["auc"], strict=True):
        slack = np.nan_to_num(row["error"]) + 1e-9
        assert row["value"] == pytest.approx(exact, abs=slack, nan_ok=True)

    samples = [sample for pair in penalty_samples(audit._comparison) for sample in pair]
    for row, (mean, variance, size, *_) in zip(browser["mean_penalty"], samples, strict=True):
        ends = np.nan, np.nan
        if size > 1.5 and variance > 0:
            error = np.sqrt(variance / (size - 1))
            ends = stats.t.interval(audit.confidence, size - 1, mean, error)
        assert [row["value"], row["low"], row["high"]] == close_to([mean, *ends])


def test_the_comparison_notices_a_column_that_the_page_drops():
    table = pd.DataFrame({"value": [0.5], "low": [0.4]})
    assert_rows_match([{"value": 0.5, "low": 0.4}], table)
    with pytest.raises(AssertionError):
        assert_rows_match([{"value": 0.5}], table)


def test_all_that_is_sent_has_the_shape_that_the_page_is_typed_for(stored):
    def closed(shape):
        """The same shape, allowing no field that it does not name."""
        if isinstance(shape, list):
            return list(map(closed, shape))
        if not isinstance(shape, dict):
            return shape
        strict = {"additionalProperties": False} if shape.get("type") == "object" else {}
        return {key: closed(part) for key, part in shape.items()} | strict

    schema.check(json.loads(json.dumps(stored[1])), closed(STORED_AUDIT))


@pytest.mark.parametrize("formula", ["(18 * tp - 82 * fp) / n", "-sqrt(tp - fp) + abs(fn - tn)"])
def test_any_formula(ask_deno, formula):
    cells = [[9, 5, 3, 7], [2, 6, 8, 1], [0, 0, 0, 0]]
    expected = evaluate(
        parse(formula), dict(zip(CELLS, np.array(cells, dtype=float).T, strict=True))
    )
    assert ask_deno(formula={"tree": parse(formula), "cells": cells}) == close_to(expected.tolist())
