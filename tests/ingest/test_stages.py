"""`stages=`: what blanks mean, what is refused, and that every way in gives the same funnel."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw
from tests.samples.funnels import NARROWING, STAGES, applicants, hiring

FEW = {"men": [60, 40, 20, 10, 5], "women": [60, 30, 12, 12, 2]}


def passed(audit, group="men"):
    return audit.funnel().loc[group, "passed"].tolist()


def of_rows(*rows, **settings):
    frame = pd.DataFrame(rows, columns=["a", "b", "c"], index=range(10, 10 + len(rows)))
    return fw.Audit(frame.assign(g="men"), stages=["a", "b", "c"], group="g", **settings)


def test_a_blank_after_a_failed_stage_loses_nobody_and_needs_no_warning(recwarn):
    audit = hiring()
    assert not recwarn.list
    assert audit.excluded == {}
    assert audit.metrics()["n"].tolist() == [20000, 20000]
    assert passed(audit, "women") == NARROWING["women"][1:]


def test_being_flagged_starts_as_passing_the_last_stage_and_the_cutoff_goes_by_name():
    audit = hiring(FEW)
    assert (audit.cutoff, audit.rule) == ("offer", "Hired on passing “offer”")
    assert "default" not in repr(audit.check())
    for stage, count in zip(STAGES, FEW["women"][1:], strict=True):
        audit.cutoff = stage
        assert audit.metrics().loc["women", "flagged"] == count


def test_the_slider_stops_at_a_stage_that_is_nobodys_furthest():
    audit = of_rows([1, 1, 1], [1, 1, 1], [0, 0, 0])
    assert audit.sweep().loc["men", "selection_rate"].tolist() == [1, 2 / 3, 2 / 3, 2 / 3, 0]


def test_doubtful_blanks_are_counted_and_said_wherever_figures_are_shown(tmp_path):
    rows = [[1, None, None], [1, None, 0], [None, None, None], [1, None, 1], [0, None, None]]
    said = (
        "Blank at a stage that was reached, and counted as not passing it: 1 (a), 2 (b). "
        "Blank before a stage that was passed, and counted as passing: 1 (b)."
    )
    with pytest.warns(fw.DataWarning) as given:
        audit = of_rows(*rows)
    assert [str(each.message)[: len(said)] for each in given] == [said]
    assert passed(audit) == [3, 1, 1]
    loaded = fw.load(audit.save(tmp_path / "audit.json"))
    assert said in fw.AdverseImpact(loaded)._snapshot()


def test_blanks_are_counted_in_people_and_only_among_the_rows_that_count():
    rows = [[1, None, None], [1, None, None], [1, 1, 1]]
    with pytest.warns(fw.DataWarning, match=r"not passing it: 1,200 \(b\)\."):
        of_rows(*rows, count=[1200, 0, 300])


def test_passing_after_failing_names_the_row(tmp_path):
    rows = [[1, 1, 0], [1, 0, 1], [0, None, 1]]
    wrong = "passes 'c' after failing 'b'. In all, 2 rows"
    with pytest.raises(fw.InputError, match=f"The row with the index 11 {wrong}"):
        of_rows(*rows)
    path = tmp_path / "rows.csv"
    path.write_text("Hiring in May\n\ng,a,b,c\nx,yes,yes,no\nx,yes,no,yes\nx,no,,yes\n")
    with pytest.raises(fw.InputError, match=f"Row 5 of the file {wrong}"):
        fw.Audit(path, stages=["a", "b", "c"], group="g")
    with pytest.raises(fw.InputError, match=r"position 1 passes 'b' after failing 'a'. Check"):
        fw.Audit(stages={"a": [1, 0], "b": [1, 1]}, group=["x", "y"])


@pytest.mark.parametrize(
    ("yes", "no", "settings"),
    [
        (True, False, {}),
        ("Yes", "no", {}),
        ("Pass", "FAIL", {}),
        ("advanced", "rejected", {"positive": "advanced"}),
        (0, 1, {"positive": 0}),
        ("no", "yes", {"positive": 0}),
    ],
)
def test_usual_codings_give_the_same_counts(yes, no, settings):
    assert passed(of_rows([yes, yes, no], [yes, no, None], [no, no, no], **settings)) == [2, 1, 0]


def test_what_cannot_be_stages_is_refused_with_the_fix():
    with pytest.raises(fw.InputError, match=r"The stage 'b' has the values.*positive="):
        of_rows([1, "invited", None], [1, "rejected", None])
    with pytest.raises(fw.InputError, match="two columns or more"):
        hiring(FEW, stages="screen")
    with pytest.raises(fw.InputError, match="either prediction= or stages="):
        hiring(FEW, prediction="offer")


def test_files_polars_tables_of_counts_and_saved_audits_agree(tmp_path):
    frame, settings = applicants(FEW), {"stages": STAGES, "group": "sex", "reference": "men"}
    frame.to_csv(tmp_path / "rows.csv", index=False)
    frame.to_parquet(tmp_path / "rows.parquet")
    counts = frame.groupby(["sex", *STAGES], dropna=False).size().reset_index(name="n")
    audit = fw.Audit(frame, **settings)
    for other in (
        fw.Audit(tmp_path / "rows.csv", **settings),
        fw.Audit(tmp_path / "rows.parquet", **settings),
        fw.Audit(pl.from_pandas(frame), **settings),
        fw.Audit(counts, count="n", **settings),
        fw.load(audit.save(tmp_path / "audit.json")),
    ):
        pd.testing.assert_frame_equal(other.funnel(), audit.funnel())
        assert other.rule == audit.rule
    assert "stages" in json.loads((tmp_path / "audit.json").read_text())["requires"]


def test_an_engine_refuses_and_its_advice_works():
    lazy = pl.from_pandas(applicants(FEW)).lazy()
    with pytest.raises(fw.InputError, match=r"needs a table in memory.*count="):
        fw.Audit(lazy, stages=STAGES, group="sex")
    counts = lazy.group_by(["sex", *STAGES]).len().collect()
    assert passed(fw.Audit(counts, stages=STAGES, group="sex", count="len")) == FEW["men"][1:]


def test_decide_reads_the_stages_of_new_rows(tmp_path):
    frame = applicants(FEW).rename(columns={"test": "t"})
    stages = {"screen": "screen", "test": "t"}
    audit = fw.load(fw.Audit(frame, stages=stages, group="sex").save(tmp_path / "audit.json"))
    frame.to_csv(tmp_path / "rows.csv", index=False)
    for data in (frame, tmp_path / "rows.csv"):
        assert audit.decide(data).tolist() == (frame["t"] == 1).tolist()
    audit.cutoff = "screen"
    assert audit.decide(frame).tolist() == (frame["screen"] == 1).tolist()


def test_local_law_144_counts_those_who_passed_and_takes_no_median():
    table = hiring(FEW).adverse_impact(layout="ll144")
    assert table["selected"].tolist()[:2] == [5, 2]


def test_stages_given_as_predictions_are_pointed_to_stages_in_their_order():
    with pytest.warns(fw.DataWarning) as given:
        fw.Audit(applicants(FEW), prediction=STAGES[::-1], group="sex")
    assert f"give stages={STAGES}" in str(given[0].message)
    assert given[0].message.remedies[0].arguments == {"prediction": None, "stages": STAGES}


def test_rival_decisions_get_no_such_advice(recwarn):
    score, other = np.random.default_rng(0).random((2, 200))
    group = np.arange(200) % 2
    fw.Audit(prediction={"a": score > 0.3, "b": score > 0.6}, group=group)
    fw.Audit(prediction={"a": score > 0.3, "b": score > 0.6, "c": other > 0.8}, group=group)
    assert not recwarn.list
