"""No number in a shared file is a withheld person's score, or depends on one."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import fairwidgets as fw
from fairwidgets.core.counts.withholding import withhold

COLUMNS = {"score": "score", "outcome": "event", "group": "team", "cutoff": 51.23456}
SCALE = ("low", "high", "median", "stops", "bars", "bands", "levels", "edges", "points")


def table(kept=300):
    """Thirty people in groups of ten, among them the lowest and the highest score."""
    rng = np.random.default_rng(3)
    hidden = np.append(rng.uniform(20, 80, 28), [3.217, 91.613])
    score = np.append(rng.uniform(20, 80, kept), hidden).round(3)
    team = np.append(np.resize(["a", "b"], kept), np.resize(["x", "y", "z"], 30))
    return pd.DataFrame({"score": score, "event": rng.random(len(score)) < 0.4, "team": team})


def model_in(path):
    if path.suffix == ".json":
        return json.loads(path.read_bytes())["models"][0]
    page = re.search(r'id="fairwidgets-page"[^>]*>(.*?)</script>', path.read_text("utf-8"), re.S)
    return json.loads(page[1])["audit"]["layout"]["models"][0]


def scale_in(path):
    model = model_in(path)
    return {name: model.get(name) for name in SCALE}


@pytest.mark.parametrize(("export", "suffix"), [("save", ".json"), ("to_html", ".html")])
@pytest.mark.parametrize("decimals", [3, 0])
def test_a_shared_scale_is_that_of_those_who_remain(tmp_path, export, suffix, decimals):
    people = table().round({"score": decimals})

    def written(name, audit, **minimum):
        options = minimum | ({"sections": []} if export == "to_html" else {})
        return scale_in(getattr(audit, export)(tmp_path / f"{name}{suffix}", **options))

    expected = written("alone", fw.Audit(people[:-30], **COLUMNS))
    assert written("export", fw.Audit(people, **COLUMNS), min_group_size=20) == expected
    assert written("audit", fw.Audit(people, **COLUMNS, min_group_size=20)) == expected


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_loaded_audit_keeps_only_round_numbers(tmp_path, inclusive, precision):
    people = table().astype({"score": precision})
    audit = fw.Audit(people, **COLUMNS | {"cutoff": 33.33333}, inclusive=inclusive)
    audit.annotate("Lower.")
    audit.cutoff = COLUMNS["cutoff"]
    loaded = fw.load(audit.save(tmp_path / "whole.json"))
    path = loaded.save(tmp_path / "shared.json", min_group_size=20)
    scale = scale_in(path)
    numbers = np.hstack([scale[name] for name in SCALE if name not in ("levels", "points")])
    assert set(numbers[numbers.round(1) != numbers]) == {33.33333, COLUMNS["cutoff"]}
    assert 19 < numbers.min() < numbers.max() < 81
    assert scale["median"] == pytest.approx(people[:-30].score.median(), abs=0.3)

    shared = fw.load(path)
    assert "rounded" in shared._comparison.study.withheld
    for cutoffs in (scale["stops"], [33.33333, COLUMNS["cutoff"]]):
        assert_frame_equal(shared.sweep(cutoffs), audit.sweep(cutoffs).loc[["a", "b"]])
    ends = shared.sweep([scale["stops"][0], scale["stops"][-1]])["selection_rate"]
    assert ends.tolist() == [1, 0, 1, 0]
    assert not shared.notes[0].data_changed
    assert len(shared.notes[0].figures) == 2


@pytest.mark.filterwarnings("ignore:The outcome")
@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_an_engine_counts_those_who_remain(lazy, tmp_path):
    people = table(kept=6000)
    people["event"] = people.event.astype(float).mask(people.index % 10 == 3)
    kept = people[:-30].score
    audit = fw.Audit(lazy(people), **COLUMNS)
    assert audit._comparison.tally.edges is not None
    withheld, _ = withhold(audit._comparison.study, 20)
    exported = audit.save(tmp_path / "export.json", min_group_size=20)
    built = fw.Audit(lazy(people), **COLUMNS, min_group_size=20).save(tmp_path / "audit.json")
    in_memory = fw.Audit(people[:-30], **COLUMNS)
    for path in (exported, built):
        scale, shared = scale_in(path), fw.load(path)
        assert [scale[end] for end in SCALE[:3]] == [kept.min(), kept.max(), kept.median()]
        assert 19 < min(scale["edges"]) < max(scale["edges"]) < 81
        assert not set(scale["stops"]) & (set(people[-30:].score) - set(kept))
        assert_frame_equal(shared.confusion(), in_memory.confusion())
        assert_frame_equal(shared.sweep(scale["stops"]), in_memory.sweep(scale["stops"]))
        assert shared._comparison.study.fingerprint == withheld.fingerprint


def test_an_engine_whose_source_is_gone_keeps_only_round_numbers(tmp_path):
    connection = pytest.importorskip("duckdb").connect()
    audit = fw.Audit(connection.from_df(table(kept=6000)), **COLUMNS)
    connection.close()
    path = audit.save(tmp_path / "audit.json", min_group_size=20)
    stops = np.array(scale_in(path)["stops"])
    assert (stops.round(1) == stops).all()
    assert 19 < stops[0] < stops[-1] < 81
    assert_frame_equal(fw.load(path).confusion(), audit.confusion().loc[["a", "b"]])


def test_a_function_policy_has_the_range_of_those_who_remain(tmp_path):
    people = table()
    audit = fw.Audit(people, **COLUMNS, policy=np.sqrt)
    loaded = fw.load(audit.save(tmp_path / "whole.json"))
    amounts = np.sqrt(people[:-30].score)
    for name, source in {"rows": audit, "loaded": loaded}.items():
        path = source.save(tmp_path / f"{name}.json", min_group_size=20)
        [result] = json.loads(path.read_bytes())["functions"][0]["results"]
        assert amounts.min() <= result["low"] < result["high"] <= amounts.max()
        assert np.allclose(fw.load(path).impact()["mean"], audit.impact().loc[["a", "b"], "mean"])


def test_an_interpolating_policy_does_not_change_in_silence(tmp_path):
    audit = fw.Audit(table(), **COLUMNS, policy=fw.Interpolation(0, 24))
    with pytest.warns(fw.DataWarning, match="differs from yours"):
        audit.save(tmp_path / "audit.json", min_group_size=20)
    audit.policy = fw.Interpolation(0, 24, scale=(0, 100))
    shared = fw.load(audit.save(tmp_path / "audit.json", min_group_size=20))
    assert np.allclose(shared.impact()["mean"], audit.impact().loc[["a", "b"], "mean"])
    assert "range and median leave them out" in shared._comparison.study.withheld


def test_no_withheld_category_is_a_zero_in_the_workbook(compas, tmp_path):
    audit = fw.Audit(
        compas.assign(sex=compas.sex.mask(compas.index < 5)),
        score="decile_score",
        group=["race", "sex"],
        covariates="c_charge_degree",
        where={"c_charge_degree": ["M"]},
        favorable=False,
        min_group_size=30,
    )
    path = audit.to_excel(tmp_path / "audit.xlsx")
    sizes = pd.read_excel(path, "Local Law 144", index_col=[0, 1])["n"]
    assert sizes["race", "Asian"] == sizes["sex", "(missing)"] == "withheld"
    assert 0 not in sizes.tolist()
    view = fw.AdverseImpact(audit, ll144=True)
    assert view._table(audit._comparison).loc[("sex", "(missing)"), "note"].startswith("withheld")
    assert 0 not in view._written_table(audit._comparison)["n"].tolist()
