"""Periods in a saved audit, and what `min_group_size` withholds of them."""

import json

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.over_time import monitored, year_of_loans

LOANS = year_of_loans(monthly=200)


def test_a_saved_audit_has_the_trend_at_any_stop_and_requires_it(path):
    loans = LOANS.assign(weight=1 + LOANS.index % 2, branch=LOANS.index % 101)
    audit = monitored(loans, outcome="repaid", weight="weight", cluster="branch", cutoff=0.43217)
    loaded = fw.load(audit.save(path))
    for cutoff in (0.43217, 0.7):
        audit.cutoff = loaded.cutoff = cutoff
        pd.testing.assert_frame_equal(loaded.trend(), audit.trend())
    assert "timeline" in json.loads(path.read_text(encoding="utf-8"))["requires"]


def test_periods_that_do_not_add_up_are_refused(path):
    document = json.loads(monitored(LOANS).save(path).read_text(encoding="utf-8"))
    document["timeline"]["slices"][0][0] = 1
    path.write_text(json.dumps(document), encoding="utf-8")
    with pytest.raises(fw.InputError, match="do not add up"):
        fw.load(path)


@pytest.mark.parametrize("least", [8, 12, 20])
def test_no_few_people_in_a_period_can_be_read_or_got_by_subtraction(path, least):
    audit = monitored(LOANS.sample(900, random_state=0), covariates="region")
    study = fw.load(audit.save(path, min_group_size=least))._comparison.study
    timeline = study.timeline
    assert timeline.any_tally.people.min() >= least
    named = timeline.any_tally.people * (timeline.period_of_slice >= 0)
    rest = study.any_tally.people - np.bincount(timeline.bucket_of_slice, named)
    assert rest.any()
    assert ((rest == 0) | (rest >= least)).all()


def test_a_withheld_period_is_called_so():
    is_thin = (LOANS["group"] == "B") & (LOANS["date"].dt.month == 5) & (LOANS.index % 50 > 0)
    audit = monitored(LOANS[~is_thin], min_group_size=10)
    with pytest.warns(fw.DataWarning, match="204 applicants are withheld from their periods"):
        assert np.isnan(audit.trend().loc[("B", "2024-05"), "value"])
    notes = audit.disparities(by="date")["note"]
    assert notes[pd.Period("2024-05"), "B", "selection_rate"] == "undefined: withheld"
