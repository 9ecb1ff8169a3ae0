import json
import re
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import fairwidgets as fw

RESULTS = [
    *("confusion", "metrics", "disparities", "sweep", "impact", "criteria", "calibration"),
    *("distances", "trade_off", "label_bias", "compare_models", "adverse_impact"),
]
RANGES = fw.MinMax({"town": 0, "farm": 1, "Quarry": 2}, 9, by="site", unit="days")
KINDS = {
    "levels": {"score": "points", "policy": RANGES, "labels": ("hired", "good"), "favorable": True},
    "continuous": {"cutoff": 0.4321987, "group_cutoffs": {"east": 0.6123456}, "inclusive": True},
    "weighted": {"weight": "w", "policy": fw.Interpolation(0, 5), "where": {"site": ["town"]}},
    "crossed": {"group": ["team", "shift"], "score": ["risk", "points"], "policy": np.sqrt},
    "no outcome": {"outcome": None},
    "decisions": {"score": None, "prediction": "event"},
}


def without_approximations(table):
    if "metric" in table.index.names:
        return table[table.index.get_level_values("metric") != "auc"]
    rough = ["auc", "auc_error", "mean_score"]
    if "gap_difference" in table:  # Only the rows say whom two models both flag.
        rough += ["gap_difference_low", "gap_difference_high", "note"]
    return table.drop(columns=rough, errors="ignore")


@pytest.mark.parametrize("settings", KINDS.values(), ids=KINDS)
def test_every_result_survives(build, reloaded, settings):
    audit = build(**{"favorable": False} | settings)
    loaded = reloaded(reloaded(audit))
    assert loaded.rule == audit.rule
    assert loaded._comparison.study.words == audit._comparison.study.words
    exact = (lambda table: table) if settings.get("score") == "points" else without_approximations
    for name in RESULTS:
        try:
            expected = getattr(audit, name)()
        except fw.InputError as error:
            with pytest.raises(fw.InputError, match=re.escape(str(error))):
                getattr(loaded, name)()
        else:
            assert_frame_equal(exact(getattr(loaded, name)()), exact(expected), rtol=1e-9, obj=name)
    assert_frame_equal(*(one.adverse_impact(layout="ll144") for one in (loaded, audit)))


def test_mean_scores_from_counts_are_within_half_a_stop(build, reloaded):
    audit = build()
    saved, exact = (one.calibration().mean_score for one in (reloaded(audit), audit))
    assert (saved - exact).abs().max() <= 0.001


def test_auc_from_counts_states_its_error(build, reloaded):
    audit = build()
    loaded = reloaded(audit).metrics()
    assert ((loaded.auc - audit.metrics().auc).abs() <= loaded.auc_error + 1e-12).all()
    assert loaded.auc_error.max() < 0.005


def test_single_precision_scores_keep_their_ties(reloaded):
    scores = np.float32([0.3] * 5 + list(np.random.default_rng(0).random(300)))
    for inclusive, flagged in [(False, 0), (True, 5)]:
        audit = fw.Audit(score=scores, group=["a"] * 5 + ["b"] * 300, inclusive=inclusive)
        loaded = reloaded(audit)
        loaded.cutoff = 0.3
        assert loaded.metrics().loc["a", "flagged"] == flagged


def test_what_needs_the_rows_says_so(build, reloaded):
    loaded = reloaded(build())
    for attempt in (
        loaded.rows,
        lambda: loaded.adjusted("fpr"),
        lambda: loaded.update(cutoff=0.43219876),
        lambda: loaded.sweep([0.43219876]),
        lambda: loaded.impact(np.sqrt),
    ):
        with pytest.raises(fw.InputError, match="needs the rows"):
            attempt()


def test_notes_bring_their_own_cutoffs_and_functions(build, reloaded):
    audit = build(score=["risk", "points"], cutoff={"risk": 0.4321987}, policy=np.sqrt)
    expected = []
    for model in ("risk", "points"):
        audit.update(model=model, policy=np.sqrt)
        audit.annotate(model)
        expected.append((audit.confusion(), audit.impact()))
    audit.update(cutoff={"risk": 0.5}, policy=fw.MinMax(0, 1))
    loaded = reloaded(audit)
    for note, (confusion, impact) in zip(loaded.notes, expected, strict=True):
        assert not note.data_changed
        loaded.restore(note)
        assert_frame_equal(loaded.confusion(), confusion)
        assert_frame_equal(loaded.impact(), impact)


def test_no_score_is_written_but_the_extremes_and_the_median(build, people, tmp_path):
    large = people[people.team.isin(["north", "south"])]
    text = build(large, covariates=None).save(tmp_path / "audit.json").read_text()
    assert {score for score in large.risk if repr(score) in text} == {
        large.risk.min(),
        large.risk.max(),
    }


