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
        "min_group_size": 30,
        "where": {"site": ["north", "south"]},
    },
}
# From release 0.2.0: the fingerprint, the assignment's hash, and why an answer fails.
RELEASED = {}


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

    fw.Audit(frame, **COLUMNS, notes=path, min_group_size=least).note("Seen.")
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
