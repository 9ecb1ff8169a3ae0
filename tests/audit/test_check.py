"""The gate, from Python."""

import pickle

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.simple import from_cells


def test_a_check_is_true_unless_a_gap_is_outside(audit):
    failed, unsure = audit.check(), audit.copy(groups=["Asian", "Caucasian"]).check()
    assert (bool(failed), failed.verdict) == (False, "outside")
    assert (bool(unsure), unsure.verdict) == (True, "inconclusive")
    pd.testing.assert_frame_equal(failed.gaps, audit.disparities("fpr"))
    assert repr(failed).startswith("OUTSIDE the tolerance: 1 of 5 gaps.")
    assert "would not survive" not in repr(failed)
    assert repr(pickle.loads(pickle.dumps(failed))) == repr(failed)


def test_a_real_gap_of_open_size_is_called_both():
    result = from_cells(a=(100, 100, 100, 100), b=(6, 5, 14, 15)).check("selection_rate")
    assert result.verdict == "inconclusive"
    assert "the gap is real, but whether it is beyond the tolerance is open" in repr(result)
    assert "cannot tell either way" not in repr(result)


def test_requiring_within_fails_what_is_inconclusive(audit):
    audit.groups = ["Asian", "Caucasian"]
    assert not audit.check(require="within")
    audit.groups = ["African-American", "Caucasian"]
    assert audit.check(["ppv", "auc"], require="within")


def test_a_correction_covers_every_model(compas):
    models = {"score": ["decile_score", "priors_count"], "outcome": "two_year_recid"}
    result = fw.Audit(compas, **models, group="sex").check(correction="simultaneous")
    assert result.gaps.index.unique("model").tolist() == models["score"]
    assert "all 2 comparisons" in repr(result)


@pytest.mark.parametrize(
    ("state", "options", "message"),
    [
        ({"cutoff": 10}, {}, "flags nobody"),
        ({"groups": ["Caucasian"]}, {}, "only the group"),
        ({"groups": ["Asian", "Caucasian"], "where": {"priors_count": [">10"]}}, {}, "only the"),
        ({}, {"correction": "holm"}, "simultaneous"),
        ({}, {"require": "outside"}, "within"),
    ],
)
def test_a_check_of_nothing_is_refused(audit, state, options, message):
    with pytest.raises(fw.InputError, match=message):
        audit.copy(**state).check(**options)


def test_names_stay_text_in_a_cell():
    html = from_cells(**{"<b>": (9, 9, 9, 9), "b": (9, 9, 9, 9)}).check()._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html
