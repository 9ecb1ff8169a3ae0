"""Notes and homework that release 0.2.0 made, from data in which it left people out."""

import json

import pytest

import fairwidgets as fw
from tests.samples.unknown_outcomes import COLUMNS, applicants

pytestmark = pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")

SETTINGS = {
    "plain": {},
    "continuous": {"score": "fine", "weight": "w"},
    "chosen reference": {"reference": "A"},
    "quantile bins": {"covariates": "age", "bins": {"age": 4}},
    "an empty stratum": {"covariates": "site"},
    "withheld": {"covariates": "site", "min_group_size": 20},
    "withheld and crossed": {"group": ["g", "sex"], "group_by": "sex", "min_group_size": 20},
    "withheld and filtered": {
        "covariates": "site",
        "min_group_size": 20,
        "where": {"site": ["north", "south"]},
    },
}
# From release 0.2.0: the fingerprint, the assignment's hash, and why an answer fails.
RELEASED = {
    "plain": (
        "7cba4be24a654b46",
        "fb1f22ff4cd7b461",
        "The selection rate gap is 44.4 points; the goal is under 0.1.",
    ),
    "continuous": (
        "ff02bddc476fce71",
        "64d062f15452319b",
        "The selection rate gap is 47.1 points; the goal is under 0.1.",
    ),
    "chosen reference": (
        "7cba4be24a654b46",
        "3aaf57fbd954465e",
        "The selection rate gap is 20.1 points; the goal is under 0.1.",
    ),
    "quantile bins": (
        "ac4a1572d8797de9",
        "132a5ebdf3000cce",
        "The selection rate gap is 44.4 points; the goal is under 0.1.",
    ),
    "an empty stratum": (
        "eca3ee724caf11c8",
        "a4e0fbdfa4a91def",
        "The selection rate gap is 44.4 points; the goal is under 0.1.",
    ),
    "withheld": (
        "09badf835743b1b9-20",
        "bd3ab35985b3a1b9",
        "The selection rate gap is 44.4 points; the goal is under 0.1.",
    ),
    "withheld and crossed": (
        "5891bacde83fe827-20",
        "769086f6332aee11",
        "The selection rate gap is 19.2 points; the goal is under 0.1.",
    ),
    "withheld and filtered": (
        "09badf835743b1b9-20",
        "0e1050cb629bfca1",
        "The selection rate gap is 44.8 points; the goal is under 0.1.",
    ),
}


def as_made_now(name):
    audit = fw.Audit(applicants(), **COLUMNS | SETTINGS[name])
    task = fw.Exercise(audit, "Close the gap.", metric="selection_rate", gap=0.001)
    assignment = fw.Assignment([task], title="Week 3")
    marks = assignment._tasks[0].marks({"cutoffs": [0.4, 0.55], "prediction": "", "answer": ""})
    return audit._coordinator.study.fingerprint, assignment._id, marks["reason"]


@pytest.mark.parametrize("name", SETTINGS)
def test_fingerprint_hash_and_marks_are_those_of_the_release(name):
    assert as_made_now(name) == RELEASED[name]


@pytest.mark.parametrize("least", [None, 20])
def test_an_old_note_matches_and_a_new_one_notices_the_people_with_no_outcome(least, tmp_path):
    path, frame = tmp_path / "notes.json", applicants()
    one_fewer = frame.drop(frame.index[frame.y.isna() & (frame.g == "A")][0])

    def has_changed(data, **settings):
        return fw.Audit(data, **COLUMNS, notes=path, **settings).notes[0].data_changed

    fw.Audit(frame, **COLUMNS, notes=path, min_group_size=least).annotate("Seen.")
    assert not has_changed(frame)
    assert not has_changed(frame, min_group_size=20)
    assert has_changed(one_fewer)
    assert has_changed(one_fewer, min_group_size=20)
    assert has_changed(frame.dropna())

    stored = json.loads(path.read_text())
    del stored["notes"][0]["full_fingerprint"]  # As the release wrote it.
    path.write_text(json.dumps(stored))
    assert not has_changed(frame)
    assert not has_changed(frame, min_group_size=20)
