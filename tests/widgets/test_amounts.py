"""What a view of an amount shows, and what it must never show."""

import json

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core.errors import collect_warnings
from fairwidgets.core.results.amounts.by_percentile import by_percentile
from fairwidgets.core.results.amounts.histogram import histograms
from fairwidgets.wire import messages
from tests.samples.amounts import patients, priced_loans
from tests.widgets.views import VIEWS, Snapshot, dots, figures

pytestmark = pytest.mark.filterwarnings("ignore:.*long tail")


def bars_of(audit, name):
    return histograms(audit._comparison, audit._coordinator.rows, name)


def bands_of(audit, name):
    return by_percentile(audit._comparison, audit._coordinator.rows, name)


def scored(people, **more):
    amounts = ["cost", "illnesses"]
    return fw.Audit(people, score="score", amount=amounts, group="group", cutoff=7000, **more)


def test_each_bar_is_its_groups_share_of_the_weight():
    loans = priced_loans().round({"rate": 1})  # So that many lie on an edge.
    audit = fw.Audit(loans, amount="rate", group="race", weight="weight")
    for (_, own), bars in zip(loans.groupby("race"), bars_of(audit, "rate").bars, strict=True):
        assert sum(bar.share for bar in bars) > 0.95
        for bar in bars:
            inside = own[own.rate.between(bar.low, bar.high, inclusive="left")]
            assert bar.people == len(inside) >= 5
            assert bar.share == pytest.approx(inside.weight.sum() / own.weight.sum())


def test_a_frequency_table_has_the_bars_of_its_people():
    people = patients()
    table = people.value_counts(["group", "illnesses"]).reset_index()
    counted = fw.Audit(table, amount="illnesses", group="group", count="count")
    one_by_one = fw.Audit(people, amount="illnesses", group="group")
    assert bars_of(counted, "illnesses") == bars_of(one_by_one, "illnesses")


def test_no_bar_and_no_axis_moves_with_the_extremes():
    loans = priced_loans(600)
    ends = loans.rate.idxmin(), loans.rate.idxmax()
    drawn = []
    for lowest, highest in [(1.5, 11), (-40, 900)]:
        loans.loc[list(ends), "rate"] = lowest, highest
        with collect_warnings():
            drawn.append(bars_of(fw.Audit(loans, amount="rate", group="race"), "rate"))
    assert drawn[0] == drawn[1]
    assert 1.5 < drawn[0].low < drawn[0].high < 11


def test_bars_and_bands_obey_the_minimum_size():
    audit = scored(patients(), covariates="sex", min_group_size=150, where={"sex": ["F"]})
    marks = [*bars_of(audit, "cost").bars, *bands_of(audit, "cost")]
    assert all(marks)
    assert min(mark.people for own in marks for mark in own) >= 150


def test_a_band_is_its_peoples_mean_to_within_half_its_error():
    people = patients()
    people["percentile"] = 100 * (people.score.rank() - 0.5) / len(people)
    by_group = bands_of(scored(people), "illnesses")
    for (_, own), bands in zip(people.groupby("group"), by_group, strict=True):
        assert sum(band.people for band in bands) == len(own)
        for band in bands:
            inside = own[own.percentile.between(band.start, band.end, inclusive="left")]
            assert band.people == len(inside) >= 20
            assert abs(band.mean - inside.illnesses.mean()) <= inside.illnesses.sem() / 2
            below = 100 * (people.score < inside.score.mean()).mean()
            assert band.percentile == pytest.approx(below, abs=0.1)


def test_one_filters_bands_less_anothers_say_less_than_the_mean_does():
    """A stratum of five has about one person in a band. Its sum would be that person's cost."""
    by_subtraction, by_mean = [], []
    for seed in range(8):
        people = patients(1000, seed).assign(clinic="large")
        few = people.query("group == 'A'").sort_values("score").index[50::150]
        people.loc[few, "clinic"] = "small"
        audit = scored(people, covariates="clinic")
        everyone, _ = bands_of(audit, "cost")
        audit.where = {"clinic": ["large"]}
        others, _ = bands_of(audit, "cost")
        pairs = [(a, b) for a, b in zip(everyone, others, strict=True) if a.people > b.people]
        for (whole, part), cost in zip(pairs, people.cost[few], strict=True):
            by_subtraction.append(whole.people * whole.mean - part.people * part.mean - cost)
            by_mean.append(whole.mean - cost)
    assert np.std(by_subtraction) > 0.9 * np.std(by_mean)


@pytest.mark.parametrize("score", [{}, {"score": "credit", "cutoff": 700}])
def test_a_lone_persons_amount_is_in_nothing_that_a_page_is_sent(score):
    loans = priced_loans(400)
    loans.loc[0, ["race", "fees"]] = "D", 4321.125
    loans.loc[1, ["product", "fees"]] = "rare", 1234.875
    with collect_warnings():
        audit = fw.Audit(loans, amount="fees", group="race", covariates="product", **score)
    for where in ({}, {"product": ["rare"]}):
        audit.where = where
        view = fw.Amounts(audit, kind="mean")
        sent = [messages.stored_audit(audit._coordinator, [{}])["answers"], view._link.answers]
        text = json.dumps([sent, Snapshot(view).texts])
        assert [each for each in ("4321.1", "4,321", "1234.8", "1,235") if each in text] == []
    audit.close()