@pytest.mark.parametrize(
    "levels",
    [
        [1, 2**62],
        [1.0, 2.5, float("inf")],
        [False, True],
        ["1", "true", "2020-01-01", "<b>"],
        [7, "seven", None],
        [date(2020, 1, 1), date(2021, 1, 1)],
        [datetime(2020, 1, 1), datetime(2020, 1, 1, 12)],
        list(pd.date_range("2020-01-01", periods=2, tz="Europe/Paris")),
        [Decimal("1.10"), Decimal("2")],
        list(pd.interval_range(0, 2)),
        list(pd.to_timedelta([1, 2], unit="D")),
    ],
    ids=str,
)
def test_levels_keep_their_types(reloaded, levels):
    data = pd.DataFrame({"s": [0.2, 0.8] * len(levels), "g": levels * 2, "c": levels * 2})
    audit = fw.Audit(data, score="s", group="g", covariates="c", where={"c": [levels[0]]})
    loaded = reloaded(audit)
    assert [(type(g), g) for g in loaded.groups] == [(type(g), g) for g in audit.groups]
    assert loaded.where == audit.where


def test_exclusions_survive(build, people, reloaded):
    with pytest.warns(fw.DataWarning):
        audit = build(people.assign(risk=people.risk.mask(people.index < 3)))
    assert reloaded(audit).excluded == {"missing score": 3}


def test_loading_twice_with_a_notes_file_keeps_edits(build, path, tmp_path):
    audit = build()
    audit.annotate("saved")
    saved = audit.save(tmp_path / "audit.json")
    fw.load(saved, notes=path).notes.edit(0, "edited")
    assert [note.text for note in fw.load(saved, notes=path).notes] == ["edited"]
    assert [note.text for note in fw.load(saved).notes] == ["saved"]


def first_counts(document):
    return document["models"][0]["counts"][0][0]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda d: d.update(version=2),
        lambda d: d.pop("models"),
        lambda d: d["cells"].pop(),
        lambda d: d["cells"][0].__setitem__(0, 99),
        lambda d: d["groups"][0]["levels"].__setitem__(0, {"type": "pickle", "value": ""}),
        lambda d: d["models"][0]["points"].reverse(),
        lambda d: d["state"].update(reference=["nobody"]),
        lambda d: first_counts(d)["people"].__setitem__(0, -1),
        lambda d: first_counts(d)["people"].__setitem__(0, "1"),
        lambda d: first_counts(d)["at"].pop(),
        lambda d: first_counts(d).update(mean=None),
    ],
)
def test_a_damaged_or_newer_audit_is_refused_and_never_overwritten(build, tmp_path, spoil):
    audit = build(score="points", covariates=None)
    saved = audit.save(tmp_path / "audit.json")
    spoil(document := json.loads(saved.read_text()))
    saved.write_text(json.dumps(document))
    for attempt in (fw.load, audit.save):
        with pytest.raises(fw.InputError, match="left as it is"):
            attempt(saved)
    assert json.loads(saved.read_text()) == document


def test_each_kind_of_file_points_to_its_own_reader(build, path, tmp_path):
    audit = build(notes=path)
    audit.annotate("a")
    with pytest.raises(fw.InputError, match="notes="):
        fw.load(path)
    with pytest.raises(fw.InputError, match=r"fw\.load"):
        build(notes=audit.save(tmp_path / "audit.json"))
    with pytest.raises(fw.InputError, match="no file"):
        fw.load(tmp_path / "absent.json")


def test_a_source_counted_on_a_grid_saves_its_notes_cutoffs(build, people, tmp_path):
    audit = build(pytest.importorskip("duckdb").from_df(people), cutoff=0.4321987)
    audit.annotate("Look.")
    audit.cutoff = 0.5
    loaded = fw.load(audit.save(tmp_path / "audit.json", min_group_size=20))
    loaded.restore(0)
    assert not loaded.notes[0].data_changed
    assert_frame_equal(loaded.confusion(), build(cutoff=0.4321987).confusion().loc[loaded.groups])


def test_a_loaded_audit_with_few_scores_is_exact_for_anything_new(build, reloaded):
    audit = build(score="points", groups=["north", "south"])
    loaded = reloaded(audit)
    for result in (
        lambda one: one.sweep([4.5]),
        lambda one: one.impact(np.sqrt),
        lambda one: one.calibration(3),
        lambda one: one.calibration_test(),
    ):
        assert_frame_equal(result(loaded), result(audit))
