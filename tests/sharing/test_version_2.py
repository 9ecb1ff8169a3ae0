"""Every release must open this audit with clusters, which 0.2.0 saved. Never write it again."""

from pathlib import Path

import pandas as pd
from pandas.testing import assert_frame_equal

import fairwidgets as fw

FILE = Path(__file__).parent / "fixtures" / "audit-v2.json"
# The made-up table that it was written from: three visits by each of 48 patients.
VISITS = pd.DataFrame(
    [
        {
            "score": 1 + patient % 5,
            "event": patient % 7 < 3,
            "clinic": "east" if patient < 24 else "west",
            "patient": patient,
            "w": 1 + visit / 2,
        }
        for patient in range(48)
        for visit in range(3)
    ]
)


def from_the_rows(**settings):
    columns = {"score": "score", "outcome": "event", "group": "clinic", "weight": "w"}
    return fw.Audit(VISITS, **columns, reference="west", favorable=False, **settings)


def fpr_interval_width(audit):
    row = audit.disparities().loc[("east", "fpr")]
    return row["high"] - row["low"]


def test_its_weights_and_clusters_are_read():
    audit = fw.load(FILE)
    fresh = from_the_rows(cluster="patient", cutoff=3)
    assert (audit.cutoff, audit.reference, audit.favorable) == (3, "west", False)
    assert_frame_equal(audit.confusion(), fresh.confusion())
    assert_frame_equal(audit.disparities(), fresh.disparities())
    assert fpr_interval_width(audit) > 1.3 * fpr_interval_width(from_the_rows(cutoff=3))


def test_its_note_is_current_and_can_be_restored():
    audit = fw.load(FILE)
    (note,) = audit.notes
    assert (note.text, note.author) == ("Visits of one patient are not independent.", "Audit team")
    assert not note.data_changed
    audit.restore(note)
    assert audit.cutoff == 2
    assert_frame_equal(note.figures[["tp", "fp", "fn", "tn"]], audit.confusion())
