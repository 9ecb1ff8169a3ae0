"""With overlapping groups, a group's figures are those of its rows, and a total has each once."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fairwidgets as fw
from fairwidgets.audit import coordinator_of
from fairwidgets.text import method, setting
from tests.samples.overlapping import members, survey, surveyed

FRAME = survey()


def repeated(frame=FRAME):
    """A row for each person and group, which is right for all but totals."""
    return pd.concat([rows.assign(race=group) for group, rows in members(frame).items()])


@pytest.mark.parametrize(
    "result",
    [
        lambda audit: audit.disparities(["fpr", "ppv", "auc"]),
        lambda audit: audit.metrics(by="site"),
        lambda audit: audit.impact(),
        lambda audit: audit.amounts(),
        lambda audit: audit.amounts("flagged"),
        lambda audit: audit.trend(),
        lambda audit: audit.compare_models(),
        lambda audit: audit.adverse_impact(),
    ],
)
def test_each_group_has_the_figures_of_its_own_rows(result):
    more = {"score": ["risk", "other"], "weight": "w", "amount": "pay", "period": "quarter"}
    more |= {"covariates": "site", "reference": "A", "groups": ["A", "B", "C", "(none)"]}
    more["favorable"] = False
    plain = surveyed(repeated(), group="race", **more)
    pd.testing.assert_frame_equal(result(surveyed(**more)), result(plain))


def test_totals_count_each_person_once():
    audit = surveyed(groups=["A", "B"])
    either = FRAME[FRAME["A"] | FRAME["B"]]
    overall = audit.metrics(overall=True).iloc[-1]
    assert overall["n"] == len(audit.rows()) == len(either)
    assert overall["selection_rate"] == pytest.approx((either["risk"] > 0.5).mean())
    assert overall["auc"] == pytest.approx(roc_auc_score(either["y"], either["risk"]))
    assert method.who_is_counted(coordinator_of(audit).shown).startswith(f"{len(either):,} ")

    with pytest.warns(fw.DataWarning, match="Equal scores are never split"):
        cutoff = audit.cutoff_for(flagged=200)
    assert (either["risk"] > cutoff).sum() <= 200 < (either["risk"] > cutoff - 0.011).sum()
    gap = FRAME.loc[FRAME["B"], "risk"].mean() - FRAME.loc[FRAME["A"], "risk"].mean()
    assert audit.distances().loc["B", "smd"] == pytest.approx(gap / either["risk"].std(), rel=1e-3)


def test_sentences_count_each_person_once():
    frame = FRAME.assign(y=FRAME["y"].mask(FRAME["quarter"] == 4))
    said = setting.exclusions(coordinator_of(surveyed(frame)).shown)
    assert said.startswith("A person counts in each of their groups")
    assert f"{frame['y'].count():,} with a known outcome; {frame['y'].isna().sum()} more" in said


def test_a_groups_rows_are_all_who_are_in_it():
    assert surveyed().rows("B").index.equals(members(FRAME)["B"].index)


def test_new_rows_are_decided_whatever_their_mix_of_groups():
    new = pd.DataFrame({"race": ["B, A", "C, D"], "risk": [0.9, 0.1]})
    assert surveyed().decide(new).tolist() == [True, False]


def test_they_can_be_crossed_split_and_regrouped():
    audit = surveyed(group=[fw.Overlapping("race"), "sex"])
    assert audit.metrics()["n"].to_dict() == repeated().groupby(["race", "sex"]).size().to_dict()
    audit.group_by = "sex"
    pd.testing.assert_frame_equal(audit.metrics(), surveyed(group="sex").metrics())
    within = audit.metrics(by="race").loc["B", "n"]
    assert within.to_dict() == members(FRAME)["B"]["sex"].value_counts().to_dict()
    audit.group_cutoffs = {"f": 0.4}
    assert audit.metrics().loc["f", "flagged"] == len(FRAME.query("sex == 'f' and risk > 0.4"))


def test_a_subgroup_is_set_against_everyone_else():
    found = surveyed(covariates="site").scan("selection_rate").iloc[0]
    assert found["where"] == {"race": "B"}
    assert found["n"] == FRAME["B"].sum()
    assert found["rest"] == pytest.approx((FRAME.loc[~FRAME["B"], "risk"] > 0.5).mean())


def test_a_group_that_is_switched_off_is_no_subgroup():
    found = surveyed(covariates="site", groups=["A", "C"]).scan("selection_rate")
    assert len(found)
    assert not any(who.get("race") == "B" for who in found["where"])


@pytest.mark.parametrize(
    "attempt",
    [
        lambda audit: audit.update(group_cutoffs={"A": 0.4}),
        lambda audit: audit.equalize("fpr"),
        lambda audit: audit.explain("site"),
        lambda audit: audit.adjusted("fpr", ["site"]),
        lambda audit: audit.adverse_impact(layout="ll144"),
        lambda audit: fw.AdverseImpact(audit, ll144=True),
    ],
)
def test_what_needs_one_group_for_each_person_is_refused(attempt):
    with pytest.raises(fw.InputError, match="needs each person to be in one group"):
        attempt(surveyed(covariates="site"))


def test_it_is_saved_and_pickled_whole(tmp_path):
    audit = surveyed(group=[fw.Overlapping("race"), "sex"], amount="pay", period="quarter")
    path = audit.save(tmp_path / "audit.json")
    assert "overlapping_groups" in json.loads(path.read_text(encoding="utf-8"))["requires"]
    for copy in (fw.load(path), pickle.loads(pickle.dumps(audit))):
        pd.testing.assert_frame_equal(copy.metrics(overall=True), audit.metrics(overall=True))
        pd.testing.assert_frame_equal(copy.trend(), audit.trend())
        pd.testing.assert_frame_equal(copy.amounts(), audit.amounts())


def test_a_file_with_a_combination_of_no_levels_is_damaged(tmp_path):
    path = surveyed().save(tmp_path / "audit.json")
    saved = json.loads(path.read_text(encoding="utf-8"))
    saved["groups"][0]["combinations"][0] = [0, 7]
    path.write_text(json.dumps(saved), encoding="utf-8")
    with pytest.raises(fw.InputError, match="combination"):
        fw.load(path)


def hires(people_by_answer, **arguments):
    table = {"race": list(people_by_answer), "applied": list(people_by_answer.values())}
    table["hired"] = [people // 2 for people in table["applied"]]
    return surveyed(
        table, score=None, outcome=None, cutoff=None, selected="hired", count="applied", **arguments
    )


def test_someone_in_a_withheld_group_still_counts_in_their_others(tmp_path):
    audit = hires({"A": 100, "B": 100, "A, B": 40, "Rare, A": 2}, min_group_size=10)
    assert audit.metrics()["n"].to_dict() == {"A": 142, "B": 140}
    assert "Rare" not in audit.save(tmp_path / "audit.json").read_text(encoding="utf-8")
    assert "Groups of fewer than 10 people are withheld." in repr(audit.check())


def test_a_small_overlap_cannot_be_had_by_subtraction():
    audit = hires({"A": 100, "B": 100, "A, B": 3}, min_group_size=10)
    assert audit.metrics(overall=True)["n"].tolist() == [100, 100, 200]
    assert "anyone whose mix of groups is as rare" in repr(audit.check())


@pytest.mark.parametrize("seed", range(8))
def test_no_set_of_people_that_a_file_can_give_is_under_the_minimum(seed, tmp_path):
    frame = survey(seed, size=300)
    write_in = np.random.default_rng(seed).random(len(frame)) < 0.02
    frame["race"] = frame["race"].mask(write_in, frame["race"] + ", write-in")
    audit = surveyed(frame, group=[fw.Overlapping("race"), "sex"], covariates="site")
    path = audit.save(tmp_path / "audit.json", min_group_size=12)
    study = coordinator_of(fw.load(path)).study
    assert study.any_tally.people.min() >= 12
    assert study.any_tally.people.sum() + sum(study.excluded.values()) > len(frame) - 12
    assert "write-in" not in path.read_text(encoding="utf-8")