def test_the_sentence_and_the_chart_have_the_audits_own_figures():
    loans = priced_loans()
    audit = fw.Audit(loans, amount=["fees", "rate"], group="race", favorable=False)
    view = fw.Amounts(audit)
    assert Snapshot(view).lead == (
        "The mean of “rate” is 6.48 for the B group, against 6.03 for the A group. The gap is "
        "+0.45 (95% interval +0.40 to +0.50), or 0.75 standard deviations. It works against the "
        "B group."
    )
    [rows] = dots(view.chart(), "ABC")
    assert [row["value"] for row in rows] == pytest.approx(
        loans.groupby("race").rate.mean().tolist()
    )
    audit.close()


def test_the_cutoff_is_marked_at_its_percentile_and_errors_are_the_rows_own():
    people = patients()
    audit = scored(people, favorable=True)
    view = fw.Amounts(audit)
    assert Snapshot(view).lead.endswith("So the score under-serves the B group.")
    [along] = figures(view)
    assert along.data["rules"] == [{"x": pytest.approx(100 * (people.score <= 7000).mean())}]

    errors = (people.score - people.cost).groupby(people.group)
    absolute, signed = dots(fw.Amounts(audit, amount="cost", kind="error").chart(), "AB")
    sizes = errors.apply(lambda error: error.abs().mean())
    assert [row["value"] for row in absolute] == pytest.approx(sizes.tolist())
    assert [row["value"] for row in signed] == pytest.approx(errors.mean().tolist())
    audit.close()


def test_a_gap_that_the_findings_leave_out_is_not_called_sure():
    people = pd.DataFrame({"group": np.repeat(list("ABCDEF"), 200), "pay": np.tile([9, 11], 600)})
    people["pay"] += 0.21 * (people.group == "B")
    audit = fw.Audit(people, amount="pay", group="group", reference="A", focus="B")
    lead = Snapshot(fw.Amounts(audit)).lead
    assert "+0.01 to +0.41" in lead
    assert lead.endswith("Allowing for all the comparisons made, it may be chance.")
    audit.close()


def test_strata_of_an_amount():
    loans = priced_loans()
    audit = fw.Audit(loans, amount=["rate", "fees"], group="race", covariates="product", focus="C")
    means = loans.pivot_table("fees", "product", "race")
    [rows] = dots(fw.Strata(audit, amount="fees").chart())
    assert [row["value"] for row in rows] == pytest.approx((means.C - means.A).tolist())
    with pytest.raises(fw.InputError, match="amounts alone"):
        fw.Strata(scored(patients(500), covariates="sex"), amount="cost")
    audit.close()


def test_without_the_rows_there_are_means_and_a_reason(tmp_path):
    audit = fw.load(scored(patients()).save(tmp_path / "audit.json"))
    view = fw.Amounts(audit)
    assert [figure.family for figure in figures(view)] == ["estimates", "estimates"]
    assert "The gap at the same score needs the rows" in json.dumps(view._link.answers)
    with pytest.raises(fw.InputError, match="needs the rows"):
        fw.Amounts(audit, kind="same_score")
    audit.close()


def test_views_that_need_a_decision_say_so():
    audit = fw.Audit(
        priced_loans(), amount="rate", group="race", covariates="sex", cluster="branch"
    )
    refused = {name for name in VIEWS if "only amounts" in Snapshot(getattr(fw, name)(audit)).lead}
    shown = {"Amounts", "Drivers", "Explorer", "Findings", "GroupPicker", "Notes", "Strata"}
    assert refused == set(VIEWS) - shown
    with pytest.raises(fw.InputError, match="needs a score"):
        fw.Amounts(audit, kind="error")
    audit.close()


@pytest.mark.parametrize(
    "amounts",
    [[7] * 60, [0] * 58 + [500, 900], [1, 2, 3], [-2e-9, 3e-9] * 30, [np.nan] * 59 + [4.0]],
    ids=["constant", "nearly all zero", "three people", "tiny", "nearly all missing"],
)
@pytest.mark.parametrize("groups", ["A", "AB"])
def test_odd_amounts_are_drawn(amounts, groups):
    people = pd.DataFrame({"amount": amounts, "score": range(len(amounts))})
    people["group"] = np.resize(list(groups), len(people))
    with collect_warnings():
        audit = fw.Audit(people, score="score", amount="amount", group="group", cutoff=1)
    for kind in ("mean", "same_score", "error"):
        view = fw.Amounts(audit, kind=kind)
        assert "nan" not in " ".join(Snapshot(view).texts).split()
        assert json.loads(json.dumps(view._link.answers, allow_nan=False))[-1]["answer"]["rows"]
    audit.close()
