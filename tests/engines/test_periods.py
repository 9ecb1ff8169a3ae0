"""Periods that an engine counts are those that memory counts."""

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.over_time import monitored, year_of_loans

LOANS = year_of_loans([1, 1, 1, 1, 1, 1, 0.5, 0.5, 0.5], monthly=100)


def test_a_trend_is_the_same_at_a_new_cutoff_and_when_saved(lazy, reloaded):
    loans = LOANS.assign(date=LOANS["date"].dt.floor("s").mask(LOANS.index == 7))
    counted, held = (monitored(data, outcome="repaid") for data in (lazy(loans), loans))
    counted.cutoff = held.cutoff = 0.43217
    with pytest.warns(fw.DataWarning, match="No period is known for 1 "):
        expected, *found = (each.trend() for each in (held, counted, reloaded(counted)))
    for trend in found:
        pd.testing.assert_frame_equal(trend, expected)


@pytest.mark.parametrize("engine", ["duckdb"], indirect=True)
@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%b %Y"])
def test_text_is_binned_as_a_covariate(lazy, form):
    loans = LOANS.assign(date=LOANS["date"].dt.strftime(form))
    roles = {"period": None, "covariates": "date", "bins": {"date": "quarter"}}
    counted, held = (monitored(data, **roles).metrics(by="date") for data in (lazy(loans), loans))
    pd.testing.assert_frame_equal(counted, held)
