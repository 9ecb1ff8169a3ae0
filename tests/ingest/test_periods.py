"""Dates and ordered values as periods."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fairwidgets as fw

DAYS = pd.Series(pd.date_range("2024-01-01", "2024-12-31"))
MONTHS = pd.period_range("2024-01", "2024-12", freq="M")


def audit_by(when, **more):
    """Each value stands for two people of each group."""
    rows = np.repeat(np.arange(len(when)), 4)
    column = when.take(rows).reset_index(drop=True) if isinstance(when, pd.Series) else None
    period = [when[row] for row in rows] if column is None else column.rename("period")
    place = np.arange(len(rows))
    return fw.Audit(prediction=place % 2, group=place // 2 % 2, period=period, **more)


def sizes(when, **more):
    """The number of values in each period, and what was said of them."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        n = audit_by(when, **more).trend().loc[0, "n"] // 2
    return dict(zip(map(str, n.index), n, strict=True)), " ".join(str(w.message) for w in said)


FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%b %d, %Y", "%d-%b-%y", "%Y%m%d"]
OF_EVERY_TYPE = {
    "timestamps": DAYS + pd.Timedelta(hours=23),
    "dates": DAYS.dt.date,
    "arrow": DAYS.astype(pd.ArrowDtype(pa.date32())),
    "categories": DAYS.astype("category"),
    "months": DAYS.dt.to_period("M"),
    "numbers": DAYS.dt.strftime("%Y%m%d").astype(int),
    **{form: DAYS.dt.strftime(form) for form in [*FORMS, "%Y-%m", "%B %Y"]},
}


@pytest.mark.parametrize("kind", OF_EVERY_TYPE)
def test_dates_of_any_usual_type_give_the_same_months(kind):
    assert sizes(OF_EVERY_TYPE[kind]) == ({str(m): m.days_in_month for m in MONTHS}, "")


def test_a_polars_date_is_a_date():
    frame = pl.DataFrame({"day": DAYS.dt.date.tolist(), "x": [0, 1] * 183, "g": [0, 1, 1] * 122})
    audit = fw.Audit(frame, prediction="x", group="g", period="day")
    assert audit.trend().loc[0].index.tolist() == MONTHS.tolist()


@pytest.mark.parametrize(
    ("dates", "first", "count"),
    [
        (DAYS[:36], "2024-01-01", 36),
        (DAYS[:42], "2024-01-01/2024-01-07", 6),
        (pd.date_range("2021-01-01", "2024-12-31").to_series(), "2021Q1", 16),
        (pd.date_range("2024-01-01", periods=6, freq="MS").to_series(), "2024-01", 6),
        (pd.date_range("2021-01-01", periods=3, freq="YS").to_series(), "2021", 3),
    ],
)
def test_the_unit_is_the_finest_that_gives_at_most_36_and_suits_the_dates(dates, first, count):
    found, said = sizes(dates)
    assert (next(iter(found)), len(found), said) == (first, count, "")


@pytest.mark.parametrize(
    "in_order",
    [[2019, 2021, 2022], ["Wave 2", "Wave 10"], ["Feb", "Apr", "Dec"], ["2023-W52", "2024-W01"]],
)
def test_ordered_values_keep_their_order(in_order):
    assert list(sizes(in_order[::-1])[0]) == list(map(str, in_order))


def test_words_need_their_order_stated():
    words = pd.Series(["before", "after"])
    with pytest.raises(fw.InputError, match=r"order of the periods .* pd\.Categorical"):
        audit_by(words)
    stated = words.astype(pd.CategoricalDtype(["before", "after"], ordered=True))
    assert list(sizes(stated)[0]) == ["before", "after"]


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2024", "01/03/2024"], r"may be 1 February 2024 or 2 January 2024\..*dayfirst"),
        (["24-01-05", "24-02-06"], "can be read in two ways"),
        (["13/01/2024", "01/13/2024"], "'01/13/2024' cannot be read in the same way"),
        (["2024-01-05", "2024-02-30", "2024-03-01"], "'2024-02-30' cannot be read"),
        (["2024-01-05", "9999-12-31"], "the limit is 200"),
        (["Nov", "Dec", "Jan"], "The order of the periods .* is not known"),
    ],
)
def test_doubtful_dates_are_refused(dates, message):
    with pytest.raises(fw.InputError, match=message):
        audit_by(dates)


def test_a_time_counts_on_its_own_clock_and_the_zone_is_said():
    evenings = (DAYS + pd.Timedelta(hours=23)).dt.tz_localize("America/New_York")
    found, said = sizes(evenings)
    assert (found["2024-01"], said) == (31, "Days are those of the time zone America/New_York.")
    found, said = sizes(evenings.astype(str))
    assert found["2024-01"] == 31
    assert "several zones" in said


def test_empty_short_and_unknown_periods_are_said():
    dates = DAYS[(DAYS.dt.month != 3) & (DAYS < "2024-12-10")]
    found, said = sizes(dates.mask(dates == "2024-06-06"))
    assert (found["2024-03"], found["2024-06"], found["2024-12"]) == (0, 29, 9)
    assert said == (
        "The dates cover only part of December 2024. There are no data for March 2024. "
        "No period is known for 4 people, who count only in the totals."
    )


def test_a_month_that_ends_on_a_weekend_is_whole():
    assert sizes(pd.bdate_range("2023-01-01", "2023-12-31").to_series())[1] == ""


def test_dates_can_be_binned_as_covariates_and_groups(reloaded):
    frame = pd.DataFrame({"day": DAYS, "score": DAYS.index % 10, "g": DAYS.index % 3})
    roles = {"score": "score", "cutoff": 4}
    with pytest.raises(fw.InputError, match=r"bins=\{'day': 'month'\}"):
        fw.Audit(frame, **roles, group="g", covariates="day")
    with pytest.raises(fw.InputError, match="holds dates, so give it a unit"):
        fw.Audit(frame, **roles, group="g", covariates="day", bins={"day": 4})
    audit = fw.Audit(frame, **roles, group="g", covariates="day", bins={"day": "month"})
    for each in (audit, reloaded(audit)):
        assert each.metrics(by="day").index.unique("day").tolist() == MONTHS.tolist()

    by_quarter = fw.Audit(frame, **roles, group="day", bins={"day": "quarter"})
    by_quarter.group_cutoffs = {"2024Q4": 8}
    assert by_quarter.decide(frame).sum() == by_quarter.metrics()["flagged"].sum()
